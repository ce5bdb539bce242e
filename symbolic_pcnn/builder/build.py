"""Theorem 3.1.3 as a tool: from a ridge function to a network that the checker has accepted."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from flint import fmpq

from symbolic_pcnn.builder.one_direction.construction_a import as_tolerance, ridge_network
from symbolic_pcnn.builder.one_direction.fitting import fitted_corners
from symbolic_pcnn.builder.one_direction.kinks import exact_corners
from symbolic_pcnn.builder.one_direction.sampling import MAX_LAYERS
from symbolic_pcnn.builder.several_directions.build import DEFAULT_BUDGET, build_several
from symbolic_pcnn.checker.check import check
from symbolic_pcnn.enclosures.continuity import require_continuous
from symbolic_pcnn.enclosures.sup_norm import Progress
from symbolic_pcnn.errors import BuildError, InputError, LimitError
from symbolic_pcnn.exact import excerpt, whole_number
from symbolic_pcnn.functions.ridge import Ridge
from symbolic_pcnn.networks.box import Box, as_box, linear_range
from symbolic_pcnn.networks.certificate import Certificate
from symbolic_pcnn.networks.network import PeriodicCNN, filter_size
from symbolic_pcnn.symbolic.numbers import to_sympy
from symbolic_pcnn.terms.translate import to_term

MAX_BUDGET = 1_000_000
MAX_SEED = 2**64 - 1

_ROUNDING_SHARE = fmpq(1, 256)  # Of the tolerance.


def build(
    ridge: Ridge,
    box: Any = None,
    s: int = 2,
    tolerance: Any = "1e-2",
    seed: int = 0,
    budget: int = DEFAULT_BUDGET,
    progress: Progress | None = None,
) -> Certificate:
    """A certified network with rational weights, within the tolerance of `ridge` on the box.

    The box is one interval for all coordinates or one for each, and by default the unit cube.
    `seed` and `budget` steer the search that several directions need.

    >>> certificate = build(Ridge("abs(t - 1/3)", [1, 2, 0]), tolerance="1e-50")
    >>> certificate.network.depth, certificate.network([1, "1/2", 0])
    (4, 5/3)
    """
    if not isinstance(ridge, Ridge):
        raise InputError(f"expected a Ridge(profile, direction), got {excerpt(ridge)}")
    s, box = filter_size(s, ridge.dimension), as_box(box, ridge.dimension)
    tolerance = as_tolerance(tolerance)
    seed = whole_number(seed, "the seed", 0, MAX_SEED)
    budget = whole_number(budget, "the budget", 1, MAX_BUDGET)
    if len(ridge.directions) > 1:
        return build_several(ridge, box, s, to_sympy(tolerance), seed, budget, progress)
    network = _network(ridge, box, s, tolerance, progress or (lambda *_: None))
    certificate = Certificate(ridge, box, tolerance, network)
    result = check(certificate, progress)
    if result.verdict != "certified":
        raise BuildError(f"the checker did not accept the network: {result.reason}")
    return certificate


def _network(ridge: Ridge, box: Box, s: int, tolerance: fmpq, progress: Progress) -> PeriodicCNN:
    [direction], expr = ridge.directions, ridge.profile.expr
    lo, hi = linear_range(direction, box)
    require_continuous(expr, ridge.symbols, [(lo, hi)])
    term = to_term(expr, ridge.symbols)
    exact = exact_corners(term, lo, hi, MAX_LAYERS) if lo < hi else None
    corners = exact or fitted_corners(term, lo, hi, tolerance, progress)
    knots, values = zip(*corners, strict=True)
    progress("building the layers", 0, 1)
    if exact and ridge.dimension == 2:  # A tolerance would round weights that can be exact.
        with suppress(LimitError):
            return ridge_network(direction, knots, values, box, s)
    return ridge_network(direction, knots, values, box, s, tolerance * _ROUNDING_SHARE)
