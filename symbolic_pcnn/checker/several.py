"""Bounds the distance between a max-min string and a target of several variables.

On a cell, `string - target - bound` is at most a maximum of minima of planes, and so is
`target - string - bound`. A minimum is negative on the cell if one of its planes is, or a
weighted mean of two. Facets of the box's image are >= 0 wherever it matters, so they may join
any minimum. Cells that are not settled are halved, and keep only the planes that can act there.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, count, product
from operator import mul
from typing import NamedTuple

from flint import arb, fmpq

from symbolic_pcnn.checker.max_min import String
from symbolic_pcnn.checker.target import Target
from symbolic_pcnn.enclosures.cells import Cell
from symbolic_pcnn.enclosures.convexity import planes_below
from symbolic_pcnn.enclosures.envelopes import Envelopes, Plane
from symbolic_pcnn.enclosures.intervals import INFINITY, End, round_up
from symbolic_pcnn.enclosures.sup_norm import Progress
from symbolic_pcnn.terms.term import Term

MAX_CELLS = 600_000
MAX_HALVINGS = 64  # Of each side.
_CELLS_TO_REFUTE = 4_000  # Spent on a better point once the proof cannot succeed.
_PAIRED = 4  # Means are tried among this many of the lowest planes.


class _Step(NamedTuple):
    """`slope . t + offset`, with +1 for max and -1 for min."""

    sign: int
    slope: list[arb]
    offset: arb
    known: dict[int, arb]  # Negative bounds on the excess of `way * plane`, for the whole box.

    def about(self, centre: Sequence[arb]) -> Plane:
        return Plane(sum(map(mul, self.slope, centre), self.offset), self.slope)


class StringSearch:
    """After `run`, `upper` bounds the network's error, and `place` is the worst t seen."""

    def __init__(self, target: Target, string: String, bound: fmpq) -> None:
        fitted = [(sign, *target.express(plane)) for sign, plane in string.planes]
        self.slack = string.slack + max(loss for *_, loss in fitted)
        self.upper: End = INFINITY
        self.place = [form.centre for form in target.forms]
        self._target, self._bound, self._goal = target, bound, arb(bound - self.slack)
        self._steps = [_Step(sign, list(map(arb, p)), arb(c), {}) for sign, p, c, _ in fitted]
        self._worst, self._margin = arb(-1), -INFINITY
        self._open: list[tuple[arb, int, Cell, Term, list[_Step], list[_Step]]] = []
        self._order = count()

    def run(self, progress: Progress | None) -> None:
        target, limit = self._target, MAX_CELLS
        facets = [_Step(0, list(map(arb, p)), arb(c), {}) for p, c in target.facets()]
        whole = Cell(target.sides, closed=True)
        self._settle_planes(Envelopes(whole))
        self._visit(whole, target.term, self._steps, facets)
        for done in count(0, 2):
            if not self._open:
                self.upper = self._bound + round_up(self._margin)
                return
            if progress and done % 512 == 0:
                progress("bounding the error", done, done + 4 * len(self._open))
            _, _, cell, term, steps, walls = heapq.heappop(self._open)
            axis, share = cell.widest(target.sides)
            if self._worst > self._goal:
                limit = min(limit, done + _CELLS_TO_REFUTE)
            if done >= limit or share * 2**MAX_HALVINGS < 1:
                return
            for half in cell.halves(axis, cell.centre[axis]):
                self._visit(half, term, steps, walls)

    def _settle_planes(self, local: Envelopes) -> None:
        """Holds each plane against the tangents of a convex or concave target, once."""
        for way, step in product((1, -1), self._steps):
            plane = step.about(local.centre).times(way)
            for tangent in planes_below(self._target.term * way, plane.slope, local):
                if (excess := (plane.minus(tangent).peak(local.radii) - self._goal).upper()) < 0:
                    step.known[way] = excess
                    break

    def _visit(self, cell: Cell, term: Term, steps: list[_Step], facets: list[_Step]) -> None:
        local = Envelopes(cell)
        centre, radii = local.centre, local.radii
        walls = [(facet, facet.about(centre)) for facet in facets]
        walls = [(facet, wall) for facet, wall in walls if not wall.value >= wall.reach(radii)]
        if any(wall.peak(radii) < 0 for _, wall in walls):
            return
        term = cell.branch(term)
        planes = [step.about(centre) for step in steps]
        tilt = Plane(arb(0), local.tangent(term)[0])
        kept = _acting([step.sign for step in steps], [p.minus(tilt) for p in planes], radii)
        string = [(steps[i], planes[i]) for i in kept]
        excess = self._excess(string, term, local, [wall for _, wall in walls])
        if excess < 0:
            self._margin = max(self._margin, excess)
            return
        if all(wall.value >= 0 for _, wall in walls):
            self._look_at_centre(string, term, cell)
        inherited = term, [steps[i] for i in kept], [facet for facet, _ in walls]
        heapq.heappush(self._open, (-excess, next(self._order), cell, *inherited))

    def _excess(
        self, string: list[tuple[_Step, Plane]], term: Term, local: Envelopes, walls: list[Plane]
    ) -> arb:
        """Negative only if the error stays that far below the bound on the cell."""
        excess = -INFINITY
        for way in (1, -1):
            envelope = local.above(term, fmpq(-way))
            envelope = [[Plane(q.value - self._goal, q.slope) for q in low] for low in envelope]
            for known, minimum in _minima(string, way):
                if known is not None:
                    excess = max(excess, known)
                    continue
                for low in envelope:
                    planes = [p.plus(q) for p in minimum for q in low]
                    excess = max(excess, _peak_of_minimum(planes, walls, local.radii))
                    if not excess < 0:
                        return excess
        return excess

    def _look_at_centre(self, string: list[tuple[_Step, Plane]], term: Term, cell: Cell) -> None:
        value = string[0][1].value
        for step, plane in string[1:]:
            value = value.max(plane.value) if step.sign > 0 else value.min(plane.value)
        error = abs(value - Cell.at(*cell.centre).value(term).ball()).lower()
        if error > self._worst:
            self._worst, self.place = error, cell.centre


