"""`measure`, the L² norm and a network's coefficients, against closed forms and grids."""

import json
import pickle
import random
from itertools import product

import numpy as np
import pytest
import sympy as sp
from flint import fmpq

from symbolic_pcnn import Certificate, PeriodicCNN, Ridge, build, check, measure
from symbolic_pcnn.checker.bounds import ErrorBounds
from symbolic_pcnn.errors import InputError, UndecidedError

R = sp.Rational
ZERO = PeriodicCNN([([1], 0)], [0, 0, 0])
KINKS = PeriodicCNN([([1], "1/3")], [1, -1, 0])
TENT = PeriodicCNN(
    [([2, 1, 1], 0), (["3/4", "-1/4", "-1/4"], [0, 1, 1]), ([1, 1, 1], [0, "1/2", 1])], [1, -2, 0]
)


def holds(enclosure, value, tolerance="1/100"):
    return enclosure.lower <= value <= enclosure.upper <= enclosure.lower * (1 + R(tolerance))


@pytest.mark.parametrize(
    ("network", "target", "sup", "mean_square"),
    [
        (KINKS, "x1 - x2", R(1, 3), R(2, 108)),
        (KINKS, "max(x1, 1/3) - max(x2, 1/3)", 0, 0),
        (TENT, Ridge("min(t, 1 - t)", [1, 0, 0]), 0, 0),
        (TENT, "1/4", R(1, 4), R(1, 48)),
        (ZERO, "x1 x2 x3", 1, R(1, 27)),
        (ZERO, Ridge("sin(pi t)", [1, 2, 1]), 1, R(1, 2)),
        (ZERO, "sqrt(x1^2 + x3^2)", sp.sqrt(2), R(2, 3)),
        (ZERO, "exp(x1 - x2)", sp.E, sp.sinh(1) ** 2),
        (ZERO, "floor(3 x2)", 3, R(5, 3)),
        (ZERO, "Piecewise((x3, x1 < x2), (1/2, True))", 1, R(7, 24)),
    ],
    ids=str,
)
def test_both_norms_hold_their_closed_forms(network, target, sup, mean_square):
    error = measure(network, target)
    assert holds(error.sup, sup)
    assert holds(error.l2, sp.sqrt(mean_square))
    assert error.certificate.error_bound == error.sup.upper
    assert check(Certificate.from_json(error.certificate.to_json())).verdict == "certified"
    values = dict(zip(sp.symbols("x1:4", real=True), error.point, strict=True))
    there = error.certificate.target.as_expr().subs(values) - network(error.point)
    assert abs(there) >= error.sup.lower


def test_a_tolerance_of_the_users_on_a_box_with_a_flat_side():
    error = measure(ZERO, "sin(x1 + x2)", [(0, 3), (1, 1), (-1, 5)], "1e-7%")
    assert holds(error.sup, 1, "1e-9")
    assert holds(error.l2, sp.sqrt(R(1, 2) + (sp.sin(2) - sp.sin(8)) / 12), "1e-9")
    assert pickle.loads(pickle.dumps(error)) == error


def grid(d, side):
    return np.array(list(product((np.arange(side) + 0.5) / side, repeat=d)))


@pytest.mark.parametrize(("d", "side"), [(2, 300), (3, 50), (4, 20)])
def test_random_networks_agree_with_the_midpoint_rule(d, side):
    source, x = random.Random(d), grid(d, side)
    layers = [
        ([1, source.uniform(-1, 1), source.uniform(-1, 1)], [source.random() / 3 for _ in range(d)])
        for _ in range(2)
    ]
    network = PeriodicCNN(layers, [source.uniform(-1, 1) for _ in range(d)])
    y, k = network.evaluate_batch(x), [1, -1, 0, 1][:d]
    errors, error = y - np.cos(x[:, 0] * x[:, -1]), measure(network, f"cos(x1 x{d})")
    assert abs(errors).max() <= error.sup.upper
    assert error.l2.lower * 0.998 <= np.sqrt(np.mean(errors**2)) <= error.l2.upper * 1.002
    for frequency in (k, [0] * d):
        sampled = np.mean(y * np.exp(-2j * np.pi * (x @ frequency)))
        assert complex(network.coefficient(frequency)) == pytest.approx(sampled, rel=0.03)


