"""Arrays in floating point, with a bound on their rounding, and in fractions, which have none.

The code for regions is written once for both. Wherever it computes a bound, it adds
`slack(size)`, where `size` is at least the sum of the absolute values of the terms.
"""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb, fmpq

from symbolic_pcnn.formulas.enclosures.intervals import End

Array = Any  # Of float64 or of fmpq.

_LEAST, _LARGEST = 2.0**-1000, 2.0**200
_UNDERFLOW = 2.0**-500  # Far more than is lost below 2^-1022, even times `_LARGEST` squared.


class OutOfRangeError(Exception):
    """The numbers are too large for floating point."""


class Floats:
    """For sums of products with at most so many terms, whose factors may have been rounded."""

    def __init__(self, terms: int) -> None:
        # In any order, each term meets at most `terms + 16` roundings of 2^-53. This is four times
        # that, which also pays for the rounding of `size` and of adding the slack.
        self._share = (terms + 16) * 2.0**-51

    def array(self, values: Any) -> Array:
        try:
            floats = np.array(values, dtype=np.float64)
        except OverflowError:
            raise OutOfRangeError from None
        _require_in_range(abs(floats))
        return floats

    def slack(self, size: Array) -> Array:
        _require_in_range(size)
        return size * self._share + _UNDERFLOW

    def share(self, part: Array, whole: Array) -> Array:
        """About their ratio, and in [0, 1] if the part is in [0, whole]."""
        return part / np.maximum(whole, _LEAST)

    def rounded_up(self, values: Array) -> Array:
        return values

    def widened(self, lo: Array, hi: Array) -> tuple[Array, Array]:
        """Intervals with ends on a grid of 1/8 of their width or less, so that many are equal."""
        unit = np.ldexp(1.0, np.frexp(np.maximum(hi - lo, _UNDERFLOW))[1] - 4)
        return np.floor(lo / unit) * unit, np.ceil(hi / unit) * unit


class Fractions:
    def array(self, values: Any) -> Array:
        return np.frompyfunc(fraction, 1, 1)(np.array(values, dtype=object))

    def slack(self, size: Array) -> Array:
        return size * 0

    def share(self, part: Array, whole: Array) -> Array:
        """Short, and exact where it is 0 or 1."""
        return self.array(
            np.rint((1024 * part / np.where(whole > 0, whole, 1)).astype(float)) / 1024
        )

    def rounded_up(self, values: Array) -> Array:
        """To 64 bits. Otherwise the length of the numbers would double in each layer."""
        return np.frompyfunc(_rounded_up, 1, 1)(values)

    def widened(self, lo: Array, hi: Array) -> tuple[Array, Array]:
        return lo, hi


Arithmetic = Floats | Fractions


def fraction(value: Any) -> End:
    """The exact value of a float, an integer or a fraction. An infinite bound stays infinite."""
    if isinstance(value, (fmpq, arb)):
        return value
    if isinstance(value, float):
        return arb(value) if math.isinf(value) else fmpq(*value.as_integer_ratio())
    return fmpq(value)


def total(values: Array) -> Array:
    """The sum along the last axis. NumPy's own is slow when that is short."""
    return values @ _ones(values.shape[-1], values.dtype)


def norm(values: Array) -> Array:
    return total(abs(values))


@lru_cache(maxsize=64)
def _ones(count: int, dtype: Any) -> Array:
    return np.ones(count, dtype)


def _require_in_range(sizes: Array) -> None:
    largest = sizes if isinstance(sizes, float) else np.maximum.reduce(sizes, None, initial=0)
    if not largest < _LARGEST:  # Which fails for NaN too.
        raise OutOfRangeError


def _rounded_up(value: fmpq) -> fmpq:
    unit = fmpq(2) ** (value.p.bit_length() - value.q.bit_length() - 64)
    return (value / unit).ceil() * unit
