"""Filters as polynomials."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from numbers import Number
from typing import Any

import sympy as sp
from flint import fmpq, fmpq_poly

from symbolic_pcnn.algebra.divisor import Divisor
from symbolic_pcnn.algebra.symbolic import convolve, is_zero
from symbolic_pcnn.algebra.value import Value, latex, read_numbers, text, to_result
from symbolic_pcnn.errors import InputError, LimitError, UndecidedError
from symbolic_pcnn.exact import excerpt

MAX_DEGREE = 100_000


class Filter(Value):
    """The polynomial w₀ + w₁z + … + w_M z^M, with rational, algebraic or symbolic taps.

    Trailing zeros are dropped. The zero filter keeps one tap, so its degree is 0.

    >>> w = Filter([1, 0, "1/2", 0])
    >>> w.taps, w.degree, w.support()
    ((1, 0, 1/2), 2, (0, 2))
    >>> w * Filter([sp.Symbol("a"), 1])
    Filter([a, 1, a/2, 1/2])
    """

    # A rational filter lives in FLINT, and an irrational factor of one is known by its roots.
    # Both make their SymPy taps on demand.
    _rational: fmpq_poly | None = None
    _divisor: Divisor | None = None

    def __init__(self, taps: Any) -> None:
        if isinstance(taps, Filter):
            vars(self).update(vars(taps))
        elif isinstance(taps, Divisor):
            vars(self).update({"_divisor": taps} if taps.pieces else {"_rational": taps.rational})
        elif isinstance(taps, fmpq_poly):
            vars(self).update(_rational=fmpq_poly(taps))
        else:
            entries = _read_taps(taps)
            if isinstance(entries[0], fmpq):
                vars(self).update(_rational=fmpq_poly(entries))
            else:
                vars(self).update(taps=tuple(entries))
        if self.degree > MAX_DEGREE:
            raise LimitError(f"the degree is {self.degree:,}, past the limit of {MAX_DEGREE:,}")

    @cached_property
    def taps(self) -> tuple[sp.Expr, ...]:
        """The taps, lowest degree first."""
        if self._rational is not None:
            return tuple(map(to_result, self._rational.coeffs())) or (sp.S.Zero,)
        assert self._divisor is not None
        return self._divisor.taps()

    @property
    def degree(self) -> int:
        """The position of the last tap."""
        if self._rational is not None:
            return max(self._rational.degree(), 0)
        return self._divisor.degree if self._divisor else len(self.taps) - 1

    def support(self) -> tuple[int, ...]:
        """The positions of the non-zero taps. A symbol counts as non-zero."""
        return tuple(k for k, tap in enumerate(self.taps) if not is_zero(tap))

    def as_poly(self, variable: sp.Symbol | None = None) -> sp.Poly:
        """The filter as a SymPy polynomial, by default in z.

        >>> Filter([1, 0, 3]).as_poly()
        Poly(3*z**2 + 1, z, domain='ZZ')
        """
        symbols = set().union(*(tap.free_symbols for tap in self.taps))
        if variable is None:
            variable = sp.Dummy("z") if "z" in map(str, symbols) else sp.Symbol("z")
        if not isinstance(variable, sp.Symbol) or variable in symbols:
            raise InputError(f"expected a symbol that is in no tap, got {excerpt(variable)}")
        return sp.Poly.from_list(self.taps[::-1], variable)

    def __mul__(self, other: Any) -> Filter:
        """The convolution with another filter, or the multiple by a number."""
        if not isinstance(other, Filter):
            if not isinstance(other, sp.Expr | Number):
                return NotImplemented
            other = Filter([other])
        if self._rational is not None and other._rational is not None:
            return Filter(self._rational * other._rational)
        left, right = self._as_divisor(), other._as_divisor()
        return Filter(left * right if left and right else convolve(self.taps, other.taps))

    __rmul__ = __mul__

    def _as_divisor(self) -> Divisor | None:
        return Divisor(self._rational) if self._rational else self._divisor

    def _key(self) -> Hashable:
        return self.taps

    def __reduce__(self) -> tuple[Any, ...]:
        return Filter, (self._divisor or self.taps,)

    def __repr__(self) -> str:
        return f"Filter({text(list(self.taps))})"

    def _repr_latex_(self) -> str:
        return f"${latex(self.taps)}$"


def _read_taps(taps: Any) -> list[Any]:
    if isinstance(taps, sp.Poly) and taps.is_univariate:
        taps = taps.all_coeffs()[::-1]
    if type(taps).__name__ == "poly1d":  # NumPy's lists the highest degree first.
        taps = taps.coeffs[::-1]
    entries = read_numbers(taps)
    if not entries:
        raise InputError("a filter needs at least one tap")
    if isinstance(entries[0], fmpq):
        return entries
    if isinstance(taps, str) and len(entries) == 1 and _looks_like_polynomial(entries[0]):
        raise InputError(
            f"{excerpt(taps)} looks like a polynomial; list its taps, lowest degree first, "
            "as in 1,0,3 for 1 + 3z^2"
        )
    with suppress(UndecidedError):  # A tap that cannot be shown to be zero is kept.
        while entries and is_zero(entries[-1]):
            entries.pop()
    return read_numbers(entries or [0])


def _looks_like_polynomial(entry: sp.Expr) -> bool:
    return not entry.is_Symbol and set(map(str, entry.free_symbols)) in ({"z"}, {"x"}, {"t"})
