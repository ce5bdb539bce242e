"""Decides formulas by exact arithmetic and by expanding identities. `None` means "cannot tell"."""

from __future__ import annotations

import operator

import sympy as sp
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanAtom
from sympy.polys.polyerrors import NotAlgebraic

from symbolic_pcnn.enclosures.balls import ball_value
from symbolic_pcnn.errors import PcnnError
from symbolic_pcnn.precision import precision
from symbolic_pcnn.prover.formulas import mod, relu
from symbolic_pcnn.symbolic.border import to_term

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
CONNECTIVES = (sp.And, sp.Or, sp.Not, sp.Implies, sp.Equivalent)
WITH_CASES = (relu, mod, sp.Mod, sp.Max, sp.Min, sp.floor, sp.ceiling, sp.sign)
_BALL_PRECISIONS = (128, 4096)


def truth(formula: Boolean) -> bool | None:
    """True or False if the unfolded formula is so for every value of its variables."""
    if isinstance(formula, BooleanAtom):
        return formula == sp.true
    if isinstance(formula, Relational):
        return _compare(formula)
    if not isinstance(formula, CONNECTIVES):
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


def real_sign(number: sp.Expr) -> int | None:
    """The sign of a constant, if it is shown to be real."""
    if number.is_Rational:
        return _sign(number)
    if not _is_plain_number(number) or not _is_real(number):
        return None
    return _sign(number.as_real_imag()[0])


def exact_floor(number: sp.Expr) -> sp.Integer | None:
    """Floating point proposes the nearest integer, and exact signs confirm it."""
    if number.is_Rational:
        return sp.Integer(number.p // number.q)
    size = int(abs(number.evalf(15))).bit_length()
    near = sp.Integer(int(sp.re(number.evalf(size + 15))))
    for whole in (near, near - 1, near + 1):
        if real_sign(number - whole) in (0, 1) and real_sign(number - whole - 1) == -1:
            return whole
    return None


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
    if not all(_is_plain_number(side) and _is_real(side) for side in relation.args):
        return None
    sign = _sign(difference.as_real_imag()[0])
    return None if sign is None else holds(sign, 0)


def _is_zero(term: sp.Expr) -> bool | None:
    if not _is_plain_number(term):
        return True if _expands_to_zero(term) else None
    signs = [_sign(part) for part in term.as_real_imag()]
    return _negate(_any([None if sign is None else sign != 0 for sign in signs]))


def _is_plain_number(term: sp.Expr) -> bool:
    """Substitution has settled every case that it could, and SymPy must not try the rest."""
    return term.is_number and not term.has(*WITH_CASES, sp.Piecewise, sp.nan, sp.zoo, sp.oo, -sp.oo)


def _is_real(number: sp.Expr) -> bool:
    return _sign(number.as_real_imag()[1]) == 0


def _sign(number: sp.Expr) -> int | None:
    if number.is_Rational:
        return (number.p > 0) - (number.p < 0)
    for bits in _BALL_PRECISIONS:
        try:
            with precision(bits):
                ball = ball_value(to_term(number, ()))
        except PcnnError:
            break
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
    # A ball around 0 proves nothing, however small it is.
    return 0 if _expands_to_zero(number) or _is_algebraic_zero(number) else None


def _expands_to_zero(term: sp.Expr) -> bool:
    if term.has(relu, sp.Max, sp.Min, sp.Piecewise):
        return term == 0  # Expanding nested cases takes exponential time; the solver splits them.
    term = term.xreplace({node: sp.Dummy(real=True) for node in term.atoms(*WITH_CASES)})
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
