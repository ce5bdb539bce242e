"""Our own Coq development, under the logical name PCNN."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the proofs inside the package, a checkout beside it.
PROOFS = _PACKAGE / "proofs" if (_PACKAGE / "proofs").is_dir() else _PACKAGE.parent / "proofs"
FORMAL = PROOFS / "formal"


def sources() -> dict[str, Path]:
    """Each file by its place in a workspace."""
    return {f"PCNN/{path.relative_to(FORMAL).as_posix()}": path for path in FORMAL.rglob("*.v")}


def project_files() -> list[str]:
    """The places of the files that prove the paper's claims."""
    lines = (FORMAL / "_CoqProject").read_text(encoding="utf-8").splitlines()
    listed = [line.strip() for line in lines if not line.lstrip().startswith("#")]
    return [f"PCNN/{name}" for name in listed if name.endswith(".v")]
