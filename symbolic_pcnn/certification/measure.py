"""`measure`: a network's error in the sup norm and in L², with no guess at a bound."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

import sympy as sp
from flint import arb, fmpq

from symbolic_pcnn.certification import witness
from symbolic_pcnn.certification.check import proved_bound
from symbolic_pcnn.checker.claim import ErrorClaim
from symbolic_pcnn.checker.integrals.mean_square import MeanSquare
from symbolic_pcnn.checker.integrals.pieces import MAX_INTEGRAL_WORK, Piece, linear_regions, slabs
from symbolic_pcnn.checker.proof import Proof
from symbolic_pcnn.checker.regions.largest_error import variables
from symbolic_pcnn.checker.regions.polytope import Budget, Polytope, Row
from symbolic_pcnn.enclosures.distance import DistanceSearch
from symbolic_pcnn.enclosures.intervals import End, is_finite
from symbolic_pcnn.enclosures.search import Progress, no_progress
from symbolic_pcnn.errors import InputError, UndecidedError
from symbolic_pcnn.exact import excerpt, to_fmpq
from symbolic_pcnn.functions.enclosure import Enclosure
from symbolic_pcnn.functions.profile import Profile
from symbolic_pcnn.functions.ridge import Ridge
from symbolic_pcnn.networks.certificate import Certificate
from symbolic_pcnn.networks.network import PeriodicCNN
from symbolic_pcnn.precision import precision
from symbolic_pcnn.symbolic.numbers import to_sympy
from symbolic_pcnn.terms import formula

MAX_ATTEMPTS = 40
FINEST_TOLERANCE = fmpq(1, 10**20)
_AIM = fmpq(9, 10)  # Of the tolerance. The rest pays for short decimals and a short point.


@dataclass(frozen=True, repr=False)
class ErrorNorms:
    """The error is at least `sup.lower` at `point`, and `certificate` claims `sup.upper`."""

    sup: Enclosure
    point: tuple[sp.Rational, ...]
    certificate: Certificate
    tolerance: sp.Rational = field(compare=False)

    @cached_property
    def l2(self) -> Enclosure:
        """The root mean square of the error over the box, computed on first use."""
        return root_mean_square(self, no_progress)

    def __repr__(self) -> str:
        lower, upper = to_fmpq(self.sup.lower), to_fmpq(self.sup.upper)
        return f"<sup error between {_text(lower, up=False)} and {_text(upper, up=True)}>"

    def _repr_latex_(self) -> str:
        lower, upper = (sp.latex(sp.N(end, 6)) for end in (self.sup.lower, self.sup.upper))
        return rf"${lower} \lesssim \sup |\mathrm{{net}} - f| \lesssim {upper}$"


def measure(
    network: PeriodicCNN,
    target: Any,
    box: Any = None,
    tolerance: Any = "1e-2",
    progress: Progress | None = None,
) -> ErrorNorms:
    """Encloses a network's error on a box, with `upper <= (1 + tolerance) * lower`.

    The target is a Ridge, or a formula in x1..xd. Past the limits on work this raises
    UndecidedError, with the bounds that were reached.

    >>> error = measure(PeriodicCNN([([1], "1/2")], [1, 1]), "x1*x2")
    >>> error.sup, error.point
    (Enclosure(lower=1/2, upper=1009/2000), (1, 0))
    >>> error.l2.lower < sp.sqrt(10) / 24 < error.l2.upper
    True
    """
    if not isinstance(network, PeriodicCNN):
        raise InputError(f"expected a PeriodicCNN, got {excerpt(network)}")
    ridge, share = _as_ridge(target, network.width), _as_share(tolerance)
    with precision(128 + 2 * share.height_bits()):
        claim = Certificate(ridge, box, 0, network).claim
        proof, upper = _enclose(claim, share, progress or no_progress)
        x, lower = witness.shortened(proof, proof.at_point * (1 - _margin(share)))
    # The claim keeps a little room, or `check` might have to prove a bound that is attained.
    bound = _decimal(max(upper, proof.at_point * (1 + _AIM * share)), share, up=True)
    sup = Enclosure(
        to_sympy(lower if lower.q < 10**6 else _decimal(lower, share, up=False)), to_sympy(bound)
    )
    certificate = Certificate(ridge, box, sup.upper, network)
    return ErrorNorms(sup, tuple(map(to_sympy, x)), certificate, to_sympy(share))


def root_mean_square(error: ErrorNorms, progress: Progress) -> Enclosure:
    claim, share = error.certificate.claim, to_fmpq(error.tolerance)
    if not claim.bound:
        return error.sup
    bits = 24 + (1 / (min(fmpq(1), claim.bound) * share)).ceil().bit_length()
    with precision(2 * bits + 64):
        proof = Proof(claim, progress)
        try:
            pieces, t, slack = _pieces(proof, share)
        except UndecidedError as obstacle:
            raise _unsettled("L² error", fmpq(0), claim.bound, obstacle) from None
        mean = MeanSquare(proof.target.term, t, claim.bound, slack, bits)
        try:
            mean.refine(pieces, _AIM * share, progress)
        except UndecidedError as obstacle:
            raise _unsettled("L² error", *mean.bounds, obstacle) from None
    lo, hi = _decimal(mean.bounds.lo, share, up=False), _decimal(mean.bounds.hi, share, up=True)
    return Enclosure(to_sympy(lo), to_sympy(min(hi, claim.bound)))


def _enclose(claim: ErrorClaim, share: fmpq, progress: Progress) -> tuple[Proof, fmpq]:
    """Claims a little more than the worst error seen, until no point refutes that."""
    proof = Proof(claim, progress)
    proof.target.require_defined()
    rounds, size = (3, 600) if proof.is_deep else (1, 40)  # Regions find the worst point anyway.
    for x in islice(witness.sampled_points(proof.target, claim.network, size), rounds):
        proof.look_at(x)
    for _ in range(MAX_ATTEMPTS):
        bound = _decimal(proof.at_point * (1 + _AIM * share), share, up=True)
        worst, proof = proof.point, Proof(replace(claim, bound=bound), progress)
        proof.look_at(worst)
        try:
            return proof, proved_bound(proof, _AIM * share)
        except UndecidedError as obstacle:
            if proof.at_point <= bound or proof.is_cut:
                raise _unsettled("error", proof.lower, proof.upper, obstacle) from None
        if (graph := proof.as_graph()) and graph.slack < proof.at_point * share / 8:
            search = DistanceSearch(proof.target.term, proof.at_point * share / 8)
            search.upper(graph.pieces, progress)
            if search.place is not None:
                proof.look_at(witness.preimage(proof.target, [search.place]))
    raise _unsettled("error", proof.lower, proof.upper, "larger ones keep turning up")


def _pieces(proof: Proof, share: fmpq) -> tuple[Iterable[Piece], list[Row], fmpq]:
    """Affine pieces, the target's variables on them, and how far the network may be from them."""
    claim, budget = proof.claim, Budget(MAX_INTEGRAL_WORK)
    graph = proof.as_graph()
    if graph and graph.slack * 1000 <= claim.bound * share:
        # The coordinates that t does not depend on play no part.
        row = list(filter(None, graph.form.row.coeffs()))
        cube, _ = Polytope.of_box([(fmpq(-1), fmpq(1))] * len(row), budget)
        t = Row([graph.form.centre, *row])
        return slabs(graph.pieces, cube, t), [t], graph.slack
    cube, x = Polytope.of_box(claim.box, budget)
    return linear_regions(claim.network, cube, x), variables(proof.target), fmpq(0)


