"""Affine arithmetic on one polytope: the network and the target as rows with noise.

After its n + 1 affine entries, a row has one for each noise symbol, which stands for some
function with values in [-1, 1]. A ReLU that keeps its sign on the polytope adds none, so on a
linear region the network's row is exact. Each symbol remembers the cut that would shrink it.
That only steers the search: any cut is sound.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce

from flint import arb, fmpq

from symbolic_pcnn.checker.affine import norm
from symbolic_pcnn.checker.network import Weights, convolved
from symbolic_pcnn.checker.regions.polytope import Budget, Polytope, Row
from symbolic_pcnn.enclosures.cells import Cell, split_point
from symbolic_pcnn.enclosures.intervals import Interval, hull, is_finite, round_down, round_up
from symbolic_pcnn.enclosures.taylor import taylor_range
from symbolic_pcnn.terms.term import Term, apply, variable

_FINE = fmpq(1, 2**12)  # Shares of a row's size below this are left to exact mode.
_NOTHING = Row([])


class UnboundedError(Exception):
    """No finite bound on the target was found on this polytope."""


class Relaxation:
    """`known` holds bounds on the cells before their ReLUs, from any larger polytope."""

    def __init__(
        self, polytope: Polytope, t: Sequence[Row], known: Mapping[int, Interval], is_exact: bool
    ) -> None:
        self.polytope, self.t, self.known, self.is_exact = polytope, t, dict(known), is_exact
        self._size = polytope.dimension + 1
        self._cuts: list[Row] = []
        self._rows: dict[Term, Row] = {}

    def affine(self, row: Row) -> Row:
        return row.truncate(self._size)

    def noise(self, row: Row) -> fmpq:
        return norm(row.right_shift(self._size))

    def span(self, row: Row, is_exact: bool = False) -> Interval:
        find = self.polytope.span if is_exact or self.is_exact else self.polytope.rough_span
        (lo, hi), noise = find(self.affine(row)), self.noise(row)
        return Interval(lo - noise, hi + noise)

    def network(self, layers: Sequence[Weights], readout: Sequence[fmpq], x: Sequence[Row]) -> Row:
        state, d = dict(enumerate(x)), len(x)
        for depth, layer in enumerate(layers):
            rows = enumerate(before_relu(layer, state, d, self.polytope.budget))
            state = {i: h for i, row in rows if (h := self._cell(depth * d + i, row))}
        return sum((row * readout[i] for i, row in state.items()), _NOTHING)

    def adopt(self, cuts: Sequence[Row]) -> None:
        """Reserves the next noise symbols for a row that was made elsewhere."""
        self._cuts += cuts

    def target(self, term: Term) -> Row:
        """The term must be defined on the polytope."""
        if term not in self._rows:
            self.polytope.budget.spend(20)
            try:
                self._rows[term] = self._follow(term)
            except UnboundedError:
                self._rows[term] = self._enclosed(term, self.widest_variable())
        return self._rows[term]

    def best_cut(self, row: Row) -> Row | None:
        """A row that takes both signs on the polytope, and whose cut lessens this one's noise."""
        while sizes := list(map(abs, row.numer().right_shift(self._size).coeffs())):
            row = self._cuts[sizes.index(max(sizes))]
            if plane := self.crossing(row):
                return plane
        return None

    def crossing(self, row: Row) -> Row | None:
        """The row without its noise, if it clearly takes both signs."""
        plane = self.affine(row)
        lo, hi = self.span(plane)
        margin = 0 if self.is_exact else _FINE * norm(plane)
        return plane if min(-lo, hi) > margin + 2 * self.noise(row) else None

    def widest_variable(self) -> Row:
        """A cut through the middle of that variable of the target which varies most."""
        return self._halving(*((t, self.span(t)) for t in self.t))

    def _cell(self, number: int, row: Row) -> Row:
        lo, hi = self.known.get(number) or self.span(row)
        if number in self.known and min(-lo, hi) > (0 if self.is_exact else _FINE * (hi - lo)):
            new = self.span(row)
            lo, hi = max(lo, new.lo), min(hi, new.hi)
        self.known[number] = bounds = Interval(lo, hi)
        return self._relu(row, bounds)

    def _relu(self, row: Row, bounds: Interval) -> Row:
        lo, hi = bounds
        if hi <= 0 or lo >= 0:
            return _NOTHING if hi <= 0 else row
        # For any slope in [0, 1], `relu(z) - slope z` is 0 at 0 and grows towards both ends.
        slope = fmpq((64 * hi / (hi - lo)).round(), 64)
        return row * slope + self._unknown(fmpq(0), max(-slope * lo, (1 - slope) * hi), row)

    def _follow(self, term: Term) -> Row:
        op, args = term.op, term.args
        if op in ("number", "variable"):
            return Row([term.value]) if op == "number" else self.t[term.value]
        if not args or (op == "power" and not args[1].is_constant):
            raise UnboundedError
        first = self.target(args[0])
        if op == "where":
            signs = self.span(first, is_exact=True).signs()
            if len({args[2 + sign] for sign in signs}) == 1:
                return self.target(args[2 + min(signs)])
            is_crossed = len(signs) == 3 and not self.noise(first)
            return self._enclosed(term, first if is_crossed else self.widest_variable())
        if op == "abs":
            return 2 * self._relu(first, self.span(first)) - first
        if op not in ("add", "mul", "max"):
            return self._bent(apply(op, variable(0), *args[1:], value=term.value), first)
        second = self.target(args[1])
        if op == "max":
            return second + self._relu(first - second, self.span(first - second))
        return first + second if op == "add" else self._product(first, second)

    def _product(self, a: Row, b: Row) -> Row:
        """For any numbers p and q, `a b = q a + p b - p q + (a - p)(b - q)`."""
        if a.degree() <= 0 or b.degree() <= 0:
            return a * b
        spans = self.span(a), self.span(b)
        (p, r), (q, s) = (centre_and_radius(*span) for span in spans)
        cut = self._halving((a, spans[0]), (b, spans[1]))
        return q * a + p * b - p * q + self._unknown(-r * s, r * s, cut)

    def _bent(self, function: Term, row: Row) -> Row:
        """A function of one variable, as its chord or a constant, and the rest as noise."""
        self.polytope.budget.spend(200)
        lo, hi = span = self.span(row, is_exact=function.has_switch)
        slope, rest = fmpq(0), Cell([span], closed=True).range(function)
        left, right = (Cell.at(end).range(function).ball() for end in span)
        if is_finite(chord := round_up(arb(float((right - left) / (hi - lo))))):
            beside = taylor_range(function, lo, hi, 8, chord, fmpq(0))
            if beside.hi - beside.lo < arb(rest.hi - rest.lo).upper():
                slope, rest = chord, beside
        return row * slope + self._unknown(*rest, self._halving((row, span)))

    def _enclosed(self, term: Term, cut: Row) -> Row:
        """Plain intervals on the box around the variables, for jumps and for 0/0."""
        self.polytope.budget.spend(500)
        sides = [self.span(t, is_exact=True) for t in self.t if not term.is_constant]
        # In one variable a cell is open, so its ends come apart.
        cells = [Cell(sides), *(map(Cell.at, sides[0]) if len(sides) == 1 else ())]
        lo, hi = reduce(hull, [cell.range(cell.branch(term)) for cell in cells])
        return self._unknown(lo, hi, cut)

    def _unknown(self, lo: fmpq | arb, hi: fmpq | arb, cut: Row) -> Row:
        """Some function with values between lo and hi."""
        ends = round_down(lo), round_up(hi)
        if not all(map(is_finite, ends)):
            raise UnboundedError
        centre, radius = centre_and_radius(*ends)
        self._cuts.append(cut)
        return Row([radius]).left_shift(self._size + len(self._cuts) - 1) + centre

    def _halving(self, *choices: tuple[Row, Interval]) -> Row:
        def width(choice: tuple[Row, Interval]) -> fmpq:
            row, (lo, hi) = choice
            size = norm(self.affine(row).right_shift(1))
            return (hi - lo) / size if size else size

        row, (lo, hi) = max(choices, key=width)
        return row - (split_point(lo, hi, 3) if lo < hi else lo)


def before_relu(layer: Weights, state: Mapping[int, Row], width: int, budget: Budget) -> list[Row]:
    bits = sum(len(row) * (64 + row.numer().height_bits()) for row in state.values())
    budget.spend(10 * width + len(layer.taps) * (4 * len(state) + bits // 2048))
    sums = convolved(layer.taps, state, width)
    return [sums.get(i, _NOTHING) - layer.bias(i) for i in range(width)]


def centre_and_radius(lo: fmpq, hi: fmpq) -> tuple[fmpq, fmpq]:
    """Those of a slightly wider interval with short ends."""
    if lo == hi:
        return lo, fmpq(0)
    unit = fmpq(2) ** ((hi - lo).p.bit_length() - (hi - lo).q.bit_length() - 16)
    a, b = (lo / unit).floor(), (hi / unit).ceil()
    return (a + b) * unit / 2, (b - a) * unit / 2
