"""Circulants and filters with complex taps, against NumPy's dense linear algebra."""

import json
import random

import numpy as np
import pytest

from symbolic_pcnn import Circulant, Filter, Lattice, PeriodicCNN, Ridge, factorize
from symbolic_pcnn.errors import InputError, SingularError


def numbers(values):
    return [complex(value) for value in values]


@pytest.mark.parametrize("d", [2, 3, 4, 5, 8])
def test_a_complex_circulant_agrees_with_its_dense_matrix(d):
    rng = random.Random(d)
    for taps in ([1, 1j], [rng.choice([1, -1, 1j, 0.5 - 2j, 0]) for _ in range(d - 1)] + [1j]):
        column = np.array(taps + [0] * (d - len(taps)))
        dense, matrix = np.array([np.roll(column, k) for k in range(d)]).T, Circulant(taps, d)
        assert matrix == Circulant(str(column), d)
        assert matrix.rank() == np.linalg.matrix_rank(dense)
        assert complex(matrix.det()) == pytest.approx(np.linalg.det(dense))
        assert numbers(matrix.eigenvalues()) == pytest.approx(np.fft.fft(column))
        assert matrix.eigenvalues().count(0) == d - matrix.rank()
        if matrix.rank() == d:
            assert numbers(matrix.inverse().column) == pytest.approx(np.linalg.inv(dense)[:, 0])
        else:
            with pytest.raises(SingularError):
                matrix.inverse()


def test_complex_filters_multiply():
    assert Filter("1, 1j") * Filter([1, -1j]) == Filter([1, 0, 1])
    assert 1j * Filter("1j, 2") == Filter("-1, 2I")


def test_the_command_reads_complex_taps(pcnn):
    found = json.loads(pcnn("circulant", "1,1j", "--d", 4, "--json").stdout)
    assert (found["rank"], found["det"], found["inverse"]) == (3, "0", None)


def test_what_must_be_real_refuses_a_complex_number():
    for make in (factorize, Lattice, lambda row: Ridge("t", row), lambda w: PeriodicCNN([], w)):
        with pytest.raises(InputError):
            make("1, 2, 1j")
