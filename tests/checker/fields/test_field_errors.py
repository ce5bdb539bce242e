"""Bounds for field networks, against brute force on whole grids and against PyTorch."""

import json
import pickle
from itertools import product

import numpy as np
import pytest
from flint import fmpq
from sympy import Rational

from symbolic_pcnn import (
    Certificate,
    FieldNetwork,
    PeriodicCNN,
    Ridge,
    check,
    check_in_coq,
    measure,
)
from symbolic_pcnn.checker.bounds import ErrorBounds
from symbolic_pcnn.checker.fields import activations as kinds
from symbolic_pcnn.checker.fields import graph as steps
from symbolic_pcnn.checker.hints import branching, halving, schedule
from symbolic_pcnn.checker.regions import grids, largest_error
from symbolic_pcnn.checker.regions.arithmetic import OutOfRangeError
from symbolic_pcnn.errors import CertificateError, InputError, LimitError, UndecidedError

ACTIVATIONS = [kind() for kind in kinds.ACTIVATIONS.values()]
ACTIVATIONS += [kinds.Relu(fmpq(-1, 3)), kinds.Elu(fmpq(2))]
THREE = ((-1,), (0,), (1,))


def convolution(source, inputs, outputs, offsets, draw):
    weights = draw.normal(0, 0.7, (outputs, inputs, len(offsets)))
    return steps.Convolution(source, offsets, weights, draw.normal(0, 0.4, outputs))


def random_field(seed, first, second, offsets=THREE, channels=1):
    """With skips and a normalization."""
    draw, centre = np.random.default_rng(seed), ((0,) * len(offsets[0]),)
    graph = (
        convolution(0, channels, 3, offsets, draw),
        steps.Normalization(1, (fmpq(2), fmpq(1, 3), fmpq(5, 4))) if seed % 2 else steps.Sum((1,)),
        steps.Pointwise(2, first),
        convolution(3, 3, 2, centre, draw),
        steps.Pointwise(4, second),
        (last := convolution(5, 5, channels, centre, draw))._replace(weights=last.weights[:, :2]),
        steps.Convolution(3, centre, last.weights[:, 2:], np.zeros(channels)),
        steps.Sum((0, 6, 7)),
    )
    return FieldNetwork(steps.FieldGraph((channels, *[4] * len(centre[0])), graph))


def stencil(weights, offsets=THREE):
    step = steps.Convolution(0, offsets, np.array([[weights]], float), np.zeros(1))
    return FieldNetwork(steps.FieldGraph((1, *[8] * len(offsets[0])), (step,)))


NETWORK = random_field(0, kinds.Relu(), kinds.Tanh())


@pytest.mark.parametrize("setting", ["_MANY_AXES", "_MANY_AXES _HARD", "_FEW_AXES"])
@pytest.mark.parametrize("seed", range(len(ACTIVATIONS)))
def test_each_cover_bounds_the_error_on_every_grid(seed, setting, monkeypatch):
    """Boxes, boxes with the closest bounds from the start, and polytopes."""
    for name in setting.split():
        monkeypatch.setattr(schedule, name, 0)
    network = random_field(seed, ACTIVATIONS[seed], ACTIVATIONS[(3 * seed + 1) % 10])
    claim, seen = Certificate("u[1] - u[0]*u[-1]", (-1, 2), 0, network).spec, 0
    for cells in (1, 2, 3):
        u = np.array([*product(np.linspace(-1, 2, 31), repeat=cells)])[:, None]
        wanted = np.roll(u, -1, -1) - u * np.roll(u, 1, -1)
        seen = max(seen, abs(network.evaluate_batch(u) - wanted).max())
    # No point is shown to this search, so nothing but its own bounds keeps it above the goal.
    for factor, is_reached in ((1.02, True), (0.999, False)):
        goal = fmpq(*(seen * factor).as_integer_ratio())
        monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 10**7 if is_reached else 300_000)
        upper = largest_error.RegionSearch(
            claim.flat,
            ErrorBounds(claim).target,
            lambda g=goal: g,
            lambda *_: None,
            lambda *_: None,
        ).upper()
        assert float(upper) >= seen - 1e-12 and (upper <= goal) == is_reached


