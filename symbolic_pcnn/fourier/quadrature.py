"""Certified integrals over [0, 1] with Arb, for formulas that have no closed form here."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import sympy as sp
from flint import acb, arb, fmpq

from symbolic_pcnn.enclosures.balls import taylor_coefficients
from symbolic_pcnn.enclosures.domain import require_defined
from symbolic_pcnn.enclosures.intervals import RANGES, Interval, integer_power
from symbolic_pcnn.errors import DomainError, InputError
from symbolic_pcnn.exact import to_fmpq
from symbolic_pcnn.fourier.constants import bounds, enclose
from symbolic_pcnn.fourier.ends import End, Germ
from symbolic_pcnn.fourier.pieces import Piece, pieces_of, place_text, point_inside
from symbolic_pcnn.precision import precision
from symbolic_pcnn.symbolic.border import to_term
from symbolic_pcnn.terms.term import Rules, Term, variable

MAX_EVALUATIONS = 200_000  # For each half piece. More are allowed as the precision grows.
_WIDTH_BITS = (16, 64, 256)
_SETUP_BITS = 1024
_LEAST_DECAY = fmpq(1, 4)  # Nearer to 1/h, an end is not approached far enough for every digit.
_CENTRED = ("add", "sin", "cos")
_TAYLOR_ORDERS = (1, 4)  # The second is for zeros of higher order, as of t - sin t.
_NAN = acb("nan", "nan")


class Arm(NamedTuple):
    """Half a piece, as a function of the distance h from the piece's end."""

    end: sp.Expr
    way: int
    length: sp.Expr
    term: Term  # Of t if the end is smooth; otherwise of h, which keeps small distances exact.
    germ: Germ | None = None
    width: fmpq = fmpq(0)  # The germ holds for h below this.


@lru_cache(maxsize=256)
def arms_of(expr: sp.Expr, t: sp.Symbol) -> list[Arm]:
    """Raises DomainError unless the formula is real on all of [0, 1] but a few points."""
    try:
        return _arms(expr, t, lambda cut: not cut.has(sp.CRootOf))  # No term can hold such a root.
    except DomainError as error:
        try:  # At a cut such as acos(1/3), a term may fail to show that it is exactly zero.
            return _arms(expr, t, lambda cut: cut.is_Rational)
        except InputError:
            raise error from None


def _arms(expr: sp.Expr, t: sp.Symbol, is_kept: Callable[[sp.Expr], bool]) -> list[Arm]:
    """Arb finds again the cuts that are not kept."""
    pieces: list[Piece] = []
    for piece in pieces_of(expr, t):
        if not is_kept(piece.span[0]):
            piece = Piece((pieces.pop().span[0], piece.span[1]), expr)
        pieces.append(piece)
    with precision(_SETUP_BITS):
        return [_arm(piece, t, way) for piece in pieces for way in (1, -1)]


def _arm(piece: Piece, t: sp.Symbol, way: int) -> Arm:
    end, middle = piece.span[way < 0], point_inside(piece.span)
    length, term = way * (middle - end), to_term(piece.formula, [t])
    near = bounds(end)
    require_defined(term, [t], [(to_fmpq(middle),) * 2])
    if taylor_coefficients(term, Interval(*near).ball(), 2):
        require_defined(term, [t], [_between(near[way < 0], to_fmpq(middle))])
        return Arm(end, way, length, term)
    local = to_term(piece.formula, {t: to_term(end, []) + variable(0) * way})
    for bits in _WIDTH_BITS:
        width = bounds(length)[0] / 2**bits
        edge = bounds(end, _SETUP_BITS)[way < 0] + way * width / 2
        require_defined(term, [t], [_between(edge, to_fmpq(middle))])
        behaviour = End(width)
        germ = behaviour.germ(local)
        if germ.is_bounded and behaviour.is_defined(local):
            return Arm(end, way, length, local, germ, width)
    raise DomainError(
        f"the profile seems to be unbounded or undefined near {t} = {place_text(end)}"
    )


def _between(a: fmpq, b: fmpq) -> tuple[fmpq, fmpq]:
    return min(a, b), max(a, b)


def require_square_integrable(expr: sp.Expr, t: sp.Symbol) -> None:
    for arm in arms_of(expr, t):
        if arm.germ and 2 * arm.germ.order <= -1:
            verb = "is not" if 0 not in arm.germ.factor.signs() else "does not seem to be"
            place = place_text(arm.end)
            raise DomainError(f"the profile {verb} square integrable near {t} = {place}")


@lru_cache(maxsize=1024)
def fourier_integral(expr: sp.Expr, t: sp.Symbol, m: int, bits: int) -> acb:
    """A ball around ∫₀¹ expr·exp(-2πimt) dt, aiming at a radius of 2^-bits or as many digits."""
    total = acb(0)
    for arm in arms_of(expr, t):
        share = _arm_integral(arm, m, bits)
        with precision(bits + 64):
            total += share
    return total


