"""Decides a certificate from its target, its weights and its claimed bound alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import chain, islice
from typing import NoReturn

import sympy as sp
from flint import arb, fmpq

from symbolic_pcnn.checker import witness
from symbolic_pcnn.checker.affine import affine_stage, on_grid
from symbolic_pcnn.checker.max_min import String, follow_string, starts_string
from symbolic_pcnn.checker.one_form import Graph, follow_one_form
from symbolic_pcnn.checker.several import StringSearch
from symbolic_pcnn.checker.target import Target
from symbolic_pcnn.enclosures.cells import MAX_PRECISION, Cell
from symbolic_pcnn.enclosures.continuity import UndefinedError
from symbolic_pcnn.enclosures.intervals import Interval, absolute, add, round_down
from symbolic_pcnn.enclosures.sup_norm import DistanceSearch, Progress
from symbolic_pcnn.errors import InputError, LimitError, UndecidedError
from symbolic_pcnn.exact import excerpt, to_fmpq
from symbolic_pcnn.networks.certificate import Certificate
from symbolic_pcnn.networks.files import PathLike
from symbolic_pcnn.networks.rational import RationalNetwork
from symbolic_pcnn.precision import precision
from symbolic_pcnn.symbolic.numbers import to_sympy

_TOO_CLOSE = (
    "within the limits on work, the error was shown neither to stay within the bound nor to "
    "pass it; it may be too close to the bound, or the target too rough"
)


class Verdict(str, Enum):
    CERTIFIED = "certified"
    REFUTED = "refuted"
    UNDECIDED = "undecided"

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return repr(self.value)

    def __bool__(self) -> NoReturn:
        raise TypeError('a verdict has no truth value: compare it with "certified"')


@dataclass(frozen=True, repr=False)
class CheckResult:
    """The largest error on the box lies between `error_lower` and `error_upper`.

    Only a certified result has an `error_upper`. Only a refuted one has a `point`, where the
    error is at least `error_lower`.
    """

    verdict: Verdict
    reason: str
    point: tuple[sp.Rational, ...] | None
    error_lower: sp.Rational
    error_upper: sp.Rational | None

    def __bool__(self) -> NoReturn:
        raise TypeError('a result has no truth value: compare its verdict with "certified"')

    def __repr__(self) -> str:
        return f"<{self.verdict}: {self.reason}>"

    def _repr_latex_(self) -> str:
        error, lower = r"\sup |\mathrm{net} - f|", sp.latex(sp.N(self.error_lower, 6))
        upper = (
            "" if self.error_upper is None else rf" \lesssim {sp.latex(sp.N(self.error_upper, 6))}"
        )
        return rf"$\text{{{self.verdict}: }} {lower} \lesssim {error}{upper}$"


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
        return _Check(certificate, progress).run()


class _Check:
    def __init__(self, certificate: Certificate, progress: Progress | None) -> None:
        box = [(to_fmpq(lo), to_fmpq(hi)) for lo, hi in certificate.box]
        self.certificate, self.progress = certificate, progress
        self.target = Target(certificate.target, box)
        self.network = RationalNetwork.of(certificate.network)
        self.bound = to_fmpq(certificate.error_bound)
        self.suspects: list[Sequence[fmpq]] = []
        ends = (end for side in self.target.sides for end in side)
        self.bits = 256 + 2 * max(number.height_bits() for number in (self.bound, *ends))

    def run(self) -> CheckResult:
        try:
            self.target.require_defined()
            lower, upper = self._prove()
        except UndefinedError as error:
            self.suspects += witness.points_near(self.target, error.point)
            return self._refute(str(error))
        except (UndecidedError, LimitError) as error:
            return self._refute(str(error))
        reason = f"the error is at most {excerpt(self.bound)} on the whole box"
        return CheckResult(Verdict.CERTIFIED, reason, None, to_sympy(lower), to_sympy(upper))

    def _prove(self) -> tuple[fmpq, fmpq]:
        """Bounds on the largest error, both within the claim. Raises if there are none."""
        obstacles = []
        for follow in self._readings():
            try:
                shape = follow()
            except UndecidedError as error:
                obstacles.append(f"the network cannot be followed: {error}")
                continue
            try:
                return (
                    self._bound_graph(shape)
                    if isinstance(shape, Graph)
                    else self._bound_string(shape)
                )
            except UndecidedError as error:
                obstacles.insert(0, str(error))
        raise UndecidedError(obstacles[0])

    def _readings(self) -> Iterator[Callable[[], Graph | String]]:
        """The ways to read the network, the likelier first."""
        cells, layers = affine_stage(self.network, self.target.box)
        readout, (form, *others) = self.network.readout, self.target.forms

        def graph() -> Graph:
            return follow_one_form(cells, layers, readout, form, self.bits, self.progress)

        if not others:
            yield lambda: graph().along(form)
        if len(readout) > 2 and starts_string(cells):
            yield lambda: follow_string(cells, layers, readout, self.bits, self.progress)
        if others:
            yield lambda: String.of_line(graph())

    def _bound_graph(self, graph: Graph) -> tuple[fmpq, fmpq]:
        self._require_room(graph.slack)
        slack = -on_grid(-graph.slack, self.bits)
        # Past `bound + slack` the network itself is past the bound.
        search = DistanceSearch(self.target.term, tolerance=2 * slack, bound=self.bound - slack)
        search.run(graph.pieces, self.progress)
        if search.upper <= self.bound - slack:
            return max(search.lower - slack, fmpq(0)), search.upper + slack
        if search.place is not None:
            self.suspects.append(witness.preimage(self.target, [search.place]))
        raise UndecidedError(_TOO_CLOSE)

    def _bound_string(self, string: String) -> tuple[fmpq, fmpq]:
        # A proof that cannot succeed may take minutes to give up, so look at some points first.
        for x in islice(witness.sampled_points(self.target, self.certificate.network), 2):
            if self._error_at(x) > self.bound:
                self.suspects.append(x)
                raise UndecidedError(_TOO_CLOSE)
        with precision(self.bits // 2):
            search = StringSearch(self.target, string, self.bound)
            self._require_room(search.slack)
            search.run(self.progress)
        self.suspects.append(witness.preimage(self.target, search.place))
        if search.upper <= self.bound:
            return self._error_at(self.suspects[-1]), search.upper
        raise UndecidedError(_TOO_CLOSE)

    def _require_room(self, slack: fmpq) -> None:
        if slack > self.bound:
            raise UndecidedError(
                "the network is known as a function of the target's variables only to within "
                f"{arb(slack).str(3, radius=False)}, which is more than the claimed bound"
            )

    def _refute(self, obstacle: str) -> CheckResult:
        """Evaluates the layers exactly at each suspect point, whatever suggested it."""
        lower, sampled = fmpq(0), witness.sampled_points(self.target, self.certificate.network)
        for x in chain(self.suspects, sampled):
            error = self._error_at(x)
            if error > self.bound and all(
                lo <= a <= hi for a, (lo, hi) in zip(x, self.target.box, strict=True)
            ):
                reason = f"at a point of the box the error is more than {excerpt(self.bound)}"
                return CheckResult(
                    Verdict.REFUTED, reason, tuple(map(to_sympy, x)), to_sympy(error), None
                )
            lower = max(lower, error)
        return CheckResult(Verdict.UNDECIDED, obstacle, None, to_sympy(lower), None)

    def _error_at(self, x: Sequence[fmpq]) -> fmpq:
        """A lower bound on the error at x, or 0 if the target is not shown to be defined there."""
        output, t = self.network.evaluate(x), self.target.variables_at(x)
        for bits in (self.bits, 4 * self.bits, MAX_PRECISION // 4):
            with precision(bits):
                if (point := Cell.at(*t)).fault(self.target.term):
                    return fmpq(0)
                error = absolute(add(point.value(self.target.term), Interval(-output, -output)))
                lower = max(round_down(error.lo), fmpq(0))
            if lower > self.bound or error.hi <= self.bound:
                break
        return lower
