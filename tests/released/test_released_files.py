"""What users stored with a released version opens, whole. See make_files.py for the contents."""

import pickle
import runpy
from pathlib import Path

import pytest
import sympy as sp

import symbolic_pcnn as pcnn

FILES = Path(__file__).parent / "files"
MADE = runpy.run_path(str(Path(__file__).with_name("make_files.py")))
# These are compared below by what they hold, since a later version may find a better answer.
RECORDS = {"certified", "refuted", "measurement", "result", "enclosure", "lower_bound"}
NOT_COMPARABLE = {"arrays", "torch_module", "error", "integral", "integral_norm"}
SETS = {"support", "undescribed_support", "ridge_support"}


def stored(name):
    return pickle.loads((FILES / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", MADE["CERTIFICATES"])
def test_a_certificate_still_holds(name):
    certificate = pcnn.Certificate.load(FILES / f"{name}.json")
    assert pcnn.check(certificate).verdict == "certified"
    assert pcnn.Certificate.from_json(certificate.to_json()) == certificate


@pytest.mark.parametrize("name", sorted(MADE["VALUES"].keys() - RECORDS - NOT_COMPARABLE - SETS))
def test_a_pickle_equals_the_value_made_today(name):
    assert stored(name) == MADE["VALUES"][name]()


def test_pickled_values_still_work():
    assert stored("profile").coefficient(0) == sp.Rational(1, 4)
    assert stored("profile_in_own_symbol").as_expr() == sp.Symbol("x", positive=True) ** 2
    assert stored("ridge").coefficient([1, 2, 0]) == sp.S.Half
    assert pcnn.check(stored("certificate")).verdict == "certified"
    assert stored("arrays").evaluate([0.75, 0, 0]) == 0.25
    assert str(stored("error")) == "too long"


def test_pickled_integrals_and_supports_still_answer():
    assert abs(sp.N(stored("integral_norm"), 20) - sp.sqrt(sp.pi / 8) * sp.erf(2**0.5)) < 1e-14
    assert abs(sp.N(stored("integral") - MADE["VALUES"]["integral"](), 20)) < 1e-15
    assert [m for m in range(4) if m in stored("support")] == [0, 1, 3]
    assert 1 in stored("undescribed_support")
    assert (3, 6) in stored("ridge_support")


def test_pickled_records_keep_their_contents():
    assert (stored("enclosure").lower, stored("enclosure").upper) == (4, 4)
    assert stored("lower_bound").bound == sp.Rational(1, 32)
    assert stored("certified").verdict == "certified"
    assert stored("refuted").verdict == "refuted"
    assert (stored("measurement").dtype, stored("measurement").within_bound) == ("float64", True)
    result = stored("result")
    assert (result.id, result.verdict, len(result.steps)) == ("mine", "proved", 3)
    for name in RECORDS:
        record = stored(name)
        assert repr(pickle.loads(pickle.dumps(record))) == repr(record)


def test_a_pickled_torch_module_still_runs():
    torch = pytest.importorskip("torch")
    assert stored("torch_module")(torch.tensor([0.75, 0.0, 0.0])).item() == 0.25