def test_a_built_network_of_any_width():
    certificate = build(Ridge("t^2", [1, *[0] * 19]), tolerance="1e-4")
    error = measure(certificate.network, certificate.target, tolerance="1e-4")
    x = np.zeros((20_000, 20))
    x[:, :1] = grid(1, 20_000)
    errors = certificate.network.evaluate_batch(x) - x[:, 0] ** 2
    assert abs(errors).max() <= error.sup.upper <= error.sup.lower * R(10_001, 10_000)
    assert float(error.l2.lower) == pytest.approx(np.sqrt(np.mean(errors**2)), rel=1e-3)


def test_a_coefficient_is_a_number_with_bounds():
    c, exact = TENT.coefficient([3, 0, 0]), -1 / (9 * sp.pi**2)
    assert c.real.lower < exact < c.real.upper < c.real.lower + R(1, 10**18)
    assert c.imag.lower <= 0 <= c.imag.upper
    assert c.modulus.lower < -exact < c.modulus.upper
    assert abs(sp.N(c, 60) - exact) < 1e-60
    assert sp.N(abs(2 * c) + 1) == pytest.approx(float(1 - 2 * exact))
    assert pickle.loads(pickle.dumps(c)) == c != KINKS.coefficient([3, 0, 0])
    nothing = TENT.coefficient("1,1,0")
    assert nothing.modulus.lower == sp.N(nothing) == 0
    assert nothing.modulus.upper < 1e-60


def test_bad_input_is_named():
    for call, words in [
        (lambda: measure(KINKS, "sin(t)"), "without a direction"),
        (lambda: measure(KINKS, "x4"), "x1 to x3"),
        (lambda: measure(KINKS, "log(x1)"), "undefined"),
        (lambda: measure(KINKS, "x1", tolerance=0), "tolerance"),
        (lambda: measure("net.json", "x1"), "PeriodicCNN"),
        (lambda: KINKS.coefficient([1, "1/2", 0]), "3 integers"),
    ]:
        with pytest.raises(InputError, match=words):
            call()


def test_past_the_budget_the_message_has_the_bounds(monkeypatch):
    error = measure(KINKS, "sin(9 x1 x2)")
    monkeypatch.setattr("symbolic_pcnn.networks.certification.l2.MAX_INTEGRAL_WORK", 5_000)
    monkeypatch.setattr("symbolic_pcnn.checker.regions.largest_error.MAX_REGION_WORK", 15_000)
    for call in (lambda: error.l2, lambda: measure(KINKS, "sin(9 x1 x2)")):
        with pytest.raises(UndecidedError, match=r"at least .* and at most .* budget"):
            call()


def test_width_and_l2_are_refused_before_any_search(pcnn, tmp_path, monkeypatch):
    monkeypatch.setattr(ErrorBounds, "error_bound", None)
    with pytest.raises(UndecidedError, match="limited to width 64"):
        measure(PeriodicCNN([([1, -1], 0)], [1] * 100_000), "x1")
    np.savez(weights := tmp_path / "net.npz", taps=[[1, -1, 0]], biases=[0], readout=[1] * 16)
    assert "limited to 14 coordinates" in pcnn("measure", weights, "x1", "--l2").stderr


def test_a_jump_in_several_variables_leaves_work_for_the_network(monkeypatch):
    monkeypatch.setattr("symbolic_pcnn.checker.regions.largest_error.MAX_REGION_WORK", 1_500_000)
    draw = random.Random(3).uniform
    layers = [
        ([1, draw(-1, 1), draw(-1, 1)], [draw(-0.3, 0.3) for _ in range(3)]) for _ in range(3)
    ]
    network, x = PeriodicCNN(layers, [draw(-1, 1) for _ in range(3)]), grid(3, 40)
    error = measure(network, "Piecewise((x1 x2, x1 > x2), (1, True))")
    errors = network.evaluate_batch(x) - np.where(x[:, 0] > x[:, 1], x[:, 0] * x[:, 1], 1)
    assert 0.95 * error.sup.lower <= abs(errors).max() <= error.sup.upper


