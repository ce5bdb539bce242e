"""Computes a claim's verdict from its steps and from the verdicts of the claims that it uses."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import sympy as sp
from sympy.logic.boolalg import Boolean

from symbolic_pcnn.prover import notebook
from symbolic_pcnn.prover.drafts import Draft
from symbolic_pcnn.prover.steps import Step
from symbolic_pcnn.prover.words import HOLDS, Flaw, Kind, NoTruthValue, Status, Verdict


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
        heading = f"{self.id} [{self.verdict}] {self.title}. {self.statement} {self.reason}"
        formulas = notebook.inference(self.given, self.formula) or notebook.displayed(self.display)
        return "\n".join([notebook.prose(heading), *formulas])


class Judge:
    """Judges each claim once. `find` gives what a claim means by an id, if there is such a claim.

    `mistakes` holds what is wrong with a claim in this run alone.
    """

    def __init__(
        self,
        find: Callable[[Draft, str], Draft | None],
        mistakes: Mapping[Draft, str] | None = None,
    ) -> None:
        self._find, self._mistakes = find, mistakes or {}
        self._open: list[Draft] = []
        self.results: dict[Draft, Result] = {}

    def result(self, claim: Draft) -> Result:
        if claim not in self.results:
            self._open.append(claim)
            self.results[claim] = self._judge(claim)
            self._open.pop()
        return self.results[claim]

    def _judge(self, claim: Draft) -> Result:
        mistake = claim.mistake or self._mistakes.get(claim) or _gap(claim)
        used: dict[str, Verdict] = {}
        for name, known in claim.uses:
            other = self._find(claim, name) if known is None else known
            if other is None:
                mistake = f"it uses {name!r}, but no claim has that id; check the spelling"
            elif other in self._open:
                cycle = " → ".join(c.id for c in [*self._open[self._open.index(other) :], other])
                mistake = f"circular dependency: {cycle}; remove one of these use() calls"
            else:
                verdict = self.result(other).verdict
                if used.setdefault(name, verdict) is not verdict:
                    mistake = f"it uses two claims with the id {name!r}; rename one of the two"
        steps = tuple(_settled(step, used) for step in claim.steps)
        verdict, reason = (Verdict.UNDECIDED, mistake) if mistake else _weigh(steps, used)
        is_refuted = verdict is Verdict.REFUTED
        return Result(
            id=claim.id,
            title=claim.title,
            statement=claim.statement,
            given=claim.given,
            formula=claim.formula,
            display=claim.display,
            origin=claim.origin,
            location=claim.location,
            steps=steps,
            verdict=verdict,
            expected=claim.expected,
            reason=reason,
            flaw=claim.flaw if is_refuted else None,
            repair=claim.repair if is_refuted else None,
            malformed=bool(mistake),
        )


def _gap(claim: Draft) -> str:
    """What a claim still lacks before it can have a verdict."""
    kinds = {step.kind for step in claim.steps}
    if not kinds:
        return "the claim has no steps; add one, such as claim.show(text, formula)"
    if kinds <= {Kind.CITATION, Kind.ARGUMENT, Kind.EVIDENCE}:
        return (
            "citations, written arguments and numeric evidence settle nothing alone; "
            "add a step that is checked exactly, such as claim.show(text, formula)"
        )
    shown = {
        goal
        for step in claim.steps
        if step.kind is Kind.GENERAL and set(step.given) <= set(claim.given)
        for goal in step.shows
    }
    if Kind.WITNESS not in kinds and not set(claim.formula) <= shown:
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
