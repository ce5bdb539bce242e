"""The search over regions, against brute force.

No bound here goes through `check`, whose points could refute a claim that the bounds let by.
"""

import random
from itertools import product

import numpy as np
import pytest
from flint import fmpq
from random_networks import random_network

from symbolic_pcnn import Certificate, PeriodicCNN, Ridge, check
from symbolic_pcnn.base.exact import to_fmpq as q
from symbolic_pcnn.base.precision import precision
from symbolic_pcnn.checker.bounds import ErrorBounds
from symbolic_pcnn.checker.hints import branching, halving, schedule, simplex
from symbolic_pcnn.checker.regions import largest_error
from symbolic_pcnn.checker.regions.largest_error import RegionSearch
from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.formulas.enclosures.search import no_progress

KINKS = PeriodicCNN([([1], "1/3")], [1, -1, 0])  # relu(x1 - 1/3) - relu(x2 - 1/3)


@pytest.fixture(autouse=True)
def setting():
    with precision(128):
        yield


def bound_reached(profile, directions, network, goal, box=None):
    claim = Certificate(Ridge(profile, directions), box, goal, network).spec
    target = ErrorBounds(claim).target
    return RegionSearch(claim.flat, target, lambda: q(goal), lambda *_: None, no_progress).upper()


@pytest.mark.parametrize(
    ("profile", "directions", "error"),
    [
        ("t + 1/7", [1, -1, 0], "10/21"),
        ("t - 1/7", [1, -1, 0], "10/21"),
        ("max(t1, 1/3) - max(t2, 1/3)", "1,0,0; 0,1,0", 0),
        ("max(t1, 1/3) - max(t2, 1/3) + min(t3, 1 - 2 t3, 1)", "1,0,0; 0,1,0; 0,0,1", 1),
    ],
)
def test_an_attained_bound_is_reached_and_never_passed(profile, directions, error):
    assert bound_reached(profile, directions, KINKS, error) == q(error)
    assert bound_reached(profile, directions, KINKS, q(error) * fmpq(99, 100)) >= q(error)


def test_a_spike_that_no_sample_finds_is_in_the_bound(monkeypatch):
    monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 200_000)
    spike = "t + exp(-10^12 (t - 1/pi)^2)"
    assert bound_reached(spike, [1, -1, 0], KINKS, "1/2") > 1
    claim = Certificate(Ridge(spike, [1, -1, 0]), None, "1/2", KINKS).spec
    with pytest.raises(UndecidedError):
        ErrorBounds(claim).bound_by_regions()


@pytest.mark.parametrize("seed", range(6))
def test_verdicts_agree_with_a_grid(seed):
    source, d = random.Random(seed), 2 + seed % 3
    network, direction = random_network(source, d, 4), [source.randint(1, 2) for _ in range(d)]
    box = [(-1, 1), (0, "3/2"), ("1/3", "1/3"), (0, 1)][:d]
    ridge = Ridge(["sin(2t)", "|t - 1|", "t^2/4"][seed // 2], direction)
    bounds = ErrorBounds(Certificate(ridge, box, 0, network).spec)
    sides = [{q(lo) + (q(hi) - q(lo)) * i / 6 for i in range(7)} for lo, hi in box]
    seen = max(map(bounds.error_at, product(*sides)))
    upper = bounds.bound_by_regions(fmpq(1, 1000))
    assert seen <= upper <= bounds.error_at(bounds.point) * fmpq(1001, 1000)
    assert check(Certificate(ridge, box, upper * fmpq(101, 100), network)).verdict == "certified"
    assert check(Certificate(ridge, box, upper * fmpq(99, 100), network)).verdict == "refuted"


def test_past_the_budget_the_bounds_reached_are_given(monkeypatch):
    network, ridge = random_network(random.Random(1), 3, 4), Ridge("sin(5t)", [1, 2, -1])
    error = ErrorBounds(Certificate(ridge, None, 0, network).spec).bound_by_regions(fmpq(1, 10**4))
    monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 25_000)
    steps = []
    result = check(Certificate(ridge, None, error, network), lambda *step: steps.append(step[0]))
    assert result.verdict == "undecided"
    assert "budget of 25,000" in result.reason
    assert 0 < q(result.error_lower) <= error < q(result.error_upper)
    assert "cutting into regions" in steps


def test_a_hole_in_the_target_stops_regions_too():
    ridge = Ridge("t + sqrt((t - 1/7)^2 - 1e-30)/10^9", [1, -1, 0])
    with pytest.raises(Exception, match="undefined"):
        ErrorBounds(Certificate(ridge, None, 9, KINKS).spec).bound_by_regions()


@pytest.mark.parametrize("scale", ["1e-400", "1e-70", "1e70", "1e400"])
def test_numbers_beyond_floating_point(scale):
    network = PeriodicCNN([([1], "1/3")], [q(scale), -q(scale), 0])
    error = q(scale) * fmpq(10, 21)
    assert bound_reached(f"{scale} (t + 1/7)", [1, -1, 0], network, error) == error
    assert bound_reached(f"{scale} (t + 1/7)", [1, -1, 0], network, error * 99 / 100) >= error


def test_a_width_with_too_many_corners_to_list():
    network = PeriodicCNN([([1, -1], "1/3")], [1, 1, *[0] * 28])
    assert bound_reached("t", [0, 1, *[0] * 28], network, 1) == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_network_is_exactly_its_own_formula(seed):
    network = random_network(random.Random(seed), 3, 2)
    cells = ["t1", "t2", "t3"]
    for layer in network.rational.layers:
        sums = [
            " + ".join(f"({w}) {cells[i - k]}" for k, w in enumerate(layer.taps)) for i in range(3)
        ]
        cells = [f"max(0, {z} - ({layer.bias(i)}))" for i, z in enumerate(sums)]
    own = " + ".join(f"({c}) {h}" for c, h in zip(network.rational.readout, cells, strict=True))
    assert bound_reached(own, "1,0,0; 0,1,0; 0,0,1", network, 0) == 0


@pytest.mark.parametrize("seed", range(6))
def test_wrong_hints_prove_nothing_false(seed, monkeypatch):
    source, wild = random.Random(seed), np.random.default_rng(seed)
    network, direction = random_network(source, 3, 3), [1, 2, -1]
    bounds = ErrorBounds(Certificate(Ridge("sin(2t)", direction), None, 0, network).spec)
    bounds.bound_by_regions(fmpq(1, 1000))
    solve = simplex.solve

    def weights(*program):
        found = solve(*program)
        return found._replace(weights=found.weights + wild.normal(0, 0.3, found.weights.shape))

    def cuts(advice, _):
        count = len(advice._parts)
        cells = wild.integers(-1 if seed % 2 else 0, advice._parts.lo.shape[1], count)
        return cells, wild.normal(size=count) * (seed % 3), wild.normal(size=(count, 4))

    monkeypatch.setattr(branching.Advice, "cuts", cuts)
    monkeypatch.setattr(halving.BoxAdvice, "halvings", lambda *_: None)
    if seed > 1:
        monkeypatch.setattr(simplex, "solve", weights)
    monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 100_000)
    assert bound_reached("sin(2t)", direction, network, bounds.lower * 99 / 100) >= bounds.lower


