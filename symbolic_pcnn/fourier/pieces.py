"""Cuts [0, 1) at a formula's kinks, jumps and poles, as far as they can be located exactly.

Single points do not matter to an integral, so pieces are open. Where a place has no closed form,
its switch stays in the piece's formula.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import sympy as sp
from flint import arb

from symbolic_pcnn.enclosures.cells import Cell, split_point
from symbolic_pcnn.errors import DomainError, UndecidedError
from symbolic_pcnn.exact import to_fmpq
from symbolic_pcnn.fourier import constants
from symbolic_pcnn.fourier.constants import bounds, sign
from symbolic_pcnn.fourier.squares import as_square
from symbolic_pcnn.fourier.waves import NoWave
from symbolic_pcnn.fourier.zeros import (
    Span,
    inside,
    integers_met,
    require_few,
    sign_changes,
)
from symbolic_pcnn.precision import precision
from symbolic_pcnn.symbolic.border import to_term
from symbolic_pcnn.symbolic.numbers import to_sympy

_SWITCHES = (sp.Abs, sp.sign, sp.Heaviside, sp.Max, sp.Min, sp.floor, sp.Piecewise)
_BY_FLOOR: dict[type, Callable[..., sp.Expr]] = {
    sp.ceiling: lambda x: -sp.floor(-x, evaluate=False),
    sp.frac: lambda x: x - sp.floor(x, evaluate=False),
    sp.Mod: lambda x, y: x - y * sp.floor(x / y, evaluate=False),
}
_SINGULAR_WHERE_ZERO = {
    **dict.fromkeys((sp.log, sp.acot, sp.coth, sp.csch, sp.acsch), lambda x: x),
    **dict.fromkeys((sp.asin, sp.acos, sp.atanh), lambda x: (1 - x) * (1 + x)),
    **dict.fromkeys((sp.tan, sp.sec), sp.cos),
    **dict.fromkeys((sp.cot, sp.csc), sp.sin),
}


class Piece(NamedTuple):
    span: Span
    formula: sp.Expr


def pieces_of(expr: sp.Expr, t: sp.Symbol) -> list[Piece]:
    """
    >>> t = sp.Symbol("t", real=True)
    >>> [tuple(piece) for piece in pieces_of(sp.Min(t, 1 - t), t)]
    [((0, 1/2), t), ((1/2, 1), 1 - t)]
    """
    pieces = _Cutter(t).cut(expr, (sp.S.Zero, sp.S.One))
    for span, formula in pieces:
        if formula.has(sp.nan, sp.zoo, sp.I):
            lo, hi = map(place_text, span)
            raise DomainError(f"the profile has no real value between {t} = {lo} and {hi}")
    return pieces


def place_text(place: sp.Expr) -> str:
    is_short = place.is_Rational and place.q < 10**12
    return str(place) if is_short else arb(bounds(place)[0]).str(12, radius=False)


def point_inside(span: Span) -> sp.Rational:
    """A simple fraction in the middle of the span."""
    for bits in (128, 4096):
        lo, hi = bounds(span[0], bits)[1], bounds(span[1], bits)[0]
        if lo < hi:
            return to_sympy(split_point(lo, hi))
    raise UndecidedError("two breakpoints are too close to tell apart")


class _Cutter:
    def __init__(self, t: sp.Symbol) -> None:
        self.t = t

    def cut(self, expr: sp.Expr, span: Span) -> list[Piece]:
        if expr == self.t or not (expr.has(self.t) or isinstance(expr, sp.sign)):
            return [Piece(span, expr)]
        if expr.func in _BY_FLOOR:
            return self.cut(_BY_FLOOR[expr.func](*expr.args), span)
        if (unwound := _unwound(expr)) is not None:
            return self.cut(unwound, span)
        if isinstance(expr, sp.Piecewise):
            return self._or_whole(lambda: self._branches(expr, span), span, expr)
        pieces: list[Piece] = []
        for part, args in self._cut_together(expr.args, span):
            pieces += self._apply(expr.func, args, part)
            require_few(len(pieces))
        return pieces

    def _cut_together(self, exprs: tuple, span: Span) -> list[tuple[Span, tuple]]:
        found: list[tuple[Span, tuple]] = [(span, ())]
        for expr in exprs:
            found = [(s, (*done, f)) for part, done in found for s, f in self.cut(expr, part)]
            require_few(len(found))
        return found

    def _or_whole(
        self, cut: Callable[[], Iterator[Piece]], span: Span, expr: sp.Expr
    ) -> list[Piece]:
        try:
            return list(cut())
        except UndecidedError:
            return [Piece(span, expr)]

    def _apply(self, function: type, args: tuple, span: Span) -> list[Piece]:
        if any(arg.has(sp.nan, sp.zoo, sp.I) for arg in args):
            return [Piece(span, sp.nan)]
        if function in _SWITCHES:
            whole = function(*args, evaluate=False)
            return self._or_whole(lambda: self._switch(function, args, span), span, whole)
        if function is sp.log or (function is sp.Pow and not args[1].is_Integer):
            args = (_squares_shown(args[0], self.t), *args[1:])  # sqrt(x²) then becomes |x|.
        whole = function(*args)
        if function is sp.Pow and not (args[1].is_Integer and args[1] >= 0):
            if whole.has(sp.Abs) and not args[0].has(sp.Abs):
                return self.cut(whole, span)
            test = args[0]
        else:
            test = _SINGULAR_WHERE_ZERO.get(function, lambda *_: sp.S.One)(*args)
        return self._or_whole(
            lambda: (Piece(s, whole) for s in self._spans(test, span)), span, whole
        )

    def _switch(self, function: type, args: tuple, span: Span) -> Iterator[Piece]:
        x = args[0]
        if function is sp.floor:
            levels = [x - n for n in integers_met(self._smooth(x), self.t, span)]
            points = inside(
                (p for level in levels for p in sign_changes(level, self.t, span)), span
            )
            for part in pairwise([span[0], *points, span[1]]):
                yield Piece(part, sp.Integer(constants.floor(self._sample(x, part))))
        elif function in (sp.Max, sp.Min):
            best, way = [Piece(span, x)], 1 if function is sp.Max else -1
            for rival in args[1:]:
                best = _joined(
                    Piece(part, rival if side == way else leader)
                    for whole, leader in best
                    for part, side in self._signs(rival - leader, whole)
                )
            yield from best
        else:
            for part, side in self._signs(x, span):
                value = side * x if function is sp.Abs else function(side, *args[1:])
                yield Piece(part, value)

    def _branches(self, expr: sp.Piecewise, span: Span) -> Iterator[Piece]:
        pending = [(span, 0)]  # Each span with the first branch that may hold there.
        branches = (*expr.args, (sp.nan, sp.true))
        while pending:
            part, index = pending.pop()
            value, condition = branches[index]
            cases = self._truths(condition, part)
            if len(cases) > 1:
                pending += [(case, index) for case, _ in reversed(cases)]
            elif cases[0][1] is sp.true:
                yield from self.cut(value, part)
            else:
                pending.append((part, index + 1))

    def _truths(self, condition: sp.Basic, span: Span) -> list[tuple[Span, sp.Basic]]:
        relations = list(sp.ordered(condition.atoms(sp.Rel)))
        tests = tuple(sp.sign(r.lhs - r.rhs, evaluate=False) for r in relations)
        cases = []
        for part, sides in self._cut_together(tests, span):
            if not all(side in (-1, 0, 1) for side in sides):
                raise UndecidedError("a condition has no closed form")
            truths = {r: r.func(side, 0) for r, side in zip(relations, sides, strict=True)}
            cases.append((part, condition.xreplace(truths)))
        return cases

    def _smooth(self, expr: sp.Expr) -> sp.Expr:
        if any(switch.has(self.t) for switch in expr.atoms(*_SWITCHES)):
            raise UndecidedError("an inner switch has no closed form")
        return expr

    def _spans(self, expr: sp.Expr, span: Span) -> list[Span]:
        return list(pairwise([span[0], *sign_changes(self._smooth(expr), self.t, span), span[1]]))

    def _signs(self, expr: sp.Expr, span: Span) -> list[tuple[Span, int]]:
        return [(part, sign(self._sample(expr, part))) for part in self._spans(expr, span)]

    def _sample(self, expr: sp.Expr, span: Span) -> sp.Expr:
        point = point_inside(span)
        with precision(128):
            if Cell.at(to_fmpq(point)).fault(to_term(expr, [self.t])):
                raise UndecidedError("the argument may be undefined")
        return expr.xreplace({self.t: point})


def _unwound(expr: sp.Expr) -> sp.Expr | None:
    """The triangle wave asin(sin x), the sawtooth atan(tan x) and their kin, written with floor."""
    inner = expr.args[0]
    is_triangle = expr.func in (sp.asin, sp.acos) and inner.func in (sp.sin, sp.cos)
    if not (is_triangle or (expr.func is sp.atan and inner.func in (sp.tan, sp.cot))):
        return None
    x = inner.args[0] if inner.func in (sp.sin, sp.tan) else sp.pi / 2 - inner.args[0]
    n = sp.floor(sp.expand_mul(x / sp.pi) + sp.S.Half, evaluate=False)
    angle = (x - sp.pi * n) * (sp.Pow(-1, n, evaluate=False) if is_triangle else 1)
    return sp.pi / 2 - angle if expr.func is sp.acos else angle


def _squares_shown(expr: sp.Expr, t: sp.Symbol) -> sp.Expr:
    """Writes t² - 2t + 1, 1 - cos t, 1 - sin² t and the like as squares."""
    if not expr.is_Add or not expr.has(t):
        return expr
    if expr.is_polynomial(t):
        is_small = all(abs(power.exp) < 9 for power in expr.atoms(sp.Pow))
        return sp.factor(expr) if is_small and not expr.atoms(sp.Function) else expr
    try:
        size, root = as_square(expr, t)
    except (NoWave, UndecidedError):
        return expr
    return size * root**2


def _joined(pieces: Iterator[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        if joined and joined[-1].formula == piece.formula and piece.formula.is_polynomial():
            piece = Piece((joined.pop().span[0], piece.span[1]), piece.formula)
        joined.append(piece)
    return joined
