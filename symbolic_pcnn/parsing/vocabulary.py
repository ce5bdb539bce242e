"""Every name that a formula may use. Nothing outside these tables can be called."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

import sympy as sp


class Function(NamedTuple):
    build: Callable[..., sp.Expr]
    least: int = 1
    most: int = 1


MAX_ARGUMENTS = 500

CONSTANTS = {"pi": sp.pi, "e": sp.E, "E": sp.E, "GoldenRatio": sp.GoldenRatio}
TRUTHS = {"True": sp.true, "true": sp.true, "otherwise": sp.true, "False": sp.false}
NOT_REAL = {"I", "oo", "zoo", "nan", "NaN", "inf", "Inf", "infinity", "Infinity"}
COMPARISONS = {"<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge, "=": sp.Eq, "==": sp.Eq}
COMPARISONS |= {"≤": sp.Le, "≥": sp.Ge, "!=": sp.Ne, "≠": sp.Ne}
RELATIONS = {"Eq": sp.Eq, "Ne": sp.Ne}
CONNECTIVES = {
    "And": Function(sp.And, 1, MAX_ARGUMENTS),
    "Or": Function(sp.Or, 1, MAX_ARGUMENTS),
    "Not": Function(sp.Not),
    "ITE": Function(sp.ITE, 3, 3),
}

_TRIGONOMETRIC = [
    name + h for name in ("sin", "cos", "tan", "cot", "sec", "csc") for h in ("", "h")
]


def _as_written(function: type[sp.Function]) -> Callable[..., sp.Expr]:
    """Evaluates constants only. On the rest SymPy is slow, or brings in `re` and `arg`."""
    return lambda *args: function(*args, evaluate=all(arg.is_number for arg in args))


def _absolute(value: sp.Expr) -> sp.Expr:
    return sp.Abs(value, evaluate=bool(value.is_real))


_maximum, _minimum = _as_written(sp.Max), _as_written(sp.Min)

FUNCTIONS = {name: Function(getattr(sp, name)) for name in _TRIGONOMETRIC}
FUNCTIONS |= {"a" + name: Function(getattr(sp, "a" + name)) for name in _TRIGONOMETRIC}
FUNCTIONS |= {
    "exp": Function(sp.exp),
    "log": Function(sp.log, 1, 2),
    "log2": Function(lambda value: sp.log(value, 2)),
    "log10": Function(lambda value: sp.log(value, 10)),
    "erf": Function(sp.erf),
    "erfc": Function(sp.erfc),
    "abs": Function(_absolute),
    "max": Function(_maximum, 2, MAX_ARGUMENTS),
    "min": Function(_minimum, 2, MAX_ARGUMENTS),
    "relu": Function(lambda value: _maximum(value, sp.S.Zero)),
    "sigmoid": Function(lambda value: 1 / (1 + sp.exp(-value))),
    "softplus": Function(lambda value: sp.log(1 + sp.exp(value))),
    "floor": Function(_as_written(sp.floor)),
    "ceiling": Function(_as_written(sp.ceiling)),
    "frac": Function(_as_written(sp.frac)),
    "sign": Function(_as_written(sp.sign)),
    "mod": Function(_as_written(sp.Mod), 2, 2),
    "heaviside": Function(sp.Heaviside, 1, 2),
}

# The reader builds these from powers, quotients and conditions.
SPECIAL_FORMS = {"sqrt", "cbrt", "root", "pow", "rational", "piecewise", *RELATIONS, *CONNECTIVES}

_ALIASES = {"ln": "log", "ceil": "ceiling", "sgn": "sign", "cosec": "csc", "fraction": "rational"}
_ALIASES |= {prefix + name: "a" + name for name in _TRIGONOMETRIC for prefix in ("arc", "ar")}
_ALIASES |= {"log_2": "log2", "log_10": "log10", "ReLU": "relu"}

SPELLINGS = {
    spelling: _ALIASES.get(name, name)
    for name in (*FUNCTIONS, *SPECIAL_FORMS, *_ALIASES)
    for spelling in (name, name[0].upper() + name[1:], name.upper())
}

_BUILDERS = {
    function: FUNCTIONS[function.__name__.lower()].build
    for function in (sp.Abs, sp.Max, sp.Min, sp.floor, sp.ceiling, sp.frac, sp.sign, sp.Mod)
}


def substitute(expr: sp.Basic, values: Mapping[sp.Symbol, sp.Expr]) -> sp.Basic:
    """Like `xreplace`, but the result is built as the reader would build it.

    >>> t = sp.Symbol("t", real=True)
    >>> substitute(sp.Abs(sp.exp(sp.sqrt(t)), evaluate=False), {t: t + 1})
    Abs(exp(sqrt(t + 1)))
    """
    if expr in values or not expr.has(*values):
        return values.get(expr, expr)
    return _BUILDERS.get(expr.func, expr.func)(*(substitute(arg, values) for arg in expr.args))
