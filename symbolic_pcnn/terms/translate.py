"""From a SymPy expression to a term with the same real values and the same domain."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations, permutations, product

import sympy as sp
from flint import fmpq

from symbolic_pcnn.errors import InputError
from symbolic_pcnn.exact import to_fmpq
from symbolic_pcnn.terms.term import ONE, PI, UNDEFINED, ZERO, Term, apply, number, root
from symbolic_pcnn.terms.term import variable as _variable

_Exponential = tuple[sp.Expr, sp.Expr]  # (c, u) for c e^u.

_HALF = fmpq(1, 2)
_FEW_FACTORS = 8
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
        self._has_one_variable = len(variables) == 1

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
            chosen = UNDEFINED
            for branch, condition in reversed(expr.args):
                chosen = self._choice(condition, self.term(branch), chosen)
            return chosen
        if expr.is_Mul and (term := self._power_times_log(expr.args) or self._quotient(expr.args)):
            return term
        if (
            isinstance(expr, sp.log)
            and len(expr.args) == 1
            and (term := self._softplus(*expr.args))
        ):
            return term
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
        if squares := _completed_squares(base):
            parts = (self.term(line) ** 2 * to_fmpq(size) for size, line in squares)
            return apply("power", _FUNCTIONS["Add"](*parts), self.term(exponent))
        # With the sign drawn out as in a condition, a root can be matched to its condition.
        turn = -1 if base.is_Add and base.could_extract_minus_sign() else 1
        return apply("power", self.term(turn * base) * turn, self.term(exponent))

    def _power_times_log(self, factors: Sequence[sp.Expr]) -> Term | None:
        """Apart, x^p and log x have no bounded product near 0. Nor have x^n and log |x|."""
        logs = [f for f in factors if isinstance(f, sp.log) and len(f.args) == 1]
        for log, factor in product(logs, factors):
            [x], (base, p) = log.args, factor.args if factor.is_Pow else (factor, sp.S.One)
            is_signed = isinstance(x, sp.Abs) and x.args[0] == base and p.is_Integer
            if p.is_Rational and p > 0 and (base == x or is_signed):
                value = apply("xlogx", self._power(x, p)) * (1 / to_fmpq(p))
                left = (-value if p % 2 else value) if is_signed else UNDEFINED
                whole = _where(self.term(base), left, UNDEFINED, value)
                return _FUNCTIONS["Mul"](whole, *self._others(factors, log, factor))
        return None

    def _quotient(self, factors: Sequence[sp.Expr]) -> Term | None:
        """e^v / (a e^u + b e^w) as 1 / (a e^(u - v) + b e^(w - v)): no two huge numbers cancel."""
        for top, bottom in permutations(factors, 2) if len(factors) <= _FEW_FACTORS else ():
            if bottom.is_Pow and bottom.exp == -1:
                above, below = _exponentials(top), _exponentials(bottom.base)
                if len(below) == 2 and 1 <= len(above) <= 2:
                    parts = [self._shifted(below, v) ** -1 * self.term(c) for c, v in above]
                    rest = self._others(factors, top, bottom)
                    return _FUNCTIONS["Mul"](_FUNCTIONS["Add"](*parts), *rest)
        return None

    def _shifted(self, terms: Sequence[_Exponential], shift: sp.Expr) -> Term:
        parts = (_exp(self.term(u - shift)) * self.term(c) for c, u in terms)
        return _FUNCTIONS["Add"](*parts)

    def _softplus(self, total: sp.Expr) -> Term | None:
        """log(a e^u + b e^v), with the larger exponential drawn out on either side of u = v."""
        terms = _exponentials(total)
        if len(terms) != 2 or not self._has_one_variable:  # Planes bound a switch poorly.
            return None
        first, second = (self.term(u) + _log(self._shifted(terms, u)) for _, u in terms)
        return _where(self.term(terms[1][1] - terms[0][1]), first, first, second)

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


def _exponentials(expr: sp.Expr) -> list[_Exponential]:
    """`expr` as a sum of rationals times exponentials, or nothing if it is not one or is constant.

    The exponents are polynomials, so subtracting them cancels nothing that could be undefined.
    """
    terms = []
    for c, rest in (part.as_coeff_Mul(rational=True) for part in sp.Add.make_args(expr)):
        if rest is sp.S.One:
            terms.append((c, sp.S.Zero))
        elif not isinstance(rest, sp.exp | sp.cosh | sp.sinh) or not _is_polynomial(rest.args[0]):
            return []
        elif isinstance(rest, sp.exp):
            terms.append((c, rest.args[0]))
        else:
            u, turn = rest.args[0], 1 if isinstance(rest, sp.cosh) else -1
            terms += [(c / 2, u), (turn * c / 2, -u)]
    return terms if expr.free_symbols else []


def _completed_squares(expr: sp.Expr) -> list[tuple[sp.Rational, sp.Expr]]:
    """x² - xy + y² as a sum of positive multiples of squares, or nothing if it is not of that kind.

    Only in this form do intervals show that its root is defined at 0.
    """
    monomials = [term.as_coeff_Mul(rational=True)[1] for term in sp.Add.make_args(expr)]
    names = sorted(expr.free_symbols, key=str)
    mixed = {x * y for x, y in combinations(names, 2)} if len(names) <= _FEW_FACTORS else set()
    allowed = {sp.S.One, *names, *(x**2 for x in names), *mixed}
    if not mixed.intersection(monomials) or not allowed.issuperset(monomials):
        return []
    squares = []
    for x in names:
        if (size := expr.coeff(x, 2)) > 0:
            squares.append((size, expr.diff(x) / (2 * size)))
            expr = sp.expand(expr - size * squares[-1][1] ** 2)
    if not expr.is_Rational or expr < 0:
        return []
    return [*squares, (expr, sp.S.One)] if expr else squares


def _is_polynomial(expr: sp.Expr) -> bool:
    """With constants that are plainly real."""
    if expr.is_Pow:
        is_root = expr.base.is_Rational and expr.base > 0 and expr.exp.is_Rational
        return is_root or (expr.exp.is_Integer and expr.exp > 0 and _is_polynomial(expr.base))
    if expr.is_Add or expr.is_Mul:
        return all(map(_is_polynomial, expr.args))
    return bool(expr.is_Symbol or expr.is_Rational or expr.is_NumberSymbol)


def _balanced(join: Callable[[Term, Term], Term], terms: Sequence[Term]) -> Term:
    half = len(terms) // 2
    return join(_balanced(join, terms[:half]), _balanced(join, terms[half:])) if half else terms[0]
