"""Polytopes and affine arithmetic against brute force, and each term of their bounds.

No bound here goes through `check`, whose points could refute a claim that the bounds let by.
"""

import random
from itertools import combinations, product

import pytest
from flint import fmpq, fmpq_mat

from symbolic_pcnn import Certificate, PeriodicCNN, Ridge, check
from symbolic_pcnn.checker.integrals.pieces import simplices
from symbolic_pcnn.checker.proof import Proof
from symbolic_pcnn.checker.regions import largest_error
from symbolic_pcnn.checker.regions.largest_error import RegionSearch, variables
from symbolic_pcnn.checker.regions.polytope import Budget, Polytope, Row, Vertex
from symbolic_pcnn.checker.regions.relaxation import Relaxation
from symbolic_pcnn.enclosures.cells import Cell
from symbolic_pcnn.enclosures.search import no_progress
from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.exact import to_fmpq as q
from symbolic_pcnn.precision import precision

KINKS = PeriodicCNN([([1], "1/3")], [1, -1, 0])  # relu(x1 - 1/3) - relu(x2 - 1/3)


@pytest.fixture(autouse=True)
def setting():
    with precision(128):
        yield


def random_network(source, d, depth):
    def numbers(count):
        return [fmpq(source.randint(-20, 30), 23) for _ in range(count)]

    layers = [(numbers(3), [b / 3 for b in numbers(d)]) for _ in range(depth)]
    return PeriodicCNN(layers, numbers(d))


def random_part(source, polytope, cuts):
    """Small integers, so that many planes meet in one point."""
    planes = []
    while len(planes) < cuts:
        row = Row([source.randint(-2, 2) for _ in range(polytope.dimension + 1)])
        if polytope.signs(row) == {-1, 1}:
            halves = polytope.cut(row)
            assert abs(volume(halves[0]) + volume(halves[1]) - volume(polytope)) < 1e-12
            side = source.randrange(2)
            polytope, planes = halves[side], [*planes, row if side else -row]
    return polytope, planes


def volume(polytope):
    return sum(share for share, _ in simplices(polytope))


def points(polytope):
    return {tuple(fmpq(c, v.exact[0]) for c in v.exact[1:]) for v in polytope.vertices}


def at(row, u):
    return row[0] + sum(row[j + 1] * a for j, a in enumerate(u))


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_vertices_are_those_that_the_planes_meet_in(n):
    source = random.Random(n)
    for _ in range(6):
        cube = Polytope.cube(n, Budget(10**9))
        assert abs(volume(cube) - 1) < 1e-12
        polytope, planes = random_part(source, cube, min(n, 3))
        planes += [Row([1, *[0] * j, way]) for j in range(n) for way in (1, -1)]
        corners = set()
        for chosen in combinations(planes, n):
            matrix = fmpq_mat([[row[j + 1] for j in range(n)] for row in chosen])
            if matrix.det():
                corners.add(tuple(matrix.solve(fmpq_mat([[-r[0]] for r in chosen])).entries()))
        assert points(polytope) == {u for u in corners if all(at(r, u) >= 0 for r in planes)}


def test_a_rough_span_pays_for_both_roundings():
    # Each coefficient and each coordinate loses almost a whole unit, the same way.
    n, big = 14, 2**60
    point = Polytope([Vertex.of([big, *[big - 1] * n], 0, [0] * n)], 1, Budget(10**9))
    for row in (Row([5, *[big - 1] * n]) / 7, Row([5, *[1 - big] * n]), Row([3])):
        rough, exact = point.rough_span(row), point.span(row)
        assert rough.lo <= exact.lo <= exact.hi <= rough.hi <= rough.lo + abs(exact.lo) / 10**7


@pytest.mark.parametrize("is_exact", [False, True])
@pytest.mark.parametrize(
    "profile",
    [
        "t1 t2",
        "(t1 + 1/3) (t2 - 1/7) (t1 - t2)",
        "sin(3 t1) + pi",
        "exp(-t1^2) t2",
        "sqrt(|t1 - t2|)",
        "max(t1, t2, 1/3) - |t1 t2|",
        "(2 + t1)^t2",
        "floor(2 t1) + 1/(3 + t2)",
        "Piecewise((t2, t1 < 1), (7, t1 <= 1), (t1^2, True))",
        "Piecewise((sqrt(t2), t2 > 0), (1, True))",
    ],
)
def test_values_stay_within_the_noise_of_their_rows(profile, is_exact):
    source = random.Random(profile)
    for cuts in (0, 1, 2, 4):
        network = random_network(source, 3, 4)
        ridge = Ridge(profile, "1,1,0; 0,1,-1")
        target = Proof(Certificate(ridge, None, 1, network).claim).target
        cube, x = Polytope.of_box(target.box, Budget(10**9))
        whole = Relaxation(cube, variables(target), {}, is_exact)
        whole.network(*network.rational[:2], x)
        polytope, _ = random_part(source, cube, cuts)
        local = Relaxation(polytope, variables(target), whole.known, is_exact)
        output, wanted = local.network(*network.rational[:2], x), local.target(target.term)
        corners = sorted(points(polytope))
        pairs = (source.choices(corners, k=2) for _ in range(20))
        for u in [*corners, *([(a + b) / 2 for a, b in zip(*p, strict=True)] for p in pairs)]:
            point = [at(row, u) for row in x]
            assert abs(network.rational.evaluate(point) - at(output, u)) <= local.noise(output)
            value = Cell.at(*target.variables_at(point)).value(target.term)
            assert not value.distance_to(at(wanted, u)).lo > local.noise(wanted)


