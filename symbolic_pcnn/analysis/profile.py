"""A profile: the function φ of a ridge function φ(a·x)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbolic_pcnn.errors import InputError
from symbolic_pcnn.parsing.formula import as_formula, formula_latex, formula_text

if TYPE_CHECKING:
    from symbolic_pcnn.analysis.sup_norm import Enclosure


@dataclass(frozen=True, init=False, repr=False)
class Profile:
    """A real formula, from text or SymPy.

    >>> Profile("|t - 1/2|")
    Profile('Abs(t - 1/2)')
    """

    _expr: sp.Expr

    def __init__(self, formula: Any) -> None:
        expr = formula.as_expr() if isinstance(formula, Profile) else as_formula(formula)
        object.__setattr__(self, "_expr", expr)

    def as_expr(self) -> sp.Expr:
        """The formula in SymPy. Its symbols are real."""
        return self._expr

    @property
    def variables(self) -> tuple[sp.Symbol, ...]:
        """The formula's symbols in order of name. A constant is a function of t."""
        symbols = sorted(self._expr.free_symbols, key=lambda s: (len(s.name), s.name))
        return tuple(symbols) or (sp.Symbol("t", real=True),)

    def sup_norm(self, lo: Any = 0, hi: Any = 1, tolerance: Any = "1e-12") -> Enclosure:
        """Certified rational bounds `.lower` and `.upper` on the largest |φ| over [lo, hi]."""
        from symbolic_pcnn.analysis.sup_norm import sup_norm

        return sup_norm(self._expr, self._variable(), lo, hi, tolerance)

    def _variable(self) -> sp.Symbol:
        if len(self.variables) > 1:
            names = ", ".join(map(str, self.variables))
            raise InputError(f"expected a profile of one variable, but this one has {names}")
        return self.variables[0]

    def __reduce__(self) -> tuple[type[Profile], tuple[str]]:
        # Unpickling a SymPy expression evaluates it again, which may change its form.
        return Profile, (formula_text(self._expr),)

    def __repr__(self) -> str:
        return f"Profile({formula_text(self._expr)!r})"

    def _repr_latex_(self) -> str:
        names = ", ".join(map(formula_latex, self.variables))
        return rf"$\varphi({names}) = {formula_latex(self._expr)}$"
