"""A profile's Fourier series: in closed form if there is one here, and certified otherwise."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache

import sympy as sp

from symbolic_pcnn.errors import LimitError, UndecidedError
from symbolic_pcnn.exact import excerpt
from symbolic_pcnn.fourier.closed_form import ClosedForm
from symbolic_pcnn.fourier.constants import known_sign, real_and_imaginary, settled
from symbolic_pcnn.fourier.integral import CertifiedIntegral
from symbolic_pcnn.fourier.pieces import Piece, pieces_of
from symbolic_pcnn.fourier.quadrature import require_square_integrable
from symbolic_pcnn.fourier.sets import DescribedSet
from symbolic_pcnn.fourier.support import exact_support, progression
from symbolic_pcnn.fourier.symmetry import frequency_class, parity
from symbolic_pcnn.fourier.waves import NoWave, as_wave
from symbolic_pcnn.symbolic.expressions import substitute
from symbolic_pcnn.symbolic.limits import MAX_RADICAND_DIGITS

MAX_SHIFTS = 100


class Series:
    """c(m) = ∫₀¹ φ(t)·exp(-2πimt) dt for a real, square integrable φ."""

    def __init__(self, expr: sp.Expr, t: sp.Symbol) -> None:
        self._expr, self._t = expr, t
        self._closed = _closed_form(expr, t)
        if self._closed is None:
            require_square_integrable(expr, t)

    @property
    def is_closed_form(self) -> bool:
        return self._closed is not None

    def coefficient(self, m: int) -> sp.Expr:
        if self._closed:
            return self._closed.coefficient(m)
        modulus, residue = self._class
        if m % modulus != residue or (m == 0 and self._parity < 0):
            return sp.S.Zero
        if m == 0:
            return _mean(self._expr, self._t)
        return self._integrals(sp.Integer(m))

    def formula(self, m: sp.Expr) -> sp.Expr:
        if not self._closed:
            return self._integrals(m)
        integer = sp.Dummy("m", integer=True)
        return self._closed.formula(integer).xreplace({integer: m})

    @cached_property
    def norm_squared(self) -> sp.Expr:
        return self._first(ClosedForm.norm_squared, lambda: _mean(self._expr**2, self._t))

    @cached_property
    def support(self) -> sp.Set:
        modulus, residue = (1, 0) if self._closed else self._class
        candidates = progression(modulus, residue) if modulus > 1 else sp.S.Integers
        function = sp.Lambda(self._t, self._expr)
        return self._first(exact_support, lambda: NonzeroCoefficients(function, candidates))

    def distance_to_multiples(self, q: int) -> sp.Expr:
        """The L² distance to the functions whose frequencies lie in qZ, for q ≥ 0."""
        if q == 1:
            return sp.S.Zero
        square = self._first(lambda closed: closed.distance_squared(q), lambda: self._off(q))
        size = square.as_coeff_Mul()[0]  # SymPy would try to factor it, however long.
        return sp.sqrt(square, evaluate=max(abs(size.p), size.q) < 10**MAX_RADICAND_DIGITS)

    def _first(
        self, exact: Callable[[ClosedForm], sp.Basic], other: Callable[[], sp.Basic]
    ) -> sp.Basic:
        try:
            return exact(self._closed) if self._closed else other()
        except (NoWave, UndecidedError):
            if self._closed is None:
                raise
            return other()

    def _off(self, q: int) -> sp.Expr:
        modulus, residue = self._class
        if q == 0:
            return self.norm_squared - self.coefficient(0) ** 2
        if modulus % q == residue % q == 0:
            return sp.S.Zero
        if residue % sp.igcd(modulus, q):
            return self.norm_squared
        if q > MAX_SHIFTS:
            raise LimitError(
                f"the direction has order {excerpt(q)} modulo the lattice, past the limit of "
                f"{MAX_SHIFTS} for a profile with no closed form"
            )
        shifts = [substitute(self._expr, {self._t: (self._t + k) / q}) for k in range(q)]
        return self.norm_squared - _mean(sp.Add(*shifts) ** 2, self._t) / q**2

    @cached_property
    def _class(self) -> tuple[int, int]:
        return frequency_class(self._expr, self._t)

    @cached_property
    def _parity(self) -> int:
        return parity(self._expr, self._t)

    def _integrals(self, m: sp.Expr) -> sp.Expr:
        t = sp.Symbol(f"{self._t}_", real=True) if m.has(self._t) else self._t
        function = sp.Lambda(t, substitute(self._expr, {self._t: t}))
        cosine, sine = (CertifiedIntegral(function, m, sp.Integer(k)) for k in (0, 1))
        return int(self._parity >= 0) * cosine - int(self._parity <= 0) * sp.I * sine


@lru_cache(maxsize=128)
def series_of(expr: sp.Expr, t: sp.Symbol) -> Series:
    return Series(expr, t)


def _closed_form(expr: sp.Expr, t: sp.Symbol) -> ClosedForm | None:
    try:
        return ClosedForm((span, as_wave(formula, t)) for span, formula in pieces_of(expr, t))
    except NoWave:
        return None


def _mean(expr: sp.Expr, t: sp.Symbol) -> sp.Expr:
    try:
        return settled(sp.Add(*(_integral(piece, t) for piece in pieces_of(expr, t))))
    except NoWave:
        return CertifiedIntegral(sp.Lambda(t, expr), sp.S.Zero, sp.S.Zero)


def _integral(piece: Piece, t: sp.Symbol) -> sp.Expr:
    """Of a sum of waves and of powers of linear expressions, such as sqrt(t) or 1/(1 + t)."""
    total = sp.S.Zero
    for term in sp.Add.make_args(piece.formula):
        size, rest = term.as_independent(t, as_Add=False)
        base, exponent = rest.as_base_exp()
        slope = base.diff(t)
        if rest.is_Pow and exponent.is_Rational and slope.is_number and abs(exponent) < 100:
            lo, hi = (settled(base.xreplace({t: end})) for end in piece.span)
            rise = (
                sp.log(hi / lo)
                if exponent == -1
                else (hi ** (exponent + 1) - lo ** (exponent + 1)) / (exponent + 1)
            )
            total += size * rise / slope
        else:
            total += ClosedForm([(piece.span, as_wave(term, t))]).coefficient(0)
    if total.has(sp.zoo, sp.nan):  # Poles that cancel between the terms.
        raise NoWave
    return total


class NonzeroCoefficients(DescribedSet):
    """A support with no simpler description. `in` answers with proof or raises UndecidedError.

    The arguments are Lambda(t, φ), and a set of integers outside which c(m) is proved zero.
    """

    def _contains(self, m: sp.Basic) -> sp.Basic | None:
        if not m.is_Integer:
            return None if m.free_symbols else sp.false
        function = self.args[0]
        coefficient = series_of(function.expr, *function.variables).coefficient(int(m))
        if coefficient == 0:
            return sp.false
        if any(map(known_sign, real_and_imaginary(coefficient))):
            return sp.true
        raise UndecidedError(f"c({m}) is very small, but nothing here proves that it is zero")

    def description(self) -> sp.Set:
        m = sp.Symbol("m", integer=True)
        return sp.Basic.__new__(sp.ConditionSet, m, sp.Ne(sp.Function("c")(m), 0), self.args[1])
