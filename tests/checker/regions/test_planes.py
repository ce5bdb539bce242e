"""Planes around network and target on polytopes: exact values, and each term of their bounds."""

import random
from itertools import combinations, product

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from random_networks import layered, random_network

from symbolic_pcnn import Certificate, PeriodicCNN, Ridge
from symbolic_pcnn.base.exact import to_fmpq as q
from symbolic_pcnn.base.precision import precision
from symbolic_pcnn.checker.bounds import ErrorBounds
from symbolic_pcnn.checker.fields.activations import Relu, Tanh
from symbolic_pcnn.checker.regions import largest_error
from symbolic_pcnn.checker.regions.arithmetic import Floats, Fractions, OutOfRangeError
from symbolic_pcnn.checker.regions.layers import FlatNetwork
from symbolic_pcnn.checker.regions.lines import relu_chord
from symbolic_pcnn.checker.regions.network_planes import Prepared
from symbolic_pcnn.checker.regions.parts import MAX_HALF_SPACES, Parts
from symbolic_pcnn.checker.regions.polytope_planes import OnPolytopes
from symbolic_pcnn.checker.regions.target_planes import Estimate, PreparedTarget, TargetPlanes
from symbolic_pcnn.formulas.enclosures.intervals import is_finite
from symbolic_pcnn.formulas.enclosures.patches import Patch
from symbolic_pcnn.formulas.enclosures.search import no_progress
from symbolic_pcnn.formulas.terms.term import variable

exactly = Fractions().array
both = pytest.mark.parametrize("numbers", [Floats(30), Fractions()], ids=["floats", "fractions"])
E = fmpq(1, 100)
POLE = "Piecewise((0, t <= 0), (1/t, True))"
LINE = [(q(-1), q(1)), (q(0), q(0))]  # Here x1 is u, and x2 is 0.


class Coarse(Fractions):
    """Exact, but with a slack so large that each of its terms can be seen."""

    def slack(self, size):
        return size * E

    def rounded_up(self, values):
        return values


@pytest.fixture(autouse=True)
def _precision():
    with precision(128):
        yield


@pytest.fixture
def coarse(monkeypatch):
    monkeypatch.setattr(Parts, "numbers", Coarse())
    return Coarse()


def part(half_spaces, numbers, network=None):
    """The cube within these half-spaces."""
    n = network.axes if network else len(half_spaces[0]) - 1
    parts = Parts.whole(network or layered(n, ([[0]] * n, [0])))
    parts = parts.in_fractions() if isinstance(numbers, Fractions) else parts
    for plane in half_spaces:
        parts = parts.within(numbers.array([plane]))
    return parts


def flat(network, box):
    return Certificate(Ridge("0", [0] * network.width), box, 0, network).spec.flat


def random_half_spaces(source, n, count):
    """Small integers, so that many planes meet in one point. The centre stays inside."""
    return [[source.randint(0, 2), *source.choices(range(-2, 3), k=n)] for _ in range(count)]


def corners(half_spaces):
    """Each with a 1 in front."""
    n = len(half_spaces[0]) - 1
    planes = [
        *half_spaces,
        *([1, *(way * (i == j) for i in range(n))] for j in range(n) for way in (1, -1)),
    ]
    found = []
    for chosen in combinations(planes, n):
        if (matrix := fmpq_mat([row[1:] for row in chosen])).det():
            found.append((fmpq(1), *matrix.solve(fmpq_mat([[-r[0]] for r in chosen])).entries()))
    return exactly([u for u in dict.fromkeys(found) if min(exactly(planes) @ exactly(u)) >= 0])


def inside(source, half_spaces):
    points = corners(half_spaces)
    return [*points, *((source.choice(points) + 2 * source.choice(points)) / 3 for _ in range(15))]


def follow(network, parts):
    return OnPolytopes(Prepared(network, parts.numbers), parts)


def planes_of(target, parts):
    return TargetPlanes(PreparedTarget(target, parts.numbers), parts)


def target_of(profile, directions, box=None):
    ridge = Ridge(profile, directions)
    network = PeriodicCNN([([1], 0)], [0] * ridge.dimension)
    return ErrorBounds(Certificate(ridge, box, 1, network).spec).target


