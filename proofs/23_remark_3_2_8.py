"""Remark 3.2.8: variation in two or more directions is said to be out of reach."""

# %%
from _model import in_cube, output, point, sup_norm, weights
from _witnesses import WITNESSES
from sympy import Function, Rational, symbols

from symbolic_pcnn.prover import Claim, Eq, Ge, Lt, Ne, named
from symbolic_pcnn.report import present

F = Function("F")
g, epsilon, t1, t2 = symbols("g epsilon t1 t2")

# %%
claim = Claim(
    "remark-3.2.8",
    "Two directions are too many",
    """Periodic CNNs of width d cannot approximate a continuous function that varies in k
    directions, where 2 ≤ k < d. Coq refutes even the weaker reading, that at least one such
    function is out of reach.""",
    display=[Ge(sup_norm(F(t1, t2) - g), epsilon), epsilon > 0],
    location="Section 3.2, Remark 3.2.8",
    problem="""At d = 4, three layers with no zero tap compute |x₁ − ½| + |x₃ − ½| − 1, which varies
    in two directions, with error 0.""",
    correction="Any continuous function of up to d − 1 directions can be approximated (Theorem C).",
    reading="""The remark counts the directions in which a function varies: one in its case d − 1,
    two in its case d − 2, and so on. We leave out the case of all d directions, where some
    functions are indeed out of reach (Theorem D).""",
    origin="paper",
    expect="refuted",
    coq="remark_3_2_8_fails",
)
x, half = point(4), Rational(1, 2)
target = abs(x[0] - half) + abs(x[2] - half) - 1
net = WITNESSES["two_directions_network"]
gradients = [[target.diff(v).subs({x[0]: 1, x[2]: side}) for v in (x[0], x[2])] for side in (0, 1)]
(a, b), (c, d) = gradients
claim.refute(
    "This target has two independent gradients, yet three layers compute it on the whole cube.",
    {"f": target, **weights(net)},
    meets=Ne(named("determinant", a * d - b * c), 0),
    given=in_cube(x),
    yet=Eq(output(net), target),
    repair="remark-3.2.8/repaired",
)

# %%
repaired = Claim(
    "remark-3.2.8/repaired",
    "Up to d − 1 directions work",
    """Let 2 ≤ s ≤ d. On a compact set, every continuous function that varies in fewer than d
    directions is a uniform limit of periodic CNNs with no zero tap.""",
    display=[Lt(sup_norm(F(t1, t2) - g), epsilon)],
    origin="project",
    expect="checked",
    coq="remark_3_2_8_repaired_holds",
)
repaired.use("theorem-C", "Such a function is F(Ax), where the rows of A span the subspace.")

if __name__ == "__main__":
    present(claim, repaired)
