"""Factors of filters with real algebraic taps, against mpmath's digits."""

import pickle
from functools import reduce
from operator import mul

import pytest
import sympy as sp

from symbolic_pcnn import Filter, factorize
from symbolic_pcnn.errors import InputError

ROOT = "sqrt(5 + 2*sqrt(10))"
DAUBECHIES_6 = (
    f"1 + sqrt(10) + {ROOT}, 5 + sqrt(10) + 3*{ROOT}, 10 - 2*sqrt(10) + 2*{ROOT}, "
    f"10 - 2*sqrt(10) - 2*{ROOT}, 5 + sqrt(10) - 3*{ROOT}, 1 + sqrt(10) - {ROOT}"
)
REAL_ROOTS = {
    "1+sqrt(3), 3+sqrt(3), 3-sqrt(3), 1-sqrt(3)": 3,
    "(1+sqrt(3))/(4 sqrt(2)), (3+sqrt(3))/(4 sqrt(2)), (3-sqrt(3))/(4 sqrt(2)), "
    "(1-sqrt(3))/(4 sqrt(2))": 3,
    DAUBECHIES_6: 3,
    "sqrt(2)": 0,
    "1, sqrt(2), 1": 0,
    "0, 0, sqrt(2), 0, 0, sqrt(2)": 3,
    "1, cbrt(2), 0, 0, 0, 1": 1,
    "2*cos(2*pi/7), 0, 0, 1": 1,
    "4, -8*sqrt(2), 12, -4*sqrt(2), 1": 4,
    "2, -2*sqrt(2) - 10^-40, 1, 0": 2,
    "2, -2*sqrt(2) + 10^-40, 1, 0": 0,
}


def largest_difference(taps, other):
    return max(abs(sp.N(a, 60) - sp.N(b, 60)) for a, b in zip(taps, other, strict=True))


@pytest.mark.parametrize("s", [2, 3])
@pytest.mark.parametrize(("taps", "real_roots"), REAL_ROOTS.items())
def test_the_factors_are_short_and_multiply_back(taps, real_roots, s):
    w, found = Filter(taps), factorize(taps, s)
    assert found.real_root_count == real_roots
    assert max(factor.degree for factor in found.factors) <= s
    assert len(found.factors) <= max(1, -(-w.degree // 2))
    assert reduce(mul, reversed(pickle.loads(pickle.dumps(found.factors)))) == w
    digits = [sp.Poly([sp.N(t, 60) for t in f.taps[::-1]], sp.Symbol("z")) for f in found.factors]
    assert largest_difference(reduce(mul, digits).all_coeffs()[::-1], w.taps) < 1e-50
    smallest = min(abs(sp.N(tap)) for tap in w.taps if tap != 0)
    assert largest_difference(reduce(mul, found.rounded(20)).taps, w.taps) <= smallest / 10**20


def test_a_factor_can_be_factorized_again():
    quartic = factorize([-1, -1, 0, 0, 0, 1], s=4).factors[1]
    assert reduce(mul, factorize(quartic).factors) == quartic


@pytest.mark.parametrize("taps", ["1, pi, 1, 1", "a, 1, 1, 1", "sin(1), 0, 0, 1", [1, sp.I, 0, 1]])
def test_other_taps_are_refused(taps):
    with pytest.raises(InputError, match="real"):
        factorize(taps)


def test_the_command_prints_radicals(pcnn):
    shown = pcnn("factor", "1+sqrt(3), 3+sqrt(3), 3-sqrt(3), 1-sqrt(3)").stdout
    assert "real roots         3" in shown
    assert "RootTap" not in shown
