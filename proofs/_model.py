"""Notation that the scripts share. Cells are numbered 0 to d − 1, so x₁ sits in cell 0."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import sympy as sp
from sympy.printing.pretty.stringpict import prettyForm

from symbolic_pcnn import Certificate, Filter, Lattice, PeriodicCNN, Ridge, check
from symbolic_pcnn.prover import Eq, Ne, define, integers, mod, named, reals, relu

Cells = Callable[[Any], sp.Expr]

d, i = integers("d i")
IS_CELL = [i >= 0, i < d]


def vector(name: str, length: int, first: int = 0) -> list[sp.Symbol]:
    """Real variables such as w₀, w₁, w₂."""
    return list(reals(f"{name}{first}:{first + length}"))


def point(dimension: int) -> list[sp.Symbol]:
    """The input x₁, …, x_d."""
    return vector("x", dimension, first=1)


def in_cube(x: Iterable[sp.Symbol]) -> list[Any]:
    return [bound for entry in x for bound in (entry >= 0, entry <= 1)]


def dot(u: Iterable[Any], v: Iterable[Any]) -> sp.Expr:
    return sp.Add(*(a * b for a, b in zip(u, v, strict=True)))


def wave(t: sp.Expr) -> sp.Expr:
    return sp.exp(2 * sp.pi * sp.I * t)


def cells(name: str, at: Mapping[Any, Any], elsewhere: Any = 0) -> Cells:
    """A state or a bias of any width d, by its values at some cells (taken mod d)."""
    cases = [(value, sp.Eq(i, _cell(index))) for index, value in at.items()]
    return define(name, i, sp.Piecewise(*cases, (elsewhere, True)))


def layer(taps: Sequence[Any], bias: Cells, state: Cells) -> sp.Expr:
    """What a layer of any width d leaves in cell i."""
    inputs = [state(mod(i - k, d) if k else i) for k in range(len(taps))]
    return relu(dot(taps, inputs) - bias(i))


def output(net: PeriodicCNN) -> sp.Expr:
    """The output g at x, from the library's symbolic evaluation of one layer at a time."""
    state, inputs = point(net.width), vector("h", net.width)
    for j, weights in enumerate(net.layers, 1):
        new = PeriodicCNN([weights], net.readout, net.s).states(inputs)[-1]
        new = [cell.replace(sp.Max, lambda *pair: relu(sum(pair))) for cell in new]
        values = dict(zip(inputs, state, strict=True))
        state = [named(f"h_{n}^{j}", cell.xreplace(values)) for n, cell in enumerate(new)]
    return named("g", dot(net.readout, state))


def proven_error(net: PeriodicCNN, target: Ridge, box: Any, bound: Any) -> sp.Expr:
    """The checker's bound on the error over the whole box, rounded up; ∞ if it certifies none."""
    result = check(Certificate(target, box, bound, net))
    is_certified = result.verdict == "certified"
    return named("error", sp.ceiling(result.error_upper * 2**32) / 2**32 if is_certified else sp.oo)


def weights(net: PeriodicCNN) -> dict[str, Any]:
    """A network's weights by name, as a witness."""
    by_name: dict[str, Any] = {}
    for j, (taps, bias) in enumerate(net.layers, 1):
        by_name[f"w^{j}"] = taps
        by_name[f"b^{j}"] = [bias.at.get(cell, bias.fill) for cell in range(net.width)]
    return {**by_name, "c": net.readout}


def network_lattice(net: PeriodicCNN) -> Lattice:
    """Λ of Definition 3.2.1, in which tap k stands for k·e₁, as in Section 3.3."""
    return Lattice.from_supports([Filter(taps) for taps, _ in net.layers], net.width)


def lies_outside(k: Sequence[int], lattice: Lattice) -> list[Any]:
    """k ∉ Λ, by a point τ that gives an integer with each generator of Λ but not with k."""
    tau = lattice.separating_point(k) or [0] * len(k)

    def phase(v: Sequence[int]) -> sp.Expr:
        return mod(named(f"τ·{tuple(v)}", dot(v, tau)), 1)

    return [*(Eq(phase(generator), 0) for generator in lattice.basis), Ne(phase(k), 0)]


def _cell(index: Any) -> sp.Expr:
    index = sp.S.Zero + index
    return (index if index >= 0 else d + index) if index.is_Integer else mod(index, d)


class norm(sp.Function):
    """‖f‖ in L², for the statements that are shown in symbols."""

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return rf"\left\|{printer._print(self.args[0])}\right\|" + (f"^{{{exp}}}" if exp else "")

    def _pretty(self, printer: Any) -> prettyForm:
        barred = prettyForm(*printer._print(self.args[0]).parens("|", "|"))
        return prettyForm(*barred.parens("|", "|"))


class sup_norm(norm):
    """The largest value of |f|."""

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return super()._latex(printer, exp) + r"_{\infty}"

    def _pretty(self, printer: Any) -> prettyForm:
        return prettyForm(*super()._pretty(printer).right("∞"))


class member(sp.logic.boolalg.BooleanFunction):
    """k ∈ Λ, for the statements that are shown in symbols."""

    def _latex(self, printer: Any) -> str:
        return rf"{printer._print(self.args[0])} \in \Lambda"

    def _pretty(self, printer: Any) -> prettyForm:
        return prettyForm(*printer._print(self.args[0]).right(" ∈ Λ"))
