"""A ridge function φ(a·x), or φ(a₁·x, …, a_k·x) with several directions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import sympy as sp

from symbolic_pcnn.algebra.lattice import Lattice
from symbolic_pcnn.errors import DomainError, InputError, LimitError
from symbolic_pcnn.exact import excerpt, rational_text
from symbolic_pcnn.fourier.sets import Multiples, multiple_of
from symbolic_pcnn.functions.profile import Profile
from symbolic_pcnn.parsing.formula import formula_latex, formula_text
from symbolic_pcnn.parsing.lists import as_rows, as_vector
from symbolic_pcnn.parsing.vocabulary import substitute

MAX_DIMENSION = 100_000


@dataclass(frozen=True, init=False, repr=False)
class Ridge:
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
        used, count = self.profile._expr.free_symbols, len(self.directions)
        if not used <= set(self._variables):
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
    def _variables(self) -> tuple[sp.Symbol, ...]:
        """The profile's variable for each direction."""
        if len(self.directions) == 1:
            return self.profile._variables[:1]
        return sp.symbols(f"t1:{len(self.directions) + 1}", real=True)

    def as_expr(self) -> sp.Expr:
        """The function in the real symbols x1, …, xd."""
        x = sp.symbols(f"x1:{self.dimension + 1}", real=True)
        forms = [sp.Add(*map(sp.Mul, row, x)) for row in self.directions]
        return substitute(self.profile._expr, dict(zip(self._variables, forms, strict=True)))

    def support(self) -> sp.Set:
        """The frequencies k in Zᵈ whose coefficient on the torus is not zero.

        >>> Ridge("cos(2 pi t)", [1, 2, 0]).support()
        {(-1, -2, 0), (1, 2, 0)}
        """
        u = self._integer_direction()
        multipliers = self._on_torus().support()
        if multipliers.is_FiniteSet or multipliers is sp.S.EmptySet:
            return sp.FiniteSet(*(sp.Tuple(*(m * entry for entry in u)) for m in multipliers))
        return Multiples(sp.Tuple(*u), multipliers)

    def coefficient(self, k: Any) -> sp.Expr:
        """The Fourier coefficient at k in Zᵈ: the profile's c(m) if k = m·u, and otherwise 0.

        >>> Ridge("cos(2 pi t)", [1, 2, 0]).coefficient([1, 2, 0])
        1/2
        """
        u, vector = self._integer_direction(), as_vector(k)
        if len(vector) != self.dimension or not all(entry.is_Integer for entry in vector):
            raise InputError(
                f"a frequency is a list of {self.dimension} integers, got {excerpt(k)}"
            )
        series, m = self._on_torus()._series(), multiple_of(u, vector)
        return sp.S.Zero if m is None else series.coefficient(int(m))

    def distance_to(self, lattice: Any) -> sp.Expr:
        """The L² distance to H_Λ, the functions whose frequencies all lie in the lattice Λ.

        >>> Ridge("min(t, 1 - t)", [1, 0]).distance_to(Lattice([[2, 0], [0, 1]]))
        sqrt(3)/12
        """
        u = self._integer_direction()
        if not isinstance(lattice, Lattice):
            lattice = Lattice(lattice, self.dimension)
        if lattice.dimension != self.dimension:
            raise InputError(
                f"the direction has {self.dimension} entries, but the lattice lies in "
                f"Z^{lattice.dimension}"
            )
        order = lattice.order(u)
        return (
            self._on_torus()._series().distance_to_multiples(int(order) if order.is_finite else 0)
        )

    def _integer_direction(self) -> tuple[sp.Integer, ...]:
        if len(self.directions) > 1:
            raise InputError(f"Fourier analysis takes one direction, got {len(self.directions)}")
        for entry in self.directions[0]:
            if not entry.is_Integer:
                raise InputError(
                    f"a function on the torus needs an integer direction, but this one holds "
                    f"{excerpt(entry)}"
                )
        return self.directions[0]

    def _on_torus(self) -> Profile:
        """The profile, or along the zero direction the constant φ(0)."""
        if any(self._integer_direction()):
            return self.profile
        value = self.profile._expr.xreplace({self._variables[0]: sp.S.Zero})
        if not value.is_real:
            raise DomainError("the direction is zero, and the profile is undefined at 0")
        return Profile(value)

    def __repr__(self) -> str:
        rows = "; ".join(", ".join(map(rational_text, row)) for row in self.directions)
        return f"Ridge({formula_text(self.profile._expr)!r}, {rows!r})"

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
