"""Theorem D, of this project: the true impossibility.

It is the circulant case of the width threshold of Hanin and Sellke (arXiv 1710.11278), here with
an exact witness.
"""

# %%
import random

from _model import IS_CELL, cells, d, i, layer, sup_norm
from sympy import Product, Rational, Symbol, pi, sin

from symbolic_pcnn import PeriodicCNN, boundary_point
from symbolic_pcnn.prover import Claim, Eq, Ge, Le, define, named, reals, relu, sequences
from symbolic_pcnn.report import present

half, x = Rational(1, 2), sequences("x")

claim = Claim(
    "theorem-D",
    "d variables are impossible",
    """A periodic CNN of width d in d variables takes its maximum and its minimum over a box on the
    boundary. So f(x) = ∏ sin²(πxᵢ) is at sup distance exactly ½ from these networks on the unit
    cube. The threshold at width d is that of Hanin and Sellke (arXiv 1710.11278).""",
    display=[Ge(sup_norm(Product(sin(pi * x[i]) ** 2, (i, 1, d)) - Symbol("g")), half)],
    origin="project",
    expect="checked",
    coq="theorem_D_holds",
)

# %% A walk to the boundary
claim.use(
    "step-1",
    """At an interior point let j be the first layer whose filter product M is singular, or which
    has a cell that is not positive. Before j all cells pass, so layer j sees Mx + const.""",
)
claim.cite(
    "linear algebra",
    "Take v in the kernel of M if there is one. Otherwise let Mv be −1 in that cell, 0 elsewhere.",
)
z, step, slope, value = reals("z h m g")
claim.show(
    "Along v that cell only falls, so layer j does not change, and nor does the output.",
    Eq(relu(z - step), relu(z)),
    given=[z <= 0, step >= 0],
)
claim.show(
    "If there is no such layer, the network is affine here. Take a v along which it does not fall.",
    value + slope * step >= value,
    given=[slope >= 0, step >= 0],
)
claim.argue(
    """Move along v until the boundary is reached, or a cell of an earlier layer reaches 0. In the
    second case j has fallen, and for j = 1 only the boundary stops the move. So at most J + 1 moves
    lead to a boundary point whose value is no smaller. For the minimum, negate the readout."""
)


def walk(d, J, seed):
    pick = random.Random(f"{d} {J} {seed}")

    def numbers(count):
        return [Rational(pick.randint(-6, 6), 4) for _ in range(count)]

    layers = [(numbers(3), [entry - 1 for entry in numbers(d)]) for _ in range(J)]
    net, start = PeriodicCNN(layers, numbers(d)), [half + entry / 4 for entry in numbers(d)]
    up, down = (boundary_point(net, start, extreme=extreme) for extreme in ("max", "min"))
    ends = (up, down)
    off_boundary = max(abs(half - max(abs(entry - half) for entry in end.point)) for end in ends)
    return [
        Le(named("g(low end)", net(down.point)), value := named("g(start)", net(start))),
        Le(value, named("g(high end)", net(up.point))),
        Eq(named("distance to boundary", off_boundary), 0),
        Le(named("moves", max(len(end.path) for end in ends) - 1), J + 1),
    ]


claim.check(
    """For seeded networks and interior points of the unit cube, the library's walk ends on the
    boundary within J + 1 moves, and exact evaluation confirms both values.""",
    walk,
    d=range(2, 6),
    J=range(1, 5),
    seed=range(5),
)

# %% The distance is ½
factor = define("factor", z, sin(pi * z) ** 2)
claim.show(
    "f is 0 on the boundary, where one factor is, and 1 at the centre.",
    Eq([factor(0), factor(1), factor(half)], [0, 0, 1]),
)
centre, boundary, e, f = reals("g_centre g_boundary e f")
claim.show(
    "A network is at least as large somewhere on the boundary, so its error e is at least ½.",
    e >= half,
    given=[centre <= boundary, abs(centre - 1) <= e, abs(boundary - 0) <= e],
)
constant = layer([0], cells("bias", {0: -half}, -half), cells("h", {0: z}, z))
claim.show(
    "One layer with a zero filter gives the constant ½, which attains that, as 0 ≤ f ≤ 1.",
    abs(constant - f) <= half,
    given=[*IS_CELL, f >= 0, f <= 1],
)

if __name__ == "__main__":
    present(claim)
