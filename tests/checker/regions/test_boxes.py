"""Bounds on boxes: against the network's values, and each term of each bound."""

from itertools import product

import numpy as np
import pytest
from flint import fmpq
from random_networks import layered

from symbolic_pcnn import Certificate, PeriodicCNN, Ridge
from symbolic_pcnn.base.precision import precision
from symbolic_pcnn.checker.fields import activations as kinds
from symbolic_pcnn.checker.hints.branching import cells_at
from symbolic_pcnn.checker.regions.arithmetic import Floats, Fractions, OutOfRangeError
from symbolic_pcnn.checker.regions.box_planes import OnBoxes
from symbolic_pcnn.checker.regions.boxes import Boxes
from symbolic_pcnn.checker.regions.lines import Parabolas
from symbolic_pcnn.checker.regions.network_planes import Prepared
from symbolic_pcnn.checker.regions.squares import Squared, as_forms, greatest_sum, in_squares
from symbolic_pcnn.checker.regions.target_planes import PreparedTarget, TargetPlanes
from symbolic_pcnn.checker.target import Target
from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.formulas.enclosures.patches import Patch

E = 1 / 128
RELU, ONLY = kinds.Relu(), np.array([0])
ACTIVATIONS = [kind() for kind in kinds.ACTIVATIONS.values()]
ACTIVATIONS += [RELU, RELU, kinds.Relu(fmpq(-5, 2)), kinds.Relu(fmpq(1, 5)), kinds.Elu(fmpq(3))]


class Coarse(Floats):
    """With a slack so large that each of its terms can be seen."""

    def slack(self, size):
        return super().slack(size) * 0 + size * E


@pytest.fixture(autouse=True)
def _precision():
    with precision(128):
        yield


def box(middle, radius):
    return Boxes(np.array([middle], float), np.array([radius], float), np.ones((1, 2)), Coarse(0))


def follow(network, boxes, is_bent=False, followed=()):
    return OnBoxes(Prepared(network, boxes.numbers), boxes, is_bent, set(followed))


def close(value):
    return pytest.approx(value, rel=1e-12)


def test_the_halves_of_a_box_fill_it():
    times = np.array([[2, 0, 1], [-3, 0, 0], [0, 3, 1]])
    boxes = Boxes.joined([box([0.5, 0, -0.75], [0.5, 1, 0.25])] * 3)
    boxes.uppers[:, 0] = range(3)
    halves = boxes.halved(times)
    for i, pieces in enumerate(2 ** times.clip(0)):
        own, lo = halves[halves.uppers[:, 0] == i], boxes.middle[i] - boxes.radius[i]
        assert (own.radius * pieces == boxes.radius[i]).all()
        places = (own.middle - own.radius - lo) / (2 * own.radius)
        assert sorted(map(tuple, places.tolist())) == [*product(*map(range, pieces))]


def test_a_box_is_not_halved_past_what_floats_hold():
    boxes = box([1 - 2.0**-45], [2.0**-45]).halved(np.array([[10]]))
    middles, radii = Fractions().array([boxes.middle[:, 0], boxes.radius[:, 0]])
    assert [*(middles + radii)] == [*(middles - radii)[1:], 1]


def test_too_many_pieces_are_refused_and_not_miscounted():
    with pytest.raises(UndecidedError, match="too many pieces"):
        box([0] * 64, [1] * 64).halved(np.ones((1, 64), int))


def test_floats_pay_for_a_sum_over_all_cells_and_a_form():
    for cells, terms in ((1, 11 * 11), (4000, 4000)):
        numbers = Boxes.whole(layered(1, ([[0] * cells], [0] * cells))).numbers
        assert numbers.slack(1.0) >= 4 * terms * 2.0**-53


def test_the_terms_of_a_plane_on_a_box():
    boxes, plane = box([0.5, -0.25], [0.5, 0.25]), np.array([[1.0, -2, 4]])
    assert boxes.greatest(plane, ONLY) == [-1 + 2 + 7 * E]
    assert np.ravel(boxes.span(plane)).tolist() == [-1 - 2 - 7 * E, -1 + 2 + 7 * E]


@pytest.mark.parametrize(
    "rule",
    ["sin(3 t1) - cos(t1 t2)/3", "cos(900 t1) t2", "2 (|t1 - t2| - exp(t2)^2)/7 + sqrt(t1) + pi"],
)
def test_a_target_stays_within_its_radius(rule):
    network = PeriodicCNN([([1], 0)], [0, 0])
    spec = Certificate(Ridge(rule, "1,0; 0,1"), None, 0, network).spec
    target, whole = Target(spec), Boxes.whole(spec.flat)
    boxes = Boxes.joined([whole.halved(np.array([times])) for times in ([0, 0], [2, 1], [1, 4])])
    found = TargetPlanes(PreparedTarget(target, boxes.numbers), boxes).estimate(target.term)
    assert not found.is_lost.any()
    for middle, half, plane, radius in zip(
        *map(Fractions().array, (boxes.middle, boxes.radius, *found[:2])), strict=True
    ):
        for v in product([fmpq(k, 3) for k in range(-3, 4)], repeat=2):
            u = middle + half * v
            value = Patch.at(*(u + 1) / 2).value(target.term)
            assert not value.distance_to(plane[0] + plane[1:] @ u).lo > radius


