"""The bridge from SymPy to z3. It translates what it knows and refuses everything else.

Formulas arrive unfolded and shown to be defined, so no divisor is 0 where it matters.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import sympy as sp
import z3
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanAtom

from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.exact import rational_text
from symbolic_pcnn.prover.formulas import ForAll, Quantifier, mod, relu
from symbolic_pcnn.prover.kernel.arithmetic import COMPARISONS
from symbolic_pcnn.symbolic.numbers import to_rational

MAX_EXPONENT = 1000

_CONNECTIVES = {sp.And: z3.And, sp.Or: z3.Or, sp.Not: z3.Not, sp.Implies: z3.Implies}


@dataclass(frozen=True)
class Query:
    """A question in SMT-LIB and z3's answer, kept so that another solver can be asked."""

    smtlib: str
    answer: str


def satisfy(formulas: Sequence[Boolean], seconds: float) -> tuple[Query, dict[sp.Basic, sp.Expr]]:
    """Asks for values that make every formula true. Raises UndecidedError if z3 cannot tell."""
    translation = _Translation()
    solver = z3.Solver(ctx=translation.context)
    solver.set(timeout=math.ceil(1000 * seconds))
    solver.add(*map(translation.of, formulas))
    solver.add(*translation.root_equations)
    smtlib = solver.to_smt2()
    answer = solver.check()
    if answer == z3.unknown:
        if solver.reason_unknown() == "interrupted from keyboard":
            raise KeyboardInterrupt
        raise UndecidedError(f"the solver could not tell ({solver.reason_unknown()})")
    values = translation.values(solver.model()) if answer == z3.sat else {}
    return Query(smtlib, str(answer)), values


class _Translation:
    def __init__(self) -> None:
        self.context = z3.Context()  # A context of its own makes each answer repeatable.
        self.root_equations: list[Any] = []
        self._done: dict[sp.Basic, Any] = {}
        self._names: dict[object, str] = {}

    def of(self, node: sp.Basic) -> Any:
        if node not in self._done:
            is_term = isinstance(node, sp.Expr)
            self._done[node] = self._term(node) if is_term else self._formula(node)
        return self._done[node]

    def values(self, model: Any) -> dict[sp.Basic, sp.Expr]:
        return {
            node: _number(model.eval(term, model_completion=True))
            for node, term in self._done.items()
            if isinstance(node, sp.Symbol | sp.Indexed | AppliedUndef)
        }

    def _formula(self, node: Boolean) -> Any:
        if isinstance(node, BooleanAtom):
            return z3.BoolVal(node == sp.true, self.context)
        if isinstance(node, Quantifier):
            if any(root.has(*node.variables) for root in node.atoms(sp.Pow) if _is_root(root)):
                raise UndecidedError("the solver cannot take a root of a quantified variable")
            quantify = z3.ForAll if isinstance(node, ForAll) else z3.Exists
            return quantify([*map(self.of, node.variables)], self.of(node.body))
        parts = [self.of(part) for part in node.args]
        if isinstance(node, Relational):
            return COMPARISONS[node.rel_op](*parts)
        if isinstance(node, sp.Equivalent):
            return z3.And(*(part == parts[0] for part in parts))
        if node.func in _CONNECTIVES:
            return _CONNECTIVES[node.func](*parts, self.context)
        raise UndecidedError(f"the solver cannot work with {node}")

    def _term(self, node: sp.Expr) -> Any:
        if node.is_Rational:
            make = z3.IntVal if node.is_Integer else z3.RealVal
            return make(rational_text(node), self.context)
        if isinstance(node, sp.Symbol):
            return z3.Const(self._name(node), self._sort(node))
        if isinstance(node, sp.Indexed) and all(self.of(i).is_int() for i in node.indices):
            return self._apply(node.base, node, [self.of(i) for i in node.indices])
        if isinstance(node, AppliedUndef):
            return self._apply(node.func, node, [_real(self.of(a)) for a in node.args])
        if isinstance(node, sp.Piecewise):
            result = self.of(node.args[-1].expr)
            for value, case in reversed(node.args[:-1]):
                result = z3.If(self.of(case), self.of(value), result)
            return result
        if isinstance(node, sp.Pow) and node.exp.is_Rational:
            return self._power(node)
        if node.func in _OPERATIONS:
            return _OPERATIONS[node.func](*map(self.of, node.args))
        raise UndecidedError(f"the solver cannot work with {node}")

    def _power(self, node: sp.Pow) -> Any:
        if max(abs(node.exp.p), node.exp.q) > MAX_EXPONENT:
            raise UndecidedError(f"the solver takes exponents up to {MAX_EXPONENT}")
        base = self.of(node.base)
        if _is_root(node):
            root = z3.Real(self._name(("root", node.base, node.exp.q)), self.context)
            is_root = z3.And(root >= 0, _product(*[root] * node.exp.q) == base)
            self.root_equations.append(z3.Implies(base >= 0, is_root))
            base = root
        power = _product(z3.IntVal(1, self.context), *[base] * abs(node.exp.p))
        return power if node.exp >= 0 else 1 / _real(power)

    def _apply(self, head: object, node: sp.Expr, arguments: list[Any]) -> Any:
        sorts = [argument.sort() for argument in arguments]
        return z3.Function(self._name((head, len(sorts))), *sorts, self._sort(node))(*arguments)

    def _sort(self, node: sp.Expr) -> Any:
        if not node.is_real:
            raise UndecidedError(f"{node} may be complex; make it with reals() or integers()")
        return z3.IntSort(self.context) if node.is_integer else z3.RealSort(self.context)

    def _name(self, key: object) -> str:
        """SymPy tells apart symbols that share a name, so the solver must too."""
        label = re.sub(r"[^A-Za-z0-9]", "", str(key[0] if isinstance(key, tuple) else key))
        return self._names.setdefault(key, f"v{len(self._names)}_{label}")


