"""The stage in which a network is still affine, and what the later stages share with it.

The box is scaled to the cube [-1, 1]^d, and every form here is a function on that cube.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.networks.rational import RationalLayer, RationalNetwork

MAX_NUMBER_BITS = 2_000_000
MAX_AFFINE_WORK = 10**11  # Bits of filter, summed over the layers.

Sides = Sequence[tuple[fmpq, fmpq]]


class Form(NamedTuple):
    """`row . x + centre`. The row is a polynomial only so that FLINT does its arithmetic."""

    row: fmpq_poly
    centre: fmpq

    @classmethod
    def on_box(cls, direction: Sequence[fmpq], box: Sides) -> Form:
        pairs = list(zip(direction, box, strict=True))
        centre = sum((a * (lo + hi) / 2 for a, (lo, hi) in pairs), fmpq(0))
        return cls(fmpq_poly([a * (hi - lo) / 2 for a, (lo, hi) in pairs]), centre)

    def range(self) -> tuple[fmpq, fmpq]:
        radius = norm(self.row)
        return self.centre - radius, self.centre + radius

    def line_in(self, y: Form) -> tuple[fmpq, fmpq] | None:
        """The slope and offset with `self = slope * y + offset`, if there are any."""
        last = y.row.degree()
        slope = self.row[last] / y.row[last] if y.row != 0 else fmpq(0)
        return (slope, self.centre - slope * y.centre) if self.row == y.row * slope else None


@dataclass(frozen=True)
class Filtered:
    """The cells `C(filter) u + centre`, where `|u[i]| <= radii[i]`."""

    filter: fmpq_poly
    centre: fmpq_poly
    radii: Sequence[fmpq]

    def before_relu(self, layer: RationalLayer) -> Filtered:
        taps, d = fmpq_poly(list(layer.taps)), len(self.radii)
        bias = fmpq_poly([layer.at.get(i, layer.fill) for i in range(d)])
        centre = _cyclic(taps * self.centre, d) - bias
        return Filtered(_cyclic(taps * self.filter, d), centre, self.radii)

    def bounds(self) -> tuple[fmpq_poly, fmpq_poly]:
        """Each cell's least and greatest value."""
        d, common = len(self.radii), min(self.radii)
        sizes = fmpq_poly([abs(c) for c in self.filter.numer().coeffs()], self.filter.denom())
        # Taking out the common radius leaves no long product to do on a cube.
        spread = _cyclic(sizes * fmpq_poly([r - common for r in self.radii]), d)
        spread += fmpq_poly([1] * d) * (sizes(1) * common)
        return self.centre - spread, self.centre + spread

    def form(self, cell: int) -> Form:
        d = len(self.radii)
        row = [self.filter[(cell - j) % d] * radius for j, radius in enumerate(self.radii)]
        return Form(fmpq_poly(row), self.centre[cell])


def affine_stage(network: RationalNetwork, box: Sides) -> tuple[Filtered, Sequence[RationalLayer]]:
    """The cells before the first ReLU that may act (or the last), and the layers after it."""
    centre = fmpq_poly([(lo + hi) / 2 for lo, hi in box])
    cells, work = Filtered(fmpq_poly([1]), centre, [(hi - lo) / 2 for lo, hi in box]), 0
    for depth, layer in enumerate(network.layers, 1):
        cells = cells.before_relu(layer)
        if depth == len(network.layers) or not all_pass(cells.bounds()[0]):
            break
        work += network.width * require_short(max(map(bits_of, (cells.filter, cells.centre))))
        if work > MAX_AFFINE_WORK:
            raise UndecidedError(f"the affine layers take more than {MAX_AFFINE_WORK:,} bits")
    return cells, network.layers[depth:]


def before_relu(layer: RationalLayer, state: Mapping[int, Any], width: int, flat: Any) -> Any:
    """One layer on cells that are pairs (slope, offset). Absent cells are 0 in, and <= 0 out."""
    cells = range(width) if layer.fill < 0 else layer.at
    result = {i: (flat, -layer.at.get(i, layer.fill)) for i in cells}
    for shift, tap in enumerate(layer.taps):
        for source, (slope, offset) in state.items() if tap else ():
            cell = (source + shift) % width
            old = result.get(cell) or (flat, -layer.fill)
            result[cell] = (old[0] + tap * slope, old[1] + tap * offset)
    return result


def weighted_sum(forms: Mapping[int, Form], weights: Sequence[fmpq]) -> Form:
    row = sum((form.row * weights[i] for i, form in forms.items()), fmpq_poly([]))
    return Form(row, sum((form.centre * weights[i] for i, form in forms.items()), fmpq(0)))


def spread_noise(layer: RationalLayer, noise: Mapping[int, fmpq], width: int) -> dict[int, fmpq]:
    """How far each cell may be off before the ReLU, given how far the inputs may be."""
    result: dict[int, fmpq] = {}
    for shift, tap in enumerate(layer.taps):
        for source, radius in noise.items() if tap else ():
            cell = (source + shift) % width
            result[cell] = result.get(cell, 0) + abs(tap) * radius
            require_short(result[cell].height_bits())
    return result


def blur(lo: fmpq, hi: fmpq) -> tuple[fmpq, fmpq]:
    """The middle and the radius of `relu([lo, hi])`: all that is kept of a cell not followed."""
    lo, hi = max(lo, fmpq(0)), max(hi, fmpq(0))
    return (lo + hi) / 2, (hi - lo) / 2


def all_pass(least: fmpq_poly) -> bool:
    return all(c >= 0 for c in least.numer().coeffs())


def norm(row: fmpq_poly) -> fmpq:
    """The sum of the entries' absolute values."""
    return fmpq(sum(map(abs, row.numer().coeffs())), row.denom())


def dot(a: fmpq_poly, b: fmpq_poly) -> fmpq:
    pairs = zip(a.numer().coeffs(), b.numer().coeffs(), strict=False)
    return fmpq(sum(p * q for p, q in pairs), a.denom() * b.denom())


def on_grid(value: fmpq, bits: int) -> fmpq:
    """The multiple of 2^-bits next below a long number; a short one stays as it is."""
    if require_short(value.height_bits()) <= 2 * bits:
        return value
    return fmpq((value * 2**bits).floor(), 2**bits)


def bits_of(row: fmpq_poly) -> int:
    return max(row.numer().height_bits(), row.denom().bit_length())


def require_short(bits: int) -> int:
    if bits > MAX_NUMBER_BITS:
        raise UndecidedError(f"the network's values grow past {MAX_NUMBER_BITS:,} bits")
    return bits


def _cyclic(product: fmpq_poly, d: int) -> fmpq_poly:
    """A polynomial of degree below 2d, modulo z^d - 1."""
    return product.truncate(d) + product.right_shift(d)
