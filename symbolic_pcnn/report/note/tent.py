"""The counterexample to Theorem 3.2.6, worked by hand."""

from __future__ import annotations

import runpy
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import sympy as sp

from symbolic_pcnn.algebra.circulant import Circulant
from symbolic_pcnn.coq.library import PROOFS
from symbolic_pcnn.functions.profile import Profile
from symbolic_pcnn.networks.network import PeriodicCNN
from symbolic_pcnn.prover.formulas import reals, relu
from symbolic_pcnn.report.note.blocks import Block, Display, Line, Math, Table, authored
from symbolic_pcnn.report.note.formulas import formula_tex

INPUT = reals("x1:4")

_TARGET = r"""
Take $d = 3$, $s = 2$, $u = e_1$ and the tent $\varphi(t) = \min(t, 1 - t)$ for $0 \le t \le 1$.
The tent is continuous on the circle and has the Fourier coefficient $c_1 = COEFFICIENT$, and $u$
is supported on the first $d - 2$ coordinates. So Theorem 3.2.6 says that every network stays at
some distance $\varepsilon > 0$ from $f(x) = \varphi(x_1)$. Here is a network of three layers, with
no zero tap, and its states for any $x$ in the unit cube. Form (5) ties no biases at this width.
"""
_READING = r"""
The first layer mixes the coordinates, and clips nothing. The second filter is the inverse of the
first, and its bias switches off cells 1 and 2, since $x_2 \le 1$ and $x_3 \le 1$. The third
copies $x_1$ into every cell, and its bias makes the kink. So the readout $READOUT$ gives
"""
_FLAW = r"""
on the whole cube, and $\lVert f - g \rVert = 0$.

**Where the proof goes wrong.** It claims that every output lies in $H_\Lambda$, by (16) and Lemma
3.2.5. But (16) is about Fourier modes in the cell index, $i \in \mathbb{Z}/d$, while $H_\Lambda$
is about Fourier modes in the input, $x \in \mathbb{T}^d$. A circulant takes linear combinations
of the functions $x_1, \ldots, x_d$, and its support says nothing about their frequencies. These
functions are sawtooth waves on the torus, not trigonometric polynomials, and their frequencies
already generate all of $\mathbb{Z}^d$. So the induction over the layers has no start.

The proof also uses $u \notin \Lambda$, which the theorem does not assume. Adding that does not
save the argument. Rotate the biases and the readout above by one cell, and the network computes
$\varphi(x_2)$, although its filters are the same, and $e_2$ lies outside
$\Lambda = \mathbb{Z} e_1$ as Section 3.3 reads it.
"""


class WorkedLayer(NamedTuple):
    taps: Sequence[sp.Expr]
    bias: Sequence[sp.Expr]
    before: Sequence[sp.Expr]
    """What the ReLU is applied to."""
    state: Sequence[sp.Expr]


def tent_network() -> PeriodicCNN:
    """The witness that the script of Theorem 3.2.6 uses."""
    return runpy.run_path(str(PROOFS / "_witnesses.py"))["WITNESSES"]["tent_network"]


def worked_layers(net: PeriodicCNN) -> Iterator[WorkedLayer]:
    """The states on the unit cube, without any ReLU that clips always or never."""
    state = list(INPUT)
    for taps, cells in net.layers:
        bias = [sp.S(cells.at.get(cell, cells.fill)) for cell in range(net.width)]
        mixed = Circulant(taps, net.width) @ state
        before = [sp.expand(value - b) for value, b in zip(mixed, bias, strict=True)]
        state = [_relu_on_cube(value) for value in before]
        yield WorkedLayer([*map(sp.S, taps)], bias, before, state)


def tent_section() -> list[Block]:
    net = tent_network()
    layers = list(worked_layers(net))
    output = sum(c * h for c, h in zip(net.readout, layers[-1].state, strict=True))
    coefficient = formula_tex(Profile("min(t, 1 - t)").coefficient(1))
    head: list[Line] = [
        ["layer ", Math("j")],
        ["filter ", Math("w")],
        ["cell"],
        ["bias ", Math("b")],
        [Math("C(w) h^{(j-1)} - b")],
        ["state ", Math("h^{(j)}")],
    ]
    return [
        *authored(_TARGET.replace("COEFFICIENT", coefficient)),
        Table(head, [_rows(number, layer) for number, layer in enumerate(layers, 1)]),
        *authored(_READING.replace("READOUT", formula_tex(sp.Tuple(*net.readout)))),
        Display(rf"g(x) = {_small(output)} = \min(x_1, 1 - x_1) = f(x)"),
        *authored(_FLAW),
    ]


def _relu_on_cube(value: sp.Expr) -> sp.Expr:
    """An affine function has its extremes at the corners."""
    if value.is_polynomial(*INPUT) and sp.total_degree(value, *INPUT) <= 1:
        corners = product((0, 1), repeat=len(INPUT))
        extremes = [value.subs(zip(INPUT, corner, strict=True)) for corner in corners]
        if min(extremes) >= 0:
            return value
        if max(extremes) <= 0:
            return sp.S.Zero
    return relu(value)


def _rows(number: int, layer: WorkedLayer) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for cell, values in enumerate(zip(layer.bias, layer.before, layer.state, strict=True)):
        first: list[Line] = [[str(number)], [Math(_small(sp.Tuple(*layer.taps)))]]
        cells: list[Line] = [[str(cell)], *([Math(_small(value))] for value in values)]
        rows.append([*([[], []] if cell else first), *cells])
    return rows


def _small(value: sp.Basic) -> str:
    tex = formula_tex(value).replace(r"\frac", r"\tfrac").replace(r"\cdot \mathrm", r"\,\mathrm")
    return tex.replace(r"\left", "").replace(r"\right", "")
