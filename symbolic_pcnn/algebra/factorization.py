"""Lemma 3.1.2: a long filter as a convolution of short real ones."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from functools import cached_property, reduce
from operator import mul
from typing import Any

from flint import acb, arb, arb_poly, fmpq, fmpq_poly, fmpz

from symbolic_pcnn.algebra.divisor import Divisor, Piece
from symbolic_pcnn.algebra.filter import MAX_DEGREE, Filter
from symbolic_pcnn.algebra.packing import most_filters, pack_within
from symbolic_pcnn.algebra.roots import FIRST_PRECISION, Coefficients, roots_of
from symbolic_pcnn.algebra.value import Value, latex
from symbolic_pcnn.errors import InputError, LimitError
from symbolic_pcnn.exact import ball_bounds, to_fmpq, whole_number
from symbolic_pcnn.precision import precision

MAX_FACTORED_DEGREE = 4096
MAX_DIGITS = 100_000


def factorize(w: Any, s: int = 2) -> Factorization:
    """Writes a rational filter of degree M as a convolution of real filters of degree at most s.

    For M ≥ 1 there are at most ⌈M/(s−1)⌉ of them, and at most ⌈M/s⌉ if s is even.

    >>> factorize([1, 0, 0, 0, 1], s=2).factors
    (Filter([1, sqrt(2), 1]), Filter([1, -sqrt(2), 1]))
    """
    return Factorization(w, s)


class Factorization(Value):
    """What `factorize` returns: exact `factors` in Leja order, whose product is `filter`.

    The first factor carries the leading tap, and the others are monic.
    """

    filter: Filter
    s: int
    factors: tuple[Filter, ...]
    _polynomial: fmpq_poly

    def __init__(self, w: Any, s: int) -> None:
        w, s = Filter(w), whole_number(s, "s", 2, MAX_DEGREE)
        if w._rational is None:
            raise InputError("only a filter with rational taps can be factorized")
        if w.degree > MAX_FACTORED_DEGREE:
            raise LimitError(
                f"the degree is {w.degree:,}, past the limit of {MAX_FACTORED_DEGREE:,} for factors"
            )
        vars(self).update(filter=w, s=s, _polynomial=w._rational)
        factors = [w] if w.degree <= s else map(Filter, self._divisors())
        vars(self).update(factors=tuple(factors))

    @cached_property
    def real_root_count(self) -> int:
        """The number of real roots, with multiplicity. A constant filter, even 0, counts none.

        >>> factorize([0, 1, -2, 1]).real_root_count
        3
        """
        return sum(roots_of(factor).real_count for factor in self._irreducibles)

    def rounded(self, digits: int) -> tuple[Filter, ...]:
        """The factors with rational taps. Factors that are rational already stay as they are.

        Each tap of their product is off by at most 10^-digits times the smallest non-zero tap
        of the filter. That is certified, and the taps carry the further digits that it takes.

        >>> factorize([1, 0, 0, 0, 1]).rounded(3)
        (Filter([1, 141421/100000, 1]), Filter([1, -141421/100000, 1]))
        """
        digits = whole_number(digits, "digits", 1, MAX_DIGITS)
        if all(factor._rational is not None for factor in self.factors):
            return self.factors
        allowed = min(abs(tap) for tap in self._polynomial.coeffs() if tap) / fmpz(10) ** digits
        carried = digits + 2 + len(str(self.filter.degree))
        while True:
            factors = [_round(factor, carried) for factor in self.factors]
            missing = _missing_digits(factors, self._polynomial, allowed)
            if not missing:
                return tuple(map(Filter, factors))
            carried += missing

    @cached_property
    def _irreducibles(self) -> list[Coefficients]:
        """The irreducible factors over the rationals, each as often as it divides."""
        found = [(tuple(map(int, p.coeffs())), n) for p, n in self._polynomial.numer().factor()[1]]
        # Repeats come in rounds, so that a filter is not filled with copies of one root.
        rounds = sorted((turn, len(p), p) for p, n in found for turn in range(n))
        return [p for _, _, p in rounds]

    def _divisors(self) -> list[Divisor]:
        groups = _grouped(self._irreducibles, self.s, most_filters(self.filter.degree, self.s))
        scales = [self._polynomial.leading_coefficient()] + [1] * (len(groups) - 1)
        return [
            Divisor(fmpq_poly([scale]), group)
            for scale, group in zip(scales, _leja_order(groups), strict=True)
        ]

    def _key(self) -> Hashable:
        return self.filter, self.s

    def __reduce__(self) -> tuple[Any, ...]:
        return Factorization, (self.filter, self.s)

    def __repr__(self) -> str:
        return f"<Factorization: {' * '.join(map(repr, self.factors))}>"

    def _repr_latex_(self) -> str:
        product = r" \ast ".join(latex(factor.taps) for factor in self.factors)
        return f"${latex(self.filter.taps)} = {product}$"


def _grouped(irreducibles: list[Coefficients], s: int, most: int) -> list[list[Piece]]:
    """The pieces in at most `most` groups, with few irreducible factors torn apart."""
    pieces = {
        p: [piece for (piece,) in _leja_order([[Piece(p, k)] for k in range(roots_of(p).count)])]
        for p in set(irreducibles)
    }
    whole = [p for p in irreducibles if len(p) - 1 <= s]
    torn = [p for p in irreducibles if len(p) - 1 > s]
    while True:
        parts = [pieces[p] for p in whole] + [[piece] for p in torn for piece in pieces[p]]
        groups = pack_within([sum(piece.degree for piece in part) for part in parts], s, most)
        if groups is not None:
            return [[piece for k in group for piece in parts[k]] for group in groups]
        # This ends, since parts of degree at most 2 always pack.
        tearable = sorted((p for p in whole if len(p) > 3), key=len)
        for p in tearable[: 1 + len(tearable) // 16]:
            whole.remove(p)
            torn.append(p)


def _leja_order(groups: list[list[Piece]]) -> list[list[Piece]]:
    """The group with the largest root, then always the one farthest from the roots so far.

    Distance is the geometric mean over pairs of roots. This keeps partial products small.
    """
    points = [[_point(r) for piece in g for r in piece.roots(FIRST_PRECISION)] for g in groups]
    scores = dict.fromkeys(range(len(groups)), 0.0)
    order = [max(scores, key=lambda j: max(map(abs, points[j])))]
    while len(order) < len(groups):
        del scores[order[-1]]
        for j in scores:
            gaps = (abs(a - b) or 1e-300 for a in points[j] for b in points[order[-1]])
            scores[j] += sum(map(math.log, gaps)) / len(points[j])
        order.append(max(scores, key=scores.__getitem__))
    return [groups[j] for j in order]


def _point(root: acb) -> complex:
    """A float near the root. It steers only the order, so a huge root may be clamped."""
    return complex(*(max(-1e300, min(float(part), 1e300)) for part in (root.real, root.imag)))


def _round(factor: Filter, digits: int) -> fmpq_poly:
    """Each irrational tap to so many significant digits."""
    if factor._rational is not None:
        return factor._rational
    assert factor._divisor is not None
    bits = math.ceil(digits * math.log2(10)) + 32
    balls = factor._divisor.balls(bits)
    with precision(bits):
        return fmpq_poly(
            [
                to_fmpq(tap) if tap.is_Rational else _decimal(ball, digits)
                for tap, ball in zip(factor.taps, balls, strict=True)
            ]
        )


def _decimal(ball: arb, digits: int) -> fmpq:
    if ball.contains(0):
        return fmpq(0)
    unit = fmpq(10) ** (math.floor(float(abs(ball.mid()).log_base(10))) + 1 - digits)
    return (ball_bounds(ball.mid())[0] / unit + fmpq(1, 2)).floor() * unit


def _missing_digits(factors: Sequence[fmpq_poly], target: fmpq_poly, allowed: fmpq) -> int:
    """0 if the product is certainly close enough to the target, or else the digits it lacks."""
    with precision(FIRST_PRECISION):
        growth = reduce(mul, (arb(sum(map(abs, factor.coeffs()))) for factor in factors))
        bits = math.ceil(float((growth / allowed).log_base(2))) + 64
    with precision(bits):
        error = reduce(mul, map(arb_poly, factors)) - arb_poly(target)
        excess = reduce(arb.max, (tap.abs_upper() for tap in error.coeffs()), arb(0)) / allowed
        return 0 if excess <= 1 else math.ceil(float(excess.log_base(10))) + 1