@both
@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_a_plane_is_bounded_by_its_value_at_the_best_corner(n, numbers):
    source = random.Random(n)
    for count in (1, 2, 4):
        half_spaces = random_half_spaces(source, n, count)
        planes = exactly([source.choices(range(-9, 10), k=n + 1) for _ in range(30)]) / 7
        found = part(half_spaces, numbers).greatest(numbers.array(planes), np.zeros(30, int))
        excess = exactly(found) - (planes @ corners(half_spaces).T).max(axis=1)
        assert 0 <= min(excess) <= max(excess) <= (q("1e-10") if found.dtype == float else 0)


@both
def test_an_empty_part_is_seen_and_a_flat_one_is_not(numbers):
    for end, is_empty in ((-1, True), (0, False)):
        parts = part([[0, 1, 1], [end, -1, -1]], numbers)
        parts.span(numbers.array([[0, 1, 1]]))
        assert parts.is_empty[0] == is_empty


@both
@pytest.mark.parametrize("seed", range(8))
def test_cells_and_output_stay_below_their_bounds(seed, numbers):
    source, box = random.Random(seed), [(q(0), q(1)), (q("-1/3"), q(2)), (q("1/7"), q(1))]
    network, half_spaces = random_network(source, 3, 4), random_half_spaces(source, 3, seed % 4)
    layers, parts = flat(network, box), part(half_spaces, numbers, flat(network, box))
    last, output = len(layers.layers) - 1, np.array([layers.size - 1] * 2)
    planes = follow(layers, parts).above(last, np.array([0, 0]), output, np.array([1, -1])).planes
    above, below = exactly(planes)
    for u in inside(source, half_spaces or [[0] * 4]):
        x = [(lo + hi + a * (hi - lo)) / 2 for a, (lo, hi) in zip(u[1:], box, strict=True)]
        assert -below @ u <= network.rational.evaluate(x) <= above @ u
        for j, layer in enumerate(layers.layers):
            cut_short = FlatNetwork(3, [*layers.layers[:j], layer._replace(activation=None)])
            lo, hi = (exactly(ends[0, layer.cells]) for ends in (parts.lo, parts.hi))
            assert (lo <= cut_short.evaluate(u[1:])).all() and (
                hi >= cut_short.evaluate(u[1:])
            ).all()


@pytest.mark.parametrize(
    ("bounds", "needed"),
    [((-1, 1), "below above"), ((-1, 0), "below"), ((0, 1), "above"), ((0, 0), "below")],
)
def test_the_halves_of_a_part_fill_it(bounds, needed):
    parts = part([[0, 0]], Floats(1))
    parts.lo[0, 1], parts.hi[0, 1] = bounds
    halves = dict(
        zip(("below", "above"), parts.halves_by_cell(np.array([1]), np.zeros(1)), strict=True)
    )
    kept = {name: half for name, half in halves.items() if not half.is_empty[0]}
    assert " ".join(kept) == needed
    for z in np.linspace(*bounds, 5):
        assert any(half.lo[0, 1] <= z <= half.hi[0, 1] for half in kept.values())


@both
@pytest.mark.parametrize(
    "profile",
    [
        "t1/3 - t2/7 + 1/9",
        "t1 t2",
        "(t1 - 1/3)^2",
        "(t1 + 1/3) (t2 - 1/7) (t1 - t2)",
        "sin(3 t1) + pi",
        "2 (cos(40 t1) - (atan(t2) - 3 erf(t1 t2)))/7",
        "exp(-50 t1^2) t2",
        "sqrt(|t1 - t2|)",
        "max(t1, t2, 1/3) - |t1 t2|",
        "(2 + t1)^t2",
        "floor(2 t1) + 1/(3 + t2)",
        "Piecewise((t2, t1 < 1), (7, t1 <= 1), (t1^2, True))",
        "Piecewise((sqrt(t2), t2 > 0), (1, True))",
        "Piecewise((0, t1 < 2), (5 + t2, True))",
    ],
)
def test_a_target_stays_within_its_radius(profile, numbers):
    source, target = random.Random(profile), target_of(profile, "1,1,0; 0,1,-1")
    cases = [[[0] * 4] * 3, *(random_half_spaces(source, 3, 3) for _ in range(4))]
    parts = Parts.joined([part(case, numbers) for case in cases])
    found = planes_of(target, parts).estimate(target.term)
    assert not found.is_lost.any()
    for half_spaces, plane, radius in zip(cases, *map(exactly, found[:2]), strict=True):
        for u in inside(source, half_spaces):
            value = Patch.at(*target.variables_at((u[1:] + 1) / 2)).value(target.term)
            assert not value.distance_to(plane @ u).lo > radius