def _unsettled(name: str, lower: fmpq, upper: End, obstacle: object) -> UndecidedError:
    reached = f"at least {_text(lower, up=False)}"
    reached += f" and at most {_text(upper, up=True)}" if is_finite(upper) else ""
    return UndecidedError(f"the {name} is {reached}, which misses the tolerance: {obstacle}")


def _text(bound: fmpq, up: bool) -> str:
    """In six digits, and still a bound."""
    return str(arb(_decimal(bound, fmpq(1, 100), up)).str(6, radius=False))


def _margin(share: fmpq) -> fmpq:
    """So small a share that four of them fit in what the aim leaves."""
    return share / (1 + share) / 100


def _decimal(value: fmpq, share: fmpq, up: bool) -> fmpq:
    """A nearby short decimal, on one side of the value."""
    if not value:
        return value
    step = value * _margin(share)
    unit = fmpq(10) ** (len(str(step.p)) - len(str(step.q)) + 1)
    while unit > step:
        unit /= 10
    return ((value / unit).ceil() if up else (value / unit).floor()) * unit


def _as_share(tolerance: Any) -> fmpq:
    is_percent = isinstance(tolerance, str) and tolerance.strip().endswith("%")
    share = to_fmpq(tolerance.strip()[:-1]) / 100 if is_percent else to_fmpq(tolerance)
    if share < FINEST_TOLERANCE:
        raise InputError(f"the tolerance must be at least 1e-20, got {excerpt(tolerance)}")
    return share


def _as_ridge(target: Any, d: int) -> Ridge:
    """A formula in x1..xd becomes one in t1..td, along the axes."""
    if isinstance(target, Ridge):
        return target
    profile = Profile(target)
    profile.require_plain()
    used = sorted(profile.formula.names)
    for name in used:
        if not re.fullmatch("x[1-9][0-9]{0,5}", name) or int(name[1:]) > d:
            raise InputError(
                f"the formula uses {name}, but without a direction its variables are x1 to x{d}"
            )
    count = max([2, *(int(name[1:]) for name in used)])
    axes = [[int(i == j) for j in range(d)] for i in range(count)]
    return Ridge(profile.formula.substitute({x: formula.name(f"t{x[1:]}") for x in used}), axes)
