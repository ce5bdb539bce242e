"""Section 2.2: the remark that the architecture is equivariant under translations of the torus."""

# %%
from _model import IS_CELL, d, i, point, vector, weights
from _witnesses import WITNESSES
from sympy import Function, Rational, symbols

from symbolic_pcnn import PeriodicCNN
from symbolic_pcnn.prover import Claim, Eq, Ne, integers, mod, named, reals, sequences
from symbolic_pcnn.report import present

h, S = Function("h"), Function("shift")
x, t = symbols("x t")

# %%
claim = Claim(
    "equivariance",
    "Equivariance on the torus",
    """The layers h of a periodic CNN are equivariant in one of two senses: h(x + t) = h(x) + t
    modulo 1 in each cell, for translations t of the torus, or h commutes with the cyclic shift of
    the cells.""",
    display=[Eq(h(x + t), h(x) + t)],
    location="Section 2.2, sentence after Definition 2.2.1",
    problem="""The filter (½, ½, ½) with bias 0 sends 0 to 0, but the translate (½, 0, 0) to (¼, ¼,
    ¼). With the bias (1, 0, 0) it sends (1, 1, 1) to (½, 3/2, 3/2), so it does not commute with the
    cyclic shift either.""",
    correction="""The convolutions commute with the cyclic shift of the cells. So do the layers, if
    each bias is the same in all cells.""",
    reading="""The paper does not define the word. We try its literal meaning, translations of the
    input on the torus, and the meaning that is usual for CNNs, cyclic shifts of the cells.""",
    origin="paper",
    expect="refuted",
    coq="equivariance_fails",
)

net, shift = WITNESSES["averaging_network"], [Rational(1, 2), 0, 0]


def on_torus(x):
    return named(f"h{tuple(x)} mod 1", [mod(cell, 1) for cell in net.states(x)[-1]])


claim.show(
    "The layer is not even a map of the torus: it tells 0 from e₁, which are one point there.",
    Ne(on_torus([0, 0, 0]), on_torus([1, 0, 0])),
)
claim.refute(
    "It sends 0 to 0, but it neither sends the translate t to t nor leaves its value at 0.",
    {**weights(net), "x": [0, 0, 0], "t": shift},
    yet=[
        Eq(on_torus([0, 0, 0]), [0, 0, 0]),
        Ne(on_torus(shift), shift),
        Ne(on_torus(shift), [0, 0, 0]),
    ],
    repair="equivariance/repaired",
)
net = WITNESSES["uneven_bias_network"]
cells = net.states([1, 1, 1])[-1]
claim.refute(
    "The cyclic shift leaves the input (1, 1, 1) as it is, but under an uneven bias not its image.",
    {**weights(net), "x": [1, 1, 1]},
    yet=Ne(named("h(x)", cells), named("shift(h(x))", [cells[-1], *cells[:-1]])),
    repair="equivariance/repaired",
)

# %%
repaired = Claim(
    "equivariance/repaired",
    "Equivariance under cell shifts",
    """If each bias is the same in all cells, the layers commute with the cyclic shift of the
    cells, for every d, s and depth.""",
    display=[Eq(h(S(x)), S(h(x)))],
    origin="project",
    expect="proved",
    coq="equivariance_repaired_holds",
)

k = integers("k")
state, w = sequences("h w")
repaired.show(
    "Each term of cell i is the same whether the cells are shifted before the filter or after it.",
    Eq(w[k] * state[mod(mod(i - k, d) - 1, d)], w[k] * state[mod(mod(i - 1, d) - k, d)]),
    given=[*IS_CELL, k >= 0, k <= d],
)
repaired.cite("finite sums", "So are the sums, and the bias and the ReLU treat all cells alike.")
repaired.cite("induction", "Layers that commute with the shift compose to one that does.")


def commutes(d):
    net, x = PeriodicCNN([(vector("w", 3), reals("b"))], readout=[1] * d), point(d)
    *most, last = net.states(x)[-1]
    return Eq(net.states([x[-1], *x[:-1]])[-1], [last, *most])


repaired.illustrate("The library's layer commutes with the shift.", commutes, d=range(2, 6))

if __name__ == "__main__":
    present(claim, repaired)
