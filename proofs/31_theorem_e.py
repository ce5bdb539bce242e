"""Theorem E, of this project: folding gives x₁² an error that falls exponentially with depth.

Folding x² with tent maps is Yarotsky's idea. The weights come from `folding_stage`, with which
the library builds real networks.
"""

# %%
from _model import IS_CELL, cells, d, i, layer, proven_error, sup_norm
from sympy import Rational, Symbol

from symbolic_pcnn import Ridge, folding_network
from symbolic_pcnn.builder.folding import folding_stage
from symbolic_pcnn.prover import (
    Claim,
    Eq,
    Ge,
    Implies,
    Le,
    integers,
    mod,
    reals,
    relu,
    sequences,
)
from symbolic_pcnn.report import present

j, m, p, r, s = integers("j m p r s")
a, t, x, P = reals("a t x1 P")
half = Rational(1, 2)

claim = Claim(
    "theorem-E",
    "Folding: exponential accuracy",
    """For d ≥ 4, 2 ≤ s ≤ d and m ≥ 0, some periodic CNN of depth 1 + m(2 + r) that obeys form (5),
    and may have zero taps, has the sup error 4^(−m−1) for x₁² on the unit cube. Here r = ⌈(d −
    1)/s⌉ if d ≥ 2s + 2, and r = 0 otherwise. The folding of x² is due to Yarotsky.""",
    display=[Eq(sup_norm(x**2 - Symbol("g")), 4 ** (-m - 1))],
    origin="project",
    expect="proved",
    coq="theorem_E_holds",
)


def invariant(t, a, P):
    """After k stages, with P = 2ᵏ. Cell p holds t, cell p + 2 holds a, and all others hold 0."""
    return [Ge(t, 0), Le(t, 1), Ge(a, 0), Eq(2 * P * a + t**2, P**2 * x**2)]


# %% The first layer
inputs = sequences("x")
claim.show(
    "The first layer keeps x₁ in cell 0, and kills the other cells.",
    Eq(relu(inputs[i] - cells("bias", {0: 0}, 1)(i)), cells("h", {0: inputs[0]})(i)),
    given=[*IS_CELL, inputs[i] >= 0, inputs[i] <= 1],
)
claim.show("So the invariant holds for k = 0.", invariant(x, 0, 1), given=[x >= 0, x <= 1])

# %% One stage, with P = 2ᵏ for the stage that it completes
claim.show(
    "Before stage k the invariant holds with P/2 in place of P = 2ᵏ, and it bounds a.",
    4 * a <= P,
    given=[*invariant(t, a, P / 2), P >= 2, x >= 0, x <= 1],
)
first, second = folding_stage(P)
n = relu(t - half)
new_t, new_a = 2 * t - 4 * n, 2 * a + 4 * n / P
halfway = cells("h_mid", {p: t, p + 1: n, p + 2: a})
in_range = [d >= 4, *IS_CELL, p >= 0, p < d, P >= 2, t >= 0, t <= 1, a >= 0, 4 * a <= P]


def after(rule, state):
    bias = cells("bias", {p + offset: value for offset, value in rule.at.items()}, rule.fill)
    return layer(rule.taps, bias, state)


claim.show(
    "The stage's first layer puts relu(t − ½) between t and a.",
    Eq(after(first, cells("h", {p: t, p + 2: a})), halfway(i)),
    given=in_range,
)
claim.show(
    "Its second layer folds t and updates a, one cell further on, and kills the other cells.",
    Eq(after(second, halfway), cells("h_new", {p + 1: new_t, p + 3: new_a})(i)),
    given=in_range,
)
claim.show(
    "The new values meet the invariant.",
    invariant(new_t, new_a, P),
    given=[*invariant(t, a, P / 2), P >= 2],
)

# %% Form (5)
claim.show(
    "For d ≤ 2s + 1, form (5) ties no two cells, so nothing more is needed.",
    Eq(i, j),
    given=[d <= 2 * s + 1, *(bound for cell in (i, j) for bound in (cell >= s, cell <= d - s - 1))],
)
state = sequences("h")
claim.show(
    "Otherwise turn the cells before each stage: the filter zʲ with bias 0 moves them on by j.",
    Eq(relu(state[mod(i - j, d)] - 0), state[mod(i - j, d)]),
    given=[*IS_CELL, state[mod(i - j, d)] >= 0],
)
claim.show(
    "The turn that brings p to d − 2 is at most d − 1, so r layers with j ≤ s are enough.",
    mod(d - 2 - p, d) <= r * s,
    given=[d >= 4, p >= 0, p < d, r * s >= d - 1],
)
special = dict.fromkeys([p + offset for offset in sorted({*first.at, *second.at})], 1)
claim.show(
    "With p = d − 2, form (5) ties none of the cells whose biases differ from the rest.",
    Eq(cells("marked", special)(i), 0),
    given=[d >= 4, Eq(p, d - 2), s >= 2, i >= s, i <= d - s - 1],
)
claim.cite("induction", "So the invariant holds after m stages, with P = 2ᵐ.")

# %% The error
error = t / P**2 + 2 * a / P - x**2
claim.show(
    "Read out t/P² + 2a/P. The error is t(1 − t)/P², which is at most 4^(−m−1).",
    [Eq(error, t * (1 - t) / P**2), error >= 0, error <= 1 / (4 * P**2)],
    given=[*invariant(t, a, P), P >= 1],
)
claim.show(
    "From x₁ = 2^(−m−1), each stage doubles t until it is ½, where the bound is reached.",
    [Implies(t <= half, Eq(new_t, 2 * t)), Eq((t * (1 - t)).subs(t, half), Rational(1, 4))],
)


# %%
def built(d, m):
    net, bound, rest = folding_network(d, m), Rational(1, 4 ** (m + 1)), [0] * (d - 1)
    worst = Rational(1, 2 ** (m + 1))
    return [
        Ge(bound, proven_error(net, Ridge("t^2", [1, *rest]), (0, 1), bound)),
        Eq(net([worst, *rest]) - worst**2, bound),
    ]


claim.illustrate("The checker confirms the library's networks.", built, d=[4, 5, 6, 9], m=range(4))

if __name__ == "__main__":
    present(claim)
