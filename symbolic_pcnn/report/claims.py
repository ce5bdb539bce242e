"""Claims and their steps in the terminal."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Callable, Iterable

import sympy as sp
from rich.table import Table
from rich.text import Text
from sympy.printing.pretty.pretty import PrettyPrinter

from symbolic_pcnn.prover.abbreviations import definitions
from symbolic_pcnn.prover.facts import FACTS
from symbolic_pcnn.prover.scripts.run import Run
from symbolic_pcnn.prover.scripts.second_solver import SecondOpinion
from symbolic_pcnn.prover.steps import Step
from symbolic_pcnn.prover.verdicts import Result
from symbolic_pcnn.prover.words import Flaw, Kind, Status, Verdict
from symbolic_pcnn.report import wording
from symbolic_pcnn.report.terminal import err, out

_MAX_WIDTH = 100
_GUTTER = 12
_COLOURS = {
    Verdict.PROVED: "green",
    Verdict.CHECKED: "cyan",
    Verdict.REFUTED: "yellow",
    Verdict.UNDECIDED: "magenta",
}
_MARKS = {
    Status.PASSED: ("✓", "green"),
    Status.FAILED: ("✗", "red"),
    Status.UNDECIDED: ("?", "magenta"),
    Status.UNCHECKED: ("·", "dim"),
}


class _Printer(PrettyPrinter):
    _print_Max = _print_Min = PrettyPrinter._print_Function  # SymPy falls back to plain text.


def print_table(run: Run) -> None:
    for heading, results in wording.sections(run.results).items():
        _line(heading, style="bold")
        id_width = max(len(result.id) for result in results) + 2
        column = id_width + max(len(result.word) for result in results) + 2
        for result in results:
            flaw = "would refute" if result.is_outline else result.flaw
            note = f"{flaw}: {result.title}" if result.flaw else result.title
            note += " *" if _rests_on_coq(result) else ""
            first, *rest = textwrap.wrap(note, max(20, _width() - column)) or [""]
            verdict = (result.word.ljust(column - id_width), _colour(result))
            out.print(Text.assemble(result.id.ljust(id_width), verdict, first), soft_wrap=True)
            _line(" ".join(rest), column)
        out.print()
    for sentence in wording.summary(run):
        _line(sentence, style="bold")
    if any(result.word == Verdict.CHECKED for result in run.results):
        _line("proved: for all parameters. checked: in part only, exactly on a stated range.")
    if any(map(_rests_on_coq, run.results)):
        _line("* Stated in words. This run checked the steps, and not that they add up.")
    for sentence in wording.levels(run):
        _line(sentence)


def _rests_on_coq(result: Result) -> bool:
    """Whether only a Coq theorem, which this run did not confirm, covers the statement."""
    is_settled = result.verdict is not Verdict.UNDECIDED
    return is_settled and bool(result.coq) and not result.formula and not result.statement_checked


def print_claim(result: Result, proceed: Callable[[], bool] = lambda: True) -> bool:
    """Prints a claim, asking `proceed` before each step. False if that stopped it."""
    _line(f"{result.id}: {result.title}", style="bold")
    if result.origin == "project":
        _line("This statement is this project's, not the paper's.", 2, style="dim")
    _line(result.statement, 2)
    _formulas("in symbols", result.display)
    explained: set[type] = set()
    _explain([*result.given, *result.formula], explained)
    _inference(result, "claim", result.formula)
    if result.coq:
        _labelled("in Coq", _code(result.coq.text))
    for number, step in enumerate(result.steps, 1):
        out.print()
        if not proceed():
            return False
        _print_step(step, f"Step {number} of {len(result.steps)}", explained)
    out.print()
    _line(f"Verdict: {wording.verdict_label(result)}", style=f"bold {_colour(result)}")
    notes = {
        "why": result.reason,
        "repair": result.repair or "",
        "uses": ", ".join(result.depends_on),
        "cites": ", ".join(result.cites),
        "script": os.path.basename(result.script),
        "Coq file": result.coq.stated_in if result.coq else "",
    }
    for name, note in notes.items():
        _labelled(name, _wrapped(note))
    _line(result.level_note, 2)
    out.print()
    return True


def print_problems(run: Run) -> None:
    for problem in run.problems:
        err.print(f"error: {problem}", style="red", soft_wrap=True)


def print_second_opinion(opinion: SecondOpinion) -> None:
    _line(
        f"cvc5 agrees with z3 on {len(opinion.agreed)} queries, cannot decide "
        f"{len(opinion.undecided)} and disagrees on {len(opinion.disagreed)}."
    )
    _labelled("undecided", opinion.undecided)
    _labelled("disagrees", opinion.disagreed)


def _print_step(step: Step, position: str, explained: set[type]) -> None:
    mark, colour = _MARKS[step.status]
    _line(f"{mark} {position}: {wording.step_label(step)}", style=colour)
    _line(step.text, 2)
    if step.kind is Kind.CITATION:
        _labelled("fact", _wrapped(f"{step.reference}: {FACTS[step.reference]}"))
    _labelled("range", _wrapped(step.scope))
    if step.kind is Kind.ILLUSTRATION and step.status is Status.PASSED:
        return  # Both sides of a passing instance are the same long expression.
    _formulas("witness", step.witness_equations)
    _labelled("", _wrapped(step.detail))
    _explain([*step.formulas], explained)
    _formulas("meets", step.meets)
    verb = "yet" if step.kind is Kind.WITNESS else "shows"
    _inference(step, verb if step.status is Status.PASSED else "goal", step.shows)
    _labelled("induction", [str(step.induction)] if step.induction else [])
    for lemma in step.by:
        _labelled("by", _wrapped(lemma.name))
        _formulas("at", lemma.equations)
    if step.table:
        table = Table(*step.table[0], box=None, padding=(0, 0, 0, 2), header_style="")
        for column in table.columns:
            column.justify, column.overflow = "right", "fold"
        for row in step.table[1:]:
            table.add_row(*row)
        out.print(table, width=_width())


def _explain(formulas: list[sp.Basic], explained: set[type]) -> None:
    """Defines each abbreviation where it first appears."""
    new = [f for f in definitions(formulas) if f not in explained]
    explained.update(new)
    _formulas("where", [f.equation() for f in new])


def _inference(owner: Step | Result, verb: str, goals: tuple[sp.Basic, ...]) -> None:
    if goals:
        _labelled("for all", _wrapped(wording.domains(owner)))
        _formulas("given", owner.given)
        _formulas(verb, goals)


def _formulas(label: str, formulas: Iterable[sp.Basic]) -> None:
    """Short formulas share a line; tall ones get a blank line between them."""
    lines: list[str] = []
    was_short = False
    for block in map(_pretty, formulas):
        is_short = len(block) == 1
        if is_short and was_short and len(lines[-1]) + len(block[0]) + 4 <= _width() - _GUTTER:
            lines[-1] += f",   {block[0]}"
        else:
            lines += block if not lines or (is_short and was_short) else ["", *block]
        was_short = is_short
    _labelled(label, lines)


def _pretty(formula: sp.Basic) -> list[str]:
    """Two-dimensional where it fits; a picture cut at the margin is harder to read than text."""
    lines = [line.rstrip() for line in _picture(formula).splitlines()]
    if max(map(len, lines)) <= _width() - _GUTTER:
        return lines
    if isinstance(formula, sp.Rel):
        sign = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}.get(formula.rel_op, formula.rel_op)
        return [*_pretty(formula.lhs), f"  {sign}", *_pretty(formula.rhs)]
    if isinstance(formula, sp.And | sp.Or):
        word = "  and" if isinstance(formula, sp.And) else "  or"
        blocks = [
            ["(", *_pretty(p), ")"] if p.is_Boolean and not p.is_Relational else _pretty(p)
            for p in formula.args
        ]
        return [line for block in blocks for line in (word, *block)][1:]
    return _wrapped(str(formula))


def _picture(formula: sp.Basic) -> str:
    return _Printer({"use_unicode": True, "wrap_line": False}).doprint(formula)


def _labelled(label: str, lines: Iterable[str]) -> None:
    for number, line in enumerate(lines):
        gutter = Text(f"{'' if number else label:>{_GUTTER - 2}}  ", style="dim")
        out.print(Text.assemble(gutter, line) if line else "", soft_wrap=True)


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _width() - _GUTTER, break_on_hyphens=False)


def _code(text: str) -> Iterable[str]:
    for line in text.splitlines():
        hanging = " " * (len(line) - len(line.lstrip()) + 4)
        yield from textwrap.wrap(
            line, _width() - _GUTTER, subsequent_indent=hanging, break_on_hyphens=False
        ) or [""]


def _line(text: str, indent: int = 0, style: str = "") -> None:
    for line in textwrap.wrap(text, max(20, _width() - indent), break_on_hyphens=False):
        out.print(" " * indent + line, style=style, soft_wrap=True)


def _width() -> int:
    return max(40, min(out.width, _MAX_WIDTH))


def _colour(result: Result) -> str:
    if result.is_outline:
        return "blue"
    return "red" if result.flaw is Flaw.FALSE else _COLOURS[result.verdict]
