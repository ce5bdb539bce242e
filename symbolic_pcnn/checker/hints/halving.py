"""For boxes whose error bound is too high: where the error may peak, and how to halve them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from symbolic_pcnn.checker.hints.branching import cells_at, likeliest
from symbolic_pcnn.checker.hints.cuts import FINEST, Array, Span

_PEAKS = 128  # Evaluating the network at more of them costs more than it finds.
_BOLDNESS = 0.75  # Halvings are to remove this share of the excess, as some halves need less.
_MOST_PIECES = 8
_SMALL_BATCH = 100  # So few boxes cost little more than one does.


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
    """It follows the worst error of each box that is above the level."""

    def __init__(self, boxes: Any, network: Any, targets: Any, errors: Any, level: float) -> None:
        self._places = np.flatnonzero((boxes.uppers > level).any(axis=1))
        self._boxes, self._layers = boxes[self._places], network.layers
        sides = self._boxes.uppers.argmax(axis=1)
        requests = errors.requests[self._places, sides]
        self._planes, self._outputs = errors.planes[requests], sides % len(targets)
        found = [(*t[:3], t.plane * 0 if t.blame is None else t.blame) for t in targets]
        self._plane, self._radius, self._is_lost, blames = (
            np.array(values)[self._outputs, self._places] for values in zip(*found, strict=True)
        )
        own = np.where(self._is_lost[:, None], 1e50, blames[:, 1:] + 1e-9 * self._radius[:, None])
        self._scores, self._rounding = own * self._boxes.radius, np.zeros(len(sides))
        if network.steering:
            self._blame_cells(network.steering, errors.weights, requests)

    def _blame_cells(self, steering: Any, weights: Any, requests: Array) -> None:
        """The noise between a cell's lines is blamed on the axes that move that cell."""
        spreads = np.concatenate([some.take(self._places, 1) for some, _, _ in steering], axis=2)
        noises = np.hstack([noise[self._places] for _, noise, _ in steering])
        weights = abs(np.hstack([weights[j][requests] for j in range(len(steering))]))
        shares = weights * noises / (spreads.sum(axis=0) + 1e-200)
        self._scores += np.einsum("akc,kc->ka", spreads, shares)
        margins, widths = zip(*((margin, len(a.T)) for _, a, margin in steering), strict=True)
        self._rounding = weights @ np.repeat(margins, widths)

    def points(self) -> Iterator[tuple[Array, Any]]:
        """Points of the cube, each with the most that its error may be."""
        promise = self._boxes.uppers.max(axis=1) - self._scores.sum(axis=1)
        some = np.argsort(-promise)[:_PEAKS]
        boxes, plane = self._boxes[some], self._plane[some]
        peaks = boxes.middle + np.where(self._planes[some, 1:] > 0, boxes.radius, -boxes.radius)
        values = cells_at(self._layers, peaks)[-1][np.arange(len(some)), self._outputs[some]]
        errors = abs(values - plane[:, 0] - np.einsum("kj,kj->k", plane[:, 1:], peaks))
        return likeliest(peaks, errors, self._radius[some], self._is_lost.any())

    def halvings(self, is_open: Array, level: float) -> Array | None:
        """How often to halve each open box along each axis, or None if that no longer helps."""
        is_open = is_open[self._places]
        scores, uppers = self._scores[is_open], self._boxes.uppers[is_open].max(axis=1)
        finest = FINEST * uppers.clip(max=1e50) + 1e-100 + self._rounding[is_open]
        if (scores.sum(axis=1) < finest).any() or self._boxes.radius[is_open].min() < FINEST:
            return None
        times, each = np.zeros(scores.shape, int), np.arange(len(scores))
        excess = (uppers - level) * _BOLDNESS
        is_halved, pieces = np.ones(len(scores), int), np.ones(len(scores), int)
        while True:
            axes = scores.argmax(axis=1)
            times[each, axes] += is_halved
            pieces <<= is_halved
            gains = scores[each, axes] * is_halved
            excess -= gains
            scores[each, axes] -= gains / 2
            if not (is_halved := (excess > 0) & (pieces < _MOST_PIECES)).any():
                if pieces.sum() >= _SMALL_BATCH:
                    return times
                is_halved = ~is_halved
