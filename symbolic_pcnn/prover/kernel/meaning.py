"""What a formula says once abbreviations are unfolded, and where it is defined at all.

A solver gives 1/0 some value, and SymPy multiplies x * (1/x + 1) out to 1 + x. So every formula
is first shown to be defined, and only then decided.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanAtom

from symbolic_pcnn.errors import ProofError, UndecidedError
from symbolic_pcnn.prover.formulas import (
    And,
    Defined,
    Eq,
    Equivalent,
    ForAll,
    Ge,
    Gt,
    Implies,
    Ne,
    Not,
    Or,
    Quantifier,
    connect,
    mod,
)
from symbolic_pcnn.prover.kernel.arithmetic import CONNECTIVES, WITH_CASES
from symbolic_pcnn.prover.kernel.substitution import (
    ROOTS,
    SMOOTH,
    Values,
    is_differentiable,
    term_at,
)

_CONTAINERS = (sp.Tuple, sp.FiniteSet, sp.MatrixBase)
_ON_REALS = (*WITH_CASES, sp.tanh)
_TOTAL = (sp.Add, sp.Mul, sp.Abs, sp.conjugate, sp.re, sp.im, AppliedUndef, *SMOOTH, *_ON_REALS)


def substitute(formula: Boolean, values: Values) -> Boolean:
    """The formula at the given values, its relations still undecided."""
    if isinstance(formula, Quantifier):
        free = {key: value for key, value in values.items() if not key.has(*formula.variables)}
        return formula.func(formula.variables, substitute(formula.body, free))
    if isinstance(formula, Relational):
        return formula.func(*(term_at(side, values) for side in formula.args), evaluate=False)
    return _map_parts(formula, lambda part: substitute(part, values))


def unfold(formula: Boolean) -> Boolean:
    """The same formula with no abbreviations, and with relations between scalars only."""
    if isinstance(formula, Quantifier):
        return formula.func(formula.variables, unfold(formula.body))
    if not isinstance(formula, Relational):
        return _map_parts(formula, unfold)
    left, right = map(_unfold_term, formula.args)
    if not isinstance(left, _CONTAINERS) and not isinstance(right, _CONTAINERS):
        return formula.func(left, right, evaluate=False)
    if not isinstance(formula, sp.Eq | sp.Ne):
        raise ProofError("lists, sets and matrices have no order; compare their entries")
    return _equal(left, right) if isinstance(formula, sp.Eq) else Not(_equal(left, right))


def definitions(formulas: Iterable[sp.Basic]) -> list[type[Defined]]:
    """The abbreviations that the formulas use, each after those that it uses."""
    found: dict[type[Defined], None] = {}
    for formula in formulas:
        for node in sp.preorder_traversal(formula):
            if isinstance(node, Defined) and node.func not in found:
                found |= dict.fromkeys([*definitions([node.body]), node.func])
    return list(found)


def variables(formulas: Iterable[Boolean]) -> list[sp.Symbol]:
    """The free variables as written, those inside abbreviations included, sorted by name."""

    @cache
    def free(node: sp.Basic) -> frozenset[sp.Symbol]:
        if isinstance(node, sp.Symbol):
            return frozenset([node])
        if isinstance(node, (sp.IndexedBase, *ROOTS)):
            return frozenset()
        found = frozenset().union(*map(free, node.args))
        if isinstance(node, Defined):
            return found | (free(node.body) - set(node.parameters))
        return found - set(node.variables) if isinstance(node, Quantifier) else found

    return sorted(frozenset().union(*map(free, formulas)), key=str)


def side_conditions(root: sp.Basic) -> list[Boolean]:
    """What must hold for `root` to be defined, innermost first."""
    known: dict[sp.Basic, list[Boolean]] = {}  # A network's output shares most of its subterms.

    def visit(node: sp.Basic) -> list[Boolean]:
        if node not in known:
            known[node] = list(dict.fromkeys(_conditions(node, visit)))
        return known[node]

    return visit(root)


def _conditions(node: sp.Basic, visit: Callable[[sp.Basic], list[Boolean]]) -> Iterator[Boolean]:
    if isinstance(node, Quantifier):
        yield from (ForAll(node.variables, condition) for condition in visit(node.body))
    elif isinstance(node, sp.Implies):
        yield from visit(node.args[0])
        yield from (Implies(node.args[0], condition) for condition in visit(node.args[1]))
    elif isinstance(node, sp.Piecewise):
        earlier: Boolean = sp.false
        for value, case in node.args:
            yield from visit(case)
            yield from (Implies(And(Not(earlier), case), condition) for condition in visit(value))
            earlier = Or(earlier, case)
        if node.args[-1].cond != sp.true:
            yield earlier
    else:
        for part in _parts(node):
            yield from visit(part)
        yield from _own_conditions(node, visit)


def _parts(node: sp.Basic) -> Iterable[sp.Basic]:
    if isinstance(node, Relational):  # An order may be infinite, so ∞ may be one whole side.
        return [side for side in node.args if getattr(side, "body", side) != sp.oo]
    if isinstance(node, sp.Indexed | AppliedUndef) and _is_restricted(node):
        raise ProofError(f"the prover does not read the assumptions on {node}; use given=[...]")
    if isinstance(node, sp.MatrixBase):
        return list(node)
    if isinstance(node, sp.Indexed):
        return node.indices
    if isinstance(node, sp.Derivative) and is_differentiable(node):
        return [node.expr]
    if isinstance(node, (sp.Pow, sp.log, Defined, *_TOTAL, *_CONTAINERS, *CONNECTIVES)):
        return node.args
    if isinstance(node, sp.Symbol | BooleanAtom):
        return []
    is_number = isinstance(node, sp.Expr) and node.is_number
    if is_number and node.is_finite and (node.is_Atom or isinstance(node, ROOTS)):
        return []
    raise UndecidedError(f"the prover cannot work with {node}")


def _own_conditions(node: sp.Basic, visit: Callable[[sp.Basic], list[Boolean]]) -> list[Boolean]:
    if isinstance(node, Defined):
        for parameter, argument in node.bindings.items():
            if parameter.is_integer and not _unfold_term(argument).is_integer:
                raise UndecidedError(f"{node} needs an integer for {parameter}")
            if parameter.is_real and _may_be_complex(argument):
                raise UndecidedError(f"{node} needs a real number for {parameter}")
        return [substitute(unfold(condition), node.bindings) for condition in visit(node.body)]
    if isinstance(node, _ON_REALS) and any(map(_may_be_complex, node.args)):
        raise UndecidedError(f"{node} needs real arguments; make its variables with reals()")
    if isinstance(node, mod | sp.Mod):
        return [Ne(node.args[1], 0)]
    if isinstance(node, sp.log):
        return [Gt(argument, 0) for argument in node.args]
    if not isinstance(node, sp.Pow) or (node.exp.is_integer and node.exp.is_nonnegative):
        return []
    if node.exp.is_integer:
        return [Ne(node.base, 0) if node.exp.is_negative else Or(Ne(node.base, 0), Ge(node.exp, 0))]
    return [Ge(node.base, 0) if node.exp.is_positive else Gt(node.base, 0)]


def _may_be_complex(term: sp.Expr) -> bool:
    plain = _unfold_term(term)
    unknowns = plain.atoms(sp.Symbol, AppliedUndef)
    return not plain.is_real and (plain.has(sp.I, *ROOTS) or not all(u.is_real for u in unknowns))


def _is_restricted(unknown: sp.Expr) -> bool:
    facts = ["zero", "positive", "negative", "even", *([] if unknown.is_integer else ["rational"])]
    return any(getattr(unknown, f"is_{fact}") is not None for fact in facts)


def _map_parts(formula: Boolean, change: Callable[[Boolean], Boolean]) -> Boolean:
    if isinstance(formula, BooleanAtom):
        return formula
    if not isinstance(formula, CONNECTIVES):
        raise UndecidedError(f"the prover cannot work with {formula}")
    parts = [change(part) for part in formula.args]
    if isinstance(formula, sp.Equivalent):  # SymPy keeps a set of any number of parts.
        return And(*(Equivalent(parts[0], part) for part in parts[1:]))
    return connect(formula.func, *parts)


@lru_cache(maxsize=4096)
def _unfold_term(term: sp.Basic) -> sp.Basic:
    return term_at(term, {})


def _equal(left: sp.Basic, right: sp.Basic) -> Boolean:
    if not isinstance(left, _CONTAINERS) and not isinstance(right, _CONTAINERS):
        return Eq(left, right)
    if isinstance(left, sp.FiniteSet) and isinstance(right, sp.FiniteSet):
        pairs = ((left, right), (right, left))
        return And(*(Or(*(_equal(a, b) for b in other)) for one, other in pairs for a in one))
    first, second = _entries(left), _entries(right)
    both_matrices = isinstance(left, sp.MatrixBase) and isinstance(right, sp.MatrixBase)
    shapes = (left.shape, right.shape) if both_matrices else (len(first), len(second))
    if shapes[0] != shapes[1]:  # "Unequal" would let a slip of one entry pass as a fact.
        raise UndecidedError(f"the two sides differ in size: {shapes[0]} and {shapes[1]}")
    return And(*map(_equal, first, second))


def _entries(value: sp.Basic) -> list[sp.Basic]:
    if isinstance(value, sp.Tuple):
        return list(value)
    if isinstance(value, sp.MatrixBase):
        return list(value) if 1 in value.shape else [sp.Tuple(*row) for row in value.tolist()]
    raise ProofError(f"cannot compare {value} with a list, set or matrix of another kind")
