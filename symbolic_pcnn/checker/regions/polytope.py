"""Polytopes in the cube [-1, 1]^n, kept as exact vertices with the facets that they lie on.

A row c is the function `c[0] + c[1] u1 + ... + c[n] un`. It is a polynomial only so that FLINT
does its arithmetic.

A cut is made at `row = e`, for an e > 0 that is infinitely small, yet far larger than those of
earlier cuts. So no cut meets a vertex, every vertex lies on exactly n facets, and two vertices
are joined if they share n - 1. What is stored is the limit, in which vertices may coincide.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import gcd
from operator import mul
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from symbolic_pcnn.enclosures.cells import Sides
from symbolic_pcnn.enclosures.intervals import Interval
from symbolic_pcnn.errors import UndecidedError

MAX_DIMENSION = 14
ROUGH_BITS = 28  # With MAX_DIMENSION, this keeps the sums in `rough_values` below 2^62.
_LIFT = 2**62  # Keeps each word positive, so that none borrows from the next.

Row = fmpq_poly


class Budget:
    """Counts work, by the number and the length of the integers that are handled."""

    def __init__(self, limit: int) -> None:
        self.limit, self.spent = limit, 0

    def spend(self, units: int) -> None:
        self.spent += units
        if self.spent > self.limit:
            raise UndecidedError(f"the budget of {self.limit:,} units of work is spent")


class Vertex(NamedTuple):
    exact: list[int]  # w, w u1, ..., w un, with w > 0.
    rough: bytes  # Each (u + 1) 2^ROUGH_BITS, rounded down, as a word of 64 bits.
    facets: int  # One bit for each.
    edges: list[int]  # Those bits, less one of them.

    @classmethod
    def of(cls, exact: list[int], facets: int, edges: list[int]) -> Vertex:
        w = exact[0]
        rough = array("Q", [(c + w << ROUGH_BITS) // w for c in exact[1:]])
        return cls(exact, rough.tobytes(), facets, edges)

    def value(self, row: Row) -> fmpq:
        return fmpq(sum(map(mul, row.numer().coeffs(), self.exact)), row.denom() * self.exact[0])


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
            vertices.append(Vertex.of([1, *corner], sum(bits), edges))
        return cls(vertices, 1 << 2 * n, budget)

    @classmethod
    def of_box(cls, box: Sides, budget: Budget) -> tuple[Polytope, list[Row]]:
        """The cube with an axis for each side that is not a point, and each x[i] as a row on it."""
        x, axis = [], 0
        for lo, hi in box:
            axis += lo < hi
            if axis > MAX_DIMENSION:
                raise UndecidedError(
                    f"regions are limited to {MAX_DIMENSION} coordinates that vary"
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
        lo, hi = self.rough_span(row)
        values = [lo] if lo > 0 else [hi] if hi < 0 else self._scaled_values(row)
        return {1 if value > 0 else -1 for value in values if value}

    def rough_span(self, row: Row) -> Interval:
        """An interval that holds `span(row)`, and is far cheaper."""
        self.budget.spend(8)
        lo, hi = self.whole_span([int(c) << 2 * ROUGH_BITS for c in row.numer().coeffs()] or [0])
        scale = row.denom() << 2 * ROUGH_BITS
        return Interval(fmpq(lo, scale), fmpq(hi, scale))

    def whole_span(self, row: Sequence[int]) -> tuple[int, int]:
        """The same for a row of integers, rounded outwards to integers."""
        if not any(slope := row[1:]):
            return row[0], row[0]
        words, zero, bits = self.rough_values(slope)
        # In each term, either factor was rounded by less than 1, and neither is past 2^ROUGH_BITS.
        slack = 2 * self.dimension << ROUGH_BITS
        below, above = zero - min(words) + slack << bits, max(words) - zero + slack << bits
        return row[0] + (-below >> 2 * ROUGH_BITS), row[0] - (-above >> 2 * ROUGH_BITS)

    def rough_values(self, slope: Sequence[int]) -> tuple[list[int], int, int]:
        """At each vertex, `slope . u` is nearly `(word - zero) 2^bits / 4^ROUGH_BITS`.

        One long integer holds a word for each vertex, so that a product serves them all.
        """
        self.budget.spend(8 + len(self.vertices) // 10)
        bits = max(map(abs, slope), default=0).bit_length()
        short = [(c << ROUGH_BITS) >> bits for c in slope]
        lift, *columns = self._columns
        packed = sum(map(mul, short, columns), lift).to_bytes(8 * len(self.vertices), sys.byteorder)
        return array("Q", packed).tolist(), _LIFT + (sum(short) << ROUGH_BITS), bits

    def peak(self, row: Row, is_exact: bool) -> Vertex:
        """A vertex where the row is greatest, or else nearly so."""
        slope = list(map(int, row.numer().coeffs()[1:]))
        values = self.values(row) if is_exact else self.rough_values(slope)[0]
        return self.vertices[max(range(len(values)), key=values.__getitem__)]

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
                made.append(Vertex.of([c // common for c in point], edge | facet, edges))
                self.budget.spend(10 + (point[0].bit_length() // 256) ** 2)
        lower, upper = ([vertex for _, vertex in side] + made for side in (below, above))
        return Polytope(lower, 2 * facet, self.budget), Polytope(upper, 2 * facet, self.budget)

    def _scaled_values(self, row: Row) -> list[int]:
        """The row at each vertex, times the vertex's w and the row's denominator."""
        top = list(map(int, row.numer().coeffs()))
        bits = row.numer().height_bits() + self.vertices[-1].exact[0].bit_length()
        self.budget.spend(20 + len(self.vertices) * (2 + (bits // 512) ** 2))
        return [sum(map(mul, top, vertex.exact)) for vertex in self.vertices]

    @cached_property
    def _columns(self) -> list[int]:
        n, words = self.dimension, array("Q", b"".join(vertex.rough for vertex in self.vertices))
        columns = [array("Q", [_LIFT]) * len(self.vertices), *(words[j::n] for j in range(n))]
        return [int.from_bytes(column.tobytes(), sys.byteorder) for column in columns]
