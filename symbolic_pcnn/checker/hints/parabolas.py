"""A parabola that is likely to be close to a function on an interval."""

from __future__ import annotations

import numpy as np

from symbolic_pcnn.checker.hints.cuts import Array

_MOST_BEND = 2.0**30  # On a tiny interval the values' rounding looks like a huge one.


def fitted(z: Array, step: Array, values: Array) -> tuple[Array, Array]:
    """A slope and a bend for each column of points: through its ends, and about its middle."""
    width = np.maximum(z[-1] - z[0], step)
    slope, half, each = (values[-1] - values[0]) / width, width // (2 * step), np.arange(len(step))
    left = half * step
    sag = values[0] + slope * left - values[half.astype(int), each]
    return slope, (sag / np.maximum(left, step) / (width - left)).clip(-_MOST_BEND, _MOST_BEND)
