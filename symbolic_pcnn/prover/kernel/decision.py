"""Decides whether goals follow from hypotheses, for all values of their variables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from symbolic_pcnn.errors import ProofError, UndecidedError
from symbolic_pcnn.prover.formulas import Not, stated_signs
from symbolic_pcnn.prover.kernel.arithmetic import truth
from symbolic_pcnn.prover.kernel.meaning import side_conditions, substitute, unfold, variables
from symbolic_pcnn.prover.kernel.solver import Query, satisfy
from symbolic_pcnn.prover.kernel.substitution import Values
from symbolic_pcnn.prover.words import Status


class _FailureError(Exception):
    """A goal is false, and exact evaluation has confirmed it."""


@dataclass
class Decision:
    """The work done for one step. It passes until something that it is asked does not."""

    seconds: float
    status: Status = Status.PASSED
    detail: str = ""
    methods: set[str] = field(default_factory=set)
    queries: list[Query] = field(default_factory=list)

    def require(
        self, goals: Sequence[Boolean], given: Sequence[Boolean] = (), at: Values | None = None
    ) -> None:
        """Shows the goals under the hypotheses, with the values `at` put in for variables."""
        if self.status is not Status.PASSED:
            return
        try:
            hypotheses = self._admit(given)
            for goal in goals:
                self._show_defined(goal, hypotheses, at or {})
                self._show(substitute(unfold(goal), at or {}), hypotheses)
        except _FailureError as failure:
            self.status, self.detail = Status.FAILED, str(failure)
        except UndecidedError as doubt:
            self.status, self.detail = Status.UNDECIDED, str(doubt)

    def _admit(self, given: Sequence[Boolean]) -> list[Boolean]:
        """Hypotheses must be defined and must be met somewhere, or they would prove anything."""
        hypotheses: list[Boolean] = []
        for hypothesis in sorted(given, key=lambda formula: bool(side_conditions(formula))):
            self._show_defined(hypothesis, hypotheses, {})
            hypotheses.append(unfold(hypothesis))
        if hypotheses and self._ask(hypotheses) is None:
            raise ProofError(
                "the hypotheses contradict each other, so anything would follow from them. "
                f"Change or drop one of: {', '.join(map(str, given))}"
            )
        return hypotheses

    def _show_defined(self, formula: Boolean, hypotheses: list[Boolean], at: Values) -> None:
        for condition in side_conditions(formula):
            try:
                self._show(substitute(unfold(condition), at), hypotheses)
            except _FailureError as failure:
                raise _FailureError(f"undefined unless {condition}, which is {failure}") from None

    def _show(self, goal: Boolean, hypotheses: list[Boolean]) -> None:
        is_closed = not goal.free_symbols and not goal.has(AppliedUndef)
        value = truth(goal)
        if value is True:
            self.methods.add("exact arithmetic" if is_closed else "algebra")
            return
        if value is False and is_closed:
            raise _FailureError("false by exact arithmetic")
        values = self._ask([*hypotheses, Not(goal)])
        if values is None:
            self.methods.add("z3")
            return
        place = ", ".join(f"{key} = {values[key]}" for key in sorted(values, key=str))
        if all(truth(substitute(formula, values)) for formula in [*hypotheses, Not(goal)]):
            raise _FailureError(f"false at {place}")
        raise UndecidedError(
            f"the solver finds this false, but exact evaluation cannot confirm it ({place})"
        )

    def _ask(self, formulas: list[Boolean]) -> Values | None:
        query, values = satisfy(formulas, self.seconds)
        self.queries.append(query)
        return values if query.answer == "sat" else None


def with_assumptions(given: Sequence[Boolean], goals: Sequence[Boolean]) -> tuple[Boolean, ...]:
    """The hypotheses, joined by those that the symbols carry as SymPy assumptions."""
    stated = [formula for formula in given if formula != sp.true]
    signs = [sign for symbol in variables([*stated, *goals]) for sign in stated_signs(symbol)]
    return tuple(dict.fromkeys([*signs, *stated]))
