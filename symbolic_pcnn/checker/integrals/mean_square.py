"""Encloses the root mean square of `network - target` over the box.

On each part of a linear region the error is a polynomial, to within some slack. The polynomial's
square is integrated exactly, and the triangle inequality on that part accounts for the slack.
The part that adds most doubt gets a higher degree, or else is cut, until the sum is small enough.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate
from math import factorial, prod
from operator import mul
from typing import Any

from flint import arb, fmpq, fmpq_mpoly_ctx, fmpz_mpoly_ctx

from symbolic_pcnn.checker.integrals.pieces import Piece, simplices
from symbolic_pcnn.checker.integrals.taylor_model import Polynomial, branch, taylor_model
from symbolic_pcnn.checker.regions.polytope import Polytope, Row
from symbolic_pcnn.checker.regions.relaxation import Relaxation, UnboundedError, centre_and_radius
from symbolic_pcnn.enclosures.cells import split_point
from symbolic_pcnn.enclosures.intervals import Interval, round_down, round_up
from symbolic_pcnn.enclosures.search import Progress
from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.terms.term import Term


class MeanSquare:
    """The error is nowhere above `sup`, and the network is within `slack` of its pieces.

    `bounds` always holds the root mean square. Values are rounded to 2^-bits, volumes to 4^-bits.
    """

    def __init__(self, term: Term, t: Sequence[Row], sup: fmpq, slack: fmpq, bits: int) -> None:
        self.term, self.t, self.sup, self.slack, self.bits = term, t, sup, slack, bits
        self.bounds, self.size = Interval(fmpq(0), sup), sup / 4  # The size is only a guess.

    def refine(self, pieces: Iterable[Piece], tolerance: fmpq, progress: Progress) -> None:
        """Until the upper bound is within that share of the lower. Raises past the budget."""

        def part_of(polytope: Polytope, output: Row, degree: int) -> _Part:
            progress("integrating over regions", polytope.budget.spent, polytope.budget.limit)
            return _Part(self, polytope, output, degree)

        parts, aim = [part_of(*piece, 1) for piece in pieces], min(fmpq(1), 10 * tolerance)
        # Fine tolerances pay for higher degrees, and so do few variables.
        degree = max(4, 7 - 2 * len(self.t)) + (1 / tolerance).ceil().bit_length() // 12
        aim *= self.size**2
        while True:
            heapq.heapify(parts)
            loss = sum(part.loss() for part in parts)
            while loss > aim:
                worst = heapq.heappop(parts)
                loss -= worst.loss()
                if worst.degree < degree and not worst.is_kinked:
                    smaller = [worst.with_degree(degree)]
                elif worst.cut is not None:
                    halves = worst.polytope.cut(worst.cut)
                    smaller = [part_of(half, worst.output, worst.degree) for half in halves]
                else:
                    raise UndecidedError("the target is too rough")
                for part in smaller:
                    heapq.heappush(parts, part)
                    loss += part.loss()
            lo, hi = self.bounds = self._enclosure(parts, progress)
            if hi <= lo * (1 + tolerance):
                return
            self.size = round_up(arb((lo + hi) / 2))
            # Until the size is roughly known, small steps are cheap and overshooting is not.
            step = lo * tolerance / (hi - lo) * 9 / 10 if hi < 3 * lo else fmpq(1, 8)
            aim = sum(part.loss() for part in parts) * min(step, fmpq(9, 10))
            if not aim:
                raise UndecidedError("the error is too near 0")

    def _enclosure(self, parts: list[_Part], progress: Progress) -> Interval:
        least = most = arb(0)
        for done, part in enumerate(parts):
            progress("summing over regions", done, len(parts))
            size = part.integral().nonnegative_part().sqrt()
            slack = arb(part.share).sqrt() * part.slack
            below, above = (size - slack).lower().max(0), (size + slack).upper()
            least, most = least + below * below, most + above * above
        # Volumes were rounded down. On what that left out, only `sup` is known.
        left_out = (1 - sum(part.share for part in parts)) * self.sup**2
        lower = least.nonnegative_part().sqrt() - self.slack
        upper = ((most.upper().sqrt() + self.slack).upper() ** 2 + left_out).sqrt()
        return Interval(max(fmpq(0), round_down(lower)), min(self.sup, round_up(upper)))


class _Part:
    """On the polytope, the error is within `slack` of `y[0] - polynomial(y[1], y[2], ...)`."""

    def __init__(self, whole: MeanSquare, polytope: Polytope, output: Row, degree: int) -> None:
        self._whole, self._bits, self.polytope, self.output = whole, whole.bits, polytope, output
        self._simplices = [((a << 2 * self._bits) // b, at) for (a, b), at in simplices(polytope)]
        self.share = fmpq(sum(weight for weight, _ in self._simplices), 4**self._bits)
        self.with_degree(degree)

    def with_degree(self, degree: int) -> _Part:
        whole, polytope, self.degree = self._whole, self.polytope, degree
        self._y, self._polynomial = [Row([])], Polynomial()
        self._square: arb | None = None
        self.slack, cuts = whole.sup + whole.slack, list[Row]()
        local = Relaxation(polytope, whole.t, {}, is_exact=False)
        self.is_kinked = False
        with suppress(UnboundedError):
            term = branch(whole.term, local, cuts)
            self.is_kinked = bool(cuts)
            self._model(term, local, cuts)
        cuts.append(local.widest_variable())
        self.cut = next((row for row in cuts if len(polytope.signs(row)) > 1), None)
        # The y are rounded at the vertices. No monomial on [-1, 1] is steeper than its degree.
        steepness = sum(abs(c) * sum(powers) for powers, c in self._polynomial.items())
        self.slack += fmpq(1, 2**self._bits) * (1 + steepness)
        self.slack, self._loss = round_up(arb(self.slack)), (fmpq(-1), fmpq(0))
        return self

    def loss(self) -> fmpq:
        """About what the slack adds to the mean square. It only steers."""
        if self._loss[0] is not (size := self._whole.size):
            self._loss = size, self.share * self.slack * (2 * size + self.slack)
        return self._loss[1]

    def __lt__(self, other: _Part) -> bool:
        return bool(self.loss() > other.loss())

    def _model(self, term: Term, local: Relaxation, cuts: list[Row]) -> None:
        """A Taylor polynomial, or a plane if that is poor, if either is better than nothing."""
        sides = [
            Interval(c - r, c + r) for c, r in (centre_and_radius(*local.span(t)) for t in local.t)
        ]
        if self.degree > 1 and all(lo < hi for lo, hi in sides):
            with suppress(UnboundedError):
                self._curved(term, sides, cuts)
        if self.slack * 100 > self._whole.size or not self._polynomial:
            target = local.target(term)
            if local.noise(target) < self.slack:
                self._y, self._polynomial = [self.output - local.affine(target)], Polynomial()
                self.slack = local.noise(target)

    def _curved(self, term: Term, sides: list[Interval], cuts: list[Row]) -> None:
        polynomial, slack, axis = taylor_model(term, sides, self.degree, self.polytope.budget)
        if slack < self.slack:
            t = self._whole.t
            y = [(2 * row - lo - hi) / (hi - lo) for row, (lo, hi) in zip(t, sides, strict=True)]
            self._y, self._polynomial, self.slack = [self.output, *y], polynomial, slack
            cuts += [t[axis] - split_point(*sides[axis], 3)] if axis >= 0 else []

    def integral(self) -> arb:
        """Of the square of `y[0] - polynomial`."""
        if self._square is not None:
            return self._square
        ring = fmpq_mpoly_ctx.get(("y", len(self._y)))
        y, p = ring.gen(0), ring.from_dict({(0, *a): c for a, c in self._polynomial.items()})
        columns = [self.polytope.rounded_values(row, self._bits) for row in self._y]
        # The highest degrees are in p alone, where one variable less saves most of the work.
        without_y = [[0] * len(columns[0]), *columns[1:]]
        self._square = self._integral(y * (y - 2 * p), columns) + self._integral(p * p, without_y)
        return self._square

    def _integral(self, polynomial: Any, columns: list[list[int]]) -> arb:
        """On a simplex, the mean of the monomial y^a is `a! n! / (|a| + n)!` times the coefficient
        of z^a in the product, over the vertices, of `1 / (1 - z . y)`.
        """
        n, z = self.polytope.dimension, fmpz_mpoly_ctx.get(("z", len(columns))).gens()
        forms = [sum(map(mul, z, y)) for y in zip(*columns, strict=True)]
        zeros = [0 * z[0]] * max(0, polynomial.total_degree())

        @cache
        def series(*corners: int) -> list[Any]:
            """That product, as one homogeneous polynomial for each degree."""
            if not corners:
                return [z[0] ** 0, *zeros]
            form = forms[corners[-1]]
            found: list[Any] = list(
                accumulate(series(*corners[:-1]), lambda last, own: own + form * last)
            )
            self.polytope.budget.spend(len(found) * (4 + len(found[-1]) // 4))
            return found

        moments = [0 * z[0], *zeros]
        for weight, corners in self._simplices if polynomial else ():
            moments = [a + weight * b for a, b in zip(moments, series(*corners), strict=True)]
        series.cache_clear()  # It refers to itself, so it would outlive this call.
        total = arb(0)
        for powers, c in polynomial.terms():
            degree = int(sum(powers))
            top = moments[degree][powers] * prod(map(factorial, powers)) * factorial(n)
            total += arb(top) * c / (factorial(degree + n) << self._bits * (degree + 2))
        return total
