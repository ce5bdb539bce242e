"""A certificate: a target, a box, a network and the error that is claimed between them."""

from __future__ import annotations

import json
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbolic_pcnn.errors import CertificateError, InputError, LimitError
from symbolic_pcnn.exact import excerpt, rational_text
from symbolic_pcnn.functions.ridge import Ridge
from symbolic_pcnn.networks import reader
from symbolic_pcnn.networks.box import Box, as_box
from symbolic_pcnn.networks.files import PathLike, write_whole
from symbolic_pcnn.networks.layers import Layer
from symbolic_pcnn.networks.network import PeriodicCNN
from symbolic_pcnn.symbolic.numbers import to_rational

if TYPE_CHECKING:
    from symbolic_pcnn.networks.export import Measurement

MAX_FILE_BYTES = 200_000_000


@dataclass(frozen=True, init=False, repr=False)
class Certificate:
    """The claim that `|network(x) - target(x)| <= error_bound` on the box. `check` decides it.

    >>> net = PeriodicCNN([([1], 0)], readout=[1, 0])
    >>> claim = Certificate(Ridge("t**2", [1, 0]), (0, 1), "1/4", net)
    >>> claim
    <Certificate: t**2 within 1/4, width 2, depth 1>
    >>> Certificate.from_json(claim.to_json()) == claim
    True
    """

    target: Ridge
    box: Box
    error_bound: sp.Rational
    network: PeriodicCNN

    def __init__(self, target: Ridge, box: Any, error_bound: Any, network: PeriodicCNN) -> None:
        if not isinstance(target, Ridge) or not isinstance(network, PeriodicCNN):
            raise InputError("a certificate needs a Ridge as target and a PeriodicCNN as network")
        if target.dimension != network.width:
            raise InputError(
                f"the target has {target.dimension} coordinates, "
                f"but the network has width {network.width}"
            )
        if not network.layers:
            raise InputError("a certificate needs a network with at least one layer")
        if network._rational is None:
            raise InputError("a certificate needs a network with rational weights")
        error_bound = to_rational(error_bound)
        if error_bound < 0:
            raise InputError(f"the error bound {excerpt(error_bound)} is negative")
        object.__setattr__(self, "target", target)
        object.__setattr__(self, "box", as_box(box, network.width))
        object.__setattr__(self, "error_bound", error_bound)
        object.__setattr__(self, "network", network)

    @classmethod
    def from_json(cls, text: str) -> Certificate:
        """Reads a certificate and validates its form. Its claim is not checked."""
        try:
            return cls(*reader.read(text))
        except LimitError:
            raise
        except InputError as error:
            raise CertificateError(str(error)) from None

    @classmethod
    def load(cls, path: PathLike) -> Certificate:
        try:
            if Path(path).stat().st_size > MAX_FILE_BYTES:
                raise LimitError(f"the file is past the limit of {MAX_FILE_BYTES:,} bytes")
            return cls.from_json(Path(path).read_text(encoding="utf-8-sig"))
        except OSError as error:
            raise CertificateError(f"{path}: {error.strerror}") from None
        except UnicodeDecodeError:
            raise CertificateError(f"{path}: a certificate is JSON text in UTF-8") from None
        except InputError as error:
            raise type(error)(f"{path}: {error}") from None

    def to_json(self) -> str:
        """The file's text, with one line for each layer."""
        target = {
            "profile": self._profile_text(),
            "directions": [_texts(row) for row in self.target.directions],
            "box": [_texts(ends) for ends in self.box],
        }
        layers = ",\n".join(f"      {_layer_json(layer)}" for layer in self.network.layers)
        return (
            f'{{\n  "format": "{reader.FORMAT}",\n  "version": {reader.VERSION},\n'
            f'  "target": {json.dumps(target)},\n'
            f'  "error_bound": "{rational_text(self.error_bound)}",\n'
            f'  "network": {{\n    "width": {self.network.width},\n    "s": {self.network.s},\n'
            f'    "layers": [\n{layers}\n    ],\n'
            f'    "readout": {json.dumps(_texts(self.network.readout))}\n  }}\n}}\n'
        )

    def save(self, path: PathLike) -> None:
        """Writes the file whole or not at all."""
        write_whole(path, self.to_json().encode())

    def export(self, path: PathLike, dtype: Any = None) -> Measurement:
        """Writes the network for PyTorch (.pt), ONNX (.onnx) or NumPy (.npz).

        Returns the floating-point deviation that it measures, and warns if that breaks the bound.
        """
        from symbolic_pcnn.networks.export import export

        seen = export(self, path, dtype)
        if not seen.within_bound:
            warnings.warn(
                f"the error {seen.exact_error:.3g} plus the {seen.dtype} deviation "
                f"{seen.deviation:.3g} breaks the tolerance {excerpt(self.error_bound)}",
                RuntimeWarning,
                stacklevel=2,
            )
        return seen

    def __repr__(self) -> str:
        return (
            f"<Certificate: {self._profile_text()} within {excerpt(self.error_bound)}, "
            f"width {self.network.width}, depth {self.network.depth}>"
        )

    def _repr_latex_(self) -> str:
        bound = excerpt(self.error_bound).replace("…", r"\ldots ")
        return (
            rf"$\text{{claim: }} \sup_x \left|\mathrm{{net}}(x) - f(x)\right| \le {bound},\quad "
            rf"f = {self.target._repr_latex_().strip('$')}$"
        )

    def _profile_text(self) -> str:
        return self.target.profile.text


def _texts(numbers: Any) -> list[str]:
    return [rational_text(number) for number in numbers]


def _layer_json(layer: Layer) -> str:
    at = {cell: rational_text(value) for cell, value in layer.bias.at.items()}
    bias = {"fill": rational_text(layer.bias.fill), "at": at}
    return json.dumps({"taps": _texts(layer.taps), "bias": bias})
