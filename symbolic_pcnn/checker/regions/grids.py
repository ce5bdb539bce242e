"""Lines and parabolas around a function, from its values on a grid. All of it is in floats."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from flint import arb

from symbolic_pcnn.checker.fields.activations import Activation
from symbolic_pcnn.checker.hints.parabolas import fitted
from symbolic_pcnn.checker.regions.arithmetic import Array, Floats
from symbolic_pcnn.checker.regions.lines import Lines, Parabolas

_FLOATS = Floats(0)
_SLOTS = 2**8, 2**18  # At first, and at most.
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, which spreads the keys.


class Curves(NamedTuple):
    """On an interval, `f(z) - slope z` is between `under` and `over`, and f within its range.

    Less `bend (z - middle)^2` as well, it is between the two bent offsets, which are closer.
    """

    slope: Array
    over: Array
    under: Array
    least: Array
    most: Array
    bent_over: Array
    bent_under: Array
    bend: Array
    middle: Array

    @property
    def lines(self) -> Lines:
        return Lines(self.slope, self.over, self.slope, self.under)

    @property
    def parabolas(self) -> Parabolas:
        above, below = ((self.slope, end, self.bend) for end in (self.bent_over, self.bent_under))
        return Parabolas(above, below, self.middle)


class Grid:
    """Each interval is widened to a few steps of a grid, so that its answer can be used again.

    The step is a power of 2, so the grid's points are exact, and 0 is never inside a step.
    """

    def __init__(self, f: Activation, pieces: int = 32) -> None:
        """An interval takes from about half so many steps to so many, which must be under 64."""
        self._f, self._pieces, self.intervals = f, pieces, 0
        self.value = lru_cache(maxsize=2**17)(partial(_value, f))
        self._keys: Array = ()
        self._answers: Array = ()

    def curves(self, lo: Array, hi: Array) -> Curves:
        width = hi - lo
        width += 128 * _FLOATS.slack(abs(lo) + width)  # So that |first| < 2^45.
        # The bits of a positive float from 52 on are its exponent. Alone, they are a power of 2.
        power = (width / (self._pieces / 2 - 1)).view(np.int64) >> 52
        step = (power << 52).view(np.float64)
        first, last = np.floor(lo / step), np.ceil(hi / step)
        # Three numbers as the digits of one, which is never 0.
        keys = (first * 64 + (last - first)).astype(np.int64) * 2048 + power
        answers = self._recalled(keys.ravel()).T.reshape(-1, *lo.shape)
        return Curves(*answers, (first + last) / 2 * step)  # type: ignore[call-arg]

    def _recalled(self, keys: Array) -> Array:
        """A row for each key. Each slot of a table keeps one key, and that key's row."""
        if len(self._keys) < (slots := min(max(_SLOTS[0], self.intervals), _SLOTS[1])):
            self._keys = np.zeros(min(4 * slots, _SLOTS[1]), np.int64)
            self._answers = np.empty((len(self._keys), len(Curves._fields) - 1))
        places = self._places(keys)
        rows, missing = self._answers.take(places, 0), np.flatnonzero(self._keys[places] != keys)
        if len(missing):
            new, back = np.unique(keys[missing], return_inverse=True)
            found, places = self._answered(new), self._places(new)
            rows[missing], self._keys[places] = found[back], new
            is_kept = self._keys[places] == new
            self._answers[places[is_kept]] = found[is_kept]
        return rows

    def _places(self, keys: Array) -> Array:
        scrambled = keys.view(np.uint64) * _SCRAMBLE >> np.uint64(32)
        return scrambled.view(np.int64) * len(self._keys) >> 32

    def _answered(self, keys: Array) -> Array:
        self.intervals += len(keys)
        first, count, step = keys >> 17, keys >> 11 & 63, np.ldexp(1.0, (keys & 2047) - 1023)
        z = (first + np.minimum(np.arange(self._pieces + 1)[:, None], count)) * step
        points, back = np.unique(z, return_inverse=True)
        lo, hi = _FLOATS.array(list(map(self.value, points.tolist()))).T[:, back.reshape(z.shape)]
        return on_grid(self._f, z, step, lo, hi)


def _value(f: Activation, z: float) -> tuple[float, float]:
    ball = f.at(arb(z))
    return float(ball.lower()), float(ball.upper())


def on_grid(f: Activation, z: Array, step: Array, lo: Array, hi: Array) -> Array:
    """`Curves` for each column of points z, at which f is between lo and hi but for rounding.

    Between two points, a function leaves its chord by at most step^2 / 8 times its curvature, and
    by at most step / 4 times the spread of its slopes. A chord less a line is greatest at an end.
    """
    least_slope, most_slope, concave, convex = _FLOATS.array([*f.slopes, *f.curvatures])
    rise, sag = (
        np.minimum(curvature * step**2 / 8, (most_slope - least_slope) * step / 4)
        for curvature in (-concave, convex)
    )
    slope, bend = fitted(z, step, hi)
    slope = slope.clip(least_slope, most_slope)
    line, parabola = slope * z, bend * (z - (z[0] + z[-1]) / 2) ** 2
    dip = bend * step**2 / 4  # Of the parabola, below its chord.
    size = (abs(lo) + abs(hi) + abs(line) + abs(parabola)).max(axis=0) + rise + sag + abs(dip)
    lo, hi = lo - sag - (slack := _FLOATS.slack(size)), hi + rise + slack
    over, under = (hi - line).max(axis=0), (lo - line).min(axis=0)
    bent_over = (hi - line - parabola).max(axis=0) + np.maximum(dip, 0)
    bent_under = (lo - line - parabola).min(axis=0) + np.minimum(dip, 0)
    found = slope, over, under, lo.min(axis=0), hi.max(axis=0), bent_over, bent_under, bend
    # On a wide interval the function's limits say more.
    least, most = f.limits
    level = 0, most, least, least, most, most, least, 0
    return np.where((over - under > most - least)[:, None], level, np.transpose(found))
