"""The exact output of layers whose cells are all functions of one number y.

As y runs over an interval, the state runs along a polygonal curve. A layer maps each segment
of the curve to a segment, and its ReLUs cut some of them. Segments that come to lie on one
line are merged, since later layers treat them alike. A running sum with thousands of pieces is
therefore a single segment, and the work is linear in the depth. The cuts and merges are
recorded, and followed once at the end to get the output's pieces.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from flint import arb, fmpq

from symbolic_pcnn.checker.affine import before_relu, blur, on_grid, spread_noise
from symbolic_pcnn.enclosures.intervals import is_finite, round_up
from symbolic_pcnn.enclosures.sup_norm import Piece, Progress
from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.networks.rational import RationalLayer

MAX_CURVE_WORK = 1_000_000  # Live cells of all segments, summed over the layers.
MAX_EXTRA_PIECES = 100_000
_ALLOWED_PER_LAYER = 20  # On top of both limits.
_ZERO, _ONE = fmpq(0), fmpq(1)

Line = tuple[fmpq, fmpq]  # slope, offset


@dataclass(eq=False, slots=True)
class _Segment:
    """The states `slope * v + offset`, cell by cell, for v in [lo, hi]."""

    lo: fmpq
    hi: fmpq
    cells: dict[int, Line]
    index: int  # Segments name each other by index: older ones have smaller indices.
    parts: Sequence[tuple[int, fmpq, fmpq]] = ()  # What it was cut into, and for which v.
    merged: tuple[int, Line] | None = None  # The segment it joined, and that one's v.


class Curve:
    """Follows cells `slope * y + offset`, given before their ReLU, for y in [lo, hi].

    A cell in `noise` also depends on something else, and is known only to within that radius.
    Numbers that outgrow `2 * bits` are rounded, and the effect of that is bounded.
    """

    def __init__(
        self, lo: fmpq, hi: fmpq, cells: dict[int, Line], noise: Mapping[int, fmpq], bits: int
    ) -> None:
        self._all: list[_Segment] = []
        self._live = [self._new(lo, hi, cells)]
        self._lo, self._hi, self._noise, self._bits = lo, hi, dict(noise), bits
        self._drift = arb(0)  # How far rounding has moved any cell.
        self._work = self._depth = 0

    def output(
        self, layers: Sequence[RationalLayer], readout: Sequence[fmpq], progress: Progress | None
    ) -> tuple[list[Piece], fmpq]:
        """Pieces in y, and a slack. The slack also covers all the jumps that rounding leaves."""
        self._depth, width = len(layers), len(readout)
        self._relu()
        for done, layer in enumerate(layers):
            if progress and done % 256 == 0:
                progress("following the layers", done, len(layers))
            for segment in self._live:
                segment.cells = before_relu(layer, segment.cells, width, _ZERO)
            self._noise = spread_noise(layer, self._noise, width)
            self._drift *= sum(map(abs, layer.taps))
            self._relu()
        pieces = list(self._pieces(readout))
        drift = round_up(self._drift * sum(map(abs, readout)) * (2 * len(pieces) + 1))
        if not is_finite(drift):
            raise UndecidedError("the network magnifies rounding beyond any useful bound")
        return pieces, drift + sum(abs(readout[i]) * radius for i, radius in self._noise.items())

    def _new(self, lo: fmpq, hi: fmpq, cells: dict[int, Line]) -> _Segment:
        self._all.append(_Segment(lo, hi, cells, len(self._all)))
        return self._all[-1]

    def _relu(self) -> None:
        for cell, radius in list(self._noise.items()):
            lines = [(s, s.cells[cell]) for s in self._live]
            ends = [slope * v + offset for s, (slope, offset) in lines for v in (s.lo, s.hi)]
            middle, self._noise[cell] = blur(min(ends) - radius, max(ends) + radius)
            for segment in self._live:
                segment.cells[cell] = (_ZERO, middle)
            if not self._noise[cell]:
                del self._noise[cell]
        parts = [part for segment in self._live for part in self._cut(segment)]
        self._drift += max(map(self._shorten, parts))
        lines_seen: dict[str, _Segment] = {}
        for segment in sorted(map(self._with_slope, parts), key=lambda s: s.index):
            self._merge(segment, lines_seen)
        self._live = list(lines_seen.values())

    def _cut(self, segment: _Segment) -> list[_Segment]:
        """The segment after the ReLU: itself, or its parts if some cell changes sign on it."""
        lo, hi, cells = segment.lo, segment.hi, segment.cells
        zeros = [-offset / slope for slope, offset in cells.values() if slope]
        knots = sorted(v for v in zeros if lo < v < hi)
        self._work += (len(cells) + 1) * (len(knots) + 1)
        if self._work > MAX_CURVE_WORK + _ALLOWED_PER_LAYER * self._depth:
            raise UndecidedError(f"the network has too many pieces: {MAX_CURVE_WORK:,} steps")
        parts = [segment]
        if knots:
            parts = [self._new(a, b, cells) for a, b in pairwise([lo, *knots, hi]) if a < b]
            segment.parts, segment.cells = [(p.index, p.lo, p.hi) for p in parts], {}
        for part in parts:
            middle = (part.lo + part.hi) / 2
            part.cells = {i: line for i, line in cells.items() if line[0] * middle + line[1] > 0}
        return parts

    def _shorten(self, segment: _Segment) -> fmpq:
        """Rounds long numbers, and returns the most that this moves a cell."""
        moved = _ZERO
        for cell, line in segment.cells.items():
            slope, offset = on_grid(line[0], self._bits), on_grid(line[1], self._bits)
            if (slope, offset) != line:
                segment.cells[cell] = slope, offset
                reach = max(abs(segment.lo), abs(segment.hi))
                moved = max(moved, (line[0] - slope) * reach + line[1] - offset)
        return moved

    def _with_slope(self, segment: _Segment) -> _Segment:
        """A constant state becomes a segment of length 0, so that it too lies on a line."""
        if any(slope for slope, _ in segment.cells.values()):
            return segment
        cell = min(segment.cells, default=0)
        value = segment.cells.get(cell, (_ZERO, _ZERO))[1]
        point = self._new(value, value, {**segment.cells, cell: (_ONE, _ZERO)})
        segment.merged, segment.cells = (point.index, (_ZERO, value)), {}
        return point

    def _merge(self, segment: _Segment, lines_seen: dict[str, _Segment]) -> None:
        """Extends the oldest segment on the same line to hold this one."""
        cells = segment.cells
        pivot = min(i for i, (slope, _) in cells.items() if slope)
        slope, offset = cells[pivot]
        # Every other cell as a function of the pivot cell names the line.
        others = [
            (i, a / slope, b - a / slope * offset) for i, (a, b) in cells.items() if i != pivot
        ]
        host = lines_seen.setdefault(repr((pivot, sorted(others))), segment)
        if host is not segment:
            host_slope, host_offset = host.cells[pivot]
            scale, shift = slope / host_slope, (offset - host_offset) / host_slope
            ends = (scale * segment.lo + shift, scale * segment.hi + shift)
            host.lo, host.hi = min(host.lo, *ends), max(host.hi, *ends)
            segment.merged, segment.cells = (host.index, (scale, shift)), {}

    def _pieces(self, readout: Sequence[fmpq]) -> Iterator[Piece]:
        """Follows y from left to right. In each `piece`, the line gives the segment's v."""
        pending = [(0, Piece(self._lo, self._hi, _ONE, _ZERO))]
        limit = MAX_EXTRA_PIECES + _ALLOWED_PER_LAYER * self._depth
        for _ in range(4 * limit):
            if not pending:
                return
            index, (lo, hi, scale, shift) = pending.pop()
            segment = self._all[index]
            if segment.merged:
                host, (a, b) = segment.merged
                pending.append((host, Piece(lo, hi, a * scale, a * shift + b)))
            elif segment.parts and (lo == hi or not scale):
                part = next(i for i, a, b in segment.parts if a <= scale * lo + shift <= b)
                pending.append((part, Piece(lo, hi, scale, shift)))
            elif segment.parts:
                for part, *ends in reversed(segment.parts) if scale > 0 else segment.parts:
                    a, b = sorted((v - shift) / scale for v in ends)
                    if max(a, lo) < min(b, hi):
                        pending.append((part, Piece(max(a, lo), min(b, hi), scale, shift)))
            else:
                a = sum((readout[i] * line[0] for i, line in segment.cells.items()), _ZERO)
                b = sum((readout[i] * line[1] for i, line in segment.cells.items()), _ZERO)
                yield Piece(lo, hi, a * scale, a * shift + b)
        raise UndecidedError(f"the network has too many pieces: about {limit:,} are followed")
