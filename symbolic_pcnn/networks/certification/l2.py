"""A network's error in L², from a proved bound in the sup norm."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable
from functools import partial
from typing import cast

import sympy as sp
from flint import arb, fmpq

from symbolic_pcnn.base.precision import precision
from symbolic_pcnn.checker.bounds import ErrorBounds
from symbolic_pcnn.checker.budget import WorkLimit
from symbolic_pcnn.checker.integrals.mean_square import MeanSquare
from symbolic_pcnn.checker.integrals.pieces import (
    MAX_INTEGRAL_WORK,
    Piece,
    Sieve,
    linear_regions,
    slabs,
    string_pieces,
)
from symbolic_pcnn.checker.integrals.polytope import MAX_DIMENSION, Polytope, Row
from symbolic_pcnn.checker.max_min import String
from symbolic_pcnn.checker.one_form import Graph
from symbolic_pcnn.checker.regions.parts import as_planes
from symbolic_pcnn.checker.spec import RidgeSpec, with_bound
from symbolic_pcnn.errors import LimitError, UndecidedError
from symbolic_pcnn.formulas.enclosures.intervals import round_up
from symbolic_pcnn.formulas.enclosures.search import Progress
from symbolic_pcnn.formulas.symbolic.enclosure import Enclosure
from symbolic_pcnn.formulas.symbolic.numbers import to_sympy
from symbolic_pcnn.formulas.terms.arithmetic import substitute
from symbolic_pcnn.formulas.terms.term import Term, variable
from symbolic_pcnn.networks.certificate import Certificate
from symbolic_pcnn.networks.certification import witness
from symbolic_pcnn.networks.certification.tolerance import AIM, short_decimal, unsettled

_SAMPLES = 256


def require_integrable(certificate: Certificate, share: fmpq) -> None:
    """Names the limit that `root_mean_square` will meet, before the largest error is known."""
    spec = certificate.require_ridge("the L² error").spec
    if sum(lo < hi for lo, hi in spec.box) <= MAX_DIMENSION:
        return
    with precision(128):
        bounds = ErrorBounds(spec)
        seen = bounds.error_at(next(witness.sampled_points(bounds.target, spec.network)))
        try:
            if seen:  # An exact network needs no integral.
                _pieces(ErrorBounds(with_bound(spec, 1000 * seen)), share)
        except UndecidedError as error:
            raise LimitError(f"the L² error is out of reach: {error}") from None


def root_mean_square(certificate: Certificate, share: fmpq, progress: Progress) -> Enclosure:
    """The certificate's bound must have been proved."""
    spec = certificate.require_ridge("the L² error").spec
    if not spec.bound:
        return Enclosure(sp.S.Zero, sp.S.Zero)
    bits = (1 / (min(fmpq(1), spec.bound) * share)).ceil().bit_length()
    with precision(2 * bits + 100):
        bounds = ErrorBounds(spec, progress)
        try:
            cube, pieces, t, slack = _pieces(bounds, share)
        except UndecidedError as obstacle:
            raise unsettled("L² error", fmpq(0), spec.bound, share, obstacle) from None
        term, t = _without_unused(bounds.target.term, t)
        guess = spec.bound / 2 if slack or bounds.is_deep else _sampled(bounds)
        mean = MeanSquare(term, t, spec.bound, slack, AIM * share, progress)
        try:
            mean.refine(cube, pieces, guess)
        except UndecidedError as obstacle:
            raise unsettled("L² error", *mean.bounds, share, obstacle) from None
    lo, hi = (
        short_decimal(mean.bounds.lo, share, up=False),
        short_decimal(mean.bounds.hi, share, up=True),
    )
    return Enclosure(to_sympy(lo), to_sympy(min(hi, spec.bound)))


def _pieces(
    bounds: ErrorBounds, share: fmpq
) -> tuple[Polytope, Callable[[Sieve], Iterable[Piece]], list[Row], fmpq]:
    """A cube, its pieces, the target's variables, and how far the network is from the pieces."""
    spec, budget = cast(RidgeSpec, bounds.spec), WorkLimit(MAX_INTEGRAL_WORK)
    graph = string = bounds.reading()
    if isinstance(graph, Graph) and graph.slack * 1000 <= spec.bound * share:
        # The coordinates that t does not depend on play no part.
        row = list(filter(None, graph.form.row.coeffs()))
        cube, _ = Polytope.of_box([(fmpq(-1), fmpq(1))] * len(row), budget)
        t = Row([graph.form.centre, *row])
        return cube, lambda _: slabs(graph.pieces, cube, t), [t], graph.slack
    cube, x = Polytope.of_box(spec.box, budget)
    rows = list(map(Row, as_planes(bounds.target.forms, spec.box)))
    if isinstance(string, String) and string.slack * 200 <= spec.bound * share:
        signs, forms = zip(*string.planes, strict=True)
        pieces = string_pieces(signs, list(map(Row, as_planes(forms, spec.box))), cube)
        return cube, lambda _: pieces, rows, string.slack
    return cube, partial(linear_regions, spec.network, cube, x), rows, fmpq(0)


def _without_unused(term: Term, t: list[Row]) -> tuple[Term, list[Row]]:
    """The same target in fewer variables, since each one multiplies the cost."""
    used = sorted(index for op, _, index in term.program.steps if op == "variable") or [0]
    renamed = [variable(used.index(j) if j in used else 0) for j in range(len(t))]
    return (term if len(used) == len(t) else substitute(term, renamed)), [t[j] for j in used]


def _sampled(bounds: ErrorBounds) -> fmpq:
    """A guess at the answer. A good one lets the pieces be integrated only once."""
    source, box = random.Random(0), bounds.spec.box
    points = (
        [lo + (hi - lo) * fmpq(source.getrandbits(16), 2**16) for lo, hi in box]
        for _ in range(_SAMPLES)
    )
    mean = sum((arb(bounds.error_at(x)) ** 2 for x in points), arb(0)) / _SAMPLES
    return max(round_up(mean.upper().sqrt()), bounds.spec.bound / 200)
