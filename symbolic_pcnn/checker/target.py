"""A certificate's target as a term in independent linear forms, and the set they range over."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, islice

import sympy as sp
from flint import fmpq, fmpq_mat, fmpq_poly

from symbolic_pcnn.checker.affine import Form, Sides, dot, norm
from symbolic_pcnn.enclosures.continuity import require_defined
from symbolic_pcnn.errors import DomainError, LimitError
from symbolic_pcnn.exact import to_fmpq
from symbolic_pcnn.functions.ridge import Ridge
from symbolic_pcnn.terms.term import combination, variable
from symbolic_pcnn.terms.translate import to_term

_MOST_FACETS = 500  # Leaving facets out only makes the set that is checked larger.


class Target:
    """`term(t)`, where `t[i] = forms[i](x)`. There is at least one form, if only a constant."""

    def __init__(self, ridge: Ridge, box: Sides) -> None:
        self.box, self._expr = box, ridge.profile.expr
        rows = zip(ridge.symbols, ridge.directions, strict=True)
        self._rows = {v: list(map(to_fmpq, row)) for v, row in rows if v in self._expr.free_symbols}
        self.forms: list[Form] = []
        self._names: list[sp.Symbol] = []
        terms = {}
        for name, row in self._rows.items():
            form = Form.on_box(row, box)
            slope, offset, loss = self.express(form)
            if loss:
                terms[name] = variable(len(self.forms))
                self.forms.append(form)
                self._names.append(name)
            else:
                terms[name] = combination(slope) + offset
        self.term = to_term(self._expr, terms)
        if not self.forms:
            first = ridge.symbols[0], ridge.directions[0]
            self._names, self.forms = [first[0]], [Form.on_box(list(map(to_fmpq, first[1])), box)]
        self.sides = [form.range() for form in self.forms]

    def require_defined(self) -> None:
        try:
            require_defined(self.term, self._names, self.sides)
        except (DomainError, LimitError):
            if len(self.forms) == 1:
                raise
            # The fault may lie in a corner of the ranges that no x reaches.
            term = to_term(self._expr, {v: combination(row) for v, row in self._rows.items()})
            require_defined(term, [f"x{i + 1}" for i in range(len(self.box))], self.box)

    def variables_at(self, x: Sequence[fmpq]) -> list[fmpq]:
        pairs = zip(x, self.box, strict=True)
        scaled = fmpq_poly([(2 * a - lo - hi) / (hi - lo or 1) for a, (lo, hi) in pairs])
        return [form.centre + dot(form.row, scaled) for form in self.forms]

    def express(self, plane: Form) -> tuple[list[fmpq], fmpq, fmpq]:
        """`slope . t + offset` nearest to the plane, and the most that they differ on the box."""
        rows = [form.row for form in self.forms if form.row != 0]
        gram = fmpq_mat(len(rows), len(rows), [dot(a, b) for a in rows for b in rows])
        slope = gram.solve(fmpq_mat(len(rows), 1, [dot(a, plane.row) for a in rows])).entries()
        slope += [fmpq(0)] * (len(self.forms) - len(rows))
        fitted = self._combined(slope)
        return slope, plane.centre - fitted.centre, norm(plane.row - fitted.row)

    def facets(self) -> list[tuple[list[fmpq], fmpq]]:
        """Pairs with `slope . t + offset >= 0` for every x in the box, which cut out its image."""
        k = len(self.forms)
        edges = [[form.row[j] for form in self.forms] for j in range(len(self.box))]
        normals = []
        for chosen in islice(combinations(filter(any, edges), k - 1), _MOST_FACETS):
            kernel, nullity = fmpq_mat(list(chosen) or [[fmpq(0)]]).numer_denom()[0].nullspace()
            normal = [fmpq(kernel[i, 0]) for i in range(k)]
            if nullity == 1 and sum(map(bool, normal)) > 1:  # The others bound `sides`.
                normals += [[n / max(map(abs, normal)) * turn for n in normal] for turn in (1, -1)]
        distinct = map(list, dict.fromkeys(map(tuple, normals)))
        return [(normal, -self._combined(normal).range()[0]) for normal in distinct]

    def _combined(self, slope: Sequence[fmpq]) -> Form:
        pairs = list(zip(slope, self.forms, strict=True))
        row = sum((form.row * p for p, form in pairs), fmpq_poly([]))
        return Form(row, sum((form.centre * p for p, form in pairs), fmpq(0)))
