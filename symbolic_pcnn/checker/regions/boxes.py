"""Boxes in the cube [-1, 1]^n, many at a time. Planes and owners are as in `parts.py`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from symbolic_pcnn.checker.regions.arithmetic import Array, Floats, norm, total
from symbolic_pcnn.checker.regions.layers import FlatNetwork
from symbolic_pcnn.errors import UndecidedError

_FINEST = 2.0**-48  # Down to this radius, floats hold every middle exactly.
_MOST_PIECES = 2**16


@dataclass
class Boxes:
    """Each is the points `middle + radius v`, for v in the cube. Radii are powers of 2."""

    middle: Array
    radius: Array
    uppers: Array  # Of `network - target` for each output, and then of `target - network`.
    numbers: Floats

    are_boxes, is_exact = True, False

    @classmethod
    def whole(cls, network: FlatNetwork) -> Boxes:
        """The longest sums run over all cells, and then over the entries of a small form."""
        uppers = np.full((1, 2 * len(network.layers[-1].bias)), np.inf)
        middle = np.zeros((1, network.axes))
        return cls(middle, middle + 1, uppers, Floats(2 * network.size + 200))

    @classmethod
    def joined(cls, groups: Sequence[Boxes]) -> Boxes:
        columns = zip(
            *((group.middle, group.radius, group.uppers) for group in groups), strict=True
        )
        middle, radius, uppers = map(np.concatenate, columns)
        return cls(middle, radius, uppers, groups[0].numbers)

    def __len__(self) -> int:
        return len(self.middle)

    def __getitem__(self, chosen: Array) -> Boxes:
        places = np.arange(len(self))[chosen]
        middle, radius, uppers = (
            a.take(places, 0) for a in (self.middle, self.radius, self.uppers)
        )
        return Boxes(middle, radius, uppers, self.numbers)

    def halved(self, times: Array) -> Boxes:
        """Each box, halved so many times along each axis."""
        pieces = np.clip(np.ldexp(1.0, times), 1, self.radius / _FINEST)
        if not pieces.prod(axis=1).max() <= _MOST_PIECES:
            raise UndecidedError("a box was to be cut into too many pieces")
        pieces = pieces.astype(int)
        counts, strides = pieces.prod(axis=1), pieces.cumprod(axis=1) // pieces
        # A piece's number within its box has a digit for each axis, which is its place along that.
        owners = np.arange(len(self)).repeat(counts)
        numbers = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
        pieces, halves = pieces[owners], self[owners]
        places = numbers[:, None] // strides[owners] % pieces
        halves.radius /= pieces
        halves.middle += (2 * places + 1 - pieces) * halves.radius
        return halves

    def scaled(self, planes: Array, owners: Array) -> tuple[Array, Array]:
        """Each plane in v, as its value at the middle and its slopes, but for rounding."""
        slopes = planes[:, 1:]
        at_middle = planes[:, 0] + total(slopes * self.middle[owners])
        return at_middle, slopes * self.radius[owners]

    def greatest(self, planes: Array, owners: Array) -> Array:
        at_middle, slopes = self.scaled(planes, owners)
        return at_middle + norm(slopes) + self.numbers.slack(norm(planes))

    def span(self, planes: Array) -> tuple[Array, Array]:
        """Bounds below and above on one plane for each box."""
        at_middle, slopes = self.scaled(planes, slice(None))
        reach = norm(slopes) + self.numbers.slack(norm(planes))
        return at_middle - reach, at_middle + reach
