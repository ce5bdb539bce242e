"""From a ridge function to a network that the checker has accepted."""

from __future__ import annotations

from typing import Any

from symbolic_pcnn.builder.one_direction.build import network_along
from symbolic_pcnn.builder.one_direction.construction_a import as_tolerance
from symbolic_pcnn.builder.several_directions.build import DEFAULT_BUDGET, build_several
from symbolic_pcnn.certification.check import check
from symbolic_pcnn.checker.network import filter_size
from symbolic_pcnn.enclosures.search import Progress, no_progress
from symbolic_pcnn.errors import BuildError, InputError
from symbolic_pcnn.exact import excerpt, whole_number
from symbolic_pcnn.functions.ridge import Ridge
from symbolic_pcnn.networks.box import as_box
from symbolic_pcnn.networks.certificate import Certificate
from symbolic_pcnn.symbolic.numbers import to_sympy

MAX_BUDGET = 1_000_000
MAX_SEED = 2**64 - 1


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
    progress = progress or no_progress
    if len(ridge.directions) > 1:
        return build_several(ridge, box, s, to_sympy(tolerance), seed, budget, progress)
    [name], [direction] = ridge.names, ridge.directions
    network = network_along(ridge.term, name, direction, box, s, tolerance, progress)
    certificate = Certificate(ridge, box, tolerance, network)
    result = check(certificate, progress)
    if result.verdict != "certified":
        raise BuildError(f"the checker did not accept the network: {result.reason}")
    return certificate
