"""The largest distance between a function of one variable and given line segments."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy as sp
from flint import arb, ctx, fmpq

from symbolic_pcnn.enclosures.cells import MAX_PRECISION, Cell, split_point
from symbolic_pcnn.enclosures.continuity import require_defined
from symbolic_pcnn.enclosures.intervals import (
    End,
    Interval,
    absolute,
    add,
    is_finite,
    round_down,
    round_up,
)
from symbolic_pcnn.enclosures.taylor import range_with_remainder, taylor_range
from symbolic_pcnn.errors import InputError, UndecidedError
from symbolic_pcnn.exact import excerpt, rational_text, to_fmpq
from symbolic_pcnn.precision import precision
from symbolic_pcnn.symbolic.numbers import to_sympy
from symbolic_pcnn.terms.term import Term, less_line, number
from symbolic_pcnn.terms.translate import to_term

MAX_SPLITS = 50_000
MAX_SPLITS_PER_PIECE = 30  # Allowed on top of MAX_SPLITS.
MAX_SPLIT_DEPTH = 800

Progress = Callable[[str, int, int], None]


@dataclass(frozen=True, repr=False)
class Enclosure:
    """Two fractions with the true value between them."""

    lower: sp.Rational
    upper: sp.Rational

    def __repr__(self) -> str:
        return f"Enclosure(lower={rational_text(self.lower)}, upper={rational_text(self.upper)})"

    def _repr_latex_(self) -> str:
        return rf"$\left[{rational_text(self.lower)},\ {rational_text(self.upper)}\right]$"


class Piece(NamedTuple):
    """The line `slope * t + offset` on [lo, hi]."""

    lo: fmpq
    hi: fmpq
    slope: fmpq
    offset: fmpq


def sup_norm(expr: sp.Expr, variable: sp.Symbol, lo: Any, hi: Any, tolerance: Any) -> Enclosure:
    """The supremum of `|expr|` on [lo, hi], enclosed to within the tolerance.

    >>> t = sp.Symbol("t", real=True)
    >>> sup_norm(t * (1 - t), t, 0, 1, "1e-12")
    Enclosure(lower=1/4, upper=1/4)
    """
    lo, hi, tolerance = to_fmpq(lo), to_fmpq(hi), to_fmpq(tolerance)
    if lo > hi:
        raise InputError(f"the interval from {excerpt(lo)} to {excerpt(hi)} is empty")
    if tolerance <= 0:
        raise InputError(f"the tolerance must be positive, got {excerpt(tolerance)}")
    term = to_term(expr, [variable])
    require_defined(term, [variable], [(lo, hi)])
    search = DistanceSearch(term, tolerance=tolerance)
    search.run([Piece(lo, hi, fmpq(0), fmpq(0))])
    if not search.upper <= search.lower + tolerance:
        raise UndecidedError(
            f"the supremum is at least {arb(search.lower).str(12, radius=False)}, but "
            f"{MAX_SPLITS:,} splits, up to {MAX_SPLIT_DEPTH} deep, did not enclose it to "
            "within the tolerance; the profile may be unbounded or too rough"
        )
    return Enclosure(to_sympy(search.lower), to_sympy(search.upper))


class DistanceSearch:
    """Branch and bound for the supremum of `|term - line|`. The term must be defined.

    After `run`, the supremum lies in [lower, upper], and `lower` is reached at `place`. The
    search stops once `upper` is within `tolerance` of `lower`. Given a `bound`, it stops instead
    once `upper <= bound`, or `lower > bound + tolerance`. It also stops at its limits.
    """

    def __init__(self, term: Term, tolerance: fmpq, bound: fmpq | None = None) -> None:
        self.lower: fmpq = fmpq(0)
        self.upper: End = fmpq(0)
        self.place: fmpq | None = None
        self._term, self._tolerance, self._bound = term, tolerance, bound
        self._resolution = ((tolerance if bound is None else bound) or fmpq(1, 2**64)) / 2**64
        self._open: list[tuple[End, int, int, Term, Piece]] = []
        self._count = 0

    def run(self, pieces: Sequence[Piece], progress: Progress | None = None) -> None:
        with precision(128):
            for done, piece in enumerate(pieces):
                if progress and done % 256 == 0:
                    progress("bounding the error", done, len(pieces))
                self._visit_point(self._term, piece, piece.lo)
                if done + 1 == len(pieces):  # Elsewhere the next piece starts with this value.
                    self._visit_point(self._term, piece, piece.hi)
            for done, piece in enumerate(pieces):
                if progress and done % 256 == 0:
                    progress("bounding the error between knots", done, len(pieces))
                if self._is_exceeded():
                    self.upper = arb.pos_inf()
                    return
                if piece.lo < piece.hi:
                    self._visit_interval(self._term, piece, 0)
            self._refine(MAX_SPLITS + MAX_SPLITS_PER_PIECE * len(pieces), progress)

    def _refine(self, splits: int, progress: Progress | None) -> None:
        for done in range(splits):
            if not self._open or self._is_settled(-self._open[0][0]):
                break
            if progress and done % 256 == 0:
                progress("refining the bound", done, done + len(self._open))
            negated, depth, _, term, piece = heapq.heappop(self._open)
            if -depth >= MAX_SPLIT_DEPTH:
                self.upper = max(self.upper, -negated)
                if not is_finite(negated):
                    break
                continue
            # A kink may lie very near an end, so every other cut looks at the whole interval.
            is_kink = term.has_switch and depth % 2 == 0
            cut = split_point(piece.lo, piece.hi, 2**ctx.prec if is_kink else 4)
            ctx.prec = max(ctx.prec, 128 - 4 * depth)
            self._visit_point(term, piece, cut)
            self._visit_interval(term, piece._replace(hi=cut), 1 - depth)
            self._visit_interval(term, piece._replace(lo=cut), 1 - depth)
        if self._open:
            self.upper = max(self.upper, -self._open[0][0])

    def _goal(self) -> fmpq:
        return self.lower + self._tolerance if self._bound is None else self._bound

    def _is_settled(self, upper: End) -> bool:
        """Whether more splits cannot matter, given the largest bound that is still open."""
        goal = self._goal()
        return self._is_exceeded() or upper <= goal + self._tolerance * int(self.lower > goal)

    def _is_exceeded(self) -> bool:
        return self._bound is not None and self.lower > self._bound + self._tolerance

    def _visit_point(self, term: Term, piece: Piece, t: fmpq) -> None:
        line = piece.slope * t + piece.offset
        while True:
            distance = absolute(add(Cell.at(t).value(term), Interval(-line, -line)))
            if distance.hi - distance.lo <= self._resolution:
                break
            if ctx.prec >= MAX_PRECISION:
                raise UndecidedError(
                    f"{MAX_PRECISION:,} bits do not settle the profile's value at {excerpt(t)}"
                )
            ctx.prec *= 2
        if distance.lo > self.lower or self.place is None:
            self.lower, self.place = max(self.lower, round_down(distance.lo)), t
        upper = round_up(distance.hi)
        if upper > self._goal() and self._is_exactly_within(Cell.at(t), term, piece):
            upper = self._goal()
        self.upper = max(self.upper, upper)

    def _visit_interval(self, term: Term, piece: Piece, depth: int) -> None:
        lo, hi, slope, offset = piece
        cell, goal = Cell([(lo, hi)]), self._goal()
        term = cell.branch(term)
        order = min(4 + depth, 16)
        upper = _size(taylor_range(term, lo, hi, order, slope, offset))
        is_poor = upper > 2 * goal  # Series of balls fail beside a steep front, even where flat.
        if upper > goal:
            upper = min(upper, _size(cell.range_by_cases(less_line(term, slope, offset))))
        if upper > goal and is_poor and (curvature := cell.curvature(term)):
            last = curvature.ball() / 2
            upper = min(upper, _size(range_with_remainder(term, lo, hi, 2, last, slope, offset)))
        # The exact test is slow, and needed only once some point has come close to the bound.
        is_tight = self.lower + self._resolution >= goal or depth > 8
        if upper > goal and is_tight and self._is_exactly_within(cell, term, piece):
            upper = goal
        if upper <= goal:
            self.upper = max(self.upper, upper)
        else:
            self._count += 1
            heapq.heappush(self._open, (-upper, -depth, self._count, term, piece))

    def _is_exactly_within(self, cell: Cell, term: Term, piece: Piece) -> bool:
        """Proves a bound that may be attained, which no enclosure of positive width can."""
        if self._bound is None:
            return False
        error = less_line(cell.branch(term), piece.slope, piece.offset)
        return all(-1 not in cell.signs(number(self._bound) + error * s) for s in (1, -1))


def _size(bounds: Interval) -> End:
    return round_up(absolute(bounds).hi)
