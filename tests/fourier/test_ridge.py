"""Ridge functions on the torus, their distance to H_Λ, and the two commands."""

import json
import pickle

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, sqrt

from symbolic_pcnn import Lattice, Profile, Ridge
from symbolic_pcnn.errors import InputError

small = st.integers(-3, 3)
vectors = st.tuples(small, small)


@given(st.lists(small, min_size=3, max_size=3), vectors.filter(any), st.lists(vectors, max_size=2))
def test_the_distance_sums_the_frequencies_outside_the_lattice(sizes, u, generators):
    ridge = Ridge(" + ".join(f"({a}) cos({2 * m}πt)" for m, a in enumerate(sizes, 1)), u)
    lattice = Lattice(generators, dimension=2)
    spectrum = {
        (way * m * u[0], way * m * u[1]): Rational(a, 2)
        for m, a in enumerate(sizes, 1)
        for way in (1, -1)
    }
    assert set(map(tuple, ridge.support())) == {k for k, c in spectrum.items() if c}
    assert all(ridge.coefficient(k) == c for k, c in spectrum.items())
    assert ridge.distance_to(lattice) == sqrt(
        sum(c**2 for k, c in spectrum.items() if k not in lattice)
    )


@pytest.mark.parametrize("q", [0, 1, 2, 3, 25])
@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("t", lambda t: t),
        ("|t - 1/3| e^t", lambda t: abs(t - 1 / 3) * np.exp(t)),
        ("exp(-t^2)", lambda t: np.exp(-(t**2))),
    ],
    ids=["sawtooth", "kink", "no closed form"],
)
def test_the_projection_averages_over_shifts(text, function, q):
    count = 150_000
    values = function((np.arange(count) + 0.5) / count).reshape(q or count, -1)
    expected = np.sqrt(((values - values.mean(axis=0)) ** 2).mean())
    distance = Ridge(text, [1, 1]).distance_to(Lattice([[q, 0], [0, 1]]))
    assert float(distance) == pytest.approx(expected, abs=1e-8)


def test_the_sawtooth_has_an_exact_distance_at_any_order():
    q = 10**20
    assert Ridge("t", [1]).distance_to([[q]]) ** 2 == (1 - Rational(1, q**2)) / 12


def test_an_infinite_support_decides_membership():
    support = Ridge("min(t, 1 - t)", [2, -4]).support()
    points = [(0, 0), (6, -12), (4, -8), (1, -2), (2, 4)]
    assert [point in support for point in points] == [True, True, False, False, False]


def test_the_zero_direction_gives_a_constant():
    ridge = Ridge("cos t + 2", [0, 0])
    assert (ridge.coefficient([0, 0]), ridge.distance_to([[1, 0]])) == (3, 0)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: Ridge("t", ["1/2", 1]).support(), "integer direction"),
        (lambda: Ridge("t", [1, 2]).coefficient([1]), "2 integers"),
        (lambda: Ridge("t", [1, 2]).distance_to(Lattice([[1, 0, 0]])), "2 entries"),
        (lambda: Ridge("t", ["pi", 1]), "rational"),
    ],
)
def test_a_question_with_no_answer_is_refused(ask, cause):
    with pytest.raises(InputError, match=cause):
        ask()


@pytest.mark.parametrize("value", [Profile("|θ - 1/2|"), Ridge("max(t1, t2)", "1,0,0; 0,1/2,1")])
def test_values_are_at_home_in_python(value):
    assert {pickle.loads(pickle.dumps(value)), value} == {value}
    assert value._repr_latex_().startswith("$")
    with pytest.raises(AttributeError):
        value.profile = None


def test_the_fourier_command(pcnn):
    arguments = "min(t, 1 - t)", "--direction", "-1,2", "--at", "-3", "--digits", 30, "--json"
    data = json.loads(pcnn("fourier", *arguments).stdout)
    assert (data["support"], data["closed_form"]) == ("{0} ∪ (2Z + 1)", True)
    (entry,) = data["coefficients"]
    assert (entry["k"], entry["exact"]) == (["3", "-6"], "-1/(9*pi**2)")
    assert abs(Rational(entry["decimal"]) + 1 / (9 * sp.pi**2)) < Rational(1, 10**30)


def test_the_commands_say_when_there_is_no_closed_form(pcnn):
    assert "not in closed form" in pcnn("fourier", "exp(-t^2)").stdout
    arguments = "exp(-t^2)", "--direction", "1,1", "--lattice", "2,0", "--lattice", "0,1"
    assert "not in closed form" in pcnn("distance", *arguments).stdout
    data = json.loads(pcnn("distance", *arguments, "--json").stdout)
    assert (data["order"], data["closed_form"], data["distance"]["exact"]) == ("2", False, None)


def test_a_sympy_profile_keeps_its_own_symbol():
    t = sp.Symbol("t")
    profile = pickle.loads(pickle.dumps(Ridge(t**2, [1, 2]))).profile
    assert (profile.as_expr().diff(t), profile.variables) == (2 * t, (t,))
    assert profile == Profile("t^2") and profile.coefficient(0) == Rational(1, 3)
