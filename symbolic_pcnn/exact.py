"""Numbers of any kind as FLINT's exact fractions, and back to text."""

from __future__ import annotations

import numbers
import operator
import re
from decimal import Decimal
from typing import Any

from flint import arb, fmpq, fmpz

from symbolic_pcnn.errors import InputError, LimitError, ParseError

MAX_DECIMAL_EXPONENT = 10_000
MAX_NUMBER_LENGTH = 1_000_000

_NUMBER = re.compile(
    r"(?P<sign>[+-]?) *(?:(?P<top>[0-9]+) */ *(?P<bottom>[0-9]+)"
    r"|(?=\.?[0-9])(?P<whole>[0-9]*)(?:\.(?P<fraction>[0-9]*))?(?:[eE](?P<power>[+-]?[0-9]+))?)"
)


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
        return _read_rational(str(value))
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
    middle, radius = _dyadic(ball.mid()), _dyadic(ball.rad())
    return middle - radius, middle + radius


def whole_number(value: Any, name: str, least: int, most: int) -> int:
    """An integer argument such as a width or a number of digits, held to its range."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise InputError(f"{name} must be an integer, got {excerpt(value)}")
    if int(value) < least:
        raise InputError(f"{name} must be at least {least}, got {excerpt(value)}")
    if int(value) > most:
        raise LimitError(f"{name} is {excerpt(value)}, past the limit of {most:,}")
    return int(value)


def excerpt(value: Any) -> str:
    """A user's value, short enough to quote in a message."""
    is_number = isinstance(value, numbers.Rational) and not isinstance(value, bool)
    text = rational_text(value) if is_number else repr(value)
    return text if len(text) <= 60 else f"{text[:40]}…{text[-15:]}"


def _dyadic(point: arb) -> fmpq:
    mantissa, exponent = point.man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def _read_rational(text: str) -> fmpq:
    if len(text) > MAX_NUMBER_LENGTH:
        raise LimitError(f"a number is longer than the limit of {MAX_NUMBER_LENGTH:,} characters")
    match = _NUMBER.fullmatch(text.strip().replace("−", "-"))
    if match is None:
        raise ParseError(f"{excerpt(text)} is not a rational number such as 3, -1/2 or 1e-3")
    sign = -1 if match["sign"] == "-" else 1
    if match["top"]:
        if fmpz(match["bottom"]) == 0:
            raise ParseError(f"{excerpt(text)} divides by zero")
        return sign * fmpq(fmpz(match["top"]), fmpz(match["bottom"]))
    power = fmpz((match["power"] or "0").lstrip("+"))
    if abs(power) > MAX_DECIMAL_EXPONENT:
        raise LimitError(
            f"the exponent of {excerpt(text)} is past the limit of {MAX_DECIMAL_EXPONENT:,}"
        )
    fraction = match["fraction"] or ""
    return sign * fmpz(match["whole"] + fraction) * fmpq(10) ** (int(power) - len(fraction))
