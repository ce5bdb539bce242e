"""A certificate: a target, a box, a network and the error that is claimed between them."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbolic_pcnn.base.exact import excerpt, rational_text, to_fmpq
from symbolic_pcnn.base.files import PathLike, write_whole
from symbolic_pcnn.checker import reader
from symbolic_pcnn.checker.spec import RidgeSpec, with_bound
from symbolic_pcnn.errors import InputError
from symbolic_pcnn.formulas.symbolic.numbers import to_rational, to_sympy
from symbolic_pcnn.formulas.symbolic.writing import as_stored
from symbolic_pcnn.fourier.ridge import Ridge
from symbolic_pcnn.networks.box import Box, as_box
from symbolic_pcnn.networks.certificate_file import (
    laid_out,
    network_data,
    spec_in_file,
    spec_in_text,
)
from symbolic_pcnn.networks.network import PeriodicCNN

if TYPE_CHECKING:
    from symbolic_pcnn.networks.exchange.export import Measurement


@dataclass(frozen=True, init=False, repr=False)
class Certificate:
    """It says that `|network(x) - target(x)| <= error_bound` on the box. `check` decides it.

    >>> net = PeriodicCNN([([1], 0)], readout=[1, 0])
    >>> certificate = Certificate(Ridge("t**2", [1, 0]), (0, 1), "1/4", net)
    >>> certificate
    <Certificate: t**2 within 1/4, width 2, depth 1>
    >>> Certificate.from_json(certificate.to_json()) == certificate
    True
    """

    __module__ = "symbolic_pcnn"

    target: Any
    """A `Ridge`, another network, or for a `FieldNetwork` the text of a rule for each output."""
    box: Box
    error_bound: sp.Rational
    network: Any

    def __init__(self, target: Any, box: Any, error_bound: Any, network: Any) -> None:
        if not (isinstance(target, Ridge) and isinstance(network, PeriodicCNN)):
            from symbolic_pcnn.networks.field_certificate import field_spec  # It loads NumPy.

            vars(self).update(vars(self.from_spec(field_spec(target, box, error_bound, network))))
            return
        target.profile.require_plain()
        box, error_bound = as_box(box, network.width), to_rational(error_bound)
        vars(self).update(target=target, box=box, error_bound=error_bound, network=network)
        self.spec  # noqa: B018  Making it validates the parts against each other.

    @cached_property
    def spec(self) -> Any:
        """The same certificate as plain data, which is all that the checker sees."""
        if self.network.rational is None:
            raise InputError("a certificate needs a network with rational weights")
        directions = [tuple(map(to_fmpq, row)) for row in self.target.directions]
        box = [(to_fmpq(lo), to_fmpq(hi)) for lo, hi in self.box]
        bound, formula = to_fmpq(self.error_bound), as_stored(self.target.profile.formula)
        return RidgeSpec(formula, directions, box, bound, self.network.rational)

    @classmethod
    def from_spec(cls, spec: reader.Spec) -> Certificate:
        if isinstance(spec, RidgeSpec):
            target, sides = Ridge(spec.formula, spec.directions), spec.box
            network: Any = PeriodicCNN.from_rational(spec.network)
        else:
            from symbolic_pcnn.networks.field_certificate import public_parts

            (target, network), sides = public_parts(spec), spec.intervals
        certificate = cls.__new__(cls)
        vars(certificate).update(
            target=target,
            box=as_box(sides, len(sides)),
            error_bound=to_sympy(spec.bound),
            network=network,
            spec=spec,  # So what was read reaches the checker without passing through SymPy.
        )
        return certificate

    def with_bound(self, error_bound: Any) -> Certificate:
        certificate, bound = object.__new__(Certificate), to_rational(error_bound)
        spec = with_bound(self.spec, to_fmpq(bound))
        vars(certificate).update(vars(self), error_bound=bound, spec=spec)
        return certificate

    @property
    def version(self) -> int:
        """1 for a `PeriodicCNN` against a `Ridge`, and 2 for all others."""
        return 1 if isinstance(self.target, Ridge) else 2

    @property
    def on_every_grid(self) -> bool:
        """Whether it speaks of every cell of every grid, as for a field network with no head."""
        return self.version == 2 and self.spec.on_every_grid

    @property
    def scope(self) -> str:
        return "on the whole box" + ", at every cell of every grid" * self.on_every_grid

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of a point's coordinates: neighbours such as `u[-1]`, or else x1 to xd."""
        return tuple(self.spec.coordinates)

    def require_ridge(self, what: str) -> Certificate:
        """Itself, if it is of the one kind that `what` takes."""
        if self.version != 1:
            kind = "a field network" if hasattr(self.network, "graph") else "two networks"
            raise InputError(
                f"{what} takes only a periodic CNN against a formula, "
                f"and this certificate is about {kind}"
            )
        return self

    def described(self) -> tuple[list[str], str]:
        """The target, in a line for each output, and the network."""
        if isinstance(self.target, Ridge):
            return [self.target.profile.text], size_text(self.network)
        is_rules = isinstance(self.target, tuple)
        lines = self.target if is_rules else [f"another network: {size_text(self.target)}"]
        return list(lines), size_text(self.network)

    @classmethod
    def from_json(cls, text: str) -> Certificate:
        """Reads a certificate and validates its form. Its bound is not checked."""
        return cls.from_spec(spec_in_text(text))

    @classmethod
    def load(cls, path: PathLike) -> Certificate:
        return cls.from_spec(spec_in_file(path))

    def to_json(self) -> str:
        """The file's text, with one line for each layer."""
        data: dict[str, Any] = {"format": reader.FORMAT, "version": self.version}
        if self.version == 2:
            from symbolic_pcnn.networks.field_certificate import field_data

            return laid_out(data | field_data(self.spec)) + "\n"
        data["target"] = {
            "profile": self.target.profile.text,
            "directions": [_texts(row) for row in self.target.directions],
            "box": [_texts(ends) for ends in self.box],
        }
        data["error_bound"] = rational_text(self.error_bound)
        return laid_out(data | {"network": network_data(self.spec.network)}) + "\n"

    def save(self, path: PathLike) -> None:
        """Writes the file whole or not at all."""
        write_whole(path, self.to_json().encode())

    def export(self, path: PathLike, dtype: Any = None) -> Measurement | None:
        """Writes the network for PyTorch (.pt), ONNX (.onnx) or NumPy (.npz), or its theorem (.v).

        Returns the floating-point deviation that it measures, and warns if that breaks the bound.
        Coq gets the exact weights, and then the result is None.
        """
        from symbolic_pcnn.networks.exchange.export import export

        seen = export(self.require_ridge("export").spec, path, dtype)
        if seen is not None and not seen.within_bound:
            warnings.warn(
                f"the error {seen.exact_error:.3g} plus the {seen.dtype} deviation "
                f"{seen.deviation:.3g} breaks the tolerance {excerpt(self.error_bound)}",
                RuntimeWarning,
                stacklevel=2,
            )
        return seen

    def __reduce__(self) -> tuple[Any, ...]:
        return Certificate, (self.target, self.box, self.error_bound, self.network)

    def __repr__(self) -> str:
        targets, network = self.described()
        scope = " on every grid" * self.on_every_grid
        within = f"within {excerpt(self.error_bound)}{scope}"
        return f"<Certificate: {'; '.join(targets)} {within}, {network}>"

    def _repr_latex_(self) -> str | None:
        if self.version != 1:
            return None
        bound = excerpt(self.error_bound).replace("…", r"\ldots ")
        return (
            rf"$\text{{claim: }} \sup_x \left|\mathrm{{net}}(x) - f(x)\right| \le {bound},\quad "
            rf"f = {self.target._repr_latex_().strip('$')}$"
        )


def _texts(numbers: Any) -> list[str]:
    return [rational_text(number) for number in numbers]


def size_text(network: Any) -> str:
    if isinstance(network, PeriodicCNN):
        return f"width {network.width}, depth {network.depth:,}"
    window = " × ".join(map(str, network.receptive_field))
    reach = f"a head on {window} cells" if network.has_head else f"receptive field {window}"
    return f"{reach}, {network.shape[0]} channel{'s' * (network.shape[0] > 1)}"
