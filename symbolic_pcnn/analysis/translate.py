"""From a SymPy expression to a term with the same real values and the same domain."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import sympy as sp
from flint import fmpq

from symbolic_pcnn.analysis.terms import ONE, PI, UNDEFINED, ZERO, Term, apply, number, root
from symbolic_pcnn.analysis.terms import variable as _variable
from symbolic_pcnn.errors import InputError
from symbolic_pcnn.exact import to_fmpq

_HALF = fmpq(1, 2)
_exp, _log, _sin, _cos, _asin, _atan, _asinh, _floor, _where = (
    partial(apply, op)
    for op in ("exp", "log", "sin", "cos", "asin", "atan", "asinh", "floor", "where")
)

_FUNCTIONS: dict[str, Callable[..., Term]] = {
    "exp": _exp,
    "log": lambda x, base=None: _log(x) * _log(base) ** -1 if base else _log(x),
    "sin": _sin,
    "cos": _cos,
    "tan": lambda x: _sin(x) * _cos(x) ** -1,
    "cot": lambda x: _cos(x) * _sin(x) ** -1,
    "sec": lambda x: _cos(x) ** -1,
    "csc": lambda x: _sin(x) ** -1,
    "asin": _asin,
    "acos": lambda x: PI * _HALF - _asin(x),
    "atan": _atan,
    "acot": lambda x: _where(x, -PI, PI, PI) * _HALF - _atan(x),
    "asec": lambda x: PI * _HALF - _asin(x**-1),
    "acsc": lambda x: _asin(x**-1),
    "sinh": lambda x: (_exp(x) - _exp(-x)) * _HALF,
    "cosh": lambda x: (_exp(x) + _exp(-x)) * _HALF,
    "tanh": lambda x: ONE - (_exp(x * 2) + 1) ** -1 * 2,
    "coth": lambda x: ONE + (_exp(x * 2) - 1) ** -1 * 2,
    "sech": lambda x: (_exp(x) + _exp(-x)) ** -1 * 2,
    "csch": lambda x: (_exp(x) - _exp(-x)) ** -1 * 2,
    "asinh": _asinh,
    "acosh": lambda x: _asinh(root(x - 1) * root(x + 1)),
    "atanh": lambda x: (_log(x + 1) - _log(ONE - x)) * _HALF,
    "acoth": lambda x: (_log(x**-1 + 1) - _log(ONE - x**-1)) * _HALF,
    "asech": lambda x: _asinh(root(x**-1 - 1) * root(x**-1 + 1)),
    "acsch": lambda x: _asinh(x**-1),
    "erf": partial(apply, "erf"),
    "erfc": lambda x: ONE - apply("erf", x),
    "Abs": partial(apply, "abs"),
    "sign": lambda x: _where(x, -ONE, ZERO, ONE),
    "Heaviside": lambda x, at_zero: _where(x, ZERO, at_zero, ONE),
    "floor": _floor,
    "ceiling": lambda x: -_floor(-x),
    "frac": lambda x: x - _floor(x),
    "Mod": lambda x, y: x - y * _floor(x * y**-1),
    "Add": lambda *xs: _balanced(operator.add, xs),
    "Mul": lambda *xs: _balanced(operator.mul, xs),
    "Max": lambda *xs: _balanced(partial(apply, "max"), xs),
    "Min": lambda *xs: -_balanced(partial(apply, "max"), [-x for x in xs]),
    "Pi": lambda: PI,
    "Exp1": lambda: _exp(ONE),
    "GoldenRatio": lambda: (root(number(5)) + 1) * _HALF,
}
_NOT_REAL = (sp.I, sp.nan, sp.zoo, sp.oo, -sp.oo)
_TRUE_FOR = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}


def to_term(expr: sp.Expr, variables: Sequence[sp.Symbol] | Mapping[sp.Symbol, Term]) -> Term:
    """`expr` as a term. The variables are numbered in order, or replaced by given terms."""
    if not isinstance(variables, Mapping):
        variables = {symbol: _variable(i) for i, symbol in enumerate(variables)}
    return _Translator(variables).term(expr)


class _Translator:
    def __init__(self, variables: Mapping[sp.Symbol, Term]) -> None:
        self._done = dict(variables)

    def term(self, expr: sp.Expr) -> Term:
        if expr not in self._done:
            self._done[expr] = self._translate(expr)
        return self._done[expr]

    def _translate(self, expr: sp.Expr) -> Term:
        if expr.is_Rational or expr.is_Float:
            return number(to_fmpq(expr))
        if expr in _NOT_REAL:
            return UNDEFINED
        if expr.is_Pow:
            return self._power(*expr.args)
        if isinstance(expr, sp.Piecewise):
            term = UNDEFINED
            for branch, condition in reversed(expr.args):
                term = self._choice(condition, self.term(branch), term)
            return term
        for factor in expr.args if expr.is_Mul else ():
            if isinstance(factor, sp.log) and len(factor.args) == 1 and factor.args[0] in expr.args:
                # Apart, x and log x have no bounded product near 0.
                x = self.term(factor.args[0])
                rest = self._others(expr.args, factor, factor.args[0])
                return _FUNCTIONS["Mul"](_where(x, UNDEFINED, UNDEFINED, apply("xlogx", x)), *rest)
        name = type(expr).__name__
        if name not in _FUNCTIONS or isinstance(expr, sp.core.function.AppliedUndef):
            raise InputError(f"cannot bound a formula that holds {expr if expr.is_Atom else name}")
        return _FUNCTIONS[name](*map(self.term, expr.args))

    def _power(self, base: sp.Expr, exponent: sp.Expr) -> Term:
        if exponent.is_Integer:
            return self.term(base) ** int(exponent)
        if base.free_symbols and base in (factors := sp.Mul.make_args(exponent)):
            rest = self._others(factors, base)  # As in t^t, with 0^0 = 1.
            return _exp(_FUNCTIONS["Mul"](apply("xlogx", self.term(base)), *rest))
        # With the sign drawn out as in a condition, a root can be matched to its condition.
        turn = -1 if base.is_Add and base.could_extract_minus_sign() else 1
        return apply("power", self.term(turn * base) * turn, self.term(exponent))

    def _others(self, factors: Sequence[sp.Expr], *taken: sp.Expr) -> list[Term]:
        """The factors less one copy of each that is taken. An unevaluated product may repeat."""
        return list(map(self.term, (Counter(factors) - Counter(taken)).elements()))

    def _choice(self, condition: sp.Basic, yes: Term, no: Term) -> Term:
        if condition in (sp.true, sp.false):
            return yes if condition == sp.true else no
        if isinstance(condition, sp.Not):
            return self._choice(condition.args[0], no, yes)
        if isinstance(condition, sp.ITE):
            test, first, second = condition.args
            return self._choice(test, self._choice(first, yes, no), self._choice(second, yes, no))
        if isinstance(condition, sp.And):
            for part in condition.args:
                yes = self._choice(part, yes, no)
            return yes
        if isinstance(condition, sp.Or):
            for part in condition.args:
                no = self._choice(part, yes, no)
            return no
        if not condition.is_Relational:
            raise InputError(f"cannot bound a formula with the condition {condition}")
        test = condition.lhs - condition.rhs
        turn = -1 if test.could_extract_minus_sign() else 1
        branches = [yes if turn * s in _TRUE_FOR[condition.rel_op] else no for s in (-1, 0, 1)]
        return _where(self.term(turn * test), *branches)


def _balanced(join: Callable[[Term, Term], Term], terms: Sequence[Term]) -> Term:
    half = len(terms) // 2
    return join(_balanced(join, terms[:half]), _balanced(join, terms[half:])) if half else terms[0]
