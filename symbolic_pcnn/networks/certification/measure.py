"""`measure`: a network's error in the sup norm and in L², with no guess at a bound."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import sympy as sp
from flint import fmpq

from symbolic_pcnn.base.exact import excerpt, to_fmpq
from symbolic_pcnn.base.precision import precision
from symbolic_pcnn.checker.affine import affine_stage
from symbolic_pcnn.checker.bounds import ErrorBounds
from symbolic_pcnn.checker.max_min import starts_string
from symbolic_pcnn.checker.network import MAX_PAPER_WIDTH
from symbolic_pcnn.checker.one_form import MAX_FORM_ENTRIES, Graph, live_cells
from symbolic_pcnn.checker.spec import RidgeSpec, with_bound
from symbolic_pcnn.errors import InputError, UndecidedError
from symbolic_pcnn.formulas.enclosures.distance import DistanceSearch
from symbolic_pcnn.formulas.enclosures.search import Progress, no_progress
from symbolic_pcnn.formulas.symbolic.enclosure import Enclosure
from symbolic_pcnn.formulas.symbolic.numbers import to_sympy
from symbolic_pcnn.networks.box import as_box
from symbolic_pcnn.networks.certificate import Certificate
from symbolic_pcnn.networks.certification import witness
from symbolic_pcnn.networks.certification.check import proved_bound
from symbolic_pcnn.networks.certification.formula_target import as_ridge
from symbolic_pcnn.networks.certification.l2 import root_mean_square
from symbolic_pcnn.networks.certification.tolerance import (
    AIM,
    margin,
    short_decimal,
    told_apart,
    unsettled,
)
from symbolic_pcnn.networks.network import PeriodicCNN

MAX_ATTEMPTS = 40
FINEST_TOLERANCE = fmpq(1, 10**20)
_HASTE = 400  # A first try by regions gets the budget over this, about a tenth of a second.


@dataclass(frozen=True, repr=False)
class ErrorNorms:
    """The error is at least `sup.lower` at `point`, and `certificate` claims `sup.upper`."""

    __module__ = "symbolic_pcnn"

    sup: Enclosure
    point: tuple[sp.Rational, ...]
    certificate: Certificate
    tolerance: sp.Rational = field(compare=False)

    @property
    def neighbourhood(self) -> dict[str, sp.Rational]:
        """The worst point, by the names of its coordinates."""
        return dict(zip(self.certificate.inputs, self.point, strict=True))

    @cached_property
    def l2(self) -> Enclosure:
        """The root mean square of the error over the box, computed on first use."""
        return root_mean_square(self.certificate, to_fmpq(self.tolerance), no_progress)

    def __repr__(self) -> str:
        lower, upper = told_apart(to_fmpq(self.sup.lower), to_fmpq(self.sup.upper))
        return f"<sup error between {lower} and {upper}>"

    def _repr_latex_(self) -> str:
        lower, upper = (sp.latex(sp.N(end, 6)) for end in (self.sup.lower, self.sup.upper))
        return rf"${lower} \lesssim \sup |\mathrm{{net}} - f| \lesssim {upper}$"


def measure(
    network: Any,
    target: Any,
    box: Any = None,
    tolerance: Any = "1e-2",
    progress: Progress | None = None,
) -> ErrorNorms:
    """Encloses a network's error on a box, with `upper <= (1 + tolerance) * lower`.

    The target is a Ridge, a formula in x1..xd, or another network. For a `FieldNetwork` without a
    head it is a rule in the neighbours for each output, and the bound holds on every grid. Past the
    limits on work this raises UndecidedError, with the bounds that were reached.

    >>> error = measure(PeriodicCNN([([1], "1/2")], [1, 1]), "x1*x2")
    >>> error.sup, error.point
    (Enclosure(lower=1/2, upper=1009/2000), (0, 1))
    >>> error.l2.lower < sp.sqrt(10) / 24 < error.l2.upper
    True
    """
    question, share = posed(network, target, box, tolerance)
    spec, progress = question.spec, progress or no_progress
    with precision(128 + 2 * share.height_bits()):
        bounds, upper = _enclose(spec, share, progress)
        x, lower = witness.shortened(bounds, bounds.at_point * (1 - margin(share)))
    # The bound keeps a little room, or `check` might have to prove a bound that is attained.
    bound = short_decimal(max(upper, bounds.at_point * (1 + AIM * share)), share, up=True)
    sup = Enclosure(
        to_sympy(lower if lower.q < 10**6 else short_decimal(lower, share, up=False)),
        to_sympy(bound),
    )
    certificate = question.with_bound(sup.upper)
    return ErrorNorms(sup, tuple(map(to_sympy, x)), certificate, to_sympy(share))


def posed(network: Any, target: Any, box: Any, tolerance: Any) -> tuple[Certificate, fmpq]:
    """The question as a certificate with the bound 0, and the tolerance."""
    share = _as_share(tolerance)
    if isinstance(network, PeriodicCNN) and not isinstance(target, PeriodicCNN):
        _require_readable(network, box)
        target = target if hasattr(target, "graph") else as_ridge(target, network.width)
    return Certificate(target, box, 0, network), share


def _require_readable(network: PeriodicCNN, box: Any) -> None:
    """Refuses a very wide network that was not built, before any work on the target."""
    if network.width**2 <= MAX_FORM_ENTRIES or network.rational is None:
        return
    sides = as_box(box, network.width)
    exact = {side: (to_fmpq(side[0]), to_fmpq(side[1])) for side in set(sides)}
    cells, _ = affine_stage(network.rational, [exact[side] for side in sides])
    try:
        if not starts_string(cells):
            live_cells(cells)
    except UndecidedError as error:
        limit = f"a network that was not built is limited to width {MAX_PAPER_WIDTH}"
        raise UndecidedError(f"{limit}. Read as a built one, {error}") from None


def _enclose(spec: Any, share: fmpq, progress: Progress) -> tuple[ErrorBounds, fmpq]:
    """Claims a little more than the worst error seen, until no point refutes that."""
    bounds = ErrorBounds(spec, progress)
    if not isinstance(spec, RidgeSpec):  # Regions are all that there is.
        try:
            return bounds, bounds.bound_by_regions(AIM * share)
        except UndecidedError as obstacle:
            raise unsettled("error", bounds.lower, bounds.upper, share, obstacle) from None
    # A built network reads few of its cells. A tiny trained one is settled sooner than sampled.
    if all(spec.network.readout) and spec.network.width <= 4 and not bounds.is_deep:
        with suppress(UndecidedError):
            return bounds, bounds.bound_by_regions(AIM * share, _HASTE)
    bounds.target.require_defined()
    rounds, size = (3, 600) if bounds.is_deep else (1, 12)  # Regions find the worst point anyway.
    for x in islice(witness.sampled_points(bounds.target, spec.network, size), rounds):
        bounds.look_at(x)
    for _ in range(MAX_ATTEMPTS):
        bound = short_decimal(bounds.at_point * (1 + AIM * share), share, up=True)
        worst, bounds = bounds.point, ErrorBounds(with_bound(spec, bound), progress)
        bounds.look_at(worst)
        try:
            return bounds, proved_bound(bounds, AIM * share)
        except UndecidedError as obstacle:
            # A point found after the regions gave up may be all that they lacked.
            is_near = bounds.upper <= bounds.at_point * (1 + AIM * share)
            if bounds.at_point <= bound or (bounds.is_cut and not is_near):
                raise unsettled("error", bounds.lower, bounds.upper, share, obstacle) from None
        graph = bounds.reading() if len(bounds.target.forms) == 1 else None
        if isinstance(graph, Graph) and graph.slack < bounds.at_point * share / 8:
            search = DistanceSearch(bounds.target.term, bounds.at_point * share / 8)
            search.upper(graph.pieces, progress)
            if search.place is not None:
                bounds.look_at(witness.preimage(bounds.target, [search.place]))
    raise unsettled("error", bounds.lower, bounds.upper, share, "larger ones keep turning up")


def _as_share(tolerance: Any) -> fmpq:
    is_percent = isinstance(tolerance, str) and tolerance.strip().endswith("%")
    share = to_fmpq(tolerance.strip()[:-1]) / 100 if is_percent else to_fmpq(tolerance)
    if share < FINEST_TOLERANCE:
        raise InputError(f"the tolerance must be at least 1e-20, got {excerpt(tolerance)}")
    return share
