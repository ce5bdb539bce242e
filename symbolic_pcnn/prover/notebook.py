"""How steps and claims show in a notebook: prose, with the formulas in LaTeX."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import sympy as sp

from symbolic_pcnn.prover.meaning import definitions

if TYPE_CHECKING:
    from symbolic_pcnn.prover.steps import Step
    from symbolic_pcnn.prover.verdicts import Result

# Look-alikes keep a user's own text from opening mathematics.
_INERT = str.maketrans({"$": "＄", "\\": "＼"})


def step_latex(step: Step) -> str:
    notes = " ".join(filter(None, [step.text, step.scope, step.detail]))
    rows = ["; ".join(row) for row in step.table]
    return "\n".join(
        [
            _prose(f"[{step.status}] {notes}"),
            *_displayed([*step.witness_equations, *step.meets]),
            *_inference(step.given, step.shows),
            *map(_prose, rows),
        ]
    )


def result_latex(result: Result) -> str:
    heading = f"{result.id} [{result.verdict}] {result.title}. {result.statement} {result.reason}"
    formulas = _inference(result.given, result.formula) or _displayed(result.display)
    return "\n".join([_prose(heading), *formulas])


def _inference(given: tuple[sp.Basic, ...], shows: tuple[sp.Basic, ...]) -> list[str]:
    where = [function.equation() for function in definitions([*given, *shows])]
    premises = r",\quad ".join(map(sp.latex, given)) + r" \quad\vdash\quad " if given else ""
    return [*_displayed(where), *(f"$${premises}{sp.latex(goal)}$$" for goal in shows)]


def _displayed(formulas: Iterable[sp.Basic]) -> list[str]:
    return [f"$${sp.latex(formula)}$$" for formula in formulas]


def _prose(text: str) -> str:
    return text.strip().translate(_INERT)
