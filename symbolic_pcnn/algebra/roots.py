"""Certified roots of an irreducible integer polynomial, numbered in one fixed way."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise

from flint import acb, arb, ctx, fmpz_poly

Coefficients = tuple[int, ...]

FIRST_PRECISION = 64


class Roots:
    """The real roots in rising order, then the roots x + iy with y > 0 by rising x + πy.

    No two algebraic numbers tie in that order, so it does not depend on the precision, and a
    root's number means the same in every process. It is not the numbering of SymPy's `CRootOf`.
    """

    def __init__(self, coefficients: Coefficients) -> None:
        self.polynomial = fmpz_poly(list(coefficients))
        self._known = self._isolate(FIRST_PRECISION)
        self.count = len(self._known[1])
        self.real_count = sum(root.imag.is_zero() for root in self._known[1])

    def balls(self, bits: int) -> list[acb]:
        """The roots in their order, each with at least so many correct bits."""
        if bits > self._known[0]:
            self._known = self._isolate(max(bits + 64, 2 * self._known[0]))
        return self._known[1]

    def with_conjugate(self, index: int, bits: int) -> list[acb]:
        """The roots of one real factor of degree 1 or 2."""
        root = self.balls(bits)[index]
        return [root] if index < self.real_count else [root, root.conjugate(exact=True)]

    def _isolate(self, bits: int) -> tuple[int, list[acb]]:
        while True:
            with ctx.workprec(bits):
                # FLINT gives a real root an imaginary part of exactly zero.
                roots = [root for root, _ in self.polynomial.complex_roots()]
            with ctx.workprec(2 * bits):
                real = _rising([root for root in roots if root.imag.is_zero()])
                upper = _rising([root for root in roots if root.imag > 0])
            if real is not None and upper is not None:
                return bits, real + upper
            bits *= 2


@lru_cache(maxsize=4096)
def roots_of(coefficients: Coefficients) -> Roots:
    return Roots(coefficients)


def _rising(roots: list[acb]) -> list[acb] | None:
    """The roots by rising x + πy, or None if the balls are too wide to tell."""
    keyed = [(root.real + arb.pi() * root.imag, root) for root in roots]
    keyed.sort(key=lambda pair: pair[0].mid())
    is_certain = all(low < high for (low, _), (high, _) in pairwise(keyed))
    return [root for _, root in keyed] if is_certain else None
