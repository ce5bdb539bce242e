"""The rules of proof: goals follow from hypotheses directly, by lemmas, or by induction."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.prover.kernel.definedness import side_conditions
from symbolic_pcnn.prover.kernel.evaluation import Evaluator
from symbolic_pcnn.prover.kernel.solver import Query, Search
from symbolic_pcnn.prover.kernel.terms import INTEGER, Term, make, substitute
from symbolic_pcnn.prover.kernel.vocabulary import FALSE, ONE, TRUE, at_most

_SHARE_FOR_ASIDES = 0.05  # Of the budget, for a question that may go unanswered.


@dataclass(frozen=True)
class Sequent:
    """For all values that meet the hypotheses, the goals are defined and hold."""

    given: tuple[Term, ...]
    goals: tuple[Term, ...]

    def at(self, values: Mapping[Term, Term]) -> Sequent:
        given = tuple(substitute(formula, values) for formula in self.given)
        return Sequent(given, tuple(substitute(goal, values) for goal in self.goals))


class ContradictionError(Exception):
    """Nothing meets the hypotheses."""


@dataclass
class CounterexampleError(Exception):
    """The solver has values at which a goal is false, or the goal is false whatever they are."""

    values: dict[Term, Term] = field(default_factory=dict)
    is_confirmed: bool = True
    """By exact evaluation."""
    needed: Term | None = None
    """The goal, if it was the condition for another formula to be defined."""


@dataclass
class Work:
    """What one step may spend on each question to the solver, and what it has done."""

    seconds: float
    methods: set[str] = field(default_factory=set)
    queries: list[Query] = field(default_factory=list)
    stages: list[str] = field(default_factory=list)
    """Where the proof stopped, if it did."""
    may_be_vacuous: bool = False

    def search(self, formulas: Sequence[Term], share: float = 1) -> Search:
        search = Search(formulas, self.seconds * share)
        if search.answer != "unknown":
            self.queries.append(search.query)
        return search

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self.stages.append(name)
        yield
        self.stages.pop()


class Context:
    """Formulas that are defined and assumed. Each method shows its claim, or raises."""

    def __init__(self, work: Work, assumed: Sequence[Term] = ()) -> None:
        self._work, self._assumed = work, tuple(assumed)
        self._evaluate = Evaluator(self._follows)

    def assuming(self, *formulas: Term) -> Context:
        """The formulas must be defined here."""
        return Context(self._work, [*self._assumed, *map(self._evaluate, formulas)])

    def admitting(self, given: Sequence[Term]) -> Context:
        """Assumes hypotheses, after showing that each is defined under those before it."""
        context = self
        for hypothesis in given:
            context.show_defined(hypothesis)
            context = context.assuming(hypothesis)
        return context

    def show_defined(self, formula: Term) -> None:
        for condition in side_conditions(formula):
            try:
                self.show_true(condition, is_goal=False)
            except CounterexampleError as error:
                error.needed = condition
                raise

    def show(self, goals: Sequence[Term]) -> None:
        for goal in goals:
            self.show_defined(goal)
            self.show_true(goal)

    def show_true(self, formula: Term, is_goal: bool = True) -> None:
        """The formula must be defined here."""
        rest = self._evaluate(formula)
        if rest is FALSE:
            raise CounterexampleError
        if rest is not TRUE:
            denial = [*self._assumed, make("not", rest)]
            search = self._work.search(denial)
            if search.answer == "sat":
                raise CounterexampleError(*_values_found(search, denial))
            if search.answer != "unsat":
                raise UndecidedError(
                    "the solver could not tell; split the step, or give it a larger timeout="
                )
            self._work.methods.add("z3")
        elif is_goal:
            self._work.methods.add("algebra" if formula.free else "exact arithmetic")

    def show_met(self, is_essential: bool) -> None:
        """Shows that some values meet the hypotheses.

        The solver can seldom find a whole sequence that meets a quantified hypothesis. An
        implication is true without one, so there this is noted unless it `is_essential`.
        """
        if all(formula is TRUE for formula in self._assumed):
            return
        is_aside = not is_essential and any(formula.height for formula in self._assumed)
        search = self._work.search(self._assumed, _SHARE_FOR_ASIDES if is_aside else 1)
        if search.answer == "unsat":
            raise ContradictionError
        if search.answer == "sat" and (search.is_exact or _values_found(search, self._assumed)[1]):
            return
        if not is_aside:
            raise UndecidedError("the solver could not tell whether the hypotheses can be met")
        self._work.may_be_vacuous = True

    def using(self, lemmas: Sequence[Sequent]) -> Context:
        """Assumes the goals of true sequents, after showing their hypotheses."""
        context = self
        for place, lemma in enumerate(lemmas, 1):
            with self._work.stage(f"the hypotheses of lemma {place}"):
                context.show(lemma.given)
                context = context.admitting(lemma.goals)
        return context

    def _follows(self, proviso: Term) -> bool:
        with suppress(UndecidedError):
            denial = [*self._assumed, make("not", self._evaluate(proviso))]
            if self._work.search(denial, _SHARE_FOR_ASIDES).answer == "unsat":
                self._work.methods.add("z3")
                return True
        return False


def _values_found(search: Search, formulas: Sequence[Term]) -> tuple[dict[Term, Term], bool]:
    """The solver's values, and whether exact evaluation makes the formulas true there."""
    together = make("and", *formulas)
    values = {v: search.value(v) for v in together.free if v.op == "variable"}
    at_values = substitute(together, values)
    evaluate = Evaluator(
        entry=lambda call: values.setdefault(call, search.value(call)),
        most_summands=50,  # The solver's bounds may be huge for no reason.
    )
    return values, evaluate(at_values) is TRUE


def _entered(work: Work, sequent: Sequent, is_witness: bool = False) -> Context:
    simplest_first = sorted(sequent.given, key=lambda formula: bool(side_conditions(formula)))
    context = Context(work).admitting(simplest_first)
    context.show_met(is_witness)
    return context


def prove(
    work: Work, sequent: Sequent, lemmas: Sequence[Sequent] = (), is_witness: bool = False
) -> None:
    _entered(work, sequent, is_witness).using(lemmas).show(sequent.goals)


def prove_by_induction(
    work: Work, sequent: Sequent, lemmas: Sequence[Sequent], n: Term, start: Term
) -> None:
    """Induction on n from `start`, with the other variables fixed.

    The lemmas serve in the step from n to n + 1. They serve at the start if they apply there.
    """
    if n.op != "variable" or n.sort is not INTEGER or start.sort is not INTEGER or n in start.free:
        raise UndecidedError("induction needs an integer variable, and an integer to start from")
    context = _entered(work, sequent)
    Context(work).show_defined(start)
    context.show([at_most(start, n)])
    for goal in sequent.goals:
        context.show_defined(goal)
    # The sequent is now known to be defined for every n, so also at the start and at n + 1.
    with work.stage("the base case"):
        base = sequent.at({n: start})
        context = Context(work).assuming(*base.given)
        for lemma in lemmas:
            with suppress(CounterexampleError, UndecidedError):
                context = context.using([lemma.at({n: start})])
            del work.stages[1:]
        for goal in base.goals:
            context.show_true(goal)
    with work.stage("the induction step"):
        following = sequent.at({n: make("add", n, ONE)})
        so_far = make("implies", make("and", *sequent.given), make("and", *sequent.goals))
        context = Context(work).assuming(at_most(start, n), *following.given).assuming(so_far)
        context = context.using(lemmas)
        for goal in following.goals:
            context.show_true(goal)
    work.methods.add("induction")