@pytest.mark.parametrize("seed", range(4))
def test_a_wrong_schedule_loses_no_part(seed, monkeypatch):
    source = random.Random(seed)

    def turns(*_):
        for _ in range(40):
            yield seed % 2, source.choices(range(-3, 4), k=3)

    monkeypatch.setattr(schedule.Schedule, "turns", turns)
    monkeypatch.setattr(schedule.Schedule, "groups", lambda *_: source.randint(-1, 5))
    monkeypatch.setattr(schedule.Schedule, "level", lambda *_: 0.25)
    spike = "exp(-10^4 (t - 1/pi)^2)"
    assert bound_reached(spike, [1, 0, 0], PeriodicCNN([([1], 0)], [0, 0, 0]), "1/4") >= 1


@pytest.mark.parametrize("seed", range(3))
def test_a_tolerance_finer_than_floats(seed):
    network = random_network(random.Random(seed), 3, 3)
    bounds = ErrorBounds(Certificate(Ridge("|t - 1|", [1, 2, -1]), None, 0, network).spec)
    tolerance = q("1e-20")
    assert bounds.bound_by_regions(tolerance) <= bounds.at_point * (1 + tolerance)


@pytest.mark.parametrize(("last", "line"), [(([1], -1), "1 + t"), (([-1], -2), "2 - t")])
def test_fractions_take_over_where_large_terms_cancel(last, line, monkeypatch):
    """Cuts for the target cannot lessen the allowance for the network's rounding."""
    monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 500_000)
    network = PeriodicCNN([([1], -(10**17)), ([1], 10**17), last], [1, 0])
    upper = bound_reached(f"{line} + t^2/8", [1, 0], network, "1/4")
    assert fmpq(1, 8) <= upper <= fmpq(1, 4)


def test_a_formula_may_nest_as_deeply_as_the_limit_allows():
    # The value is near 0.659, and the network goes down to -2/3.
    assert fmpq(132, 100) < bound_reached("sigmoid " * 74 + "(t)", [1, 1, 0], KINKS, 2) <= 2


@pytest.mark.parametrize(
    ("guard", "verdict"),
    [
        ("t1 > t2", "certified"),
        ("t1 - t2 > 0", "certified"),
        ("t1 >= t2", "undecided"),
        ("t1 + t2 > 0", "undecided"),
    ],
)
@pytest.mark.parametrize("value", ["sin(1/(t1 - t2))", "cos(log(t1 - t2))"])
def test_a_guard_in_several_variables_protects_what_it_tests(value, guard, verdict):
    ridge = Ridge(f"Piecewise(({value}, {guard}), (0, True))", "1,0,0; 0,1,0")
    assert check(Certificate(ridge, None, 2, KINKS)).verdict == verdict


def test_a_guard_on_the_wrong_side_protects_no_logarithm():
    ridge = Ridge("Piecewise((cos(log(t1 - t2)), t1 < t2), (0, True))", "1,0,0; 0,1,0")
    assert check(Certificate(ridge, None, 2, KINKS)).verdict == "undecided"
