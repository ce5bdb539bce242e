"""Turns a syntax tree into a SymPy expression, one checked step at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import sympy as sp

from symbolic_pcnn.errors import DomainError, InputError, ParseError, PcnnError
from symbolic_pcnn.parsing import vocabulary
from symbolic_pcnn.parsing.domain import keep_domain
from symbolic_pcnn.parsing.limits import require_affordable
from symbolic_pcnn.parsing.source import Node, error_at
from symbolic_pcnn.parsing.syntax import kind_of, start_of, syntax_tree
from symbolic_pcnn.parsing.vocabulary import FUNCTIONS, MAX_ARGUMENTS, Function
from symbolic_pcnn.symbolic.numbers import to_rational

_CONDITIONS = ("either", "both", "negation", "comparison")


class _PlacedError(Exception):
    """Carries an error out of the tree with the place of the innermost step that failed."""


def read(text: str) -> sp.Expr:
    tree = syntax_tree(text)
    try:
        return _value(tree)
    except _PlacedError as placed:
        error, place = placed.args
        raise error_at(text, place, str(error), type(error)) from None


@contextmanager
def _at(node: Node) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise _PlacedError(error, start_of(node)) from None
    except (ArithmeticError, RecursionError, TypeError, ValueError, PcnnError):
        # SymPy's ways of saying that it cannot compare, divide or round these values.
        unknown = DomainError("this has no real value that can be worked out")
        raise _PlacedError(unknown, start_of(node)) from None


def _value(node: Node) -> sp.Expr:
    kind = kind_of(node)
    with _at(node):
        if kind == "NUMBER":
            return to_rational(str(node))
        if kind in _CONDITIONS or (kind == "NAME" and node in vocabulary.TRUTHS):
            raise ParseError("expected a formula, not an equation or a condition")
        if kind == "NAME":
            return vocabulary.CONSTANTS.get(node, sp.Symbol(str(node), real=True))
        parts = node.children
        if kind == "group":
            return _value(_only_item(node))
        if kind == "bars":
            return _apply(FUNCTIONS["abs"].build, _value(parts[1]))
        if kind == "power":
            return _power(_value(parts[0]), _value(parts[2]))
        if kind == "sum":
            pairs = zip(["+", *parts[1::2]], parts[::2], strict=True)
            return _step(sp.Add, *(_product(term, sign) for sign, term in pairs))
        return _call(*parts) if kind in ("call", "bare") else _product(node, "+")


def _items(node: Node) -> list[Node]:
    return node.children[1:-1:2] if kind_of(node) == "group" else [node]


def _only_item(group: Node) -> Node:
    if len(group.children) > 3:
        with _at(group.children[2]):
            raise ParseError("unexpected ','; the decimal mark is a point")
    return group.children[1]


def _product(node: Node, sign: str) -> sp.Expr:
    # All factors at once, or SymPy would multiply out the -(t + 1) of -(t + 1)*sin(t).
    factors = [sp.S.NegativeOne] * (sign == "-") + _factors(node)
    with _at(node):
        return factors[0] if len(factors) == 1 else _step(sp.Mul, *factors)


def _factors(node: Node) -> list[sp.Expr]:
    kind = kind_of(node)
    if kind == "signed":
        return [sp.S.NegativeOne] * (node.children[0] == "-") + _factors(node.children[1])
    if kind == "run":
        return [_value(child) for child in node.children]
    if kind != "product":
        return [_value(node)]
    factors = _factors(node.children[0])
    for operator, operand in zip(node.children[1::2], node.children[2::2], strict=True):
        if operator == "*":
            factors += _factors(operand)
            continue
        divisors = _factors(_only_item(operand) if kind_of(operand) == "group" else operand)
        with _at(operator):
            factors += [_power(divisor, sp.S.NegativeOne) for divisor in divisors]
    return factors


def _step(operation: type[sp.Expr], *operands: sp.Expr) -> sp.Expr:
    require_affordable(operation(*operands, evaluate=False))
    return _apply(operation, *operands)


def _apply(operation: Callable[..., sp.Expr], *operands: sp.Expr) -> sp.Expr:
    result = operation(*operands)
    if result.has(sp.zoo, sp.nan, sp.oo, -sp.oo, sp.AccumBounds):
        raise DomainError("this is undefined")
    if result.has(sp.I) or (result.is_number and result.is_extended_real is False):
        raise DomainError("this is not real")
    require_affordable(result)
    return keep_domain(result, operands)


def _power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    if base is sp.E:
        return _step(sp.exp, exponent)
    if base == 0 and exponent.is_negative:
        raise DomainError("this divides by zero")
    return _step(sp.Pow, base, exponent)


def _root(value: sp.Expr, index: sp.Expr) -> sp.Expr:
    """An odd root of a negative number is the real one."""
    exponent = _power(index, sp.S.NegativeOne)
    if not (index.is_odd and index.is_positive) or value.is_nonnegative:
        return _power(value, exponent)
    above, below = (_power(FUNCTIONS["relu"].build(side), exponent) for side in (value, -value))
    return above - below


_FROM_POWERS = {
    "sqrt": Function(lambda value: _power(value, sp.S.Half)),
    "cbrt": Function(lambda value: _root(value, sp.Integer(3))),
    "root": Function(_root, 2, 2),
    "pow": Function(_power, 2, 2),
    "rational": Function(lambda p, q: _step(sp.Mul, p, _power(q, sp.S.NegativeOne)), 2, 2),
    "exp": Function(lambda value: _step(sp.exp, value)),
}


def _call(head: Node, argument: Node) -> sp.Expr:
    name, *power = head.children
    items = _items(argument)
    if name == "piecewise":
        result = _piecewise(items)
    elif name in _FROM_POWERS:
        result = _FROM_POWERS[name].build(*_arguments(name, _FROM_POWERS[name], items, _value))
    elif name in FUNCTIONS:
        result = _apply(FUNCTIONS[name].build, *_arguments(name, FUNCTIONS[name], items, _value))
    else:
        raise ParseError("expected a formula, not an equation or a condition")
    return _power(result, _value(power[1])) if power else result


def _arguments(
    name: str, function: Function, items: list[Node], reader: Callable[[Node], Any]
) -> list[Any]:
    least, most = function.least, function.most
    if not least <= len(items) <= most:
        count = f"{least} to {most}" if least < most else least
        raise ParseError(f"{name} takes {count} argument{'s' * (most > 1)}, got {len(items)}")
    return [reader(item) for item in items]


def _piecewise(items: list[Node]) -> sp.Expr:
    branches = _arguments("Piecewise", Function(sp.Piecewise, 1, MAX_ARGUMENTS), items, _branch)
    return _apply(lambda: sp.Piecewise(*branches))


def _branch(node: Node) -> tuple[sp.Expr, sp.Basic]:
    with _at(node):
        if len(_items(node)) != 2:
            raise ParseError("a branch of Piecewise is a pair such as (t^2, t < 1/2) or (0, True)")
    value, condition = _items(node)
    return _value(value), _condition(condition)


def _condition(node: Node) -> sp.Basic:
    kind = kind_of(node)
    with _at(node):
        if kind == "NAME" and node in vocabulary.TRUTHS:
            return vocabulary.TRUTHS[node]
        if kind == "group":
            return _condition(_only_item(node))
        if kind in ("either", "both"):
            return (sp.Or if kind == "either" else sp.And)(*map(_condition, node.children[::2]))
        if kind == "negation":
            return sp.Not(_condition(node.children[1]))
        if kind == "comparison":
            sides = [_value(side) for side in node.children[::2]]
            relations = [vocabulary.COMPARISONS[sign] for sign in node.children[1::2]]
            return sp.And(*(relation(*sides[k : k + 2]) for k, relation in enumerate(relations)))
        if kind == "call" and len(node.children[0].children) == 1:
            name, items = node.children[0].children[0], _items(node.children[1])
            if name in vocabulary.RELATIONS:
                relation = Function(vocabulary.RELATIONS[name], 2, 2)
                return relation.build(*_arguments(name, relation, items, _value))
            if name in vocabulary.CONNECTIVES:
                connective = vocabulary.CONNECTIVES[name]
                return connective.build(*_arguments(name, connective, items, _condition))
        raise ParseError("expected a condition such as t < 1/2 or True")
