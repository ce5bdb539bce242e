"""The Fourier methods of `Profile` and `Ridge`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import sympy as sp

from symbolic_pcnn.algebra.lattice import Lattice
from symbolic_pcnn.errors import DomainError, InputError
from symbolic_pcnn.exact import excerpt
from symbolic_pcnn.fourier.sets import Multiples, multiple_of
from symbolic_pcnn.lists.values import as_scalar, as_vector

if TYPE_CHECKING:
    from symbolic_pcnn.fourier.series import Series
    from symbolic_pcnn.functions.profile import Profile


class ProfileSpectrum:
    if TYPE_CHECKING:

        @property
        def expr(self) -> sp.Expr: ...
        def _variable(self) -> sp.Symbol: ...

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

    def norm_squared(self) -> sp.Expr:
        """∫₀¹ φ(t)² dt.

        >>> from symbolic_pcnn import Profile
        >>> Profile("max(0, sin(2 pi t))").norm_squared()
        1/4
        """
        return self._series().norm_squared

    def support(self) -> sp.Set:
        """The set of integers m with c(m) ≠ 0.

        >>> from symbolic_pcnn import Profile
        >>> Profile("cos(2 pi t)^2").support()
        {-2, 0, 2}
        >>> [m for m in range(6) if m in Profile("min(t, 1 - t)").support()]
        [0, 1, 3, 5]
        """
        return self._series().support

    def has_closed_form(self) -> bool:
        """Whether the coefficients are in closed form, and not certified integrals.

        >>> from symbolic_pcnn import Profile
        >>> Profile("|sin 3t|").has_closed_form(), Profile("exp(-t^2)").has_closed_form()
        (True, False)
        """
        return self._series().is_closed_form

    def _series(self) -> Series:
        from symbolic_pcnn.fourier.series import series_of

        return series_of(self.expr, self._variable())


class RidgeSpectrum:
    profile: Profile
    directions: tuple[tuple[sp.Rational, ...], ...]

    if TYPE_CHECKING:

        @property
        def dimension(self) -> int: ...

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

    def distance_to(self, lattice: Any) -> sp.Expr:
        """The L² distance to H_Λ, the functions whose frequencies all lie in the lattice Λ.

        >>> from symbolic_pcnn import Ridge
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
        value = self.profile.expr.xreplace({self.profile.symbols[0]: sp.S.Zero})
        if not value.is_real:
            raise DomainError("the direction is zero, and the profile is undefined at 0")
        return type(self.profile)(value)
