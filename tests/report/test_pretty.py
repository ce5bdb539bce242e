"""Formulas in the terminal say what they mean, at any width."""

import random
import re

import pytest
import sympy as sp

from symbolic_pcnn.prover import (
    And,
    Eq,
    Equivalent,
    ForAll,
    Implies,
    Not,
    Or,
    define,
    integers,
    mod,
    named,
    reals,
    relu,
    sequences,
)
from symbolic_pcnn.report.pretty import line, lines

a, b, t, y = reals("a b t y")
d, j = integers("d j")
w = sequences("w")
A, B = (sp.MatrixSymbol(name, 2, 2) for name in "AB")


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (relu(-t + y), "relu(y − t)"),
        (a / (2 * b), "a/(2b)"),
        (-t * (a + b), "−t·(a + b)"),
        ((-2) ** d, "(−2)^d"),
        (sp.Rational(2, 3) ** d, "(2/3)^d"),
        (reals("h^2") ** 2, "(h²)²"),
        (sp.sin(t) ** 2, "sin²(t)"),
        (sp.sqrt(a + b) * t, "t·√(a + b)"),
        (mod(j - 1, d) + 1, "((j − 1) mod d) + 1"),
        (sp.Sum(w[j], (j, 0, d)) * a, "a·(Σ(j = 0…d) w[j])"),
        (sp.Sum(w[j] + 1, (j, 0, d)), "Σ(j = 0…d) (w[j] + 1)"),
        (B * A.adjoint() / d, "B·A*/d"),
        (integers("u_j") * reals("lambda0"), "λ₀·uⱼ"),
        (2 * named("f(1) mod 1", a), "2·(f(1) mod 1)"),
        (define("phi", t, a * t)(y), "φ(y)"),
        (Not(ForAll(y, Implies(y > a, y > b))), "not (∀y∈ℝ (y > a ⇒ y > b))"),
        (Equivalent(y > b, y > a), "y > b ⇔ y > a"),
        (And(Or(a > 0, b > 0), t > 0), "(a > 0 or b > 0) and t > 0"),
    ],
)
def test_notation(formula, text):
    assert line(formula) == text


def random_term(pick, depth):
    if depth == 0:
        return pick.choice([a, b, t, sp.Rational(pick.randint(-5, 5) or 7, pick.randint(1, 3))])
    left, right = (random_term(pick, depth - 1) for _ in range(2))
    power = (left + y) ** pick.choice([-2, -1, 2, 3])
    return pick.choice([left + right, left - right, left * right, left / (right + y), power])


def test_brackets_keep_the_value():
    pick = random.Random(0)
    at = {a: sp.Rational(3, 7), b: sp.Rational(-5, 11), t: 13, y: sp.Rational(17, 19)}
    for _ in range(150):
        term = random_term(pick, 3)
        text = re.sub(r"(\d)([a-z])", r"\1*\2", line(term)).replace("−", "-").replace("·", "*")
        text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"**\g<0>", text)
        text = text.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789"))
        assert sp.sympify(text, {x.name: x for x in at}).subs(at) == term.subs(at), line(term)


@pytest.mark.parametrize("width", [28, 45, 68])
def test_a_long_formula_wraps_whole(width):
    formula = Eq(sp.expand((a + relu(b - t) + y) ** 4), 10**90)
    rows = lines([formula], width)
    assert max(map(len, rows)) <= width
    assert "".join(rows).replace(" ", "") == line(formula).replace(" ", "")


def test_bounds_join_only_around_one_term():
    assert lines([a >= 0, a < 1, b > 0, t <= 1], 60) == ["0 ≤ a < 1,   b > 0,   t ≤ 1"]
