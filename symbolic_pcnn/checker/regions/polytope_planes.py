"""Follows a network on polytopes, and narrows their bounds on its cells."""

from __future__ import annotations

import numpy as np

from symbolic_pcnn.checker.fields.activations import Relu
from symbolic_pcnn.checker.regions.arithmetic import Array, norm
from symbolic_pcnn.checker.regions.lines import relu_lines, relu_range
from symbolic_pcnn.checker.regions.network_planes import NetworkPlanes, Prepared
from symbolic_pcnn.checker.regions.parts import Parts


class OnPolytopes(NetworkPlanes):
    """A cell is bounded by linear programs, if its activation is not a line between its bounds.

    `planes[0]` are above each part's cells, and `planes[1]` above their negatives.
    """

    def __init__(self, network: Prepared, parts: Parts) -> None:
        super().__init__(network)
        self._parts, self._numbers, n = parts, parts.numbers, network.axes
        self.planes = np.full((2, *parts.lo.shape, n + 1), self._numbers.array(0))
        self.planes[:, :, :n, 0] += 1
        states = [(parts.lo[:, :n], parts.hi[:, :n])]
        for j in range(len(self.layers) - 1):
            self._enter(j, states)
            self._redraw(j)
            self._narrow(j)
            states.append(self._relax(j))
        self._enter(len(self.layers) - 1, states)

    def greatest(self, planes: Array, owners: Array, squares: dict[int, Array]) -> Array:
        return self._parts.greatest(planes, owners)

    def _bounds(self, j: int) -> tuple[Array, Array]:
        """On layer j's cells. To change them is to change the parts."""
        cells = self.layers[j].cells
        return self._parts.lo[:, cells], self._parts.hi[:, cells]

    def _enter(self, j: int, states: list[tuple[Array, Array]]) -> None:
        """Interval arithmetic from bounds on the states. Keeps a slack for each cell."""
        layer = self.layers[j]
        middle, radius, size, doubt = layer.bias, 0, abs(layer.bias), layer.doubt
        for i, block in layer.blocks.items():
            (lo, hi), sizes = states[i], self._network.sizes[j][i]
            state = np.maximum(-lo, hi)
            middle, radius = middle + (lo + hi) @ block / 2, radius + (hi - lo) @ sizes / 2
            size = size + state @ sizes
            if layer.doubt:
                doubt = doubt + layer.doubt * norm(state)[:, None]
        self.slacks.append(self._numbers.slack(size) + 2 * doubt)  # Twice, for its own rounding.
        radius, (lo, hi) = radius + self.slacks[-1], self._bounds(j)
        lo[:], hi[:] = np.maximum(lo, middle - radius), np.minimum(hi, middle + radius)
        self.planes[:, :, layer.cells, 0] = hi, -lo

    def _redraw(self, j: int) -> None:
        """The half-spaces that layer j's cells have caused, which are closer on a smaller part."""
        parts, own, caused = self._parts, self.layers[j].cells, self._parts.causes[..., 0]
        owners, rows = np.nonzero((own.start <= caused) & (caused < own.stop))
        if len(owners):
            cells, signs = parts.causes[owners, rows].T
            above = self.above(j, owners, cells, signs).planes
            parts.half_spaces[owners, rows] = parts.half_space(owners, cells, signs, above)

    def _narrow(self, j: int) -> None:
        (lo, hi), first = self._bounds(j), self.layers[j].cells.start
        is_bent = (lo < 0) & (hi > 0) if isinstance(self.layers[j].activation, Relu) else lo < hi
        owners, columns = np.nonzero(is_bent)
        if count := len(owners):
            both, signs = np.concatenate([owners, owners]), np.array([1, -1]).repeat(count)
            planes = self.above(j, both, np.concatenate([columns, columns]) + first, signs).planes
            most, negated = self._parts.greatest(planes, both, is_rough=True).reshape(2, count)
            hi[is_bent] = np.minimum(hi[is_bent], most)
            lo[is_bent] = np.maximum(lo[is_bent], -negated)
            self.planes[:, owners, columns + first] = planes.reshape(2, count, -1)

    def _relax(self, j: int) -> tuple[Array, Array]:
        """Keeps the lines around layer j's activation, and returns the bounds on its values.

        Their margin pays for the step back through this layer, whose terms its slack has counted.
        """
        (lo, hi), f, numbers = self._bounds(j), self.layers[j].activation, self._numbers
        if (is_crossed := hi < lo).any():
            self._parts.is_empty |= is_crossed.any(axis=1)
            lo = np.minimum(lo, hi)
        if isinstance(f, Relu):
            lines, ends = relu_lines(f, lo, hi, numbers), relu_range(f, lo, hi, numbers)
        else:
            curves = self._network.grid(f).curves(lo, hi)
            lines, ends = curves.lines, (curves.least, curves.most)
        upper, over, lower, under = lines
        margin = self.slacks[j] * self._network.steepest[j] + numbers.slack(abs(over) + abs(under))
        self.lines.append(np.array([(upper, over + margin), (lower, under - margin)]))
        return ends
