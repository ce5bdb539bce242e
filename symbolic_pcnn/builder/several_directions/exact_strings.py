"""Formulas that are max-min strings as they stand, such as `min(max(t1, t2), 1) - t1`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import add

import sympy as sp
from flint import fmpq

from symbolic_pcnn.builder.several_directions.strings import MAX, MIN, MaxMinString, Plane
from symbolic_pcnn.exact import to_fmpq

_MOST_PLANES = 1024

Planes = list[Plane]


class _NoString(Exception):
    """The formula would need a second register, or is not piecewise linear."""


def exact_string(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> MaxMinString | None:
    """The string that equals a formula in max, min, abs and rational affine forms, if one is seen.

    >>> x, y = sp.symbols("x y", real=True)
    >>> len(exact_string(abs(x) + abs(y), [x, y]).planes), exact_string(abs(x) - abs(y), [x, y])
    (4, None)
    """
    try:
        return MaxMinString(_planes(expr, variables))
    except _NoString:
        return None


def _planes(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> Planes:
    if expr.is_Rational or expr in variables:
        slope = tuple(fmpq(int(expr == variable)) for variable in variables)
        return [Plane(MAX, slope, to_fmpq(expr) if expr.is_Rational else fmpq(0))]
    factor, rest = expr.as_coeff_Mul(rational=True)
    if factor != 1:
        return _scaled(_planes(rest, variables), to_fmpq(factor))
    if not isinstance(expr, sp.Add | sp.Abs | sp.Max | sp.Min):
        raise _NoString
    parts = [_planes(argument, variables) for argument in expr.args]
    if expr.is_Add:
        return reduce(_sum, parts)
    if isinstance(expr, sp.Abs):
        parts.append(_scaled(parts[0], fmpq(-1)))
    sign = MIN if isinstance(expr, sp.Min) else MAX
    # One part may be any string. The others must fall apart into planes that join by this sign.
    first, *others = sorted(parts, key=lambda part: _joins_only_by(part, sign))
    if not all(_joins_only_by(part, sign) for part in others):
        raise _NoString
    return first + [plane._replace(sign=sign) for part in others for plane in part]


def _sum(left: Planes, right: Planes) -> Planes:
    short, long = sorted((left, right), key=len)
    if len(short) > 1:  # A sum of two maxima is the max of all pairwise sums, and so for minima.
        sign = short[1].sign
        if not _joins_only_by(short, sign) or not _joins_only_by(long, sign):
            raise _NoString
        if len(short) * len(long) > _MOST_PLANES:
            raise _NoString
        long = [plane._replace(sign=sign) for plane in long]
    return [
        Plane(a.sign, tuple(map(add, a.slope, b.slope)), a.intercept + b.intercept)
        for a in long
        for b in short
    ]


def _scaled(planes: Planes, factor: fmpq) -> Planes:
    flip = 1 if factor > 0 else -1
    return [
        Plane(flip * sign, tuple(factor * p for p in slope), factor * c)
        for sign, slope, c in planes
    ]


def _joins_only_by(planes: Planes, sign: int) -> bool:
    return all(plane.sign == sign for plane in planes[1:])
