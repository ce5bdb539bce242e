"""What a script has said about one claim so far. `Claim` writes it, and the judge reads it."""

from __future__ import annotations

from dataclasses import dataclass, field

import sympy as sp
from sympy.logic.boolalg import Boolean

from symbolic_pcnn.coq.theorem import Theorem
from symbolic_pcnn.prover.steps import Step
from symbolic_pcnn.prover.words import Flaw, Verdict


@dataclass(eq=False)
class Draft:
    """A claim's statement and its steps, with no verdict yet."""

    id: str
    title: str
    statement: str
    given: tuple[Boolean, ...]
    formula: tuple[Boolean, ...]
    display: tuple[sp.Basic, ...]
    origin: str
    expected: tuple[Verdict, ...]
    file: str
    line: int
    coq: Theorem | None = None
    location: str = ""
    aliases: tuple[str, ...] = ()
    problem: str = ""
    correction: str = ""
    reading: str = ""
    idea: str = ""
    steps: list[Step] = field(default_factory=list)
    uses: list[tuple[str, Draft | None]] = field(default_factory=list)
    """The id of each claim that this one rests on, and its draft if the script gave the claim."""
    flaw: Flaw | None = None
    repair: str | None = None
    mistake: str = ""
    """What is wrong with the script, whatever the steps say."""

    @property
    def script(self) -> str:
        return f"{self.file}:{self.line}"
