"""Which plane to cut a part by, so that the target is known more closely on its halves."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import arb

from symbolic_pcnn.formulas.guesses import simplest_fraction

Array = Any

FINEST = 1e-9  # In floating point, a cut must leave this share of its plane's size on both sides.
_JUMP = 1e300
_THIN = 1e-4

Span = Any  # With `lo`, `hi`, `plane` and `radius`.
# For each part: how much of a radius one cut is to blame for, and that cut. A cut of 0 is none.
Blame = tuple[Array, Array] | None


def as_floats(values: Array) -> Array:
    values = np.asarray(values)
    if values.dtype != object:
        return values
    return np.clip([float(arb(v)) for v in values.flat], -1e100, 1e100).reshape(values.shape)


def is_cut(planes: Array) -> Array:
    return (planes != 0).any(axis=1)


def at_zero(span: Span) -> Array:
    return _clear_cut(span, span.lo * 0)


def halving(spans: Sequence[Span]) -> Array:
    """Through the middle of the term that varies most, for its size."""
    planes, widths = [], []
    for span in spans:
        middle, third = (span.lo + span.hi) / 2, (span.hi - span.lo) / 3
        if middle.dtype == object:
            middle = np.frompyfunc(simplest_fraction, 2, 1)(span.lo + third, span.hi - third)
        planes.append(_clear_cut(span, middle))
        widths.append(_width(span) * is_cut(planes[-1]))
    return np.array(planes)[np.argmax(widths, axis=0), np.arange(len(planes[0]))]


def blamed(terms: Sequence[tuple[Array, Blame]], gap: Array, cut: Array) -> Blame:
    """For a weighted sum plus a remainder. What its own cut cannot lessen goes to the terms."""
    gap = as_floats(gap)
    has_cut = False if cut is None else is_cut(cut)
    passed = np.where(has_cut, 0, gap)
    options = [] if cut is None else [(np.where(has_cut, gap, -1), cut)]
    for weight, blame in terms:
        if blame is not None:
            score = np.minimum(blame[0], 1e100) * abs(as_floats(weight)) + passed * (blame[0] > 0)
            options.append((np.where(is_cut(blame[1]), score, -1), blame[1]))
    if len(options) < 2:
        return options[0] if options else None
    scores, planes = map(np.array, zip(*options, strict=True))
    return scores.max(axis=0), planes[scores.argmax(axis=0), np.arange(len(gap))]


def at_jump(blame: Blame, test: Span, is_lost: Array) -> Blame:
    """At the jump. A part that ends there still holds both branches, so it is thinned instead."""
    scores, planes = blame or (0, test.plane * 0)
    cut = at_zero(test)
    cut = np.where((is_cut(cut) | (_width(test) < _THIN))[:, None], cut, halving([test]))
    return np.where(is_lost, _JUMP, scores), np.where(is_lost[:, None], cut, planes)


def beside_jump(blame: Blame, test: Span, variables: Sequence[Span], is_lost: Array) -> Blame:
    """No cut lessens the jump in a thin part, so the network must have its turn."""
    if blame is None:
        return None
    moved = sum(map(_width, variables)) + as_floats(test.radius)
    share = np.where(is_lost & (_width(test) < _THIN), np.minimum(moved, 1), 1)
    return blame[0] * share, blame[1]


def when_lost(blame: Blame, variables: Sequence[Span], is_lost: Array) -> Array:
    """At the jump that lost the part, if there is one, or else through a variable."""
    if not variables:
        return None
    planes = halving(variables)
    if blame is not None:
        planes = np.where(((blame[0] == _JUMP) & is_cut(blame[1]))[:, None], blame[1], planes)
    return planes * is_lost[:, None]


def _width(span: Span) -> Array:
    """As a share of the width on the whole cube."""
    size = abs(span.plane[:, 1:]).sum(axis=1)
    return as_floats((span.hi - span.lo) / np.where(size > 0, 2 * size, 1))


def _clear_cut(span: Span, level: Array) -> Array:
    margin = 0 if level.dtype == object else FINEST * abs(span.plane).sum(axis=1)
    is_clear = np.minimum(span.hi - level, level - span.lo) > 3 * span.radius + margin
    planes = span.plane.copy()
    planes[:, 0] -= level
    return planes * is_clear[:, None]
