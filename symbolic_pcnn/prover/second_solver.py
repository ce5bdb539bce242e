"""Asks cvc5 the questions that z3 answered, from their SMT-LIB text alone."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from symbolic_pcnn.errors import MissingExtraError
from symbolic_pcnn.prover.solver import Query
from symbolic_pcnn.prover.verdicts import Result

SECONDS_PER_QUERY = 2


@dataclass(frozen=True)
class SecondOpinion:
    """The names of the queries, by how cvc5's answer compares with z3's."""

    agreed: tuple[str, ...]
    undecided: tuple[str, ...]
    disagreed: tuple[str, ...]


def named_queries(results: Iterable[Result]) -> Iterator[tuple[str, Query]]:
    for result in results:
        for number, step in enumerate(result.steps, 1):
            for count, query in enumerate(dict.fromkeys(step.queries), 1):
                yield f"{result.id}.step{number}.query{count}", query


def ask_cvc5(
    results: Iterable[Result], progress: Callable[[str, int, int], None] | None = None
) -> SecondOpinion:
    queries = list(named_queries(results))
    agreed, undecided, disagreed = [], [], []
    for done, (name, query) in enumerate(queries):
        if progress:
            progress("cvc5", done, len(queries))
        answer = _answer(query.smtlib)
        if answer == query.answer:
            agreed.append(name)
        elif answer in ("sat", "unsat"):
            disagreed.append(name)
        else:
            undecided.append(name)
    return SecondOpinion(tuple(agreed), tuple(undecided), tuple(disagreed))


def _answer(smtlib: str) -> str:
    try:
        import cvc5
    except ImportError:
        raise MissingExtraError(
            'the second solver is not installed; in the repository, run: pip install ".[cvc5]"'
        ) from None
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(1000 * SECONDS_PER_QUERY))
    solver.setLogic("ALL")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, smtlib, "query")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return output.strip()
