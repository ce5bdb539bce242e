"""`Relaxation.network` in whole numbers of 2^-50, which is many times faster than in fractions.

A row is one long integer, with a lane of 128 bits for each entry, so that one product scales all
entries. Each true value is within `error` of its row, and that pays for every rounding.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from struct import Struct

from flint import fmpq

from symbolic_pcnn.checker.network import RationalNetwork, Weights, convolved
from symbolic_pcnn.checker.regions.polytope import Polytope, Row

BITS = 50
_SLOPE_BITS = 6  # After a ReLU the unit is finer by this, so that slopes need no rounding.
_SHIFT = BITS + _SLOPE_BITS
_LANE = 128
_SETTLED = 2**12  # A kink within this share of an end of its range is not worth a new look.
_COARSE = 2**14  # Nor is a result of use if rounding takes more than this share of it.

Bounds = Mapping[int, tuple[int, int]]  # On cells, by their numbers.


class OutOfRangeError(Exception):
    """The network's values are too large or too small for this arithmetic."""


class FixedPointNetwork:
    def __init__(self, network: RationalNetwork, x: Sequence[Row]) -> None:
        self._layers = [layer.converted(fixed) for layer in network.layers]
        self._readout = list(map(fixed, network.readout))
        self._x = [list(map(fixed, row.coeffs())) for row in x]

    def on(self, polytope: Polytope, known: Bounds) -> tuple[Row, list[Row], Bounds]:
        """The output with its noise, a cut for each noise symbol, and bounds before the ReLUs.

        `known` is from any larger polytope. The last symbol stands for the rounding.
        """
        size, width, bounds = polytope.dimension + 1, len(self._x), dict(known)
        cuts: list[Row] = []
        state = {i: _packed(row) << _SLOPE_BITS for i, row in enumerate(self._x)}
        error, top = size, max(sum(map(abs, row)) for row in self._x)
        ranges = dict.fromkeys(state, (-top - error, top + error))
        for depth, layer in enumerate(self._layers):
            count = size + len(cuts)
            polytope.budget.spend(width * (1 + len(layer.taps) * (16 + count) // 128))
            error = error_of_sum(layer.taps, [layer.fill, *layer.at.values()], top, error, count)
            sums, plain = convolved(layer.taps, state, width), plain_bounds(layer, ranges, width)
            state, ranges, top = {}, {}, 0
            for i in range(width):
                lo, hi = plain[i][0] - error, plain[i][1] + error
                least, most = bounds.get(depth * width + i, (lo, hi))
                lo, hi = max(lo, least), min(hi, most)
                if hi <= 0:
                    continue
                row, entries = _rounded(sums.get(i, 0) - (layer.bias(i) << _SHIFT), count)
                noise = sum(map(abs, entries[size:]))
                if not known or min(-lo, hi) * _SETTLED > hi - lo:
                    least, most = polytope.whole_span(entries[:size])
                    lo, hi = max(lo, least - noise - error), min(hi, most + noise + error)
                bounds[depth * width + i] = lo, hi
                if hi <= 0:
                    continue
                slope, radius = relu_line(lo, hi)
                state[i], ranges[i] = slope * row, (max(lo, 0), hi)
                if radius:
                    state[i] += radius + (radius << _LANE * (size + len(cuts)))
                    cuts.append(Row(list(entries)))
                top = max(top, sum(map(abs, entries[:size])) + noise + radius)
        count = size + len(cuts)
        error = error_of_sum(self._readout, [0], top, error, count)
        _, entries = _rounded(sum(row * self._readout[i] for i, row in state.items()), count)
        if error * _COARSE > sum(map(abs, entries)):
            raise OutOfRangeError
        return Row([*entries, error]) / 2**BITS, [*cuts, Row([])], bounds


def fixed(value: fmpq) -> int:
    return int((value * 2**BITS).floor())


def plain_bounds(layer: Weights, ranges: Bounds, width: int) -> list[tuple[int, int]]:
    """Interval arithmetic, but for rounding. Unlike a row, it knows that no cell is negative."""
    middles = convolved(layer.taps, {i: lo + hi for i, (lo, hi) in ranges.items()}, width)
    radii = convolved(map(abs, layer.taps), {i: hi - lo for i, (lo, hi) in ranges.items()}, width)
    found = []
    for i in range(width):
        middle, radius = middles.get(i, 0) - (layer.bias(i) << BITS + 1), radii.get(i, 0)
        found.append((middle - radius >> BITS + 1, middle + radius >> BITS + 1))
    return found


def relu_line(lo: int, hi: int) -> tuple[int, int]:
    """On [lo, hi], with hi > 0, `64 relu(z) - slope z` lies between 0 and twice the radius."""
    one = 1 << _SLOPE_BITS
    if lo >= 0:
        return one, 0
    slope = (2 * one * hi // (hi - lo) + 1) // 2
    return slope, (max(-slope * lo, (one - slope) * hi) + 1) // 2


def error_of_sum(
    weights: Sequence[int], biases: Sequence[int], top: int, error: int, count: int
) -> int:
    """For a weighted sum of rows less a bias. Raises unless its entries fit in 64 bits.

    Each row has `count` entries, whose sizes add up to `top` at most, and this error.
    """
    gain = sum(map(abs, weights))
    if (gain * top >> BITS) + max(map(abs, biases)) >= 2**62:
        raise OutOfRangeError
    inherited, of_weights = gain * error, len(weights) * (top + error)
    # One unit each for this shift, for the bias, and for every entry of the sum.
    return (inherited + of_weights >> BITS) + 2 + count


def _packed(entries: Sequence[int]) -> int:
    return sum(entry << _LANE * j for j, entry in enumerate(entries))


def _rounded(total: int, count: int) -> tuple[int, tuple[int, ...]]:
    """Each entry shifted down to the unit 2^-BITS: as a row, and one by one."""
    lift, shifted_lift, mask, words = _lanes(count)
    lifted = (total + shifted_lift) >> _SHIFT & mask  # Lifted, no lane borrows from the next.
    return lifted - lift, words.unpack((lifted ^ lift).to_bytes(words.size, "little"))


@lru_cache(maxsize=512)
def _lanes(count: int) -> tuple[int, int, int, Struct]:
    lift = _packed([2**63] * count)
    return lift, lift << _SHIFT, _packed([2**64 - 1] * count), Struct("<" + "q8x" * count)
