"""The Fourier methods of `Profile` and `Ridge`."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbolic_pcnn.algebra.lattice import Lattice
from symbolic_pcnn.errors import DomainError, InputError
from symbolic_pcnn.exact import excerpt
from symbolic_pcnn.fourier.sets import Multiples, multiple_of
from symbolic_pcnn.lists.values import as_scalar, as_vector
from symbolic_pcnn.precision import precision
from symbolic_pcnn.symbolic.expressions import to_expr
from symbolic_pcnn.terms.formula import Formula, integer

if TYPE_CHECKING:
    from symbolic_pcnn.fourier.series import Series
    from symbolic_pcnn.functions.profile import Profile

_in_turn = precision(128)  # For a whole call: SymPy's numerics, too, have one global precision.


class ProfileSpectrum:
    if TYPE_CHECKING:

        @property
        def formula(self) -> Formula: ...
        def _variable(self) -> sp.Symbol: ...

    @_in_turn
    def coefficient(self, m: Any) -> sp.Expr:
        """c(m) = ∫₀¹ φ(t)·exp(-2πimt) dt, at an integer or at a symbol that stands for one.

        >>> from symbolic_pcnn import Profile
        >>> Profile("min(t, 1 - t)").coefficient(3)
        -1/(9*pi**2)
        >>> Profile("t").coefficient("m")
        Piecewise((1/2, Eq(m, 0)), (I/(2*pi*m), True))
        """
        index = as_scalar(m)
        if index.is_Integer:
            return self._series().coefficient(int(index))
        if index.is_number or index.is_integer is False:
            raise InputError(f"a frequency is an integer, got {excerpt(index)}")
        if isinstance(m, str):
            index = index.xreplace({s: sp.Symbol(s.name, integer=True) for s in index.free_symbols})
        return self._series().formula(index)

    @_in_turn
    def norm_squared(self) -> sp.Expr:
        """∫₀¹ φ(t)² dt.

        >>> from symbolic_pcnn import Profile
        >>> Profile("max(0, sin(2 pi t))").norm_squared()
        1/4
        """
        return self._series().norm_squared

    @_in_turn
    def support(self) -> sp.Set:
        """The set of integers m with c(m) ≠ 0.

        >>> from symbolic_pcnn import Profile
        >>> Profile("cos(2 pi t)^2").support()
        {-2, 0, 2}
        >>> [m for m in range(6) if m in Profile("min(t, 1 - t)").support()]
        [0, 1, 3, 5]
        """
        return self._series().support

    @_in_turn
    def has_closed_form(self) -> bool:
        """Whether the coefficients are in closed form, and not certified integrals.

        >>> from symbolic_pcnn import Profile
        >>> Profile("|sin 3t|").has_closed_form(), Profile("exp(-t^2)").has_closed_form()
        (True, False)
        """
        return self._series().confirmed is not None

    def _series(self) -> Series:
        from symbolic_pcnn.fourier.periodic import PeriodicFunction
        from symbolic_pcnn.fourier.series import series_of

        _require_affordable(self.formula)
        return series_of(PeriodicFunction(self.formula, self._variable().name))


class RidgeSpectrum:
    profile: Profile
    directions: tuple[tuple[sp.Rational, ...], ...]

    if TYPE_CHECKING:

        @property
        def dimension(self) -> int: ...

    @_in_turn
    def support(self) -> sp.Set:
        """The frequencies k in Zᵈ whose coefficient on the torus is not zero.

        >>> from symbolic_pcnn import Ridge
        >>> Ridge("cos(2 pi t)", [1, 2, 0]).support()
        {(-1, -2, 0), (1, 2, 0)}
        """
        u = self._integer_direction()
        multipliers = self._on_torus().support()
        if multipliers.is_FiniteSet or multipliers is sp.S.EmptySet:
            return sp.FiniteSet(*(sp.Tuple(*(m * entry for entry in u)) for m in multipliers))
        return Multiples(sp.Tuple(*u), multipliers)

    @_in_turn
    def coefficient(self, k: Any) -> sp.Expr:
        """The Fourier coefficient at k in Zᵈ: the profile's c(m) if k = m·u, and otherwise 0.

        >>> from symbolic_pcnn import Ridge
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

    @_in_turn
    def distance_to(self, lattice: Any) -> sp.Expr:
        """The L² distance to H_Λ, the functions whose frequencies all lie in the lattice Λ.

        >>> from symbolic_pcnn import Ridge
        >>> Ridge("min(t, 1 - t)", [1, 0]).distance_to(Lattice([[2, 0], [0, 1]]))
        sqrt(3)/12
        """
        from symbolic_pcnn.fourier.series import square_root

        u = self._integer_direction()
        if not isinstance(lattice, Lattice):
            lattice = Lattice(lattice, self.dimension)
        if lattice.dimension != self.dimension:
            raise InputError(
                f"the direction has {self.dimension} entries, but the lattice lies in "
                f"Z^{lattice.dimension}"
            )
        order = lattice.order(u)
        series = self._on_torus()._series()
        return square_root(series.distance_squared(int(order) if order.is_finite else 0))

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
        return type(self.profile)(
            self.profile.formula.substitute({self.profile.names[0]: integer(0)})
        )


def _require_affordable(formula: Formula) -> None:
    """The answers are SymPy's, so its limits hold. Its opinion of the domain does not count."""
    with suppress(DomainError):
        to_expr(formula)
