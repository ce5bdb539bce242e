"""Each activation's values against PyTorch, and its bounds, its lines and parabolas against Arb."""

import numpy as np
import pytest
from flint import arb, arb_series, fmpq

from symbolic_pcnn.base.precision import precision
from symbolic_pcnn.checker.fields import activations as kinds
from symbolic_pcnn.checker.regions import grids, lines
from symbolic_pcnn.checker.regions.arithmetic import Floats, Fractions

SMOOTH = [kinds.Tanh(), kinds.Sigmoid(), kinds.Silu(), kinds.Gelu(), kinds.TanhGelu()]
SMOOTH += [kinds.Elu(), kinds.Elu(fmpq(5, 2)), kinds.Elu(fmpq(1, 4)), kinds.Softplus(fmpq(3))]
WAVES = list(kinds.WAVES.values())
KINKED = [kinds.Relu(fmpq(leak, 10)) for leak in (0, 1, 10, -25)]


@pytest.fixture(autouse=True)
def _precision():
    with precision(128):
        yield


@pytest.mark.parametrize("f", SMOOTH + KINKED, ids=repr)
def test_values_are_those_of_pytorch(f):
    torch = pytest.importorskip("torch")
    functional, z = torch.nn.functional, torch.linspace(-6, 6, 49, dtype=torch.float64)
    arguments = list(map(float, vars(f).values()))
    if f.name == "gelu_tanh":
        wanted = functional.gelu(z, approximate="tanh")
    else:
        wanted = getattr(functional, f.name.replace("relu", "leaky_relu"))(z, *arguments)
    assert np.allclose([float(f.value(arb(a))) for a in z.tolist()], wanted, 1e-13, 1e-13)
    assert np.allclose(f.in_floats(z.numpy()), wanted, 1e-13, 1e-13)


@pytest.mark.parametrize("f", SMOOTH + KINKED, ids=repr)
def test_a_ball_s_value_holds_those_of_its_points(f):
    for middle in (-3, 0, 1.5):
        ball = f.value(arb(middle, 0.25))
        assert all(ball.overlaps(f.at(arb(middle + way))) for way in (-0.25, 0.25))


def series(f, z):
    """An independent formula, as a series to the second order. ELU's is for z <= 0."""
    z = arb_series([z, 1], prec=3)

    def sigmoid(x):
        return 1 / (1 + (-x).exp())

    return {
        "tanh": lambda: 2 * sigmoid(2 * z) - 1,
        "sigmoid": lambda: sigmoid(z),
        "silu": lambda: z * sigmoid(z),
        "gelu": lambda: z * (1 + (z / arb(2).sqrt()).erf()) / 2,
        "gelu_tanh": lambda: z * sigmoid((z + z**3 * arb("0.044715")) * (8 / arb.pi()).sqrt()),
        "elu": lambda: (z.exp() - 1) * arb(f.alpha) if z[0] <= 0 else z,
        "softplus": lambda: (1 + (z * arb(f.beta)).exp()).log() / arb(f.beta),
        **{name: getattr(z, name) for name in kinds.WAVES},
    }[f.name]()


@pytest.mark.parametrize("f", SMOOTH + WAVES, ids=repr)
def test_slopes_and_curvatures_are_bounds_and_are_nearly_reached(f):
    found = [series(f, arb(k) / 128) for k in (*range(-700, 701), -4000, 4000)]
    for order, (lo, hi) in ((1, f.slopes), (2, f.curvatures)):
        values = [order * float(s[order]) for s in found]
        assert 0 <= min(values) - float(lo) < 0.003 and 0 <= float(hi) - max(values) < 0.003


@pytest.mark.parametrize("f", SMOOTH + WAVES, ids=repr)
def test_limits_are_bounds(f):
    values = [float(f.at(arb(z))) for z in (-1e9, -np.pi, -np.pi / 2, 0, np.pi / 2, 1e9)]
    assert f.limits[0] <= min(values) and max(values) <= f.limits[1]


def intervals(source):
    middle, radius = source.normal(0, 2, 60), 10 ** source.uniform(-3, 2, 60)
    ends = [(0, 0), (0, 1), (-1, 0), (1e9, 1e9), (-1e-300, 1e-300), (-1e30, 1)]
    return np.hstack([[middle - radius, middle + radius], np.transpose(ends)])


def is_between(value, lo, hi):
    """Far out, no ball can tell a function from its limit."""
    doubt = 4 * value.rad() + fmpq(1, 2**120) if isinstance(value, arb) else 0
    return lo - doubt <= value <= hi + doubt


def points(a, b):
    return [a + (b - a) * k / 37 for k in range(38)] + [fmpq(0)] * (a < 0 < b)


