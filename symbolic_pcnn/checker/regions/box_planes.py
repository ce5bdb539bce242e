"""Follows a network on boxes. Each cell is within a radius of one plane, carried forwards.

These planes are in each box's own v, and their coefficients run along the first axis. One slack
serves a whole layer: a state's size is at least its radius plus its plane's norm, in every cell.
"""

from __future__ import annotations

import numpy as np

from symbolic_pcnn.checker.fields.activations import Relu
from symbolic_pcnn.checker.regions.arithmetic import Array
from symbolic_pcnn.checker.regions.boxes import Boxes
from symbolic_pcnn.checker.regions.lines import Lines, Parabolas, relu_lines, relu_parabolas
from symbolic_pcnn.checker.regions.network_planes import NetworkPlanes, Prepared
from symbolic_pcnn.checker.regions.squares import (
    MAX_AXES,
    Squared,
    as_forms,
    greatest_sum,
    in_squares,
)

_AT_ONCE = 80_000  # So many numbers stay in the processor's cache.


class OnBoxes(NetworkPlanes):
    """Two choices spend time on closer bounds, and any are sound.

    If it `is_bent`, parabolas take the place of lines. In a `followed` layer, the noise between a
    cell's lines is one more coordinate of v, and not part of the radius, so it can cancel later.
    """

    def __init__(self, network: Prepared, boxes: Boxes, is_bent: bool, followed: set[int]) -> None:
        super().__init__(network)
        self._boxes, self._numbers, self._rows = boxes, boxes.numbers, network.axes + 1
        self._is_bent, self._followed = is_bent and network.axes <= MAX_AXES, followed
        self._squared: list[Squared] = []
        self.steering: list[tuple[Array, Array, float]] = []  # Spreads, noises and the margin.
        planes = np.concatenate([[boxes.middle], np.eye(network.axes)[:, None] * boxes.radius])
        self._planes, self._radii, self._sizes = [planes], [boxes.radius * 0], [1.0]
        for j in range(len(self.layers) - 1):
            self.slacks.append(self._slack(j))
            self._follow(j, *self._cells(j))
        outputs = len(boxes), len(self.layers[-1].bias)
        self.slacks.append(np.full(outputs, self._slack(len(self.layers) - 1)))

    def greatest(self, planes: Array, owners: Array, squares: dict[int, Array]) -> Array:
        if not squares:
            return self._boxes.greatest(planes, owners)
        forms, count = [], 1 + _AT_ONCE // max(kept.ys[0].size for kept in self._squared)
        for some in (slice(first, first + count) for first in range(0, len(owners), count)):
            weights = {j: own[some] for j, own in squares.items()}
            forms.append(as_forms(self.layers, self._squared, owners[some], weights))
        return greatest_sum(self._boxes, planes, owners, np.concatenate(forms))

    def _slack(self, j: int) -> float:
        layer, (size, gains) = self.layers[j], self._network.gains[j]
        inputs = 1.0
        for i, gain in gains.items():
            size += gain * self._sizes[i]
            inputs += len(layer.blocks[i]) * self._sizes[i]
        return self._numbers.slack(size) + 2 * layer.doubt * inputs  # Twice, for its own rounding.

    def _cells(self, j: int) -> tuple[Array, Array]:
        """Their planes and radii. A shorter plane does not depend on the later coordinates."""
        layer, radius = self.layers[j], self.slacks[j]
        *shorter, planes = sorted([self._planes[i] @ a for i, a in layer.blocks.items()], key=len)
        for other in shorter:
            planes[: len(other)] += other
        planes[0] += layer.bias
        for i, sizes in self._network.sizes[j].items():
            radius = self._radii[i] @ sizes + radius
        return planes, radius

    def _follow(self, j: int, planes: Array, radius: Array) -> None:
        """Keeps the activation's lines, and the next state.

        The margin pays for the rounding of that state, and for the step back through this layer.
        """
        n, steepest, spreads = self._network.axes, self._network.steepest[j], abs(planes[1:])
        apart = radius + spreads[n:].sum(axis=0) if len(spreads) > n else radius
        reach = apart + spreads[:n].sum(axis=0)
        (upper, over, lower, under), parabolas = self._relaxed(j, planes[0], reach)
        size = steepest * (abs(planes[0]) + reach).max() + np.maximum(over, -under).max()
        margin, noise = steepest * self.slacks[j] + self._numbers.slack(size), (over - under) / 2
        if parabolas:
            own = planes[: n + 1], apart, reach, self.slacks[j]
            ys, kept = in_squares(parabolas, *own, self._numbers)
            self._squared.append(Squared(ys, upper, noise, margin))
        else:
            kept = np.array([(upper, over), (lower, under)])
        kept[0, 1] += margin
        kept[1, 1] -= margin
        self.lines.append(kept)
        self.steering.append((spreads[:n], noise, margin))
        self._sizes.append(size + margin)
        if j < len(self.layers) - 2:  # Only `above` reads the last state.
            planes *= upper
            planes[0] += under + noise
            radius = abs(upper) * radius + margin
            self._planes.append(self._longer(planes, noise) if j in self._followed else planes)
            self._radii.append(radius if j in self._followed else radius + noise)

    def _relaxed(self, j: int, middle: Array, reach: Array) -> tuple[Lines, Parabolas | None]:
        f, lo, hi = self.layers[j].activation, middle - reach, middle + reach
        if isinstance(f, Relu):
            parabolas = relu_parabolas(f, middle, reach) if self._is_bent else None
            return relu_lines(f, lo, hi, self._numbers), parabolas
        curves = self._network.grid(f).curves(lo, hi)
        return curves.lines, curves.parabolas if self._is_bent else None

    def _longer(self, planes: Array, noise: Array) -> Array:
        """Each cell with some noise gets a coordinate that no other has, times that noise."""
        cells = np.flatnonzero(noise.any(axis=0))
        longer = np.zeros((self._rows + len(cells), *noise.shape))
        longer[: len(planes)] = planes
        longer[self._rows + np.arange(len(cells)), :, cells] = noise.T[cells]
        self._rows = len(longer)
        return longer
