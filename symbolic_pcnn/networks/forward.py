"""The forward pass, written once for FLINT, mpmath and SymPy numbers.

A state maps cells to their values and leaves out those that hold 0. Deep networks keep few
cells alive, so a layer costs the same at any width.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from symbolic_pcnn.networks.layers import Layer

Number = TypeVar("Number", bound=Any)


@dataclass(frozen=True, slots=True)
class Weights(Generic[Number]):
    """A layer in one kind of number. The bias is `fill` in every cell but those in `at`."""

    taps: tuple[Number, ...]
    fill: Number
    at: Mapping[int, Number]


def converted(layers: Iterable[Layer], to: Callable[[Any], Number]) -> tuple[Weights[Number], ...]:
    return tuple(
        Weights(tuple(map(to, taps)), to(bias.fill), {i: to(b) for i, b in bias.at.items()})
        for taps, bias in layers
    )


def clip(value: Any) -> Any:
    """ReLU for numbers whose comparisons always decide."""
    return value if value > 0 else 0


def states(
    layers: Iterable[Weights[Any]], x: Sequence[Any], relu: Callable[[Any], Any] = clip
) -> Iterator[dict[int, Any]]:
    """The input, and then the state after each layer."""
    width, state = len(x), dict(enumerate(x))
    yield state
    for layer in layers:
        sums: dict[int, Any] = {}
        for shift, tap in enumerate(layer.taps):
            if tap != 0:
                for source, value in state.items():
                    cell = (source + shift) % width
                    sums[cell] = sums.get(cell, 0) + tap * value
        cells = range(width) if relu(-layer.fill) != 0 else sums.keys() | layer.at.keys()
        values = ((i, relu(sums.get(i, 0) - layer.at.get(i, layer.fill))) for i in cells)
        state = {cell: value for cell, value in values if value != 0}
        yield state


def output(
    layers: Iterable[Weights[Any]],
    readout: Sequence[Any],
    x: Sequence[Any],
    relu: Callable[[Any], Any] = clip,
) -> Any:
    [last] = deque(states(layers, x, relu), maxlen=1)
    return sum(readout[cell] * value for cell, value in last.items())