@both
def test_a_jump_at_the_very_end_of_a_range_is_covered(numbers):
    target = target_of("Piecewise((0, t < 1), (5, True))", [1, 0], LINE)
    found = planes_of(target, part([[0, 0]], numbers)).estimate(target.term)
    assert abs(5 - found.plane.sum()) <= found.radius[0]


@both
@pytest.mark.parametrize(
    "profile",
    ["?", "? + t", "t ?", "max(?, t)", "sin(t) - ?^2", "Piecewise((?, t < 3), (0, True))"],
)
def test_a_target_without_a_bound_is_lost(profile, numbers):
    target = target_of(profile.replace("?", POLE), [1, 0], LINE)
    assert planes_of(target, part([[0, 0]], numbers)).estimate(target.term).is_lost[0]


def test_a_maximum_is_lost_with_the_difference_of_its_arguments():
    planes, t = planes_of(target_of("t", [1, 0], LINE), part([[0, 0]], Floats(1))), variable(0)
    planes._estimates[t - t**2] = planes._sum([], is_lost=True)
    assert planes._maximum(t, t**2).is_lost[0]


@pytest.mark.parametrize("bounds", [(-1, 2), (-2, 1), (-1, 9000), (-9000, 1), ("-1/7", "1/3")])
def test_a_relu_is_covered_at_both_ends(bounds):
    [slope], [gap] = relu_chord(*exactly([[q(end)] for end in bounds]), Fractions())
    assert all(0 <= max(z, 0) - slope * z <= gap for z in map(q, bounds))


def test_the_slack_of_a_greatest_value(coarse):
    # 1 + 2u takes the half-space of -u twice.
    found = part([[0, -1]], coarse).greatest(exactly([[1, 2]]), np.array([0]))
    assert found[0] == 1 + (3 + 2) * E


def test_the_slack_of_a_half_space(coarse):
    parts = part([[0, 0]], coarse)
    parts.hi[0, 1] = q(5)
    [plane] = parts.half_space(np.array([0]), np.array([1]), -1, exactly([[1, 2]]))
    assert [*plane] == [1 + 5 + (3 + 5) * E, 2]


@pytest.mark.parametrize(("leak", "steepest"), [(0, 1), (-3, 3)])
def test_the_slack_of_a_layer(coarse, leak, steepest):
    # The cell 2u - 1 has terms of size 3, and lies between -3 and 1.
    network = layered(1, ([[2]], [-1], Relu(q(leak))), ([[1]], [0]))
    local = follow(network, parts := part([[0, 0]], coarse, network))
    assert [*local.planes[0, 0, 1]] == [-1 + 3 * E, 2]
    assert (parts.lo[0, 1], parts.hi[0, 1]) == (-3 - 3 * E, 1 + 3 * E)
    (slope, above), (lower, below) = local.lines[0][..., 0, 0]
    gap = (slope - leak) * (3 + 3 * E)
    margin = (3 * steepest + gap) * E
    assert (above, lower, below) == (gap + margin, leak, -margin)


def test_the_margin_counts_both_offsets(monkeypatch):
    monkeypatch.setattr(Floats, "slack", lambda _, size: size / 1024)
    network = layered(1, ([[99]], [0], Tanh()), ([[1]], [0]))
    local, margin = follow(network, part([[0, 0]], Floats(1), network)), (99 + 1 + 1) / 1024
    assert local.lines[0].ravel().tolist() == [0, 1 + margin, 0, -1 - margin]


def test_a_doubt_about_the_weights_counts_for_each_input_and_the_bias():
    network = layered(2, ([[1], [0]], [0], None, "1/10"))
    follow(network, parts := part([], Fractions(), network))
    assert parts.hi[0, 2] == 1 + 2 * q("3/10")
    assert network.evaluate([q(1), q(-1)])[0].contains(q("1299/1000"))


def test_the_slack_of_an_error_and_of_the_cut_by_it(coarse):
    network = layered(1, ([[2]], [0]))
    local = follow(network, parts := part([[0, 0]], coarse, network))
    target = Estimate(exactly([[0, 1]]), exactly([3]), np.array([False]), None)
    errors = largest_error.bound_errors(parts, local, [target], q(0))
    constant = 2 * E + 3 + (2 + 2 * E + 1 + 3) * E
    assert errors.planes.tolist() == [[constant, 1], [constant, -1]]
    assert not len(largest_error.trim(parts, errors, q(4)))  # Both signs may pass the level.
    parts.uppers[0, 1] = q(4)
    assert not len(largest_error.trim(parts, errors._replace(is_lost=np.array([True] * 2)), q(4)))
    assert largest_error.trim(parts, errors, q(4)).uppers.max() == 4
    assert [*parts.half_spaces[0, 0]] == [constant - 4 + (constant + 1 + 4) * E, 1]