def test_regions_find_an_error_that_only_a_face_has(monkeypatch):
    monkeypatch.setattr("symbolic_pcnn.checker.regions.largest_error.MAX_REGION_WORK", 400_000)
    bounds = ErrorBounds(Certificate(Ridge("floor(t) - t/4", [1, 0, 0]), None, 0, ZERO).spec)
    assert bounds.bound_by_regions(fmpq(1, 100)) >= bounds.at_point == fmpq(3, 4)


def test_a_point_found_after_the_budget_is_spent_still_counts(monkeypatch):
    monkeypatch.setattr("symbolic_pcnn.checker.regions.largest_error.MAX_REGION_WORK", 500_000)
    monkeypatch.setattr("symbolic_pcnn.checker.hints.branching.Advice.points", lambda _: ())
    monkeypatch.setattr("symbolic_pcnn.checker.hints.halving.BoxAdvice.points", lambda *_: ())
    error = measure(KINKS, "100 - 50 |x1 - 1/3| - 50 |x2 - 1/3|")
    assert holds(error.sup, 100)


def test_a_huge_error_is_shown_briefly_even_if_it_cannot_be_drawn(pcnn, tmp_path):
    np.savez(weights := tmp_path / "net.npz", taps=[[1.0, 0, 0]], biases=[0.0], readout=[0.0, 0])
    run = pcnn("measure", weights, "x1*x2", "--box", "0,1e200", "--plot", tmp_path / "error.png")
    assert run.exit_code == 2
    assert "at least 1e+400, at most 1.009e+400" in run.stdout
    assert "wrote" not in run.stdout


def test_command(pcnn, tmp_path):
    weights, saved, plot = (tmp_path / name for name in ("net.npz", "net.json", "error.png"))
    np.savez(weights, taps=[[1.0, 0, 0]], biases=[0.25], readout=[1.0, -1, 0])
    options = "--direction", "1,-1,0", "--box", "-1,1", "-o", saved, "--plot", plot
    run = pcnn("measure", weights, "t", *options, "--l2", "--json")
    data = json.loads(run.stdout)
    assert R(data["sup"]["lower"]) == R(5, 4) > R(data["l2"]["upper"]) > 0
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert pcnn("check", saved).exit_code == 0
    assert "at least 1.25, at most" in pcnn("measure", saved).stdout  # Its own target and box.
    assert "at least 0.75, at most" in pcnn("measure", saved, "0").stdout
    for arguments in ([weights], [saved, "-o", saved], [saved, "t"], [saved, "--tol", "0"]):
        assert pcnn("measure", *arguments).exit_code == 2


@pytest.mark.parametrize("size", ["1/3", "2/3", "1/3e20"])
def test_the_digits_shown_are_still_bounds(size):
    error = measure(PeriodicCNN([([1], 0)], [0, 0]), f"({size}) x1", tolerance="1e-12")
    lower, upper = map(sp.Rational, repr(error).strip("<>").split()[3::2])
    assert lower <= error.sup.lower and error.sup.upper <= upper


def test_a_built_string_has_the_l2_error_of_its_regions(monkeypatch):
    built = build(Ridge("t1^2 + t2^2", "1,1,0; 0,1,-1"), tolerance="1/2")
    monkeypatch.setattr("symbolic_pcnn.networks.certification.l2.linear_regions", None)
    by_string = measure(built.network, built.target).l2
    monkeypatch.undo()
    monkeypatch.setattr(ErrorBounds, "reading", lambda _: None)
    by_regions = measure(built.network, built.target).l2
    assert by_string.lower <= by_regions.upper and by_regions.lower <= by_string.upper
