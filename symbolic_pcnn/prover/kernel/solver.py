"""Asks z3, within a budget that counts its work and not the time that has passed."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import z3
from flint import fmpq

from symbolic_pcnn.prover.kernel.balls import ROOT_DIGITS, root_near
from symbolic_pcnn.prover.kernel.terms import COMPLEX, INTEGER, Term, make, number
from symbolic_pcnn.prover.kernel.translation import Translation
from symbolic_pcnn.prover.kernel.vocabulary import ZERO, I

WORK_PER_SECOND = 4_000_000  # About what z3 does in a second on an idle core.
# Each method gets a short try, and then half of the budget.
_ATTEMPTS = (("general", 0.02), ("cylindrical", 0.02), ("general", 0.5), ("cylindrical", 0.5))
_ANY_COMPLEX = make("add", number(2), I)
_LARGEST_LIMIT = 2**32 - 1  # z3's limit wraps round past this.


@dataclass(frozen=True)
class Query:
    """A question in SMT-LIB and z3's answer, kept so that another solver can be asked."""

    smtlib: str
    answer: str


class Search:
    """A search for values that make every formula true: `sat`, `unsat` or `unknown`."""

    def __init__(self, formulas: Sequence[Term], seconds: float) -> None:
        translation = Translation(formulas)
        for method, share in _ATTEMPTS:
            self._context = z3.Context()  # A context of its own makes each answer repeatable.
            solver = _solver(method, seconds * share, self._context)
            solver.from_string(translation.smtlib)
            with _runaway_guard(self._context, 1 + 3 * seconds * share):
                self.answer = str(solver.check())
            if self.answer != "unknown":
                break
            if solver.reason_unknown() == "interrupted from keyboard":
                raise KeyboardInterrupt
        self.query = Query(f"{translation.smtlib}(check-sat)\n", self.answer)
        self.is_exact, self._names = translation.is_exact, translation.names
        self._model: Any = solver.model() if self.answer == "sat" else None

    def value(self, unknown: Term) -> Term:
        """What was found for a variable, or for a function at rational arguments."""
        head, *arguments = unknown.args or [unknown]
        if head not in self._names:
            return _ANY_COMPLEX if head.sort is COMPLEX else ZERO
        numeral = z3.IntVal if head.data.is_sequence else z3.RealVal
        points = [numeral(str(fmpq(*a.data.as_integer_ratio())), self._context) for a in arguments]
        sort = (z3.IntSort if head.sort is INTEGER else z3.RealSort)(self._context)
        function = z3.Function(self._names[head], *(point.sort() for point in points), sort)
        found = self._model.eval(function(*points), model_completion=True)
        if z3.is_algebraic_value(found):
            coefficients = tuple(int(_fraction(c)) for c in found.poly())
            return root_near(coefficients, _fraction(found.approx(ROOT_DIGITS + 5)), Fraction(0))
        is_number = z3.is_int_value(found) or z3.is_rational_value(found)
        return number(_fraction(found)) if is_number else ZERO


def _solver(method: str, seconds: float, context: Any) -> Any:
    if method == "cylindrical":
        tactic = z3.Tactic("qfnra-nlsat", context)
    else:  # For these kinds of question, z3's default changes its method by the clock.
        tactic = z3.Tactic("default", context)
        plain = z3.Then("propagate-values", "solve-eqs", "smt", ctx=context)
        for kind in ("is-qflia", "is-qfnia", "is-qfnra"):
            tactic = z3.Cond(z3.Probe(kind, context), plain, tactic, ctx=context)
    solver = z3.Then("simplify", tactic, ctx=context).solver()
    solver.set(rlimit=_limit(seconds * WORK_PER_SECOND))
    solver.set(ctrl_c=threading.current_thread() is threading.main_thread())
    return solver


@contextmanager
def _runaway_guard(context: Any, seconds: float) -> Iterator[None]:
    """z3 does not count all of its work, so processor time ends a search far past its budget."""
    clock = time.process_time
    if hasattr(time, "pthread_getcpuclockid"):
        clock = partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    deadline, done = clock() + seconds, threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            if clock() > deadline:
                context.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _limit(amount: float) -> int:
    return max(1, math.ceil(amount)) if amount < _LARGEST_LIMIT else 0  # 0 means no limit.


def _fraction(numeral: Any) -> Fraction:
    value = fmpq(numeral.as_string())
    return Fraction(int(value.p), int(value.q))
