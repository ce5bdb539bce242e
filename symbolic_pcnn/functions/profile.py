"""A profile: the function φ of a ridge function φ(a·x)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbolic_pcnn.errors import InputError, LimitError
from symbolic_pcnn.functions.magnitudes import require_moderate
from symbolic_pcnn.functions.spectra import ProfileSpectrum
from symbolic_pcnn.symbolic.border import as_formula
from symbolic_pcnn.symbolic.expressions import to_expr
from symbolic_pcnn.symbolic.numbers import without_floats
from symbolic_pcnn.symbolic.writing import formula_latex, formula_text
from symbolic_pcnn.terms.formula import Formula, name
from symbolic_pcnn.terms.lowering import lower
from symbolic_pcnn.terms.term import Term

if TYPE_CHECKING:
    from symbolic_pcnn.functions.enclosure import Enclosure


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Profile(ProfileSpectrum):
    """A real formula, from text or SymPy.

    The Fourier methods read it on [0, 1) and extend it with period 1.

    >>> Profile("|t - 1/2|")
    Profile('Abs(t - 1/2)')
    """

    formula: Formula  # Exactly as it was written.
    _given: sp.Expr | None  # The caller's SymPy expression, in the caller's symbols.

    def __init__(self, formula: Any) -> None:
        if isinstance(formula, Profile):
            vars(self).update(vars(formula))
            return
        given = formula if isinstance(formula, sp.Expr) else None
        vars(self).update(formula=as_formula(formula), _given=given)
        require_moderate(self.formula)

    def as_expr(self) -> sp.Expr:
        """The formula in SymPy. It keeps the symbols it was given; those from text are real."""
        return self.expr if self._given is None else without_floats(self._given)

    @property
    def variables(self) -> tuple[sp.Symbol, ...]:
        """The symbols of `as_expr()` in order of name. A constant is a function of t."""
        given = () if self._given is None else self._given.free_symbols
        return tuple(sorted(given, key=lambda s: (len(s.name), s.name))) or self.symbols

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the variables, in order."""
        return self.formula.names or ("t",)

    @property
    def term(self) -> Term:
        """What Arb evaluates. Its variables are numbered as `names` lists them."""
        return lower(self.formula, self.names)

    @property
    def text(self) -> str:
        """The formula as a certificate stores it."""
        return formula_text(self.formula)

    @property
    def expr(self) -> sp.Expr:
        """SymPy's rewriting of the formula, in `symbols`. No verdict may rest on it."""
        return to_expr(self.formula)

    @property
    def symbols(self) -> tuple[sp.Symbol, ...]:
        """A real symbol for each name, whatever the caller's symbols assume."""
        return tuple(sp.Symbol(text, real=True) for text in self.names)

    def sup_norm(self, lo: Any = 0, hi: Any = 1, tolerance: Any = "1e-12") -> Enclosure:
        """Certified rational bounds `.lower` and `.upper` on the largest |φ| over [lo, hi]."""
        from symbolic_pcnn.functions.enclosure import sup_norm

        return sup_norm(self.term, self._variable().name, lo, hi, tolerance)

    def _variable(self) -> sp.Symbol:
        if len(self.symbols) > 1:
            names = ", ".join(map(str, self.symbols))
            raise InputError(f"expected a profile of one variable, but this one has {names}")
        return self.symbols[0]

    @cached_property
    def _identity(self) -> Any:
        """Equal profiles are one function, though perhaps spelled or ordered differently."""
        try:
            return self.names, self.term
        except LimitError:
            return self.formula

    def __eq__(self, other: object) -> bool:
        return self._identity == other._identity if isinstance(other, Profile) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Any, ...]:
        return Profile, (self.text,), None if self._given is None else {"_given": self._given}

    def __repr__(self) -> str:
        return f"Profile({self.text!r})"

    def _repr_latex_(self) -> str:
        names = ", ".join(formula_latex(name(text)) for text in self.names)
        return rf"$\varphi({names}) = {formula_latex(self.formula)}$"
