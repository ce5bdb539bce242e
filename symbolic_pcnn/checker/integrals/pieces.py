"""All the linear regions of a network, and their simplices."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from math import factorial
from operator import or_

from flint import arb, ctx, fmpz, fmpz_mat

from symbolic_pcnn.checker.budget import Budget
from symbolic_pcnn.checker.integrals.polytope import Polytope, Row
from symbolic_pcnn.checker.network import RationalNetwork, Weights, convolved
from symbolic_pcnn.enclosures.distance import LinePiece

MAX_INTEGRAL_WORK = 80_000_000

Piece = tuple[Polytope, Row]  # The network equals the row on the polytope.
Simplex = tuple[arb, tuple[int, ...]]  # Its share of the cube's volume, and its vertices' numbers.


class Sieve:
    """Picks tiny polytopes to leave out, of about this volume in all. Any choice is sound."""

    def __init__(self, volume: arb) -> None:
        self._left = volume

    def keeps(self, polytope: Polytope) -> bool:
        n, points = polytope.dimension, fmpz_mat(_rounded(polytope, 24))
        spread = arb((points.transpose() * points).det()).sqrt()
        guess = spread / (factorial(n) << n + 24 * (n + 1))
        if not guess * 500 < self._left:
            return True
        self._left -= guess
        return False


def linear_regions(
    network: RationalNetwork, cube: Polytope, x: Sequence[Row], sieve: Sieve | None = None
) -> Iterator[Piece]:
    pending = [(cube, 0, dict(enumerate(x)))]
    while pending:
        polytope, depth, state = pending.pop()
        if depth == len(network.layers):
            yield polytope, sum((row * network.readout[i] for i, row in state.items()), Row([]))
            continue
        rows = _sums(network.layers[depth], state, network.width, cube.budget)
        signs = list(map(polytope.signs, rows))
        if {-1, 1} in signs:
            halves = polytope.cut(rows[signs.index({-1, 1})])
            pending += [(half, depth, state) for half in halves if not sieve or sieve.keeps(half)]
        else:
            alive = {i: row for i, row in enumerate(rows) if 1 in signs[i]}
            pending.append((polytope, depth + 1, alive))


def _sums(layer: Weights, state: Mapping[int, Row], width: int, budget: Budget) -> list[Row]:
    bits = sum(len(row) * (64 + row.numer().height_bits()) for row in state.values())
    budget.spend(10 * width + len(layer.taps) * (4 * len(state) + bits // 2048))
    sums = convolved(layer.taps, state, width)
    return [sums.get(i, Row([])) - layer.bias(i) for i in range(width)]


def slabs(lines: Sequence[LinePiece], cube: Polytope, t: Row) -> Iterator[Piece]:
    """The regions of a function of t alone, whose pieces cover the range of t in order."""
    for line in lines:
        signs = cube.signs(t - line.hi)
        if 1 not in signs:
            yield cube, t * line.slope + line.offset
            return
        if -1 in signs:
            slab, cube = cube.cut(t - line.hi)
            yield slab, t * line.slope + line.offset


def simplices(polytope: Polytope) -> Iterator[Simplex]:
    """A face is covered by the cones from its first vertex over the facets that miss it."""
    vertices, n = polytope.vertices, polytope.dimension

    def cones(face: list[int]) -> Iterator[tuple[int, ...]]:
        if len(face) == 1:
            yield (face[0],)
        facets = reduce(or_, (vertices[i].facets for i in face)) & ~vertices[face[0]].facets
        while facet := facets & -facets:
            facets -= facet
            for base in cones([i for i in face if vertices[i].facets & facet]):
                yield face[0], *base

    # Coordinates are rounded down to the working precision, which moves each of a determinant's
    # (n + 1)! products by n 2^-bits at most.
    bits = ctx.prec
    points = _rounded(polytope, bits)
    rounding = arb(0, factorial(n + 1) * n << bits * n)
    scale = arb(factorial(n) << n + bits * (n + 1))
    for corners in cones(list(range(len(vertices)))):
        polytope.budget.spend(n * n)
        yield (abs(fmpz_mat([points[i] for i in corners]).det()) + rounding) / scale, corners


def _rounded(polytope: Polytope, bits: int) -> list[list[fmpz]]:
    """Each vertex, with a 1 in front, times 2^bits and rounded down."""
    return [[fmpz((c << bits) // v.exact[0]) for c in v.exact] for v in polytope.vertices]