def test_two_channels_on_two_axes_against_pytorch():
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    first = torch.nn.Conv2d(2, 4, (2, 1), padding=(1, 0), dilation=2, padding_mode="circular")
    norm = torch.nn.BatchNorm2d(4)
    norm.running_var.uniform_(0.3, 2), norm.running_mean.normal_()
    module = torch.nn.Sequential(first, norm, torch.nn.GELU(), torch.nn.Conv2d(4, 2, 1)).eval()
    network = FieldNetwork.from_torch(module, (2, 6, 6))
    error = measure(network, ["u[1,0]*v[0,1]", "v[-1,0]/2"], [(0, 1), (-2, "1/2")])

    def errors(x):
        u, v = x.unbind(-3)
        wanted = torch.stack([u.roll(-1, -2) * v.roll(-1, -1), v.roll(1, -2) / 2], -3)
        return (module.double()(x) - wanted).abs().detach()

    x = torch.rand(300, 2, 5, 3).double().round() * torch.tensor([1, -2.5])[:, None, None]
    x[:, 1] += 0.5
    assert errors(x).max() <= float(error.sup.upper) <= 1.01 * float(error.sup.lower)
    for name, value in error.neighbourhood.items():
        x[(0, "uv".index(name[0]), *json.loads(name[1:]))] = float(value)
    assert errors(x)[0, :, 0, 0].max() >= float(error.sup.lower) - 1e-12


@pytest.mark.parametrize(
    "rule",
    ["u[1,0] - 2u[0,-2]", "u[i+1, j] - 2 u[i][j − 2]", "u1[+1,0] + u - 2*u[0,-2] - u[-0,00]"],
)
def test_a_rule_s_offsets_are_the_network_s(rule):
    assert measure(stencil([1, -2], ((1, 0), (0, -2))), rule).sup.upper == 0


def test_a_rule_may_reach_past_the_receptive_field():
    error = measure(stencil([0, 1, 0]), "u[8]", (0, 3))
    assert (error.sup.lower, set(error.point)) == (3, {0, 3})
    assert list(error.neighbourhood) == ["u[0]", "u[8]"]


def test_another_network_as_the_target():
    other, u = (
        random_field(2, kinds.Silu(), kinds.Relu()),
        np.random.default_rng(0).random((2000, 1, 3)),
    )
    error, gaps = measure(NETWORK, other), NETWORK.evaluate_batch(u) - other.evaluate_batch(u)
    assert 0.8 * error.sup.lower <= abs(gaps).max() <= error.sup.upper
    assert measure(NETWORK, NETWORK).sup.upper == 0
    kinks = [PeriodicCNN([([1], bias)], [1, 1, 0]) for bias in ("1/3", "1/2")]
    error = measure(*kinks)
    assert error.sup.lower * 3 == 1 and not error.certificate.on_every_grid
    assert Certificate.from_json(error.certificate.to_json()).target == kinks[1]


def test_a_head_is_measured_on_its_grid():
    draw, body = np.random.default_rng(0), NETWORK.graph.steps
    head = steps.Mean(5), steps.Dense(9, draw.normal(size=(2, 2)), np.ones(2))
    network = FieldNetwork(steps.FieldGraph((1, 3), body + head))
    error, x = (
        measure(network, ["x1*x3", "x2"]),
        np.array([*product(np.linspace(0, 1, 11), repeat=3)]),
    )
    errors = network.evaluate_batch(x[:, None]) - np.transpose([x[:, 0] * x[:, 2], x[:, 1]])
    assert 0.98 * error.sup.lower <= abs(errors).max() <= error.sup.upper
    assert "every" not in check(error.certificate).reason + error.certificate.to_json()
    ridge = measure(network, [Ridge("t1*t2", "1,0,0; 0,0,1"), "x2"])
    assert ridge.sup.lower <= error.sup.upper and error.sup.lower <= ridge.sup.upper


