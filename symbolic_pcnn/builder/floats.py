"""Formulas on NumPy arrays. The values guide searches and plots; no bound rests on them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
import sympy as sp
from flint import arb

from symbolic_pcnn.terms.term import Rules
from symbolic_pcnn.terms.translate import to_term

# Rounding can push an argument just past the edge of a domain, so such arguments are clipped.
_RULES: Rules = {
    "number": lambda value: float(arb(value)),
    "pi": lambda: np.pi,
    "undefined": lambda: np.nan,
    "add": np.add,
    "mul": np.multiply,
    "pow": lambda x, exponent: np.power(x, float(exponent)),
    "power": lambda x, y: np.power(np.maximum(x, 0), y),
    "exp": np.exp,
    "log": np.log,
    "xlogx": lambda x: x * np.log(np.maximum(x, 1e-300)),
    "sin": np.sin,
    "cos": np.cos,
    "asin": lambda x: np.arcsin(np.clip(x, -1, 1)),
    "atan": np.arctan,
    "asinh": np.arcsinh,
    "erf": np.vectorize(math.erf, otypes=[float]),
    "abs": np.abs,
    "max": np.maximum,
    "floor": np.floor,
    "where": lambda test, a, b, c: np.where(test < 0, a, np.where(test > 0, c, b)),
}


def float_function(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> Callable[..., np.ndarray]:
    """`expr` as a function of one array for each variable. It is nan or inf where floats fail.

    >>> t = sp.Symbol("t", real=True)
    >>> float_function(sp.Max(t, 1) ** 2, [t])(np.array([0.0, 3.0]))
    array([1., 9.])
    """
    program = to_term(expr, variables).program

    def evaluate(*arrays: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return program.run(_RULES, arrays)[0] + np.zeros_like(arrays[0], dtype=float)

    return evaluate
