import json
import pickle
from functools import cache

import pytest
import sympy as sp
from flint import ctx

from symbolic_pcnn import Certificate, PeriodicCNN, Ridge, build, check, folding_network
from symbolic_pcnn.checker import curve
from symbolic_pcnn.errors import InputError

R = sp.Rational
TENT = PeriodicCNN(
    [([2, 1, 1], 0), (["3/4", "-1/4", "-1/4"], [0, 1, 1]), ([1, 1, 1], [0, "1/2", 1])], [1, -2, 0]
)
FIRST = PeriodicCNN([([1], 0)], [1, 0])  # x1, on the unit square
# The chords of y^2 at 0, 1, 2, lowered by 1/8, for y = x1 + x2.
CHORDS = PeriodicCNN([([1, 1], [0, 9, 9]), ([1, 1], [0, 1, -1])], [1, 2, "-1/8"])


def verdict(profile, direction, bound, network, box=None):
    """The verdict, after holding a refutation against SymPy's own evaluation."""
    target = Ridge(profile, direction)
    certificate = Certificate(target, box, bound, network)
    result = check(certificate)
    if result.verdict == "refuted":
        assert all(lo <= x <= hi for x, (lo, hi) in zip(result.point, certificate.box, strict=True))
        x = sp.symbols(f"x1:{network.width + 1}", real=True)
        error = target.as_expr().subs(dict(zip(x, result.point, strict=True))) - network(
            result.point
        )
        assert sp.N(abs(error) - certificate.error_bound, 30, maxn=500) > 0
        assert result.error_lower > certificate.error_bound
    return result.verdict


@cache
def built():
    return build(Ridge("sin(3t)", [1, 2, 0]), tolerance="1e-2")


@pytest.mark.parametrize(
    ("profile", "direction", "error", "network"),
    [
        ("t^2", [1, 0, 1], R(1, 8), CHORDS),
        ("t^2/4", [-2, 0, -2], R(1, 8), CHORDS),
        ("sqrt(t)", [1, 0], R(1, 4), FIRST),
        ("t + 1/3 - sqrt(|t - 2/7|)/3", [1, 0], R(1, 3), FIRST),
        ("t + 1/3 - (t^2 - 1/2)^2", [1, 0], R(1, 3), FIRST),
        ("t + sin(5t)", [1, 0], 1, FIRST),
        ("t + floor(t)/5", [1, 0], R(1, 5), FIRST),
        ("0", [0, 0], 1, FIRST),
        *(
            ("t^2", [1] + [0] * (d - 1), R(1, 4 ** (m + 1)), folding_network(d, m))
            for d, m in [(4, 0), (4, 3), (7, 5)]
        ),
    ],
)
def test_the_true_error_certifies_and_a_hair_less_is_refuted(profile, direction, error, network):
    assert verdict(profile, direction, error, network) == "certified"
    assert verdict(profile, direction, error - R(1, 10**12), network) == "refuted"


def test_error_zero():
    assert verdict("min(t, 1 - t)", [1, 0, 0], 0, TENT) == "certified"
    assert verdict("1/2 - |t - 1/2|", [1, 0, 0], 0, TENT) == "certified"
    assert verdict("min(t, 1 - t, 1/2 - 1e-30)", [1, 0, 0], 0, TENT) == "refuted"


def test_cells_that_depend_on_other_forms_do_no_harm_unless_read():
    layers = [([1], "1/2"), ([1, 1], [9, 9, 0]), ([1], 0)]
    kinks = PeriodicCNN([([1], "1/2"), ([2], [0, 9, 9]), ([1, 1], 0)], [0, 1, 0])
    assert verdict("|t - 1/2| + t - 1/2", [1, 0, 0], 0, kinks) == "certified"
    assert verdict("max(t - 1/2, 0)", [0, 1, 0], "1/4", PeriodicCNN(layers, [0, 0, 1])) == "refuted"


def test_a_form_that_is_assembled_after_other_cells_are_killed():
    network = PeriodicCNN([([1], [0, 0, 9, 9]), ([1, 2], [9, 1, 9, 9])], [0, 1, 0, 0])
    assert verdict("max(t - 1, 0)", [2, 1, 0, 0], 0, network) == "certified"


