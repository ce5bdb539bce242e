"""A network with rational weights in FLINT's numbers: what the checker and builders work on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from flint import fmpq

from symbolic_pcnn.exact import to_fmpq
from symbolic_pcnn.networks import forward

if TYPE_CHECKING:
    from symbolic_pcnn.networks.network import PeriodicCNN

RationalLayer = forward.Weights[fmpq]


@dataclass(frozen=True)
class RationalNetwork:
    layers: tuple[RationalLayer, ...]
    readout: tuple[fmpq, ...]

    @classmethod
    def of(cls, network: PeriodicCNN) -> RationalNetwork:
        """Raises InputError if a weight is irrational or symbolic."""
        return cls(forward.converted(network.layers, to_fmpq), tuple(map(to_fmpq, network.readout)))

    @property
    def width(self) -> int:
        return len(self.readout)

    def evaluate(self, x: Sequence[fmpq]) -> fmpq:
        return fmpq(forward.output(self.layers, self.readout, x))
