"""A term with others in place of its variables."""

from collections.abc import Sequence
from functools import partial

from symbolic_pcnn.terms.term import Term, apply, number


def substitute(term: Term, inputs: Sequence[Term]) -> Term:
    rules = {op: partial(apply, op) for op, _, _ in term.program.steps}
    return term.program.run({**rules, "number": number, "pow": Term.__pow__}, inputs)[0]
