"""All the linear regions of a network, and their simplices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from math import factorial, prod
from operator import or_

from flint import fmpz, fmpz_mat

from symbolic_pcnn.checker.network import RationalNetwork
from symbolic_pcnn.checker.regions.polytope import Polytope, Row
from symbolic_pcnn.checker.regions.relaxation import before_relu
from symbolic_pcnn.enclosures.distance import LinePiece

MAX_INTEGRAL_WORK = 80_000_000

Piece = tuple[Polytope, Row]  # The network equals the row on the polytope.
# Its share of the cube's volume, as a quotient not worth reducing, and its vertices' positions.
Simplex = tuple[tuple[fmpz, fmpz], tuple[int, ...]]


def linear_regions(network: RationalNetwork, cube: Polytope, x: Sequence[Row]) -> Iterator[Piece]:
    pending = [(cube, 0, dict(enumerate(x)))]
    while pending:
        polytope, depth, state = pending.pop()
        if depth == len(network.layers):
            yield polytope, sum((row * network.readout[i] for i, row in state.items()), Row([]))
            continue
        rows = before_relu(network.layers[depth], state, network.width, cube.budget)
        signs = list(map(polytope.signs, rows))
        if {-1, 1} in signs:
            pending += [(half, depth, state) for half in polytope.cut(rows[signs.index({-1, 1})])]
        else:
            alive = {i: row for i, row in enumerate(rows) if 1 in signs[i]}
            pending.append((polytope, depth + 1, alive))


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

    exact = [list(map(fmpz, vertex.exact)) for vertex in vertices]
    for corners in cones(list(range(len(vertices)))):
        points = [exact[i] for i in corners]
        scale = prod((point[0] for point in points), start=fmpz(factorial(n) << n))
        polytope.budget.spend(2 * n * n + scale.bit_length() // 64)
        if size := abs(fmpz_mat(points).det()):
            yield (size, scale), corners
