"""A plane near the target on each of several parts, with a bound on the distance between them.

Each operation is a weighted sum of its arguments, plus a remainder between two bounds.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from symbolic_pcnn.checker.fields.activations import WAVES
from symbolic_pcnn.checker.hints import cuts
from symbolic_pcnn.checker.hints.halving import ByAxes
from symbolic_pcnn.checker.regions.arithmetic import Arithmetic, Array, fraction, norm
from symbolic_pcnn.checker.regions.boxes import Boxes
from symbolic_pcnn.checker.regions.grids import Grid
from symbolic_pcnn.checker.regions.lines import relu_chord
from symbolic_pcnn.checker.regions.parts import Parts, as_planes
from symbolic_pcnn.checker.target import Target
from symbolic_pcnn.formulas.enclosures.intervals import hull, is_finite, round_down, round_up
from symbolic_pcnn.formulas.enclosures.patches import Patch, Sides
from symbolic_pcnn.formulas.enclosures.taylor import taylor_range
from symbolic_pcnn.formulas.terms.term import Term, apply, deep_parts, variable

_HUGE = (
    2**180
)  # Past it a part is lost in floats, as the exp in tanh(99 t) is. Intervals take over.
_MOST_SUMS = 100  # In one step. `Floats` pays for that many terms.

Line = tuple[fmpq, fmpq, fmpq] | None  # A slope, and bounds on what is left. None if infinite.


class Estimate(NamedTuple):
    """`|term - plane| <= radius` wherever the term is defined, on each part that is not lost."""

    plane: Array
    radius: Array
    is_lost: Array
    blame: Any  # Which cut would help most. Nothing rests on it.


class Span(NamedTuple):
    """A term lies between lo and hi, and within the radius of the plane, unless it is lost."""

    lo: Array
    hi: Array
    plane: Array
    radius: Array


class PreparedTarget:
    """A target in one arithmetic, and what a search works out once for all of its parts."""

    def __init__(self, target: Target, numbers: Arithmetic) -> None:
        self.t = np.array(as_planes(target.forms, target.box))
        self.whole, self._numbers = Patch(target.sides, closed=True), numbers
        self.zero = numbers.array(self.t[0] * 0)
        self.deep_parts = dict.fromkeys(part for term in target.terms for part in deep_parts(term))
        self.grids = {name: Grid(f, pieces=12) for name, f in WAVES.items()}
        self.lines: dict[object, Array] = {}  # Arb's answers.
        self.has_overflowed = False
        self._sums: dict[Term, tuple[Array, list[tuple[Array, Term]]]] = {}

    def as_sum(self, term: Term) -> tuple[Array, list[tuple[Array, Term]]]:
        """A plane, and weighted terms that are not sums. Each number is rounded once."""
        if term not in self._sums:
            plane, weighted, pending, room = self.t[0] * 0, [], [(fmpq(1), term)], _MOST_SUMS
            while pending:
                weight, part = pending.pop()
                if part.op == "variable":
                    plane += weight * self.t[part.value]
                elif part.op == "number":
                    plane[0] += weight * part.value
                elif part is term or (_is_sum(part) and room and part not in self.deep_parts):
                    pending += [(weight * factor, arg) for factor, arg in _summands(part)]
                    room -= 1
                elif weight:  # A product with 0 only marks where the term is undefined.
                    weighted.append((self._numbers.array([weight]), part))
            self._sums[term] = self._numbers.array(plane), weighted
        return self._sums[term]


class TargetPlanes:
    def __init__(self, target: PreparedTarget, parts: Boxes | Parts) -> None:
        self._target, self._parts, self._numbers = target, parts, parts.numbers
        self._cuts: Any = ByAxes if parts.are_boxes else cuts
        self._zero = self._numbers.array(np.zeros(len(parts)))
        self._nowhere = np.zeros(len(parts), bool)
        self._estimates: dict[Term, Estimate] = {}
        self._spans: dict[Term, Span] = {}
        for part in target.deep_parts:
            self.estimate(part)

    def estimate(self, term: Term) -> Estimate:
        if term not in self._estimates:
            found = self._follow(term)
            self._estimates[term] = self._enclosed(term, found) if found.is_lost.any() else found
        return self._estimates[term]

    def _span(self, term: Term) -> Span:
        """It says nothing where the term is lost, so a caller must pass that on."""
        if term not in self._spans:
            plane, radius, *_ = self.estimate(term)
            lo, hi = self._parts.span(plane)
            wider = radius + self._numbers.slack(abs(lo) + abs(hi) + radius)
            self._spans[term] = Span(lo - wider, hi + wider, plane, radius)
        return self._spans[term]

    def _follow(self, term: Term) -> Estimate:
        op, args = term.op, term.args
        if op in ("variable", "number") or (_is_sum(term) and not term.is_constant):
            plane, weighted = self._target.as_sum(term)
            return self._sum([(weight, self.estimate(a)) for weight, a in weighted], plane=plane)
        if term.is_constant or (op == "power" and not args[1].is_constant):
            return self._sum([], is_lost=~self._nowhere)
        if op == "mul":
            return self._product(*args)
        if op == "pow" and term.value == 2:
            return self._square(args[0])
        if op in ("abs", "max"):
            return self._maximum(args[0], -args[0] if op == "abs" else args[1])
        if op == "where":
            return self._choice(*args)
        if op in self._target.grids and self._parts.are_boxes:
            return self._on_grid(self._target.grids[op], args[0])
        return self._bent(apply(op, variable(0), *args[1:], value=term.value), args[0])

    def _product(self, a: Term, b: Term) -> Estimate:
        """For any numbers p and q, `a b = q a + p b - p q + (a - p)(b - q)`."""
        spans = self._span(a), self._span(b)
        p, q = ((span.lo + span.hi) / 2 for span in spans)
        r, s = (np.maximum(x.hi - c, c - x.lo) for x, c in zip(spans, (p, q), strict=True))
        terms = [(q, self.estimate(a)), (p, self.estimate(b))]
        return self._sum(terms, -p * q - r * s, -p * q + r * s, self._cuts.halving(spans))

    def _square(self, a: Term) -> Estimate:
        """For any number p, `a^2 = 2 p a - p^2 + (a - p)^2`."""
        span = self._span(a)
        p = (span.lo + span.hi) / 2
        r = np.maximum(span.hi - p, p - span.lo)
        cut = self._cuts.halving([span])
        return self._sum([(2 * p, self.estimate(a))], -p * p, r * r - p * p, cut)

    def _maximum(self, a: Term, b: Term) -> Estimate:
        """`max(a, b) = b + relu(a - b)`."""
        span = self._span(a - b)
        slope, gap = relu_chord(span.lo, span.hi, self._numbers)
        terms = [(slope, self.estimate(a)), (1 - slope, self.estimate(b))]
        return self._sum(terms, 0, gap, self._cuts.at_zero(span), self.estimate(a - b).is_lost)

    def _choice(self, test: Term, *branches: Term) -> Estimate:
        """A part is lost unless every sign that the test may have leads to one branch."""
        lo, hi, *_ = span = self._span(test)
        may_be = lo < 0, (lo <= 0) & (hi >= 0), hi > 0
        terms, is_found = [], self._nowhere
        for branch in dict.fromkeys(branches):
            others = [may for may, b in zip(may_be, branches, strict=True) if b is not branch]
            is_taken = ~reduce(np.logical_or, others, self.estimate(test).is_lost)
            if is_taken.any():
                found = self.estimate(branch)
                terms.append((self._numbers.array(1 * is_taken), self._not_lost(found)))
                is_found = is_found | is_taken & ~found.is_lost
        chosen = self._sum(terms, is_lost=~is_found)
        return chosen._replace(blame=self._cuts.at_jump(chosen.blame, span, ~is_found))

    def _on_grid(self, grid: Grid, argument: Term) -> Estimate:
        span = self._span(argument)
        slope, hi, lo, *_ = grid.curves(span.lo, span.hi)
        return self._sum([(slope, self.estimate(argument))], lo, hi, self._cuts.halving([span]))

    def _bent(self, function: Term, argument: Term) -> Estimate:
        slope, lo, hi, is_lost = self._by_arb(_chord, function, [argument], ~self._nowhere)
        cut = self._cuts.halving([self._span(argument)])
        return self._sum([(slope, self.estimate(argument))], lo, hi, cut, is_lost)

    def _enclosed(self, term: Term, found: Estimate) -> Estimate:
        """On the lost parts, plain intervals: for constants, for jumps and for 0/0."""
        variables = [] if term.is_constant else [variable(i) for i in range(len(self._target.t))]
        _, lo, hi, is_lost = self._by_arb(_level, term, variables, found.is_lost)
        kept = self._numbers.array(1 * ~found.is_lost), self._not_lost(found)
        spans = list(map(self._span, variables))
        cut = self._cuts.when_lost(found.blame, spans, found.is_lost)
        level = self._sum([kept], lo, hi, cut, is_lost)
        if term.op != "where":
            return level
        test, *branches = term.args
        moving = [] if all(b.is_constant for b in branches) else spans
        blame = self._cuts.beside_jump(level.blame, self._span(test), moving, found.is_lost)
        return level._replace(blame=blame)

    def _sum(
        self,
        terms: Sequence[tuple[Array, Estimate]],
        lo: Array = 0,
        hi: Array = 0,
        cut: Array = None,
        is_lost: Array = False,
        plane: Array = None,
    ) -> Estimate:
        """A plane, the weighted terms, and a remainder from lo to hi that the cut would lessen."""
        plane = self._target.zero if plane is None else plane
        size, is_lost = abs(lo) + abs(hi) + norm(plane), self._nowhere | is_lost
        radius = gap = (self._zero + (hi - lo)) / 2
        plane = self._zero[:, None] + plane
        plane[:, 0] += lo + gap
        for weight, term in terms:
            plane += weight[:, None] * term.plane
            radius = radius + abs(weight) * term.radius
            size = size + abs(weight) * (norm(term.plane) + term.radius)
            is_lost |= term.is_lost
        blame = self._cuts.blamed([(weight, term.blame) for weight, term in terms], gap, cut)
        return Estimate(plane, radius + self._numbers.slack(size), is_lost, blame)

    def _not_lost(self, estimate: Estimate) -> Estimate:
        """For a term whose weight is 0 on every part where it is lost."""
        return estimate._replace(is_lost=self._nowhere)

    def _by_arb(
        self,
        find: Callable[[Term, Sides], Line],
        term: Term,
        arguments: Sequence[Term],
        is_wanted: Array,
    ) -> tuple[Array, Array, Array, Array]:
        """Slopes and both bounds on the wanted parts, 0 on the others, and where there is none."""
        spans = (self._numbers.widened(*self._span(argument)[:2]) for argument in arguments)
        ends = [zip(a[is_wanted].tolist(), b[is_wanted].tolist(), strict=True) for a, b in spans]
        places, known = dict[Any, int](), self._target.lines
        asked = zip(*ends, strict=True) if ends else [()]
        back = [places.setdefault(sides, len(places)) for sides in asked]
        for sides in places:
            if (key := (find, term, *arguments, sides)) not in known:
                line = find(term, list(map(self._narrowed, arguments, sides)))
                if line and not self._parts.is_exact and max(map(abs, line)) > _HUGE:
                    line, self._target.has_overflowed = None, True
                known[key] = self._numbers.array([*(line or (0, 0, 0)), int(line is None)])
        found = self._zero + np.zeros((4, 1), int)
        found[:, is_wanted] = np.array([known[(find, term, *arguments, s)] for s in places])[back].T
        return found[0], found[1], found[2], found[3] != 0

    def _narrowed(self, term: Term, ends: tuple[Array, Array]) -> tuple[fmpq, fmpq]:
        """Within the term's range on the whole box, which knows that no square is negative."""
        least, most = self._target.whole.range(term)
        lo, hi = (min(max(fraction(end), round_down(least)), round_up(most)) for end in ends)
        return lo, hi


