"""`pcnn report`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from symbolic_pcnn.cli.command import Command, Json
from symbolic_pcnn.cli.proofs import Digits, Formal, Strict, Targets
from symbolic_pcnn.errors import InputError

commands = typer.Typer()


@commands.command(cls=Command, short_help="Write the verdicts and proofs as one HTML file.")
def report(
    targets: Targets = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Ends in .html.")
    ] = Path("report.html"),
    formal: Formal = False,
    strict: Strict = False,
    digits: Digits = 50,
    json: Json = False,
) -> None:
    """Verify as `pcnn verify` does, and write the outcome as one HTML file that works offline.

    Exits with 1 if a verdict is not the one that its script expects, or a script raises. The
    report is written then too, and says so at the top.

    \b
    Examples:
      pcnn report -o report.html
      pcnn report theorem-3.2.6 -o tent.html
      pcnn report my_proofs/ -o mine.html
    """
    from symbolic_pcnn.files import require_writable, write_whole
    from symbolic_pcnn.prover import verify
    from symbolic_pcnn.report import claims, claims_json, terminal, wording
    from symbolic_pcnn.report.html.page import report_page

    require_writable(output)
    if output.suffix.lower() not in (".html", ".htm"):  # Nor can a slip overwrite a script.
        raise InputError(f"cannot write {output}: a report is HTML, so end the name in .html")
    destination = output.resolve()  # A script may change the working directory.
    with terminal.progress_bar() as progress:
        run = verify(*targets or [], digits=digits, progress=progress, formal=formal, strict=strict)
        progress("writing the report", 0, 1)
        write_whole(destination, report_page(run))
    if json:
        terminal.print_json({**claims_json.run_data(run), "output": str(output)})
    else:
        for line in [*wording.summary(run), f"Wrote {output}"]:
            terminal.out.print(line, soft_wrap=True)
    claims.print_problems(run)
    if run.problems:
        raise typer.Exit(1)