def random_layers(draw, axes):
    """Four hidden layers, with skips. The third does not read the second."""
    widths, layers = [axes, *draw.integers(1, 5, 4), 2], []
    for j, sources in enumerate([[0], [1], [0, 1], [2, 3], [4, 3, 0]]):
        blocks = {i: draw.normal(size=(widths[i], widths[j + 1])) for i in sources}
        f = ACTIVATIONS[draw.integers(len(ACTIVATIONS))] if j < 4 else None
        layers.append((blocks, draw.normal(0, 0.5, widths[j + 1]), f))
    return layered(axes, *layers)


@pytest.mark.parametrize("seed", range(60))
def test_an_output_less_a_plane_stays_below_its_bound(seed):
    """The plane is the bound's own, so that little but the lines and the squares is left."""
    draw, axes = np.random.default_rng(seed), 1 + seed % 3
    network = random_layers(draw, axes)
    boxes = Boxes.whole(network)
    boxes = Boxes.joined([boxes.halved(np.full((1, axes), times)) for times in range(4)])
    boxes = boxes[draw.permutation(len(boxes))[:30]]
    local = follow(network, boxes, seed % 4 > 0, np.flatnonzero(draw.random(4) < 0.5))
    v = np.array([*product(np.linspace(-1, 1, 60 // axes**2 + 3), repeat=axes)])
    u, owners = boxes.middle[:, None] + boxes.radius[:, None] * v, np.arange(len(boxes))
    values = cells_at(local.layers, u)[-1]
    for output, sign in product((0, 1), (1, -1)):
        cells = owners * 0 + network.size - 2 + output
        planes, squares, _ = local.above(4, owners, cells, owners * 0 + sign)
        for less in (planes * 0, planes):
            seen = (
                sign * values[..., output] - less[:, :1] - np.einsum("kj,kpj->kp", less[:, 1:], u)
            )
            assert (
                seen.max(axis=1) <= local.greatest(planes - less, owners, squares) + 1e-13
            ).all()


def greatest_output(network, **layers):
    local = follow(network, Boxes.whole(network), **layers)
    above = local.above(len(network.layers) - 1, ONLY, ONLY + network.size - 1, ONLY + 1)
    return local.greatest(above.planes, ONLY, above.squares)[0]


def test_squares_cancel_where_lines_do_not():
    network = layered(1, ([[0.25, 0.25]], [0, 0], kinds.Silu()), ([[1], [-1]], [0]))
    assert 0 < greatest_output(network, is_bent=True) < greatest_output(network) / 50


def test_followed_noise_cancels():
    twice = ([[1, 1]], [9, 9], RELU)
    network = layered(1, ([[1]], [0], RELU), twice, ([[1], [-1]], [0], RELU), ([[1]], [0]))
    assert 0 < greatest_output(network, followed=[0]) < 1e-9 < 0.2 < greatest_output(network)


def test_the_slack_of_a_layer():
    # The first state is at most 3 in size, but for slack. The last layer reads it and the axes.
    first = [[2, 0], [-1, 1]], [0, 0], RELU
    network = layered(2, first, ({0: [[1], [-4]], 1: [[-2], [5]]}, [-6], None, "1/8"))
    local = follow(network, box([0, 0], [1, 1]))
    assert local.slacks[0] == 3 * E
    size = local._sizes[1]
    assert local.slacks[1] == close((6 + 5 + 7 * size) * E + 2 / 8 * (1 + 2 + 2 * size))


@pytest.mark.parametrize("followed", [[], [0]])
@pytest.mark.parametrize(("leak", "steepest"), [(0, 1), (-3, 3)])
def test_the_terms_of_a_state(leak, steepest, followed):
    # The cell 2u - 1 has terms of size 3, and lies between -3 and 1.
    network = layered(1, ([[2]], [-1], kinds.Relu(fmpq(leak))), ([[-5]], [0], RELU), ([[1]], [0]))
    local = follow(network, box([0], [1]), followed=followed)
    share = (1 + 3 * E) / (4 + 6 * E)
    slope, gap = leak + (1 - leak) * share, (1 - leak) * share * (3 + 3 * E)
    size = steepest * (3 + 3 * E) + gap
    margin = steepest * 3 * E + size * E
    assert local.lines[0].ravel() == close([slope, gap + margin, leak, -margin])
    assert local._sizes[1] == close(size + margin)
    assert local._planes[1].ravel() == close(
        [gap / 2 - slope, 2 * slope, *[gap / 2] * len(followed)]
    )
    radius = abs(slope) * 3 * E + margin + gap / 2 * (not followed)
    assert local._radii[1] == close(radius)
    assert local._cells(1)[1] == close(5 * radius + local.slacks[1])


def test_a_state_s_size_counts_an_offset_below_zero():
    local = follow(layered(1, ([[0]], [-9], kinds.Tanh()), ([[1]], [0])), box([0], [1]))
    assert local._sizes[1] > (9 + 9 * E + 0.999) * (1 + E) + 9 * E


@pytest.mark.parametrize("bend", [2, -2])
def test_the_terms_of_parabolas_in_squares(bend):
    above, below = np.array([[7, -1, bend], [8, -5, -bend]], float)[..., None, None]
    planes, ones = np.array([1, 0.5])[:, None, None], np.ones((1, 1))
    parabolas = Parabolas(above, below, 3 * ones)
    ys, found = in_squares(parabolas, planes, 1.5 * ones, 4 * ones, 0.25, Coarse(0))
    assert ys.ravel().tolist() == [-2, 0.5] and planes[0] == 1
    wider = max(bend, 0) * 1.5**2 + 2 * 2 * (2 + 4) * (0.25 + (2 + 4) * E) + 5 * E
    assert found.ravel() == close([7, -1 + wider, bend, 8, -5 - wider, -bend])


def test_a_bent_layer_hands_on_all_that_keeps_a_cell_from_its_plane():
    hidden = [([[w]], [b], RELU) for w, b in ((1, 0), (-3, 1), (2, 0))]
    local = follow(layered(1, *hidden, ([[1]], [0])), box([0], [1]), True, [0])
    first, second, _ = local._squared
    assert (first.slope, first.noise) == (0.5, close((1 + E) / 4))
    assert first.margin == close(E + 1.5 * (1 + E) * E)
    planes, radius = local._cells(1)
    apart, reach = radius + abs(planes[2]), radius + abs(planes[1:]).sum(axis=0)
    _, parabolas = local._relaxed(1, planes[0], reach)
    assert second.slope == close((planes[0] + reach) / (2 * reach))
    _, wanted = in_squares(parabolas, planes[:2], apart, reach, local.slacks[1], Coarse(0))
    assert (local.lines[1] - wanted)[:, 1].ravel() == close([second.margin, -second.margin])


def test_the_terms_of_a_form():
    """Three cells in a row, and the last reads the first too. Only the last has a weight."""
    hidden = [(weights, [0], RELU) for weights in ([[1]], [[3]], {0: [[9]], 1: [[-2]], 2: [[5]]})]
    layers, y = Prepared(layered(1, *hidden, ([[1]], [0])), Coarse(0)).layers, np.array([3.0, 4])
    kept = [
        Squared(y[None, :, None], np.array([[slope]]), np.array([[noise]]), margin)
        for slope, noise, margin in ((9, 0.25, 0.125), (-0.5, 2, 0.5), (9, 9, 9))
    ]
    [form] = as_forms(layers, kept, ONLY, dict(enumerate(np.array([0, 0, -7.0])[:, None, None])))
    wanted = -7 * np.outer(y, y)
    for factor, (_, _, noise, margin) in zip((-2 - 5 * 0.5 * 3, 5), kept, strict=False):
        row, t = -14 * factor * y, 2**0.5 * abs(14 * factor) * 5
        wanted += np.outer(row, row) * noise / (2 * t)
        wanted[0, 0] += t * (noise.item() / 2 + 10 * margin)
    assert form == close(wanted)
    tiny = as_forms(layers, kept, ONLY, dict(enumerate(np.full((3, 1, 1), 2.0**-600))))
    assert 2.0**-600 < tiny[0, 0, 0] < 2.0**-400 and np.isfinite(tiny).all()


def test_the_terms_of_a_form_s_bound():
    # In v it is 2 + v1 - 3 (1 + v2)^2 - (v1 - v2)^2 / 2. At the corner (1, -1) that is 1.
    form = -3 * np.outer([1, 0, 1], [1, 0, 1]) - np.outer([0, 1, -1], [0, 1, -1]) / 2
    found = greatest_sum(box([0.5, 0], [0.5, 1]), np.array([[1.0, 2, 0]]), ONLY, form[None])
    assert found == close(1 + 4 + (3 + 1 + 4) * E)


def test_a_form_that_overflows_has_no_bound():
    with np.errstate(all="ignore"), pytest.raises(OutOfRangeError):
        greatest_sum(box([0], [1]), np.zeros((1, 2)), ONLY, np.full((1, 2, 2), np.inf))
