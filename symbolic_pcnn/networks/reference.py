"""A certificate's network and target at sample points, far more precisely than floats."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from flint import arb, fmpq

from symbolic_pcnn.enclosures.balls import BallFunction
from symbolic_pcnn.exact import to_fmpq
from symbolic_pcnn.networks import forward
from symbolic_pcnn.precision import precision

if TYPE_CHECKING:
    from symbolic_pcnn.networks.certificate import Certificate

REFERENCE_BITS = 1024
_AFFORDABLE_LAYERS = 100_000  # A second or two of work.


def affordable_points(certificate: Certificate, most: int) -> int:
    network = certificate.network
    # About d layers, or all of them for several directions, keep every cell alive.
    dense = network.depth if len(certificate.target.directions) > 1 else network.width
    return max(
        32, min(most, _AFFORDABLE_LAYERS // (1 + network.depth + dense * network.width // 4))
    )


def float_box(certificate: Certificate) -> tuple[np.ndarray, np.ndarray]:
    lo, hi = np.array([[float(end) for end in ends] for ends in certificate.box]).T
    return lo, hi


def across_the_box(certificate: Certificate, direction: np.ndarray, count: int) -> np.ndarray:
    """Points on the diagonal along which `direction . x` runs through its whole range."""
    lo, hi = float_box(certificate)
    return np.linspace(np.where(direction < 0, hi, lo), np.where(direction < 0, lo, hi), count)


def reference_values(certificate: Certificate, points: np.ndarray) -> list[tuple[arb, arb]]:
    """The network's output and its error, at the point of the box nearest to each given one."""
    with precision(REFERENCE_BITS):
        return list(_values(certificate, points))


def _values(certificate: Certificate, points: np.ndarray) -> Iterator[tuple[arb, arb]]:
    network, ridge = certificate.network, certificate.target
    layers = forward.converted(network.layers, lambda weight: arb(to_fmpq(weight)).mid())
    readout = [arb(to_fmpq(weight)) for weight in network.readout]
    profile = BallFunction(ridge.profile.expr, ridge.symbols)
    box, rows = (
        [[*map(to_fmpq, row)] for row in part] for part in (certificate.box, ridge.directions)
    )
    for point in points:
        x = [min(max(to_fmpq(a), lo), hi) for a, (lo, hi) in zip(point, box, strict=True)]
        output = arb(forward.output(layers, readout, [*map(arb, x)], _relu))
        forms = (sum((a * b for a, b in zip(row, x, strict=True)), fmpq(0)) for row in rows)
        yield output, output - profile(*map(arb, forms))


def _relu(value: arb) -> arb:
    return forward.clip(value.mid())
