"""The Coq theorem that a claim names: where it is, and what it has to prove.

A statement is `Definition NAME : Prop`. Its theorem is `NAME_holds : NAME`, or
`NAME_fails : ~ NAME`. So the name of a theorem fixes its type, and no proof can bend that.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from symbolic_pcnn.coq import library
from symbolic_pcnn.coq.audit import Goal
from symbolic_pcnn.errors import ProofError
from symbolic_pcnn.exact import excerpt

_NAME = re.compile(r"([^\W\d][\w']*)_(holds|fails)")
_STATEMENT = re.compile(r"(?s)\bDefinition\s+([\w']+)\s*:\s*Prop\s*:=.*?\.(?=\s|\Z)")


@dataclass(frozen=True)
class Theorem:
    name: str
    file: Path | None
    """The user's file that holds both statement and proof, or None for our own development."""
    stated_in: str
    """The name of the file that holds the statement."""
    text: str
    """The statement as it is written, followed by the statements that it names."""

    @property
    def refutes(self) -> bool:
        return self.name.endswith("_fails")

    @property
    def goal(self) -> Goal:
        prefix = "" if self.file else "PCNN."
        proved_in = self.file.stem if self.file else "PCNN.Theorems"
        statement = f"{prefix}{Path(self.stated_in).stem}.{self.name.rpartition('_')[0]}"
        negation = "Coq.Init.Logic.not " if self.refutes else ""
        return Goal(proved_in, f"{proved_in}.{self.name}", negation + statement)


def find_theorem(name: object, file: Path | None = None) -> Theorem:
    """Reads the text alone. Whether the theorem is proved is for `audit` to say."""
    match = _NAME.fullmatch(name) if isinstance(name, str) else None
    if match is None:
        raise ProofError(
            f"a Coq theorem is named NAME_holds or NAME_fails, after its statement "
            f"`Definition NAME : Prop`; got {excerpt(name)}"
        )
    statements = _statements(file) if file else _our_statements()
    if match[1] not in statements:
        where = file.name if file else "the project's Coq files; give yours as coq_file="
        raise ProofError(f"there is no `Definition {match[1]} : Prop := …` in {where}")
    if match[0] not in (_theorems(file) if file else our_theorems()):
        raise ProofError(f"there is no `Theorem {name}` in {file.name if file else 'Theorems.v'}")
    shown = [match[1]]
    for statement in shown:  # The list grows, until it holds every statement that is named.
        words = dict.fromkeys(re.findall(r"[\w']+", statements[statement][1]))
        shown += [word for word in words if word in statements and word not in shown]
    text = "\n\n".join(statements[statement][1] for statement in shown)
    return Theorem(match[0], file, statements[match[1]][0], text)


@cache
def our_theorems() -> list[str]:
    return _theorems(library.FORMAL / "Theorems.v")


def code_of(file: Path) -> str:
    """The file without its comments, which may nest."""
    try:
        text = file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise ProofError(f"cannot read the Coq file {file.name}: {error}") from None
    kept, depth = [], 0
    for part in re.split(r"(\(\*|\*\))", text):
        depth += part == "(*"
        if depth == 0:
            kept.append(part)
        elif part == "*)":
            depth -= 1
    return "".join(kept)


@cache
def _our_statements() -> dict[str, tuple[str, str]]:
    files = [library.FORMAL / "Statements.v", *sorted(library.FORMAL.glob("*Claims.v"))]
    return {name: found for file in files for name, found in _statements(file).items()}


def _statements(file: Path) -> dict[str, tuple[str, str]]:
    """Each statement's file and text, by name."""
    found: dict[str, tuple[str, str]] = {}
    for match in _STATEMENT.finditer(code_of(file)):
        if match[1] in found:  # One is in a module, and we might show the wrong one.
            raise ProofError(f"{file.name} defines {match[1]} twice; rename one of the two")
        found[match[1]] = file.name, "\n".join(filter(None, map(str.rstrip, match[0].splitlines())))
    return found


def _theorems(file: Path) -> list[str]:
    names = re.findall(r"\b(?:Theorem|Lemma|Corollary|Proposition|Fact)\s+([\w']+)", code_of(file))
    return [name for name in names if _NAME.fullmatch(name)]
