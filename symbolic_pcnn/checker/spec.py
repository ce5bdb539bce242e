"""A certificate of version 1 as plain data: the specification that the checker is to meet."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from flint import fmpq

from symbolic_pcnn.base.wording import quoted
from symbolic_pcnn.checker.network import RationalNetwork
from symbolic_pcnn.errors import InputError
from symbolic_pcnn.formulas.enclosures.patches import Sides
from symbolic_pcnn.formulas.terms.formula import Formula, direction_names

if TYPE_CHECKING:
    from symbolic_pcnn.checker.regions.layers import FlatNetwork


AnySpec = TypeVar("AnySpec")


@dataclass(frozen=True)
class RidgeSpec:
    """`|network(x) - formula(t)| <= bound` for all x in the box, where `t[i] = directions[i] . x`.

    One exists only if its network is a periodic CNN that obeys form (5).
    """

    formula: Formula
    directions: Sequence[Sequence[fmpq]]
    box: Sides
    bound: fmpq
    network: RationalNetwork

    def __post_init__(self) -> None:
        self.network.require_valid()
        d = self.network.width
        for size in map(len, self.directions or [()]):
            if size != d:
                raise InputError(
                    f"the target's directions have {size} coordinates, "
                    f"but the network has width {d}"
                )
        if len(self.box) != d:
            raise InputError(f"the box has {len(self.box)} intervals for {d} coordinates")
        require_bounds(self.box, self.bound)

    @property
    def names(self) -> Sequence[str]:
        """The formula's variable for each direction."""
        return direction_names(self.formula, len(self.directions))

    @property
    def formulas(self) -> Sequence[Formula]:
        return [self.formula]

    @property
    def coordinates(self) -> Sequence[str]:
        return [f"x{i + 1}" for i in range(len(self.box))]

    @property
    def flat(self) -> FlatNetwork:
        # Here, so that a built network is checked without loading NumPy.
        from symbolic_pcnn.checker.fields.unrolling import unrolled

        return unrolled(self.network, self.box, [(-1, 0)])

    def outputs(self, x: Sequence[fmpq]) -> Sequence[fmpq]:
        return [self.network.evaluate(x)]


def with_bound(spec: AnySpec, bound: fmpq) -> AnySpec:
    """The same question about another bound. What it has worked out does not depend on that."""
    require_bounds([], bound)
    vars(other := copy(spec))["bound"] = bound
    return other


def require_bounds(box: Sides, bound: fmpq) -> None:
    for side in box:
        if len(side) != 2 or side[0] > side[1]:
            raise InputError(f"the box is empty, or not intervals lo, hi: {quoted(side)}")
    if bound < 0:
        raise InputError(f"the error bound {quoted(bound)} is negative")
