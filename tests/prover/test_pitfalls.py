"""Where Python or SymPy would change a formula before the prover sees it, the step is refused."""

import runpy

import pytest
import sympy as sp

from symbolic_pcnn.errors import ProofError
from symbolic_pcnn.prover import (
    And,
    Claim,
    Eq,
    Exists,
    define,
    integers,
    mod,
    named,
    reals,
    sequences,
)

x, y, t = reals("x y t")
k, n = integers("k n")
w = sequences("w")
OPENING = """
import sympy as sp
from symbolic_pcnn.prover import *
x, y = reals("x y")
n, w = integers("n"), sequences("w")
true, triple, rest = Ge(x**2, 0), named("q", 3 * x), n % 3
both, either = And(x > 0, y > 0), n == 0 or n == 1
tripled = define("f", y, 3 * y)
claim = Claim("outline", "In words")
"""


def run(text, folder, **names):
    """As plain Python does it, without `verify`."""
    (folder / "mine.py").write_text(OPENING + text)
    return runpy.run_path(str(folder / "mine.py"), names)


def step(formula, given=()):
    return Claim("c", "A claim").show("A step.", formula, given=given, timeout=1)


@pytest.mark.parametrize(
    ("formula", "remedy"),
    [
        ("((x > 0) & (y > 0)) and true", "Write And"),
        ("((x > 0) | (y > 0)) or true", "Write And"),
        ("~((x > 0) & (y > 0)) and true", "Write And"),
        ("sp.And(x > 0, y > 0) and true", "Write And"),
        ("(Eq(x, 0) & Eq(y, 0)) and true", "Write And"),
        ("x != 0 and true", "Write Eq"),
        ("abs(w[n]) == 0 or true", "Write Eq"),
        ("(relu(x) != 0) & true", "Write Eq"),
        ("sp.Or(x == 0, true)", "Write Eq"),
        ("x != y < x + 1", "Write Eq"),
        ("Eq(sp.Piecewise((1, n == 0), (0, True)), 0)", "Write Eq"),
        ("Eq(2 * (n % 3) % 3, 2 * mod(n, 3))", "Write mod"),
        ("Eq(sp.Mod(2 * rest, 3), 2 * mod(n, 3))", "Write mod"),
        ("Eq((rest + rest) % 3, 2 * mod(n, 3))", "Write mod"),
        ("Eq(-n % (2 * n), -n)", "Write mod"),
        ("Eq(2 * (w[n] % 3) % 3, 0)", "Write mod"),
        ("(x == 0 or y == 0) & true", "Write Eq"),
        ("Eq(sp.Piecewise((1, n == 0 or n == 1), (0, True)), 0)", "Write Eq"),
        ("Eq(sp.Piecewise((1, either), (0, True)), 0)", "Write Eq"),
        ("And(true, true) and true or None", "Write And"),
        ("true if both else x > 0", "Write And"),
        ("(both and true) if both else true", "Write And"),
        ("both or true", "Write And"),
        ("Eq((2 * triple + 1).coeff(x), 0)", "before you name"),
        ("Eq((named('q', 3 * x) + 1).coeff(x), 0)", "before you name"),
        ("Eq((2 * tripled(x)).coeff(x), 0)", "before you name"),
    ],
)
def test_plain_python_cannot_drop_or_change_a_part(formula, remedy, tmp_path):
    with pytest.raises(ProofError, match=remedy):
        run(f"Claim('c', 'A claim', formula={formula})", tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "Claim(\n'c',\n'A claim',\ngiven=[HALF],\nformula=true,\n)",
        "claim.show('A step.', HALF)",
        "claim.check('Cases.', lambda d: HALF, d=[1])",
        "claim.illustrate('Cases.', lambda d: HALF, d=[1])",
        "claim.refute('A witness.', {'d': 1}, yet=HALF)",
        "claim.trace('A table.', [([1], 0)], [[1], [1]], given=HALF)",
        "first = HALF\nfirst = And(first, true)\nclaim.show('A step.', first)",
        "both = (x > 0) & (y > 0)\nclaim.show('A step.', both and true)",
        "def settle(f):\n    claim.show('A step.', f)\nsettle(HALF)",
        "def goal():\n    return HALF\nclaim.show('A step.', goal())",
        "def main():\n  for _ in [1]:\n    f = HALF\n    claim.show('A step.', f)\nmain()",
    ],
)
def test_wherever_the_formula_is_written(text, tmp_path):
    with pytest.raises(ProofError, match="drop a part"):
        run(text.replace("HALF", "((x > 0) & (y > 0)) and true"), tmp_path)


def test_a_mended_script_is_read_again(tmp_path):
    with pytest.raises(ProofError):
        run("claim.show('A step.', x != 0 and true)", tmp_path)
    assert run("step = claim.show('A step.', true)", tmp_path)["step"].status == "passed"


def test_also_in_an_earlier_cell_of_a_notebook(tmp_path):
    cell = "claim.show('A step.', goal)"
    with pytest.raises(ProofError, match="Write Eq"):
        run(cell, tmp_path, goal=x > 0, _ih=["", "goal = x != 0 and x > 0", cell])
    mended = ["goal = x != 0 and x > 0", "get_ipython().run_line_magic('time', 'goal = x > 0')"]
    run(cell, tmp_path, goal=x > 0, _ih=[*mended, cell])


