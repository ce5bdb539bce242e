"""Many small linear programs at once, by the dual simplex method, in floats or in fractions.

Each asks for the greatest value of a plane on the cube [-1, 1]^n, where some walls are at least 0.
It starts at the best corner, and pivots on the wall or the side that is broken most.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

Array = Any

_TOLERANCE = 1e-11


class Solution(NamedTuple):
    weights: Array  # Of the walls.
    points: Array


def solve(planes: Array, walls: Array, owners: Array, enough: Any = None) -> Solution:
    """`walls[owners[k]]` go with `planes[k]`. A program may stop at the value `enough`."""
    one: Any = fmpq(1) if planes.dtype == object else 1.0
    tolerance = 0 if planes.dtype == object else _TOLERANCE
    count, n, m = len(planes), planes.shape[1] - 1, walls.shape[1]
    sizes = np.einsum("kmj->km", abs(walls))
    sizes = np.where(sizes > tolerance**4, sizes, one)
    table = _first_table(planes, walls / sizes[..., None], owners, one)
    floor = -np.einsum("kj->k", abs(planes)) - 1  # Only an empty part goes lower.
    floor = floor if enough is None else np.maximum(floor, enough)
    tight = np.full((n, count), m)  # The row behind each slack. From m on it is a side.
    weights, points = np.zeros((count, m + n), planes.dtype), np.zeros_like(planes[:, 1:])
    left = np.arange(count)

    for pivots_left in reversed(range(4 * n + m)):
        slacks = np.concatenate([table[:m, 0], 1 - abs(table[m:-1, 0])])
        lack, broken = _least(slacks)
        is_active = (lack < -tolerance) & (table[-1, 0] > floor) & (pivots_left > 0)
        if np.count_nonzero(is_active) <= 0.7 * len(left):
            done = np.flatnonzero(~is_active)
            weights[left[done], tight[:, done]] = -table[-1, 1:].take(done, 1)
            points[left[done]] = table[m:-1, 0].take(done, 1).T
            if not len(kept := np.flatnonzero(is_active)):
                break
            left, table, tight, lack, broken, floor, is_active = (
                a.take(kept, -1) for a in (left, table, tight, lack, broken, floor, is_active)
            )
        k = len(left)
        each = np.arange(k)
        row = table.take(broken * (n + 1) * k + each + k * np.arange(n + 1)[:, None])
        row *= np.where((broken >= m) & (row[0] > 0), -one, one)
        row[0] = lack
        # A step this long passes the floor, which is all that an empty part needs.
        longest = 2 * (table[-1, 0] - floor) / np.where(is_active, -lack, one)
        helps = row[1:] > tolerance
        step, leaving = _least(
            np.where(helps, -table[-1, 1:] / np.where(helps, row[1:], one), 2 * longest)
        )
        if len(ends := np.flatnonzero(is_active & (step > longest))):
            table[-1][:, ends] += longest[ends] * row[:, ends]
            weights[left[ends], broken[ends]], is_active[ends] = longest[ends], False
        place = (leaving + 1) * k + each
        pivot = np.where(is_active, row.take(place), one)
        row.flat[place] -= 1
        row *= is_active / pivot
        column = table.reshape(len(table), -1).take(place, 1)
        table -= column[:, None] * row
        tight.flat[place[is_active] - k] = broken[is_active]
    return Solution(weights[:, :m] / sizes[owners], np.minimum(np.maximum(points, -1), 1))


def _first_table(planes: Array, walls: Array, owners: Array, one: Any) -> Array:
    """The walls, the coordinates and the value, in terms of 1 and the best corner's n slacks.

    The programs run along the last axis, where NumPy is fastest.
    """
    n, m = planes.shape[1] - 1, walls.shape[1]
    table = np.empty((m + n + 1, n + 1, len(planes)), planes.dtype)
    table[:m] = np.ascontiguousarray(walls.transpose(1, 2, 0)).take(owners, 2)
    table[m:-1] = (np.eye(n, n + 1, 1, int) * one)[..., None]
    table[-1] = planes.T
    table[:, 1:] *= np.where(table[-1, 1:] > 0, -one, one)
    table[:, 0] -= table[:, 1:].sum(axis=1)
    return table


def _least(values: Array) -> tuple[Array, Array]:
    """The minimum along the first axis, and where it is. `argmin` is far slower on that axis."""
    least = values.min(axis=0)
    places = (values == least) * np.arange(len(values), dtype=np.int16)[:, None]
    return least, places.max(axis=0).astype(int)
