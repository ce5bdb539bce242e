"""Planes above a network's cells, on each of several parts.

Each activation lies between two lines. Putting those in, from a cell back to the cube's axes,
gives a plane above the cell, or above its negative. Parabolas do too, with squares to add.
"""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from symbolic_pcnn.checker.fields.activations import Activation
from symbolic_pcnn.checker.regions.arithmetic import Arithmetic, Array, total
from symbolic_pcnn.checker.regions.grids import Grid
from symbolic_pcnn.checker.regions.layers import FlatNetwork


class Prepared:
    """A network in one arithmetic, and what a search works out once for all of its parts."""

    def __init__(self, network: FlatNetwork, numbers: Arithmetic) -> None:
        self.axes, self.layers = network.converted(numbers)
        self.sizes = [{i: abs(block) for i, block in a.blocks.items()} for a in self.layers]
        functions = [layer.activation for layer in self.layers[:-1]]
        self.steepest = numbers.array([max(1, f.lipschitz) for f in functions]).tolist()
        self.grids: dict[Activation, Grid] = {}

    def grid(self, f: Activation) -> Grid:
        return self.grids.get(f) or self.grids.setdefault(f, Grid(f))

    @cached_property
    def gains(self) -> list[tuple[float, dict[int, float]]]:
        """For each layer its largest bias, and for each block the largest norm of a column."""
        return [
            (abs(layer.bias).max(), {i: block.sum(axis=0).max() for i, block in sizes.items()})
            for layer, sizes in zip(self.layers, self.sizes, strict=True)
        ]


class Above(NamedTuple):
    planes: Array
    squares: dict[int, Array]  # For a layer between parabolas, the weights of the squares to add.
    weights: dict[int, Array]  # Of each layer's activations. They only steer.


class NetworkPlanes:
    """A subclass follows the network through its layers, and keeps the lines of each."""

    def __init__(self, network: Prepared) -> None:
        self.layers, self._network = network.layers, network
        self.lines: list[Array] = []  # Above and below: slopes, offsets, and perhaps bends.
        self.slacks: list[Array] = []  # For the rounding of each layer's sums, and for its doubt.

    def above(self, j: int, owners: Array, cells: Array, signs: Array) -> Above:
        """A plane above `sign * cell`, for each of these cells of layer j.

        That is at most the constant plus `rows[i] . state[i]`, over ever earlier states. A step
        back puts in the line above where a row is positive, and the line below elsewhere.
        """
        layer, columns = self.layers[j], cells - self.layers[j].cells.start
        rows = {i: block.T[columns] * signs[:, None] for i, block in layer.blocks.items()}
        constants = layer.bias[columns] * signs + self.slacks[j][owners, columns]
        squares, weights = {}, {}
        while state := max(rows):
            row = weights[state - 1] = rows.pop(state)
            lines, layer = self.lines[state - 1].take(owners, axis=2), self.layers[state - 1]
            lines[0] *= np.maximum(row, 0)
            lines[1] *= np.minimum(row, 0)
            slopes, offsets, *bends = lines[0] + lines[1]
            constants += total(offsets) + slopes @ layer.bias
            if bends:
                [squares[state - 1]] = bends
            for i, block in layer.blocks.items():
                rows[i] = rows[i] + slopes @ block.T if i in rows else slopes @ block.T
        return Above(np.concatenate([constants[:, None], rows[0]], axis=1), squares, weights)

    def greatest(self, planes: Array, owners: Array, squares: dict[int, Array]) -> Array:
        """Upper bounds on each plane plus its squares."""
        raise NotImplementedError