@pytest.mark.parametrize("seed", [0, 1])
def test_a_certificate_is_stored_whole_and_checked(seed):
    error = measure(random_field(seed, kinds.Elu(fmpq(2)), kinds.Relu()), "sin(u[1])")
    text = error.certificate.to_json()
    assert json.loads(text)["holds_on"] == "every grid"
    assert (
        Certificate.from_json(text)
        == error.certificate
        == pickle.loads(pickle.dumps(error)).certificate
    )
    assert "every grid" in check(Certificate.from_json(text)).reason
    assert check(error.certificate.with_bound(error.sup.lower * 99 / 100)).verdict == "refuted"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"0", "1"]]', '"0", "2"]]'),
        ('"u[1]"', '"u[-1]"'),
        ("[[0], [1]]", "[[0], [2]]"),
        ('"bias": ["0"]', '"bias": ["-1/99"]'),
        ('"tanh"', '"sigmoid"'),
        ('"0", "1"]]', '"0", "1e400"]]'),
        ('"1/4"', '"0.238"'),
    ],
)
def test_a_forged_certificate_is_refuted(old, new):
    graph = (*stencil([0, 1], ((0,), (1,))).graph.steps, steps.Pointwise(1, kinds.Tanh()))
    text = Certificate("u[1]", None, "1/4", FieldNetwork(steps.FieldGraph((1, 8), graph))).to_json()
    text = text.replace('"1/4"', '"0.24"') if "bias" in old else text
    assert check(Certificate.from_json(text)).verdict == "certified"
    assert check(Certificate.from_json(text.replace(old, new))).verdict == "refuted"


@pytest.mark.parametrize("boxes", [True, False], ids=["boxes", "polytopes"])
def test_wrong_hints_prove_nothing_false(boxes, monkeypatch):
    wild, error = np.random.default_rng(0), measure(NETWORK, "u[0]*u[1]")

    def halvings(_, is_open, level):
        return wild.integers(-1, 2, (is_open.sum(), 3))

    def fitted(z, step, values):
        return wild.normal(size=(2, len(step)))

    def cuts(advice, _):
        count, cells = advice._parts.lo.shape
        return (
            wild.integers(-1, cells, count),
            wild.normal(size=count),
            wild.normal(size=(count, 4)),
        )

    monkeypatch.setattr(grids, "fitted", fitted)
    monkeypatch.setattr(halving.BoxAdvice, "halvings", halvings)
    monkeypatch.setattr(branching.Advice, "cuts", cuts)
    for advice in (branching.Advice, halving.BoxAdvice):
        monkeypatch.setattr(advice, "points", lambda *_: ())
    monkeypatch.setattr(schedule, "_MANY_AXES" if boxes else "_FEW_AXES", 0)
    monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 400_000)
    result = check(error.certificate.with_bound(error.sup.lower * 999 / 1000))
    assert result.verdict == "undecided" and result.error_upper >= error.sup.lower


def test_a_spike_beside_a_guard_that_no_plane_bounds():
    """The quotient is lost on large boxes, and so are plain intervals for the second argument."""
    q, spike = "(u^2 - u*v + v^2 + 1/10^6)", "exp(-10^12*((u - 1/70)^2 + (v - 1/90)^2))"
    rule = f"max({q}/{q} - 1 + {spike}, 1/(50 + 3000*sin(v) - 3000*v))"
    zero = steps.Convolution(0, ((0,),), np.zeros((1, 2, 1)), np.zeros(1))
    network = FieldNetwork(steps.FieldGraph((2, 4), (zero,)))
    assert check(Certificate(rule, ("-1/5", "1/5"), "3/5", network)).verdict == "refuted"


@pytest.mark.parametrize("rule", ["atan(10^9 u) + u[1]", "erf(10^6 u) - u + u[1]"])
def test_a_steep_target_is_flat_far_from_its_step(rule, monkeypatch):
    monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 500_000)
    assert measure(stencil([0, 1, 0]), rule, (-1, 1)).sup.lower > 1


