"""Theorem C as a tool: a certified network for a function of up to d - 1 linear variables.

The theorem is this project's, not the paper's. It goes through the max-min strings of Hanin and
Sellke (arXiv 1710.11278).
"""

from __future__ import annotations

from collections.abc import Callable

import sympy as sp
from flint import fmpq, fmpq_mat

from symbolic_pcnn.builder.several_directions.exact_strings import exact_string
from symbolic_pcnn.builder.several_directions.string_network import string_network
from symbolic_pcnn.builder.several_directions.strings import MaxMinString
from symbolic_pcnn.checker.check import CheckResult, check
from symbolic_pcnn.enclosures.continuity import require_continuous
from symbolic_pcnn.errors import BuildError, DomainError, InputError
from symbolic_pcnn.exact import to_fmpq, whole_number
from symbolic_pcnn.functions.ridge import Ridge
from symbolic_pcnn.networks.box import Box, linear_range
from symbolic_pcnn.networks.certificate import Certificate
from symbolic_pcnn.networks.network import PeriodicCNN
from symbolic_pcnn.symbolic.numbers import to_sympy

DEFAULT_BUDGET = 3000
MAX_SEVERAL_WIDTH = 256

# Shares of the tolerance. What the string and the network leave over is the checker's room.
_NETWORK_SHARE = fmpq(1, 200)
_STRING_SHARES = [fmpq(percent, 100) for percent in (97, 94, 90, 85, 80, 70)]


def build_several(
    ridge: Ridge,
    box: Box,
    s: int,
    tolerance: sp.Rational,
    seed: int = 0,
    budget: int = DEFAULT_BUDGET,
    progress: Callable[[str, int, int], None] | None = None,
) -> Certificate:
    """A certificate that the checker has accepted. `budget` counts the steps of the search.

    >>> ridge = Ridge("max(t1, t2)", "1,0,0; 0,1,0")
    >>> build_several(ridge, ((-1, 1),) * 3, 2, sp.Rational(1, 100))
    <Certificate: ... within 1/100, width 3, depth 4>
    """
    directions = _used_directions(ridge)
    _require_continuous_on_image(ridge, box)
    expr, allowed = ridge.profile.expr, to_fmpq(tolerance)
    radius = max(abs(to_fmpq(end)) for ends in box for end in ends)

    def attempt(candidate: MaxMinString | PeriodicCNN) -> tuple[Certificate, CheckResult]:
        if isinstance(candidate, MaxMinString):
            error = allowed * _NETWORK_SHARE
            candidate = string_network(candidate, directions, radius, s, error, progress)
        certificate = Certificate(ridge, box, tolerance, candidate)
        return certificate, check(certificate, progress)

    if single := _along_one_direction(ridge, directions, box):
        from symbolic_pcnn.builder.build import build

        certificate, result = attempt(build(single, box, s, tolerance, progress=progress).network)
    elif string := exact_string(expr, ridge.symbols):
        certificate, result = attempt(string)
    else:
        from symbolic_pcnn.builder.several_directions.string_search import StringSearch
        from symbolic_pcnn.builder.several_directions.zonotope import Zonotope

        domain = Zonotope(directions, box)
        search = StringSearch(expr, ridge.symbols, domain, seed, budget, progress)
        for share in _STRING_SHARES:
            certificate, result = attempt(search.find(allowed * share))
            if result.point is None:
                break
            search.look_closer_at(result.point)
    if result.verdict != "certified":
        raise BuildError(f"the checker did not accept the network: {result.reason}")
    return certificate


def _used_directions(ridge: Ridge) -> list[list[fmpq]]:
    """The directions, with 0 in place of those whose variable the formula omits."""
    d = whole_number(ridge.dimension, "the width for several directions", 2, MAX_SEVERAL_WIDTH)
    rows = [[to_fmpq(entry) for entry in row] for row in ridge.directions]
    if fmpq_mat(rows).rank() == d:
        raise InputError(
            f"the directions have rank {d}, the whole width d. By Theorem D a periodic CNN cannot "
            f"approximate every function of d linear variables: use rank at most {d - 1}, "
            "or add a coordinate that no direction uses"
        )
    used = ridge.profile.expr.free_symbols
    return [row if t in used else [fmpq(0)] * d for t, row in zip(ridge.symbols, rows, strict=True)]


def _require_continuous_on_image(ridge: Ridge, box: Box) -> None:
    ranges = [linear_range(row, box) for row in ridge.directions]
    try:
        require_continuous(ridge.profile.expr, ridge.symbols, ranges)
    except DomainError:
        if all(sum(map(bool, column)) <= 1 for column in zip(*ridge.directions, strict=True)):
            raise
        # The fault may lie in a corner of the ranges that no x reaches.
        require_continuous(ridge.as_expr(), sp.symbols(f"x1:{len(box) + 1}", real=True), box)


def _along_one_direction(ridge: Ridge, directions: list[list[fmpq]], box: Box) -> Ridge | None:
    """The same function as a ridge of one variable, if it is one. Theorem A needs fewer layers."""
    spans = [
        [a if lo < hi else fmpq(0) for a, (lo, hi) in zip(row, box, strict=True)]
        for row in directions
    ]
    if fmpq_mat(spans).rank() > 1:
        return None
    ranges = [[*map(to_sympy, linear_range(row, box))] for row in directions]
    lead = next((i for i, span in enumerate(spans) if any(span)), 0)
    t, cell = sp.Symbol("t", real=True), next((j for j, a in enumerate(spans[lead]) if a), None)
    lines = {}
    for variable, span, ends in zip(ridge.symbols, spans, ranges, strict=True):
        ratio = 0 if cell is None else to_sympy(span[cell] / spans[lead][cell])
        lines[variable] = ratio * (t - sum(ranges[lead]) / 2) + sum(ends) / 2
    return Ridge(ridge.profile.expr.xreplace(lines), ridge.directions[lead])
