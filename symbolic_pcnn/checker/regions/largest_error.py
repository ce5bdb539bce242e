"""Bounds `|network - target|` on the box, by cutting it only where the bound is still too high."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from symbolic_pcnn.checker.network import RationalNetwork
from symbolic_pcnn.checker.regions.fixed_point import Bounds, FixedPointNetwork, OutOfRangeError
from symbolic_pcnn.checker.regions.polytope import Budget, Polytope, Row
from symbolic_pcnn.checker.regions.relaxation import Relaxation, UnboundedError
from symbolic_pcnn.checker.target import Target
from symbolic_pcnn.enclosures.intervals import INFINITY, End, Interval
from symbolic_pcnn.enclosures.search import Progress, best_first
from symbolic_pcnn.errors import UndecidedError

MAX_REGION_WORK = 36_000_000
MAX_CUTS = 300  # Of one polytope.
MAX_VERTICES_KEPT = 400_000  # Past this the search goes depth first, which needs little memory.
_PLANE_BITS = 18


class _Part(NamedTuple):
    polytope: Polytope
    known: Mapping[int, Interval]
    known_in_fixed_point: Bounds
    upper: End = INFINITY
    cuts: int = 0
    is_exact: bool = False  # Until this is set, spans are rough and cuts are rounded.
    next_cut: Row | None = None


def variables(target: Target) -> list[Row]:
    """The target's variables as rows on `Polytope.of_box`."""
    axes = [i for i, (lo, hi) in enumerate(target.box) if lo < hi]
    return [Row([form.centre, *(form.row[i] for i in axes)]) for form in target.forms]


class RegionSearch:
    """`look(x, guess)` is shown points of large error. It ends the search by raising."""

    def __init__(
        self,
        network: RationalNetwork,
        target: Target,
        goal: Callable[[], fmpq],
        look: Callable[[Sequence[fmpq], fmpq], None],
        progress: Progress,
    ) -> None:
        self._network, self._term, self._goal, self._look = network, target.term, goal, look
        self._progress, self._budget, self._kept = progress, Budget(MAX_REGION_WORK), 0
        self._cube, self._x = Polytope.of_box(target.box, self._budget)
        self._t, self._fixed_point = variables(target), FixedPointNetwork(network, self._x)
        self.obstacle = ""

    def upper(self) -> End:
        """A bound on the error over the whole box. If it misses the goal, `obstacle` says why."""
        whole = self._bounded(_Part(self._cube, {}, {}))
        parts = [(whole.upper, whole)]
        return best_first(parts, self._split, self._goal, lambda *_: bool(self.obstacle))

    def _split(self, part: _Part) -> list[tuple[End, _Part]]:
        self._kept -= len(part.polytope.vertices)
        pending, left = self._smaller(part), []
        while pending:
            part = pending.pop()
            if part.upper <= self._goal() or self.obstacle:  # Only its bound is of further use.
                left.append((part.upper, _Part(self._cube, {}, {})))
            elif self._kept < MAX_VERTICES_KEPT:
                self._kept += len(part.polytope.vertices)
                left.append((part.upper, part))
            else:
                pending += self._smaller(part)
        return left

    def _smaller(self, part: _Part) -> list[_Part]:
        """Parts that cover this one, the worst last. At an obstacle it is the part itself."""
        self._progress("cutting into regions", self._budget.spent, self._budget.limit)
        try:
            if part.cuts >= MAX_CUTS or (part.is_exact and part.next_cut is None):
                raise UndecidedError("it may be too close to the bound, or the target too rough")
            if part.next_cut is None:
                return [self._bounded(part._replace(is_exact=True))]
            halves = part.polytope.cut(part.next_cut if part.is_exact else _short(part.next_cut))
            found = [self._bounded(part._replace(polytope=h, cuts=part.cuts + 1)) for h in halves]
        except UndecidedError as error:
            self.obstacle = str(error)
            return [part]
        return sorted(found, key=lambda half: half.upper)

    def _bounded(self, part: _Part) -> _Part:
        polytope = part.polytope
        local = Relaxation(polytope, self._t, part.known, part.is_exact)
        output, part = self._output(part, local)
        try:
            error = output - local.target(self._term)
        except UnboundedError:
            return part._replace(next_cut=local.crossing(local.widest_variable()))
        lo, hi = local.span(error)
        upper = min(part.upper, max(-lo, hi))
        if upper <= self._goal():
            return part._replace(upper=upper)
        plane = local.affine(error if hi > -lo else -error)
        worst = polytope.peak(plane, part.is_exact)
        self._look([worst.value(row) for row in self._x], worst.value(plane))
        return part._replace(upper=upper, next_cut=local.best_cut(error))

    def _output(self, part: _Part, local: Relaxation) -> tuple[Row, _Part]:
        """The network's row, and the part with what that showed about the cells."""
        if not part.is_exact:
            with suppress(OutOfRangeError):
                row, cuts, known = self._fixed_point.on(part.polytope, part.known_in_fixed_point)
                local.adopt(cuts)
                return row, part._replace(known_in_fixed_point=known)
        row = local.network(self._network.layers, self._network.readout, self._x)
        return row, part._replace(known=local.known)


def _short(plane: Row) -> Row:
    """Nearly the same plane, in short integers, which keep the vertices short."""
    top = plane.numer()
    return Row([c >> max(0, top.height_bits() - _PLANE_BITS) for c in top.coeffs()])
