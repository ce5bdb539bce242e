"""A profile: the function φ of a ridge function φ(a·x)."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbolic_pcnn.errors import InputError
from symbolic_pcnn.exact import excerpt
from symbolic_pcnn.parsing.formula import as_formula, formula_latex, formula_text, without_floats
from symbolic_pcnn.parsing.lists import as_scalar

if TYPE_CHECKING:
    from symbolic_pcnn.enclosures.sup_norm import Enclosure
    from symbolic_pcnn.fourier.series import Series


@dataclass(frozen=True, init=False, repr=False)
class Profile:
    """A real formula, from text or SymPy.

    The Fourier methods read it on [0, 1) and extend it with period 1.

    >>> Profile("|t - 1/2|")
    Profile('Abs(t - 1/2)')
    """

    _expr: sp.Expr  # In real symbols of our own, whatever the caller's symbols assume.
    _given: sp.Expr = field(compare=False)

    def __init__(self, formula: Any) -> None:
        if isinstance(formula, Profile):
            vars(self).update(vars(formula))
            return
        expr = as_formula(formula)
        given = without_floats(formula) if isinstance(formula, sp.Expr) else expr
        vars(self).update(_expr=expr, _given=given)

    def as_expr(self) -> sp.Expr:
        """The formula in SymPy. It keeps the symbols it was given; those from text are real."""
        return self._given

    @property
    def variables(self) -> tuple[sp.Symbol, ...]:
        """The symbols of `as_expr()` in order of name. A constant is a function of t."""
        return _symbols(self._given)

    @property
    def _variables(self) -> tuple[sp.Symbol, ...]:
        return _symbols(self._expr)

    def coefficient(self, m: Any) -> sp.Expr:
        """c(m) = ∫₀¹ φ(t)·exp(-2πimt) dt, at an integer or at a symbol that stands for one.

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

        >>> Profile("max(0, sin(2 pi t))").norm_squared()
        1/4
        """
        return self._series().norm_squared

    def support(self) -> sp.Set:
        """The set of integers m with c(m) ≠ 0.

        >>> Profile("cos(2 pi t)^2").support()
        {-2, 0, 2}
        >>> [m for m in range(6) if m in Profile("min(t, 1 - t)").support()]
        [0, 1, 3, 5]
        """
        return self._series().support

    def has_closed_form(self) -> bool:
        """Whether the coefficients are in closed form, and not certified integrals.

        >>> Profile("|sin 3t|").has_closed_form(), Profile("exp(-t^2)").has_closed_form()
        (True, False)
        """
        return self._series().is_closed_form

    def sup_norm(self, lo: Any = 0, hi: Any = 1, tolerance: Any = "1e-12") -> Enclosure:
        """Certified rational bounds `.lower` and `.upper` on the largest |φ| over [lo, hi]."""
        from symbolic_pcnn.enclosures.sup_norm import sup_norm

        return sup_norm(self._expr, self._variable(), lo, hi, tolerance)

    def _series(self) -> Series:
        from symbolic_pcnn.fourier.series import series_of

        return series_of(self._expr, self._variable())

    def _variable(self) -> sp.Symbol:
        if len(self._variables) > 1:
            names = ", ".join(map(str, self._variables))
            raise InputError(f"expected a profile of one variable, but this one has {names}")
        return self._variables[0]

    def __reduce__(self) -> tuple[Any, ...]:
        # Unpickling a SymPy expression evaluates it again, which may change its form.
        state = None if self._given == self._expr else {"_given": self._given}
        return Profile, (formula_text(self._expr),), state

    def __repr__(self) -> str:
        return f"Profile({formula_text(self._expr)!r})"

    def _repr_latex_(self) -> str:
        names = ", ".join(map(formula_latex, self._variables))
        return rf"$\varphi({names}) = {formula_latex(self._expr)}$"


def _symbols(expr: sp.Expr) -> tuple[sp.Symbol, ...]:
    symbols = sorted(expr.free_symbols, key=lambda s: (len(s.name), s.name))
    return tuple(symbols) or (sp.Symbol("t", real=True),)
