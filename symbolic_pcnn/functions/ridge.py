"""A ridge function φ(a·x), or φ(a₁·x, …, a_k·x) with several directions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import sympy as sp

from symbolic_pcnn.errors import InputError, LimitError
from symbolic_pcnn.exact import excerpt, rational_text
from symbolic_pcnn.functions.profile import Profile
from symbolic_pcnn.functions.spectra import RidgeSpectrum
from symbolic_pcnn.lists.values import as_rows
from symbolic_pcnn.parsing.formula import formula_latex
from symbolic_pcnn.parsing.vocabulary import substitute
from symbolic_pcnn.terms.term import Term
from symbolic_pcnn.terms.translate import to_term

MAX_DIMENSION = 100_000


@dataclass(frozen=True, init=False, repr=False)
class Ridge(RidgeSpectrum):
    """A profile along one rational direction, or along several given as rows.

    >>> Ridge("t^2", [1, 2, 0]).as_expr()
    (x1 + 2*x2)**2
    >>> Ridge("max(t1, t2)", "1,0,0; 0,1,1").as_expr()
    Max(x1, x2 + x3)
    """

    profile: Profile
    directions: tuple[tuple[sp.Rational, ...], ...]

    def __init__(self, profile: Any, direction: Any) -> None:
        object.__setattr__(self, "profile", Profile(profile))
        object.__setattr__(self, "directions", _as_directions(direction))
        used, count = self.profile.expr.free_symbols, len(self.directions)
        if not used <= set(self.symbols):
            names = ", ".join(map(str, self.profile.variables))
            wanted = "one direction needs one variable"
            if count > 1:
                wanted = f"with {count} directions the variables are t1 to t{count}"
            raise InputError(f"the profile uses {names}, but {wanted}")

    @property
    def dimension(self) -> int:
        """The number d of coordinates of x."""
        return len(self.directions[0])

    @property
    def symbols(self) -> tuple[sp.Symbol, ...]:
        """The profile's variable for each direction."""
        if len(self.directions) == 1:
            return self.profile.symbols[:1]
        return sp.symbols(f"t1:{len(self.directions) + 1}", real=True)

    @property
    def names(self) -> tuple[str, ...]:
        """The name of the profile's variable for each direction."""
        return tuple(symbol.name for symbol in self.symbols)

    @property
    def term(self) -> Term:
        """The profile as Arb evaluates it, with one variable for each direction."""
        return to_term(self.profile.expr, self.symbols)

    def as_expr(self) -> sp.Expr:
        """The function in the real symbols x1, …, xd."""
        x = sp.symbols(f"x1:{self.dimension + 1}", real=True)
        forms = [sp.Add(*map(sp.Mul, row, x)) for row in self.directions]
        return substitute(self.profile.expr, dict(zip(self.symbols, forms, strict=True)))

    def __repr__(self) -> str:
        rows = "; ".join(", ".join(map(rational_text, row)) for row in self.directions)
        return f"Ridge({self.profile.text!r}, {rows!r})"

    def _repr_latex_(self) -> str:
        return f"${formula_latex(self.as_expr())}$"


def _as_directions(direction: Any) -> tuple[tuple[sp.Rational, ...], ...]:
    rows = as_rows(direction)
    if not rows or not rows[0]:
        raise InputError("the direction is empty")
    if len(rows[0]) == 1:  # A column, such as a SymPy vector or a file with one number a line.
        rows = (tuple(row[0] for row in rows),)
    if len(rows[0]) > MAX_DIMENSION:
        raise LimitError(f"the direction is past the limit of {MAX_DIMENSION:,} entries")
    for entry in (entry for row in rows for entry in row):
        if not entry.is_Rational:
            raise InputError(f"a direction has rational entries, got {excerpt(entry)}")
    return rows