@pytest.mark.parametrize(
    ("rule", "function"),
    [
        ("tanh(500 (u[1] - u))", lambda t: np.tanh(500 * t)),
        ("softplus(900 (u[1] - u))/900", lambda t: np.logaddexp(0, 900 * t) / 900),
    ],
)
def test_a_small_target_may_have_huge_parts(rule, function):
    u = np.array([*product(np.linspace(0, 1, 21), repeat=3)])[:, None]
    seen = abs(NETWORK.evaluate_batch(u) - function(np.roll(u, -1, -1) - u)).max()
    assert seen <= measure(NETWORK, rule).sup.upper <= 1.1 * seen


def test_a_huge_target_still_goes_on_in_fractions():
    error = measure(stencil([0, 1, 0]), "exp(200 u)")
    assert 7.1e86 < error.sup.lower < 7.23e86 < error.sup.upper
    with pytest.raises(UndecidedError, match="too large"):
        measure(NETWORK, "exp(200 u)")


def test_one_step_climbs_to_a_peak_inside_the_box(monkeypatch):
    five = tuple((k,) for k in range(5))
    tents = (
        steps.Convolution(0, ((0,),), np.ones((2, 1, 1)), np.array([0, -0.5])),
        steps.Pointwise(1, kinds.Relu()),
        steps.Convolution(2, five, np.array([[[1.0] * 5, [-2.0] * 5]]), np.zeros(1)),
    )
    claim = Certificate("0", None, "2.49", FieldNetwork(steps.FieldGraph((1, 8), tents)))
    monkeypatch.setattr(schedule, "_FEW_AXES", 0)
    monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 20_000)
    assert check(claim).point == (Rational(1, 2),) * 5


def test_parts_that_were_cut_off_outlast_an_overflow(monkeypatch):
    def overflow(*_):
        raise OutOfRangeError

    def keep(search, parts):
        kept.extend(some for some in search._step(parts) if len(some) and not some.is_exact)
        raise UndecidedError("one step is enough")

    kept, network = [], random_field(0, kinds.Relu(), kinds.Relu())
    monkeypatch.setattr(schedule, "_FEW_AXES", 0)
    monkeypatch.setattr(largest_error, "trim", lambda parts, *_: parts[[0]])
    monkeypatch.setattr(largest_error.RegionSearch, "_cut", overflow)
    monkeypatch.setattr(largest_error.RegionSearch, "_grouped", keep)
    with pytest.raises(UndecidedError, match="one step"):
        measure(network, "sin(9u)")
    assert len(kept) == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("every grid", "the network's grid", "holds_on must be"),
        ('"source": 2', '"source": 3', "step 3: the sources"),
        ('"source": 2', '"source": -1', "step 3: the sources"),
        ("[0, 6, 7]", "[]", "step 8: the sources"),
        ("[0, 6, 7]", "[3, 6, 7]", "step 8: the terms"),
        ("[[-1], [0], [1]]", "[[-1], [0]]", "step 1: the weights"),
        ("[[-1], [0], [1]]", "[[-1], [0], [1, 0]]", "step 1: the offsets"),
        ('"weights": [[[', '"weights": [[["1", ', "the weights"),
        ('"tanh"', '"sine"', "must be one of"),
        ('"leak": "0"', '"leak": "2"', "at most 1"),
        ('[["0", "1"]]', '[["0", "1"], ["0", "1"]]', "2 intervals"),
        ('[["0", "1"]]', '[["1", "0"]]', "empty"),
        ('["u[1]"]', '["u[1]", "0"]', "one formula for each output"),
        ("u[1]", "v[1]", "uses v"),
        ("u[1]", "u[01]", "uses u"),
    ],
)
def test_a_broken_file_is_refused(old, new, message):
    text = Certificate("u[1]", None, 1, NETWORK).to_json()
    with pytest.raises(CertificateError, match=message):
        Certificate.from_json(text.replace(old, new))


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("x1", "uses x1"),
        ("u[0,1]", "an offset for each axis"),
        *((rule, "whole offsets") for rule in ("u[0.5]", "u[1-2]", "u^2[1]", "u[1-u]")),
        *((f"u - u{index}", "square brackets") for index in ("{1}", "(-1)", " (1/2)", "_{i+1}")),
        ("u1 - u", "uses u1"),
        ("u[j][i]", "in that order"),
        ("log(u[1])", r"undefined.*u\[1\]"),
        (Ridge("t", [1, 1]), "expected a rule"),
        (stencil([1], ((0, 0),)), "2 axes"),
        (PeriodicCNN([([1], 0)], [1] * 4), "a head"),
    ],
)
def test_a_target_that_does_not_fit_is_named(target, message):
    with pytest.raises(InputError, match=message):
        measure(NETWORK, target)


