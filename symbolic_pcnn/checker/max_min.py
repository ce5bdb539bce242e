"""Networks that keep a running maximum or minimum of planes in cell 0 (Theorem C).

One layer kills cell 0 alone. From then on the cells are `C(M) u + o` for a known filter M and
offset o, where `u[0]` is within `error` of a string of planes and each other `u[i]` is within
`drift` of what cell i held then.

Let a later ReLU act on cell 0 alone, with `rho = sum |M[k] / M[0]| < 1` over k >= 1. Before it,
cell 0 is `M[0] (u[0] - p)`, where p is within `rho * drift` of a known plane. The ReLU adds
`M[0] D` to the cell, where D takes `u[0]` to `max(u[0], p)`, or to the minimum if `M[0] < 0`.
That adds `D n` to u, where n inverts `M / M[0]`. By the Neumann series, `|n[i]| <= rho / (1 - rho)`
for i >= 1, and `|n[0] - 1|` is at most rho times that.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from flint import arb, fmpq, fmpq_poly

from symbolic_pcnn.algebra.cyclic import wrap
from symbolic_pcnn.checker.affine import (
    Filtered,
    Form,
    all_pass,
    bits_of,
    norm,
    on_grid,
    require_short,
)
from symbolic_pcnn.checker.curve import Curve
from symbolic_pcnn.checker.one_form import Graph
from symbolic_pcnn.enclosures.intervals import is_finite, round_up
from symbolic_pcnn.enclosures.sup_norm import Progress
from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.networks.rational import RationalLayer

MAX_STRING_CELLS = 4_000_000  # Summed over the layers. A cell counts once more for each 4096 bits.
_ZERO, _ONE = fmpq(0), fmpq(1)


class String(NamedTuple):
    """Start at the first plane; take the max (+1) or min (-1) with each next one.

    The network is within `slack` of the result.
    """

    planes: list[tuple[int, Form]]
    slack: fmpq

    @classmethod
    def of_line(cls, graph: Graph) -> String:
        slope, offset = _only_line(graph.pieces)
        plane = Form(graph.form.row * slope, graph.form.centre * slope + offset)
        return cls([(1, plane)], graph.slack)


def starts_string(cells: Filtered) -> bool:
    least, greatest = cells.bounds()
    return greatest[0] <= 0 and all_pass(least.right_shift(1))


def follow_string(
    start: Filtered,
    layers: Sequence[RationalLayer],
    readout: Sequence[fmpq],
    bits: int,
    progress: Progress | None,
) -> String:
    d, work, reach = len(readout), 0, start.bounds()[1] - start.centre
    radii = [_short(reach[i]) for i in range(1, d)]
    cells = Filtered(fmpq_poly([1]), start.centre - start.centre[0], [_ZERO, *radii])
    planes = [(1, Form(fmpq_poly([]), _ZERO))]
    size = error = drift = _ZERO  # `size` bounds the string.
    for done, layer in enumerate(layers):
        if progress and done % 64 == 0:
            progress("following the layers", done, len(layers))
        cells = cells.before_relu(layer)
        work += d * (1 + require_short(max(map(bits_of, (cells.filter, cells.centre)))) // 4096)
        if max(work, d * len(layers)) > MAX_STRING_CELLS:
            raise UndecidedError(f"following its string takes over {MAX_STRING_CELLS:,} cells")
        least, greatest = cells.bounds()
        if all_pass(least):
            continue
        is_last = all_pass(-greatest.right_shift(1))
        cells, moved = _rounded(cells, bits)
        lead = cells.filter[0]
        if 2 * abs(lead) <= norm(cells.filter) or not (is_last or all_pass(least.right_shift(1))):
            raise UndecidedError(
                "its ReLUs act on several linear forms, and not as a max-min string"
            )
        rho = norm(cells.filter) / abs(lead) - 1
        moved /= abs(lead) * (1 - rho)  # Rounding the cells is the same as moving u by this much.
        error, drift = error + moved, drift + moved
        others = wrap((cells.filter - lead) * start.filter, d)
        plane = Filtered(-others / lead, -cells.centre / lead, start.radii).form(0)
        planes.append((1 if lead > 0 else -1, plane))
        height = abs(plane.centre) + norm(plane.row)
        step = size + error + height + rho * drift  # Bounds |D|.
        if is_last:
            # Only cell 0 is left, and it holds `lead * (string - plane)`.
            curve = Curve(_ZERO, _short(abs(lead) * step), {0: (_ONE, _ZERO)}, {}, bits)
            pieces, slack = curve.output(layers[done + 1 :], readout, None)
            slope, offset = _only_line(pieces)
            slack += abs(slope * lead) * (error + rho * drift)
            return String(_rescaled(planes, slope * lead, offset), slack)
        error = _short(max(error, rho * drift) + step * rho**2 / (1 - rho))
        drift = _short(drift + step * rho / (1 - rho))
        size = _short(max(size, height))
        cells = replace(cells, radii=[size + error, *(radius + drift for radius in radii)])
    raise UndecidedError("no layer singles out cell 0, as the end of a max-min string does")


def _rounded(cells: Filtered, bits: int) -> tuple[Filtered, fmpq]:
    """Cells with shorter numbers, and the most by which any cell has moved."""
    taps, centre = (
        fmpq_poly([on_grid(c, bits) for c in row.coeffs()]) for row in (cells.filter, cells.centre)
    )
    moved = norm(cells.filter - taps) * max(cells.radii) + norm(cells.centre - centre)
    return Filtered(taps, centre, cells.radii), moved


def _rescaled(planes: list[tuple[int, Form]], scale: fmpq, offset: fmpq) -> list[tuple[int, Form]]:
    """The planes of `scale * (string - last plane) + offset`."""
    last, turn = planes[-1][1], -1 if scale < 0 else 1
    return [
        (sign * turn, Form((row - last.row) * scale, (centre - last.centre) * scale + offset))
        for sign, (row, centre) in planes
    ]


def _only_line(pieces: Sequence[tuple[fmpq, fmpq, fmpq, fmpq]]) -> tuple[fmpq, fmpq]:
    if any(piece[2:] != pieces[0][2:] for piece in pieces):
        raise UndecidedError("it is neither a max-min string nor a function of the target's form")
    return pieces[0][2:]


def _short(bound: fmpq) -> fmpq:
    if not is_finite(bound := round_up(arb(bound))):
        raise UndecidedError("the bounds on its cells grow beyond any use")
    return bound
