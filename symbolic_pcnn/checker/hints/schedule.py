"""Which parts to take next, how many at once, how closely to bound them, and what that costs."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from flint import arb, fmpq

from symbolic_pcnn.checker.budget import WorkLimit
from symbolic_pcnn.checker.hints.cuts import Array

_FEW_AXES, _MANY_AXES = 16, 64  # With more than few, boxes never win; past many, only they fit.
_SHALLOW, _DEEP = 6, 14  # In layers.
_HEAD_START = 700_000  # Work for boxes alone, which settles most networks.
_TRIAL = 400_000  # Then for polytopes alone.
_LEAD = 8  # After that, the likelier cover does this many times the other's work.
_SPRINT = 12_000_000  # But up to here, boxes that seem far likelier do not share.
_HANDICAP = 4  # Around ReLUs, polytopes start with bounds so much worse and still finish first.
_HUGE = 1e300  # In place of no bound, since infinities cannot be interpolated.
_MEMORY = 30_000_000  # Numbers in the waiting parts. Past that the search goes depth first.
_BOX_BATCH, _POLYTOPE_BATCH = 3_000_000, 2_000_000  # Numbers that one step works on.
_FIRST_HALVINGS = 7
_HARD = 1500  # Once so many boxes wait, closer bounds on them are worth their cost.
_BENT_AXES = 10  # Past that `squares.py` takes no parabolas, so they must not be charged for.
_MOST_FOLLOWED = 100  # Cells.
_LARGEST_BLOCK = 30 * 2**20  # In bytes, that glibc's allocator adapts to.

History = list[tuple[int, float, int]]  # After each turn: all work, the bound, and the parts left.


class Schedule:
    def __init__(self, network: Any, terms: Sequence[Any], limit: int, progress: Any) -> None:
        self._network, self._work, self._progress = network, WorkLimit(limit), progress
        self._steps = sum(len(term.program.steps) for term in terms)
        self._weights = [sum(a.size for a in layer.blocks.values()) for layer in network.layers]
        self._widths = widths = [len(layer.bias) for layer in network.layers]
        self._is_smooth = [layer.activation.name != "relu" for layer in network.layers[:-1]]
        # What it costs to go back to the axes from each layer.
        self._back = np.cumsum([0, *(np.divide(self._weights, 20) + np.multiply(widths, 6) + 30)])
        # No box fits a jump that runs across the axes.
        jumps = any(op in ("where", "floor") for term in terms for op, *_ in term.program.steps)
        self.boxes_help = network.axes <= _FEW_AXES and not jumps
        if len(widths) > _SHALLOW and network.axes >= max(7, *widths):
            self.boxes_help = False  # In deep networks of one channel they only cost time.
        self._is_hard = False
        self.is_bent, self.followed = False, set[int]()

    def turns(
        self, covers: Sequence[Any], goal: Callable[[], fmpq], prepared: Mapping[bool, Any]
    ) -> Iterator[tuple[int, list[int]]]:
        """Which cover, and the places of some of its groups, until one cover is within the goal."""
        # Once glibc has taken back such a block, it keeps smaller ones from turn to turn.
        # Otherwise a third of the time goes to fetching the same pages again.
        np.empty(_LARGEST_BLOCK, np.uint8)
        boxes, polytopes = histories = [(0, _HUGE, 1)], [(0, _HUGE, 1)]
        known = 0
        while min(cover.upper for cover in covers) > goal():
            turn = int(not self.boxes_help or self._is_for_polytopes(boxes, polytopes, goal()))
            turn *= self._network.axes <= _MANY_AXES
            self._progress("cutting into regions", self._work.spent, self._work.limit)
            self._choose_layers(covers[0].waiting)
            places, cost = self._batch(covers[turn].waiting, goal())
            known, before = sum(_remembered(*pair) for pair in prepared.values()), known
            cost += known - before  # Of the last turn.
            self._work.spend(cost)
            yield turn, places
            upper, count = min(float(arb(covers[turn].upper)), _HUGE), _count(covers[turn].waiting)
            histories[turn].append((histories[turn][-1][0] + cost, upper, count))

    def _is_for_polytopes(self, boxes: History, polytopes: History, goal: fmpq) -> bool:
        """Boxes suit many kinks of like weight, and polytopes a few that matter. Only trying tells.

        The two are compared where they had done the same work.
        """
        (work, uppers, counts), (spent, upper, _) = np.transpose(boxes), polytopes[-1]
        level, is_kinked = float(arb(goal)), not any(self._is_smooth)
        is_stuck = len(work) > 8 and uppers[-1] - level > (uppers[len(work) // 2] - level) * 0.9
        is_ending = counts[-1] < counts.max() * 0.8 and not is_stuck
        if work[-1] < min(_HEAD_START, self._work.limit / 4) or (is_ending and work[-1] < _SPRINT):
            return False
        handicap = _HANDICAP + (spent < 2 * _TRIAL) if is_kinked else 1
        behind = upper / np.interp(spent, work, uppers) / handicap
        if is_stuck or behind < 1:
            return bool(spent < work[-1] * _LEAD)
        shared = work[-1] if behind < 1.4 else work[-1] - _SPRINT  # A close call may yet turn.
        return bool(spent < max(_TRIAL * is_kinked, shared * 2 / _LEAD))

    def first_halvings(self) -> Array:
        n = self._network.axes
        count = _FIRST_HALVINGS if self._back[-1] < 10_000 else 0
        return np.bincount(np.arange(count) % n, minlength=n)[None] * (n <= 6)

    def groups(self, parts: Any, level: Any) -> int:
        """Two of them make a batch."""
        size = self._size(parts) // 2 + 1
        return 1 if len(parts) <= size or parts.uppers.max() <= level else len(parts) // size + 1

    def level(self, goal: fmpq, is_exact: bool) -> Any:
        """The goal, or a float just below it."""
        return goal if is_exact else np.nextafter(float(arb(goal)), -np.inf)

    def _choose_layers(self, waiting: list[Any]) -> None:
        """Parabolas gain where many cells' squares cancel, and noise is worth following far."""
        self._is_hard = self._is_hard or _count(waiting) > _HARD
        is_hard, depth = self._is_hard, len(self._widths)
        is_wide = depth <= _SHALLOW and max(self._widths) > self._network.axes
        is_curved = any(self._is_smooth) or (is_hard and is_wide)
        self.is_bent = self._network.axes <= _BENT_AXES and is_curved
        is_far = depth > _DEEP or (is_hard and (depth > _SHALLOW or any(self._is_smooth)))
        counts = np.cumsum(self._widths[:-3]) if is_far else ()
        self.followed = {j for j, count in enumerate(counts) if count <= _MOST_FOLLOWED}

    def _batch(self, waiting: list[Any], goal: fmpq) -> tuple[list[int], int]:
        """The places of the groups to take, and the cost of a step for them."""
        order = range(bisect_right(waiting, goal, key=lambda group: group.upper), len(waiting))
        if len(waiting) * max(_numbers(waiting[i].parts) for i in (order[0], -1)) < _MEMORY:
            order = order[::-1]
        first, places, count, cost = waiting[order[0]].parts, [], 0, 0.0
        for place in order:
            if (parts := waiting[place].parts).is_exact == first.is_exact:
                places.append(place)
                count += len(parts)
                cost += 0 if parts.are_boxes else self._cost_of_polytopes(parts)
            if count >= self._size(first):
                break
        depth = len(self._widths)
        calls = 2_000 + 700 * depth + 200 * self._steps
        if first.are_boxes:  # A small batch also pays for fetching the weights.
            return places, int(calls + count * self._cost_of_a_box() + sum(self._weights) / 20)
        return places, int(cost + 4 * calls + 50 * depth**2)

    def _size(self, parts: Any) -> int:
        """Enough parts to keep NumPy busy, in a few megabytes."""
        n, cells, widest = self._network.axes, self._network.size, max(self._widths)
        if parts.are_boxes:
            each = (3 * n + sum(self._widths[j] for j in self.followed) // 2) * cells
            each += 2**n if self.is_bent else 0
        else:
            each = widest * max(widest, n * n // 2)
        each = (each + 20 * self._steps + cells) * (10 if parts.is_exact else 1)
        most, numbers = (4096, _BOX_BATCH) if parts.are_boxes else (256, _POLYTOPE_BATCH)
        return max(1, min(most, numbers // each))

    def _cost_of_a_box(self) -> float:
        """A unit is about a quarter of a microsecond, and `each` is in nanoseconds."""
        n, outputs = self._network.axes, self._widths[-1]
        rows, cost = n + 1, self._steps * (n + 10) / 150
        for j, is_smooth in enumerate(self._is_smooth):
            each = (
                30
                + 5 * rows
                + 50 * is_smooth
                + 5 * outputs
                + (14 * n + 25 * outputs) * self.is_bent
            )
            cost += self._widths[j] * each / 250 + self._weights[j] * (rows + outputs) / 3000
            rows += self._widths[j] * (j in self.followed) * (1 if is_smooth else 0.5)
        return cost + outputs * (2**n * (n + 1) ** 2 / 3000 if self.is_bent else n / 20)

    def _cost_of_polytopes(self, parts: Any) -> float:
        """Each cell that may need planes takes two, and a linear program for each."""
        n, cells, rows = self._network.axes, self._network.size, int(parts.used.max())
        program = (rows + n) * (n + 1) ** 2 / 150
        cost = len(parts) * (n + 20) * (sum(self._weights) / 3000 + cells / 40 + self._steps / 100)
        for j, layer in enumerate(self._network.layers):
            is_open = (parts.lo[:, layer.cells] < 0) & (parts.hi[:, layer.cells] > 0)
            is_kinked = layer.activation and layer.activation.name == "relu"
            planes = 2 * (int(np.count_nonzero(is_open)) if is_kinked else is_open.size)
            cost += planes * (self._back[j] / 100 + program + 8)
        cost += len(parts) * self._steps * program / 2
        if parts.is_exact:
            ends = (*parts.half_spaces[0].flat, *self._network.layers[-1].bias)
            words = max(end.height_bits() for end in ends) // 64
            cost *= 100 + 200 * words + 10 * words**2
        return cost


def _count(waiting: Sequence[Any]) -> int:
    return sum(len(group.parts) for group in waiting)


def _numbers(parts: Any) -> int:
    return sum(array.size for array in vars(parts).values() if isinstance(array, np.ndarray))


def _remembered(network: Any, target: Any) -> int:
    """What it has cost to work out the answers that a search keeps."""
    grids = *network.grids.values(), *target.grids.values()
    on_grids = sum(15 * grid.value.cache_info().misses + 5 * grid.intervals for grid in grids)
    return 1000 * len(target.lines) + on_grids
