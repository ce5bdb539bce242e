"""What a field network is: a list of steps, each of which computes one value from earlier ones.

Value 0 is the input, step i makes value i + 1, and the last value is the output. A value's shape is
(channels, *grid), or (count,) after a dense layer or a mean. Its cells are numbered in row-major
order. A linear step says all that it does in `row`, and nothing else knows its indices.

Weights are exact: an array holds float64, at their binary values, or else `fmpq`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from symbolic_pcnn.checker.fields.activations import Activation
from symbolic_pcnn.checker.regions.arithmetic import Array, fraction
from symbolic_pcnn.errors import InputError

Shape = tuple[int, ...]
# A cell is the bias, plus each weight times the cell with that number in that value.
Row = tuple[fmpq, Sequence[tuple[Any, int, int]]]


class Convolution(NamedTuple):
    """`y[o, p] = bias[o] + the sum of weights[o, i, k] x[i, p + offsets[k]]`, around the grid."""

    source: int
    offsets: tuple[tuple[int, ...], ...]
    weights: Array
    bias: Array

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        channels, *grid = shapes[self.source]
        _require(bool(grid) and {*map(len, self.offsets)} == {len(grid)}, "the offsets' axes")
        _require_weights(self.weights, self.bias, channels, len(self.offsets))
        return len(self.bias), *grid

    def row(self, cell: int, shapes: Sequence[Shape]) -> Row:
        source = shapes[self.source]
        channel, *place = np.unravel_index(cell, (len(self.bias), *source[1:]))
        inputs, taps = np.nonzero(self.weights[channel])
        places = (np.array(self.offsets)[taps] + place).T
        cells = np.ravel_multi_index((inputs, *places), source, mode="wrap")
        return _row(self.bias[channel], self.weights[channel, inputs, taps], self.source, cells)


class Dense(NamedTuple):
    """`y = weights x + bias`, over all the cells of x."""

    source: int
    weights: Array
    bias: Array

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        _require_weights(self.weights, self.bias, prod(shapes[self.source]))
        return (len(self.bias),)

    def row(self, cell: int, shapes: Sequence[Shape]) -> Row:
        [cells] = self.weights[cell].nonzero()
        return _row(self.bias[cell], self.weights[cell, cells], self.source, cells)


class Mean(NamedTuple):
    """Of each channel, over the grid."""

    source: int

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        return shapes[self.source][:1]

    def row(self, cell: int, shapes: Sequence[Shape]) -> Row:
        size = prod(shapes[self.source][1:])
        return fmpq(0), [(fmpq(1, size), self.source, cell * size + i) for i in range(size)]


class Sum(NamedTuple):
    """Of values of one shape: a skip connection."""

    sources: tuple[int, ...]

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        _require(len({shapes[source] for source in self.sources}) == 1, "the terms' shapes")
        return shapes[self.sources[0]]

    def row(self, cell: int, shapes: Sequence[Shape]) -> Row:
        return fmpq(0), [(fmpq(1), source, cell) for source in self.sources]


class Pointwise(NamedTuple):
    source: int
    activation: Activation

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        return shapes[self.source]


class Normalization(NamedTuple):
    """Divides channel c by the square root of `variances[c]`, which no weight could hold exactly.

    Batch normalization is this, with var + eps, after a convolution of one tap for the rest.
    """

    source: int
    variances: tuple[fmpq, ...]

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        _require(len(self.variances) == shapes[self.source][0], "the variances")
        if min(self.variances) <= 0:
            raise InputError("a variance is not positive")
        return shapes[self.source]


Step = Convolution | Dense | Mean | Sum | Pointwise | Normalization


@dataclass(frozen=True, eq=False)
class FieldGraph:
    """One exists only if its steps fit together. `shape` is the input's."""

    shape: Shape
    steps: tuple[Step, ...]

    def __post_init__(self) -> None:
        if not 2 <= len(self.shape) <= 4 or min(self.shape) < 1:
            raise InputError(f"a shape is channels and one to three axes, got {self.shape}")
        self.shapes  # noqa: B018  Finding them validates the steps.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FieldGraph) and _exactly(self) == _exactly(other)

    def __hash__(self) -> int:
        return hash(tuple(self.shapes))

    @cached_property
    def shapes(self) -> list[Shape]:
        """Of each value."""
        shapes = [self.shape]
        for number, step in enumerate(self.steps, 1):
            try:
                _require(
                    {0 <= source < number for source in sources(step)} == {True}, "the sources"
                )
                shapes.append(step.shape(shapes))
            except InputError as error:
                raise InputError(f"step {number}: {error}") from None
        return shapes

    @property
    def has_head(self) -> bool:
        """Whether it is tied to its grid. Otherwise it commutes with shifts, on every grid."""
        return any(isinstance(step, Dense | Mean) for step in self.steps)

    def on_grid(self, grid: Sequence[int]) -> FieldGraph:
        return replace(self, shape=(self.shape[0], *grid))

    def reach(self) -> list[tuple[int, int]]:
        """For each axis, the least and the greatest offset of an input from an output it feeds.

        It is for a network without a head. Taps whose weights are 0 count too.
        """
        found = [np.zeros((2, len(self.shape) - 1), object)]
        for step in self.steps:
            ends = np.concatenate([found[source] for source in sources(step)])
            offsets = np.array(step.offsets if isinstance(step, Convolution) else [[0]], object)
            found.append(np.array([ends.min(0) + offsets.min(0), ends.max(0) + offsets.max(0)]))
        return list(zip(*found[-1], strict=True))


def sources(step: Step) -> tuple[int, ...]:
    return step.sources if isinstance(step, Sum) else (step.source,)


def _exactly(graph: FieldGraph) -> list[object]:
    parts = (part for step in graph.steps for part in (type(step), *step))
    return [
        graph.shapes,
        *([*map(fraction, a.flat)] if isinstance(a, np.ndarray) else a for a in parts),
    ]


def _row(bias: Any, weights: Array, source: int, cells: Array) -> Row:
    pairs = zip(weights.tolist(), cells.tolist(), strict=True)
    return fraction(bias), [(fraction(weight), source, cell) for weight, cell in pairs]


def _require_weights(weights: Array, bias: Array, *inputs: int) -> None:
    _require(bias.ndim == 1 and len(bias) > 0, "the biases")
    _require(weights.shape == (len(bias), *inputs), "the weights")
    for array in (weights, bias):
        is_float = array.dtype == np.float64
        if not (np.isfinite(array).all() if is_float else {*map(type, array.flat)} == {fmpq}):
            raise InputError("a weight is not a finite number")


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise InputError(f"{what} do not fit")
