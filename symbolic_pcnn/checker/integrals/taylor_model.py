"""A target on one polytope, as a polynomial and a bound on what is left."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from operator import mul

from flint import arb, arb_series, ctx, fmpq

from symbolic_pcnn.checker.regions.polytope import Row
from symbolic_pcnn.checker.regions.relaxation import Relaxation
from symbolic_pcnn.enclosures.balls import smooth_values
from symbolic_pcnn.enclosures.intervals import End, Interval, round_up
from symbolic_pcnn.exact import ball_bounds
from symbolic_pcnn.terms.term import Term, apply, number

DEGREES = {1: 8, 2: 6, 3: 4, 4: 4, 5: 2}  # By the number of variables.

Polynomial = dict[tuple[int, ...], fmpq]  # The coefficient for each tuple of exponents.


def branch(term: Term, local: Relaxation, cuts: list[Row]) -> Term:
    """A term that equals this one almost everywhere on the polytope, with fewer switches.

    `cuts` gets the planes across which a switch does switch.
    """
    if not term.has_switch:
        return term
    first = branch(term.args[0], local, cuts)

    def signs(test: Term) -> set[int]:
        row = local.target(test)
        if local.noise(row):
            return local.span(row).signs()
        # A row that is not 0 everywhere is 0 almost nowhere.
        if len(found := local.polytope.signs(row) or {0}) > 1:
            cuts.append(row)
        return found

    if term.op == "where":
        chosen = {term.args[2 + sign] for sign in signs(first)}
        return branch(chosen.pop(), local, cuts) if len(chosen) == 1 else term
    rest = [branch(arg, local, cuts) for arg in term.args[1:]]
    if term.op in ("abs", "max"):
        other = rest[0] if rest else -first
        found = signs(first - other)
        if not found >= {-1, 1}:
            return other if -1 in found else first
    if term.op == "floor":
        lo, hi = local.span(local.target(first))
        n = ((lo + hi) / 2).floor()
        if -1 not in signs(first - n) and signs(first - (n + 1)) == {-1}:
            return number(n)
    return apply(term.op, first, *rest, value=term.value)


def taylor_model(term: Term, sides: Sequence[Interval]) -> tuple[Polynomial, End] | None:
    """A polynomial in the variables scaled to [-1, 1], and how far it is from the term."""
    degree = DEGREES[len(sides)]
    radii = [(hi - lo) / 2 for lo, hi in sides]
    at_centre = _coefficients(term, [arb((lo + hi) / 2) for lo, hi in sides], radii, degree)
    anywhere = at_centre and _coefficients(term, [side.ball() for side in sides], radii, degree + 1)
    if not at_centre or not anywhere:
        return None
    remainder = sum(abs(c) for powers, c in anywhere.items() if sum(powers) > degree)  # Lagrange's.
    rounding = sum(c.rad() for c in at_centre.values())
    polynomial = {powers: ball_bounds(c.mid())[0] for powers, c in at_centre.items() if c.mid()}
    return polynomial, round_up(remainder + rounding)


def _coefficients(
    term: Term, centre: Sequence[arb], radii: Sequence[fmpq], degree: int
) -> dict[tuple[int, ...], arb] | None:
    """Taylor coefficients in several variables, from a series in one: variable i is z^weights[i].

    A monomial of this degree or less shares its power of z with no other.
    """
    digits = [0, *((degree + 1) ** i for i in range(len(centre) - 1))]
    base = degree * digits[-1] + 1
    weights, count = [base + digit for digit in digits], (degree + 1) * base
    cap, ctx.cap = ctx.cap, count
    try:
        inputs = zip(centre, weights, radii, strict=True)
        series = [arb_series([c, *[0] * (w - 1), r], prec=count) for c, w, r in inputs]
        values = smooth_values(term.program, series)
    finally:
        ctx.cap = cap
    if not values or not isinstance(values[0], arb_series) or values[0].prec < count:
        return None
    wanted = (p for p in product(range(degree + 1), repeat=len(centre)) if sum(p) <= degree)
    found = {powers: values[0][sum(map(mul, powers, weights))] for powers in wanted}
    return found if all(abs(c) < 2**4096 for c in found.values()) else None
