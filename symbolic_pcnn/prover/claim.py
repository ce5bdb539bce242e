"""A claim, and the steps that a script may take for it."""

from __future__ import annotations

import itertools
import math
import numbers
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import sympy as sp

from symbolic_pcnn.coq.theorem import Theorem, find_theorem
from symbolic_pcnn.errors import ProofError
from symbolic_pcnn.exact import excerpt
from symbolic_pcnn.prover.attempt import Attempt
from symbolic_pcnn.prover.drafts import Draft
from symbolic_pcnn.prover.facts import FACTS
from symbolic_pcnn.prover.formulas import (
    And,
    Not,
    as_formulas,
    as_goals,
    as_term,
    variables,
    with_assumptions,
)
from symbolic_pcnn.prover.lemmas import chosen_values, induction_on
from symbolic_pcnn.prover.scripts import loading
from symbolic_pcnn.prover.states import tabulate
from symbolic_pcnn.prover.steps import Choice, Lemma, Step
from symbolic_pcnn.prover.verdicts import Judge, Result
from symbolic_pcnn.prover.words import HOLDS, Flaw, Kind, NoTruthValue, Status, Verdict

SOLVER_SECONDS = 10


class Claim(NoTruthValue):
    """A statement whose verdict is computed from the steps taken for it.

    With `formula` (and `given`), the statement is that formula for all values of its variables,
    and only `prove` or `refute` settles it. Without one the statement is in words, `display`
    may show it in symbols, and the claim is an outline: no machine sees that the steps add up.
    `coq` names a theorem that proves or refutes the statement itself, in `coq_file` beside the
    script.

    The rest is for readers, and nothing checks it: the claim's `location` in a paper, `aliases`
    that it also goes by, the `idea` of its proof, and for a refuted claim its `problem`, the
    `correction` to print instead, and the `reading` of the paper that the refutation needs.

    >>> from symbolic_pcnn.prover import Eq, reals, relu
    >>> y = reals("y")
    >>> claim = Claim("split", "Two ReLUs make y", formula=Eq(relu(y) - relu(-y), y))
    >>> claim.prove()
    <general step, passed: Take the claim's formula as a whole.>
    >>> print(claim.verdict)
    proved
    """

    def __init__(
        self,
        id: str,
        title: str,
        statement: str = "",
        *,
        given: Any = (),
        formula: Any = None,
        display: Sequence[Any] = (),
        origin: str = "",
        expect: str | None = None,
        coq: str | None = None,
        coq_file: str | os.PathLike[str] | None = None,
        location: str = "",
        aliases: str | Iterable[str] = (),
        problem: str = "",
        correction: str = "",
        reading: str = "",
        idea: str = "",
    ) -> None:
        if not isinstance(id, str) or not re.fullmatch(r"\w[\w./-]*", id):
            raise ProofError(f"the id {excerpt(id)} must be made of letters, digits and . / - _")
        goals = () if formula is None else as_goals(formula)
        caller = sys._getframe(1)
        self.draft = Draft(
            id=id,
            title=_text(title),
            statement=_paragraphs(statement),
            given=with_assumptions(as_formulas(given), goals),
            formula=goals,
            display=tuple(map(as_term, display)),
            origin=_text(origin),
            expected=HOLDS if expect is None else (Verdict(expect),),
            file=caller.f_code.co_filename,
            line=caller.f_lineno,
            coq=_coq_theorem(coq, coq_file, script=caller.f_code.co_filename),
            location=_text(location),
            aliases=_names(aliases),
            problem=_paragraphs(problem),
            correction=_paragraphs(correction),
            reading=_paragraphs(reading),
            idea=_paragraphs(idea),
        )
        self.id, self.title, self.statement = id, self.draft.title, self.draft.statement
        self._neighbours = caller.f_globals
        loading.register(self.draft)

    def show(
        self,
        text: str,
        formula: Any,
        *,
        given: Any = (),
        by: Any = (),
        induction: sp.Symbol | None = None,
        timeout: float = SOLVER_SECONDS,
    ) -> Step:
        """Shows a formula, or each of a list, for all values that meet the hypotheses.

        `by` lists earlier steps and claims with a formula, each as it stands or `.at()` chosen
        values. `induction` is an integer variable, whose lower bound gives the base case.
        """
        goals = as_goals(formula)
        hypotheses = with_assumptions([*self.draft.given, *as_formulas(given)], goals)
        attempt = Attempt(_seconds(timeout))
        sources = by if isinstance(by, list | tuple) and not isinstance(by, Choice) else [by]
        lemmas = tuple(self._lemma(source, attempt) for source in sources)
        plan = None if induction is None else induction_on(induction, hypotheses)
        if induction is not None and plan is None:
            attempt.give_up(f"the induction has no base case; give a bound, as {induction} >= 0")
        attempt.require(goals, hypotheses, by=lemmas, induction=plan)
        return self._record(
            Kind.GENERAL, text, attempt, given=hypotheses, shows=goals, by=lemmas, induction=plan
        )

    def prove(
        self,
        text: str = "Take the claim's formula as a whole.",
        *,
        by: Any = (),
        induction: sp.Symbol | None = None,
        timeout: float = SOLVER_SECONDS,
    ) -> Step:
        """Shows the claim's own formula, as `show` would."""
        if not self.draft.formula:
            raise ProofError("prove() needs Claim(..., formula=...); for other steps use show()")
        return self.show(text, self.draft.formula, by=by, induction=induction, timeout=timeout)

    def at(self, values: Mapping[Any, Any] | None = None, /, **by_name: Any) -> Choice:
        """This claim at chosen values, for `by=[claim.at(x=a + b)]` or `claim.at({x: a + b})`."""
        return Choice(self, {**(values or {}), **by_name})

    def trace(
        self, text: str, layers: Iterable[Any], states: Sequence[Any], *, given: Any = ()
    ) -> Step:
        """Shows that layers, each a pair of taps and a bias, lead from each state to the next.

        A state or a bias is a list of its cells. For every width d at once it is a dictionary
        such as `{0: x, -1: y, ...: z}`, in which `...` is every other cell and defaults to 0.

        >>> from symbolic_pcnn.prover import reals
        >>> x = reals("x")
        >>> claim = Claim("copy", "One layer copies a cell")
        >>> claim.trace("It fills cell 1.", [([1, 1], 0)], [[x, 0], [x, x]], given=x >= 0)
        <general step, passed: It fills cell 1.>
        """
        table = tabulate(layers, states)
        hypotheses = table.hypotheses([*self.draft.given, *as_formulas(given)])
        step = self.show(text, table.formulas, given=hypotheses)
        self.draft.steps[-1] = replace(step, states=table)
        return self.draft.steps[-1]

    def check(self, text: str, case: Callable[..., Any], /, **ranges: Iterable[Any]) -> Step:
        """Shows `case(**parameters)` on a finite range, so the claim is `checked` at best.

        A case that returns None is left out, and is not counted.
        """
        return self._run_cases(Kind.RANGE, text, case, ranges)

    def illustrate(self, text: str, case: Callable[..., Any], /, **ranges: Iterable[Any]) -> Step:
        """Like `check`, for instances beside a general proof that does not rest on them."""
        return self._run_cases(Kind.ILLUSTRATION, text, case, ranges)

    def refute(
        self,
        text: str,
        witness: Mapping[Any, Any],
        *,
        meets: Any = (),
        yet: Any = None,
        given: Any = (),
        flaw: str = "false",
        repair: str | None = None,
    ) -> Step:
        """Shows that a witness meets the hypotheses and breaks the conclusion.

        For a claim with a formula, the witness gives each variable a value, and that is all.
        For one in words, `meets` are its hypotheses at the witness, and `yet` is a fact about
        the witness that contradicts its conclusion, shown wherever `given` holds.
        """
        self.draft.flaw, self.draft.repair = Flaw(flaw), repair and _text(repair)
        if not isinstance(witness, Mapping) or not witness:
            raise ProofError("the witness is a dictionary of values, such as {x: 1, y: 2}")
        values = {key: as_term(value) for key, value in witness.items()}
        attempt = Attempt(SOLVER_SECONDS)
        if self.draft.formula:
            if yet is not None or meets or given:
                raise ProofError("this claim has a formula, so refute() needs only the witness")
            meets, yet, given = self.draft.given, (Not(And(*self.draft.formula)),), ()
            attempt.require([*meets, *yet], witness=_assignment(values, [*meets, *yet]))
        else:
            if yet is None or self.draft.given:
                raise ProofError(
                    "state the claim with formula=..., or leave its hypotheses in words and call "
                    "refute(..., meets=[the hypotheses at the witness], yet=what goes wrong)"
                )
            meets, yet = as_formulas(meets), as_goals(yet)
            given = with_assumptions(as_formulas(given), [*meets, *yet])
            attempt.require([*meets, *yet], given, witness={})
        named = tuple((str(key), value) for key, value in values.items())
        return self._record(
            Kind.WITNESS, text, attempt, witness=named, meets=meets, given=given, shows=yet
        )

    def use(self, other: Claim | str, text: str = "") -> Step:
        """Rests this claim on another: a `Claim`, or the id of one of yours or the paper's."""
        name = other.id if isinstance(other, Claim) else _text(other)
        self.draft.uses.append((name, other.draft if isinstance(other, Claim) else None))
        text = _paragraphs(text) or f"By {name}."
        return self._add(Step(Kind.DEPENDENCY, text, Status.UNCHECKED, reference=name))

    def cite(self, fact: str, text: str) -> Step:
        """Appeals to one of the standard theorems in `FACTS`, and says how it is used."""
        if fact not in FACTS:
            raise ProofError(f"{excerpt(fact)} cannot be cited; the facts are: {', '.join(FACTS)}")
        return self._add(Step(Kind.CITATION, _paragraphs(text), Status.UNCHECKED, reference=fact))

    def argue(self, text: str) -> Step:
        """A written argument. Nothing checks it, so the claim is `checked` at best."""
        return self._add(Step(Kind.ARGUMENT, _paragraphs(text), Status.UNCHECKED))

    def observe(self, text: str, rows: Sequence[Mapping[str, Any]], *, agrees: bool) -> Step:
        """A table of numeric evidence. It proves nothing, but it fails unless it `agrees`."""
        if not rows or not isinstance(agrees, bool):
            raise ProofError("observe() needs at least one row, and agrees=True or False")
        table = (tuple(rows[0]), *(tuple(str(row[name]) for name in rows[0]) for row in rows))
        status = Status.PASSED if agrees else Status.FAILED
        detail = "" if agrees else "the numbers disagree with the claim"
        return self._add(Step(Kind.EVIDENCE, _paragraphs(text), status, detail=detail, table=table))

    @property
    def result(self) -> Result:
        """The verdict as the steps stand now, with the reason for it."""
        return Judge(partial(loading.find_claim, self._nearby())).result(self.draft)

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict

    def __repr__(self) -> str:
        return repr(self.result)

    def _repr_latex_(self) -> str:
        return self.result._repr_latex_()

    def _nearby(self) -> dict[str, Draft]:
        return {c.id: c.draft for c in list(self._neighbours.values()) if isinstance(c, Claim)}

    def _lemma(self, entry: Any, attempt: Attempt) -> Lemma:
        """Only what the kernel has already shown becomes a fact, so no proof is circular."""
        source, choices = entry if isinstance(entry, Choice) else (entry, {})
        if isinstance(source, Step):
            name, given, shows = self._name_of(source), source.given, source.shows
            is_shown = source.status is Status.PASSED
        else:
            other = self._formula_claim(source)
            self.draft.uses.append((other.id, other))
            name, given, shows, is_shown = other.id, other.given, other.formula, other.is_shown
        if not is_shown:
            attempt.give_up(f"it rests on {name}, which has not been shown")
        values = chosen_values(choices, [*given, *shows])
        return Lemma(name, not isinstance(source, Step), given, shows, values)

    def _name_of(self, step: Step) -> str:
        if step.kind is not Kind.GENERAL:
            raise ProofError(f"by= takes the steps of show() and prove(), not a {step.kind} step")
        for number, own in enumerate(self.draft.steps, 1):
            if own is step:
                return f"step {number}"
        if step.by:  # This claim could not inherit the weakness of that step's lemmas.
            raise ProofError("this step belongs to another claim; give by= that claim instead")
        return f"the step “{step.text}”"

    def _formula_claim(self, source: Any) -> Draft:
        other = source.draft if isinstance(source, Claim) else None
        if isinstance(source, str):
            other = loading.find_claim(self._nearby(), self.draft, source)
        if other is None:
            raise ProofError(
                "by= takes earlier steps, claims, and the ids of claims in this file or in the "
                f"paper, not {excerpt(source)}"
            )
        if not other.formula:
            raise ProofError(f"{other.id} has no formula to give the solver; rest on it with use()")
        return other

    def _run_cases(
        self, kind: Kind, text: str, case: Callable[..., Any], ranges: Mapping[str, Iterable[Any]]
    ) -> Step:
        if not callable(case) or not ranges:
            raise ProofError("give a function and its ranges, as in `lambda d: ..., d=range(2, 9)`")
        listed = {name: list(values) for name, values in ranges.items()}
        attempt, count = Attempt(SOLVER_SECONDS), 0
        for values in itertools.product(*listed.values()):
            parameters = dict(zip(listed, values, strict=True))
            formulas = case(**parameters)
            if formulas is None:
                continue
            goals, count = as_goals(formulas), count + 1
            hypotheses = with_assumptions(self.draft.given, goals)
            attempt.require(goals, hypotheses)
            if count == 1 or attempt.status is not Status.PASSED:
                sample, given, shows = parameters, hypotheses, goals
            if attempt.status is not Status.PASSED:
                break
        if count == 0:
            raise ProofError("the range holds no case, so this step would check nothing")
        place = ", ".join(f"{name} = {value}" for name, value in sample.items())
        attempt.detail = f"for {place}: {attempt.detail}" if attempt.detail else f"for {place}"
        scope = "; ".join(f"{name} = {_listing(values)}" for name, values in listed.items())
        scope += f" ({count} case{'s' * (count > 1)})"
        return self._record(kind, text, attempt, given=given, shows=shows, scope=scope)

    def _record(self, kind: Kind, text: str, attempt: Attempt, **contents: Any) -> Step:
        detail = attempt.detail
        if attempt.work.may_be_vacuous and not detail:
            detail = "the solver did not find values that meet the hypotheses"
        step = Step(kind, _paragraphs(text), attempt.status, detail=detail, **contents)
        method = ", ".join(sorted(attempt.work.methods))
        return self._add(replace(step, method=method, queries=tuple(attempt.work.queries)))

    def _add(self, step: Step) -> Step:
        self.draft.steps.append(step)
        return step


