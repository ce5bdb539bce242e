"""The Fourier series of a profile with parameters, which must not move its breakpoints.

The profile is split into products of a plain profile and a factor that holds the parameters. Each
answer is then held against the plain profile that results from giving the parameters values.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from itertools import product
from operator import methodcaller

import sympy as sp
from flint import fmpq

from symbolic_pcnn.errors import DomainError, InputError, LimitError, UndecidedError
from symbolic_pcnn.exact import excerpt
from symbolic_pcnn.fourier.closed_form import ClosedForm, phase_factor
from symbolic_pcnn.fourier.constants import complex_ball
from symbolic_pcnn.fourier.integral import CertifiedIntegral
from symbolic_pcnn.fourier.periodic import PeriodicFunction, variables_of
from symbolic_pcnn.fourier.proposals import T
from symbolic_pcnn.fourier.reference import Mismatch, held
from symbolic_pcnn.fourier.separation import NotSeparable, separated, term_formula
from symbolic_pcnn.fourier.series import MAX_SHIFTS, Series, mean, series_of, sum_of_shifts
from symbolic_pcnn.fourier.waves import ZERO, NoWave, Rate, Wave, as_wave
from symbolic_pcnn.precision import precision
from symbolic_pcnn.symbolic.expressions import expr_at
from symbolic_pcnn.symbolic.numbers import to_sympy
from symbolic_pcnn.terms.arithmetic import product as term_product
from symbolic_pcnn.terms.formula import Formula, rational
from symbolic_pcnn.terms.lowering import lower
from symbolic_pcnn.terms.term import ONE, Term

_PLAIN, _PARAMETRIC = "plain", "parametric"
_TRIED_VALUES = [fmpq(7, 11), fmpq(-13, 9), fmpq(17, 7), fmpq(-3, 19), fmpq(2), fmpq(101, 3)]
_CHECKS = 3
_INTEGRAL_BITS = 64


class ParametricSeries:
    """`symbols` gives, by its name, the SymPy symbol that stands for each parameter."""

    def __init__(self, function: PeriodicFunction, symbols: Mapping[str, sp.Symbol]) -> None:
        self.function, self._given = function, symbols
        self._symbols = {text: sp.Symbol(text, real=True) for text in symbols}
        self._parts = self._split(function.formula)

    @property
    def is_closed_form(self) -> bool:
        return all(series_of(plain).is_closed_form for plain, _ in self._parts)

    @property
    def support(self) -> sp.Set:
        raise InputError(f"the support depends on {', '.join(self._given)}; give values first")

    def coefficient(self, m: int) -> sp.Expr:
        value = self._sum(self._parts, sp.Integer(m))
        return self._checked(value, lambda series: series.coefficient(m))

    def formula(self, m: sp.Expr) -> sp.Expr:
        index = sp.Dummy("m", integer=True)
        formula = self._sum(self._parts, index)
        if all(not factor.has(T) for _, factor in self._parts):
            formula = sp.piecewise_fold(formula)
        for k in (0, 1, -2):
            self._checked(formula.xreplace({index: sp.Integer(k)}), methodcaller("coefficient", k))
        return self._in_given_symbols(formula).xreplace({index: m})

    @property
    def norm_squared(self) -> sp.Expr:
        return self._checked(self._mean_square(self.function.formula), lambda s: s.norm_squared)

    def distance_squared(self, q: int) -> sp.Expr:
        if q > MAX_SHIFTS:
            raise LimitError(
                f"the direction has order {excerpt(q)} modulo the lattice, past the limit of "
                f"{MAX_SHIFTS} for a profile with parameters"
            )
        if q == 0:
            kept = self._sum(self._parts, ZERO) ** 2
        else:
            kept = self._mean_square(sum_of_shifts(self.function, q)) / q**2
        value = self._mean_square(self.function.formula) - kept
        return self._checked(value, lambda series: series.distance_squared(q))

    def _mean_square(self, formula: Formula) -> sp.Expr:
        return self._sum(self._split(formula**2), ZERO)

    def _split(self, formula: Formula) -> list[tuple[PeriodicFunction, sp.Expr]]:
        names = [self.function.name, *self._symbols]
        try:
            products = separated(lower(formula, names), _kind)
        except NotSeparable:
            raise self._refusal() from None
        parts = []
        for part in products:
            plain = term_formula(term_product(part[None], part.get(_PLAIN, ONE)), names)
            factor = term_formula(part.get(_PARAMETRIC, ONE), names)
            values = {self.function.name: T, **self._symbols}
            parts.append((self.function.with_formula(plain), expr_at(factor, values)))
        return parts

    def _sum(self, parts: list[tuple[PeriodicFunction, sp.Expr]], m: sp.Expr) -> sp.Expr:
        terms = []
        for plain, factor in parts:
            if factor.has(T):
                terms.append(self._modulated(series_of(plain), factor, m))
            elif m.is_Integer:
                terms.append(factor * (series_of(plain).coefficient(int(m)) if m else mean(plain)))
            else:
                terms.append(factor * series_of(plain).formula(m))
        return sp.Add(*terms)

    def _modulated(self, series: Series, factor: sp.Expr, m: sp.Expr) -> sp.Expr:
        """For a factor such as exp(a·t), with a case for the values at which a rate resonates."""
        try:
            if series.confirmed is None:
                raise NoWave
            wave = as_wave(factor, T)
            closed = ClosedForm.over_period([(s, w * wave) for s, w in series.confirmed.pieces])
        except NoWave:
            raise self._refusal() from None
        general: dict[Rate, list[sp.Expr]] = defaultdict(list)
        for (rate, order), jumps in closed.jumps.items():
            top = (_complex(w) * phase_factor(x + closed.start, m) for x, w in jumps.items())
            bottom = rate.growth + sp.I * sp.expand_mul(2 * sp.pi * (rate.turns - m))
            general[rate].append(sp.Add(*top) / bottom**order)
        terms = []
        for rate, direct in closed.direct_integrals().items():
            is_resonant = sp.Eq(rate.growth, 0) & sp.Eq(rate.turns, m)
            resonant = _complex(direct) * phase_factor(closed.start, m)
            terms.append(sp.Piecewise((resonant, is_resonant), (sp.Add(*general[rate]), True)))
        return sp.Add(*terms)

    def _checked(self, value: sp.Expr, ask: Callable[[Series], sp.Expr]) -> sp.Expr:
        count, passed = len(_TRIED_VALUES), 0
        for first, step in product(range(count), (1, 2)):
            tried = [_TRIED_VALUES[(first + step * k) % count] for k in range(len(self._symbols))]
            if step > 1 and len(tried) == 1:
                continue
            try:
                self._compare(value, ask, dict(zip(self._symbols, tried, strict=True)))
            except DomainError as error:  # As sqrt(a) gives for a < 0.
                fault = error
                continue
            if (passed := passed + 1) == _CHECKS:
                break
        if not passed:
            raise fault
        return self._in_given_symbols(value)

    def _compare(
        self, value: sp.Expr, ask: Callable[[Series], sp.Expr], values: dict[str, fmpq]
    ) -> None:
        formula = self.function.formula.substitute({n: rational(q) for n, q in values.items()})
        plain = self.function.with_formula(formula)
        true = ask(series_of(plain))
        claimed = value.xreplace({self._symbols[n]: to_sympy(q) for n, q in values.items()})
        if claimed.has(CertifiedIntegral) or true.has(CertifiedIntegral):
            with precision(_INTEGRAL_BITS):
                if complex_ball(claimed).overlaps(complex_ball(true)):
                    return
        else:
            try:
                held(claimed, lambda: complex_ball(true), plain.bits)
                return
            except Mismatch:
                pass
        raise UndecidedError("Arb does not confirm the closed form; give the parameters values")

    def _in_given_symbols(self, value: sp.Expr) -> sp.Expr:
        return value.xreplace({self._symbols[text]: s for text, s in self._given.items()})

    def _refusal(self) -> InputError:
        return InputError(
            f"a parameter ({', '.join(self._given)}) moves a breakpoint, or stands where there is "
            "no closed form; give it a value"
        )


def _kind(term: Term) -> tuple[Hashable, Term] | None:
    used = variables_of(term)
    is_wave = term.op in ("exp", "sin", "cos") or (
        term.op == "power" and 0 not in variables_of(term.args[0])
    )
    if used == {0}:
        return _PLAIN, term
    return (_PARAMETRIC, term) if is_wave or 0 not in used else None


def _complex(number: Wave) -> sp.Expr:
    real, imaginary = number.parts()
    return real + sp.I * imaginary
