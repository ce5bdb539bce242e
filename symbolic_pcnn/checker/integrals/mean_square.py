"""Encloses the root mean square of `network - target` over the box.

On each part of a linear region the error is a polynomial, to within some slack. The polynomial's
square is integrated exactly, and the triangle inequality accounts for the slack. Parts are cut
until that is small enough.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from math import factorial, prod

from flint import arb, fmpq, fmpq_mpoly_ctx, fmpz_mpoly_ctx

from symbolic_pcnn.checker.integrals.pieces import Piece, simplices
from symbolic_pcnn.checker.integrals.taylor_model import DEGREES, Polynomial, branch, taylor_model
from symbolic_pcnn.checker.regions.polytope import Polytope, Row
from symbolic_pcnn.checker.regions.relaxation import Relaxation, UnboundedError
from symbolic_pcnn.enclosures.intervals import Interval, round_down, round_up
from symbolic_pcnn.enclosures.search import Progress
from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.terms.term import Term


class MeanSquare:
    """The error is nowhere above `sup`, and the network is within `slack` of its pieces.

    `bounds` always holds the root mean square. Numbers are rounded to multiples of 2^-bits.
    """

    def __init__(self, term: Term, t: Sequence[Row], sup: fmpq, slack: fmpq, bits: int) -> None:
        self.term, self.t, self.sup, self.slack, self.bits = term, t, sup, slack, bits
        self.bounds = Interval(fmpq(0), sup)

    def refine(self, pieces: Iterable[Piece], tolerance: fmpq, progress: Progress) -> None:
        """Until the upper bound is within that share of the lower. Raises past the budget."""

        def part_of(polytope: Polytope, output: Row) -> _Part:
            progress("integrating over regions", polytope.budget.spent, polytope.budget.limit)
            return _Part(self, polytope, output)

        parts = sorted(part_of(*piece) for piece in pieces)
        loss, aim = sum(part.loss for part in parts), self.sup * tolerance / 2
        while True:
            while loss > aim**2:
                worst = heapq.heappop(parts)
                if worst.cut is None:
                    raise UndecidedError("the target is too rough")
                for half in worst.polytope.cut(worst.cut):
                    heapq.heappush(parts, part := part_of(half, worst.output))
                    loss += part.loss
                loss -= worst.loss
            lo, hi = self.bounds = self._enclosure(parts, progress)
            if hi <= lo * (1 + tolerance):
                return
            aim = min(round_down(arb(loss).sqrt()) * 3 / 4, (lo + hi) * tolerance / 5)
            if not aim:
                raise UndecidedError("the error is too near 0")

    def _enclosure(self, parts: list[_Part], progress: Progress) -> Interval:
        squares = arb(0)
        for done, part in enumerate(parts):
            progress("summing over regions", done, len(parts))
            squares += part.integral
        size = squares.nonnegative_part().sqrt()
        slack = arb(sum(part.loss for part in parts)).sqrt() + self.slack
        # Volumes were rounded down. On what that left out, only `sup` is known.
        left_out = (1 - sum(part.share for part in parts)) * self.sup**2
        upper = ((size + slack).upper() ** 2 + left_out).sqrt()
        return Interval(max(fmpq(0), round_down(size - slack)), min(self.sup, round_up(upper)))


class _Part:
    """On the polytope, the error is within `slack` of `y[0] - polynomial(y[1], y[2], ...)`."""

    def __init__(self, whole: MeanSquare, polytope: Polytope, output: Row) -> None:
        self.polytope, self.output, self._bits = polytope, output, whole.bits
        self._y, self._polynomial = [Row([])], Polynomial()
        self.slack, cuts = whole.sup + whole.slack, list[Row]()
        local = Relaxation(polytope, whole.t, {}, is_exact=False)
        with suppress(UnboundedError):
            self._model(branch(whole.term, local, cuts), local)
        cuts.append(local.widest_variable())
        self.cut = next((row for row in cuts if len(polytope.signs(row)) > 1), None)
        # The y are rounded at the vertices. No monomial on [-1, 1] is steeper than its degree.
        steepness = sum(abs(c) * sum(powers) for powers, c in self._polynomial.items())
        self.slack += fmpq(1, 2**self._bits) * (1 + steepness)
        self._simplices = [(self._fixed(share), at) for share, at in simplices(polytope)]
        self.share = fmpq(sum(weight for weight, _ in self._simplices), 2**self._bits)
        self.loss = self.share * round_up(arb(self.slack)) ** 2

    def __lt__(self, other: _Part) -> bool:
        return bool(self.loss > other.loss)

    def _model(self, term: Term, local: Relaxation) -> None:
        """The better of a plane and a Taylor polynomial, if either is better than nothing."""
        target, sides = local.target(term), list(map(local.span, local.t))
        if local.noise(target) < self.slack:
            self._y, self.slack = [self.output - local.affine(target)], local.noise(target)
        if self.slack and len(sides) in DEGREES and all(lo < hi for lo, hi in sides):
            self.polytope.budget.spend(len(term.program.steps) * 4 ** (len(sides) + 1))
            if (model := taylor_model(term, sides)) and model[1] < self.slack:
                pairs = zip(local.t, sides, strict=True)
                self._y = [self.output, *((2 * t - lo - hi) / (hi - lo) for t, (lo, hi) in pairs)]
                self._polynomial, self.slack = model

    @cached_property
    def integral(self) -> arb:
        """Of the square of `y[0] - polynomial`.

        On a simplex, the mean of the monomial y^a is `a! n! / (|a| + n)!` times the coefficient of
        z^a in the product of `1 / (1 - z . y)` over the vertices.
        """
        names, n = ("z", len(self._y)), self.polytope.dimension
        ring, z = fmpq_mpoly_ctx.get(names), fmpz_mpoly_ctx.get(names).gens()
        polynomial = ring.from_dict({(0, *powers): c for powers, c in self._polynomial.items()})
        square = (ring.gen(0) - polynomial) ** 2
        columns = [map(self._fixed, self.polytope.values(y)) for y in self._y]
        forms = [sum(map(prod, zip(z, y, strict=True))) for y in zip(*columns, strict=True)]
        moments = [0 * z[0]] * (square.total_degree() + 1)  # One for each degree.
        for weight, corners in self._simplices:
            series = [weight + 0 * z[0], *[0 * z[0]] * (len(moments) - 1)]
            for form in (forms[i] for i in corners):
                for degree in range(1, len(series)):
                    series[degree] += form * series[degree - 1]
            moments = [a + b for a, b in zip(moments, series, strict=True)]
            self.polytope.budget.spend(
                len(corners) * (3 * len(series) + len(series[-1]) * len(z) // 8)
            )
        total = arb(0)
        for powers, c in square.terms():
            degree = int(sum(powers))
            top = moments[degree][powers] * prod(map(factorial, powers)) * factorial(n)
            total += arb(top) * c / (factorial(degree + n) << self._bits * (degree + 1))
        return total

    def _fixed(self, value: fmpq) -> int:
        return int((value.p << self._bits) // value.q)
