"""Opens a certificate's file, and says which file is at fault."""

from __future__ import annotations

from pathlib import Path

from symbolic_pcnn.checker import reader
from symbolic_pcnn.checker.claim import ErrorClaim
from symbolic_pcnn.errors import CertificateError, InputError, LimitError
from symbolic_pcnn.files import PathLike
from symbolic_pcnn.parsing.reader import parse_formula
from symbolic_pcnn.symbolic.writing import as_stored
from symbolic_pcnn.terms.formula import Formula

MAX_FILE_BYTES = 200_000_000


def holds_weights_only(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".onnx", ".npz", ".pt", ".pth")


def claim_in_text(text: str) -> ErrorClaim:
    try:
        return reader.read_claim(text, _read_profile)
    except LimitError:
        raise
    except InputError as error:
        raise CertificateError(str(error)) from None


def _read_profile(text: str) -> Formula:
    try:
        return as_stored(parse_formula(text))
    except InputError as error:
        raise type(error)(f"target.profile: {error}") from None


def claim_in_file(path: PathLike) -> ErrorClaim:
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise LimitError(f"the file is past the limit of {MAX_FILE_BYTES:,} bytes")
        return claim_in_text(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise CertificateError(f"{path}: {error.strerror}") from None
    except (UnicodeDecodeError, InputError) as error:
        if holds_weights_only(path):
            raise CertificateError(
                f"{path} holds a network, but no target and no bound. "
                "`pcnn measure` takes it, and its -o writes a certificate"
            ) from None
        if isinstance(error, UnicodeDecodeError):
            raise CertificateError(f"{path}: a certificate is JSON text in UTF-8") from None
        raise type(error)(f"{path}: {error}") from None
