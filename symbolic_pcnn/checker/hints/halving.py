"""For boxes whose error bound is too high: where the error may peak, and how to halve them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from symbolic_pcnn.checker.hints.branching import cells_at, likeliest
from symbolic_pcnn.checker.hints.cuts import FINEST, Array, Span

_BOLDNESS = 1.1  # Halvings are to remove so much of a box's excess, as the blames overstate it.
_TARGET_WEIGHT = 1.4  # Against the cells' noise, which cancels in part.
_MOST_PIECES = 8
_SMALL_BATCH = 150  # So few boxes cost little more than one does.


class ByAxes:
    """The target's blame on boxes: for each coefficient of a plane, a share of its radius."""

    @staticmethod
    def halving(spans: Sequence[Span]) -> Array:
        return sum(abs(s.plane) / (s.hi - s.lo + 1e-200)[:, None] for s in spans) * (2 / len(spans))

    @staticmethod
    def at_zero(span: Span) -> Array:
        return ByAxes.halving([span])

    @staticmethod
    def blamed(terms: Sequence[tuple[Array, Array]], gap: Array, cut: Array) -> Array:
        blames = [(abs(weight) * blame.T).T for weight, blame in terms if blame is not None]
        blames += [] if cut is None else [gap[:, None] * cut]
        return sum(blames[1:], blames[0]) if blames else None

    @staticmethod
    def at_jump(blame: Array, *_: Any) -> Array:
        return blame

    beside_jump = at_jump

    @staticmethod
    def when_lost(blame: Array, variables: Sequence[Span], is_lost: Array) -> Array:
        return ByAxes.halving(variables) if variables else None


class BoxAdvice:
    """It follows each box's worst error, among the requests that `bound_errors` has answered."""

    def __init__(self, boxes: Any, network: Any, targets: Sequence[Any], errors: Any) -> None:
        self._boxes, self._network, self._targets, self._errors = boxes, network, targets, errors
        each, sides = np.arange(len(boxes)), boxes.uppers.argmax(axis=1)
        self._uppers, self._requests = boxes.uppers[each, sides], errors.requests[each, sides]
        self._outputs = sides % len(targets)

    def points(self, level: float) -> Iterator[tuple[Array, Any]]:
        """Points of the cube, each with the most that its error may be."""
        some = np.flatnonzero(self._uppers > level)
        way = np.copysign(1, self._errors.planes[self._requests[some], 1:])
        peaks = self._boxes.middle[some] + way * self._boxes.radius[some]
        values = cells_at(self._network.layers, peaks)[-1][
            np.arange(len(some)), self._outputs[some]
        ]
        plane, radius, is_lost = (self._own([t[i] for t in self._targets], some) for i in range(3))
        errors = abs(values - plane[:, 0] - np.einsum("kj,kj->k", plane[:, 1:], peaks))
        return likeliest(peaks, errors, radius, is_lost.any())

    def halvings(self, is_open: Array, level: float) -> Array | None:
        """How often to halve each open box along each axis, or None if that no longer helps."""
        some = np.flatnonzero(is_open)
        (scores, rounding), uppers = self._blames_of_cells(some), self._uppers[some]
        scores += self._blames_of_target(some) * _TARGET_WEIGHT
        finest = FINEST * uppers.clip(max=1e50) + 1e-100 + rounding
        if (scores.sum(axis=1) < finest).any() or self._boxes.radius[some].min() < FINEST:
            return None
        times, each = np.zeros(scores.shape, int), np.arange(len(some))
        excess, pieces, is_halved = (uppers - level) * _BOLDNESS, np.ones_like(each), each >= 0
        while True:
            axes = scores.argmax(axis=1)
            gains = scores[each, axes] * is_halved
            times[each, axes] += is_halved
            scores[each, axes] -= gains / 2
            excess, pieces = excess - gains, pieces << is_halved
            if not (is_halved := (excess > 0) & (pieces < _MOST_PIECES)).any():
                if pieces.sum() >= _SMALL_BATCH:
                    return times
                is_halved = ~is_halved

    def _own(self, values: Sequence[Array], some: Array) -> Array:
        """From a value for each output, that of these boxes' worst."""
        return np.array(values)[self._outputs[some], some]

    def _blames_of_target(self, some: Array) -> Array:
        blames = [t.plane * 0 if t.blame is None else t.blame for t in self._targets]
        # A radius that no axis is blamed for may still shrink, and a lost box has no other guide.
        rest = self._own([np.where(t.is_lost, 1e50, t.radius * 1e-9) for t in self._targets], some)
        return (self._own(blames, some)[:, 1:] + rest[:, None]) * self._boxes.radius[some]

    def _blames_of_cells(self, some: Array) -> tuple[Array, Array]:
        """Each cell's noise, blamed on the axes that move it; and what rounding costs."""
        if not (steering := self._network.steering):
            return self._boxes.radius[some] * 0, 0
        requests, layers = self._requests[some], range(len(steering))
        weights = abs(np.hstack([self._errors.weights[j][requests] for j in layers]))
        spreads = np.concatenate([own.take(some, 1) for own, _, _ in steering], axis=2)
        noises = np.hstack([noise[some] for _, noise, _ in steering])
        margins, widths = zip(*((margin, len(a.T)) for _, a, margin in steering), strict=True)
        shares = weights * noises / (spreads.sum(axis=0) + 1e-200)
        return np.einsum("akc,kc->ka", spreads, shares), weights @ np.repeat(margins, widths)
