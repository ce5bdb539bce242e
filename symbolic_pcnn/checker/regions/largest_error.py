"""Bounds `|network - target|` on the box, by cutting it only where the bound is still too high.

A cover is a list of parts that fill the cube, each with a bound on its error. A step replaces some
parts by halves, and two halves fill their part whatever the cut. Two covers take turns, and the
better bound counts: one halves boxes, which is cheap, and the other cuts by cells and by planes,
which needs linear programs. Its parts go on in fractions once floats have no more to give.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from symbolic_pcnn.checker.hints.branching import Advice
from symbolic_pcnn.checker.hints.halving import BoxAdvice
from symbolic_pcnn.checker.hints.schedule import Schedule
from symbolic_pcnn.checker.regions.arithmetic import Array, OutOfRangeError, fraction, norm
from symbolic_pcnn.checker.regions.box_planes import OnBoxes
from symbolic_pcnn.checker.regions.boxes import Boxes
from symbolic_pcnn.checker.regions.layers import FlatNetwork
from symbolic_pcnn.checker.regions.network_planes import NetworkPlanes, Prepared
from symbolic_pcnn.checker.regions.parts import MAX_HALF_SPACES, NO_CELL, Parts
from symbolic_pcnn.checker.regions.polytope_planes import OnPolytopes
from symbolic_pcnn.checker.regions.target_planes import Estimate, PreparedTarget, TargetPlanes
from symbolic_pcnn.checker.target import Target
from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.formulas.enclosures.intervals import End
from symbolic_pcnn.formulas.enclosures.search import Progress

MAX_REGION_WORK = 180_000_000
_TOO_CLOSE = "it may be too close to the bound, or the target too rough"

Goal = Callable[[], fmpq]


class Group(NamedTuple):
    upper: End
    parts: Any  # `Boxes`, or `Parts`.


class Cover:
    """The parts that wait, in groups with the worst last, and a bound for all the others."""

    def __init__(self, parts: Boxes | Parts) -> None:
        self.waiting, self.settled = [Group(fraction(np.inf), parts)], fmpq(0)

    @property
    def upper(self) -> End:
        return max([self.settled, *(group.upper for group in self.waiting[-1:])])

    def step(self, places: Iterable[int], better: Callable[[Any], list[Any]], goal: Goal) -> None:
        """Replaces some groups by others that fill them. If `better` raises, they stay."""
        places = sorted({place % len(self.waiting) for place in places}, reverse=True)
        taken = [self.waiting[place].parts for place in places]
        new, reached = better(type(taken[0]).joined(taken)), goal()
        for place in places:
            del self.waiting[place]
        for parts in filter(len, new):
            if (upper := fraction(parts.uppers.max())) <= reached:
                self.settled = max(self.settled, upper)
            else:
                insort(self.waiting, Group(upper, parts), key=lambda group: group.upper)


class RegionSearch:
    """`look(u, guess)` is shown points of the cube with large errors. It may raise to end this."""

    def __init__(
        self,
        network: FlatNetwork,
        target: Target,
        goal: Goal,
        look: Callable[[Sequence[fmpq], fmpq], None],
        progress: Progress,
        haste: int = 1,
    ) -> None:
        self._network, self._target, self._goal, self._look = network, target, goal, look
        self._schedule = Schedule(network, target.terms, MAX_REGION_WORK // haste, progress)
        self._prepared: dict[bool, tuple[Prepared, PreparedTarget]] = {}
        self.obstacle = ""

    def upper(self) -> End:
        """A bound on the error over the whole box. If it misses the goal, `obstacle` says why."""
        boxes = Boxes.whole(self._network).halved(self._schedule.first_halvings())
        covers = [Cover(boxes), Cover(Parts.whole(self._network))]
        try:
            with np.errstate(all="ignore"):
                for turn, places in self._schedule.turns(covers, self._goal, self._prepared):
                    covers[turn].step(places, self._grouped, self._goal)
        except UndecidedError as error:
            self.obstacle = str(error)
        return min(cover.upper for cover in covers)

    def _grouped(self, parts: Boxes | Parts) -> list[Boxes | Parts]:
        """One step's parts, in groups by their bounds, so that the worst can be taken first."""
        groups = []
        for found in self._step(parts):
            if (count := self._schedule.groups(found, self._level(found))) > 1:
                order = np.argsort(found.uppers.max(axis=1), kind="stable")
                groups += [found[some] for some in np.array_split(order, count)]
            else:
                groups.append(found)
        return groups

    def _step(self, parts: Boxes | Parts) -> Sequence[Boxes | Parts]:
        """Parts that fill these, with better bounds. Empty ones are left out."""
        if isinstance(parts, Boxes):
            with suppress(OutOfRangeError):
                if halves := self._halved(parts):
                    return halves
            self._schedule.boxes_help = False
            return [parts]
        found: list[Parts] = []
        try:
            found.extend(self._refined(parts))
        except OutOfRangeError:  # What `trim` has cut off the parts by now is in `found`.
            found.append(self._harder(parts, "its numbers are too large for floating point"))
        return [some[~some.is_empty] if some.is_empty.any() else some for some in found]

    def _halved(self, boxes: Boxes) -> list[Boxes] | None:
        """None where floats can do no more for them."""
        prepared, targets = self._started(boxes)
        network = OnBoxes(prepared, boxes, self._schedule.is_bent, self._schedule.followed)
        errors = bound_errors(boxes, network, targets, level := self._level(boxes))
        if boxes.uppers.max() <= level:
            return [boxes]
        advice = BoxAdvice(boxes, network, targets, errors)
        level = self._level_after(boxes, advice.points(level))
        if not (is_open := (boxes.uppers > level).any(axis=1)).any():
            return [boxes]
        times = advice.halvings(is_open, level)
        return None if times is None else [boxes[~is_open], boxes[is_open].halved(times)]

    def _refined(self, parts: Parts) -> Iterator[Parts]:
        prepared, targets = self._started(parts)
        network = OnPolytopes(prepared, parts)
        errors = bound_errors(parts, network, targets, self._level(parts))
        advice = Advice(parts, network, targets, errors)
        level = self._level_after(parts, advice.points())
        is_open = (parts.uppers > level).any(axis=1) & ~parts.is_empty
        yield parts[~is_open]
        if is_open.any():
            if not parts.is_exact:
                yield trim(parts, errors, level)
            planes_of_cells = network.planes[:, is_open]
            cuts = (choice[is_open] for choice in advice.cuts(level))
            yield from self._cut(parts[is_open], planes_of_cells, *cuts)

    def _started(self, parts: Boxes | Parts) -> tuple[Prepared, list[Estimate]]:
        """The network in the parts' arithmetic, and the target's planes on them."""
        if parts.is_exact not in self._prepared:
            network = Prepared(self._network, parts.numbers)
            self._prepared[parts.is_exact] = network, PreparedTarget(self._target, parts.numbers)
        network, target = self._prepared[parts.is_exact]
        estimates = list(map(TargetPlanes(target, parts).estimate, self._target.terms))
        if target.has_overflowed and any(estimate.is_lost.any() for estimate in estimates):
            raise OutOfRangeError
        return network, estimates

    def _cut(
        self, parts: Parts, above: Array, cells: Array, levels: Array, planes: Array
    ) -> Iterator[Parts]:
        """Each part by its cell, or if it has none by its plane, or if that is 0 not at all."""
        if parts.used.max() >= MAX_HALF_SPACES:
            raise UndecidedError(_TOO_CLOSE)
        by_cell = cells != NO_CELL
        by_plane = ~by_cell & (planes != 0).any(axis=1)
        uncut = ~by_cell & ~by_plane
        yield from _by_cell(parts[by_cell], cells[by_cell], levels[by_cell], above[:, by_cell])
        yield from (parts[by_plane].within(sign * planes[by_plane]) for sign in (1, -1))
        if uncut.any():
            yield self._harder(parts[uncut], _TOO_CLOSE)

    def _level(self, parts: Boxes | Parts) -> Array:
        return self._schedule.level(self._goal(), parts.is_exact)

    def _level_after(self, parts: Boxes | Parts, points: Iterable[tuple[Array, Any]]) -> Array:
        """Looking at a point may raise the goal."""
        for u, guess in points:
            self._look(list(map(fraction, u)), fraction(guess))
        return self._level(parts)

    def _harder(self, parts: Parts, obstacle: str) -> Parts:
        """The same parts, where floats can do no more for them."""
        if parts.is_exact or not self._network.is_rational:
            raise UndecidedError(obstacle)
        return parts.in_fractions()


