"""The output of `pcnn check` and `pcnn measure`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from textwrap import fill, indent
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbolic_pcnn.base.exact import bound_decimal, rational_text
from symbolic_pcnn.base.terminal import out, print_json
from symbolic_pcnn.cli.rows import bound_text, exact_data, point_text

if TYPE_CHECKING:
    from symbolic_pcnn.formulas.symbolic.enclosure import Enclosure
    from symbolic_pcnn.networks.certificate import Certificate
    from symbolic_pcnn.networks.certification.formal import FormalResult
    from symbolic_pcnn.networks.certification.measure import ErrorNorms
    from symbolic_pcnn.networks.certification.numeric import NumericRun
    from symbolic_pcnn.networks.certification.results import CheckResult

_COLOURS = {"certified": "green", "refuted": "red", "undecided": "yellow"}


def check_data(
    certificate: Certificate,
    result: CheckResult,
    run: NumericRun | None,
    proof: FormalResult | None,
) -> dict[str, Any]:
    return {
        "verdict": str(result.verdict),
        "reason": result.reason,
        "error_bound": exact_data(certificate.error_bound),
        "error_lower": exact_data(result.error_lower),
        "error_upper": exact_data(result.error_upper),
        "point": exact_data(result.point),
        **_facts(certificate, result.point),
        "mpmath": run
        and {
            "digits": run.digits,
            "points": run.points,
            "largest_error": str(run.largest_error),
            "rounding": str(run.rounding),
            "within_bound": run.is_within_bound,
        },
        **({} if proof is None else {"coq": asdict(proof)}),
    }


def print_check(
    certificate: Certificate,
    result: CheckResult,
    run: NumericRun | None,
    proof: FormalResult | None,
) -> None:
    out.print(f"{result.verdict}: {result.reason}", style=_COLOURS[result.verdict], soft_wrap=True)
    _print_parts(certificate)
    _row("claimed", rational_text(certificate.error_bound))
    error = f"at least {bound_text(result.error_lower, up=False)}"
    if result.error_upper is not None:
        error += f", at most {bound_text(result.error_upper, up=True)}"
    _row("error", error)
    if result.point:
        _print_point(certificate, result.point)
    if run:
        side = "within" if run.is_within_bound else "PAST"
        _row("mpmath", f"{run.digits} digits at {run.points} points (evidence, not proof)")
        _row("", f"largest error {run.largest_error!s}, {side} the bound")
        _row("", f"differs from exact evaluation by at most {run.rounding!s}")
    if proof is not None:
        _print_proof(proof)


def _print_proof(proof: FormalResult) -> None:
    if not proof.proved:
        _row("Coq", f"not proved: {proof.reason}")
        return
    _row("Coq", "proved `claim net`, where")
    out.print(indent(f"\n{proof.statement}\n", "    "), soft_wrap=True)
    _row("axioms", "by module:")
    for module, names in groupby(proof.axioms, lambda name: name.rpartition(".")[0]):
        listed = f"{module}: {', '.join(name.rpartition('.')[2] for name in names)}"
        out.print(fill(listed, out.width, initial_indent=" " * 4, subsequent_indent=" " * 6))


def show_measure(
    error: ErrorNorms, l2: Enclosure | None, output: Path | None, plot: Path | None, json: bool
) -> None:
    certificate, norms = error.certificate, {"sup": error.sup, "l2": l2}
    files = {"output": output, "plot": plot}
    if json:
        print_json(
            {
                **{
                    k: e and {"lower": exact_data(e.lower), "upper": exact_data(e.upper)}
                    for k, e in norms.items()
                },
                "point": exact_data(error.point),
                "tolerance": exact_data(error.tolerance),
                **_facts(certificate, error.point),
                **{key: path and str(path) for key, path in files.items()},
            }
        )
        return
    claim = f"the error is at most {bound_decimal(error.sup.upper, up=True)} {certificate.scope}"
    out.print(f"certified: {claim}", style=_COLOURS["certified"], soft_wrap=True)
    _print_parts(certificate)
    for label, norm in norms.items():
        if norm:
            lower, upper = bound_decimal(norm.lower, up=False), bound_decimal(norm.upper, up=True)
            _row(label, f"at least {lower}, at most {upper}")
    _print_point(certificate, error.point)
    for path in filter(None, files.values()):
        _row("wrote", str(path))


def _facts(certificate: Certificate, point: Sequence[sp.Rational] | None) -> dict[str, Any]:
    facts = {key: getattr(certificate.network, key, None) for key in ("width", "depth")}
    if certificate.version == 1:
        return facts
    named = point and dict(zip(certificate.inputs, map(exact_data, point), strict=True))
    return facts | {"every_grid": certificate.on_every_grid, "neighbourhood": named}


def _print_parts(certificate: Certificate) -> None:
    targets, network = certificate.described()
    for target in targets:
        _row("target", target)
    _row("network", network)
    if certificate.on_every_grid:
        _row("box", ", ".join(f"[{lo}, {hi}]" for lo, hi in exact_data(certificate.box)))


def _print_point(certificate: Certificate, point: Sequence[sp.Rational]) -> None:
    pairs = map(" = ".join, zip(certificate.inputs, map(_number, point), strict=True))
    _row("point", ", ".join(pairs) if certificate.on_every_grid else point_text(point))


def _number(value: sp.Rational) -> str:
    """A decimal, if that is exact."""
    text = bound_decimal(value, up=True)
    return text if text == bound_decimal(value, up=False) else rational_text(value)


def _row(label: str, text: str) -> None:
    out.print(f"  {label:<9} {text}", soft_wrap=True)
