"""A target on one polytope, as a polynomial and a bound on what is left."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from math import prod
from typing import Any

from flint import arb, arb_series, ctx, fmpq, fmpz_poly

from symbolic_pcnn.checker.regions.polytope import Budget, Row
from symbolic_pcnn.checker.regions.relaxation import Relaxation
from symbolic_pcnn.enclosures.balls import smooth_values
from symbolic_pcnn.enclosures.intervals import End, Interval, round_up
from symbolic_pcnn.exact import ball_bounds
from symbolic_pcnn.terms.term import Term, apply, number

_HIGHEST_ORDER = {1: 14, 2: 12, 3: 7, 4: 5, 5: 3}  # By the number of variables in a summand.
_HUGE = arb(2) ** 4096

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


def taylor_model(
    term: Term, sides: Sequence[Interval], degree: int, budget: Budget, extra: int = 1
) -> tuple[Polynomial, list[End]] | None:
    """A polynomial in the variables scaled to [-1, 1], and each variable's part of the remainder.

    The term is within the sum of those parts of the polynomial. The series goes `extra` orders
    past the degree: more pay for gentle terms, but near a singularity balls grow with the order.
    """
    polynomial, remainders = Polynomial(), [arb(0)] * len(sides)
    radii = [(hi - lo) / 2 for lo, hi in sides]
    centre, box = [arb((lo + hi) / 2) for lo, hi in sides], [side.ball() for side in sides]

    def leave_out(size: arb, powers: tuple[int, ...]) -> None:
        for axis, power in enumerate(powers):
            remainders[axis] += abs(size) * power / sum(powers)

    for summand in _summands(term):  # Each has fewer variables than the sum, and so costs less.
        used = sorted(value for op, _, value in summand.program.steps if op == "variable") or [0]
        order = min(degree + extra, _HIGHEST_ORDER.get(len(used), 0))
        found = order and _coefficients(summand, used, centre, radii, order - 1, budget)
        anywhere = found and _coefficients(summand, used, box, radii, order, budget)
        if not found or not anywhere:
            return None
        for powers, c in anywhere.items():
            if sum(powers) == order:  # Lagrange's form.
                leave_out(c, powers)
        for powers in reversed(found):  # The highest first.
            c = found[powers]
            if sum(powers) <= degree:
                polynomial[powers] = polynomial.get(powers, 0) + ball_bounds(c.mid())[0]
                remainders[0] += c.rad()
                continue
            # Take off a multiple of a product of Chebyshev's polynomials, which stay within 1.
            top, *lower = _chebyshev_terms(powers)
            leave_out(c / top[1], powers)
            for other, weight in lower:
                found[other] -= c / top[1] * weight
    return {powers: c for powers, c in polynomial.items() if c}, list(map(round_up, remainders))


@cache
def _chebyshev_terms(powers: tuple[int, ...]) -> list[tuple[tuple[int, ...], int]]:
    """The exponents and coefficients of `T[p1](y1) T[p2](y2) ...`, with the highest first."""
    factors = [fmpz_poly.chebyshev_t(power) for power in powers]
    exponents = product(*(range(power, -1, -2) for power in powers))
    return [(e, prod(int(f[k]) for f, k in zip(factors, e, strict=True))) for e in exponents]


def _summands(term: Term) -> list[Term]:
    return [s for arg in term.args for s in _summands(arg)] if term.op == "add" else [term]


def _coefficients(
    term: Term,
    used: Sequence[int],
    centre: Sequence[arb],
    radii: Sequence[fmpq],
    degree: int,
    budget: Budget,
) -> dict[tuple[int, ...], arb] | None:
    """Taylor coefficients in several variables, from a series in one: variable i is z^weights[i].

    A monomial of this degree or less shares its power of z with no other.
    """
    digits = [0, *((degree + 1) ** i for i in range(len(used) - 1))]
    base = degree * digits[-1] + 1
    weights, count = dict(zip(used, (base + d for d in digits), strict=True)), (degree + 1) * base
    budget.spend(len(term.program.steps) * (10 + 2 * count))
    cap, ctx.cap = ctx.cap, count
    try:
        inputs: list[Any] = list(centre)
        for i, weight in weights.items():
            inputs[i] = arb_series([centre[i], *[0] * (weight - 1), radii[i]], prec=count)
        values = smooth_values(term.program, inputs)
    finally:
        ctx.cap = cap
    if not values or (isinstance(values[0], arb_series) and values[0].prec < count):
        return None
    series = values[0] if isinstance(values[0], arb_series) else arb_series([arb(values[0])])
    found = {}
    for size in range(degree + 1):
        for factors in combinations_with_replacement(used, size):
            powers = tuple(map(factors.count, range(len(centre))))
            found[powers] = series[sum(weights[i] for i in factors)]
    return found if all(abs(c) < _HUGE for c in found.values()) else None
