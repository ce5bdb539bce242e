"""Lines and parabolas around a ReLU, for many intervals at once. `grids.py` has the others."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from symbolic_pcnn.checker.fields.activations import Relu
from symbolic_pcnn.checker.regions.arithmetic import Arithmetic, Array


class Lines(NamedTuple):
    """On [lo, hi] a function is between `lower z + under` and `upper z + over`.

    It is above `upper z + under` too. All that is but for a few roundings of each number.
    """

    upper: Array
    over: Array
    lower: Array
    under: Array


class Parabolas(NamedTuple):
    """Each is a slope, an offset and a bend, for `slope z + offset + bend (z - middle)^2`.

    On [lo, hi] a function is between the two, but for a few roundings of each term.
    """

    above: tuple[Array, Array, Array]
    below: tuple[Array, Array, Array]
    middle: Array


def relu_chord(lo: Array, hi: Array, numbers: Arithmetic) -> tuple[Array, Array]:
    """A slope and a gap, with `0 <= relu(z) - slope z <= gap` for z in [lo, hi], but for rounding.

    For any slope in [0, 1] the difference is 0 at 0, and grows towards both ends.
    """
    left, right = np.maximum(-lo, 0), np.maximum(hi, 0)
    slope = numbers.share(right, left + right)
    return slope, numbers.rounded_up(np.maximum(slope * left, (1 - slope) * right))


def relu_lines(relu: Relu, lo: Array, hi: Array, numbers: Arithmetic) -> Lines:
    """They are exact where the sign is known."""
    slope, gap = relu_chord(lo, hi, numbers)
    steep = np.minimum(np.maximum(3 * slope - 1, 0), 1)  # Any slope in [0, 1] stays below.
    if not relu.leak:
        return Lines(slope, gap, steep, gap * 0)
    # It is `leak z + rest relu(z)`, where rest >= 0.
    leak, rest = numbers.array([relu.leak, 1 - relu.leak])
    return Lines(leak + rest * slope, rest * gap, leak + rest * steep, gap * 0)


def relu_parabolas(relu: Relu, middle: Array, reach: Array) -> Parabolas:
    """In floats, for z within a positive reach of the middle. Where its sign is known, lines.

    Above: the ReLU is `relu(x)` plus 0 or z, where x is the one of z and -z that is negative at the
    middle, and at most e. For s > 0, `x / (x + s)^2` grows up to x = s and then falls. So with
    q as its value at `min(e, s)`, `relu(x) <= q (x + s)^2`.

    Below: `relu(z) >= a z` for any a in [0, 1]. Here a is a line in z that stays in [0, 1].
    """
    depth, is_on = abs(middle), middle > 0
    s = 0.6 * (depth + reach)
    end = np.minimum(np.maximum(reach - depth, 0), s)
    q = end / (end + s) ** 2
    lift = q * (s - depth)
    above = is_on + (2 - 4.0 * is_on) * lift, lift * (s + depth), q
    a = np.minimum(np.maximum(0.5 + 0.75 * middle / reach, 0), 1)
    bend = np.minimum(a, 1 - a) / reach
    below = a + (tilt := bend * middle), -tilt * middle, bend
    if relu.leak:
        leak, rest = float(relu.leak), float(1 - relu.leak)
        above, below = ((leak + rest * a, rest * b, rest * c) for a, b, c in (above, below))
    return Parabolas(above, below, middle)


def relu_range(relu: Relu, lo: Array, hi: Array, numbers: Arithmetic) -> tuple[Array, Array]:
    """Its least and greatest value, but for rounding. Its slope below 0 may have either sign."""
    least, most = np.maximum(lo, 0), np.maximum(hi, 0)
    if not relu.leak:
        return least, most
    leaked = numbers.array(relu.leak) * np.minimum([lo, hi], 0)
    return least + leaked.min(axis=0), most + leaked.max(axis=0)
