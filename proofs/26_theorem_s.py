"""Theorem S, of this project: the side conditions of the model do not change its limits."""

# %%
from _model import IS_CELL, cells, d, i, layer
from sympy import Function, Piecewise, Rational, Symbol

from symbolic_pcnn import PeriodicCNN
from symbolic_pcnn.builder.simulation import layers_of_form_5, layers_of_three_taps
from symbolic_pcnn.prover import Claim, Eq, define, integers, mod, reals, relu, sequences
from symbolic_pcnn.report import present

closure = Function("closure")
claim = Claim(
    "theorem-S",
    "The side conditions do not matter",
    """On a compact set, the uniform closure of the periodic CNNs of width d is the same with or
    without form (5), with or without zero taps, and for every 2 ≤ s ≤ d.""",
    display=[Eq(closure(Symbol("H_s")), closure(Symbol("H_2")))],
    origin="project",
    expect="proved",
    coq="theorem_S_holds",
)

# %% Any bias, in d + 1 layers whose biases are constant off cell 0
t, s = integers("t s")
b, z = sequences("b z")
K = reals("K")
claim.cite(
    "continuity on compact sets",
    "Take a layer with any bias b, and z = C(w)h. Some K is at least every |z[k]| + |b[k]|.",
)


def turned(name, t):
    """After t turns, the first t cells have passed cell 0, where they lost their bias."""
    source = mod(i - t, d)
    return define(name, i, z[source] + K - Piecewise((b[source], i < t), (0, True)))


source = mod(i - t - 1, d)
claim.show(
    "A first layer with the filter w and the bias −K lets every cell pass.",
    Eq(relu(z[i] + K), turned("h", 0)(i)),
    given=[*IS_CELL, abs(z[i]) <= K],
)
claim.show(
    "Each further layer turns the cells by one, and takes one entry of b off at cell 0.",
    Eq(layer([0, 1], cells("bias", {0: b[d - t - 1]}), turned("h", t)), turned("h_new", t + 1)(i)),
    given=[*IS_CELL, t >= 0, t + 1 < d, abs(z[source]) + abs(b[source]) <= K],
)
claim.cite("induction", "That covers d − 1 turns.")
claim.show(
    "The last turn also takes K off, and gives the original layer.",
    Eq(layer([0, 1], cells("bias", {0: K + b[0]}, K), turned("h", d - 1)), relu(z[i] - b[i])),
    given=[d >= 2, *IS_CELL],
)
claim.show(
    "Form (5) does not tie cell 0, for any s.",
    Eq(cells("bias", {0: b[t]}, K)(i), K),
    given=[s >= 2, i >= s, i <= d - s - 1],
)

# %% Any s
claim.use("lemma-3.1.2/repaired", "Any filter is a product of filters with s = 2.")
claim.use(
    "step-1",
    """Run them while all cells pass, and let the last bias take the offset off again. Conversely, a
    filter for s = 2 is one for every larger s. By the first part, form (5) costs nothing.""",
)

# %% Non-zero taps
claim.cite(
    "continuity on compact sets",
    """The output is continuous in the taps and the input together. So putting a small number in
    place of each zero tap moves it uniformly little.""",
)


# %%
def simulated(d):
    taps, bias = [1, -2, 1], [Rational((-1) ** k * k, 3) for k in range(d)]
    net = PeriodicCNN(layers_of_form_5(taps, bias, radius=1), readout=[1] * d)
    x = [Rational(3 * k % 5 - 2, 2) for k in range(d)]
    direct = [relu(x[k] - 2 * x[k - 1] + x[k - 2] - bias[k]) for k in range(d)]
    return Eq(net.states(x)[-1], direct)


def shortened(d):
    net = PeriodicCNN(layers_of_three_taps([1, 0, 0, 0, 1], [0] * d, radius=1), readout=[1] * d)
    x = [Rational(3 * k % 5 - 2, 2) for k in range(d)]
    return Eq(net.states(x)[-1], [relu(x[k] + x[k - 4]) for k in range(d)])


claim.illustrate("The library simulates a bias, at one input.", simulated, d=range(2, 13))
claim.illustrate("It simulates the filter 1 + z⁴, at one input.", shortened, d=range(4, 7))

if __name__ == "__main__":
    present(claim)
