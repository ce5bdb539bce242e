"""A target on one polytope, as a polynomial and a bound on what is left."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from itertools import product
from math import prod
from typing import Any, NamedTuple

from flint import arb, arb_poly, fmpq, fmpq_mpoly_ctx, fmpq_poly, fmpz_poly

from symbolic_pcnn.checker.regions.polytope import Budget, Row
from symbolic_pcnn.checker.regions.relaxation import Relaxation, UnboundedError, centre_and_radius
from symbolic_pcnn.enclosures.balls import ball_value, taylor_coefficients
from symbolic_pcnn.enclosures.cells import Cell
from symbolic_pcnn.enclosures.intervals import Interval, is_finite, round_down, round_up
from symbolic_pcnn.exact import ball_bounds
from symbolic_pcnn.terms.term import Term, apply, number, variable

_MOST_HALVINGS = 6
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
    term: Term, sides: Sequence[Interval], degree: int, budget: Budget
) -> tuple[Polynomial, fmpq, int]:
    """A polynomial in the variables scaled to [-1, 1], how far the term may be from it, and the
    variable to blame most, or -1. Raises UnboundedError unless the term is shown to be smooth.
    """
    exact, slack = _Arithmetic(sides, degree + (3 if len(sides) < 5 else 1), budget).model(term)
    found = {tuple(map(int, powers)): arb(c) for powers, c in exact.terms()}
    polynomial, blame = Polynomial(), [0.0] * len(sides)
    for size in range(max(map(sum, found), default=0), -1, -1):
        for powers, c in [item for item in found.items() if sum(item[0]) == size]:
            if size <= degree:
                polynomial[powers] = ball_bounds(c.mid())[0]
                slack += c.rad()
                continue
            # Take off a multiple of a product of Chebyshev's polynomials, which stay within 1.
            top, *lower = _chebyshev_terms(powers)
            slack += (left_out := abs(c / top[1]))
            blame = [a + float(left_out) * power for a, power in zip(blame, powers, strict=True)]
            for other, weight in lower:
                found[other] = found.get(other, 0) - c / top[1] * weight
    if not slack < _HUGE:
        raise UnboundedError
    axis = blame.index(max(blame)) if sum(blame) > float(slack) else -1
    return {powers: c for powers, c in polynomial.items() if c}, round_up(slack), axis


class _Model(NamedTuple):
    """A function that is within `slack` of the polynomial."""

    polynomial: Any
    slack: arb

    def size(self) -> arb:
        return sum(map(abs, map(arb, self.polynomial.coeffs())), arb(0))


class _Arithmetic:
    """Models on one box, of this order at most."""

    def __init__(self, sides: Sequence[Interval], order: int, budget: Budget) -> None:
        self._ring = fmpq_mpoly_ctx.get(("y", len(sides)))
        self._cell, self._order, self._budget = Cell(sides, closed=True), order, budget
        self._models: dict[Term, _Model] = {}

    def model(self, term: Term) -> _Model:
        if term not in self._models:
            self._models[term] = self._follow(term)
        return self._models[term]

    def _follow(self, term: Term) -> _Model:
        op, args = term.op, term.args
        if term.has_switch:
            raise UnboundedError
        if term.is_constant:
            value = ball_value(term)
            return _Model(self._ring.constant(_middle(value)), value.rad())
        if op == "variable":
            lo, hi = self._cell.sides[term.value]
            return _Model((self._ring.gen(term.value) * (hi - lo) + lo + hi) / 2, arb(0))
        if op == "add":
            a, b = map(self.model, args)
            return _Model(a.polynomial + b.polynomial, a.slack + b.slack)
        if op == "mul":
            return self._product(*map(self.model, args))
        if op == "pow" and 0 < term.value <= self._order:
            return reduce(self._product, [self.model(args[0])] * term.value)
        if op == "power" and not args[1].is_constant:
            return self._bent(apply("exp", variable(0)), apply("log", args[0]) * args[1])
        return self._bent(apply(op, variable(0), *args[1:], value=term.value), args[0])

    def _product(self, a: _Model, b: _Model) -> _Model:
        whole, slack = a.polynomial * b.polynomial, a.slack * b.slack
        self._budget.spend(20 + 2 * len(whole))
        slack += a.size() * b.slack + b.size() * a.slack
        if whole.total_degree() <= self._order:
            return _Model(whole, slack)
        low = self._ring.from_dict({p: c for p, c in whole.terms() if sum(p) <= self._order})
        return _Model(low, slack + _Model(whole - low, slack).size())

    def _bent(self, function: Term, inner: Term) -> _Model:
        """A function of one variable, as a polynomial on the range of its argument."""
        argument, (least, most) = self.model(inner), self._cell.range(inner)
        lo, hi = round_down(least), round_up(most)
        if not (is_finite(lo) and is_finite(hi) and lo < hi):
            raise UnboundedError
        centre, radius = centre_and_radius(lo, hi)
        lo, hi = centre - radius, centre + radius
        fit, miss = fitted(function, lo, hi, self._order - 1, self._budget)
        scale = 2 / (hi - lo)
        u = _Model((argument.polynomial - (lo + hi) / 2) * scale, argument.slack * scale)
        total = _Model(self._ring.constant(0), arb(0))
        for c in reversed(fit.coeffs()):
            total = self._product(total, u)
            total = _Model(total.polynomial + c, total.slack)
        return _Model(total.polynomial, total.slack + miss)


def fitted(
    function: Term, lo: fmpq, hi: fmpq, degree: int, budget: Budget
) -> tuple[fmpq_poly, arb]:
    """A polynomial in u, for `t = (lo + hi + u (hi - lo)) / 2`, and its distance from the function.

    It is a guess from Chebyshev's points. Taylor's theorem bounds the distance, piece by piece.
    """
    centre, radius, count = (lo + hi) / 2, (hi - lo) / 2, degree + 3
    nodes = [arb.cos_pi_fmpq(fmpq(2 * k + 1, 2 * degree + 2)) for k in range(degree + 1)]
    guess = arb_poly.interpolate(nodes, [ball_value(function, centre + radius * u) for u in nodes])
    fit = fmpq_poly(list(map(_middle, guess.coeffs())))

    def distance(u: fmpq, halvings: int) -> arb:
        """Within 2^-halvings of u."""
        budget.spend(150)
        reach = fmpq(1, 2**halvings)
        t, step = centre + radius * u, radius * reach
        at = taylor_coefficients(function, arb(t), count)
        near = taylor_coefficients(function, Interval(t - step, t + step).ball(), count + 1)
        if at and near:
            shifted = fit(fmpq_poly([u, reach]))
            main = sum(abs(c * step**k - shifted[k]) for k, c in enumerate(at))
            rest = abs(near[count]) * step**count
            if halvings == _MOST_HALVINGS or rest < main + 2**-100:
                return (main + rest).upper()
        elif halvings == _MOST_HALVINGS or not at:
            raise UnboundedError
        return distance(u - reach / 2, halvings + 1).max(distance(u + reach / 2, halvings + 1))

    return fit, distance(fmpq(-1, 2), 1).max(distance(fmpq(1, 2), 1))


def _middle(ball: arb) -> fmpq:
    if not abs(ball) < _HUGE:
        raise UnboundedError
    return ball_bounds(ball.mid())[0]


@cache
def _chebyshev_terms(powers: tuple[int, ...]) -> list[tuple[tuple[int, ...], int]]:
    """The exponents and coefficients of `T[p1](y1) T[p2](y2) ...`, with the highest first."""
    factors = [fmpz_poly.chebyshev_t(power) for power in powers]
    exponents = product(*(range(power, -1, -2) for power in powers))
    return [(e, prod(int(f[k]) for f, k in zip(factors, e, strict=True))) for e in exponents]