@pytest.mark.parametrize(
    "text",
    [
        "step = claim.show('A step.', true if x != y and n != 0 else x > 0)",
        "step = claim.show('A step.', [Ge(v**2, 0) for v in (x, y) if v != x and x != 0])",
        "step = claim.show('A step.', [n != 0 and true for n in (1, 2)])",
        "step = claim.check('Cases.', lambda n: Eq(2 * (n % 3) % 3, 1), n=[2])",
        "step = claim.show('A step.', sp.degree(x**2, x) == 2 and x is not None and true)",
        "step = claim.show('A step.', Eq((triple * y).coeff(y), 3 * x))",
        "step = claim.show('A step.', Eq((triple * 2).coeff(triple), 2))",
        "step = claim.show('A step.', Eq(sum(v == x or v == y for v in (x, y, n)), 2))",
        "step = claim.show(x == y and 'Same.' or 'Different.', true)",
        "def kept(v):\n  return v != x and v != y\n"
        "step = claim.show('A step.', [Ge(v**2, 0) for v in filter(kept, [x, n])])",
        "def goal():\n  skip = x == y or x == n\n  return None if skip else true\n"
        "step = claim.show('A step.', And(goal(), true))",
        "table = {n: 2 * (n % 3) % 5 for n in [2]}\nstep = claim.show('A step.', Eq(table[2], 4))",
        "n = 2\nr = 2 * (n % 3) % 5\nn = integers('n')\nstep = claim.show('A step.', Eq(r, 4))",
        "k = 2\ndef r():\n  return 2 * (k % 3) % 5\n"
        "def main(k):\n  return claim.show('A step.', Eq(r(), 4))\nstep = main(n)",
        "step = claim.show('A step.', Ge(2 * (rest + 1) % 5, 0))",
        "step = claim.show('A step.', Ge((n % 3) * ((n + 1) % 3) % 3, 0))",
        "step = claim.show('A step.', Le(rest**2 % 3, 2))",
        "step = claim.show('A step.', Ge(2 * w[n % 3] % 5, 0))",
        "step = claim.show('A step.', x > 0, given=both or ())",
        "step = claim.show('A step.', x > 0, given=[both] if both else [])",
        "step = claim.show('A step.', x > 0, given=[p for p in (both, None) if p])",
        "ps = []\nif both:\n  ps.append(both)\nstep = claim.show('A step.', x > 0, given=ps)",
        "goal = x != 0 and true\nfor goal in [true]:\n  step = claim.show('A step.', goal)",
        "f = x != 0 and true\ndef main(f):\n  return claim.show('A step.', f)\nstep = main(true)",
        "goal = x != 0 and true\ngoal = true\nstep = claim.show('A step.', goal)",
    ],
)
def test_pythons_logic_on_pythons_values_is_let_be(text, tmp_path):
    assert run(text, tmp_path)["step"].status == "passed"


@pytest.mark.parametrize("name", [named("q", 3 * x), define("f", t, 3 * t)(x)], ids=str)
def test_a_name_has_no_coefficient_of_its_variable(name):
    with pytest.raises(ProofError, match="hides x from `coeff`"):
        name.coeff(x)
    assert (name.coeff(y), name.coeff(name)) == (0, 1)


def test_a_remainder_that_sympy_rewrote_refutes_nothing():
    def doubled(a):
        return 2 * (a % 3) % 5

    claim = Claim("c", "A true claim", formula=Eq(doubled(n), mod(2 * mod(n, 3), 5)))
    assert claim.refute("At 2.", {n: 2}).status != "passed"


@pytest.mark.parametrize("method", ["subs", "xreplace"])
def test_substitution_captures_no_quantified_variable(method):
    larger = Exists(y, y > x)
    with pytest.raises(ProofError, match="capture the quantified y"):
        getattr(And(larger, t > 0), method)({x: y + t})
    assert getattr(larger, method)({x: t}) == Exists(y, y > t)
    assert getattr(larger, method)({y: x, t: y}) == larger


def test_a_sums_index_keeps_to_the_sign_that_it_assumes():
    j = sp.Symbol("j", integer=True, positive=True)
    assert step(Eq(sp.Sum(sp.sign(j), (j, 1, n)), n), n >= 0).status == "passed"
    assert "undefined unless" in step(Eq(sp.Sum(sp.sign(j), (j, 0, n)), n + 1), n >= 0).detail
    even = sp.Symbol("j", even=True)
    with pytest.raises(ProofError, match="assumptions on j"):
        step(Eq(sp.Sum((-1) ** even, (even, 0, 1)), 2))


def test_a_sequence_has_entries_only_at_integers():
    assert "undefined unless" in step(Eq(w[n / 2], w[n / 2])).detail
    assert step(Eq(w[n / 2], w[k]), Eq(n, 2 * k)).status == "passed"


def test_a_name_cannot_hide_cells_from_a_table():
    d, i = integers("d i")
    states, given = [{0: 1}, {0: 1, ...: 5}], [d >= 2, named("c", i) < 1]
    with pytest.raises(ProofError, match="i stands for every cell"):
        Claim("c", "A claim").trace("A table.", [([1], 0)], states, given=given)
