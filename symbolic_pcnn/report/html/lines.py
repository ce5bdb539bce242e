"""Cuts a typeset formula into parts that fit a page, since browsers break no line inside MathML.

A wide bracket is opened up, and a wide fraction, root or power is written on one level. What is
still too wide, such as a matrix, carries its width, so that the style sheet can shrink it.
"""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from markupsafe import Markup
from rich.cells import cell_len

from symbolic_pcnn.report.html.elements import Row, element

# Widths are in em, and err on the wide side.
_PHONE_LINE = 14
_MOST_STACKED = 22
_MOST_TABLE = 42
_CHARACTER = 0.62
_BROAD = frozenset("mwMW⟹⟺∑∏∞@%")
_SCRIPT = 0.8

_TEXTS = ("mi", "mn", "mo", "mtext")
_LEVELLED = {"msub": "_", "msup": "^", "msubsup": "_^", "munderover": "_^"}


def as_lines(row: Row) -> Markup:
    """One `math` element, or several with a chance to break between them."""
    whole = ElementTree.fromstring(f"<mrow>{''.join(row)}</mrow>")
    is_long = _width(whole) > _PHONE_LINE
    parts: list[list[Element]] = [[]]
    for node in _opened(whole):
        if is_long and parts[-1] and _starts_a_part(node, parts[-1]):
            parts.append([])
        parts[-1].append(node)
    return Markup("<wbr>").join(map(_math, parts))


def _starts_a_part(node: Element, before: list[Element]) -> bool:
    if (
        node.tag == "mo"
        and node.text in (",", ";", ")", "]", "}")
        and _widths(before) < _PHONE_LINE
    ):
        return False
    is_joint = node.get("form") == "infix" or before[-1].text in (",", ";")
    return is_joint or _widths([*before, node]) > _PHONE_LINE


def _math(nodes: list[Element]) -> Markup:
    written = (ElementTree.tostring(n, "unicode", short_empty_elements=False) for n in nodes)
    width = math.ceil(_widths(nodes))
    wide = {"style": f"--width: {width}"} if width > _PHONE_LINE else {}
    return element("math", *map(Markup, written), displaystyle="true", **wide)


def _opened(node: Element) -> Iterator[Element]:
    """The node as a row of narrow ones that reads the same."""
    width, is_plain_row = _width(node), node.tag in ("mrow", "mtd") and not node.get("class")
    if width <= _PHONE_LINE and not is_plain_row:
        yield node
    elif node.tag in _TEXTS:
        for text in textwrap.wrap(node.text or "", 10, drop_whitespace=False):
            yield _token(node.tag, text.replace(" ", "\N{NO-BREAK SPACE}"))
    elif is_plain_row and not (_holds_table(node) and width <= _MOST_TABLE):
        for child in node:
            if child.get("stretchy") == "true":  # It would grow with whatever shares its part.
                child.set("stretchy", "false")
            yield from [child] if _width(child) <= _PHONE_LINE else _opened(child)
    elif width <= (_MOST_TABLE if _holds_table(node) else _MOST_STACKED):
        yield node
    else:
        yield from _on_one_level(node)


def _on_one_level(node: Element) -> Iterator[Element]:
    if node.tag == "mfrac":
        yield from _bracketed(*_bracketed(node[0]), _token("mo", "/"), *_bracketed(node[1]))
    elif node.tag in _LEVELLED:
        yield from _opened(node[0])
        for sign, script in zip(_LEVELLED[node.tag], node[1:], strict=True):
            yield from (_token("mo", sign), *_bracketed(script))
    elif node.tag == "mtable":
        for number, cells in enumerate(node):
            yield from [_token("mo", ";")] if number else []
            for place, cell in enumerate(cells):
                yield from [_token("mo", ",")] if place else []
                yield from _opened(cell)
    else:
        name = _token("mo", "√") if node.tag == "msqrt" else _token("mi", node.get("class", ""))
        yield from (name, *_bracketed(*node))


def _bracketed(*nodes: Element) -> list[Element]:
    return [_token("mo", "("), *(n for node in nodes for n in _opened(node)), _token("mo", ")")]


def _token(tag: str, text: str) -> Element:
    is_tight = tag == "mo" and text not in ",;"
    token = Element(tag, {"stretchy": "false", "lspace": "0", "rspace": "0"} if is_tight else {})
    token.text = text
    return token


def _holds_table(node: Element) -> bool:
    return node.tag == "mtable" or any(child.tag == "mtable" for child in node)


def _widths(nodes: list[Element]) -> float:
    return sum(map(_width, nodes))


def _width(node: Element) -> float:
    if node.tag in _TEXTS:
        text = node.text or ""
        letters = _CHARACTER * (cell_len(text) + sum(c in _BROAD for c in text))
        if node.tag != "mo":
            return letters
        return letters + 0.2 + 2 * float(node.get("lspace", "0.25").removesuffix("em"))
    if node.tag == "mtable":
        columns = zip(*node, strict=True)
        return sum(1 + max(map(_width, column)) for column in columns)
    parts = [*map(_width, node)]
    if node.tag in ("mfrac", "munderover", "mover"):
        return max(parts) + 0.4
    if node.tag in _LEVELLED:
        return parts[0] + _SCRIPT * max(parts[1:])
    return sum(parts) + (node.tag in ("msqrt", "mspace"))
