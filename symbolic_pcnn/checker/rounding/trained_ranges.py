"""Bounds on the cells of a small trained network, by the planes of `checker/regions/`."""

from __future__ import annotations

import numpy as np
from flint import fmpq_poly

from symbolic_pcnn.checker.fields.unrolling import unrolled
from symbolic_pcnn.checker.network import RationalNetwork
from symbolic_pcnn.checker.regions.arithmetic import OutOfRangeError, fraction
from symbolic_pcnn.checker.regions.network_planes import Prepared
from symbolic_pcnn.checker.regions.parts import Parts
from symbolic_pcnn.checker.regions.polytope_planes import OnPolytopes
from symbolic_pcnn.formulas.enclosures.patches import Sides


def cell_bounds(network: RationalNetwork, box: Sides) -> list[tuple[fmpq_poly, fmpq_poly]]:
    """The least and the greatest values before each ReLU. Empty if floats cannot hold them."""
    d, depth = network.width, len(network.layers)
    flat = unrolled(network, box, [(2 * j + 1, i) for j in range(depth) for i in range(d)])
    cube, cells = Parts.whole(flat), np.arange(flat.size)[-d * depth :]
    owners = np.zeros_like(cells)
    try:
        with np.errstate(all="ignore"):
            planes = OnPolytopes(Prepared(flat, cube.numbers), cube)
            hi, negated = (
                cube.greatest(
                    planes.above(len(flat.layers) - 1, owners, cells, owners + sign).planes, owners
                )
                for sign in (1, -1)
            )
    except OutOfRangeError:
        return []
    ends = np.array([np.maximum(-negated, cube.lo[0, cells]), np.minimum(hi, cube.hi[0, cells])])
    least, most = ([fmpq_poly([*map(fraction, row)]) for row in a] for a in ends.reshape(2, -1, d))
    return list(zip(least, most, strict=True))
