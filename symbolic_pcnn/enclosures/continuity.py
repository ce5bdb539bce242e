"""Proof that a formula is defined on a whole box, and a search for its jumps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp
from flint import arb, fmpq

from symbolic_pcnn.enclosures.cells import Cell, split_point
from symbolic_pcnn.errors import DomainError, LimitError
from symbolic_pcnn.exact import to_fmpq
from symbolic_pcnn.precision import precision
from symbolic_pcnn.terms.term import Term, variable
from symbolic_pcnn.terms.translate import to_term

MAX_DOMAIN_CELLS = 40_000
_FINEST = fmpq(1, 2**160)  # Of the box's width. Narrower cells are not split.
_PRECISION = 512
_ADVICE = ". If it is defined there, make that plain, as in sqrt(max(0, ...))"

Sides = Sequence[tuple[fmpq, fmpq]]


class UndefinedError(DomainError):
    """A formula is not shown to be defined at, or next to, `point`."""

    point: Sequence[fmpq] = ()


def require_continuous(
    expr: sp.Expr, variables: Sequence[sp.Symbol], intervals: Sequence[Sequence[Any]]
) -> None:
    """Raises `DomainError`, naming the place, unless `expr` is defined and shows no jump.

    Being defined is proved. Jumps are searched for, in several variables along a few lines;
    no bound relies on their absence.

    >>> t = sp.Symbol("t", real=True)
    >>> require_continuous(sp.floor(3 * t), [t], [(0, "1/2")])
    Traceback (most recent call last):
    symbolic_pcnn.errors.DomainError: the profile is discontinuous at t = 1/3
    """
    sides = [(to_fmpq(lo), to_fmpq(hi)) for lo, hi in intervals]
    require_defined(to_term(expr, variables), variables, sides)
    for line in _lines(sides):
        along = {v: variable(0) * step + at for v, (at, step) in zip(variables, line, strict=True)}
        with precision(_precision(sides)):
            jump = _find_jump(to_term(expr, along))
        if jump is not None:
            point = [at + step * jump.centre[0] for at, step in line]
            raise DomainError(f"the profile is discontinuous {_place(variables, point, jump)}")


def require_defined(term: Term, variables: Sequence[Any], sides: Sides) -> None:
    """Proves that the term has a real value at every point of the box, or raises."""
    pending = [Cell(sides), *_corners(Cell(sides))]
    with precision(_precision(sides)):
        for _ in range(MAX_DOMAIN_CELLS):
            if not pending:
                return
            cell = pending.pop()
            if (fault := cell.fault(term)) is None:
                continue
            if not (parts := _parts(cell, sides)):
                verb = "is undefined" if cell.is_point else "seems to be undefined"
                advice = "" if cell.is_point else _ADVICE
                place = _place(variables, cell.centre, cell)
                error = UndefinedError(f"the profile {verb} {place}: {fault}{advice}")
                error.point = cell.centre
                raise error
            pending += parts
    raise LimitError(
        f"the limit of {MAX_DOMAIN_CELLS:,} cells did not show that the profile is defined "
        + _place(variables, cell.centre, Cell(sides))
    )


def _precision(sides: Sides) -> int:
    return _PRECISION + max(end.height_bits() for side in sides for end in side)


def _corners(cell: Cell) -> list[Cell]:
    return [Cell.at(*(side[end] for side in cell.sides)) for end in (1, 0)]


def _parts(cell: Cell, box: Sides) -> list[Cell]:
    """Two halves and, to be tried first, a point between them. Nothing if the cell is too small."""
    axis, share = cell.widest(box)
    if share < _FINEST:
        return []
    point = [split_point(lo, hi) for lo, hi in cell.sides]
    return [*reversed(cell.halves(axis, point[axis])), Cell.at(*point)]


def _lines(sides: Sides) -> Iterator[list[tuple[fmpq, fmpq]]]:
    """Lines `at + step * u`, for u in [0, 1]: the diagonal, and some along each axis."""
    yield [(lo, hi - lo) for lo, hi in sides]
    for axis in range(len(sides) if len(sides) > 1 else 0):
        for share in (fmpq(0), fmpq(2, 7), fmpq(1, 2), fmpq(1)):
            yield [
                (lo, hi - lo) if i == axis else (lo + share * (hi - lo), fmpq(0))
                for i, (lo, hi) in enumerate(sides)
            ]


def _find_jump(term: Term) -> Cell | None:
    """A point or a sliver of [0, 1] where the branches on its two sides certainly disagree."""
    unit = [(fmpq(0), fmpq(1))]
    start, end = _corners(Cell(unit))[::-1]
    pending = [end, Cell(unit), start] if _may_jump(term) else []
    last: tuple[Term, Cell] | None = None
    for _ in range(MAX_DOMAIN_CELLS):
        if not pending:
            break
        cell = pending.pop()  # Cells come from left to right.
        branch = cell.branch(term)
        if _may_jump(branch):
            if parts := _parts(cell, unit):
                pending += [parts[0], parts[2], parts[1]]
            continue
        if last and last[0] is not branch:
            a, b = last[1].sides[0].hi, cell.sides[0].lo
            left = Cell([(max(a - _FINEST, last[1].sides[0].lo), b)]).range(last[0])
            right = Cell([(a, min(b + _FINEST, cell.sides[0].hi))]).range(branch)
            if left.hi < right.lo or right.hi < left.lo:
                return Cell([(a, b)])
        last = branch, cell
    return None


def _may_jump(term: Term) -> bool:
    return term.has_switch and any(op in ("where", "floor") for op, _, _ in term.program.steps)


def _place(variables: Sequence[Any], point: Sequence[fmpq], cell: Cell) -> str:
    is_exact = cell.is_point and all(x.height_bits() < 130 for x in point)
    values = [x if is_exact else arb(x).str(12, radius=False) for x in point]
    pairs = (f"{name} = {value}" for name, value in zip(variables, values, strict=True))
    return f"{'at' if is_exact else 'near'} {', '.join(pairs)}"
