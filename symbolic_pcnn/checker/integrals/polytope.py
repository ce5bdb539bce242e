"""Polytopes in the cube [-1, 1]^n, kept as exact vertices with the facets that they lie on.

A row c is the function `c[0] + c[1] u1 + ... + c[n] un`. It is a polynomial only so that FLINT
does its arithmetic.

A cut is made at `row = e`, for an e > 0 that is infinitely small, yet far larger than those of
earlier cuts. So no cut meets a vertex, every vertex lies on exactly n facets, and two vertices
are joined if they share n - 1. What is stored is the limit, in which vertices may coincide.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import gcd
from operator import mul
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from symbolic_pcnn.checker.budget import Budget
from symbolic_pcnn.enclosures.cells import Sides
from symbolic_pcnn.enclosures.intervals import Interval
from symbolic_pcnn.errors import UndecidedError

MAX_DIMENSION = 14

Row = fmpq_poly


class Vertex(NamedTuple):
    exact: list[int]  # w, w u1, ..., w un, with w > 0.
    facets: int  # One bit for each.
    edges: list[int]  # Those bits, less one of them.


class Polytope:
    def __init__(self, vertices: Sequence[Vertex], next_facet: int, budget: Budget) -> None:
        self.vertices, self._next_facet, self.budget = vertices, next_facet, budget
        self.dimension = len(vertices[0].edges)

    @classmethod
    def cube(cls, n: int, budget: Budget) -> Polytope:
        vertices = []
        for corner in product((-1, 1), repeat=n):
            bits = [1 << 2 * j + (u > 0) for j, u in enumerate(corner)]
            edges = [sum(bits) - bit for bit in bits]
            vertices.append(Vertex([1, *corner], sum(bits), edges))
        return cls(vertices, 1 << 2 * n, budget)

    @classmethod
    def of_box(cls, box: Sides, budget: Budget) -> tuple[Polytope, list[Row]]:
        """The cube with an axis for each side that is not a point, and each x[i] as a row on it."""
        x, axis = [], 0
        for lo, hi in box:
            axis += lo < hi
            if axis > MAX_DIMENSION:
                raise UndecidedError(
                    f"integrals are limited to {MAX_DIMENSION} coordinates that vary"
                )
            x.append(Row([(hi - lo) / 2]).left_shift(axis) + (lo + hi) / 2)
        return cls.cube(axis, budget), x

    def span(self, row: Row) -> Interval:
        """The least and the greatest value."""
        values = self.values(row)
        return Interval(min(values), max(values))

    def values(self, row: Row) -> list[fmpq]:
        pairs, scale = zip(self._scaled_values(row), self.vertices, strict=True), row.denom()
        return [fmpq(value, vertex.exact[0] * scale) for value, vertex in pairs]

    def rounded_values(self, row: Row, bits: int) -> list[int]:
        """The values times 2^bits, rounded down."""
        pairs, scale = zip(self._scaled_values(row), self.vertices, strict=True), int(row.denom())
        return [(value << bits) // (vertex.exact[0] * scale) for value, vertex in pairs]

    def signs(self, row: Row) -> set[int]:
        """Which of -1 and 1 the row's sign is somewhere."""
        return {1 if value > 0 else -1 for value in self._scaled_values(row) if value}

    def cut(self, row: Row) -> tuple[Polytope, Polytope]:
        """The parts where the row is at most 0 and at least 0. It must take both signs."""
        pairs = list(zip(self._scaled_values(row), self.vertices, strict=True))
        below, above = [p for p in pairs if p[0] <= 0], [p for p in pairs if p[0] > 0]
        ends = {edge: pair for pair in above for edge in pair[1].edges}
        facet, made = self._next_facet, []
        for low, start in below:
            for edge in filter(ends.__contains__, start.edges):
                high, end = ends[edge]
                point = [high * a - low * b for a, b in zip(start.exact, end.exact, strict=True)]
                common = gcd(*point)
                edges = [edge if other == edge else other & edge | facet for other in start.edges]
                made.append(Vertex([c // common for c in point], edge | facet, edges))
                self.budget.spend(10 + (point[0].bit_length() // 256) ** 2)
        lower, upper = ([vertex for _, vertex in side] + made for side in (below, above))
        return Polytope(lower, 2 * facet, self.budget), Polytope(upper, 2 * facet, self.budget)

    def _scaled_values(self, row: Row) -> list[int]:
        """The row at each vertex, times the vertex's w and the row's denominator."""
        top = list(map(int, row.numer().coeffs()))
        bits = row.numer().height_bits() + self.vertices[-1].exact[0].bit_length()
        self.budget.spend(20 + len(self.vertices) * (2 + (bits // 512) ** 2))
        return [sum(map(mul, top, vertex.exact)) for vertex in self.vertices]
