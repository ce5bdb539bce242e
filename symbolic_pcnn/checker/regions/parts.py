"""Polytopes in the cube [-1, 1]^n, many at a time: how they are cut, and a plane's greatest value.

A plane c is the function `c[0] + c[1] u1 + ... + c[n] un`, and its half-space is where that is at
least 0. The first axis of an array counts parts, or else requests, whose parts are their `owners`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from flint import fmpq

from symbolic_pcnn.checker.affine import Form
from symbolic_pcnn.checker.hints import simplex
from symbolic_pcnn.checker.regions.arithmetic import (
    Arithmetic,
    Array,
    Floats,
    Fractions,
    norm,
    total,
)
from symbolic_pcnn.checker.regions.layers import FlatNetwork
from symbolic_pcnn.formulas.enclosures.patches import Sides

MAX_HALF_SPACES = 300
NO_CELL = -1


@dataclass
class Parts:
    """A part is the set of points at which each cell is within its bounds, in all its half-spaces.

    Since the first cells are the axes, it lies in a box. A half-space that stands for a cell's
    bound has that cell and a sign as its cause, and can be drawn again, closer. Rows of
    `half_spaces` that are not yet used hold the plane 0.
    """

    lo: Array
    hi: Array
    half_spaces: Array
    causes: Array
    used: Array
    uppers: Array  # Of `network - target` for each output, and then of `target - network`.
    is_empty: Array  # Where that has come to light.

    are_boxes = False

    @classmethod
    def whole(cls, network: FlatNetwork) -> Parts:
        hi = np.where(np.arange(network.size) < network.axes, 1.0, np.inf)[None]
        planes, causes = np.zeros((1, 1, network.axes + 1)), np.full((1, 1, 2), NO_CELL)
        uppers = np.full((1, 2 * len(network.layers[-1].bias)), np.inf)
        return cls(-hi, hi, planes, causes, np.ones(1, int), uppers, np.zeros(1, bool))

    @classmethod
    def joined(cls, groups: Sequence[Parts]) -> Parts:
        rows = max(group.used.max(initial=0) for group in groups)
        columns = zip(*(group._with_rows(rows)._arrays() for group in groups), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.lo)

    def __getitem__(self, chosen: Array) -> Parts:
        return Parts(*(array[chosen] for array in self._arrays()))

    @property
    def is_exact(self) -> bool:
        return bool(self.lo.dtype == object)

    def in_fractions(self) -> Parts:
        names = "lo", "hi", "half_spaces", "uppers"
        return replace(self, **{name: Fractions().array(getattr(self, name)) for name in names})

    def halves_by_cell(self, cells: Array, levels: Array) -> tuple[Parts, Parts]:
        """Where the cell is at most the level, and where it is at least the level.

        If its bounds already put it on one side, the other half is not needed.
        """
        each = np.arange(len(self))
        lo, hi = self.lo[each, cells], self.hi[each, cells]
        all_below, all_above = hi <= levels, (lo >= levels) & (hi > levels)
        below = replace(self, hi=self.hi.copy(), is_empty=self.is_empty | all_above)
        above = replace(self, lo=self.lo.copy(), is_empty=self.is_empty | all_below)
        below.hi[each, cells], above.lo[each, cells] = (
            np.minimum(hi, levels),
            np.maximum(lo, levels),
        )
        return below, above

    def within(self, planes: Array, cells: Array = NO_CELL, sign: int = 0) -> Parts:
        """Each part, in one more half-space."""
        parts = self._with_rows(self.used.max(initial=0) + 1)
        place = np.arange(len(self)), self.used
        parts.half_spaces[place] = planes
        parts.causes[(*place, 0)], parts.causes[(*place, 1)] = cells, sign
        return replace(parts, used=self.used + 1)

    def half_space(self, owners: Array, cells: Array, signs: Array, above: Array) -> Array:
        """From a plane above `sign * cell`: it is no less than the least value of that."""
        least = np.where(signs > 0, self.lo[owners, cells], -self.hi[owners, cells])
        planes = above.copy()
        planes[:, 0] += self.numbers.slack(norm(above) + abs(least)) - least
        return planes

    def greatest(self, planes: Array, owners: Array, is_rough: bool = False) -> Array:
        """Upper bounds. Rough ones are found faster, and are not sharp where they are negative.

        Adding half-spaces with any weights >= 0 raises a plane on the part. The sum is then bounded
        on the part's box. The simplex method only suggests the weights.
        """
        size, n = norm(planes), planes.shape[1] - 1
        if self.half_spaces.any():
            suggested = simplex.solve(planes, self.half_spaces, owners, is_rough).weights
            weights = np.maximum(self.numbers.array(suggested), 0)
            planes = planes + (weights[:, None] @ self.half_spaces[owners])[:, 0]
            size = size + norm(weights * norm(self.half_spaces)[owners])
        slopes, lo, hi = planes[:, 1:], self.lo[owners, :n], self.hi[owners, :n]
        at_corner = total(np.maximum(slopes * lo, slopes * hi))
        return planes[:, 0] + at_corner + self.numbers.slack(size)

    def span(self, planes: Array) -> tuple[Array, Array]:
        """Bounds below and above on one plane for each part."""
        owners = np.arange(2 * len(self)) % len(self)
        below, above = self.greatest(np.concatenate([-planes, planes]), owners).reshape(2, -1)
        self.is_empty |= above < -below
        return -below, np.maximum(above, -below)

    @property
    def numbers(self) -> Arithmetic:
        """The longest sums run over all cells, or over the half-spaces and then the axes."""
        return Fractions() if self.is_exact else Floats(2 * self.lo.shape[1] + MAX_HALF_SPACES)

    def _arrays(self) -> list[Array]:
        return [getattr(self, field.name) for field in fields(self)]

    def _with_rows(self, rows: int) -> Parts:
        """With room for so many half-spaces."""
        count, kept, columns = self.half_spaces.shape
        planes = np.full((count, rows, columns), self.numbers.array(0))
        causes = np.full((count, rows, 2), NO_CELL)
        planes[:, :kept], causes[:, :kept] = self.half_spaces[:, :rows], self.causes[:, :rows]
        return replace(self, half_spaces=planes, causes=causes)


def as_planes(forms: Sequence[Form], box: Sides) -> list[list[fmpq]]:
    """The cube has an axis for each side of the box that is not a point, and at least one."""
    axes = [i for i, (lo, hi) in enumerate(box) if lo < hi] or [0]
    return [[form.centre, *(form.row[i] for i in axes)] for form in forms]


def in_box(u: Sequence[fmpq], box: Sides) -> list[fmpq]:
    """The point of the box that a point of the cube stands for."""
    axes = iter(u)
    return [(lo + hi + next(axes) * (hi - lo)) / 2 if lo < hi else lo for lo, hi in box]
