"""Writes out the cells that some outputs depend on, and folds the linear steps between them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import Any

import numpy as np
from flint import arb, fmpq

from symbolic_pcnn.base.rationals import dyadic
from symbolic_pcnn.checker.budget import WorkLimit, costs
from symbolic_pcnn.checker.fields.activations import Activation, Relu
from symbolic_pcnn.checker.fields.graph import (
    Dense,
    FieldGraph,
    Normalization,
    Pointwise,
    Row,
    Step,
)
from symbolic_pcnn.checker.network import MAX_PAPER_WIDTH, RationalNetwork
from symbolic_pcnn.checker.regions.layers import FlatLayer, FlatNetwork
from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.formulas.enclosures.patches import Sides

MAX_WEIGHTS = 1_000_000

_ZERO, _UNIT = fmpq(0), fmpq(1)
_UNKNOWN: Row = _ZERO, ()

ONE = -1
# A weight for ONE, for some axes and for some activated cells. It is a ball only if irrational.
Affine = dict[int, Any]
# For each value of a graph, the row of each cell that is needed. Value 0 has only the cells.
Rows = list[dict[int, Row]]


def as_graph(network: RationalNetwork) -> FieldGraph:
    """The paper's network, as one with a head."""
    network.require_valid()
    d, steps, relu = network.width, list[Step](), Relu()
    if d > MAX_PAPER_WIDTH:
        raise UndecidedError(f"regions are limited to width {MAX_PAPER_WIDTH}")
    _weights().spend(d * d * len(network.layers))
    for layer in network.layers:
        matrix, bias = np.full((d, d), _ZERO, object), [-layer.bias(i) for i in range(d)]
        for cell, weight, source in layer.links(range(d), d):
            matrix[cell, source] += weight
        steps.append(Dense(len(steps), matrix, np.fromiter(bias, object)))
        steps.append(Pointwise(len(steps), relu))
    steps.append(Dense(len(steps), np.array([network.readout]), np.array([fmpq(0)])))
    return FieldGraph((1, d), tuple(steps))


def needed_rows(graph: FieldGraph, wanted: Iterable[tuple[int, int]]) -> Rows:
    """For these pairs of a value and a cell, and all that they depend on."""
    rows, limit = Rows([{} for _ in graph.shapes]), _weights()
    for value, cell in wanted:
        rows[value][cell] = _UNKNOWN
    for value in range(len(graph.steps), 0, -1):
        for cell in rows[value]:
            _, terms = rows[value][cell] = _row(graph.steps[value - 1], cell, graph.shapes)
            limit.spend(1 + len(terms))
            for _, source, earlier in terms:
                rows[source][earlier] = _UNKNOWN
    return rows


