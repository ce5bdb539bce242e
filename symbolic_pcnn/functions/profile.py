"""A profile: the function φ of a ridge function φ(a·x)."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbolic_pcnn.errors import InputError
from symbolic_pcnn.functions.spectra import ProfileSpectrum
from symbolic_pcnn.parsing.formula import as_formula, formula_latex, formula_text, without_floats
from symbolic_pcnn.terms.term import Term
from symbolic_pcnn.terms.translate import to_term

if TYPE_CHECKING:
    from symbolic_pcnn.functions.enclosure import Enclosure


@dataclass(frozen=True, init=False, repr=False)
class Profile(ProfileSpectrum):
    """A real formula, from text or SymPy.

    The Fourier methods read it on [0, 1) and extend it with period 1.

    >>> Profile("|t - 1/2|")
    Profile('Abs(t - 1/2)')
    """

    expr: sp.Expr  # In real symbols of our own, whatever the caller's symbols assume.
    _given: sp.Expr = field(compare=False)

    def __init__(self, formula: Any) -> None:
        if isinstance(formula, Profile):
            vars(self).update(vars(formula))
            return
        expr = as_formula(formula)
        given = without_floats(formula) if isinstance(formula, sp.Expr) else expr
        vars(self).update(expr=expr, _given=given)

    def as_expr(self) -> sp.Expr:
        """The formula in SymPy. It keeps the symbols it was given; those from text are real."""
        return self._given

    @property
    def variables(self) -> tuple[sp.Symbol, ...]:
        """The symbols of `as_expr()` in order of name. A constant is a function of t."""
        return _symbols(self._given)

    @property
    def symbols(self) -> tuple[sp.Symbol, ...]:
        return _symbols(self.expr)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the variables, in order."""
        return tuple(symbol.name for symbol in self.symbols)

    @property
    def term(self) -> Term:
        """What Arb evaluates. Its variables are numbered as `names` lists them."""
        return to_term(self.expr, self.symbols)

    @property
    def text(self) -> str:
        """The formula as a certificate stores it."""
        return formula_text(self.expr)

    def sup_norm(self, lo: Any = 0, hi: Any = 1, tolerance: Any = "1e-12") -> Enclosure:
        """Certified rational bounds `.lower` and `.upper` on the largest |φ| over [lo, hi]."""
        from symbolic_pcnn.functions.enclosure import sup_norm

        return sup_norm(self.term, self._variable().name, lo, hi, tolerance)

    def _variable(self) -> sp.Symbol:
        if len(self.symbols) > 1:
            names = ", ".join(map(str, self.symbols))
            raise InputError(f"expected a profile of one variable, but this one has {names}")
        return self.symbols[0]

    def __reduce__(self) -> tuple[Any, ...]:
        # Unpickling a SymPy expression evaluates it again, which may change its form.
        state = None if self._given == self.expr else {"_given": self._given}
        return Profile, (formula_text(self.expr),), state

    def __repr__(self) -> str:
        return f"Profile({formula_text(self.expr)!r})"

    def _repr_latex_(self) -> str:
        names = ", ".join(map(formula_latex, self.symbols))
        return rf"$\varphi({names}) = {formula_latex(self.expr)}$"


def _symbols(expr: sp.Expr) -> tuple[sp.Symbol, ...]:
    symbols = sorted(expr.free_symbols, key=lambda s: (len(s.name), s.name))
    return tuple(symbols) or (sp.Symbol("t", real=True),)
