import random

import pytest
import sympy as sp

from symbolic_pcnn import folding_network
from symbolic_pcnn.errors import InputError, LimitError


@pytest.mark.parametrize("d", range(4, 12))
@pytest.mark.parametrize("s", [2, 3, 4])
def test_the_network_interpolates_the_square_on_a_dyadic_grid(d, s):
    rng = random.Random(d * s)
    for m in range(5):
        net = folding_network(d, m, s)
        assert net.depth == 1 + m * (
            2 + (sp.ceiling(sp.Rational(d - 1, s)) if d > 2 * s + 1 else 0)
        )
        for k in range(2 ** (m + 1) + 1):
            t = sp.Rational(k, 2 ** (m + 1))
            x = [t, *(rng.randint(0, 1) for _ in range(d - 1))]
            assert net(x) - t**2 == sp.Rational(k % 2, 4 ** (m + 1))


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ((3, 2), InputError, "d >= 4"),
        ((4, -1), InputError, "at least 0"),
        ((4, 1.5), InputError, "integer"),
        ((4, 2, 5), InputError, "at most the width"),
        ((4, 10**9), LimitError, "limit"),
        ((100_000, 1000), LimitError, "limit"),
    ],
)
def test_bad_arguments_are_named(arguments, error, words):
    with pytest.raises(error, match=words):
        folding_network(*arguments)