def _is_root(power: sp.Pow) -> bool:
    return not power.exp.is_Integer


def _real(term: Any) -> Any:
    return z3.ToReal(term) if term.is_int() else term


def _floor(term: Any) -> Any:
    return term if term.is_int() else z3.ToInt(term)


def _product(*factors: Any) -> Any:
    return reduce(lambda a, b: a * b, factors)


def _modulo(a: Any, b: Any) -> Any:
    """The remainder with the sign of b, as in SymPy and Python. SMT-LIB's is never negative."""
    if not (a.is_int() and b.is_int()):
        return a - b * z3.ToInt(_real(a) / _real(b))
    general = z3.If(b > 0, a % b, -(-a % -b))
    # The same value, but an index that wraps at most once stays within linear arithmetic.
    for near in (a - b, a + b, a):
        general = z3.If(z3.And(near >= 0, near < b), near, general)
    return general


_OPERATIONS: dict[type, Any] = {
    sp.Add: lambda *terms: reduce(lambda a, b: a + b, terms),
    sp.Mul: _product,
    sp.Max: lambda *terms: reduce(lambda a, b: z3.If(a >= b, a, b), terms),
    sp.Min: lambda *terms: reduce(lambda a, b: z3.If(a <= b, a, b), terms),
    relu: lambda a: z3.If(a >= 0, a, 0),
    sp.Abs: lambda a: z3.If(a >= 0, a, -a),
    sp.sign: lambda a: z3.If(a > 0, 1, z3.If(a < 0, -1, 0)),
    sp.floor: _floor,
    sp.ceiling: lambda a: -_floor(-a),
    sp.Mod: _modulo,
    mod: _modulo,
}


def _number(value: Any) -> sp.Expr:
    if z3.is_algebraic_value(value):
        coefficients = [_number(coefficient) for coefficient in reversed(value.poly())]
        return sp.Poly(coefficients, sp.Dummy()).sqf_part().real_roots()[value.index() - 1]
    if z3.is_int_value(value) or z3.is_rational_value(value):
        return to_rational(value.as_string())
    return sp.nan
