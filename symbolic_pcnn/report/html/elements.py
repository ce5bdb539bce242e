"""The pieces of MathML Core that formulas are made of. Every text is escaped as it enters."""

from __future__ import annotations

import re
from collections.abc import Iterable

from markupsafe import Markup
from sympy.printing.pretty.pretty_symbology import greek_unicode

Row = list[Markup]

_NAME = re.compile(r"([^\W\d_]+)(\d*)('*)(?:_([^\W_][\w,]*))?(?:\^([^\W_]+))?")
_ACCENTED = re.compile(r"([A-Za-z])(hat|bar|tilde)")
_ACCENTS = {"hat": "ˆ", "bar": "¯", "tilde": "˜"}
_GREEK = {**greek_unicode, "lambda": "λ", "Lambda": "Λ"}
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")  # XML has none.
_TALL = re.compile("<(mfrac|mtable|munderover|msubsup><mo)")


def element(tag: str, *children: str, **attributes: str) -> Markup:
    children = tuple(c if isinstance(c, Markup) else _UNPRINTABLE.sub("�", c) for c in children)
    written = Markup().join(Markup(' {}="{}"').format(*pair) for pair in attributes.items())
    return Markup("<{0}{1}>{2}</{0}>").format(tag, written, Markup().join(children))


def group(row: Row) -> Markup:
    return row[0] if len(row) == 1 else element("mrow", *row)


def tight(sign: str, space: str = "0") -> Markup:
    return element("mo", sign, lspace=space, rspace=space, stretchy="false")


def upright(text: str) -> Markup:
    return element("mi", text, mathvariant="normal")


def joint(sign: str, **attributes: str) -> Markup:
    """An operator with which a long formula may go on in the next line."""
    return element("mo", sign, form="infix", **attributes)


def joined(rows: Iterable[Row], separator: Markup) -> Row:
    return [item for row in rows for item in (separator, *row)][1:]


def fenced(row: Row, left: str = "(", right: str = ")") -> Markup:
    """Brackets grow only around tall contents: a mere subscript would already enlarge them."""
    inside = group(row)
    stretchy = "true" if _TALL.search(inside) else "false"
    opening, closing = (
        element("mo", sign, form=form, stretchy=stretchy, lspace="0", rspace="0")
        for sign, form in ((left, "prefix"), (right, "postfix"))
    )
    return element("mrow", opening, inside, *([closing] if right else []))


def listed(rows: Iterable[Row], left: str = "(", right: str = ")") -> Markup:
    return fenced(joined(rows, element("mo", ",")), left, right)


def table(rows: Iterable[Iterable[Row]], kind: str) -> Markup:
    lines = (element("mtr", *(element("mtd", *cell) for cell in row)) for row in rows)
    return element("mtable", *lines, **{"class": kind})


def is_identifier(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def identifier(text: str) -> Markup:
    """`alpha`, `x1`, `w_sum` or `h_0^2` as mathematics, and any other name as it was written."""
    match = _NAME.fullmatch(text)
    if match is None:
        return element("mtext", text)
    stem, digits, primes, below, above = match.groups("")
    base = _letters(stem)
    if primes:
        base = element("mrow", base, tight("′" * len(primes)))
    subscripts = [[_letters(part)] for part in re.split("[_,]", f"{digits}_{below}") if part]
    lower = [group(joined(subscripts, tight(",")))] if subscripts else []
    # In a name, a raised index counts layers. Its brackets tell it from a power.
    upper = [fenced([_letters(above)])] if above else []
    tag = "m" + "sub" * len(lower) + "sup" * len(upper)
    return element(tag, base, *lower, *upper) if lower or upper else base


def _letters(text: str) -> Markup:
    if text.isdecimal():
        return element("mn", text)
    if accented := _ACCENTED.fullmatch(text):
        accent = tight(_ACCENTS[accented[2]])
        return element("mover", element("mi", accented[1]), accent, accent="true")
    letters = _GREEK.get(text, text)
    return upright(letters) if "Α" <= letters <= "Ω" else element("mi", letters)
