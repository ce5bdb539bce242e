"""Export to PyTorch, ONNX and NumPy, with a measurement of what floating point costs."""

from __future__ import annotations

import io
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from flint import arb

from symbolic_pcnn.checker.claim import ErrorClaim
from symbolic_pcnn.errors import InputError
from symbolic_pcnn.exchange import reference
from symbolic_pcnn.exchange.arrays import Arrays, as_arrays
from symbolic_pcnn.files import PathLike, require_writable, write_whole
from symbolic_pcnn.precision import precision

_MOST_POINTS = 256
_DEFAULT_DTYPES = {".pt": "float64", ".pth": "float64", ".onnx": "float32", ".npz": "float64"}


@dataclass(frozen=True)
class Measurement:
    """The largest values seen at `points` sample points. They are not bounds.

    `deviation` lies between the exported network and the exact one, and `exact_error` between
    the exact network and the target. `within_bound` says whether their sum keeps the claim.
    """

    dtype: str
    points: int
    deviation: float
    exact_error: float
    within_bound: bool

    def _repr_latex_(self) -> str:
        return rf"$\text{{{self.dtype} deviation at {self.points} points: {self.deviation:.3g}}}$"


def export(claim: ErrorClaim, path: PathLike, dtype: Any) -> Measurement:
    ending = Path(path).suffix.lower()
    if ending not in _DEFAULT_DTYPES:
        raise InputError(f"cannot tell the format of {path}: end the name in .pt, .onnx or .npz")
    require_writable(path)
    writer = _writer(ending)
    arrays = as_arrays(claim.network, _DEFAULT_DTYPES[ending] if dtype is None else dtype)
    dtype = arrays.readout.dtype.name
    with np.errstate(all="ignore"):
        points = _sample_points(claim).astype(dtype)
        if not np.isfinite(points).all():
            raise InputError(f"the box is too large for {dtype}")
        data, outputs = writer(arrays, points)
    exact, errors = zip(*reference.reference_values(claim, points), strict=True)
    with precision(reference.REFERENCE_BITS):
        deviation = _largest(value - float(y) for value, y in zip(exact, outputs, strict=True))
        error = _largest(errors)
        within_bound = arb(deviation) + error <= claim.bound
    write_whole(path, data)
    return Measurement(dtype, len(points), deviation, error, within_bound)


def _writer(ending: str) -> Callable[[Arrays, np.ndarray], tuple[bytes, np.ndarray]]:
    if ending == ".npz":
        return _numpy_file
    if ending == ".onnx":
        from symbolic_pcnn.exchange.onnx_model import onnx_file

        return onnx_file
    from symbolic_pcnn.exchange.torch_model import torch_file

    return torch_file


def _numpy_file(arrays: Arrays, points: np.ndarray) -> tuple[bytes, np.ndarray]:
    file = io.BytesIO()
    np.savez_compressed(file, **arrays._asdict())
    return file.getvalue(), arrays.evaluate(points)


def _sample_points(claim: ErrorClaim) -> np.ndarray:
    """Random points crowd the middle of a.x when d is large, so half lie on a diagonal."""
    half = reference.affordable_points(claim, _MOST_POINTS) // 2
    lo, hi = reference.float_rows(claim.box).T
    direction = reference.float_rows(claim.directions)[0]
    scattered = lo + (hi - lo) * np.random.default_rng(0).random((half, len(lo)))
    return np.concatenate([scattered, reference.across_the_box(claim, direction, half)])


def _largest(values: Iterable[arb]) -> float:
    return max(abs(float(value)) if value.is_finite() else math.inf for value in values)
