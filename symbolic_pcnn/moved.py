"""Lets pickles made by earlier releases find the classes that have moved since."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_PREFIX = f"{__package__}."

# For each module that no longer exists, where the names that a pickle can hold are now.
MOVED: dict[str, dict[str, str]] = {
    "analysis.fourier.integral": {"CertifiedIntegral": "fourier.integral.CertifiedIntegral"},
    "analysis.fourier.series": {"NonzeroCoefficients": "fourier.series.NonzeroCoefficients"},
    "analysis.fourier.sets": {"Multiples": "fourier.sets.Multiples"},
    "analysis.profile": {"Profile": "functions.profile.Profile"},
    "analysis.ridge": {"Ridge": "functions.ridge.Ridge"},
    "analysis.sup_norm": {"Enclosure": "functions.enclosure.Enclosure"},
    "checker.boundary": {"BoundaryWitness": "theorems.boundary.BoundaryWitness"},
    "checker.check": {
        "CheckResult": "certification.results.CheckResult",
        "Verdict": "certification.results.CheckVerdict",
    },
    "checker.numeric": {"NumericRun": "certification.numeric.NumericRun"},
    "checker.lower_bound": {"LowerBound": "theorems.lower_bound.LowerBound"},
    "networks.batch": {"Arrays": "exchange.arrays.Arrays"},
    "networks.export": {"Measurement": "exchange.export.Measurement"},
    "networks.torch_model": {
        "PeriodicLayer": "exchange.torch_model.PeriodicLayer",
        "PeriodicModule": "exchange.torch_model.PeriodicModule",
    },
    "prover.run": {"Run": "prover.scripts.run.Run"},
    "prover.second_solver": {"SecondOpinion": "prover.scripts.second_solver.SecondOpinion"},
    "prover.solver": {"Query": "prover.budget.Query"},
}


class _OldModules:
    """Asked last by the import system, so only about modules that have no file."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        known = any(f"{_PREFIX}{old}.".startswith(f"{name}.") for old in MOVED)
        return ModuleSpec(name, self, is_package=True) if known else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for old_name, home in MOVED.get(module.__name__.removeprefix(_PREFIX), {}).items():
            path, _, name = home.rpartition(".")
            setattr(module, old_name, getattr(import_module(_PREFIX + path), name))


def install() -> None:
    sys.meta_path.append(_OldModules())  # type: ignore[arg-type]
