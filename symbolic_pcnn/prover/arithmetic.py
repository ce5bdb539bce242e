"""Decides formulas by exact arithmetic and by expanding identities. `None` means "cannot tell"."""

from __future__ import annotations

import operator

import sympy as sp
from flint import ctx
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanAtom
from sympy.polys.polyerrors import NotAlgebraic

from symbolic_pcnn.analysis.balls import BallFunction
from symbolic_pcnn.errors import PcnnError
from symbolic_pcnn.prover.formulas import Quantifier, mod, relu

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_BALL_PRECISIONS = (128, 4096)


def truth(formula: Boolean) -> bool | None:
    """True or False if the unfolded formula is so for every value of its variables."""
    if isinstance(formula, BooleanAtom):
        return formula == sp.true
    if isinstance(formula, Relational):
        return _compare(formula)
    if isinstance(formula, Quantifier):
        return None
    parts = [truth(part) for part in formula.args]
    if isinstance(formula, sp.Not):
        return _negate(parts[0])
    if isinstance(formula, sp.Or):
        return _any(parts)
    if isinstance(formula, sp.And):
        return _negate(_any([_negate(part) for part in parts]))
    if isinstance(formula, sp.Implies):
        return _any([_negate(parts[0]), parts[1]])
    return None if None in parts else len(set(parts)) <= 1  # Equivalent


def _negate(value: bool | None) -> bool | None:
    return None if value is None else not value


def _any(values: list[bool | None]) -> bool | None:
    return True if True in values else None if None in values else False


def _compare(relation: Relational) -> bool | None:
    left, right = relation.args
    holds = COMPARISONS[relation.rel_op]
    if sp.oo in (left, right):
        comparable = all(side == sp.oo or side.is_Rational for side in relation.args)
        return holds(left == sp.oo, right == sp.oo) if comparable else None
    if left.is_Rational and right.is_Rational:
        return holds(left.p * right.q, right.p * left.q)
    if relation.has(sp.nan, sp.zoo, sp.oo, -sp.oo):
        return None
    difference = left - right
    if isinstance(relation, sp.Eq | sp.Ne):
        is_zero = _is_zero(difference)
        return None if is_zero is None else holds(is_zero, True)
    if not all(side.is_number and _sign(_parts(side)[1]) == 0 for side in relation.args):
        return None
    sign = _sign(_parts(difference)[0])
    return None if sign is None else holds(sign, 0)


def _is_zero(term: sp.Expr) -> bool | None:
    if not term.is_number:
        return True if _expands_to_zero(term) else None
    signs = [_sign(part) for part in _parts(term)]
    return _negate(_any([None if sign is None else sign != 0 for sign in signs]))


def _parts(number: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    number = number.replace(mod, mod).replace(relu, lambda x: sp.Max(0, x, evaluate=False))
    return number.as_real_imag()


def _sign(number: sp.Expr) -> int | None:
    if number.is_Rational:
        return (number.p > 0) - (number.p < 0)
    for bits in _BALL_PRECISIONS:
        try:
            with ctx.workprec(bits):
                ball = BallFunction(number, ())()
        except PcnnError:
            break
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
    # A ball around 0 proves nothing, however small it is.
    return 0 if _expands_to_zero(number) or _is_algebraic_zero(number) else None


def _expands_to_zero(term: sp.Expr) -> bool:
    if term.has(relu, sp.Max, sp.Min, sp.Piecewise):
        return term == 0  # Expanding nested cases takes exponential time; the solver splits them.
    term = term.replace(lambda node: isinstance(node, sp.Derivative), lambda node: node.doit())
    expanded = sp.expand(term.rewrite([sp.sin, sp.cos, sp.sinh, sp.cosh], sp.exp))
    if expanded == 0 or sp.expand(sp.numer(sp.together(expanded))) == 0:
        return True
    # Roots of unity cancel only once they are written in real and imaginary parts.
    roots = {root: root.rewrite(sp.cos) for root in expanded.atoms(sp.exp) if root.is_number}
    return bool(roots) and sp.expand(expanded.xreplace(roots)) == 0


def _is_algebraic_zero(number: sp.Expr) -> bool:
    x = sp.Dummy()
    try:
        return sp.minimal_polynomial(number, x) == x
    except (NotAlgebraic, NotImplementedError):
        return False
