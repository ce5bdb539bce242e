"""Export to PyTorch, ONNX and NumPy, with a bound on what floating point costs."""

from __future__ import annotations

import io
import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from flint import arb, fmpq

from symbolic_pcnn.base.exact import to_fmpq
from symbolic_pcnn.base.files import PathLike, require_writable, write_whole
from symbolic_pcnn.base.precision import precision
from symbolic_pcnn.checker.bounds import ErrorBounds
from symbolic_pcnn.checker.rounding.bound import rounding_bound
from symbolic_pcnn.checker.rounding.formats import float_format
from symbolic_pcnn.checker.rounding.text import decimal_above, float_above
from symbolic_pcnn.checker.spec import RidgeSpec, with_bound
from symbolic_pcnn.errors import DomainError, InputError, LimitError, UndecidedError
from symbolic_pcnn.formulas.enclosures.intervals import INFINITY
from symbolic_pcnn.networks.exchange import reference
from symbolic_pcnn.networks.exchange.arrays import Arrays, as_arrays, nearest_float
from symbolic_pcnn.networks.exchange.coq.writer import export_coq

_MOST_POINTS = 256
_DEFAULT_DTYPES = {".pt": "float64", ".pth": "float64", ".onnx": "float32", ".npz": "float64"}


@dataclass(frozen=True)
class Measurement:
    """What floating point costs an exported network.

    Proved: on the whole box it is within `rounding_bound` of the exact network, which may be
    infinite. If `is_proved`, it is within the certificate's bound of the target as well.
    A bound that a sample point breaks is withdrawn.

    Seen at `points` sample points, and no bounds: `deviation` from the exact network, and the
    `exact_error` of that one. `within_bound` says whether their sum keeps the claim.
    """

    __module__ = "symbolic_pcnn"

    dtype: str
    points: int
    deviation: float
    exact_error: float
    within_bound: bool
    rounding_bound: float = math.inf
    is_proved: bool = False

    def _repr_latex_(self) -> str:
        return rf"$\text{{{self.dtype} rounding}} \le \text{{{self.rounding_text}}}$"

    @property
    def rounding_text(self) -> str:
        """The bound in three digits, rounded up."""
        bound = self.rounding_bound
        return decimal_above(to_fmpq(bound)) if bound < math.inf else "inf"


def export(spec: RidgeSpec, path: PathLike, dtype: Any) -> Measurement | None:
    """A file for Coq has the exact weights, so there is nothing to measure."""
    ending = Path(path).suffix.lower()
    if ending == ".v":
        if dtype is not None:
            raise InputError("a file for Coq has the exact weights, and takes no dtype")
        export_coq(spec, path)
        return None
    if ending not in _DEFAULT_DTYPES:
        raise InputError(
            f"cannot tell the format of {path}: end the name in .pt, .onnx, .npz or .v"
        )
    require_writable(path)
    writer = _writer(ending)
    arrays = as_arrays(spec.network, _DEFAULT_DTYPES[ending] if dtype is None else dtype)
    dtype = arrays.readout.dtype.name
    with np.errstate(all="ignore"):
        points = _sample_points(spec).astype(dtype)
        if not np.isfinite(points).all():
            raise InputError(f"the box is too large for {dtype}")
        data, outputs = writer(arrays, points)
    exact, errors = zip(*reference.reference_values(spec, points), strict=True)
    with precision(reference.REFERENCE_BITS):
        deviation = _largest(value - float(y) for value, y in zip(exact, outputs, strict=True))
        error = _largest(errors)
        within_bound = arb(deviation) + error <= spec.bound
    rounding = rounding_bound(spec.network, spec.box, float_format(dtype))
    if deviation > float_above(rounding):  # So this runtime is not one that the bound covers.
        rounding = INFINITY
    is_proved = within_bound and rounding <= spec.bound and _has_room(spec, rounding, error)
    write_whole(path, data)
    proved = float_above(rounding), is_proved
    return Measurement(dtype, len(points), deviation, error, within_bound, *proved)


def _has_room(spec: RidgeSpec, rounding: fmpq, error_seen: float) -> bool:
    """Whether the checker certifies the claim with the rounding taken off its bound."""
    if error_seen > nearest_float(spec.bound - rounding):
        return False
    bounds = ErrorBounds(with_bound(spec, spec.bound - rounding))
    with suppress(DomainError, LimitError, UndecidedError):
        return bounds.error_bound() <= bounds.spec.bound
    with suppress(DomainError, LimitError, UndecidedError):
        return bounds.needs_regions and bounds.bound_by_regions() <= bounds.spec.bound
    return False


def _writer(ending: str) -> Callable[[Arrays, np.ndarray], tuple[bytes, np.ndarray]]:
    if ending == ".npz":
        return _numpy_file
    if ending == ".onnx":
        from symbolic_pcnn.networks.exchange.onnx_model import onnx_file

        return onnx_file
    from symbolic_pcnn.networks.exchange.torch_model import torch_file

    return torch_file


def _numpy_file(arrays: Arrays, points: np.ndarray) -> tuple[bytes, np.ndarray]:
    file = io.BytesIO()
    np.savez_compressed(file, **arrays._asdict())
    return file.getvalue(), arrays.evaluate(points)


def _sample_points(spec: RidgeSpec) -> np.ndarray:
    """Random points crowd the middle of a.x when d is large, so half lie on a diagonal."""
    half = reference.affordable_points(spec, _MOST_POINTS) // 2
    lo, hi = reference.float_rows(spec.box).T
    direction = reference.float_rows(spec.directions)[0]
    scattered = lo + (hi - lo) * np.random.default_rng(0).random((half, len(lo)))
    return np.concatenate([scattered, reference.across_the_box(spec, direction, half)])


def _largest(values: Iterable[arb]) -> float:
    return max(abs(float(value)) if value.is_finite() else math.inf for value in values)