def _acting(signs: Sequence[int], planes: Sequence[Plane], radii: Sequence[arb]) -> list[int]:
    """The positions of the planes that can affect the string on the cell."""
    reaches = [plane.reach(radii) for plane in planes]
    # Times its sign, each plane's range: then min reads just as max does.
    values = [plane.value * sign for sign, plane in zip(signs, planes, strict=True)]
    spans = [((v - r).lower(), (v + r).upper()) for v, r in zip(values, reaches, strict=True)]
    # A plane is idle if a later one of the same kind lies beyond it,
    later, unbeaten = {1: -INFINITY, -1: -INFINITY}, []
    for i in range(len(planes) - 1, 0, -1):
        if not spans[i][1] <= later[signs[i]]:
            unbeaten.append(i)
            later[signs[i]] = max(later[signs[i]], spans[i][0])
    # or if the string so far does. A plane wholly beyond the string so far starts it afresh.
    kept, floor = [0], {signs[0]: spans[0][0], -signs[0]: -spans[0][1]}
    for i in reversed(unbeaten):
        sign, (lo, hi) = signs[i], spans[i]
        if not hi <= floor[sign]:
            kept = [i] if lo >= -floor[-sign] else [*kept, i]
            floor[sign], floor[-sign] = max(floor[sign], lo), min(floor[-sign], -hi)
    return kept


def _minima(
    string: list[tuple[_Step, Plane]], way: int
) -> Iterator[tuple[arb | None, list[Plane]]]:
    """`way * string` as a maximum of minima: each max plane with the min planes after it."""
    after: list[Plane] = []
    for position, (step, plane) in reversed(list(enumerate(string))):
        signed = plane if way > 0 else plane.times(-1)
        if step.sign == way or position == 0:
            yield step.known.get(way), [signed, *after]
        else:
            after.append(signed)


def _peak_of_minimum(planes: list[Plane], walls: list[Plane], radii: Sequence[arb]) -> arb:
    """An exact number. If negative, it bounds the minimum wherever the walls are >= 0."""
    best = min(plane.peak(radii) for plane in planes)
    if best < 0:
        return best
    peaks = (mean.peak(radii) for mean in _means(planes, walls))
    return next((peak for peak in peaks if peak < 0), best)


def _means(planes: list[Plane], walls: list[Plane]) -> Iterator[Plane]:
    """Weighted means of two that are level along some axis, as the best one is."""
    lowest = sorted(planes, key=lambda plane: plane.value.mid())[:_PAIRED]
    for a, b in chain(combinations(lowest, 2), product(lowest, walls[:_PAIRED])):
        for p, q in zip(a.slope, b.slope, strict=True):
            if p * q < 0 and 0 < (weight := (q / (q - p)).mid()) < 1:
                yield a.times(weight).plus(b.times(1 - weight))