def _row(step: Step, cell: int, shapes: Sequence[tuple[int, ...]]) -> Row:
    """An activation's row is its argument."""
    if isinstance(step, Pointwise):
        return _ZERO, [(_UNIT, step.source, cell)]
    if isinstance(step, Normalization):
        variance = step.variances[cell // prod(shapes[step.source][1:])]
        return _ZERO, [(arb(variance).rsqrt(), step.source, cell)]
    return step.row(cell, shapes)


class Unrolling:
    """Gathers the activated cells of networks with the same inputs, which range over the box."""

    def __init__(self, inputs: Sequence[int], box: Sides) -> None:
        """The cube has an axis for each side of the box that is not a point, and at least one."""
        self._x: dict[int, Affine] = {}
        axes = 0
        for cell, (lo, hi) in zip(inputs, box, strict=True):
            self._x[cell] = {ONE: (lo + hi) / 2} | ({axes: (hi - lo) / 2} if lo < hi else {})
            axes += lo < hi
        self._axes, self.budget = max(axes, 1), _weights(5)
        self._depths = [0] * self._axes  # Of each axis and each activated cell.
        self._cells: dict[int, tuple[Activation, Affine]] = {}
        self._known: dict[object, int] = {}

    def follow(self, graph: FieldGraph, rows: Rows) -> list[Mapping[int, Affine]]:
        """The needed cells of each value."""
        values: list[Mapping[int, Affine]] = [self._x]
        for step, own in zip(graph.steps, rows[1:], strict=True):
            cells = {}
            for cell, (bias, terms) in sorted(own.items()):
                if isinstance(step, Pointwise):
                    cells[cell] = {
                        self._activated(values[step.source][cell], step.activation): _UNIT
                    }
                else:
                    cells[cell] = self.sum(bias, [(w, values[source][i]) for w, source, i in terms])
            values.append(cells)
        return values

    @costs(lambda _, bias, terms: sum(len(term) for _, term in terms))
    def sum(self, bias: fmpq, terms: Sequence[tuple[Any, Affine]]) -> Affine:
        total = {ONE: bias}
        for factor, term in terms:
            for cell, weight in term.items():
                total[cell] = total[cell] + factor * weight if cell in total else factor * weight
        # For a ball, `!=` would also drop a weight that only may be 0.
        return {cell: weight for cell, weight in total.items() if not weight == 0}  # noqa: SIM201

    def network(self, outputs: Sequence[Affine]) -> FlatNetwork:
        """Cells of one depth and one activation make a layer. Those that no output reads go."""
        used = {cell for z in outputs for cell in z}
        layered = defaultdict[tuple[int, Activation], dict[int, Affine]](dict)
        for cell, (activation, z) in reversed(self._cells.items()):
            if cell in used:
                used.update(z)
                layered[self._depths[cell], activation][cell] = z
        groups: list[Any] = sorted(layered.items(), key=lambda item: item[0][0])
        groups.append(((0, None), dict(enumerate(outputs, len(self._depths)))))
        places = {axis: (0, axis) for axis in range(self._axes)}  # A state, and a place in it.
        sizes, layers = [self._axes], list[FlatLayer]()
        for (_, activation), cells in groups:
            read = sorted({places[cell][0] for z in cells.values() for cell in z if cell != ONE})
            rows = {i: sizes[i] for i in read or [0]}
            blocks, bias, doubt = self._in_arrays(list(cells.values()), rows, places)
            numbers = slice(len(places), len(places) + len(cells))
            layers.append(FlatLayer(numbers, blocks, bias, activation, doubt))
            places |= {cell: (len(sizes), column) for column, cell in enumerate(cells)}
            sizes.append(len(cells))
        return FlatNetwork(self._axes, layers)

    @costs(lambda _, cells, rows, places: len(cells) * sum(rows.values()))
    def _in_arrays(
        self, cells: list[Affine], rows: dict[int, int], places: dict[int, tuple[int, int]]
    ) -> tuple[dict[int, Any], Any, fmpq]:
        """A layer's blocks and bias. A ball gives its middle, and its radius goes in the doubt."""
        blocks = {i: np.full((count, len(cells)), _ZERO, object) for i, count in rows.items()}
        bias, doubt = np.full(len(cells), _ZERO, object), _ZERO
        for column, z in enumerate(cells):
            for cell, weight in z.items():
                if isinstance(weight, arb):
                    doubt, weight = max(doubt, dyadic(weight.rad())), dyadic(weight.mid())
                row = bias if cell == ONE else blocks[places[cell][0]][places[cell][1]]
                row[column] = weight
        return blocks, bias, doubt

    def _activated(self, z: Affine, activation: Activation) -> int:
        """The number of that cell. Equal cells are one, so what two networks share cancels."""
        key, new = object(), len(self._depths)
        if arb not in map(type, z.values()):
            key = activation, frozenset([(i, int(w.p), int(w.q)) for i, w in z.items()])
        if (number := self._known.setdefault(key, new)) == new:
            self._cells[new] = activation, z
            self._depths.append(1 + max([0] + [self._depths[i] for i in z if i != ONE]))
        return number


def unrolled(
    network: RationalNetwork, box: Sides, wanted: Sequence[tuple[int, int]]
) -> FlatNetwork:
    """Its outputs are these cells of the values of `as_graph`."""
    graph, unrolling = as_graph(network), Unrolling(range(network.width), box)
    values = unrolling.follow(graph, needed_rows(graph, wanted))
    return unrolling.network([values[value][cell] for value, cell in wanted])


def _weights(times: int = 1) -> WorkLimit:
    return WorkLimit(times * MAX_WEIGHTS, "the unrolled network takes over {:,} weights")
