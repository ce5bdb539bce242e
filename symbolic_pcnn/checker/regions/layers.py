"""The one form in which regions see a network: layers of cells, on the cube [-1, 1]^n.

State 0 is the point u of the cube. Layer j computes `z = bias + the sum of blocks[i] state[i]`, and
its activation of z is state j + 1. The last layer has no activation, and its z are the outputs.
The cube's axes and then all the z are the cells, which are numbered in that order.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from symbolic_pcnn.checker.fields.activations import Relu
from symbolic_pcnn.checker.regions.arithmetic import Arithmetic, Array, norm


class FlatLayer(NamedTuple):
    cells: slice
    blocks: dict[int, Array]  # A column for each of the layer's cells.
    bias: Array
    activation: Any  # An `Activation`, or None in the last layer.
    doubt: Any  # How far each weight and bias may be from the true one, if that is irrational.


class FlatNetwork(NamedTuple):
    axes: int
    layers: Sequence[FlatLayer]

    @property
    def size(self) -> int:
        """The number of cells."""
        return self.layers[-1].cells.stop

    @property
    def is_rational(self) -> bool:
        """Whether fractions can follow it exactly."""
        return all(not a.doubt and isinstance(a.activation, Relu | None) for a in self.layers)

    def converted(self, numbers: Arithmetic) -> FlatNetwork:
        layers = [
            layer._replace(
                blocks={source: numbers.array(block) for source, block in layer.blocks.items()},
                bias=numbers.array(layer.bias),
                doubt=numbers.array([layer.doubt])[0] if layer.doubt else 0,
            )
            for layer in self.layers
        ]
        return FlatNetwork(self.axes, layers)

    def evaluate(self, u: Sequence[fmpq]) -> list[fmpq | arb]:
        """The outputs: fractions where the network is rational, and otherwise balls."""
        states = [np.array(u, object)]
        for layer in self.layers:
            z = layer.bias + sum(states[i] @ block for i, block in layer.blocks.items())
            if layer.doubt:
                z = z + arb(0, 1) * layer.doubt * (1 + sum(norm(states[i]) for i in layer.blocks))
            states.append(np.array([*map(layer.activation.value, z)]) if layer.activation else z)
        return list(states[-1])
