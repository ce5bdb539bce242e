"""How a term behaves at distance h from the end of a piece, where it may have a cusp or a pole."""

from __future__ import annotations

from typing import NamedTuple

from flint import arb, fmpq

from symbolic_pcnn.enclosures.balls import taylor_coefficients
from symbolic_pcnn.enclosures.cells import Cell
from symbolic_pcnn.enclosures.intervals import RANGES, Interval, is_finite
from symbolic_pcnn.terms.term import Term, apply

_MAX_ZERO_ORDER = 12
_LOG_ORDER = fmpq(1, 64)  # A logarithm is bounded by a multiple of h^-_LOG_ORDER.
_ZERO = fmpq(0)


class Germ(NamedTuple):
    """The term is h^order times a number in `factor`, for all h in (0, width)."""

    order: fmpq
    factor: Interval

    @property
    def is_bounded(self) -> bool:
        return all(map(is_finite, self.factor))


class End:
    def __init__(self, width: fmpq) -> None:
        self._cell = Cell([(_ZERO, width)])
        self._germs: dict[Term, Germ] = {}

    def germ(self, term: Term) -> Germ:
        term = self._cell.branch(term)
        if term not in self._germs:
            germ = self._analytic(term) or self._composed(term)
            self._germs[term] = germ if germ.is_bounded else Germ(_ZERO, self._cell.range(term))
        return self._germs[term]

    def is_defined(self, term: Term) -> bool:
        """Whether the term is proved to have a real value for all h in (0, width)."""
        if self._cell.fault(term) is None:
            return True
        if term.has_switch or not term.args:
            return False
        signs = self.germ(term.args[0]).factor.signs()
        holds = {
            "pow": term.op == "pow" and (term.value >= 0 or 0 not in signs),
            "asin": False,
            **dict.fromkeys(("power", "log", "xlogx"), signs == {1}),
        }
        return holds.get(term.op, True) and all(map(self.is_defined, term.args))

    def _analytic(self, term: Term) -> Germ | None:
        """Taylor's theorem, from the first derivative that is not exactly zero at the end."""
        series = taylor_coefficients(term, self._cell.sides[0].ball(), _MAX_ZERO_ORDER + 1)
        if series is None:
            return None
        order, derivative = 0, term
        while order < _MAX_ZERO_ORDER and Cell.at(_ZERO).signs(derivative) == {0}:
            order, derivative = order + 1, derivative.derivative()
        return Germ(fmpq(order), Interval(series[order].lower(), series[order].upper()))

    def _composed(self, term: Term) -> Germ:
        if term.op == "xlogx":
            return self.germ(term.args[0] * apply("log", term.args[0]))
        germs = [self.germ(arg) for arg in term.args]
        factors = [germ.factor for germ in germs]
        if term.op == "mul":
            return Germ(germs[0].order + germs[1].order, RANGES["mul"](*factors))
        if term.op == "add":
            order = min(germ.order for germ in germs)
            return Germ(order, RANGES["add"](*(self._lowered(germ, order) for germ in germs)))
        if term.op == "pow":
            return Germ(germs[0].order * term.value, RANGES["pow"](factors[0], term.value))
        if term.op == "abs":
            return Germ(germs[0].order, RANGES["abs"](factors[0]))
        if term.op == "power" and term.args[1].op == "number":
            return Germ(germs[0].order * term.args[1].value, RANGES["power"](*factors))
        if term.op == "log" and germs[0].order:
            # log(h^a · x) = a·log h + log x, and h^ε·log h lies in [-1/ε, 0] for h < 1.
            reach = -germs[0].order / _LOG_ORDER
            rest = self._lowered(Germ(_ZERO, RANGES["log"](factors[0])), -_LOG_ORDER)
            return Germ(-_LOG_ORDER, RANGES["add"](Interval(*sorted((_ZERO, reach))), rest))
        if germs and all(germ.order >= 0 for germ in germs):
            return Germ(_ZERO, RANGES[term.op](*(self._lowered(germ, _ZERO) for germ in germs)))
        return Germ(_ZERO, self._cell.range(term))

    def _lowered(self, germ: Germ, order: fmpq) -> Interval:
        """The factor that goes with a lower order."""
        if order == germ.order:
            return germ.factor
        reach = arb(self._cell.sides[0].hi) ** arb(germ.order - order)
        return RANGES["mul"](germ.factor, Interval(_ZERO, reach.upper()))
