"""Decides a certificate. `certified` means that `error_bound` or `bound_by_regions` returned, and
`refuted` that `error_at` was past the claimed bound. Nothing else gives either verdict.

The target is first shown to be defined on the box. A built network is then read in stages:

1. While no ReLU acts, the state is one circulant times x, plus a constant (`affine.py`).
2. Once the live cells are functions of one form y, the state runs along a polygonal curve, which
   each layer maps and cuts (`one_form.py`, `curve.py`). For several directions the layers are read
   as a string of maxima and minima of planes (`max_min.py`).
3. What that leaves out, such as the gap between y and the target's form, is added as slack.
4. Taylor models and intervals bound the distance to the target on each piece, and the worst is
   split. A bound that is attained is proved from exact signs.

Any other network goes to `regions/`, unless it is deep and was followed to within a thousandth of
the bound. Points to refute at come from these searches, and from untrusted sampling.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from flint import arb, fmpq

from symbolic_pcnn.base.precision import precision
from symbolic_pcnn.checker.affine import affine_stage, on_grid
from symbolic_pcnn.checker.max_min import String, follow_string, only_line, starts_string
from symbolic_pcnn.checker.one_form import Graph, follow_one_form
from symbolic_pcnn.checker.spec import RidgeSpec
from symbolic_pcnn.checker.string_distance import StringDistance
from symbolic_pcnn.checker.target import Target
from symbolic_pcnn.errors import UndecidedError
from symbolic_pcnn.formulas.enclosures.distance import DistanceSearch
from symbolic_pcnn.formulas.enclosures.intervals import INFINITY, End, round_down
from symbolic_pcnn.formulas.enclosures.patches import MAX_PRECISION, Patch
from symbolic_pcnn.formulas.enclosures.search import Progress, no_progress

if TYPE_CHECKING:
    from symbolic_pcnn.checker.reader import Spec

_TOO_CLOSE = (
    "within the limits on work, the error was shown neither to stay within the bound nor to "
    "pass it; it may be too close to the bound, or the target too rough"
)
_DEEP = 64  # More layers than this are costly to cut into regions.


class ErrorBounds:
    """The error lies between `lower` and `upper`. At `point` it is at least `at_point`.

    `places` are values of t at which it seemed largest.
    """

    def __init__(self, spec: Spec, progress: Progress = no_progress) -> None:
        self.spec, self.target, self._progress = spec, Target(spec), progress
        self.lower = self.at_point = fmpq(0)
        self.upper: End = INFINITY
        self.point: Sequence[fmpq] = [lo for lo, _ in spec.box]
        self.places: list[Sequence[fmpq]] = []
        self.is_deep = isinstance(spec, RidgeSpec) and len(spec.network.layers) > _DEEP
        self.is_cut = False  # Whether regions have been tried.
        self.needs_regions = True  # Unless a reading has followed the network as well as they can.
        ends = (end for side in self.target.sides for end in side)
        self._bits = 256 + 2 * max(number.height_bits() for number in (spec.bound, *ends))

    def error_bound(self) -> fmpq:
        """A bound within the claimed one, by the readings for built networks, or it raises."""
        self.target.require_defined()
        obstacles = []
        with precision(128):
            for follow in self._readings():
                try:
                    shape = follow()
                except UndecidedError as error:
                    obstacles.append(f"the network cannot be followed: {error}")
                    continue
                try:
                    upper = self._graph(shape) if isinstance(shape, Graph) else self._string(shape)
                except UndecidedError as error:
                    obstacles.insert(0, str(error))
                    continue
                self.upper = min(self.upper, upper)
                if upper <= self.spec.bound:
                    return upper
                obstacles.insert(0, _TOO_CLOSE)
        raise UndecidedError(obstacles[0])

    def bound_by_regions(self, tolerance: fmpq | None = None, haste: int = 1) -> fmpq:
        """A bound within the claimed one, for any network. Raises if none is proved.

        With a tolerance the aim moves up, to that share above the largest error found. The
        budget is divided by `haste`.
        """
        # Here, so that a built network is checked without loading NumPy.
        from symbolic_pcnn.checker.regions.largest_error import RegionSearch
        from symbolic_pcnn.checker.regions.parts import in_box

        def goal() -> fmpq:
            moved = fmpq(0) if tolerance is None else self.at_point * (1 + tolerance)
            return max(self.spec.bound, moved)

        def look(u: Sequence[fmpq], guess: fmpq) -> None:
            if guess > self.at_point and tuple(u) not in seen:
                seen.add(tuple(u))
                if self.look_at(in_box(u, self.spec.box)) > goal():
                    raise UndecidedError("it is past the bound")

        self.target.require_defined()
        self.is_cut, seen = True, set[tuple[fmpq, ...]]()
        with precision(self._bits // 2):
            search = RegionSearch(self.spec.flat, self.target, goal, look, self._progress, haste)
            self.upper = min(self.upper, search.upper())
        if not self.upper <= goal():
            raise UndecidedError(search.obstacle)
        return fmpq(self.upper)

    def look_at(self, x: Sequence[fmpq]) -> fmpq:
        """`error_at`, keeping the worst point so far."""
        if (error := self.error_at(x)) > self.at_point:
            self.point, self.at_point, self.lower = x, error, max(self.lower, error)
        return error

    def error_at(self, x: Sequence[fmpq]) -> fmpq:
        """A lower bound on the error at x; 0 if x is outside the box or the target's domain."""
        if not all(lo <= a <= hi for a, (lo, hi) in zip(x, self.spec.box, strict=True)):
            return fmpq(0)
        t = self.target.variables_at(x)
        with precision(self._bits):
            outputs = list(zip(self.target.terms, self.spec.outputs(x), strict=True))
        for bits in (self._bits, 4 * self._bits, MAX_PRECISION // 4):
            with precision(bits):
                point = Patch.at(*t)
                if any(map(point.fault, self.target.terms)):
                    return fmpq(0)
                errors = [point.value(term).distance_to(output) for term, output in outputs]
                lower = max(fmpq(0), *(round_down(error.lo) for error in errors))
                if lower > self.spec.bound or all(e.hi <= self.spec.bound for e in errors):
                    break
        return lower

    def reading(self) -> Graph | String | None:
        """The likeliest one, if it succeeds: a graph for one variable, and a string for more."""
        with precision(128), suppress(UndecidedError):
            return next(self._readings())()
        return None

    def _readings(self) -> Iterator[Callable[[], Graph | String]]:
        """The ways to read the network, the likelier first."""
        assert isinstance(self.spec, RidgeSpec)
        cells, layers = affine_stage(self.spec.network, self.spec.box)
        readout, (form, *others) = self.spec.network.readout, self.target.forms

        def graph() -> Graph:
            return follow_one_form(cells, layers, readout, form, self._bits, self._progress)

        def plane() -> String:
            y, pieces, slack = graph()
            return String([(1, y.then(*only_line(pieces)))], slack)

        if not others:
            yield lambda: graph().along(form)
        if len(readout) > 2 and starts_string(cells):
            yield lambda: follow_string(cells, layers, readout, self._bits, self._progress)
        if others:
            yield plane

    def _graph(self, graph: Graph) -> End:
        slack = -on_grid(-graph.slack, self._bits)
        self._require_room(slack)
        # Past `bound + slack` the network itself is past the bound.
        search = DistanceSearch(self.target.term, 2 * slack, bound=self.spec.bound - slack)
        upper = search.upper(graph.pieces, self._progress)
        self.lower = max(self.lower, search.lower - slack)
        self.places += [] if search.place is None else [[search.place]]
        return upper + slack

    def _string(self, string: String) -> End:
        with precision(self._bits // 2):
            search = StringDistance(self.target, string, self.spec.bound)
            self._require_room(search.slack)
            upper = search.upper(self._progress)
        self.places.append(search.place)
        return upper

    def _require_room(self, slack: fmpq) -> None:
        if self.is_deep and slack * 1000 <= self.spec.bound:
            self.needs_regions = False
        if slack > self.spec.bound:
            raise UndecidedError(
                "the network is known as a function of the target's variables only to within "
                f"{arb(slack).str(3, radius=False)}, which is more than the claimed bound"
            )
