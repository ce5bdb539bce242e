"""A script's formula in TeX, made from its MathML so that all reports print the same thing.

TeX cannot break a line inside a fraction, a root, an index or a matrix. So each of these is
measured, and one that might not fit is written in a row, as (a + b)/(c + d).
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

import sympy as sp

from symbolic_pcnn.report.html.mathml import mathml_row
from symbolic_pcnn.report.note.characters import escaped, in_math

GOOD_BREAK, POOR_BREAK = r"\allowbreak ", r"\penalty900 "
_WIDEST, _TALLEST = 30, 16  # In ems and in lines. A line has about 40 ems.
_NOT_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")
_OPERATORS = {
    **{"{": r"\{", "}": r"\}", "|": r"\vert", "mod": r"\bmod", "\N{INVISIBLE TIMES}": ""},
    **{sign: sign for sign in "()[]=<>+,;/"},
}
_ACCENTS = {"ˆ": r"\hat", "¯": r"\bar", "˜": r"\tilde"}


class Box(NamedTuple):
    """TeX, with a generous estimate of its size."""

    tex: str
    width: float
    height: float = 1

    @property
    def fits(self) -> bool:
        return self.width <= _WIDEST and self.height <= _TALLEST


def formula_tex(formula: sp.Basic) -> str:
    r"""TeX that can be broken into lines, however long the formula.

    >>> x = sp.Symbol("x")
    >>> print(formula_tex(sp.sqrt(x) / 2 <= x**2))
    \frac{\sqrt{x}}{2} \le x^{2}
    """
    return _box(fromstring(_NOT_XML.sub("\ufffd", str(mathml_row(formula))))).tex


def is_long(tex: str) -> bool:
    return GOOD_BREAK in tex or POOR_BREAK in tex


def _box(node: Element) -> Box:
    if node.tag in ("mi", "mn", "mo", "mtext"):
        return _leaf(node)
    if node.tag == "mspace":
        return Box(r"\;", 0.3)
    if node.tag == "mtable":
        return _table(node)
    parts = [_box(child) for child in node]
    if node.tag == "mfrac":
        return _fraction(*parts)
    if node.tag == "mover":
        return parts[0]._replace(tex=f"{_ACCENTS[node[1].text or '']}{{{parts[0].tex}}}")
    if node.tag in ("msub", "msup", "msubsup", "munderover"):
        marks = {"msub": "_", "msup": "^"}.get(node.tag, "_^")
        return _indexed(parts[0], dict(zip(marks, parts[1:], strict=True)), len(node[0]) == 0)
    if node.tag == "msqrt":
        return _covered(r"\sqrt", _row(parts), Box("(", 1), Box(")^{1/2}", 2))
    if node.get("class") == "conjugate":
        return _covered(r"\overline", _row(parts), Box(r"\mathrm{conj}(", 3), Box(")", 1))
    if len(node) > 1 and node[0].get("form") == "prefix":
        return _fenced(*parts)
    return _row(parts)


def _leaf(node: Element) -> Box:
    text = (node.text or "").replace("\N{NO-BREAK SPACE}", " ")
    if node.tag == "mo" and text in _OPERATORS:
        return Box(_OPERATORS[text], 0.5 if text in "()[]," else len(text) + 0.4)
    if node.tag == "mo" and text.strip("′") == "":
        return _row([Box("{}'", 0.4)] * len(text))
    is_word = len(text) > 1 or node.get("mathvariant") == "normal"
    style = r"\text" if node.tag == "mtext" else r"\mathrm" if is_word and node.tag == "mi" else ""
    # A long name or number may be broken after every few characters.
    runs = re.findall(r"[A-Za-z0-9 ]{1,8}|." if style == r"\text" else r"[A-Za-z0-9]{1,8}|.", text)
    return _row([_letters(run, style) for run in runs])


def _letters(run: str, style: str) -> Box:
    if run.isascii() and (run.isalnum() or (style == r"\text" and " " in run)):
        width = sum(1.1 if char.isupper() or char in "mw" else 0.6 for char in run)
        return Box(f"{style}{{{run}}}" if style else run, width)
    if tex := in_math(run):
        return Box(tex, 0.8 if run.isalpha() else 2.6 if run in "⟹⟺" else 1.5)
    return Box(rf"\text{{{escaped(run)}}}", 1.1 if run.isascii() else 4.5)


def _row(parts: Sequence[Box]) -> Box:
    width = sum(part.width for part in parts)
    height = max((part.height for part in parts), default=1)
    if width <= _WIDEST:
        return Box(" ".join(part.tex for part in parts if part.tex), width, height)
    signs = {*",;=<>+-", r"\le", r"\ge", r"\ne", r"\wedge", r"\vee", r"\Longrightarrow"}
    tex = "".join(f"{p.tex} {GOOD_BREAK if p.tex in signs else POOR_BREAK}" for p in parts[:-1])
    return Box(tex + parts[-1].tex, width, height)


def _fenced(left: Box, inside: Box, right: Box | None = None) -> Box:
    tall = Box(
        rf"\left{left.tex} {inside.tex} \right{right.tex if right else '.'}",
        inside.width + 2,
        inside.height,
    )
    if tall.fits and inside.height > 1:
        return tall
    if left.tex == r"\vert":  # A plain bar would make a difference of |−x|.
        left, right = Box(r"\lvert", 0.5), Box(r"\rvert", 0.5)
    return _row([left, inside, right or Box(r"\}", 0.5)])


def _bracketed(inside: Box, left: str = "(", right: str = ")") -> Box:
    return _row([Box(left, 0.5), inside, Box(right, 0.5)])


def _fraction(above: Box, below: Box) -> Box:
    width, height = max(above.width, below.width) + 0.3, above.height + below.height
    stacked = Box(rf"\frac{{{above.tex}}}{{{below.tex}}}", width, height)
    if stacked.fits:
        return stacked
    return _bracketed(_row([_bracketed(above), Box("/", 0.5), _bracketed(below)]))


def _covered(command: str, inside: Box, left: Box, right: Box) -> Box:
    whole = Box(f"{command}{{{inside.tex}}}", inside.width + 1.1, inside.height + 0.3)
    return whole if whole.fits else _row([left, inside, right])


def _indexed(base: Box, indices: dict[str, Box], is_simple: bool) -> Box:
    width = max(index.width for index in indices.values())
    height = base.height + sum(index.height - 1 for index in indices.values())
    if not Box("", width + 2, height).fits:
        rows = [
            _bracketed(index, *(("[", "]") if mark == "_" else (r"\mathbin{\hat{}} (", ")")))
            for mark, index in indices.items()
        ]
        return _row([base, *rows])
    tail = "".join(f"{mark}{{{index.tex}}}" for mark, index in indices.items())
    if base.width + width > _WIDEST:  # The line may break in the base, but not after it.
        return Box(f"{base.tex} {{}}{tail}", base.width + width, height)
    is_bare = is_simple and not re.search("[_^']", base.tex)
    is_series = base.tex in (r"\sum", r"\prod", r"\int")
    tex = base.tex + tail if is_bare else f"{{{base.tex}}}{tail}"
    return Box(tex, base.width + width, height + 2 * is_series)


def _table(node: Element) -> Box:
    rows = [[_row([*map(_box, cell)]) for cell in row] for row in node]
    widths = [max(cell.width for cell in column) + 1 for column in zip(*rows, strict=True)]
    columns = ("l" if node.get("class") == "cases" else "c") * max(1, len(widths))
    body = r" \\ ".join(" & ".join(cell.tex for cell in row) for row in rows)
    body = body.replace(r"\\ [", r"\\ {} [")  # TeX would take the bracket for an option.
    height = sum(max((cell.height for cell in row), default=1) for row in rows)
    grid = Box(rf"\begin{{array}}{{{columns}}} {body} \end{{array}}", sum(widths), height)
    if grid.fits:
        return grid
    signs = [[*[","] * (len(row) - 1), ";"] for row in rows]
    listed = (
        pair for row, ends in zip(rows, signs, strict=True) for pair in zip(row, ends, strict=False)
    )
    return _row([box for cell, sign in listed for box in (cell, Box(sign, 0.5))][:-1])
