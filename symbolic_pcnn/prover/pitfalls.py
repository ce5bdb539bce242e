"""Reads the text of a call, for mistakes that leave no trace in the formula that it is given.

Python answers `x != 0 and y > 0` with `y > 0`. Only the text shows that a half is gone. This can
only refuse a step, and it passes whatever text it cannot find.
"""

from __future__ import annotations

import ast
import linecache
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from types import FrameType
from typing import Any

import sympy as sp

from symbolic_pcnn.errors import ProofError
from symbolic_pcnn.prover.abbreviations import Defined, named

_JOINING = ast.BitAnd | ast.BitOr | ast.RShift
_PYTHONS_OWN = ast.Is | ast.IsNot | ast.In | ast.NotIn
_BUILDERS = ("abs", "And", "Or", "Not", "Implies", "Eq", "Ne", "Lt", "Le", "Gt", "Ge")
_SCOPES = ast.FunctionDef | ast.Lambda | ast.ListComp | ast.SetComp | ast.GeneratorExp


def refuse_pitfalls(caller: FrameType, callee: str) -> None:
    """Looks at the call under way, and at the calls of the script's own functions around it."""
    _refuse_in_call(caller, callee)
    if caller.f_back and caller.f_back.f_globals is caller.f_globals:
        refuse_pitfalls(caller.f_back, caller.f_code.co_name)


def _refuse_in_call(caller: FrameType, callee: str) -> None:
    """In its arguments, and in what their names were assigned."""
    file, line = caller.f_code.co_filename, caller.f_lineno
    linecache.checkcache(file)  # The script may have been mended since it last ran.
    body = _parsed("".join(linecache.getlines(file, caller.f_globals)))
    *earlier, current = [*_statements_up_to(line, body)] or [ast.Pass()]
    inputs = caller.f_globals.get("_ih", ())  # IPython's cells, the last being this one.
    cells = [statement for cell in inputs[:-1] for statement in _parsed(cell)]
    values = ChainMap(caller.f_locals, caller.f_globals)
    for call in (node for node in ast.walk(current) if isinstance(node, ast.Call)):
        if _called(call) == callee and call.lineno <= line <= (call.end_lineno or 0):
            arguments = ast.List([*call.args, *(keyword.value for keyword in call.keywords)])
            for node, known in _parts(arguments, values, [*cells, *earlier], set()):
                if remedy := _remedy(node, known):
                    raise ProofError(f"in `{ast.unparse(node)}`, {remedy}")


@lru_cache(maxsize=256)
def _parsed(text: str) -> list[ast.stmt]:
    try:
        return ast.parse(text).body
    except (SyntaxError, ValueError):
        return []


