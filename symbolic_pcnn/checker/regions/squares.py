"""Bounds with parabolas in place of lines, on boxes.

Lines add up every cell's worst case. Parabolas leave a weighted sum of squares, which is nearly one
quadratic form in the box's v. Its terms cancel in part, and they do not all peak at one corner.

A cell z is its plane plus some d. So for y = z - middle there is a plane Y with y = Y + d, and
`w y^2 = w Y^2 + 2 w Y d + w d^2`. The last term goes into the parabolas' offsets. In the second,
d comes from the noise of earlier activations, and is traced back to that.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from symbolic_pcnn.checker.regions.arithmetic import Array, Floats, norm, total
from symbolic_pcnn.checker.regions.boxes import Boxes
from symbolic_pcnn.checker.regions.layers import FlatLayer
from symbolic_pcnn.checker.regions.lines import Parabolas

MAX_AXES = 10  # Since every corner is visited.
_TINY = 2.0**-900  # More than a sum of squares loses to underflow.


class Squared(NamedTuple):
    """A layer's planes Y, box by box.

    A state's d is `slope` times its cell's, give or take the noise.
    """

    ys: Array
    slope: Array
    noise: Array
    margin: float  # For the rounding of a step back, as a share of the weights' norm.


def in_squares(
    parabolas: Parabolas, planes: Array, apart: Array, reach: Array, slack: float, numbers: Floats
) -> tuple[Array, Array]:
    """The planes Y, and the parabolas with `Y^2 + 2 Y d` in place of y^2.

    A cell is at most so far apart from its plane, and within the reach of that plane's constant.
    The offsets also pay for the rounding of the form, and for the layer's slack, which is in d.
    """
    ys = planes.transpose(1, 0, 2).copy()
    ys[:, 0] -= parabolas.middle
    extent, square = abs(ys[:, 0]) + reach, apart * apart
    found = np.array(parabolas[:2])
    (_, over, rise), (_, under, fall) = found
    wider = extent * (2 * (slack + numbers.slack(extent.max())))
    own = numbers.slack(abs(found[:, 1]).max())
    over += np.maximum(rise, 0) * square + abs(rise) * wider + own
    under += np.minimum(fall, 0) * square - abs(fall) * wider - own
    return ys, found


def as_forms(
    layers: Sequence[FlatLayer],
    kept: Sequence[Squared],
    owners: Array,
    weights: Mapping[int, Array],
) -> Array:
    """Matrices F, with the weighted sum of all `Y^2 + 2 Y d` at most `(1, v) F (1, v)`.

    What is left to bound is `rows[i] . d` over ever earlier states, where each entry of a row is
    a plane L. One step back leaves `|L|` times the noise, and `|L| <= L^2 / 2t + t / 2` for t > 0.
    """
    count, size = len(owners), kept[0].ys.shape[1]
    forms, rows = np.zeros((count, size, size)), dict[int, Array]()
    for j in reversed(range(len(kept))):
        ys, slope, noise, margin = kept[j]
        weighted = (ys := ys.take(owners, axis=0)) * weights[j][:, None]
        forms += weighted @ ys.transpose(0, 2, 1)
        if (row := rows.pop(j + 1, None)) is not None:
            t, noise = np.sqrt(2 * np.einsum("kac,kac->kc", row, row) + _TINY), noise[owners]
            forms += (row * (noise / (2 * t))[:, None]) @ row.transpose(0, 2, 1)
            # The margin is owed for the norm of L, which is under 4 t. It is also at least the
            # slack of the noise, and these terms add up to less than 6 t times the noise.
            forms[:, 0, 0] += total(t * (noise / 2 + 10 * margin))
        if blocks := {i: block for i, block in layers[j].blocks.items() if i}:  # An axis has no d.
            through = 2 * weighted if row is None else 2 * weighted + row * slope[owners, None]
            for i, block in blocks.items():
                back = (through.reshape(count * size, -1) @ block.T).reshape(count, size, -1)
                rows[i] = rows[i] + back if i in rows else back
    return forms


def greatest_sum(boxes: Boxes, planes: Array, owners: Array, forms: Array) -> Array:
    """Upper bounds on each plane plus its form.

    Adding `c (1 - v[i]^2)` with c >= 0 only raises a form. Once no v[i]^2 has a negative weight,
    it is convex along each axis, and so it is greatest at a corner.
    """
    at_middle, slopes = boxes.scaled(planes, owners)
    forms[:, 0, 1:] += slopes
    at_corner = (_corners(len(slopes.T)) @ forms.reshape(len(forms), -1).T).max(axis=0)
    raised = norm(np.minimum(forms.diagonal(axis1=1, axis2=2)[:, 1:], 0))
    # Through the slack, a form that has overflowed raises.
    slack = boxes.numbers.slack(norm(planes) + abs(at_corner) + raised)
    return at_middle + at_corner + raised + slack


@lru_cache(maxsize=MAX_AXES)
def _corners(n: int) -> Array:
    """For each corner v, the products of all pairs from (1, v)."""
    corners = np.array([(1.0, *signs) for signs in product((1, -1), repeat=n)])
    return (corners[:, :, None] * corners[:, None]).reshape(len(corners), -1)
