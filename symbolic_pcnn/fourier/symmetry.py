"""Symmetries that show in a formula, and that prove coefficients zero without integration."""

from __future__ import annotations

import sympy as sp
from sympy.functions.elementary.trigonometric import TrigonometricFunction


def parity(expr: sp.Expr, t: sp.Symbol) -> int:
    """1 if φ(1 - t) = φ(t), -1 if φ(1 - t) = -φ(t), and 0 if neither shows."""
    return _factor_under(expr, t, 1 - t)


def frequency_class(expr: sp.Expr, t: sp.Symbol) -> tuple[int, int]:
    """(q, r) such that every frequency is r modulo q, from φ(t + 1/q) = ±φ(t).

    >>> t = sp.Symbol("t", real=True)
    >>> frequency_class(sp.tanh(sp.sin(6 * sp.pi * t)), t)
    (6, 3)
    """
    speeds = [wave.args[0].diff(t) / sp.pi for wave in expr.atoms(TrigonometricFunction)]
    speed = sp.gcd([sp.S.Zero, *(s for s in speeds if s.is_Rational)])
    for q in (abs(speed), abs(speed) / 2):
        factor = _factor_under(expr, t, t + 1 / q) if q.is_Integer and q > 1 else 0
        if factor == 1 or (factor == -1 and q.is_even):
            return int(q), 0 if factor == 1 else int(q) // 2
    return 1, 0


def _factor_under(expr: sp.Expr, t: sp.Symbol, image: sp.Expr) -> int:
    before, after = (_normal(expr, t, value) for value in (t, image))
    return next((s for s in (1, -1) if sp.expand_mul(after - s * before) == 0), 0)


def _normal(expr: sp.Basic, t: sp.Symbol, value: sp.Expr) -> sp.Basic:
    """`expr` at the value, with its small polynomials multiplied out."""
    if not expr.has(t):
        return expr
    if isinstance(expr, sp.Expr) and expr.is_polynomial(t):
        is_small = all(abs(power.exp) <= 20 for power in expr.atoms(sp.Pow))
        return expr.xreplace({t: value}).expand(multinomial=is_small)
    args = [_normal(arg, t, value) for arg in expr.args]
    if expr.is_Pow and expr.exp.is_Integer and args[0].could_extract_minus_sign():
        return (-1) ** expr.exp * (-args[0]) ** expr.exp
    return expr.func(*args)
