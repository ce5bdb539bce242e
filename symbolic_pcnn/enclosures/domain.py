"""Proof that a term has a real value at every point of a box."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from symbolic_pcnn.enclosures.cells import Cell, Sides, split_point
from symbolic_pcnn.errors import DomainError, LimitError
from symbolic_pcnn.hints.wording import place_text, undefined_text
from symbolic_pcnn.precision import precision
from symbolic_pcnn.terms.term import Term

MAX_DOMAIN_CELLS = 40_000
FINEST = fmpq(1, 2**160)  # Of the box's width. Narrower cells are not split.


class UndefinedError(DomainError):
    """A formula is not shown to be defined at, or next to, `point`."""

    point: Sequence[fmpq] = ()


def require_defined(term: Term, names: Sequence[object], sides: Sides) -> None:
    """Splits the box until no cell has a fault, or raises. The names are for the message."""
    ends = [Cell.at(*(side[end] for side in sides)) for end in (1, 0)]
    pending = [Cell(sides), *ends]
    with precision(precision_for(sides)):
        for _ in range(MAX_DOMAIN_CELLS):
            if not pending:
                return
            cell = pending.pop()
            if (fault := cell.fault(term)) is None:
                continue
            if not (parts := parts_of(cell, sides)):
                place = place_text(names, cell.centre, cell.is_point)
                error = UndefinedError(undefined_text(fault, place, cell.is_point, cell.is_settled))
                error.point = cell.centre
                raise error
            pending += parts
        raise LimitError(
            f"the limit of {MAX_DOMAIN_CELLS:,} cells did not show that the profile is defined "
            + place_text(names, cell.centre, False)
        )


def precision_for(sides: Sides) -> int:
    return 512 + max(end.height_bits() for side in sides for end in side)


def parts_of(cell: Cell, box: Sides) -> list[Cell]:
    """The upper half, the lower half and a point between them; or nothing for a tiny cell."""
    axis, share = cell.widest(box)
    if share < FINEST:
        return []
    point = [split_point(lo, hi) for lo, hi in cell.sides]
    return [*reversed(cell.halves(axis, point[axis])), Cell.at(*point)]
