"""Bounds as short decimals, at a small cost to a relative tolerance."""

from __future__ import annotations

from flint import fmpq

from symbolic_pcnn.base.exact import bound_decimal
from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.formulas.enclosures.intervals import End, is_finite

AIM = fmpq(9, 10)  # Of the tolerance. The rest pays for short decimals and a short point.


def unsettled(name: str, lower: fmpq, upper: End, share: fmpq, obstacle: object) -> UndecidedError:
    reached = f"at least {bound_decimal(lower, up=False, digits=6)}"
    if is_finite(upper):
        reached = "at least {} and at most {}".format(*told_apart(lower, upper))
        reached += f", a tolerance of {_share_text(upper / lower - 1)}" if lower > 0 else ""
    asked = f"which misses the tolerance of {_share_text(share)}"
    return UndecidedError(f"the {name} is {reached}, {asked}: {obstacle}")


def _share_text(share: fmpq) -> str:
    """Rounded up, so that asking for it is asking for no more."""
    if share < fmpq(1, 1000):
        return bound_decimal(share, up=True, digits=3)
    return f"{float(bound_decimal(100 * share, up=True, digits=3)):g}%"


def told_apart(lower: fmpq, upper: fmpq) -> tuple[str, str]:
    """In six digits, or in as many as show how close they are."""
    closeness = int((upper / (upper - lower)).floor()) if lower < upper else 1
    digits = min(max(6, 3 + closeness.bit_length() * 3 // 10), 30)
    return bound_decimal(lower, False, digits), bound_decimal(upper, True, digits)


def margin(share: fmpq) -> fmpq:
    """So small a share that four of them fit in what the aim leaves."""
    return share / (1 + share) / 100


def short_decimal(value: fmpq, share: fmpq, up: bool) -> fmpq:
    """A nearby short decimal, on one side of the value."""
    if not value:
        return value
    step = value * margin(share)
    unit = fmpq(10) ** (len(str(step.p)) - len(str(step.q)) + 1)
    while unit > step:
        unit /= 10
    return ((value / unit).ceil() if up else (value / unit).floor()) * unit