def _arm_integral(arm: Arm, m: int, bits: int) -> acb:
    skipped, working = 0, bits + 64 + m.bit_length()
    if arm.germ:
        if arm.germ.order <= -1:
            return _NAN
        skipped = int((bits / max(arm.germ.order + 1, _LEAST_DECAY)).ceil()) + 16
        working += 2 * skipped  # Terms cancel near the end, as in 1 - cos h.
    with precision(working):
        end, start, tail = enclose(arm.end, working), arb(0), arb(0)
        if arm.germ:
            start, power = arb(min(arm.width, fmpq(1, 2**skipped))), arb(arm.germ.order + 1)
            tail = arb(0, (abs(arm.germ.factor.ball()) * start**power / power).abs_upper())

        def integrand(h: acb, analytic: bool) -> acb:
            t = end + arm.way * h
            value = _evaluate(arm.term, h if arm.germ else t, analytic)
            return value * (-2 * m * t).exp_pi_i() if m else value

        goal = arb(2) ** -bits
        body = acb.integral(
            integrand,
            start,
            enclose(arm.length, working),
            rel_tol=goal,
            abs_tol=goal,
            use_heap=True,
            eval_limit=MAX_EVALUATIONS + bits * bits,
            depth_limit=4 * bits + 2 * skipped,
        )
        return body + acb(tail, tail)


def _evaluate(term: Term, point: acb, analytic: bool) -> acb:
    """Finite only if the term is analytic on the ball, or, if that is not asked, bounded."""
    value = _holomorphic(term, point)
    if value.is_finite():
        return value
    if analytic:
        tries = () if term.has_switch else (_centred(term, point, n, {}) for n in _TAYLOR_ORDERS)
        return next(filter(acb.is_finite, tries), _NAN)
    cell = Interval(point.real.lower(), point.real.upper())
    return acb(term.program.run(RANGES, [cell])[0].ball())


def _holomorphic(term: Term, point: acb) -> acb:
    return acb(term.program.run(_HOLOMORPHIC, [point])[0])


def _centred(term: Term, point: acb, order: int, done: dict[Term, acb]) -> acb:
    """Bounds sums by their slope, without which cosh t - 1 seems to cross 0 far from t = 0."""
    if term not in done:
        done[term] = _holomorphic(term, point)
        if term.op in _CENTRED and done[term].is_finite():
            done[term] = _taylor(term, point, order)
        elif term.args:
            args = [_centred(arg, point, order, done) for arg in term.args]
            done[term] = _HOLOMORPHIC[term.op](*args, *([term.value] if term.op == "pow" else []))
    return done[term]


def _taylor(term: Term, point: acb, order: int) -> acb:
    if order == 0:
        return _holomorphic(term, point)
    slope = _taylor(term.derivative(), point, order - 1)
    return _holomorphic(term, point.mid()) + slope * (point - point.mid())


def _checked(function: Callable[..., acb]) -> Callable[..., acb]:
    """Arb gives sin(nan) a finite value, which would hide that its argument is not analytic."""
    return lambda *args: function(*args) if all(map(acb.is_finite, args)) else _NAN


def _power(base: acb, exponent: acb) -> acb:
    if base.is_zero() and exponent.real > 0:
        return base
    return base.sqrt(analytic=True) if exponent == 0.5 else base.pow(exponent, analytic=True)


def _pow(x: acb, n: int) -> acb:
    return acb(integer_power(x if n >= 0 else 1 / x, abs(n)))


def _where(test: acb, negative: acb, zero: acb, positive: acb) -> acb:
    if test.real < 0 or test.real > 0:
        return negative if test.real < 0 else positive
    return zero if test.is_zero() else _NAN


def _maximum(x: acb, y: acb) -> acb:
    return _where(x - y, y, x, x)


def _floor(x: acb) -> acb:
    return x.real_floor(analytic=True)


_log = partial(acb.log, analytic=True)

_HOLOMORPHIC: Rules = {
    "number": acb,
    "pi": acb.pi,
    "undefined": lambda: _NAN,
    "add": operator.add,
    "mul": operator.mul,
    "pow": _pow,
    "power": _checked(_power),
    "log": _checked(_log),
    "xlogx": _checked(lambda x: x * _log(x)),
    # These three have branch cuts on an axis, from 1 outwards.
    "asin": _checked(lambda x: x.asin() if abs(x.real) < 1 else _NAN),
    "atan": _checked(lambda x: x.atan() if abs(x.imag) < 1 or abs(x.real) > 0 else _NAN),
    "asinh": _checked(lambda x: x.asinh() if abs(x.imag) < 1 or abs(x.real) > 0 else _NAN),
    **{name: _checked(getattr(acb, name)) for name in ("exp", "sin", "cos", "erf")},
    "abs": lambda x: _where(x, -x, x, x),
    "max": _maximum,
    "floor": _checked(_floor),
    "where": _where,
}
