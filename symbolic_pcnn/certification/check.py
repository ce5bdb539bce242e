"""`check`: the checker's proof, and where there is none, guesses for it to refute the claim at."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from flint import fmpq

from symbolic_pcnn.certification import witness
from symbolic_pcnn.certification.results import CheckResult, CheckVerdict
from symbolic_pcnn.checker.proof import Proof
from symbolic_pcnn.enclosures.domain import UndefinedError
from symbolic_pcnn.enclosures.search import Progress, no_progress
from symbolic_pcnn.errors import InputError, LimitError, UndecidedError
from symbolic_pcnn.exact import excerpt
from symbolic_pcnn.files import PathLike
from symbolic_pcnn.networks.certificate import Certificate
from symbolic_pcnn.precision import precision
from symbolic_pcnn.symbolic.numbers import to_sympy


def check(certificate: Certificate | PathLike, progress: Progress | None = None) -> CheckResult:
    """Proves the claimed bound on the whole box, refutes it at a point, or says why it cannot.

    >>> from symbolic_pcnn import PeriodicCNN, Ridge
    >>> net, target = PeriodicCNN([([1], 0)], readout=[1, 0]), Ridge("t**2", [1, 0])
    >>> check(Certificate(target, (0, 1), "1/4", net))
    <certified: the error is at most 1/4 on the whole box>
    >>> result = check(Certificate(target, (0, 1), "1/5", net))
    >>> result.verdict, result.point, result.error_lower
    ('refuted', (1/2, 1/2), 1/4)
    """
    if not isinstance(certificate, Certificate):
        if not isinstance(certificate, str) and not hasattr(certificate, "__fspath__"):
            raise InputError(f"expected a certificate or its path, got {excerpt(certificate)}")
        certificate = Certificate.load(certificate)
    with precision(128):
        return _decide(Proof(certificate.claim, progress or no_progress))


def _decide(proof: Proof) -> CheckResult:
    target, bound = proof.target, proof.claim.bound
    sampled = witness.sampled_points(target, proof.claim.network)
    # In several variables a proof that cannot succeed is slow to give up, so look first.
    if len(target.forms) > 1 and (x := _first_past_bound(proof, islice(sampled, 2))):
        return _refuted(proof, x)
    try:
        upper = proof.error_bound()
    except (UndefinedError, UndecidedError, LimitError) as error:
        near = witness.points_near(target, error.point) if isinstance(error, UndefinedError) else ()
        if x := _first_past_bound(proof, chain(_suspects(proof), near, sampled)):
            return _refuted(proof, x)
        return CheckResult(CheckVerdict.UNDECIDED, str(error), None, to_sympy(proof.lower), None)
    if not proof.lower:
        _first_past_bound(proof, _suspects(proof))
    reason = f"the error is at most {excerpt(bound)} on the whole box"
    return CheckResult(CheckVerdict.CERTIFIED, reason, None, to_sympy(proof.lower), to_sympy(upper))


def _suspects(proof: Proof) -> Iterable[Sequence[fmpq]]:
    return (witness.preimage(proof.target, t) for t in proof.places)


def _first_past_bound(proof: Proof, points: Iterable[Sequence[fmpq]]) -> Sequence[fmpq] | None:
    for x in points:
        error = proof.error_at(x)
        if error > proof.claim.bound:
            proof.lower = error
            return x
        proof.lower = max(proof.lower, error)
    return None


def _refuted(proof: Proof, x: Sequence[fmpq]) -> CheckResult:
    reason = f"at a point of the box the error is more than {excerpt(proof.claim.bound)}"
    point = tuple(map(to_sympy, x))
    return CheckResult(CheckVerdict.REFUTED, reason, point, to_sympy(proof.lower), None)
