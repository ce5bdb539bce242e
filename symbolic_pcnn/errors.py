"""Everything this package raises on purpose. Catch `PcnnError` to catch it all."""


class PcnnError(Exception):
    """The base class. The message is written for the user."""


class InputError(PcnnError, ValueError):
    """An argument or a file cannot be used as given."""


class ParseError(InputError):
    """Text is not a formula or a list, or it has two readings."""


class LimitError(InputError):
    """The input, or the work that it asks for, is past a stated limit."""


class DomainError(InputError):
    """A profile is undefined, not real or discontinuous where it is needed."""


class CertificateError(InputError):
    """A file is not a certificate that this version can read."""


class SingularError(PcnnError, ZeroDivisionError):
    """A circulant has no inverse."""


class UndecidedError(PcnnError):
    """The question is well posed, but the exact methods here cannot settle it."""


class BuildError(PcnnError):
    """No network within the tolerance was found and certified."""


class MissingExtraError(PcnnError, ImportError):
    """An optional dependency is not installed."""


class ProofError(PcnnError):
    """A proof script is malformed, as opposed to holding a step that fails."""


class CoqError(PcnnError):
    """Coq does not accept a file."""
