"""Formulas from text or SymPy, and back to text."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from symbolic_pcnn.errors import InputError, LimitError
from symbolic_pcnn.exact import excerpt, rational_text
from symbolic_pcnn.parsing.vocabulary import substitute
from symbolic_pcnn.symbolic.numbers import to_rational


@lru_cache(maxsize=256)
def parse_formula(text: str) -> sp.Expr:
    """Reads people's notation and SymPy's. Variables are real and decimals are exact.

    >>> parse_formula("0.1 sin 2πt − |t|²")
    -t**2 + sin(2*pi*t)/10
    """
    from symbolic_pcnn.parsing.reader import read  # Plain numbers never pay for Lark.

    return read(text)


def formula_text(expr: sp.Basic) -> str:
    """Text that `parse_formula` reads back, with numbers of any length in full.

    >>> formula_text(parse_formula("e^-t / 2"))
    'exp(-t)/2'
    """
    return WholeText(_order(expr)).doprint(expr)


def formula_latex(expr: sp.Basic) -> str:
    """LaTeX, with numbers of any length in full."""
    return WholeLatex(_order(expr)).doprint(expr)


def without_floats(expr: sp.Expr) -> sp.Expr:
    """`expr` with each float replaced by its exact binary value."""
    return expr.xreplace({number: sp.Rational(number) for number in expr.atoms(sp.Float)})


def as_formula(value: Any) -> sp.Expr:
    """Text, a number or a SymPy expression, held to the same grammar and limits.

    >>> as_formula(0.5 * sp.Symbol("x") ** 2)
    x**2/2
    """
    if isinstance(value, str):
        return parse_formula(value)
    if not isinstance(value, sp.Expr) or value.is_Matrix:
        try:
            return to_rational(value)
        except InputError:
            message = f"expected a formula as text or a SymPy expression, got {excerpt(value)}"
            raise InputError(message) from None
    symbols = value.free_symbols
    if len({str(symbol) for symbol in symbols}) < len(symbols):
        raise InputError("the formula has two different symbols of one name")
    names = {symbol: _readable(symbol, is_alone=len(symbols) == 1) for symbol in symbols}
    try:
        renamed = {old: new for old, new in names.items() if str(old) != str(new)}
        return parse_formula(formula_text(substitute(value, renamed)))
    except RecursionError:
        raise LimitError("the formula nests too deeply") from None


def _readable(symbol: sp.Symbol, is_alone: bool) -> sp.Symbol:
    """A symbol that survives as text. One named `e` or `\\theta` becomes t."""
    try:
        read = parse_formula(str(symbol))
    except InputError:
        read = None
    if isinstance(read, sp.Symbol):
        return read
    if is_alone:
        return sp.Symbol("t", real=True)
    raise InputError(f"{excerpt(str(symbol))} cannot name a variable; use t1, t2, ...")


def _order(expr: sp.Basic) -> dict[str, str]:
    # Sorting terms calls `str` on numbers, which Python refuses for long ones.
    is_long = any(max(abs(n.p), n.q).bit_length() > 1000 for n in expr.atoms(sp.Rational))
    return {"order": "none"} if is_long else {}


class WholeText(StrPrinter):
    """SymPy's own printers refuse integers of more than 4,300 digits."""

    def _print_Rational(self, number: sp.Rational) -> str:
        return rational_text(number)

    _print_Integer = _print_int = _print_Rational

    def _print_Float(self, number: sp.Float) -> str:
        return f"({rational_text(number)})"


class WholeLatex(LatexPrinter):
    def _print_Rational(self, number: sp.Rational) -> str:
        top, _, bottom = rational_text(abs(number)).partition("/")
        text = rf"\frac{{{top}}}{{{bottom}}}" if bottom else top
        return ("- " if bottom else "-") * (number.p < 0) + text
