"""For polytopes whose error bound is too high: where the error may peak, and how to cut them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from symbolic_pcnn.checker.hints import simplex
from symbolic_pcnn.checker.hints.cuts import FINEST, Array, as_floats, is_cut

_CLIMBS, _MOVES = 12, (2, -2, 1 / 2, -1 / 2, 1 / 8, -1 / 8, 1 / 32, -1 / 32)
_EARLIER = 1.1  # A cut in an early layer also narrows the layers after it.
_NEAR = 1e-4  # To a face of the cube.
_SHARPNESS = 3  # How much it matters that a cell's two planes lie close together.
_TARGET_SHARE = 0.6  # A cut for the target does less for the network than the other way round.
_TRIFLE = 1e-4  # With this share of the excess, the target waits until no cell is left to cut.


def cells_at(layers: Sequence[Any], points: Array) -> list[Array]:
    states, cells, is_exact = [points], [points], points.dtype == object
    for _, blocks, bias, f, _ in layers:
        cells.append(z := sum((states[i] @ block for i, block in blocks.items()), bias))
        states.append(f and (np.maximum(z, z * f.leak) if is_exact else f.in_floats(z)))
    return cells


def likeliest(peaks: Array, error: Array, doubt: Array, is_lost: bool) -> Iterator[tuple[Any, Any]]:
    """A few of the peaks, each with the most that its error may be."""
    for k in dict.fromkeys(map(np.argmax, (error - doubt, error, error + doubt))):
        u, most = peaks[k], 2**200 if is_lost else (error + doubt)[k]
        yield u, most
        # A target may jump on a face, as floor(x1) does, and the peaks only close in on it.
        if u.dtype != object and (is_near := (abs(u) > 1 - _NEAR) & (abs(u) < 1)).any():
            yield np.where(is_near, np.sign(u), u), most


class Advice:
    """It follows each part's worst error, among the requests that `bound_errors` has answered."""

    def __init__(self, parts: Any, network: Any, targets: Sequence[Any], errors: Any) -> None:
        self._parts, self._network, self._layers = parts, network, network.layers
        each, self._n = np.arange(len(parts)), errors.planes.shape[1] - 1
        sides = parts.uppers.argmax(axis=1)
        self._uppers, requests = as_floats(parts.uppers[each, sides]), errors.requests[each, sides]
        layers = range(len(self._layers) - 1)
        self._influences = [abs(as_floats(errors.weights[j][requests])) for j in layers]
        self._outputs = sides % len(targets)
        found = [(*t[:3], *(t.blame or (np.zeros(len(parts)), t.plane * 0))) for t in targets]
        self._plane, self._radius, self._is_lost, self._blames, self._cuts = (
            np.array(values)[self._outputs, each] for values in zip(*found, strict=True)
        )
        self._peaks = simplex.solve(errors.planes[requests], parts.half_spaces, each).points
        self._cells = cells_at(self._layers, self._peaks)
        self._values = self._cells[-1][each, self._outputs]

    def points(self) -> Iterator[tuple[Array, Any]]:
        """Points of the cube, each with the most that its error may be."""
        wanted = self._plane[:, 0] + np.einsum("kj,kj->k", self._plane[:, 1:], self._peaks)
        error, doubt = abs(self._values - wanted), self._radius
        yield from likeliest(self._peaks, error, doubt, self._is_lost.any())
        if not self._parts.is_exact:
            yield self._climbed(np.argmax(error - doubt), wanted)

    def cuts(self, goal: Any) -> tuple[Array, Array, Array]:
        """For each part a cell and its level, or else -1 and a plane, which is 0 if none helps."""
        parts, excess = self._parts, self._uppers - as_floats([goal])
        is_kinked, lead = np.zeros(parts.lo.shape[1], bool), np.zeros(parts.lo.shape)
        for j, influence in enumerate(self._influences):
            over, under = self._network.lines[j][:, 1]
            blame = influence * as_floats(over - under) / 2  # What that adds to the error's plane.
            cells, _, _, activation, _ = self._layers[j]
            is_kinked[cells] = activation.name == "relu"
            lead[:, cells] = blame * _EARLIER ** min(40, len(self._layers) - 2 - j)
        levels = (parts.lo + parts.hi) / 2 * (1 - is_kinked)
        room, planes = (
            np.minimum(parts.hi - levels, levels - parts.lo),
            as_floats(self._network.planes),
        )
        is_open = room > (0 if parts.is_exact else FINEST * np.einsum("kcj->kc", abs(planes[0])))
        is_open[:, : self._n] = is_open[:, self._layers[-1].cells] = False
        between = planes[0] + planes[1]
        noise = between[..., 0] + np.einsum("kcj,kj->kc", between[..., 1:], as_floats(self._peaks))
        sharpness = (1 - noise.clip(0) / 2 / as_floats(room)).clip(1e-3, 1) ** _SHARPNESS
        scores = np.nan_to_num(np.where(is_open, lead * sharpness, 0))
        best = scores.max(axis=1)
        cells = np.where(best > 0, scores.argmax(axis=1), is_open.argmax(axis=1))

        # A sign at the peak can show that it is outside the part. That cell needs a half-space.
        z = np.hstack(self._cells)
        margin = 0 if parts.is_exact else FINEST * abs(z).max(axis=1, keepdims=True)
        is_wrong = is_kinked & ((parts.hi <= 0) & (z > margin) | (parts.lo >= 0) & (z < -margin))
        trespass = np.where(is_wrong.any(axis=1), is_wrong.argmax(axis=1), -1)
        cells = np.where(is_open.any(axis=1) & ~self._is_lost, cells, trespass)

        blames = self._blames * _TARGET_SHARE * (self._blames > _TRIFLE * excess)
        cells[is_cut(self._cuts) & (self._is_lost | (blames > best))] = -1
        is_faint = (excess < self._finest(is_open) + 1e-100) & ~self._is_lost & (not parts.is_exact)
        cells[is_faint] = -1
        return cells, levels[np.arange(len(cells)), cells], self._cuts * ~is_faint[:, None]

    def _climbed(self, k: Any, wanted: Array) -> tuple[Array, Any]:
        """Uphill from part k's peak, along the axes on which the target's plane is level.

        On many axes the peaks alone find the worst point late, and until then few parts settle.
        """
        u, axes = self._peaks[k], np.eye(self._n)[self._plane[k, 1:] == 0]
        moves = np.vstack([u * 0, *(axes * length for length in _MOVES)])
        for _ in range(_CLIMBS):
            points = (u + moves).clip(-1, 1)
            errors = abs(cells_at(self._layers, points)[-1][:, self._outputs[k]] - wanted[k])
            u = points[best := errors.argmax()]
            if not best:
                break
        return u, errors[best] + self._radius[k]

    def _finest(self, is_open: Array) -> Array:
        """The least excess that floating point can remove."""
        # Where large terms cancel, the allowance for rounding is far above the values themselves.
        # It also loosens the half-spaces, so once no cell is left to cut by, dead cells count too.
        readout = max(abs(as_floats(block)).max() for block in self._layers[-1].blocks.values())
        floor, slacks = ~is_open.any(axis=1)[:, None] * readout, self._network.slacks
        finest = FINEST / 10 * abs(as_floats(self._plane)).sum(axis=1)
        for layer, influence, slack in zip(self._layers, self._influences, slacks, strict=False):
            values = FINEST / 10 * as_floats(self._parts.hi[:, layer.cells]).clip(0)
            finest += (influence * values + 4 * (influence + floor) * as_floats(slack)).sum(axis=1)
        return finest + 4 * as_floats(slacks[-1]).max(axis=1)