def test_close_bounds_are_printed_apart():
    error = measure(stencil([0, 1, 0]), "u[0] + 1/3", tolerance="1e-12")
    lower, upper = (Rational(word.strip(">")) for word in repr(error).split()[3::2])
    assert lower <= Rational(1, 3) <= upper <= lower * (1 + Rational(2, 10**12))


def test_polytopes_get_their_turn_against_a_near_copy(monkeypatch):
    """Twin kinks nearly cancel, which only a cut along them shows."""
    networks = []
    for noise in (0, 1e-4):
        draw, moves = np.random.default_rng(0), np.random.default_rng(1)
        first = convolution(0, 1, 6, tuple((k,) for k in range(6)), draw)
        first = first._replace(weights=first.weights + moves.normal(0, noise, first.weights.shape))
        graph = first, steps.Pointwise(1, kinds.Relu()), convolution(2, 6, 1, ((0,),), draw)
        networks.append(FieldNetwork(steps.FieldGraph((1, 8), graph)))
    monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 3_000_000)
    spent = []
    assert measure(*networks, (-1, 1), progress=lambda *step: spent.append(step[1])).sup.upper > 0
    assert spent[-1] < 2_000_000
    monkeypatch.setattr(schedule, "_MANY_AXES", 0)
    with pytest.raises(UndecidedError):
        measure(*networks, (-1, 1))


def test_limits_are_named(monkeypatch):
    with pytest.raises(LimitError, match="300 inputs"):
        measure(stencil([1] * 300, tuple((k,) for k in range(300))), "0")
    with pytest.raises(UndecidedError, match=r"at most .* misses the tolerance of 1e-18:"):
        measure(NETWORK, "u[0]/3", (1, 1), "1e-18")
    monkeypatch.setattr(largest_error, "MAX_REGION_WORK", 30_000)
    with pytest.raises(UndecidedError, match=r"at least .* and at most .* 0.000001: the budget"):
        measure(NETWORK, "sin(9 u[0] u[1])", None, "1e-6")


def test_commands_take_the_certificate_or_refuse_it_by_name(pcnn, tmp_path):
    file, plot = tmp_path / "step.json", tmp_path / "worst.svg"
    Certificate("u[1]", None, 0, NETWORK).save(file)
    assert "u[-1] = " in pcnn("check", file).stdout
    run = pcnn("measure", file, "-u[0]", "--plot", plot, "-o", tmp_path / "out.json", "--json")
    assert json.loads(run.stdout)["neighbourhood"].keys() == {"u[-1]", "u[0]", "u[1]"}
    assert "the worst neighbourhood" in plot.read_text()
    assert pcnn("check", tmp_path / "out.json").exit_code == 0
    assert "at most 0 " in pcnn("measure", file, file).stdout
    assert FieldNetwork.load(file) == NETWORK
    for command, *options in (
        ("check", "--formal"),
        ("check", "--digits", "9"),
        ("export", "-o", tmp_path / "net.onnx"),
        ("measure", "--l2"),
        ("boundary", "--point", "1,1"),
    ):
        run = pcnn(command, file, *options)
        assert run.exit_code == 2 and "a field network" in run.stderr
    for call in (PeriodicCNN.load, lambda path: check_in_coq(Certificate.load(path))):
        with pytest.raises(InputError, match="a field network"):
            call(file)
