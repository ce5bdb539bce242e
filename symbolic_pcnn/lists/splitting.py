"""Cuts the text of a list into rows of entries. The entries are read elsewhere."""

from __future__ import annotations

import re

from symbolic_pcnn.errors import LimitError, ParseError
from symbolic_pcnn.exact import excerpt
from symbolic_pcnn.parsing.limits import MAX_NESTING
from symbolic_pcnn.parsing.source import error_at

MAX_LIST_LENGTH = 20_000_000

PLAIN_NUMBER = re.compile(
    r"[+−-]?(?:[0-9]+/[0-9]+|(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
)

_BRACKET = re.compile(r"[(\[{]|[)\]}]")
_PARTNERS = dict(zip("([{", ")]}", strict=True))
_HIDDEN = "\0"
# What NumPy, PyTorch and SymPy print around their numbers.
_WRAPPING = re.compile(
    r"\b(?:(?:np|numpy|torch|sp|sympy)\.)?"
    r"(?:array|tensor|Matrix|float(?:32|64)|int(?:32|64))(?=\()"
    r"|,\s{0,80}(?:dtype=[\w.]+|shape=\([0-9, ]*\))|[\"'“”‘’\ufeff]"
)
_DECIMAL_COMMAS = re.compile(r"[+-]?[0-9]+,[0-9]+(?:,? +[+-]?[0-9]+,[0-9]+)+")
_TWO_ENTRIES = re.compile(r"[0-9.][ \t]+[+-]?[0-9.]|[\w)][ \t]+[+-][\w(]")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]{3,}[!?])")  # It would pass for a comment.
_WORDS = re.compile(r"[^\W\d]{2}")


def split_rows(text: str, is_vector: bool) -> list[list[str]]:
    """
    >>> split_rows("[[1, max(2, 3)], [4 5]]", is_vector=False)
    [['1', 'max(2, 3)'], ['4', '5']]
    """
    if len(text) > MAX_LIST_LENGTH:
        raise LimitError(f"the list is past the limit of {MAX_LIST_LENGTH:,} characters")
    if found := _SPREADSHEET_ERROR.search(text):
        raise error_at(text, found.start(), f"{found[0]} is a spreadsheet's error, not a number")
    text = "\n".join(line.partition("#")[0] for line in text.splitlines()).replace("−", "-")
    text = re.sub(r"[^\S\n\t]", " ", text)
    for pattern, message in (
        (r"\.\.\.|…", "entries are left out here; write the list in full"),
        (r'"[+-]?[0-9]+,[0-9]+"', "a comma inside a number; write decimals with a point"),
    ):
        if found := re.search(pattern, text):
            raise error_at(text, found.start(), message)
    text = _WRAPPING.sub("", text).strip()
    _refuse_heading(text)
    is_bracketed = False
    while _is_enclosed(text):
        text, is_bracketed = text[1:-1].strip(), True
    items = _cut(text, r"[\s,;]+")
    if all(map(_is_row, filter(None, items))):
        return [_entries(item[1:-1].replace("\n", " ")) for item in items if item]
    # NumPy wraps a long vector inside its brackets, and people wrap one after a comma.
    if is_vector:
        text = text.replace("\n", " ") if is_bracketed and "," not in text else text
        text = text.replace(",\n", ",").replace(", \n", ",")
    lines = [line.rstrip("; \t") for line in _cut(text, r"\n") if line.strip(",; \t")]
    if len(lines) > 1 and any(";" in line for line in lines):
        return [_entries(_semicolons_as_commas(line)) for line in lines]
    return [_entries(row) for line in lines for row in _cut(line, ";") if row.strip(", \t")]


def _semicolons_as_commas(line: str) -> str:
    """Where line breaks end the rows, `;` is a spreadsheet's separator of entries."""
    if "," in _masked(line):
        raise ParseError(
            f"{excerpt(line)} is ambiguous: end all rows with ';' or all with a line break, "
            "and write decimals with a point"
        )
    return line.replace(";", ",")


def _refuse_heading(text: str) -> None:
    """A title above numbers would otherwise be read as symbols."""
    first, _, rest = text.partition("\n")
    is_names = re.fullmatch(r"[^\W\d][^()*/^+]*", first) and first.strip() not in ("pi", "π")
    if is_names and re.search("[0-9]", rest) and not _WORDS.search(rest.rpartition("\n")[2]):
        raise ParseError(f"the first line, {excerpt(first)}, looks like a heading; put # before it")


def _masked(text: str) -> str:
    """The text with all that is inside brackets hidden."""
    pieces, opened, shown = [], [], 0
    for bracket in _BRACKET.finditer(text):
        place = bracket.start()
        if bracket[0] in _PARTNERS:
            opened.append(place)
            if len(opened) > MAX_NESTING:
                message = f"brackets nest past the limit of {MAX_NESTING} levels"
                raise error_at(text, place, message, LimitError)
            continue
        if not opened or _PARTNERS[text[opened[-1]]] != bracket[0]:
            raise error_at(text, place, f"'{bracket[0]}' has no matching opening bracket")
        inside = opened.pop() + 1
        if not opened:
            pieces += [text[shown:inside], _HIDDEN * (place - inside)]
            shown = place
    if opened:
        raise error_at(text, opened[-1], f"'{text[opened[-1]]}' is never closed")
    return "".join(pieces) + text[shown:]


def _cut(text: str, separator: str) -> list[str]:
    """Splits at the separators outside brackets."""
    places = [0, *(p for found in re.finditer(separator, _masked(text)) for p in found.span())]
    ends = [*places[1::2], len(text)]
    return [text[start:end].strip() for start, end in zip(places[::2], ends, strict=True)]


def _is_enclosed(text: str) -> bool:
    return text[:1] in _PARTNERS and not _masked(text)[1:-1].strip(_HIDDEN)


def _is_row(item: str) -> bool:
    """`[2]`, `(1, 2)` and `(1 2)` are rows, but `(1 + pi)` is an entry."""
    if not _is_enclosed(item):
        return False
    inside = _masked(item[1:-1])
    return item[0] != "(" or "," in inside or bool(_TWO_ENTRIES.search(inside))


def _entries(line: str) -> list[str]:
    line = line.strip()
    outside = _masked(line)
    if "," in outside or "\t" in outside:
        entries = _cut(line.rstrip(", \t"), "," if "," in outside else r"\t[\t ]*")
        if _DECIMAL_COMMAS.fullmatch(line) or _TWO_ENTRIES.search(
            outside.replace("\t", " " * ("," in outside) or ",")
        ):
            raise ParseError(
                f"{excerpt(line)} is ambiguous: separate all entries with commas or all with "
                "spaces, and write decimals with a point"
            )
    else:
        entries = _cut(line, r"(?<![*/^ ]) +(?![*/^ ])") if line else []
        if any(entry[-1] in "+-" for entry in entries[:-1]):
            raise ParseError(
                f"{excerpt(line)} is ambiguous: is that a sum, or entries with signs? "
                "Separate the entries with commas, as in 1, -2 or 1 - 2, 3"
            )
    if "" in entries:
        raise ParseError(f"entry {entries.index('') + 1} of {excerpt(line)} is empty")
    if any(re.match("0[0-9]", entry) for entry in entries[1:]):
        raise ParseError(
            f"{excerpt(line)} is ambiguous: an entry starts with 0. "
            "Write decimals with a point, and thousands without separators"
        )
    return entries
