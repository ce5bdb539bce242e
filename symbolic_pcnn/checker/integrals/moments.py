"""Integrates a polynomial in some affine functions y over polytopes, in whole numbers.

On a simplex of dimension n, the mean of the monomial y^a is `a! n! / (|a| + n)!` times the
coefficient of z^a in the product, over the vertices, of the series `1 / (1 - z . y)`.
"""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, chain, groupby
from math import factorial, prod
from operator import add, mul
from typing import Any

from flint import arb, fmpq, fmpz_mpoly_ctx

from symbolic_pcnn.checker.budget import Budget
from symbolic_pcnn.checker.integrals.pieces import simplices
from symbolic_pcnn.checker.integrals.polytope import Polytope, Row

_MOST_KEPT = 2000

Point = tuple[int, ...]
Series = list[Any]  # A homogeneous polynomial in z for each degree.


def integral(
    polynomial: Any, parts: Sequence[tuple[Polytope, Sequence[Row]]], aim: arb
) -> tuple[arb, arb]:
    """Over all the polytopes, each with its own rows y; and their share of the cube.

    The values of y and the volumes are rounded down, and the higher degrees are left out on small
    simplices, as far as a radius near `aim` allows.
    """
    terms = [(tuple(map(int, powers)), arb(c)) for powers, c in polynomial.terms()]
    top, first = max(0, polynomial.total_degree()), parts[0][0]

    def sizes(reach: Sequence[arb]) -> list[arb]:
        """A bound on the terms of each degree, where no y is beyond its reach."""
        found = [arb(0)] * (top + 1)
        for powers, c in terms:
            found[sum(powers)] += abs(c) * prod(
                r**k for r, k in zip(reach, powers, strict=True) if k
            )
        return found

    shares = [list(simplices(polytope)) for polytope, _ in parts]
    ratio = sum(sizes([arb(2)] * len(parts[0][1])), arb(1)) / aim
    bits = 2 + _floor(ratio * len(parts) * 64).bit_length()
    columns = [[polytope.rounded_values(row, bits) for row in y] for polytope, y in parts]
    unit = arb(fmpq(1, 2**bits))
    reach = [max(map(abs, chain(*y))) * unit for y in zip(*columns, strict=True)]
    largest = sizes([r + unit for r in reach])
    volume = sum((share for found in shares for share, _ in found), arb(0))
    weights = [[max(0, _floor(share / unit)) for share, _ in found] for found in shares]
    least = _least_weights(sorted(chain(*weights)), [size * unit / aim for size in largest])

    moments, counted = _Moments(len(reach), top, first.budget), [0] * (top + 2)
    for y, found, own in zip(columns, shares, weights, strict=True):
        points, by_degree = list(zip(*y, strict=True)), defaultdict(list)
        for weight, (_, corners) in zip(own, found, strict=True):
            if count := bisect(least, weight):
                by_degree[count - 1].append((weight, tuple(points[i] for i in corners)))
                counted[count - 1] += weight
        for degree, weighted in by_degree.items():
            moments.add(weighted, degree)

    n, total = first.dimension, arb(0)
    for powers, c in terms:
        degree = sum(powers)
        moment = moments.total[degree][powers] * prod(map(factorial, powers)) * factorial(n)
        total += c * moment / (factorial(degree + n) << bits * (degree + 1))
    from_values = volume * (sum(largest) - sum(sizes(reach)))
    left_out = sum(size * (volume - sum(counted[k:]) * unit) for k, size in enumerate(largest))
    return total + arb(0, 1) * (from_values + left_out), volume


def _floor(ball: arb) -> int:
    return int(ball.lower().floor().fmpz())


def _least_weights(weights: list[int], costs: list[arb]) -> list[int]:
    """For each degree, the weight below which leaving out all that is as high costs little."""
    sums, least = list(accumulate(weights)), []
    for degree in range(len(costs)):
        allowed = 1 / (sum(costs[degree:], arb(2) ** -999) * max(1, len(costs) - 2))
        least.append(weights[min(bisect(sums, _floor(allowed)), len(weights) - 1)])
    return sorted(least)


class _Moments:
    """A weighted sum of those products. Simplices that share vertices share the work."""

    def __init__(self, count: int, degree: int, budget: Budget) -> None:
        self._z, self._budget = fmpz_mpoly_ctx.get(("z", count)).gens(), budget
        self.total: Series = [0 * self._z[0]] * (degree + 1)
        self._one = [self._z[0] ** 0, *self.total[1:]]
        self._known: dict[Any, Any] = {}

    def add(self, weighted: list[tuple[int, tuple[Point, ...]]], degree: int) -> None:
        if len(self._known) > _MOST_KEPT:
            self._known.clear()
        self.total[: degree + 1] = _sum(self.total, self._cones(weighted, 0, degree))

    def _cones(self, group: list[tuple[int, tuple[Point, ...]]], start: int, degree: int) -> Series:
        """The sum, with the factors of the vertices before `start` left out."""
        if len(group[0][1]) - start <= 2:
            found = (
                [c * weight for c in self._product(at[start:], degree)] for weight, at in group
            )
        else:
            found = (
                self._times(self._cones(list(smaller), start + 1, degree), apex)
                for apex, smaller in groupby(group, key=lambda simplex: simplex[1][start])
            )
        return reduce(_sum, found)

    def _product(self, points: tuple[Point, ...], degree: int) -> Series:
        if not points:
            return self._one[: degree + 1]
        if len(self._known.get(points, ())) <= degree:
            self._known[points] = self._times(self._product(points[1:], degree), points[0])
        return self._known[points][: degree + 1]

    def _times(self, series: Series, point: Point) -> Series:
        if point not in self._known:
            self._known[point] = sum(map(mul, self._z, point))
        form = self._known[point]
        found = list(accumulate(series, lambda last, own: own + form * last))
        self._budget.spend(len(found) * (8 + len(found[-1]) // 10))
        return found


def _sum(a: Series, b: Series) -> Series:
    return list(map(add, a, b))