class Errors(NamedTuple):
    """Each plane is above one error on its owner, unless the target is lost there."""

    planes: Array
    owners: Array
    sides: Array  # The columns of `Parts.uppers`.
    is_lost: Array
    weights: dict[int, Array]  # Of each layer's lines, in each plane.
    requests: Array  # For each part and side, the place of its plane, if it has one.


def bound_errors(
    parts: Boxes | Parts, network: NetworkPlanes, targets: Sequence[Estimate], level: Array
) -> Errors:
    """Lowers those of `parts.uppers` that are above the level."""
    owners, sides = np.nonzero(parts.uppers > level)
    outputs, signs = sides % len(targets), np.where(sides < len(targets), 1, -1)
    last = len(network.layers) - 1
    cells = network.layers[last].cells.start + outputs
    above, squares, weights = network.above(last, owners, cells, signs)
    plane, radius, is_lost = (np.array([t[i] for t in targets])[outputs, owners] for i in range(3))
    planes = above - signs[:, None] * plane
    planes[:, 0] += radius + parts.numbers.slack(norm(above) + norm(plane) + radius)
    known = parts.uppers[owners, sides]
    found = np.minimum(known, network.greatest(planes, owners, squares))
    parts.uppers[owners, sides] = np.where(is_lost, known, found)
    requests = np.zeros(parts.uppers.shape, int)
    requests[owners, sides] = np.arange(len(owners))
    return Errors(planes, owners, sides, is_lost, weights, requests)


def trim(parts: Parts, errors: Errors, level: Array) -> Parts:
    """Where just one error may pass the level, cuts the part where that error's plane meets it.

    Returns the lower halves, which are within the level. The parts become the upper halves. The new
    half-space replaces the last of its kind, in row 0, and a part loses no point by that.
    """
    is_over = parts.uppers > level
    is_only = is_over & (is_over.sum(axis=1) == 1)[:, None]
    chosen = is_only[errors.owners, errors.sides] & ~errors.is_lost
    planes, owners = errors.planes[chosen], errors.owners[chosen]
    planes[:, 0] += parts.numbers.slack(norm(planes) + abs(level)) - level
    parts.half_spaces[owners, 0] = planes
    return replace(parts[owners], uppers=np.minimum(parts.uppers[owners], level))


def _by_cell(parts: Parts, cells: Array, levels: Array, planes: Array) -> Iterator[Parts]:
    """Both halves, each with the half-space that its new bound on the cell implies."""
    each, (below, above) = np.arange(len(parts)), parts.halves_by_cell(cells, levels)
    for half, sign, own in ((above, 1, planes[0]), (below, -1, planes[1])):
        yield half.within(half.half_space(each, cells, sign, own[each, cells]), cells, sign)
