"""Exact helpers and certified networks for periodic convolutional neural networks.

Names load on first use, so that a command pays only for the libraries that it needs.
Proof scripts import their tools from `symbolic_pcnn.prover`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symbolic_pcnn import moved as _moved

if TYPE_CHECKING:
    from symbolic_pcnn.algebra.circulant import Circulant
    from symbolic_pcnn.algebra.factorization import factorize
    from symbolic_pcnn.algebra.filter import Filter
    from symbolic_pcnn.algebra.lattice import Lattice
    from symbolic_pcnn.builder.build import build
    from symbolic_pcnn.builder.folding import folding_network
    from symbolic_pcnn.builder.one_direction.construction_a import ridge_network
    from symbolic_pcnn.certification.check import check
    from symbolic_pcnn.certification.formal import FormalResult, check_in_coq
    from symbolic_pcnn.certification.measure import ErrorNorms, measure
    from symbolic_pcnn.certification.results import CheckResult, CheckVerdict
    from symbolic_pcnn.errors import PcnnError
    from symbolic_pcnn.exchange.export import Measurement
    from symbolic_pcnn.functions.enclosure import Enclosure
    from symbolic_pcnn.functions.profile import Profile
    from symbolic_pcnn.functions.ridge import Ridge
    from symbolic_pcnn.networks.certificate import Certificate
    from symbolic_pcnn.networks.network import PeriodicCNN
    from symbolic_pcnn.theorems.boundary import BoundaryWitness, boundary_point
    from symbolic_pcnn.theorems.lower_bound import LowerBound, error_lower_bound

_moved.install()

_HOMES = {
    "BoundaryWitness": "theorems.boundary",
    "Certificate": "networks.certificate",
    "CheckResult": "certification.results",
    "CheckVerdict": "certification.results",
    "Circulant": "algebra.circulant",
    "Enclosure": "functions.enclosure",
    "ErrorNorms": "certification.measure",
    "Filter": "algebra.filter",
    "FormalResult": "certification.formal",
    "Lattice": "algebra.lattice",
    "LowerBound": "theorems.lower_bound",
    "Measurement": "exchange.export",
    "PcnnError": "errors",
    "PeriodicCNN": "networks.network",
    "Profile": "functions.profile",
    "Ridge": "functions.ridge",
    "boundary_point": "theorems.boundary",
    "build": "builder.build",
    "check": "certification.check",
    "check_in_coq": "certification.formal",
    "error_lower_bound": "theorems.lower_bound",
    "factorize": "algebra.factorization",
    "folding_network": "builder.folding",
    "measure": "certification.measure",
    "ridge_network": "builder.one_direction.construction_a",
}

__all__ = [
    "BoundaryWitness",
    "Certificate",
    "CheckResult",
    "CheckVerdict",
    "Circulant",
    "Enclosure",
    "ErrorNorms",
    "Filter",
    "FormalResult",
    "Lattice",
    "LowerBound",
    "Measurement",
    "PcnnError",
    "PeriodicCNN",
    "Profile",
    "Ridge",
    "boundary_point",
    "build",
    "check",
    "check_in_coq",
    "error_lower_bound",
    "factorize",
    "folding_network",
    "measure",
    "ridge_network",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
