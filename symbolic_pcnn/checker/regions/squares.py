"""Bounds with parabolas in place of lines, on boxes.

Lines add up every cell's worst case. Parabolas leave a weighted sum of squares of planes, which is
one quadratic form in the box's v. Its terms cancel in part, and they do not all peak at one corner.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import product

import numpy as np

from symbolic_pcnn.checker.regions.arithmetic import Array, Floats, norm
from symbolic_pcnn.checker.regions.boxes import Boxes
from symbolic_pcnn.checker.regions.lines import Parabolas

MAX_AXES = 10  # Since every corner is visited.
_AT_ONCE = 64  # So many forms stay in the processor's cache.


def in_squares(
    parabolas: Parabolas, planes: Array, r: Array, reach: Array, numbers: Floats
) -> tuple[Array, Array]:
    """Planes Y, and the same parabolas with Y^2 in place of y^2, where y is z less their middle.

    z is within r of its plane, and within the reach of that plane's constant. So y is within r
    of Y. For any b and any e in (0, 1], `b y^2 <= (b + e |b|) Y^2 + (b + |b| / e) r^2`. The offsets
    also pay for the rounding of the form that these squares go into.
    """
    ys, e = planes.copy(), np.minimum(2 * r / reach, 1)
    ys[0] -= parabolas.middle
    square, extent = r * r, 4 * (abs(ys[0]) + reach) ** 2
    found = np.array(parabolas[:2])
    offsets, bends, sizes = found[:, 1], found[:, 2], abs(found[:, 2])
    wider, steeper = sizes * (square / e) + numbers.slack(abs(offsets) + sizes * extent), e * sizes
    offsets += bends * square
    found[0, 1:] += wider[0], steeper[0]
    found[1, 1:] -= wider[1], steeper[1]
    return ys, found


def greatest_sum(boxes: Boxes, planes: Array, owners: Array, ys: Array, weights: Array) -> Array:
    """Upper bounds on each plane plus the weighted squares of its owner's Y.

    Adding `d (1 - v[i]^2)` with d >= 0 only raises a form. Once no v[i]^2 has a negative weight,
    it is convex along each axis, and so it is greatest at a corner.
    """
    count, n = len(planes), planes.shape[1] - 1
    forms, ys = np.empty((count, n + 1, n + 1)), ys.transpose(1, 0, 2).copy()
    for some in (slice(start, start + _AT_ONCE) for start in range(0, count, _AT_ONCE)):
        own = ys.take(owners[some], axis=0)
        np.matmul(own * weights[some, None], own.transpose(0, 2, 1), out=forms[some])
    at_middle, slopes = boxes.scaled(planes, owners)
    forms[:, 0, 1:] += slopes
    at_corner = (_corners(n) @ forms.reshape(count, -1).T).max(axis=0)
    raised = norm(np.minimum(forms.diagonal(axis1=1, axis2=2)[:, 1:], 0))
    # Through the slack, a form that has overflowed raises.
    return (
        at_middle + at_corner + raised + boxes.numbers.slack(norm(planes) + abs(at_corner) + raised)
    )


@lru_cache(maxsize=MAX_AXES)
def _corners(n: int) -> Array:
    """For each corner v, the products of all pairs from (1, v)."""
    corners = np.array([(1.0, *signs) for signs in product((1, -1), repeat=n)])
    return (corners[:, :, None] * corners[:, None]).reshape(len(corners), -1)
