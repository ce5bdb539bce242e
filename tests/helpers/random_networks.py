"""Small networks with rational weights that no float equals."""

from flint import fmpq

from symbolic_pcnn import PeriodicCNN
from symbolic_pcnn.base.exact import to_fmpq
from symbolic_pcnn.checker.regions.arithmetic import Fractions
from symbolic_pcnn.checker.regions.layers import FlatLayer, FlatNetwork


def random_network(source, d, depth):
    def numbers(count):
        return [fmpq(source.randint(-20, 30), 23) for _ in range(count)]

    layers = [(numbers(3), [b / 3 for b in numbers(d)]) for _ in range(depth)]
    return PeriodicCNN(layers, numbers(d))


def layered(axes, *layers):
    """Each layer is its weights, its bias, and perhaps an activation and a doubt.

    Weights are for the state before, or else a dictionary for any earlier states.
    """
    built, start, exactly = [], axes, Fractions().array
    for j, (weights, bias, *rest) in enumerate(layers):
        activation, doubt = (*rest, *(None, 0)[len(rest) :])
        cells = slice(start, start := start + len(bias))
        blocks = weights if isinstance(weights, dict) else {j: weights}
        blocks = {i: exactly(block) for i, block in blocks.items()}
        built.append(FlatLayer(cells, blocks, exactly(bias), activation, to_fmpq(doubt)))
    return FlatNetwork(axes, built)