@pytest.mark.parametrize("bounds", [(-1, 2), (-2, 1), (-1, 1000), (-1000, 1), ("-1/7", "1/3")])
def test_a_relu_is_covered_at_both_ends_and_at_its_kink(bounds):
    cube, x = Polytope.of_box([tuple(map(q, bounds)), (q(0), q(0))], Budget(10**9))
    local = Relaxation(cube, [], {}, is_exact=True)
    row = local.network(*PeriodicCNN([([1], 0)], [1, 0]).rational[:2], x)
    for u in (-1, 1, -x[0][0] / x[0][1]):
        assert abs(max(0, at(x[0], [u])) - at(row, [u])) <= local.noise(row)


def test_a_jump_at_the_very_end_of_a_range_is_covered():
    cube, x = Polytope.of_box([(q(0), q(1))], Budget(10**9))
    local = Relaxation(cube, x, {}, is_exact=False)
    row = local.target(Ridge("Piecewise((0, t < 1), (5, True))", [1, 0]).term)
    assert abs(5 - at(row, [1])) <= local.noise(row)


def bound_reached(profile, directions, network, goal, box=None):
    claim = Certificate(Ridge(profile, directions), box, goal, network).claim
    target = Proof(claim).target
    return RegionSearch(
        claim.network, target, lambda: q(goal), lambda *_: None, no_progress
    ).upper()


@pytest.mark.parametrize("kept", [0, 10**6], ids=["depth first", "best first"])
@pytest.mark.parametrize(
    ("profile", "directions", "error"),
    [
        ("t + 1/7", [1, -1, 0], "10/21"),
        ("t - 1/7", [1, -1, 0], "10/21"),
        ("max(t1, 1/3) - max(t2, 1/3)", "1,0,0; 0,1,0", 0),
        ("max(t1, 1/3) - max(t2, 1/3) + min(t3, 1 - 2 t3, 1)", "1,0,0; 0,1,0; 0,0,1", 1),
    ],
)
def test_an_attained_bound_is_reached_and_never_passed(
    profile, directions, error, kept, monkeypatch
):
    monkeypatch.setattr(largest_error, "MAX_VERTICES_KEPT", kept)
    assert bound_reached(profile, directions, KINKS, error) == q(error)
    assert bound_reached(profile, directions, KINKS, q(error) * fmpq(99, 100)) >= q(error)


def test_a_spike_that_no_sample_finds_is_in_the_bound(monkeypatch):
    monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 200_000)
    spike = "t + exp(-10^12 (t - 1/pi)^2)"
    assert bound_reached(spike, [1, -1, 0], KINKS, "1/2") > 1
    claim = Certificate(Ridge(spike, [1, -1, 0]), None, "1/2", KINKS).claim
    with pytest.raises(UndecidedError):
        Proof(claim).bound_by_regions()


@pytest.mark.parametrize("seed", range(6))
def test_verdicts_agree_with_a_grid(seed):
    source, d = random.Random(seed), 2 + seed % 3
    network, direction = random_network(source, d, 4), [source.randint(1, 2) for _ in range(d)]
    box = [(-1, 1), (0, "3/2"), ("1/3", "1/3"), (0, 1)][:d]
    ridge = Ridge(["sin(2t)", "|t - 1|", "t^2/4"][seed // 2], direction)
    proof = Proof(Certificate(ridge, box, 0, network).claim)
    sides = [{q(lo) + (q(hi) - q(lo)) * i / 6 for i in range(7)} for lo, hi in box]
    seen = max(map(proof.error_at, product(*sides)))
    upper = proof.bound_by_regions(fmpq(1, 1000))
    assert seen <= upper <= proof.error_at(proof.point) * fmpq(1001, 1000)
    assert check(Certificate(ridge, box, upper * fmpq(101, 100), network)).verdict == "certified"
    assert check(Certificate(ridge, box, upper * fmpq(99, 100), network)).verdict == "refuted"


def test_past_the_budget_the_bounds_reached_are_given(monkeypatch):
    network, ridge = random_network(random.Random(1), 3, 4), Ridge("sin(5t)", [1, 2, -1])
    error = Proof(Certificate(ridge, None, 0, network).claim).bound_by_regions(fmpq(1, 10**4))
    monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 5_000)
    steps = []
    result = check(Certificate(ridge, None, error, network), lambda *step: steps.append(step[0]))
    assert result.verdict == "undecided"
    assert "budget of 5,000" in result.reason
    assert 0 < q(result.error_lower) <= error < q(result.error_upper)
    assert "cutting into regions" in steps


def test_a_hole_in_the_target_stops_regions_too():
    ridge = Ridge("t + sqrt((t - 1/7)^2 - 1e-30)/10^9", [1, -1, 0])
    with pytest.raises(Exception, match="undefined"):
        Proof(Certificate(ridge, None, 9, KINKS).claim).bound_by_regions()