def test_the_slack_of_a_target(coarse):
    target = target_of("3t + 5", [1, 0], LINE)
    planes = planes_of(target, part([[0, 0]], coarse))
    assert planes.estimate(variable(0)).radius[0] == E
    assert planes._span(variable(0)).hi[0] == 1 + E + E + (2 * (1 + E) + E) * E
    assert planes.estimate(target.term).radius[0] == (3 + 5) * E
    inner = Estimate(exactly([[1, -2]]), exactly([3]), np.array([False]), None)
    found = planes._sum([(exactly([-2]), inner)], q(-1), q(5))
    assert [*found.plane[0]] == [2 - 2, 4]
    assert found.radius[0] == 3 + 2 * 3 + (1 + 5 + 2 * (1 + 2 + 3)) * E


def test_a_long_sum_is_taken_a_hundred_terms_at_a_time():
    """Its parts are shared, so written out it has 2^40 terms."""
    term, target = variable(0) ** 2, target_of("t", [1, 0], LINE)
    for _ in range(20):
        term = (term := term + term) * q("1/4") + term * q("1/4")
    assert len(PreparedTarget(target, Floats(1)).as_sum(term)[1]) <= 101
    found = planes_of(target, part([[0, 0]], Floats(1))).estimate(term)
    assert np.allclose([*found.plane[0], *found.radius], [0.5, 0, 0.5])


def test_the_slack_counts_a_negative_input(coarse):
    network = layered(1, ([[2]], [0]))
    parts = part([], coarse, network)
    parts.hi[0, 0] = q(0)
    follow(network, parts)
    assert parts.hi[0, 1] == 2 * E


def searched(network, profile, goal):
    target = target_of(profile, [1, 0], LINE)
    search = largest_error.RegionSearch(
        flat(network, LINE), target, lambda: q(goal), lambda *_: None, no_progress
    )
    return search.upper()


def test_a_lost_part_has_no_bound(monkeypatch):
    monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 50_000)
    assert not is_finite(searched(PeriodicCNN([([0], 0)], [0, 0]), POLE, 9))


@both
def test_a_condition_without_a_bound_may_go_either_way(numbers):
    target = target_of(f"Piecewise((5, {POLE} > 7), (0, True))", [1, 0], LINE)
    found = planes_of(target, part([[0, 0]], numbers)).estimate(target.term)
    assert found.plane[0, 0] + found.radius[0] >= 5


def test_floats_pay_for_a_sum_over_all_half_spaces():
    numbers = part([[0, 0]], Floats(1)).numbers
    assert numbers.slack(np.array(1.0)) >= MAX_HALF_SPACES * 2.0**-53


def test_floats_pay_for_a_long_sum_and_for_underflow():
    numbers = Parts.whole(layered(1, ([[0] * 4000], [0] * 4000))).numbers
    terms = numbers.array([1, *[2.0**-53] * 4000])
    assert numbers.slack(terms.sum()) >= 4000 * 2.0**-53 > np.cumsum(terms)[-1] - 1
    tiny = numbers.array([q(2) ** -1100]) * 2.0**199
    assert numbers.slack(tiny)[0] >= 2.0**-901 > tiny[0]


@pytest.mark.parametrize("value", [2.0**200, np.inf, np.nan, q("1e400")])
def test_floats_refuse_what_they_cannot_bound(value):
    with pytest.raises(OutOfRangeError):
        Floats(1).array([1, value])
    with pytest.raises(OutOfRangeError):
        Floats(1).slack(np.array([1, value if isinstance(value, float) else 1e300]))


def test_a_widened_interval_holds_the_first():
    lo, hi = (
        np.array([*product([-1 / 3, 0, 1e-300, 1e9 + 0.1], [0, 1e-320, 1e-9, 7.3])]).cumsum(1).T
    )
    wide = Floats(1).widened(lo, hi)
    assert (wide[0] <= lo).all() and (hi <= wide[1]).all()
