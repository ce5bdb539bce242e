"""The Hermite and Smith normal forms of integer matrices.

FLINT's own routines are quick only when the quotient is close to cyclic. Here the rows are
reduced modulo a multiple of the lattice's index, so entries stay small whatever the quotient.
"""

from __future__ import annotations

import math
from itertools import combinations
from random import Random
from typing import Any

from flint import fmpz, fmpz_mat, fmpz_mod_poly_ctx, nmod_mat

Rows = list[list[Any]]  # Python or FLINT integers.

_PRIME = 2**61 - 1
_NEARLY_CYCLIC = 2**16


def hermite_rows(rows: Rows) -> Rows:
    """The non-zero rows of the Hermite normal form.

    >>> hermite_rows([[2, 4, 1], [4, 2, 2], [6, 6, 3]])
    [[2, 4, 1], [0, 6, 0]]
    """
    rows = [row for row in rows if any(row)]
    if not rows:
        return []
    matrix = fmpz_mat(rows)
    if nmod_mat(matrix, _PRIME).rank() == matrix.ncols():
        return _full_rank_hermite(matrix)
    # The pivot columns determine the others, by the linear map that the echelon form holds.
    echelon, denominator, rank = matrix.rref()
    top = echelon.tolist()[:rank]
    pivots = [next(k for k, entry in enumerate(row) if entry) for row in top]
    square = _full_rank_hermite(fmpz_mat([[row[k] for k in pivots] for row in rows]))
    return (fmpz_mat(square) * fmpz_mat(top) / denominator).tolist()


def smith_diagonal(hermite: Rows) -> list[fmpz]:
    """The invariant factors, from the rows of a Hermite form.

    >>> smith_diagonal([[2, 1, 0], [0, 2, 0], [0, 0, 6]])
    [1, 2, 12]
    """
    rows, diagonal = hermite, []
    while rows:
        # A pivot that divides its row and is alone in its column splits off. Hermite forms of
        # the rest and of its transpose take turns until every pivot has done so.
        columns = list(zip(*rows, strict=True))
        rest = []
        for row in rows:
            k = next(k for k, entry in enumerate(row) if entry)
            if sum(map(bool, columns[k])) == 1 and not any(entry % row[k] for entry in row):
                diagonal.append(row[k])
            else:
                rest.append(row)
        rows = hermite_rows([list(column) for column in zip(*rest, strict=True)])
    diagonal.sort()
    for i, j in combinations(range(diagonal.count(fmpz(1)), len(diagonal)), 2):
        diagonal[i], diagonal[j] = diagonal[i].gcd(diagonal[j]), diagonal[i].lcm(diagonal[j])
    return diagonal


def _full_rank_hermite(matrix: fmpz_mat) -> Rows:
    """The Hermite form of a matrix with independent columns. Chance affects only the time."""
    m, n, random = matrix.nrows(), matrix.ncols(), Random(0)
    if m == n:
        modulus = abs(matrix.det())
        probe = fmpz_mat(n, 2, list(random.randbytes(2 * n)))
        # This denominator divides the largest invariant factor, and mostly equals it.
        solution: Any = matrix.solve(probe)
        if modulus < _NEARLY_CYCLIC * solution.numer_denom()[1]:
            return matrix.hnf().tolist()
    else:
        # The index divides the determinant of any n vectors of the lattice.
        modulus, tries = fmpz(0), 0
        while modulus == 0 or (tries < 2 and modulus > 1):
            mixture = fmpz_mat(n, m, [byte % 3 - 1 for byte in random.randbytes(n * m)])
            modulus, tries = modulus.gcd((mixture * matrix).det()), tries + 1
    return _modular_hermite(matrix.tolist(), int(modulus))


def _modular_hermite(rows: Rows, modulus: int) -> Rows:
    """The Hermite form of the rows together with `modulus` times each unit vector."""
    n = len(rows[0])
    # A row is a polynomial with the first column on top, so that FLINT does the row operations.
    # Any multiple of the modulus will do, and an even one spares FLINT a long primality test.
    ring = fmpz_mod_poly_ctx(2 * modulus)
    basis, pivots = [ring(modulus).left_shift(k) for k in range(n)], [modulus] * n
    for row in rows:
        if max(pivots) == 1:
            break
        vector = ring(row[::-1])
        while (k := vector.degree()) >= 0:
            lead, pivot = int(vector[k]), pivots[k]
            if lead % pivot == 0:
                vector -= basis[k] * (lead // pivot)
                continue
            pivots[k] = common = math.gcd(lead, pivot)
            y = pow(lead // common, -1, pivot // common)
            basis[k], vector = (
                basis[k] * ((common - y * lead) // pivot) + vector * y,
                basis[k] * (lead // common) - vector * (pivot // common),
            )
    hermite = []
    for k in range(n):
        for j in reversed(range(k)):
            if quotient := int(basis[k][j]) // pivots[j]:
                basis[k] -= basis[j] * quotient
        tail = [int(basis[k][j]) for j in reversed(range(k))]
        hermite.append(list(map(fmpz, [0] * (n - 1 - k) + [pivots[k], *tail])))
    return hermite[::-1]
