from math import comb

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from sympy.polys.matrices import DomainMatrix

from symbolic_pcnn import Circulant, factorize
from symbolic_pcnn.errors import InputError, LimitError, SingularError, UndecidedError

a, b, c = sp.symbols("a b c")
GOLDEN = (1 + sp.sqrt(5)) / 2

taps = st.lists(st.sampled_from([0, 1, 1, -1, 2, sp.Rational(-3, 4)]), min_size=1, max_size=14)
sizes = st.integers(1, 12)


def dense(w, d):
    return sp.Matrix(d, d, lambda i, j: sum(t for k, t in enumerate(w) if (i - k - j) % d == 0))


def floats(matrix):
    return np.array(matrix.evalf().tolist(), dtype=complex)


@given(taps, sizes)
def test_rational_circulants_agree_with_dense_matrices(w, d):
    circulant, matrix = Circulant(w, d), dense(w, d)
    exact = DomainMatrix.from_Matrix(matrix).to_field()
    assert circulant.as_matrix() == matrix
    assert circulant.det() == exact.domain.to_sympy(exact.det())
    assert circulant.rank() == exact.rank() == d - circulant.eigenvalues().count(0)
    if exact.rank() == d:
        assert circulant.inverse().as_matrix() * matrix == sp.eye(d)
    else:
        with pytest.raises(SingularError):
            circulant.inverse()


@given(taps, taps, sizes)
def test_products_agree_with_dense_matrices(w, v, d):
    circulant, matrix = Circulant(w, d), dense(w, d)
    block = sp.Matrix(d, 2, lambda i, j: i * i - j * a)
    vector = block[:, 0]
    assert (circulant @ Circulant(v, d)).as_matrix() == matrix * dense(v, d)
    assert circulant @ block == circulant @ block.tolist() == matrix * block
    assert circulant @ list(vector) == tuple(matrix * vector)
    assert block.T @ circulant == block.T * matrix
    assert np.array(list(vector), dtype=int) @ circulant == tuple(vector.T * matrix)


@pytest.mark.parametrize("d", [1, 2, 5, 6, 7, 8])
def test_the_diagonalization_follows_the_paper(d):
    w = [3, -1, sp.sqrt(2), 0, 5]
    fourier, diagonal = map(floats, Circulant(w, d).diagonalize())
    matrix = floats(dense(w, d))
    assert np.allclose(np.diag(diagonal), np.fft.fft(matrix[:, 0]))
    assert np.allclose(fourier @ diagonal @ fourier.conj().T / d, matrix)


@pytest.mark.parametrize(
    ("w", "d", "rank"),
    [
        ([1, sp.sqrt(2), 1], 8, 6),
        ([1, sp.sqrt(2) + sp.Rational(1, 10**1500), 1], 8, 8),
        ([1, GOLDEN, 1], 5, 3),
        ([1, -2 * sp.cos(2 * sp.pi / 7), 1], 7, 5),
        ([sp.sqrt(2) + sp.sqrt(3), -sp.sqrt(5 + 2 * sp.sqrt(6))], 3, 2),
        ([1, sp.I], 4, 3),
        ([sp.pi, sp.pi], 4, 3),
        ([sp.pi, sp.E], 4, 4),
        ([a, a * GOLDEN, a], 5, 3),
        ([a, b - a, -b], 5, 4),
        ([1 / a, 1 / (a + 1), -(2 * a + 1) / (a**2 + a)], 3, 2),
        ([sp.Symbol("n", integer=True), sp.sqrt(2)], 3, 3),
        ([11 * a, -12], 3, 3),
    ],
)
def test_rank_and_zero_eigenvalues_are_exact(w, d, rank):
    circulant = Circulant(w, d)
    assert circulant.rank() == rank == d - circulant.eigenvalues().count(0)
    assert (circulant.det() == 0) == (rank < d)


@pytest.mark.parametrize(
    "w",
    [
        [a, b, c],
        [a, sp.sqrt(2), 1 / b],
        [sp.cbrt(2), sp.sqrt(3), 1],
        [sp.sin(a), 2, sp.pi],
        [2 * sp.I, 1],
        [sp.sqrt(p) for p in (2, 3, 5, 7, 11, 13)],
        factorize([3, 1, 0, 0, 1]).factors[0].taps,
    ],
)
@pytest.mark.parametrize("d", [3, 4])
def test_other_taps_agree_with_dense_matrices(w, d):
    circulant, point = Circulant(w, d), {a: 5, b: -2, c: sp.Rational(1, 3)}
    matrix = floats(dense(w, d).subs(point))
    assert np.isclose(complex(circulant.det().subs(point)), np.linalg.det(matrix))
    assert np.allclose(floats(circulant.inverse().as_matrix().subs(point)) @ matrix, np.eye(d))


@pytest.mark.parametrize("w", [[a, b, c], [1, sp.sqrt(2), sp.sqrt(3)]])
def test_a_product_with_the_inverse_is_plainly_the_identity(w):
    assert Circulant(w, 4) @ Circulant(w, 4).inverse() == Circulant([1], 4)


def test_an_identity_between_functions_is_not_guessed():
    with pytest.raises(UndecidedError):
        Circulant([sp.sin(a) ** 2, sp.cos(a) ** 2 - 1], 3).rank()


@pytest.mark.parametrize("d", [5, 6, 18, 29, 30])
def test_the_binomial_circulant_is_singular_when_six_divides_its_size(d):
    circulant = Circulant([comb(d, k) for k in range(d)], d)
    assert circulant.rank() == (d if d % 6 else d - 2)
    assert (circulant.det() == 0) == (d % 6 == 0)


@pytest.mark.parametrize("d", [96, 101, 1024])
def test_geometric_taps_have_a_known_determinant(d):
    ratio = sp.Rational(-1, 1) if d == 1024 else sp.Rational(2, 3)
    assert Circulant([ratio**k for k in range(d)], d).det() == (1 - ratio**d) ** (d - 1)
    assert Circulant([2, 1], d).det() == 2**d - (-1) ** d


def test_bad_arguments_are_refused():
    for d in (0, -1, 2.0, "3"):
        with pytest.raises(InputError):
            Circulant([1], d)
    for other in ([1, 2], Circulant([1], 4), sp.eye(2)):
        with pytest.raises(InputError, match="size 3"):
            Circulant([1, 2], 3) @ other


@pytest.mark.parametrize(
    "work",
    [
        lambda: Circulant([1], 10**9),
        lambda: Circulant([10**5000, 1], 10_000).det(),
        lambda: Circulant([10**50, 1], 10_000).inverse(),
        lambda: Circulant([1, 2], 10_000).as_matrix(),
        lambda: Circulant([a, 1], 10_000).det(),
        lambda: Circulant([(a + b + c) ** 1000, 1], 2).det(),
        lambda: Circulant(sp.symbols("w:30"), 30).det(),
    ],
)
def test_work_past_a_limit_is_refused(work):
    with pytest.raises(LimitError):
        work()