def _statements_up_to(line: int, body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """Those that come before the line, in its block and the blocks around it, and its own."""
    for statement in body:
        if statement.lineno <= line:
            yield statement
            if line <= (statement.end_lineno or 0):
                for block in ("body", "orelse"):
                    yield from _statements_up_to(line, getattr(statement, block, []))


def _parts(
    node: ast.AST, values: Mapping[str, Any], earlier: list[ast.stmt], followed: set[ast.stmt]
) -> Iterator[tuple[ast.AST, Mapping[str, Any]]]:
    """Each operation in an expression, with what is known of the names' values there."""
    if isinstance(node, _SCOPES):
        own = dict.fromkeys(_names_bound_in(node))
        values = ChainMap(own, values)  # type: ignore[arg-type]
    if isinstance(node, ast.BoolOp | ast.BinOp | ast.Compare | ast.Call):
        yield node, values
    is_read = isinstance(getattr(node, "ctx", None), ast.Load)
    if is_read and isinstance(node, ast.Name) and values.get(node.id) is not None:
        for place in reversed(range(len(earlier))):
            if _assigns(source := earlier[place], node.id):
                if source not in followed:
                    followed.add(source)
                    yield from _parts(source, values, earlier[:place], followed)
                break
    conditions = [getattr(node, "test", None), *getattr(node, "ifs", [])]  # Python's own business.
    for part in ast.iter_child_nodes(node):
        if part not in conditions:
            yield from _parts(part, values, earlier, followed)


@lru_cache(maxsize=4096)
def _names_bound_in(scope: ast.AST) -> frozenset[str]:
    nodes = [*ast.walk(scope)]
    stored = (n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    return frozenset([*stored, *(node.arg for node in nodes if isinstance(node, ast.arg))])


def _assigns(statement: ast.stmt, name: str) -> bool:
    if isinstance(statement, ast.Assign):
        return any(name in _names_bound_in(target) for target in statement.targets)
    return isinstance(statement, ast.FunctionDef) and statement.name == name


def _remedy(node: ast.AST, values: Mapping[str, Any]) -> str | None:
    if any(_is_equality(part) and _is_symbolic(part, values) for part in _formulas_in(node)):
        return (
            "Python answers `==` and `!=` before the prover sees them. "
            "Write Eq(a, b) or Ne(a, b), and join formulas with And and Or"
        )
    if isinstance(node, ast.BoolOp) and any(_is_formula(p, values) for p in node.values[:-1]):
        return "Python's `and` and `or` drop a part of the formula. Write And(p, q) or Or(p, q)"
    product = _dividend(node)
    if isinstance(product, ast.BinOp) and isinstance(product.op, ast.Mult | ast.Div):
        is_written = any(_dividend(p) and _is_symbolic(p, values) for p in ast.walk(product))
        if is_written or any(value.has(sp.Mod) for value in _mentioned(product, values)):
            return "SymPy gets the remainder of a multiple of a remainder wrong. Write mod(a, b)"
    if isinstance(node, ast.Call) and _called(node) == "coeff" and node.args:
        sought = sp.Tuple(*_mentioned(node.args[0], values))
        hidden = sp.Tuple(*_named_in(node.func, values))
        if not sought.has(Defined) and hidden.free_symbols & sought.free_symbols:
            return "a name hides the variable from `coeff`. Take that before you name the value"
    return None


def _formulas_in(node: ast.AST) -> list[ast.expr]:
    """The parts that Python or SymPy takes as formulas, without a word if they are just True."""
    if isinstance(node, ast.BoolOp):
        return node.values
    if isinstance(node, ast.BinOp) and isinstance(node.op, _JOINING):
        return [node.left, node.right]
    if isinstance(node, ast.Compare) and len(node.ops) > 1:
        return [node]
    if isinstance(node, ast.Call) and _called(node) == "Piecewise":
        return [pair.elts[-1] for pair in node.args if isinstance(pair, ast.Tuple) and pair.elts]
    if isinstance(node, ast.Call) and _called(node) in ("And", "Or", "Not", "Implies"):
        return node.args
    return []


def _is_equality(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) and any(
        isinstance(op, ast.Eq | ast.NotEq) for op in node.ops
    )


def _is_formula(node: ast.AST, values: Mapping[str, Any]) -> bool:
    """Of those that have a truth value in Python. A relation has none, and raises by itself."""
    if isinstance(node, ast.Name):
        return isinstance(values.get(node.id), sp.logic.boolalg.BooleanFunction)
    parts = [node.operand] if isinstance(node, ast.UnaryOp) else _formulas_in(node)
    return any(_is_symbolic(part, values) for part in parts)


def _is_symbolic(node: ast.AST, values: Mapping[str, Any]) -> bool:
    """Whether it is sure to hold a variable. `len(xs)` and `degree(p, x)` hold none."""
    if isinstance(node, ast.Name):
        value = values.get(node.id)
        return isinstance(value, sp.Expr | sp.logic.boolalg.Boolean) and bool(value.free_symbols)
    if isinstance(node, ast.Subscript):
        return isinstance(values.get(ast.unparse(node.value)), sp.IndexedBase)
    if isinstance(node, ast.Call):
        name = _called(node)
        is_function = isinstance(values.get(name, getattr(sp, name, None)), sp.FunctionClass)
        keeps_variables = is_function or name in _BUILDERS
        return keeps_variables and any(_is_symbolic(part, values) for part in node.args)
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], _PYTHONS_OWN):
        return False
    is_operation = isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare | ast.BoolOp)
    return is_operation and any(_is_symbolic(part, values) for part in ast.iter_child_nodes(node))


def _dividend(node: ast.AST) -> ast.expr | None:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
        return node.left
    if isinstance(node, ast.Call) and _called(node) == "Mod" and node.args:
        return node.args[0]
    return None


def _mentioned(node: ast.AST, values: Mapping[str, Any]) -> list[sp.Basic]:
    found = (values.get(part.id) for part in ast.walk(node) if isinstance(part, ast.Name))
    return [value for value in found if isinstance(value, sp.Basic)]


def _named_in(node: ast.AST, values: Mapping[str, Any]) -> Iterator[sp.Basic]:
    """The abbreviations that it holds, and what goes into those that it makes."""
    for value in _mentioned(node, values):
        yield from value.atoms(Defined)
    for call in (part for part in ast.walk(node) if isinstance(part, ast.Call)):
        callee = values.get(_called(call))
        if callee is named or (isinstance(callee, type) and issubclass(callee, Defined)):
            yield from _mentioned(ast.List(call.args), values)


def _called(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")
