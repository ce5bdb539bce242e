"""The record of one step of a proof."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, NoReturn

import sympy as sp
from sympy.logic.boolalg import Boolean

from symbolic_pcnn.errors import ProofError
from symbolic_pcnn.prover.notebook import step_latex

if TYPE_CHECKING:
    from symbolic_pcnn.prover.solver import Query


class NoTruthValue:
    """`if verdict:` would pass a refuted claim, so outcomes have no truth value."""

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"a {type(self).__name__} has no truth value; "
            'compare it, as in `claim.verdict == "proved"`'
        )


class Word(str, Enum):
    """An enumeration whose members are, and print as, plain words."""

    def __str__(self) -> str:
        return str(self.value)

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        words = ", ".join(f'"{member}"' for member in cls)
        raise ProofError(f"{value!r} is not a {cls.__name__.lower()}; use one of {words}")


class Kind(Word):
    GENERAL = "general"
    RANGE = "range"
    ILLUSTRATION = "illustration"
    WITNESS = "witness"
    CITATION = "citation"
    DEPENDENCY = "dependency"
    ARGUMENT = "argument"
    EVIDENCE = "evidence"


class Status(NoTruthValue, Word):
    PASSED = "passed"
    FAILED = "failed"
    UNDECIDED = "undecided"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Step(NoTruthValue):
    """What a step says, and what became of it."""

    kind: Kind
    text: str
    status: Status
    given: tuple[Boolean, ...] = ()
    shows: tuple[Boolean, ...] = ()
    method: str = ""
    detail: str = ""
    """Why the step did not pass, or for a range, which case `shows` is taken from."""
    scope: str = ""
    """The parameters of a range."""
    reference: str = ""
    """The id of a dependency, or the name of a cited fact."""
    witness: tuple[tuple[str, sp.Basic], ...] = ()
    meets: tuple[Boolean, ...] = ()
    """The claim's hypotheses at the witness."""
    table: tuple[tuple[str, ...], ...] = ()
    """Numeric evidence, the heading first."""
    queries: tuple[Query, ...] = field(default=(), repr=False)

    @property
    def witness_equations(self) -> list[Boolean]:
        return [sp.Eq(sp.Symbol(name), value, evaluate=False) for name, value in self.witness]

    def __repr__(self) -> str:
        return f"<{self.kind} step, {self.status}: {self.text}>"

    def _repr_latex_(self) -> str:
        return step_latex(self)
