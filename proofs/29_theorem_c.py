"""Theorem C, of this project: every continuous function of d − 1 linear variables.

Max-min strings are due to Hanin and Sellke (arXiv 1710.11278), who prove them dense by another
route. What is new here is running a string with circulant layers.
"""

# %%
import random

from _model import dot, output, point, proven_error, sup_norm, vector
from sympy import Function, Max, Min, Rational, symbols

from symbolic_pcnn import Ridge
from symbolic_pcnn.builder.several_directions.construction_c import ConstructionC
from symbolic_pcnn.builder.several_directions.strings import MAX, MIN, MaxMinString
from symbolic_pcnn.prover import Claim, Eq, Le, Lt, reals, relu
from symbolic_pcnn.report import present

A, x = symbols("A x")
f, g, p, y, H, epsilon = reals("f g p y H epsilon")

claim = Claim(
    "theorem-C",
    "d − 1 linear variables are possible",
    """Let 2 ≤ s ≤ d, let the matrix A have d columns and a rank of at most d − 1, and let F be
    continuous. On a compact set, F(Ax) is a uniform limit of periodic CNNs that obey form (5), with
    rational weights and no zero tap.""",
    display=[Lt(sup_norm(Function("F")(A * x) - g), epsilon)],
    origin="project",
    expect="checked",
    coq="theorem_C_holds",
)

# %% Strings are dense
claim.cite(
    "Weierstrass approximation",
    """Take a smooth f near F, with Hessian norm at most H on a ball. A string starts from one plane
    and takes the max or the min with one more plane at a time. Sort sample points p by growing |p|.
    For each, take the max with lo = T + Hp·(y − p) and then the min with hi = T − Hp·(y − p), where
    T is the tangent plane of f at p.""",
)
claim.show(
    "Put D = H(|y|² − |p|²)/2 and r = H|y − p|². Coordinate by coordinate, Hp·(y − p) = D − r/2.",
    Eq(H * p * (y - p), H * (y**2 - p**2) / 2 - H * (y - p) ** 2 / 2),
)
claim.cite("Taylor's theorem", "T is within r/2 of f.")
D, E, T, r = reals("D E T r")
clamped = Min(Max(g, T + (D - r / 2)), T - (D - r / 2))
claim.show(
    "Whatever the string g was before, after the two planes of p it is within r + |D| of f.",
    abs(clamped - f) <= r + abs(D),
    given=abs(T - f) <= r / 2,
)
claim.show(
    "Later samples have a smaller D, so they keep the string within that distance E.",
    abs(clamped - f) <= E,
    given=[abs(T - f) <= r / 2, abs(g - f) <= E, D <= E],
)
claim.cite("continuity on compact sets", "For fine samples, each y has a p with r + |D| small.")

# %% A network follows a string
claim.use("theorem-S", "So we may use filters of any length, and any biases.")
claim.argue(
    """Take v ≠ 0 with Av = 0. Changing v₀ by a small τ makes C(v) invertible: at most d values
    of τ fail. Apply the inverse filter and kill cell 0. Only the direction v is lost, so up to O(τ)
    each plane is an affine function of the other cells, which pass from now on. Cell 0 is free to
    hold εg. Undo the previous filter and apply ±(1, −εa), where a is the next plane λ reversed."""
)
plane = reals("lambda")
claim.show(
    "Cell 0 then sees ±ε(g − λ). Its ReLU puts the max in place of g for +, and the min for −.",
    [
        Eq(relu(epsilon * (g - plane)), epsilon * (Max(g, plane) - plane)),
        Eq(relu(-epsilon * (g - plane)), -epsilon * (Min(g, plane) - plane)),
    ],
    given=epsilon > 0,
)

# %% The error for a finite ε
claim.cite(
    "Neumann series",
    """With ρ = ε|a|₁, undoing the filter spreads a ReLU's change Δ: g is off by at most
    |Δ|ρ²/(1 − ρ), and so is each later plane, through the other cells.""",
)
e, G, rho, change, other_g, other_plane = reals("e G rho Delta g' lambda'")
claim.show(
    "Max and min do not enlarge errors.",
    [abs(join(g, plane) - join(other_g, other_plane)) <= e for join in (Max, Min)],
    given=[abs(g - other_g) <= e, abs(plane - other_plane) <= e],
)
claim.show(
    "While the error is below the planes' height G, each plane adds at most 8ρ²G to it.",
    abs(change) * rho**2 / (1 - rho) <= 8 * rho**2 * G,
    given=[rho >= 0, 2 * rho <= 1, abs(change) <= 4 * G],
)
claim.argue(
    """A last plane far below the others lets cell 0 be read out, which at most doubles the error.
    With T planes it is at most 16Tρ²G, and tends to 0 with ε. The output is continuous in the
    weights, so rational weights come as close as we like."""
)

# %% Exact runs
worked = ConstructionC(
    MaxMinString([(MAX, [1, 0], 0), (MAX, [0, 1], 0)]), [[0, 1, 0], [0, 0, 1]], kernel=[1, 0, 0]
)
x = point(3)
claim.show(
    "For max(x₂, x₃) on [−1, 1]³ and ε = 1/100, the library's four layers keep that bound.",
    abs(output(worked.network("1/100")) - Max(x[1], x[2])) <= worked.error_bound("1/100"),
    given=[abs(entry) <= 1 for entry in x],
)


def follows_a_string(d, s):
    if s > d:
        return None
    pick, y = random.Random(10 * d + s), vector("t", d - 1, first=1)
    planes = [
        (sign, [pick.randint(-2, 2) for _ in y], Rational(pick.randint(-3, 3), 4))
        for sign in (MAX, MAX, MIN, MAX, MIN)
    ]
    string, kernel = MaxMinString(planes), [2, 1, *[0] * (d - 2)]
    directions = [[1, -2, *[0] * (d - 2)], *([int(i == k) for i in range(d)] for k in range(2, d))]
    construction, epsilon = ConstructionC(string, directions, kernel), Rational(1, 2**12)
    net, bound = construction.network(epsilon, s, bits=96), construction.error_bound(epsilon)
    target = dot(planes[0][1], y) + planes[0][2]
    for sign, slope, intercept in planes[1:]:
        target = (Max if sign == MAX else Min)(target, dot(slope, y) + intercept, evaluate=False)
    return Le(proven_error(net, Ridge(target, directions), (-1, 1), bound), bound)


claim.check(
    """For a seeded string of five planes in d − 1 variables, the certificate checker confirms that
    bound from the weights, on the whole cube [−1, 1]ᵈ.""",
    follows_a_string,
    d=range(2, 6),
    s=[2, 3],
)

if __name__ == "__main__":
    present(claim)
