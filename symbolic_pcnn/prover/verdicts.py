"""Computes a claim's verdict from its steps and from the verdicts of the claims that it uses."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import sympy as sp
from sympy.logic.boolalg import Boolean

from symbolic_pcnn.prover.notebook import result_latex
from symbolic_pcnn.prover.steps import Kind, NoTruthValue, Status, Step, Word

if TYPE_CHECKING:
    from symbolic_pcnn.prover.claim import Claim


class Verdict(NoTruthValue, Word):
    PROVED = "proved"
    CHECKED = "checked"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class Flaw(Word):
    MISPRINT = "misprint"
    MISSING_HYPOTHESIS = "missing-hypothesis"
    FALSE = "false"


HOLDS = (Verdict.PROVED, Verdict.CHECKED)


@dataclass(frozen=True)
class Result(NoTruthValue):
    """A claim with its verdict."""

    id: str
    title: str
    statement: str
    given: tuple[Boolean, ...]
    formula: tuple[Boolean, ...]
    display: tuple[sp.Basic, ...]
    origin: str
    location: str
    steps: tuple[Step, ...]
    verdict: Verdict
    expected: tuple[Verdict, ...]
    reason: str
    """Why the verdict is `undecided`, or why it is only `checked`."""
    flaw: Flaw | None
    repair: str | None
    malformed: bool
    """The script is at fault, which no expectation excuses."""

    @property
    def depends_on(self) -> tuple[str, ...]:
        return self._references(Kind.DEPENDENCY)

    @property
    def cites(self) -> tuple[str, ...]:
        return self._references(Kind.CITATION)

    @property
    def as_expected(self) -> bool:
        return self.verdict in self.expected and not self.malformed

    def _references(self, kind: Kind) -> tuple[str, ...]:
        return tuple(dict.fromkeys(step.reference for step in self.steps if step.kind is kind))

    def __repr__(self) -> str:
        return f"<{self.id}: {self.verdict}{f' ({self.reason})' if self.reason else ''}>"

    def _repr_latex_(self) -> str:
        return result_latex(self)


class Judge:
    """Judges each claim once. `find` gives the claim with an id, if there is one.

    `mistakes` holds what is wrong with a claim in this run alone.
    """

    def __init__(
        self, find: Callable[[str], Claim | None], mistakes: Mapping[Claim, str] | None = None
    ) -> None:
        self._find, self._mistakes = find, mistakes or {}
        self._open: list[Claim] = []
        self.results: dict[Claim, Result] = {}

    def result(self, claim: Claim) -> Result:
        if claim not in self.results:
            self._open.append(claim)
            self.results[claim] = self._judge(claim)
            self._open.pop()
        return self.results[claim]

    def _judge(self, claim: Claim) -> Result:
        mistake = claim._mistake or self._mistakes.get(claim) or _gap(claim)
        used: dict[str, Verdict] = {}
        for name, known in claim._uses.items():
            other = self._find(name) if known is None else known
            if other is None:
                mistake = f"it uses {name!r}, but no claim has that id; check the spelling"
            elif other in self._open:
                cycle = " → ".join(c.id for c in [*self._open[self._open.index(other) :], other])
                mistake = f"circular dependency: {cycle}; remove one of these use() calls"
            else:
                used[name] = self.result(other).verdict
        steps = tuple(_settled(step, used) for step in claim._steps)
        verdict, reason = (Verdict.UNDECIDED, mistake) if mistake else _weigh(steps, used)
        is_refuted = verdict is Verdict.REFUTED
        return Result(
            id=claim.id,
            title=claim.title,
            statement=claim.statement,
            given=claim._given,
            formula=claim._formula,
            display=claim._display,
            origin=claim._origin,
            location=claim._location,
            steps=steps,
            verdict=verdict,
            expected=claim._expected,
            reason=reason,
            flaw=claim._flaw if is_refuted else None,
            repair=claim._repair if is_refuted else None,
            malformed=bool(mistake),
        )


def _gap(claim: Claim) -> str:
    """What a claim still lacks before it can have a verdict."""
    kinds = {step.kind for step in claim._steps}
    if not kinds:
        return "the claim has no steps; add one, such as claim.show(text, formula)"
    if kinds <= {Kind.CITATION, Kind.ARGUMENT, Kind.EVIDENCE}:
        return (
            "citations, written arguments and numeric evidence settle nothing alone; "
            "add a step that is checked exactly, such as claim.show(text, formula)"
        )
    shown = {
        goal
        for step in claim._steps
        if step.kind is Kind.GENERAL and set(step.given) <= set(claim._given)
        for goal in step.shows
    }
    if Kind.WITNESS not in kinds and not set(claim._formula) <= shown:
        return "no step settles the claim's formula; end with claim.prove() or claim.refute()"
    return ""


def _settled(step: Step, used: dict[str, Verdict]) -> Step:
    if step.kind is not Kind.DEPENDENCY:
        return step
    verdict = used.get(step.reference, Verdict.UNDECIDED)
    status = Status.PASSED if verdict in HOLDS else Status.UNDECIDED
    return replace(step, status=status, detail=f"{step.reference} is {verdict}")


def _weigh(steps: tuple[Step, ...], used: dict[str, Verdict]) -> tuple[Verdict, str]:
    for number, step in enumerate(steps, 1):
        if step.status in (Status.FAILED, Status.UNDECIDED):
            return Verdict.UNDECIDED, f"step {number} did not pass: {step.detail}"
    kinds = {step.kind for step in steps}
    unproved = [f"{name} is only checked" for name in used if used[name] is Verdict.CHECKED]
    if Kind.ARGUMENT in kinds:
        unproved.append("part of the argument is written, not machine-checked")
    if Kind.WITNESS in kinds:
        return (Verdict.UNDECIDED, "; ".join(unproved)) if unproved else (Verdict.REFUTED, "")
    is_general = bool(kinds & {Kind.GENERAL, Kind.DEPENDENCY})
    finite = [s for s in steps if s.kind is Kind.RANGE or (s.scope and not is_general)]
    if Kind.ARGUMENT in kinds and not finite:
        return Verdict.UNDECIDED, "a written argument needs claim.check() on a stated range"
    unproved += [f"run exactly for {scope}" for scope in dict.fromkeys(s.scope for s in finite)]
    return (Verdict.CHECKED, "; ".join(unproved)) if unproved else (Verdict.PROVED, "")
