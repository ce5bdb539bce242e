import copy
import pickle

import mpmath
import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from symbolic_pcnn import Filter, PeriodicCNN
from symbolic_pcnn.errors import InputError, LimitError
from symbolic_pcnn.networks.box import as_box
from symbolic_pcnn.networks.layers import Bias

numbers = st.integers(-12, 12).map(lambda k: sp.Rational(k, 6))
TENT = [([1], [0, 1, 1]), ([1, 1], [0, "1/2", 1])], [1, -2, 0]


@st.composite
def weights(draw):
    d = draw(st.integers(2, 7))
    s = draw(st.integers(2, d))
    vectors, layers = st.lists(numbers, min_size=d, max_size=d), []
    for _ in range(draw(st.integers(0, 3))):
        bias = draw(vectors)
        bias = [bias[s] if s <= i < d - s else b for i, b in enumerate(bias)]
        layers.append((draw(st.lists(numbers, min_size=1, max_size=s + 1)), bias))
    return layers, draw(vectors), s, draw(vectors)


def dense_states(layers, x):
    d, states = len(x), [tuple(x)]
    for taps, bias in layers:
        matrix = sp.zeros(d, d)
        for i in range(d):
            for k, tap in enumerate(taps):
                matrix[i, (i - k) % d] += tap
        sums = matrix * sp.Matrix(states[-1]) - sp.Matrix(bias)
        states.append(tuple(max(value, 0) for value in sums))
    return tuple(states)


@given(weights())
def test_every_evaluation_agrees_with_dense_matrices(case):
    layers, readout, s, x = case
    net, states = PeriodicCNN(layers, readout, s), dense_states(layers, x)
    output = sp.Matrix(readout).dot(sp.Matrix(states[-1]))
    assert net.states(x) == states
    assert net(x) == output
    assert abs(net.evaluate_mp(x, 60) - output) < sp.Rational(1, 10**55)
    assert net.evaluate_batch([[x, x]]) == pytest.approx(np.full((1, 2), float(output)), abs=1e-10)


def test_symbolic_weights_and_inputs_specialise_to_the_exact_output():
    w, b, x, y = sp.symbols("w b x y")
    output = PeriodicCNN([([1, w], [b, 0]), ([w, -1, 2], -b)], [1, b])([x, y])
    assert output.has(sp.Max)
    for at in ([2, -1, 3, 1], [-3, 1, -1, 2], [1, 5, 0, 0]):
        layers = [([1, at[0]], [at[1], 0]), ([at[0], -1, 2], [-at[1]] * 2)]
        last = dense_states(layers, at[2:])[-1]
        assert output.subs(zip((w, b, x, y), at, strict=True)) == last[0] + at[1] * last[1]


def test_algebraic_weights_are_exact_even_at_a_kink():
    root = sp.sqrt(2)
    net = PeriodicCNN([([1 + root], 0), ([root - 1], [1, 0])], [1, 1])
    assert net.states([1, 3])[-1] == (0, 3)


def test_mpmath_keeps_its_global_precision():
    before = mpmath.mp.prec
    value = PeriodicCNN([([sp.pi], 0)], [1, 0]).evaluate_mp([1, 0], 200)
    assert mpmath.mp.prec == before
    assert abs(value - sp.pi.evalf(220)) < sp.Rational(1, 10**198)


def test_spellings_of_one_network_are_one_value():
    spellings = [
        PeriodicCNN([([1, "1/2"], [3, 3, 0])], [1, 0, 0]),
        PeriodicCNN([(Filter([1, 0.5]), Bias(3, {2: 0}))], "1 0 0"),
        PeriodicCNN([(np.array([1, 0.5]), Bias(9, {0: 3, 1: 3, 2: 0}))], sp.Matrix([1, 0, 0])),
        PeriodicCNN([["1, 0.5", "3,3,0"]], np.array([1, 0, 0])),
    ]
    spellings[0]([1, 2, 3])
    spellings += [pickle.loads(pickle.dumps(spellings[0])), copy.deepcopy(spellings[0])]
    assert len(set(spellings)) == 1
    assert spellings[0] != PeriodicCNN([([1, "1/2"], "3")], [1, 0, 0])
    with pytest.raises(AttributeError):
        spellings[0].s = 3


def test_long_weights_have_a_repr():
    assert "…" in repr(PeriodicCNN([([10**5000], -(10**5000))], [1, 0]).layers)


@pytest.mark.parametrize("cell", range(7))
def test_form_5_binds_exactly_the_middle_cells(cell):
    layers = [([1], Bias(0, {cell: 1}))]
    if cell in (2, 3, 4):
        with pytest.raises(InputError, match=r"layer 1: form \(5\) .* cells 2 to 4"):
            PeriodicCNN(layers, [1] * 7)
    else:
        assert PeriodicCNN(layers, [1] * 7).depth == 1
    assert PeriodicCNN(layers, [1] * 7, s=3).depth == 1


@pytest.mark.parametrize(
    ("layers", "readout", "s", "message"),
    [
        ([([1, 1, 1, 1], 0)], [1, 0, 0], 2, "4 taps"),
        ([([], 0)], [1, 0], 2, "0 taps"),
        ([([1], [0, 0])], [1, 0, 0], 2, "2 entries"),
        ([([1], Bias(0, {3: 1}))], [1, 0, 0], 2, "cell 3"),
        ([([sp.I], 0)], [1, 0], 2, "not a real"),
        ([([1], float("nan"))], [1, 0], 2, "nan"),
        ([[1, 2, 3]], [1, 0], 2, "pair"),
        (None, [1, 0], 2, "list of pairs"),
        ([], [1, 0], 3, "at most the width"),
        ([], [1, 0], 1, "at least 2"),
        ([], [1], 2, "width d must be at least 2"),
    ],
)
def test_what_breaks_the_definition_is_refused(layers, readout, s, message):
    with pytest.raises(InputError, match=message):
        PeriodicCNN(layers, readout, s)


def test_bad_points_are_refused():
    net = PeriodicCNN(*TENT)
    for call, point in [
        (net, [1, 2]),
        (net.evaluate_mp, [sp.Symbol("x"), 0, 0]),
        (net.evaluate_batch, np.zeros((3, 2))),
        (net.evaluate_batch, [[1j, 0, 0]]),
        (net.evaluate_batch, [[1, 2, 3], [1]]),
    ]:
        with pytest.raises(InputError):
            call(point)
    with pytest.raises(LimitError):
        net.evaluate_mp([0, 0, 0], 10**9)


@pytest.mark.parametrize(
    ("box", "message"),
    [("1,0", "empty"), ("0,1;0,1", "2 intervals"), ("0,1,2", "two numbers"), ("0,pi", "rational")],
)
def test_bad_boxes_are_named(box, message):
    with pytest.raises(InputError, match=message):
        as_box(box, 3)


def test_the_latex_shows_the_weights_and_stays_short():
    shown = PeriodicCNN([([2, "1/2"], [0, 1, 3])], [1, -2, 0])._repr_latex_()
    assert r"w^{(1)} = \left(2, \frac{1}{2}\right) & b^{(1)} = \left(0, 1, 3\right)" in shown
    assert r"c = \left(1, -2, 0\right)" in shown
    assert len(PeriodicCNN([([10**5000], 0)] * 500, [1] * 500)._repr_latex_()) < 2500
