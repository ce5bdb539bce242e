"""Finds Coq's programs and runs them."""

from __future__ import annotations

import re
import shutil
import subprocess
from pathlib import Path

from symbolic_pcnn.errors import CoqError, MissingExtraError

_LIBRARIES = {"Coquelicot": "coquelicot", "Interval": "interval"}


def require_coq(*libraries: str) -> str:
    """A text that changes whenever Coq or one of its installed libraries does."""
    if shutil.which("coqc") is None or shutil.which("coqdep") is None:
        raise _missing("Coq (coqc and coqdep are not on the path)", libraries)
    installed = Path(run("coqc", "-where").strip()) / "user-contrib"
    stamps = [f"{folder} {folder.stat().st_mtime_ns}" for folder in sorted(installed.glob("*"))]
    return "\n".join([run("coqc", "--version"), *stamps])


def coqc(folder: Path, file: str) -> str:
    """Compiles one file of a folder whose subfolders are the logical names, such as PCNN/."""
    return run("coqc", "-q", "-noglob", "-Q", ".", "", file, folder=folder)


def run(program: str, *arguments: str, folder: Path | None = None) -> str:
    done = subprocess.run(
        [program, *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode == 0:
        return done.stdout
    # Warnings come first, and the error that stopped Coq last.
    message = " ".join(re.split(r"(?m)^(?=File \")", done.stderr)[-1].split())
    for library in _LIBRARIES:
        if re.search(rf"Cannot find a physical path .*\b{library}\b", message):
            raise _missing(f"Coq's library {library}", (library,))
    raise CoqError(message[:2000] or f"{program} stopped with status {done.returncode}")


def _missing(what: str, libraries: tuple[str, ...]) -> MissingExtraError:
    names = [_LIBRARIES[library] for library in dict.fromkeys(("Coquelicot", *libraries))]
    return MissingExtraError(
        f"this needs {what}. On Debian or Ubuntu, run: "
        f"sudo apt-get install coq {' '.join(f'libcoq-{name}' for name in names)}\n"
        f"With opam: opam install coq.8.20.1 {' '.join(f'coq-{name}' for name in names)}"
    )