def test_two_kinks_in_two_forms_are_decided():
    network = PeriodicCNN([([1], "1/2")], [1, -1, 0])
    assert verdict("t", [1, -1, 0], "0.49", network) == "refuted"
    assert verdict("t", [1, -1, 0], "1/2", network) == "certified"


@pytest.mark.parametrize("d", [2, 3, 8])
def test_built_networks_on_boxes_that_are_not_cubes(d):
    box = [(-1, 2), ("1/3", "1/3"), *[(5, "11/2")] * (d - 2)]
    certificate = build(Ridge("sqrt(|t|)", [1, 3, *range(d - 2)][:d]), box=box, tolerance="1e-3")
    result = check(certificate)
    assert result.verdict == "certified"
    assert 0 < result.error_lower <= result.error_upper <= R(1, 1000)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("network", "layers", 0, "taps", 1), "2.01"),
        (("network", "layers", 5, "taps", 1), "1"),
        (("network", "layers", 9, "bias"), {"fill": "0", "at": {}}),
        (("network", "readout", 0), "1.01"),
        (("network", "readout", 2), "0"),
        (("target", "box", 1, 1), "1.2"),
        (("target", "box", 0, 0), "-0.1"),
        (("target", "directions", 0), ["2", "1", "0"]),
        (("target", "directions", 0, 2), "1/100"),
        (("target", "profile"), "sin(3t) + exp(-(10^9 (t - sqrt(2)))^2)/10"),
        (("target", "profile"), "sin(3t) + 10^-30/(t - 5/7)"),
        (("target", "profile"), "sin(3t) + 10^-30/(t^2 - 2)"),
        (("error_bound",), "0.009"),
    ],
    ids=str,
)
def test_forgeries_are_refuted(path, value):
    data = holder = json.loads(built().to_json())
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    forged = Certificate.from_json(json.dumps(data))
    claim = forged.target.profile, forged.target.directions, forged.error_bound
    assert verdict(*claim, forged.network, forged.box) == "refuted"


@pytest.mark.parametrize(
    "extra", ["sqrt((t - 5/7)^2 - 1e-50)/10^9", "Piecewise((0, t < 1), (1e-9, t > 1))"]
)
def test_a_target_with_a_hole_is_never_certified(extra):
    honest = built()
    forged = Certificate(Ridge(f"sin(3t) + {extra}", [1, 2, 0]), None, "1/10", honest.network)
    result = check(forged)
    assert result.verdict == "undecided"
    assert "undefined at t = " in result.reason


def test_too_many_pieces_is_undecided(monkeypatch):
    monkeypatch.setattr(curve, "MAX_CURVE_WORK", 1000)
    monkeypatch.setattr("symbolic_pcnn.checker.regions.largest_error.MAX_REGION_WORK", 1000)
    result = check(Certificate(Ridge("t^2", [1, 0, 0, 0]), None, 1, folding_network(4, 30)))
    assert result.verdict == "undecided"
    assert "too many pieces" in result.reason


def test_results_are_values_without_a_truth_value():
    before = ctx.prec
    result = check(built())
    assert ctx.prec == before
    assert {pickle.loads(pickle.dumps(result))} == {result}
    for value in (result, result.verdict):
        with pytest.raises(TypeError):
            bool(value)
    with pytest.raises(InputError, match="expected a certificate"):
        check(FIRST)


def test_command(pcnn, tmp_path):
    path = tmp_path / "net.json"
    built().save(path)
    run = pcnn("check", path, "--digits", 30, "--json")
    data = json.loads(run.stdout)
    assert (run.exit_code, data["verdict"], data["mpmath"]["within_bound"]) == (
        0,
        "certified",
        True,
    )
    assert 0.005 < float(data["mpmath"]["largest_error"]) <= R(data["error_upper"])

    Certificate(Ridge("t^2", [1, 0]), None, "1/5", FIRST).save(path)
    run = pcnn("check", path, "--digits", 20)
    assert run.exit_code == 1
    assert all(text in run.stdout for text in ("refuted", "x = (1/2, 1/2)", "PAST the bound"))

    too_long = json.loads(built().to_json())
    too_long["network"]["layers"][0]["taps"] += ["1"]
    for text in (json.dumps(too_long), "{"):
        path.write_text(text)
        assert pcnn("check", path).exit_code == 2
