"""The activations: for each one its values, and bounds on its slope and on its curvature.

The lines that bound an activation on an interval follow from those, in `regions/grids.py`.
`in_floats` is for guesses and pictures, and no bound rests on it.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from flint import arb, fmpq

from symbolic_pcnn.checker.regions.arithmetic import Array
from symbolic_pcnn.errors import InputError

Bounds = tuple[fmpq, fmpq]


def _thousandths(lo: int, hi: int) -> Bounds:
    return fmpq(lo, 1000), fmpq(hi, 1000)


@dataclass(frozen=True)
class Activation:
    """A continuous function that is twice differentiable, except perhaps at 0.

    Its first derivative lies within `slopes`, and its second within `curvatures`. Its values lie
    within `limits`.
    """

    name: ClassVar[str]
    limits: ClassVar[tuple[float, float]] = -math.inf, math.inf

    @property
    def slopes(self) -> Bounds:
        raise NotImplementedError

    @property
    def curvatures(self) -> Bounds:
        raise NotImplementedError

    def at(self, z: arb) -> arb:
        """The value at a ball that has no radius."""
        raise NotImplementedError

    def in_floats(self, z: Array) -> Array:
        raise NotImplementedError

    @property
    def lipschitz(self) -> fmpq:
        return max(map(abs, self.slopes))

    def value(self, z: Any) -> Any:
        """Of a fraction or a ball. It is a fraction only where that is exact."""
        z = arb(z)
        return self.at(z.mid()) + arb(0, z.rad() * self.lipschitz)


@dataclass(frozen=True)
class Relu(Activation):
    """`max(z, leak z)`, which is a leaky ReLU unless the leak is 0."""

    leak: fmpq = field(default=fmpq(0), hash=False)  # FLINT is slow to hash a fraction.
    name = "relu"
    curvatures = _thousandths(0, 0)

    def __post_init__(self) -> None:
        if self.leak > 1:
            raise InputError("a leaky ReLU's negative slope must be at most 1")

    @property
    def slopes(self) -> Bounds:
        return self.leak, fmpq(1)

    def value(self, z: Any) -> Any:
        return z.max(z * self.leak) if isinstance(z, arb) else max(z, z * self.leak)

    at = value

    def in_floats(self, z: Array) -> Array:
        return np.maximum(z, z * float(self.leak))


class Tanh(Activation):
    name, slopes, curvatures = "tanh", _thousandths(0, 1000), _thousandths(-770, 770)
    limits = -1, 1

    def at(self, z: arb) -> arb:
        return z.tanh()

    def in_floats(self, z: Array) -> Array:
        return np.tanh(z)


class Sigmoid(Activation):
    name, slopes, curvatures = "sigmoid", _thousandths(0, 250), _thousandths(-97, 97)
    limits = 0, 1

    def at(self, z: arb) -> arb:
        return (1 + (z / 2).tanh()) / 2

    def in_floats(self, z: Array) -> Array:
        return (1 + np.tanh(z / 2)) / 2


class Silu(Activation):
    name, slopes, curvatures = "silu", _thousandths(-100, 1100), _thousandths(-37, 500)

    def at(self, z: arb) -> arb:
        return z * (1 + (z / 2).tanh()) / 2

    def in_floats(self, z: Array) -> Array:
        return z * (1 + np.tanh(z / 2)) / 2


class Gelu(Activation):
    name, slopes, curvatures = "gelu", _thousandths(-129, 1129), _thousandths(-108, 798)

    def at(self, z: arb) -> arb:
        return z * (1 + (z / arb(2).sqrt()).erf()) / 2

    def in_floats(self, z: Array) -> Array:
        return z * (1 + np.vectorize(math.erf, otypes=[float])(z / math.sqrt(2))) / 2


class TanhGelu(Activation):
    name, slopes, curvatures = "gelu_tanh", _thousandths(-129, 1129), _thousandths(-110, 798)

    def at(self, z: arb) -> arb:
        return z * (1 + ((2 / arb.pi()).sqrt() * (z + z * z * z * fmpq(44715, 10**6))).tanh()) / 2

    def in_floats(self, z: Array) -> Array:
        return z * (1 + np.tanh(math.sqrt(2 / math.pi) * (z + z * z * z * 0.044715))) / 2


@dataclass(frozen=True)
class Elu(Activation):
    """z above 0, and `alpha (exp(z) - 1)` below."""

    alpha: fmpq = field(default=fmpq(1), hash=False)
    name = "elu"

    def __post_init__(self) -> None:
        if self.alpha < 0:
            raise InputError("an ELU's alpha must not be negative")

    @property
    def slopes(self) -> Bounds:
        return fmpq(0), max(self.alpha, fmpq(1))

    @property
    def curvatures(self) -> Bounds:
        return fmpq(0), self.alpha

    def at(self, z: arb) -> arb:
        return z if z >= 0 else z.expm1() * self.alpha

    def in_floats(self, z: Array) -> Array:
        return np.maximum(z, 0) + np.expm1(np.minimum(z, 0)) * float(self.alpha)


@dataclass(frozen=True)
class Softplus(Activation):
    """`log(1 + exp(beta z)) / beta`, for all z: there is no threshold."""

    beta: fmpq = field(default=fmpq(1), hash=False)
    name, slopes = "softplus", _thousandths(0, 1000)

    def __post_init__(self) -> None:
        if self.beta <= 0:
            raise InputError("a softplus's beta must be positive")

    @property
    def curvatures(self) -> Bounds:
        return fmpq(0), self.beta / 4

    def at(self, z: arb) -> arb:
        return z.max(arb(0)) + (-abs(z) * self.beta).exp().log1p() / self.beta

    def in_floats(self, z: Array) -> Array:
        return np.logaddexp(0, z * float(self.beta)) / float(self.beta)


class Sine(Activation):
    """No network has it, but a target's lines around it are found in the same way."""

    name, slopes, curvatures = "sin", _thousandths(-1000, 1000), _thousandths(-1000, 1000)
    limits = -1, 1

    def at(self, z: arb) -> arb:
        return z.sin()


class Cosine(Sine):
    name = "cos"

    def at(self, z: arb) -> arb:
        return z.cos()


WAVES = {kind.name: kind() for kind in (Sine, Cosine)}
ACTIVATIONS = {
    kind.name: kind for kind in (Relu, Tanh, Sigmoid, Silu, Gelu, TanhGelu, Elu, Softplus)
}
