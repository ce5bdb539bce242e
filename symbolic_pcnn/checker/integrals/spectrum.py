"""A network's Fourier coefficients on the unit cube, as sums over simplices.

If z is affine, with the values z0, ..., zn at a simplex's vertices, the mean of `exp(z)` times the
i-th barycentric coordinate is n! times the divided difference `exp[z0, ..., zn, zi]` (Hermite and
Genocchi). The network is the sum of those coordinates, weighted by its values at the vertices.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import factorial

from flint import acb, arb, fmpq

from symbolic_pcnn.checker.integrals.pieces import (
    MAX_INTEGRAL_WORK,
    Simplex,
    linear_regions,
    simplices,
)
from symbolic_pcnn.checker.network import RationalNetwork
from symbolic_pcnn.checker.regions.polytope import Budget, Polytope, Row

MAX_SIMPLICES = 300_000


class Spectrum:
    def __init__(self, network: RationalNetwork) -> None:
        unit_cube = [(fmpq(0), fmpq(1))] * network.width
        cube, self._x = Polytope.of_box(unit_cube, Budget(MAX_INTEGRAL_WORK))
        self._regions = []
        for polytope, row in linear_regions(network, cube, self._x):
            if row:
                found = []
                for simplex in simplices(polytope):
                    cube.budget.spend(MAX_INTEGRAL_WORK // MAX_SIMPLICES)
                    found.append(simplex)
                self._regions.append((polytope.vertices, polytope.values(row), found))

    def coefficient(self, k: Sequence[int]) -> acb:
        """The integral of `network(x) exp(-2 pi i k . x)`, at the working precision."""
        phase = sum((x * entry for x, entry in zip(self._x, k, strict=True)), Row([]))
        parts = (
            _over_region([vertex.value(phase) for vertex in vertices], heights, found)
            for vertices, heights, found in self._regions
        )
        return sum(parts, acb(0)) * factorial(len(k))


def _over_region(phases: list[fmpq], heights: list[fmpq], found: list[Simplex]) -> acb:
    nodes = sorted(phases)
    ranks, values = list(map(nodes.index, phases)), list(map(arb, heights))

    @cache
    def gap(first: int, last: int) -> acb:
        return acb(0, -2 * arb.pi() * (nodes[last] - nodes[first]))

    @cache
    def difference(*at: int) -> acb:
        if at[0] == at[-1]:
            return acb(-2 * nodes[at[0]]).exp_pi_i() / factorial(len(at) - 1)
        return (difference(*at[1:]) - difference(*at[:-1])) / gap(at[0], at[-1])

    total = acb(0)
    for (size, scale), corners in found:
        at = [ranks[i] for i in corners]
        mean = sum(values[i] * difference(*sorted([*at, ranks[i]])) for i in corners)
        total += mean * size / scale
    return total
