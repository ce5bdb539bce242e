"""What `pcnn build` and `pcnn export` print."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING

from symbolic_pcnn.exact import rational_text
from symbolic_pcnn.networks.certificate import Certificate
from symbolic_pcnn.report.terminal import err, out, print_json

if TYPE_CHECKING:
    from symbolic_pcnn.exchange.export import Measurement


def show_build(certificate: Certificate, file: Path | None, plot: Path | None, json: bool) -> None:
    network, bound = certificate.network, rational_text(certificate.error_bound)
    profile = certificate.target.profile.text
    if json:
        print_json(
            {
                "verdict": "certified",
                "profile": profile,
                "error_bound": bound,
                "width": network.width,
                "s": network.s,
                "depth": network.depth,
                "output": file and str(file),
                "plot": plot and str(plot),
            }
        )
        return
    out.print(f"certified: the error is at most {bound} on the whole box", soft_wrap=True)
    _rows(
        profile=profile,
        variable=_variable_note(certificate),
        network=f"width {network.width}, s = {network.s}, depth {network.depth:,}",
        file=file or "none; give -o FILE to keep the certificate",
        plot=plot,
    )


def show_export(certificate: Certificate, file: Path, seen: Measurement, json: bool) -> None:
    bound = rational_text(certificate.error_bound)
    if json:
        fields = {key: None if value == math.inf else value for key, value in vars(seen).items()}
        print_json({"output": str(file), "error_bound": bound, **fields})
    else:
        out.print(f"wrote {file} in {seen.dtype}", soft_wrap=True)
        _rows(
            deviation=f"{seen.deviation:.3g} from exact arithmetic, at {seen.points} sample points",
            error=f"{seen.exact_error:.3g} in exact arithmetic, at the same points",
            bound=f"{bound}, claimed for exact arithmetic only",
        )
    if not seen.within_bound:
        err.print(f"warning: {_breach(certificate, seen)}")


def _variable_note(certificate: Certificate) -> str | None:
    """Whoever types ωt or kx may have meant a product."""
    name = certificate.target.names[0]
    return f"{name}, read as one name" if len(name) > 1 and name.isalpha() else None


def _breach(certificate: Certificate, seen: Measurement) -> str:
    if seen.exact_error > certificate.error_bound:
        return "the network misses the claimed bound even in exact arithmetic; run pcnn check"
    advice = "; try --dtype float64" if seen.dtype == "float32" else ""
    return f"in {seen.dtype}, error plus deviation breaks the tolerance{advice}"


def _rows(**rows: object) -> None:
    for name, value in rows.items():
        if value:
            out.print(f"  {name:<10} {value}", soft_wrap=True)
