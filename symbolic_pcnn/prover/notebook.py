"""How steps and claims show in a notebook: prose, with the formulas in LaTeX."""

from __future__ import annotations

from collections.abc import Iterable

import sympy as sp

from symbolic_pcnn.prover.abbreviations import definitions

# Look-alikes keep a user's own text from opening mathematics.
_INERT = str.maketrans({"$": "＄", "\\": "＼"})


def inference(given: tuple[sp.Basic, ...], shows: tuple[sp.Basic, ...]) -> list[str]:
    where = [function.equation() for function in definitions([*given, *shows])]
    premises = r",\quad ".join(map(sp.latex, given)) + r" \quad\vdash\quad " if given else ""
    return [*displayed(where), *(f"$${premises}{sp.latex(goal)}$$" for goal in shows)]


def displayed(formulas: Iterable[sp.Basic]) -> list[str]:
    return [f"$${sp.latex(formula)}$$" for formula in formulas]


def prose(text: str) -> str:
    return text.strip().translate(_INERT)
