"""Places a directed graph in columns, so that arrows run to the right and avoid every box."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations, pairwise
from statistics import fmean

Edge = tuple[str, str]
Point = tuple[float, float]

BOX_HEIGHT = 38
_BOX_PITCH = BOX_HEIGHT + 10
_LANE_PITCH = 10
_COLUMN_GAP = 46
_PART_GAP = 22
_SHELF_WIDTH = 1040
_SWEEPS = 12


@dataclass
class Layout:
    boxes: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    """The left edge, the height of the centre, and the width."""
    routes: dict[Edge, list[Point]] = field(default_factory=dict)
    width: float = 0
    height: float = 0

    def insert(self, part: Layout, left: float, top: float) -> None:
        self.boxes |= {name: (x + left, y + top, w) for name, (x, y, w) in part.boxes.items()}
        for edge, route in part.routes.items():
            self.routes[edge] = [(x + left, y + top) for x, y in route]
        self.width = max(self.width, left + part.width)
        self.height = max(self.height, top + part.height)


@dataclass(eq=False)
class _Slot:
    """A box, or a lane on which the arrows from one box pass through a column."""

    pitch: float
    before: list[_Slot] = field(default_factory=list)
    after: list[_Slot] = field(default_factory=list)
    y: float = 0


def lay_out(widths: Mapping[str, float], edges: Sequence[Edge]) -> Layout:
    """Connected parts are laid out one by one, and fill rows from the largest down.

    >>> lay_out({"a": 60, "b": 80}, [("a", "b")]).routes
    {('a', 'b'): [(60.0, 19.0), (106.0, 19.0)]}
    """
    parts = [
        _lay_out_part({name: widths[name] for name in names}, [e for e in edges if e[0] in names])
        for names in sorted(_connected_parts(list(widths), edges), key=len, reverse=True)
    ]
    whole, left, top = Layout(), 0.0, 0.0
    for part in parts:
        if left and left + part.width > max(_SHELF_WIDTH, whole.width):
            left, top = 0, whole.height + _PART_GAP
        whole.insert(part, left, top)
        left += part.width + 2 * _PART_GAP
    return whole


def _connected_parts(names: list[str], edges: Sequence[Edge]) -> list[list[str]]:
    part_of = {name: {name} for name in names}
    for source, target in edges:
        merged = part_of[source] | part_of[target]
        part_of |= dict.fromkeys(merged, merged)
    parts = defaultdict(list)
    for name in names:
        parts[min(part_of[name])].append(name)
    return list(parts.values())


def _ranks(names: list[str], edges: Sequence[Edge]) -> dict[str, int]:
    """A column for each name. A cycle is cut at its first name, so one arrow of it runs back."""
    sources: dict[str, list[str]] = {name: [] for name in names}
    targets: dict[str, list[str]] = {name: [] for name in names}
    for source, target in edges:
        sources[target].append(source)
        targets[source].append(target)
    rank: dict[str, int] = {}
    while waiting := [name for name in names if name not in rank]:
        ready = [name for name in waiting if all(source in rank for source in sources[name])]
        for name in ready or waiting[:1]:
            rank[name] = 1 + max((rank[s] for s in sources[name] if s in rank), default=-1)
    for name in reversed(rank):  # Moving up to its targets shortens more arrows than it stretches.
        if len(targets[name]) > len(sources[name]):
            rank[name] = max(rank[name], min(rank[target] for target in targets[name]) - 1)
    return rank


def _lay_out_part(widths: Mapping[str, float], edges: Sequence[Edge]) -> Layout:
    rank = _ranks(list(widths), edges)
    slots = {(name, rank[name]): _Slot(_BOX_PITCH) for name in widths}
    chains: dict[Edge, list[tuple[str, int]]] = {}
    for edge in edges:
        left, right = sorted(edge, key=rank.__getitem__)
        if rank[left] < rank[right]:
            chains[edge] = [
                *((left, n) for n in range(rank[left], rank[right])),
                (right, rank[right]),
            ]
    for chain in chains.values():
        for one, other in pairwise(slots.setdefault(key, _Slot(_LANE_PITCH)) for key in chain):
            if other not in one.after:
                one.after.append(other)
                other.before.append(one)
    count = max(rank.values()) + 1
    columns = [[slot for (_, n), slot in slots.items() if n == column] for column in range(count)]
    height = _straighten(_untangled(columns))
    spans = [max((widths[k] for k in widths if rank[k] == n), default=0) for n in range(count)]
    lefts = [0, *accumulate(span + _COLUMN_GAP for span in spans)]
    layout = Layout(width=lefts[-1] - _COLUMN_GAP, height=height)
    for name, n in rank.items():
        layout.boxes[name] = (lefts[n], slots[name, n].y, spans[n])
    for edge, chain in chains.items():
        ends = [(lefts[n] + x, slots[name, n].y) for name, n in chain for x in (0, spans[n])][1:-1]
        layout.routes[edge] = ends if chain[0][0] == edge[0] else ends[::-1]
    return layout


def _untangled(columns: list[list[_Slot]]) -> list[list[_Slot]]:
    """Sorts each column by where its neighbours are, and keeps the order with fewest crossings."""
    place = {slot: n for column in columns for n, slot in enumerate(column)}

    def crossings(upper: _Slot, lower: _Slot) -> int:
        sides = ((upper.before, lower.before), (upper.after, lower.after))
        return sum(place[a] > place[b] for ours, theirs in sides for a in ours for b in theirs)

    attempts = []
    for sweep in range(_SWEEPS):
        for column in columns[:: -1 if sweep % 2 else 1]:
            pull = {
                slot: fmean(place[s] for s in (slot.after if sweep % 2 else slot.before) or [slot])
                for slot in column
            }
            column.sort(key=pull.__getitem__)
            for n in [*range(len(column) - 1), *reversed(range(len(column) - 1))]:
                if crossings(column[n], column[n + 1]) > crossings(column[n + 1], column[n]):
                    column[n : n + 2] = column[n + 1], column[n]
            place |= {slot: n for n, slot in enumerate(column)}
        total = sum(crossings(*pair) for column in columns for pair in combinations(column, 2))
        attempts.append((total, [list(column) for column in columns]))
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _straighten(columns: list[list[_Slot]]) -> float:
    """Moves each slot towards its neighbours, in order and without overlap. Returns the height."""
    for sweep in range(4 * _SWEEPS):
        for column in columns[:: -1 if sweep % 2 else 1]:
            offsets = [0, *accumulate((a.pitch + b.pitch) / 2 for a, b in pairwise(column))]
            # Slots that press on each other move as one block, to the mean of their wishes.
            blocks: list[list[float]] = []
            for slot, offset in zip(column, offsets, strict=True):
                blocks.append([fmean(s.y for s in slot.before + slot.after or [slot]) - offset])
                while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
                    blocks[-2:] = [blocks[-2] + blocks[-1]]
            starts = [fmean(block) for block in blocks for _ in block]
            for slot, start, offset in zip(column, starts, offsets, strict=True):
                slot.y = start + offset
    slots = [slot for column in columns for slot in column]
    top = min(slot.y for slot in slots) - BOX_HEIGHT / 2
    for slot in slots:
        slot.y -= top
    return max(slot.y for slot in slots) + BOX_HEIGHT / 2
