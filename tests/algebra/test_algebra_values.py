import copy
import pickle
import subprocess
import sys
from functools import reduce
from operator import mul

import pytest
import sympy as sp

from symbolic_pcnn import Circulant, Filter, Lattice, factorize

LONG = 10**5000
QUINTIC = [3, -1, 0, 2, 0, 7]

BUILDERS = [
    lambda: Filter([1, "1/2"]),
    lambda: Filter([sp.Symbol("a"), sp.sqrt(2)]),
    lambda: factorize(QUINTIC).factors[1],
    lambda: factorize(QUINTIC),
    lambda: Circulant([2, 1], 3),
    lambda: Circulant([2, 1], 30).inverse(),
    lambda: Lattice([[2, 4], [0, 6]]),
    lambda: Lattice([], dimension=2),
]


@pytest.mark.parametrize("build", BUILDERS)
def test_values_are_at_home_in_python(build):
    value = build()
    assert len({value, build(), copy.deepcopy(value), pickle.loads(pickle.dumps(value))}) == 1
    assert sum(value == other() for other in BUILDERS) == 1
    assert type(value).__name__ in repr(value)
    assert value._repr_latex_().startswith("$")
    with pytest.raises(AttributeError):
        value.taps = ()


@pytest.mark.parametrize(
    "value",
    [
        Filter([sp.Rational(1, LONG), LONG * sp.sqrt(2)]),
        factorize([LONG, 1]),
        Circulant([LONG], 2),
        Lattice([[LONG]]),
    ],
    ids=type,
)
def test_long_numbers_print_whole(value):
    assert "1" + "0" * 5000 in repr(value)
    assert "1" + "0" * 5000 in value._repr_latex_()


def test_a_long_result_prints_and_is_an_ordinary_number():
    det, x = Circulant([10], 5000).det(), sp.Symbol("x")
    assert str(det) == "1" + "0" * 5000
    assert str(Circulant([LONG], 1).inverse().column[0]) == "1/1" + "0" * 5000
    assert det * x == LONG * x
    assert pickle.loads(pickle.dumps(det)) == det
    assert Circulant([det], 2).det() == LONG**2


def test_factors_mean_the_same_in_another_process():
    factors = factorize(QUINTIC).factors
    program = "import pickle, sys; print([t.n(30) for t in pickle.load(sys.stdin.buffer)])"
    taps = [tap for factor in factors for tap in factor.taps]
    answer = subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps(taps))
    assert answer.decode().strip() == str([tap.n(30) for tap in taps])
    assert reduce(mul, pickle.loads(pickle.dumps(factors))) == Filter(QUINTIC)


def test_an_irrational_tap_behaves_as_a_sympy_number():
    tap = -next(f for f in factorize([-1, -1, 0, 0, 0, 1]).factors if f.degree == 1).taps[0]
    assert tap.is_positive and tap.is_algebraic
    assert sp.floor(1000 * tap) == 1167
    assert 1 < tap < 2
    assert float(sp.exp(tap**5 - tap)) == pytest.approx(float(sp.E))
    assert "1.1673" in sp.pretty(tap) and "1.1673" in sp.latex(tap)
