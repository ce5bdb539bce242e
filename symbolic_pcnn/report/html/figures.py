"""The report's plots. Each illustrates one of the paper's claims, and none is part of a proof."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
import sympy as sp
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symbolic_pcnn.algebra.lattice import Lattice
from symbolic_pcnn.analysis.ridge import Ridge
from symbolic_pcnn.builder.build import build
from symbolic_pcnn.builder.construction_a import ridge_network
from symbolic_pcnn.builder.floats import float_function
from symbolic_pcnn.networks.network import PeriodicCNN
from symbolic_pcnn.prover.verdicts import Result

# The data of the paper's Section 3.3, at width 4.
_EXAMPLE = Ridge("cos(2 pi t) + cos(4 pi t)", [1, 2, 0, 0])
_LATTICE = Lattice([[1, 0, 0, 0]])
_TOLERANCES = ("0.5", "0.2", "0.1", "0.03", "0.01", "0.003", "0.001")
_SAMPLES = 721

_TARGET, _NETWORK, _CLAIMED, _MUTED = "#f2bd74", "#17458f", "#b3261e", "#69707a"
_STYLE = {
    "axes.edgecolor": _MUTED,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10,
    "legend.frameon": False,
    "svg.hashsalt": "pcnn",  # Otherwise the ids in the file change from run to run.
}

Drawing = Callable[[Axes, Result], str]
"""Draws for a claim, and returns the caption."""


class Plot(NamedTuple):
    title: str
    caption: str
    claim: str
    svg: bytes


def paper_plots(results: Mapping[str, Result]) -> Iterator[Plot]:
    """The plots for these claims of the paper. A caption presumes the expected verdict."""
    plots: list[tuple[str, Drawing, list[str]]] = [
        ("The tent network", draw_tent, ["theorem-3.2.6"]),
        ("A spectrum off its lattice", draw_spectrum, ["example-3.3/distance", "example-3.3"]),
        ("The same function, approximated", draw_approximation, ["example-3.3"]),
        ("Error against depth", draw_error_by_depth, ["example-3.3/repaired"]),
    ]
    for title, draw, ids in plots:
        claims = [results[name] for name in ids if name in results and results[name].as_expected]
        if claims:
            svg, caption = render(draw, claims[0])
            yield Plot(title, caption, claims[0].id, svg)


def render(draw: Drawing, result: Result, inches: float = 4.8) -> tuple[bytes, str]:
    """A drawing as SVG on white, with its caption. The user's Matplotlib settings play no part."""
    file = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=(inches, 3.3), layout="constrained")
        caption = draw(figure.subplots(), result)
        figure.legend(loc="outside upper center", ncols=2)
        figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    return file.getvalue(), caption


def draw_tent(axes: Axes, result: Result) -> str:
    witness = _witness(result)
    depth = sum(name.startswith("w^") for name in witness)
    layers = [(witness[f"w^{j}"], witness[f"b^{j}"]) for j in range(1, depth + 1)]
    network = PeriodicCNN(layers, witness["c"])
    # The other coordinates are scattered, so that any dependence on them would show.
    points = np.random.default_rng(0).random((_SAMPLES, network.width))
    points[:, 0] = np.linspace(0, 1, _SAMPLES)
    _compare(axes, Ridge(witness["phi"], witness["u"]), network, points)
    axes.set(xlabel="$x_1$", xticks=np.linspace(0, 1, 5))
    return (
        f"The witness, a network of width {network.width} and depth {network.depth}, at points "
        "scattered through the cube. It computes the tent exactly, where the paper says that "
        "every network stays a positive distance away."
    )


def draw_spectrum(axes: Axes, _: Result) -> str:
    support = list(_EXAMPLE.support())
    reach = max(abs(int(entry)) for k in support for entry in k) + 1
    grid = list(product(range(-reach, reach + 1), repeat=2))
    members = [k for k in grid if (*k, 0, 0) in _LATTICE]
    frequencies = [(int(k[0]), int(k[1])) for k in support]
    axes.scatter(*np.transpose(grid), s=4, color="#c3c8cf", linewidths=0)
    axes.scatter(*np.transpose(members), s=30, color=_NETWORK, marker="s", label="lattice Λ")
    axes.scatter(*np.transpose(frequencies), s=60, color="#d9820b", label="frequencies of $f$")
    for k in frequencies:
        label = f"({k[0]}, {k[1]})".replace("-", "−")
        axes.annotate(
            label, k, (8, -3), textcoords="offset points", backgroundcolor="white", zorder=1
        )
    axes.set(xlabel="$k_1$", ylabel="$k_2$")
    inside = sum(k in _LATTICE for k in support)
    return (
        "Section 3.3 takes f(x) = cos 2πu·x + cos 4πu·x with u = e₁ + 2e₂. Of its "
        f"{len(support)} frequencies, {inside or 'none'} lie in Λ = Z·e₁, so its distance from "
        f"H_Λ is {_EXAMPLE.distance_to(_LATTICE)}. But a network's output need not lie in H_Λ."
    )


def draw_approximation(axes: Axes, result: Result) -> str:
    witness = _witness(result)
    u, period = witness["u"], witness["values"][:-1]
    count = sum(u) * len(period)
    knots = [sp.Rational(j, len(period)) for j in range(count + 1)]
    network = ridge_network(u, knots, [period[j % len(period)] for j in range(count + 1)])
    _compare(axes, _EXAMPLE, network, np.linspace([0] * len(u), [1] * len(u), _SAMPLES))
    axes.set(xlabel=r"$u \cdot x$")
    return (
        f"The witness, a network of width {network.width} and depth {network.depth}, along the "
        f"diagonal of the cube. Its {count} linear pieces follow f, which the paper says no "
        "network with this Λ can do."
    )


def draw_error_by_depth(axes: Axes, _: Result) -> str:
    certificates = [build(_EXAMPLE, tolerance=tolerance) for tolerance in _TOLERANCES]
    depths = [certificate.network.depth for certificate in certificates]
    bounds = [float(certificate.error_bound) for certificate in certificates]
    floor = float(_EXAMPLE.distance_to(_LATTICE))
    axes.loglog(depths, bounds, "o-", color=_NETWORK, label="certified error bound")
    axes.axhline(floor, color=_CLAIMED, linestyle="--", label="the paper's floor")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set_xticks(depths[::2])
    axes.minorticks_off()
    axes.set(xlabel="depth (layers)", ylabel="error")
    return (
        "Each point is a network for the same f, with a bound on its error over the whole cube "
        "that the certificate checker accepted. This bounds the L² error too, which the paper "
        f"puts at {floor:g} or more. At depth {depths[-1]} it is at most {bounds[-1]:g}."
    )


def _witness(result: Result) -> dict[str, Any]:
    return {name: value for step in result.steps for name, value in step.witness}


def _compare(axes: Axes, target: Ridge, network: PeriodicCNN, points: np.ndarray) -> None:
    t = points @ np.array(target.directions[0], dtype=float)
    profile = float_function(target.profile.as_expr(), target.variables)
    axes.plot(t, profile(t), color=_TARGET, linewidth=5, label="target $f$")
    label = f"network of depth {network.depth}"
    axes.plot(t, network.evaluate_batch(points), color=_NETWORK, linewidth=1.3, label=label)
