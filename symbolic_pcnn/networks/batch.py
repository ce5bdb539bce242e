"""The network in floating point: its weights as arrays, and the forward pass in NumPy."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import sympy as sp

from symbolic_pcnn.errors import InputError, LimitError
from symbolic_pcnn.exact import excerpt
from symbolic_pcnn.networks.layers import numeric_value

if TYPE_CHECKING:
    from symbolic_pcnn.networks.network import PeriodicCNN

MAX_DENSE_WEIGHTS = 100_000_000


class Arrays(NamedTuple):
    """Shapes are (depth, s + 1), (depth, d) and (d,). Taps come lowest degree first."""

    taps: np.ndarray
    biases: np.ndarray
    readout: np.ndarray

    def evaluate(self, points: Any) -> np.ndarray:
        x = _as_points(points, len(self.readout), self.readout.dtype)
        state = x.reshape(-1, len(self.readout)).T.copy()  # A row for each cell: long, fast loops.
        cells = np.arange(len(state))
        for taps, bias in zip(self.taps, self.biases, strict=True):
            sums = taps[0] * state
            for shift in np.flatnonzero(taps[1:]) + 1:
                sums += taps[shift] * state[cells - shift]
            sums -= bias[:, None]
            state = np.maximum(sums, 0, out=sums)
        return (self.readout @ state).reshape(x.shape[:-1])


def as_arrays(network: PeriodicCNN, dtype: Any) -> Arrays:
    dtype = str(getattr(dtype, "__name__", dtype)).removeprefix("torch.")  # np.float32 as well.
    if dtype not in ("float32", "float64"):
        raise InputError(f"dtype must be 'float32' or 'float64', got {excerpt(dtype)}")
    if network.depth * network.width > MAX_DENSE_WEIGHTS:
        raise LimitError(f"depth times width is past the limit of {MAX_DENSE_WEIGHTS:,}")
    largest = float(np.finfo(dtype).max)

    @cache
    def to_float(weight: sp.Expr) -> float:
        value = float(numeric_value(weight, 20))
        if abs(value) > largest:
            raise InputError(f"a weight of {numeric_value(weight, 2)!s} is too large for {dtype}")
        return value

    taps = np.zeros((network.depth, network.s + 1), dtype)
    biases = np.empty((network.depth, network.width), dtype)
    for row, layer in enumerate(network.layers):
        taps[row, : len(layer.taps)] = [to_float(tap) for tap in layer.taps]
        biases[row] = to_float(layer.bias.fill)
        for cell, value in layer.bias.at.items():
            biases[row, cell] = to_float(value)
    return Arrays(taps, biases, np.array([to_float(c) for c in network.readout], dtype))


def _as_points(points: Any, width: int, dtype: np.dtype) -> np.ndarray:
    try:
        x = np.asarray(points)
        if np.iscomplexobj(x):
            raise TypeError("they are complex")
        x = x.astype(dtype)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the points must be an array of real numbers: {error}") from None
    if x.shape[-1:] != (width,):
        raise InputError(f"the points have shape {x.shape}, but the last axis must be {width} long")
    return x
