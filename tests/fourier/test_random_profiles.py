"""Seeded random profiles, against mpmath's quadrature between breakpoints found by bisection."""

from functools import cache
from itertools import pairwise
from random import Random

import mpmath
import pytest
import sympy as sp

from symbolic_pcnn import Profile

mp = mpmath.mp.clone()
mp.dps = 40
GRID = [mp.mpf("1e-30"), *(mp.mpf(k) / 257 for k in range(1, 257)), 1 - mp.mpf("1e-30")]

CONSTANTS = {
    **{text: mp.mpf(text) for text in ("1/3", "1/2", "2", "3", "0.9999999", "1.0000001", "1e-9")},
    "pi": +mp.pi,
    "sqrt(2)": mp.sqrt(2),
    "erf(6)": mp.erf(6),
    "floor(erf(6))": mp.mpf(0),
    "ceiling(2 + erfc(6))": mp.mpf(3),
    "(2 - exp(-30))": 2 - mp.exp(-30),
    "(3000*acosh(1.0000001))": 3000 * mp.acosh(mp.mpf("1.0000001")),
    "(2000*acos(0.9999999))": 2000 * mp.acos(mp.mpf("0.9999999")),
    "log(1.0000001)": mp.log(mp.mpf("1.0000001")),
}
LEAVES = {
    "{}*t": lambda c, t: c * t,
    "(t - {})": lambda c, t: t - c,
    "({} - 2*t^2)": lambda c, t: c - 2 * t**2,
    "cos(2*pi*{}*t)": lambda c, t: mp.cospi(2 * c * t),
    "sin(pi*t + {})": lambda c, t: mp.sin(mp.pi * t + c),
    "exp(-{}*t)": lambda c, t: mp.exp(-c * t),
    "cosh({}*t/2)": lambda c, t: mp.cosh(c * t / 2),
    "{}": lambda c, t: c,
}
# Each operation's value, and a number that changes exactly where it has a kink or a jump.
OPERATIONS = {
    "({} + {})": (lambda x, y: x + y, None),
    "({} - {})": (lambda x, y: x - y, None),
    "({}*{})": (lambda x, y: x * y, None),
    "max({}, {})": (max, lambda x, y: x > y),
    "min({}, {})": (min, lambda x, y: x > y),
    "Piecewise(({0}, {1} < 1/4), (1, True))": (
        lambda x, y: x if y < 0.25 else mp.mpf(1),
        lambda x, y: y < 0.25,
    ),
    "abs({0} - 1/5)": (lambda x, y: abs(x - mp.mpf("0.2")), lambda x, y: x > mp.mpf("0.2")),
    "sign({0} - 1/5)": (lambda x, y: mp.sign(x - mp.mpf("0.2")), lambda x, y: x > mp.mpf("0.2")),
    "sqrt(({0})^2)": (lambda x, y: abs(x), lambda x, y: x > 0),
    "floor({0})": (lambda x, y: mp.floor(x), lambda x, y: mp.floor(x)),
    "frac({0})": (lambda x, y: mp.frac(x), lambda x, y: mp.floor(x)),
    "tanh({0})": (lambda x, y: mp.tanh(x), None),
}


def random_profile(random, depth):
    """Text, the same function for mpmath, and the functions that change at its breakpoints."""
    if depth == 0:
        (form, leaf), (text, c) = (random.choice(list(d.items())) for d in (LEAVES, CONSTANTS))
        return f"({form.format(text)})", cache(lambda t: leaf(c, t)), []
    form, (operation, switch) = random.choice(list(OPERATIONS.items()))
    (a, f, first), (b, g, second) = (
        random_profile(random, n) for n in (depth - 1, random.randrange(depth))
    )
    switches = first + second + ([lambda t: switch(f(t), g(t))] if switch else [])
    return form.format(a, b), cache(lambda t: operation(f(t), g(t))), switches


def changes(switch, lo, hi):
    if switch(lo) == switch(hi):
        return []
    middle = (lo + hi) / 2
    return (
        [middle] if hi - lo < 1e-15 else changes(switch, lo, middle) + changes(switch, middle, hi)
    )


def integrals(function, switches):
    """c(0), c(1) and the squared norm."""
    places = sorted({0, 0.25, 0.5, 0.75, 1})
    for switch in switches:  # Inner switches come first, and their places refine the grid.
        beside = [x + side for x in places[1:-1] for side in (-1e-14, 1e-14)]
        cells = pairwise(sorted(GRID + beside))
        places = sorted({*places, *(x for cell in cells for x in changes(switch, *cell))})
    integrands = (function, lambda t: function(t) * mp.expjpi(-2 * t), lambda t: function(t) ** 2)
    return [mp.quad(f, places, method="gauss-legendre", maxdegree=4) for f in integrands]


@pytest.mark.parametrize("seed", range(16))
def test_a_random_profile_matches_quadrature(seed):
    text, function, switches = random_profile(Random(seed), depth=2)
    profile = Profile(text)
    found = profile.coefficient(0), profile.coefficient(1), profile.norm_squared()
    for value, expected in zip(found, integrals(function, switches), strict=True):
        assert complex(sp.N(value, 15)) == pytest.approx(complex(expected), 1e-10, 1e-10), text