def _is_sum(term: Term) -> bool:
    """Or a multiple of one term."""
    return term.op == "add" or (term.op == "mul" and any(a.op == "number" for a in term.args))


def _summands(term: Term) -> list[tuple[fmpq, Term]]:
    a, b = sorted(term.args, key=lambda arg: arg.op != "number")
    return [(fmpq(1), a), (fmpq(1), b)] if term.op == "add" else [(a.value, b)]


def _level(term: Term, sides: Sides) -> Line:
    # In one variable a patch is open, so its ends come apart.
    patches = [Patch(sides), *(map(Patch.at, sides[0]) if len(sides) == 1 else ())]
    return _finite(fmpq(0), *reduce(hull, [patch.range(patch.branch(term)) for patch in patches]))


def _chord(function: Term, sides: Sides) -> Line:
    """For a function of one variable: its chord's slope, or 0 if that leaves less."""
    [(lo, hi)], rest = sides, Patch(sides, closed=True).range(function)
    left, right = (Patch.at(end).range(function).ball() for end in (lo, hi))
    if is_finite(slope := round_up(arb(float((right - left) / (hi - lo))))):
        beside = taylor_range(function, lo, hi, 8, slope, fmpq(0))
        if beside.hi - beside.lo < arb(rest.hi - rest.lo).upper():
            return _finite(slope, *beside)
    return _finite(fmpq(0), *rest)


def _finite(slope: fmpq, lo: arb | fmpq, hi: arb | fmpq) -> Line:
    lo, hi = round_down(lo), round_up(hi)
    return (slope, lo, hi) if is_finite(lo) and is_finite(hi) else None
