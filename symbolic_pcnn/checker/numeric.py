"""A second look at a certificate in mpmath, at sample points. It is evidence, not proof.

It shares neither the propagation nor the enclosures with the checker.
"""

from __future__ import annotations

import random
from dataclasses import dataclass

import sympy as sp

from symbolic_pcnn.enclosures.sup_norm import Progress
from symbolic_pcnn.networks.certificate import Certificate

_MOST_POINTS, _FEWEST_POINTS = 200, 12
_WORK = 400_000  # Points, times width, times depth.


@dataclass(frozen=True)
class NumericRun:
    digits: int
    points: int
    largest_error: sp.Float
    rounding: sp.Float  # The most that mpmath's output differed from the exact one.
    is_within_bound: bool


def numeric_run(
    certificate: Certificate,
    digits: int,
    first: tuple[sp.Rational, ...] | None = None,
    progress: Progress | None = None,
) -> NumericRun:
    """Runs the layers one by one at `first`, two corners and seeded points of the box."""
    network, target, source = certificate.network, certificate.target, random.Random(0)
    size = max(_FEWEST_POINTS, min(_MOST_POINTS, _WORK // (network.width * network.depth)))
    points = [*filter(None, [first]), *zip(*certificate.box, strict=True)]
    while len(points) < size:
        shares = (sp.Rational(source.getrandbits(32), 2**32) for _ in certificate.box)
        sides = zip(shares, certificate.box, strict=True)
        points.append(tuple(lo + share * (hi - lo) for share, (lo, hi) in sides))
    largest = rounding = sp.S.Zero
    for done, x in enumerate(points):
        if progress:
            progress("running in mpmath", done, size)
        output = sp.Rational(network.evaluate_mp(x, digits))
        t = (sp.Add(*map(sp.Mul, row, x)) for row in target.directions)
        exact = target.profile.expr.subs(dict(zip(target.symbols, t, strict=True)))
        error = abs(exact - output) if exact.is_Rational else abs((exact - output).evalf(digits))
        if error.is_Number and error.is_finite:  # The checker reports where it is undefined.
            largest = max(largest, sp.Rational(error))
        rounding = max(rounding, abs(output - network(x)))
    allowed = certificate.error_bound * (1 + sp.Rational(10, 10**digits)) + rounding
    return NumericRun(digits, size, sp.N(largest, 6), sp.N(rounding, 2), bool(largest <= allowed))
