"""Factors, circulants and lattices as JSON data, and that data as text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from itertools import groupby, product
from typing import Any

import sympy as sp

from symbolic_pcnn.algebra.circulant import Circulant
from symbolic_pcnn.algebra.factorization import Factorization
from symbolic_pcnn.algebra.filter import Filter
from symbolic_pcnn.algebra.lattice import Lattice
from symbolic_pcnn.algebra.real_factors import RootTap
from symbolic_pcnn.base.exact import bound_decimal
from symbolic_pcnn.base.terminal import out
from symbolic_pcnn.cli.rows import print_wrapped
from symbolic_pcnn.errors import LimitError
from symbolic_pcnn.formulas.symbolic.numbers import expr_text

Data = dict[str, Any]

_LABEL_WIDTH = 19


def factorization_data(result: Factorization, digits: int) -> Data:
    factors = [
        {
            "taps": [None if tap.has(RootTap) else expr_text(tap) for tap in exact.taps],
            "rounded": [
                expr_text(tap) if tap.is_Rational else _decimal(near)
                for tap, near in zip(exact.taps, rounded.taps, strict=True)
            ],
        }
        for exact, rounded in zip(result.factors, result.rounded(digits), strict=True)
    ]
    return {
        "degree": result.filter.degree,
        "s": result.s,
        "real_roots": result.real_root_count,
        "digits": digits,
        "factors": factors,
    }


def print_factorization(data: Data) -> None:
    _row("degree", [str(data["degree"])])
    _row("real roots", [str(data["real_roots"])])
    _row("factors", [f"{len(data['factors'])}, of degree at most {data['s']}"])
    for number, factor in enumerate(data["factors"], 1):
        label = f"w{number}"
        if None not in factor["taps"]:
            _row(f"{label} =", factor["taps"], width=8)
            label = " " * len(label)
        if factor["rounded"] != factor["taps"]:
            _row(f"{label} ≈", factor["rounded"], width=8)
    if any(factor["rounded"] != factor["taps"] for factor in data["factors"]):
        out.print(f"The rounded factors multiply back to at least {data['digits']} digits.")


def circulant_data(
    matrix: Circulant, with_inverse: bool, with_eigenvalues: bool, may_skip: bool
) -> Data:
    """If it `may_skip`, a determinant or a rank past its limit is left out and is no error."""
    rows, columns = matrix._shape
    data = {"d": matrix.d, "taps": texts(matrix.filter.taps), "det": None, "rank": None}
    if not matrix.filter._is_plain:
        data |= {"shape": [rows, columns], "channels": matrix.filter.channels}
    try:
        data["rank"] = matrix.rank()
        data["det"] = expr_text(matrix.det()) if rows == columns else None
    except LimitError as error:
        if not may_skip:
            raise
        data["skipped"] = str(error)
    if with_inverse:
        data["inverse"] = (
            texts(matrix.inverse().column) if matrix.rank() == rows == columns else None
        )
    if with_eigenvalues:
        data["eigenvalues"] = texts(matrix.eigenvalues())
    return data


def norm_data(matrix: Circulant, w: Filter) -> Data:
    norms = {"norm": matrix.norm(), "norm_over_all_grids": w.norm()}
    return {
        key: {"lower": expr_text(n.lower), "upper": expr_text(n.upper)} for key, n in norms.items()
    }


def print_circulant(data: Data) -> None:
    rows, columns = data.get("shape", [data["d"]] * 2)
    grid = data["d"] if isinstance(data["d"], tuple) else (data["d"],)
    _row("size", [f"{rows} × {columns}"])
    if "shape" in data:
        _row("grid", [" × ".join(map(str, grid))])
        _row("channels", ["{1} in, {0} out".format(*data["channels"])])
    for k, line in enumerate(data["taps"] if len(grid) > 1 else [data["taps"]]):
        _row("" if k else "taps", list(map(_bracketed, line)))
    absent = (
        f"left out: {data['skipped']}" if "skipped" in data else "none: the matrix is not square"
    )
    _row("determinant", [data["det"] or absent])
    _row("rank", [absent if data["rank"] is None else str(data["rank"])])
    if data.get("inverse"):
        for k in range(0, len(data["inverse"]), grid[-1]):
            _row(
                "" if k else "inverse's taps",
                list(map(_bracketed, data["inverse"][k:][: grid[-1]])),
            )
    elif "inverse" in data:
        _row("inverse's taps", ["none: the matrix is singular" if rows == columns else absent])
    for ell, value in zip(product(*map(range, grid)), data.get("eigenvalues", ()), strict=False):
        _row(f"eigenvalue {','.join(map(str, ell))}", [value])
    if "singular_values" in data:
        _row("singular values", data["singular_values"])
    for key, label in (("norm", "norm"), ("norm_over_all_grids", "over all grids")):
        if key in data:
            lower = bound_decimal(data[key]["lower"], up=False, digits=9)
            upper = bound_decimal(data[key]["upper"], up=True, digits=9)
            _row(label, [f"from {lower} to {upper}"])
    if "plot" in data:
        _row("plot", [data["plot"]])
    offered = {"inverse": rows == columns, "eigenvalues": data.get("channels", (1, 1)) == (1, 1)}
    if omitted := [
        f"--{name}" for name, is_there in offered.items() if is_there and name not in data
    ]:
        out.print(f"For more, add {' or '.join(omitted)}.")


def lattice_data(lattice: Lattice, vectors: Iterable[Sequence[sp.Expr]]) -> Data:
    return {
        "dimension": lattice.dimension,
        "rank": lattice.rank,
        "invariant_factors": texts(lattice.invariant_factors),
        "basis": [texts(row) for row in lattice.basis],
        "vectors": [
            {
                "vector": texts(vector),
                "member": vector in lattice,
                "coordinates": texts(lattice.coordinates(vector)),
                "order": expr_text(lattice.order(vector)),
                "separating_point": texts(lattice.separating_point(vector)),
            }
            for vector in vectors
        ],
    }


def print_lattice(data: Data) -> None:
    _row("rank", [f"{data['rank']} in Z^{data['dimension']}"])
    _row("invariant factors", data["invariant_factors"] or ["none"])
    cyclic = [f"Z/{n}" for n in data["invariant_factors"] if n != "1"]
    free = ["Z"] * (data["dimension"] - data["rank"])
    powers = [_power(group, len(list(copies))) for group, copies in groupby(cyclic + free)]
    _row("quotient", powers or ["trivial"], separator=" ×")
    for number, row in enumerate(data["basis"], 1):
        _row(f"basis vector {number}", row)
    for answer in data["vectors"]:
        out.print()
        _row("vector", answer["vector"])
        _row("in the lattice", ["yes" if answer["member"] else "no"])
        if answer["member"]:
            _row("coordinates", answer["coordinates"] or ["none"])
        else:
            _row("order", ["infinite" if answer["order"] == "oo" else answer["order"]])
            _row("separating point", answer["separating_point"])


def _power(group: str, count: int) -> str:
    if count == 1:
        return group
    return f"Z^{count}" if group == "Z" else f"({group})^{count}"


def texts(values: Any) -> Any:
    """Numbers as text, in lists for tuples and for the rows of a matrix."""
    if values is None or getattr(values, "is_Matrix", False):
        return None if values is None else texts(values.tolist())
    return list(map(texts, values)) if isinstance(values, Sequence) else expr_text(values)


def _bracketed(item: Any) -> str:
    return item if isinstance(item, str) else f"[{', '.join(map(_bracketed, item))}]"


def _decimal(number: sp.Rational) -> str:
    """A fraction whose decimal expansion ends, with all its digits."""
    exact = Context(prec=number.p.bit_length() + number.q.bit_length())
    return format(exact.divide(Decimal(number.p), Decimal(number.q)).normalize(exact), "g")


def _row(label: str, items: list[str], width: int = _LABEL_WIDTH, separator: str = ",") -> None:
    print_wrapped(label, [*(item + separator for item in items[:-1]), *items[-1:]], width)
