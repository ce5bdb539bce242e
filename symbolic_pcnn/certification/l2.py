"""A network's error in L², from a proved bound in the sup norm."""

from __future__ import annotations

from collections.abc import Iterable

import sympy as sp
from flint import fmpq

from symbolic_pcnn.certification.tolerance import AIM, short_decimal, unsettled
from symbolic_pcnn.checker.claim import ErrorClaim
from symbolic_pcnn.checker.integrals.mean_square import MeanSquare
from symbolic_pcnn.checker.integrals.pieces import MAX_INTEGRAL_WORK, Piece, linear_regions, slabs
from symbolic_pcnn.checker.proof import Proof
from symbolic_pcnn.checker.regions.largest_error import variables
from symbolic_pcnn.checker.regions.polytope import Budget, Polytope, Row
from symbolic_pcnn.enclosures.search import Progress
from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.functions.enclosure import Enclosure
from symbolic_pcnn.precision import precision
from symbolic_pcnn.symbolic.numbers import to_sympy


def root_mean_square(claim: ErrorClaim, share: fmpq, progress: Progress) -> Enclosure:
    """The claim must have been proved."""
    if not claim.bound:
        return Enclosure(sp.S.Zero, sp.S.Zero)
    bits = 24 + (1 / (min(fmpq(1), claim.bound) * share)).ceil().bit_length()
    with precision(2 * bits + 64):
        proof = Proof(claim, progress)
        try:
            pieces, t, slack = _pieces(proof, share)
        except UndecidedError as obstacle:
            raise unsettled("L² error", fmpq(0), claim.bound, obstacle) from None
        mean = MeanSquare(proof.target.term, t, claim.bound, slack, bits)
        try:
            mean.refine(pieces, AIM * share, progress)
        except UndecidedError as obstacle:
            raise unsettled("L² error", *mean.bounds, obstacle) from None
    lo, hi = (
        short_decimal(mean.bounds.lo, share, up=False),
        short_decimal(mean.bounds.hi, share, up=True),
    )
    return Enclosure(to_sympy(lo), to_sympy(min(hi, claim.bound)))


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