@pytest.mark.parametrize("f", SMOOTH + WAVES + KINKED, ids=repr)
def test_an_activation_lies_between_its_lines(f):
    lo, hi = intervals(np.random.default_rng(0))
    if f in KINKED:
        lo, hi = Fractions().array([lo, hi])
        found = *lines.relu_lines(f, lo, hi, Fractions()), *lines.relu_range(f, lo, hi, Fractions())
    else:
        curves = grids.Grid(f).curves(lo, hi)
        found = *curves.lines, curves.least, curves.most
    for a, b, upper, over, lower, under, least, most in exactly(lo, hi, *found):
        for z in points(a, b):
            # Planes that are carried forwards give the line below the other's slope.
            ends = max(lower * z + under, upper * z + under, least), min(upper * z + over, most)
            assert is_between(f.value(z), *ends)


@pytest.mark.parametrize("f", SMOOTH + KINKED, ids=repr)
def test_an_activation_lies_between_its_parabolas(f):
    lo, hi = intervals(np.random.default_rng(1))
    middle, reach = (lo + hi) / 2, (hi - lo) / 2 + 1e-100
    if f in KINKED:
        above, below, centre = lines.relu_parabolas(f, middle, reach)
    else:
        above, below, centre = grids.Grid(f).curves(lo, hi).parabolas
    assert abs(np.array([above[0], below[0]])).max() <= float(max(1, f.lipschitz))
    for a, b, m, *terms in exactly(lo, hi, centre, *above, *below):
        rounding = (abs(a) + abs(b) + fmpq(1, 10**90)) / 10**14 * (f in KINKED)
        for z in points(a, b):
            most, least = (s * z + c + q * (z - m) ** 2 for s, c, q in (terms[:3], terms[3:]))
            assert is_between(f.value(z), least - rounding, most + rounding)


def exactly(*columns):
    return Fractions().array(np.transpose(columns))


def test_parabolas_are_closer_than_lines():
    curves = grids.Grid(kinds.Silu()).curves(np.array([0.5]), np.array([1.0]))
    assert curves.bent_over - curves.bent_under < (curves.over - curves.under) / 10


def test_a_steep_leak_is_the_steepest_slope():
    assert kinds.Relu(fmpq(-5, 2)).lipschitz == fmpq(5, 2)


def test_the_lines_close_in_on_a_point():
    found = grids.Grid(kinds.Tanh()).curves(*np.full((2, 1), 1 / 3))
    assert found.most - found.least < 1e-13


def test_a_wide_interval_is_held_to_the_limits():
    found = grids.Grid(kinds.Sine()).curves(np.array([0.0]), np.array([1e9]))
    assert np.ravel(found[:-1]).tolist() == [0, 1, -1, -1, 1, 1, -1, 0]


def test_the_lines_take_the_outer_end_of_each_value(monkeypatch):
    monkeypatch.setattr(kinds.Silu, "at", lambda _, z: arb(0, 1))
    found = grids.Grid(kinds.Silu()).curves(*np.zeros((2, 1)))
    assert np.allclose(np.ravel(found), [0, 1, -1, -1, 1, 1, -1, 0, 0])


@pytest.mark.parametrize("slots", [1, 7, 4096])
def test_a_remembered_answer_is_the_interval_s_own(slots, monkeypatch):
    monkeypatch.setattr(grids, "_SLOTS", (slots, slots))
    source, grid = np.random.default_rng(0), grids.Grid(kinds.Gelu())
    lo, hi = intervals(source)
    alone = [grids.Grid(kinds.Gelu()).curves(lo[[i]], hi[[i]]) for i in range(len(lo))]
    for some in source.integers(len(lo), size=(5, 50)):
        assert (
            np.array(grid.curves(lo[some], hi[some])) == np.hstack([alone[i] for i in some])
        ).all()


@pytest.mark.parametrize("bend", [3, -3])
@pytest.mark.parametrize(("step", "rise", "sag"), [(1, 0.037 / 8, 0.5 / 8), (99, 29.7, 29.7)])
def test_the_terms_of_the_curves_on_a_grid(step, rise, sag, bend, monkeypatch):
    """At 0 and at one step, f is between 1 and 2. The slope that is suggested is too steep."""
    monkeypatch.setattr(Floats, "slack", lambda _, size: size / 1024)
    monkeypatch.setattr(grids, "fitted", lambda *_: np.array([[5.0], [bend]]))
    z, ones = np.array([[0.0], [step]]), np.ones((2, 1))
    [found] = grids.on_grid(kinds.Silu(), z, np.array([float(step)]), ones, 2 * ones)
    line, dip = 1.1 * step, bend * step**2 / 4
    slack = (3 + line + 2 * abs(dip) + rise + sag) / 1024
    least, most = 1 - sag - slack, 2 + rise + slack
    bent = most - dip + max(dip, 0), least - line - dip + min(dip, 0)
    assert np.allclose(found, [1.1, most, least - line, least, most, *bent, bend], 1e-12, 0)
