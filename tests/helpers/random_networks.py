"""Small networks with rational weights that no float equals."""

from flint import fmpq

from symbolic_pcnn import PeriodicCNN


def random_network(source, d, depth):
    def numbers(count):
        return [fmpq(source.randint(-20, 30), 23) for _ in range(count)]

    layers = [(numbers(3), [b / 3 for b in numbers(d)]) for _ in range(depth)]
    return PeriodicCNN(layers, numbers(d))
