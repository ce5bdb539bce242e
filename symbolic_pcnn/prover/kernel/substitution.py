"""Puts values into terms without letting SymPy decide anything on the way.

`xreplace` builds each node anew, and SymPy's constructors are not all sound: `Mod` rewrites
nested remainders wrongly, and `floor` trusts floating point. So a function with cases is either
settled here, by exact signs, or left as it is.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

import sympy as sp
from sympy.core.relational import Relational
from sympy.functions.elementary.piecewise import ExprCondPair

from symbolic_pcnn.prover.formulas import Defined, connect, mod, relu
from symbolic_pcnn.prover.kernel.arithmetic import (
    CONNECTIVES,
    WITH_CASES,
    exact_floor,
    real_sign,
    truth,
)

Values = Mapping[sp.Basic, sp.Basic]

ROOTS = (sp.CRootOf, sp.AlgebraicNumber)
SMOOTH = (sp.exp, sp.sin, sp.cos, sp.sinh, sp.cosh)


def term_at(term: sp.Basic, values: Values) -> sp.Basic:
    """The term at these values, with its abbreviations unfolded and its derivatives taken."""

    @cache  # A network's output shares most of its subterms.
    def visit(node: sp.Basic) -> sp.Basic:
        if node in values:
            return values[node]
        if isinstance(node, Defined):
            bindings = dict(zip(node.parameters, map(visit, node.args), strict=True))
            return term_at(node.body, {**values, **bindings})
        if isinstance(node, sp.Derivative):
            return visit(node.doit()) if is_differentiable(node) else node
        if isinstance(node, sp.Indexed):  # A sequence may share its name with a variable.
            return node.base[tuple(map(visit, node.indices))]
        if isinstance(node, sp.Piecewise):
            cases = [(value, visit(case)) for value, case in node.args]
            live = [(value, case) for value, case in cases if truth(case) is not False]
            if live and truth(live[0][1]):
                return visit(live[0][0])
            pairs = (sp.Basic.__new__(ExprCondPair, visit(v), case) for v, case in live or cases)
            return sp.Basic.__new__(sp.Piecewise, *pairs)  # Its constructors rewrite conditions.
        if not node.args or isinstance(node, ROOTS):
            return node
        return _rebuilt(node, tuple(map(visit, node.args)))

    return visit(term)


def is_differentiable(derivative: sp.Derivative) -> bool:
    return derivative.derivative_count.is_Integer and _is_smooth(derivative.expr)


def _is_smooth(term: sp.Expr) -> bool:
    if isinstance(term, sp.Pow):
        return bool(term.exp.is_Integer) and _is_smooth(term.base)
    if isinstance(term, (sp.Add, sp.Mul, *SMOOTH)):
        return all(map(_is_smooth, term.args))
    return bool(term.is_Atom)


def _rebuilt(node: sp.Basic, args: tuple[sp.Basic, ...]) -> sp.Basic:
    kind = mod if isinstance(node, sp.Mod) else node.func
    if kind in (*WITH_CASES, sp.Abs) and all(arg.is_number for arg in args):
        settled = _settled(kind, args)
        if settled is not None:
            return settled
    if args == node.args and kind is node.func:
        return node
    if isinstance(node, CONNECTIVES):
        return connect(kind, *args)
    if kind in WITH_CASES or isinstance(node, Relational):
        return kind(*args, evaluate=False)
    return kind(*args)


def _settled(kind: type, args: tuple[sp.Expr, ...]) -> sp.Expr | None:
    """The function's value at constants, or None if no exact sign tells which case applies."""
    x, signs = args[0], [real_sign(arg) for arg in args]
    if None in signs:
        return None
    by_sign = {sp.sign: sp.Integer(signs[0]), sp.Abs: x * signs[0], relu: x * int(signs[0] == 1)}
    if kind in by_sign:
        return by_sign[kind]
    if kind in (sp.Max, sp.Min):
        for other in args[1:]:
            if (sign := real_sign(other - x)) is None:
                return None
            x = other if (sign > 0) == (kind is sp.Max) else x
        return x
    if kind is mod:
        whole = exact_floor(x / args[1]) if signs[1] else None
        return None if whole is None else x - args[1] * whole
    way = 1 if kind is sp.floor else -1
    whole = exact_floor(way * x)
    return None if whole is None else way * whole
