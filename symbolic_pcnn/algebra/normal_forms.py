"""The Hermite and Smith normal forms of integer matrices."""

from __future__ import annotations

from flint import fmpz, fmpz_mat

Rows = list[list[fmpz]]


def hermite_rows(rows: Rows) -> Rows:
    """The non-zero rows of the Hermite normal form."""
    return [row for row in fmpz_mat(rows).hnf().tolist() if any(row)] if rows else []


def smith_diagonal(hermite: Rows) -> list[fmpz]:
    """The invariant factors of a matrix in Hermite form."""
    form = fmpz_mat(hermite).snf()
    return [form[k, k] for k in range(len(hermite))]
