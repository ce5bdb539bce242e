"""Numbers of any kind as FLINT's exact fractions, and back to text."""

from __future__ import annotations

import numbers
import operator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any

from flint import arb, fmpq, fmpz

from symbolic_pcnn.base.rationals import dyadic, read_rational
from symbolic_pcnn.base.wording import quoted
from symbolic_pcnn.errors import InputError, LimitError


def to_fmpq(value: Any) -> fmpq:
    """Any rational number, exactly. A float means its binary value, text its decimal value.

    >>> to_fmpq("1e-3"), to_fmpq(0.375), to_fmpq("-2/6")
    (1/1000, 3/8, -1/3)
    """
    if isinstance(value, fmpq):
        return value
    if isinstance(value, bool):
        raise InputError(f"expected a number, got {value}")
    if isinstance(value, int | fmpz):
        return fmpq(value)
    if isinstance(value, str | Decimal):
        return read_rational(str(value))
    if getattr(value, "is_Float", False):  # SymPy's, of any precision.
        is_negative, mantissa, exponent, _ = value._mpf_
        return (-1) ** is_negative * int(mantissa) * fmpq(2) ** int(exponent)
    if isinstance(value, numbers.Rational):
        return fmpq(operator.index(value.numerator), operator.index(value.denominator))
    try:
        return fmpq(*value.as_integer_ratio())
    except (AttributeError, OverflowError, ValueError):
        raise InputError(f"expected a rational number, got {excerpt(value)}") from None


def rational_text(value: Any) -> str:
    """`p` or `p/q` in full. Python's own `str` refuses more than 4,300 digits."""
    return str(to_fmpq(value))


def ball_bounds(ball: arb) -> tuple[fmpq, fmpq]:
    """The exact ends of a finite ball.

    >>> ball_bounds(arb(3))
    (3, 3)
    """
    middle, radius = dyadic(ball.mid()), dyadic(ball.rad())
    return middle - radius, middle + radius


def whole_number(value: Any, name: str, least: int, most: int) -> int:
    """An integer argument such as a width or a number of digits, held to its range."""
    if isinstance(value, bool) or not isinstance(value, int | numbers.Integral):
        raise InputError(f"{name} must be an integer, got {excerpt(value)}")
    if int(value) < least:
        raise InputError(f"{name} must be at least {least}, got {excerpt(value)}")
    if int(value) > most:
        raise LimitError(f"{name} is {excerpt(value)}, past the limit of {most:,}")
    return int(value)


def require_at_most(count: int, limit: int, what: str, advice: str = "") -> None:
    """`what` says what was counted, with {} for the count."""
    if count > limit:
        shown = f"{count:,}" if count < 10**30 else excerpt(count)
        raise LimitError(f"{what.format(shown)}, past the limit of {limit:,}{advice}")


def excerpt(value: Any) -> str:
    """A user's value, short enough to quote in a message."""
    is_number = isinstance(value, numbers.Rational) and not isinstance(value, bool)
    return quoted(to_fmpq(value) if is_number else value)


def bound_decimal(value: Any, up: bool, digits: int = 26) -> str:
    """In at most so many digits, and still a bound."""
    value, context = to_fmpq(value), Context(digits, ROUND_CEILING if up else ROUND_FLOOR)
    number = context.divide(int(value.p), int(value.q))
    return f"{context.normalize(number) if number.adjusted() >= digits else number:g}"
