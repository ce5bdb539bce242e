"""A typeset formula must read as the formula that was checked."""

import ast
import operator

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic_pcnn.prover import (
    And,
    Eq,
    Equivalent,
    Exists,
    ForAll,
    Ge,
    Implies,
    Lt,
    Ne,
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
from symbolic_pcnn.report.html.mathml import mathml

x, y = reals("x y")
k, n = integers("k n")
w = sequences("w")
A, B = (sp.MatrixSymbol(name, 2, 2) for name in "AB")
p, q, r = Lt(x, 0), Ge(y, 1), Ne(n, 2)
series = sp.Sum(w[k], (k, 0, n))

READINGS = [
    (x - (y + 1) * n, "x−n⋅(y+1)"),
    (sp.Add(x, sp.Mul(-1, y - 1, evaluate=False), evaluate=False), "x−(y−1)"),
    (sp.Mul(2, -3, evaluate=False), "2⋅(−3)"),
    (-(x**2), "−x^⟨2⟩"),
    ((-1) ** n, "(−1)^⟨n⟩"),
    ((x**y) ** sp.pi, "(x^⟨y⟩)^⟨π⟩"),
    (sp.Rational(2, 3) ** n, "(⟨⟨2⟩/⟨3⟩⟩)^⟨n⟩"),
    (-x / (2 * y + 2), "−⟨⟨x⟩/⟨2⋅y+2⟩⟩"),
    (1 / sp.sqrt(x), "⟨⟨1⟩/⟨√⟨x⟩⟩⟩"),
    (sp.sin(x) ** 2 + sp.sin(x**2), "sin^⟨2⟩(x)+sin(x^⟨2⟩)"),
    (2 * sp.pi * sp.I * k, "2⋅π⋅i⋅k"),
    (mod(k - 1, n) + 1, "((k−1)modn)+1"),
    (-mod(k, 2 * n), "−(kmod(2⋅n))"),
    (abs(x - 1) * sp.floor(y), "|x−1|⋅⌊y⌋"),
    (sp.conjugate(sp.Symbol("z")), "bar⟨z⟩"),
    (w[k + 1] + 1, "w_⟨k+1⟩+1"),
    (series + 1, "(∑_⟨k=0⟩^⟨n⟩w_⟨k⟩)+1"),
    (sp.Sum(w[k] + 1, (k, 0, n)), "∑_⟨k=0⟩^⟨n⟩(w_⟨k⟩+1)"),
    (series**2, "(∑_⟨k=0⟩^⟨n⟩w_⟨k⟩)^⟨2⟩"),
    (sp.Integral(x + 1, (x, 0, y)), "∫_⟨0⟩^⟨y⟩(x+1)dx"),
    (sp.Derivative(x * y, x), "⟨⟨∂⟩/⟨∂x⟩⟩(x⋅y)"),
    (B * A, "B⋅A"),
    (sp.Transpose(A * B), "(A⋅B)^⟨T⟩"),
    (sp.ImmutableMatrix([[1, -2], [3, 4]]), "[1 & −2; 3 & 4]"),
    (
        sp.Piecewise((x, x < 0), (y, x < 1), (0, True)),
        "{x & if x<0; y & else if x<1; 0 & otherwise",
    ),
    (And(p, Or(q, r)), "x<0∧(y≥1∨n≠2)"),
    (Implies(Implies(p, q), r), "(x<0⟹y≥1)⟹n≠2"),
    (Equivalent(Not(p), Not(And(q, r))), "¬(x<0)⟺¬(y≥1∧n≠2)"),
    (ForAll([x, k], Exists(n, Lt(x, n))), "∀x∈ℝ,k∈ℤ(∃n∈ℤ(x<n))"),
    (Implies(ForAll(x, p), q), "∀x∈ℝ(x<0)⟹y≥1"),
    (named("a + b", 3) ** 2, "(a + b)^⟨2⟩"),
    (sp.Symbol("h_0^2") * sp.Symbol("alpha1"), "α_⟨1⟩⋅h_⟨0⟩^⟨(2)⟩"),
    (define("Abs", x, x)(-1), "Abs(−1)"),
    (Eq(relu(x), sp.Max(x, 0)), "relu(x)=max(0,x)"),
    (Lt(-sp.oo, 10**5000), "−∞<1" + "0" * 5000),
]


@pytest.mark.parametrize(("formula", "reading"), READINGS, ids=[r[:30] for _, r in READINGS])
def test_brackets_signs_and_quantifiers(seen, formula, reading):
    assert seen(formula) == reading


def test_a_function_that_draws_itself_keeps_its_notation(seen):
    class norm(sp.Function):
        def _pretty(self, printer):
            return printer._print(f"‖{self.args[0]}‖∞")

    assert seen(norm(x - y) ** 2) == "‖x−y‖_⟨∞⟩^⟨2⟩"


def test_brackets_grow_around_a_table():
    for tall in (sp.ImmutableMatrix([1, 2]), sp.Piecewise((1, x > 0), (0, True))):
        assert 'stretchy="true"' in mathml(tall)


def test_a_long_formula_breaks_before_its_operators():
    lines = mathml(Not(Implies(Eq(relu(x + y), relu(y)), And(p, q)))).split("<wbr>")
    assert "".join(line.striptags()[0] for line in lines) == "¬=⟹<∧≥"


OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def read(node):
    """The value of a formula by the usual rules of precedence, which are Python's."""
    match node:
        case ast.BinOp(left, sign, right):
            return OPERATIONS[type(sign)](read(left), read(right))
        case ast.UnaryOp(ast.USub(), operand):
            return -read(operand)
        case ast.Name(name):
            return {"x": x, "y": y}[name]
    return sp.Integer(node.value)


def compounds(parts):
    several = st.lists(parts, min_size=2, max_size=3)
    return st.one_of(
        several.map(lambda terms: sp.Add(*terms, evaluate=False)),
        several.map(lambda factors: sp.Mul(*factors, evaluate=False)),
        st.builds(sp.Pow, parts, st.sampled_from([-2, -1, 2, 3]), evaluate=st.just(False)),
    )


leaves = st.sampled_from([x, y, *map(sp.Rational, ["1", "-1", "2", "-3", "5/7", "-1/4"])])


@settings(max_examples=80)
@given(st.recursive(leaves, compounds, max_leaves=8))
def test_arithmetic_reads_back_to_the_same_value(seen, term):
    point = {x: sp.Rational(101, 13), y: sp.Rational(-37, 17)}
    values = [part.doit().subs(point) for part in sp.preorder_traversal(term)]
    if all(value.is_finite for value in values):
        text = seen(term).replace("^", "**").translate(str.maketrans("⟨⟩⋅−", "()*-"))
        assert read(ast.parse(text, mode="eval").body).subs(point) == values[0], text