def _coq_theorem(name: Any, file: Any, script: str) -> Theorem | None:
    if file is None:
        return None if name is None else find_theorem(name)
    if not re.fullmatch(r"[^\W\d]\w*\.v", Path(file).name):
        raise ProofError(
            f"Coq cannot load a file named {excerpt(Path(file).name)}; "
            "use letters, digits and _, as in Smoothing.v"
        )
    return find_theorem(name, (Path(script).parent / file).resolve())


def _names(names: Any) -> tuple[str, ...]:
    is_list = isinstance(names, Iterable) and not isinstance(names, str)
    return tuple(map(_text, names if is_list else [names]))


def _text(text: Any) -> str:
    return " ".join(_paragraphs(text).split())


def _paragraphs(text: Any) -> str:
    """One line for each paragraph, and a blank line between them."""
    if not isinstance(text, str):
        raise ProofError(
            f"expected text, got {excerpt(text)}. A step starts with its words, as in "
            "claim.show(text, formula), and a claim takes its formula as formula=..."
        )
    return "\n\n".join(" ".join(part.split()) for part in re.split(r"\n\s*\n", text.strip()))


def _seconds(timeout: Any) -> float:
    is_number = isinstance(timeout, numbers.Real | sp.Number)
    if not is_number or timeout != timeout or timeout < 0:
        raise ProofError(f"the timeout must be a number of seconds, got {excerpt(timeout)}")
    return float(timeout) if 0 < timeout < sys.maxsize else math.inf


def _listing(values: list[Any]) -> str:
    is_run = len(values) > 2 and all(type(value) is int for value in values)
    if is_run and values == list(range(values[0], values[0] + len(values))):
        return f"{values[0]}…{values[-1]}"
    return ", ".join(map(str, values))


def _assignment(values: Mapping[Any, sp.Basic], formulas: Sequence[Any]) -> dict[Any, sp.Basic]:
    """The witness by symbol, each value of its variable's kind."""
    assignment = {}
    for symbol in variables(formulas):
        value = values.get(symbol, values.get(symbol.name))
        if value is None:
            raise ProofError(f"the witness needs a value for {symbol}")
        kind = "integer" if symbol.is_integer else "real" if symbol.is_real else "complex"
        if not (value.is_number and getattr(value, f"is_{kind}")):
            raise ProofError(f"{symbol} is {kind}, so the witness cannot set it to {value}")
        assignment[symbol] = value
    return assignment
