"""The network in fixed point against exact values, and each term of its rounding error."""

import random
from itertools import product

import pytest
from flint import fmpq

from symbolic_pcnn import PeriodicCNN, measure
from symbolic_pcnn.checker.affine import norm
from symbolic_pcnn.checker.regions.fixed_point import (
    BITS,
    FixedPointNetwork,
    OutOfRangeError,
    error_of_sum,
    fixed,
    relu_line,
)
from symbolic_pcnn.checker.regions.polytope import Budget, Polytope, Row

UNIT = fmpq(1, 2**BITS)


def miss(network, x, row, vertex):
    """How far the row's affine part is from the network, beyond its noise."""
    size = len(vertex.exact)
    value = network.rational.evaluate([vertex.value(a) for a in x])
    return abs(value - vertex.value(row.truncate(size))) - norm(row.right_shift(size))


@pytest.mark.parametrize("lowest", [-20, 0], ids=["kinked", "affine"])
@pytest.mark.parametrize("seed", range(8))
def test_values_stay_within_the_noise(seed, lowest):
    source, d = random.Random(seed), 2 + seed % 3

    def numbers(count):
        return [fmpq(source.randint(lowest, 30), 23) for _ in range(count)]

    network = PeriodicCNN([(numbers(3), [-b / 3 for b in numbers(d)]) for _ in range(5)], [1] * d)
    polytope, x = Polytope.of_box([(fmpq(1, 7), fmpq(4, 3))] * d, Budget(10**9))
    whole, known = FixedPointNetwork(network.rational, x), {}
    for _ in range(12):
        try:
            row, cuts, known = whole.on(polytope, known)
        except OutOfRangeError:  # Every cell of the last layer is dead.
            assert not network.rational.evaluate([polytope.vertices[0].value(a) for a in x])
            break
        assert len(row) == d + 1 + len(cuts)
        assert all(miss(network, x, row, vertex) <= 0 for vertex in polytope.vertices)
        plane = Row([source.randint(-9, 9) for _ in range(d + 1)])
        if polytope.signs(plane) == {-1, 1}:
            polytope = source.choice(polytope.cut(plane))


def test_the_line_of_a_relu_covers_both_ends():
    for lo, hi in product([-1000, -7, -1, 0, 2], [3, 4, 1001]):
        slope, radius = relu_line(lo, hi)
        assert all(0 <= 64 * max(z, 0) - slope * z <= 2 * radius for z in (lo, max(lo, 0), hi))


@pytest.mark.parametrize(
    ("weight", "entries", "error"),
    [
        pytest.param(fmpq(100), [0], 1000, id="the rows' error"),
        pytest.param(UNIT * 99 / 100, [2**60], 0, id="the weight"),
        pytest.param(UNIT * 99 / 100, [0], 2**60, id="the weight, on the rows' error"),
        pytest.param(1 - UNIT, [1] * 50, 0, id="the entries"),
        pytest.param(1 - UNIT / 100, [1, 2**50 - 2], 0, id="the bias and the shift"),
    ],
)
def test_each_term_of_the_rounding_error(weight, entries, error):
    added = fmpq(99, 100)  # In units, so it is rounded to 0.
    true = weight * (sum(entries) + error) + added
    rounded = sum(fixed(weight) * entry >> BITS for entry in entries)
    assert true - rounded <= error_of_sum([fixed(weight)], [0], sum(entries), error, len(entries))


def test_a_rounded_box_is_paid_for():
    network = PeriodicCNN([([1000], 0)], [1, 0])
    cube, x = Polytope.of_box([(UNIT * 99 / 50, UNIT * 99 / 25 + 1)] * 2, Budget(10**9))
    row, _, _ = FixedPointNetwork(network.rational, x).on(cube, {})
    assert all(miss(network, x, row, vertex) <= 0 for vertex in cube.vertices)


@pytest.mark.parametrize(
    ("tap", "bias", "value"),
    [
        (1000, -1, UNIT * 99 / 100),
        (-1000, -1, UNIT * 99 / 100),
        (UNIT * 99 / 100, -1, fmpq(1000)),
        (0, -1 - UNIT / 2, fmpq(1)),
    ],
)
def test_the_bounds_on_a_cell_pay_for_rounding(tap, bias, value):
    network = PeriodicCNN([([tap], bias)], [1, 1])
    cube, x = Polytope.of_box([(fmpq(0), fmpq(1)), (value, value)], Budget(10**9))
    lo, hi = FixedPointNetwork(network.rational, x).on(cube, {})[2][1]
    assert lo * UNIT <= tap * value - bias <= hi * UNIT


def test_noise_counts_towards_the_range():
    network = PeriodicCNN([([1], 0), ([1], 0), ([5], 0)], [fmpq(1, 100), 0])
    cube, x = Polytope.of_box([(fmpq(-1000), fmpq(1000))] * 2, Budget(10**9))
    with pytest.raises(OutOfRangeError):
        FixedPointNetwork(network.rational, x).on(cube, {})


@pytest.mark.parametrize(("tap", "bias"), [(10**5, 0), (1, -(10**5)), (fmpq(1, 10**20), 0)])
def test_values_out_of_range_are_left_to_fractions(tap, bias):
    network = PeriodicCNN([([tap], bias)], [1, 0])
    cube, x = Polytope.of_box([(fmpq(0), fmpq(1))] * 2, Budget(10**9))
    with pytest.raises(OutOfRangeError):
        FixedPointNetwork(network.rational, x).on(cube, {})
    error = measure(network, "0").sup
    assert error.lower <= network([1, 0]) <= error.upper
