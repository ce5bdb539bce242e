"""The counting half of Lemma 3.1.2: how factors of low degree are packed into filters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

_SEARCH_EFFORT = 100_000


def fits(load: Any, degree: Any, s: Any) -> Any:
    """Whether a filter of degree `load` has room for a factor. It takes symbols too."""
    return load + degree <= s


def pack(degrees: Sequence[int], s: int) -> list[list[int]]:
    """Groups the factors, by position: from the largest down, each joins the first that fits.

    If no degree exceeds 2, there are at most `most_filters(sum(degrees), s)` groups.

    >>> pack([1, 2, 2, 1, 2], s=3)
    [[1, 0], [2, 3], [4]]
    """
    groups: list[list[int]] = []
    loads: list[int] = []
    for position in sorted(range(len(degrees)), key=lambda position: -degrees[position]):
        degree = degrees[position]
        home = next((j for j, load in enumerate(loads) if fits(load, degree, s)), len(loads))
        if home == len(loads):
            groups.append([])
            loads.append(0)
        groups[home].append(position)
        loads[home] += degree
    return groups


def most_filters(degree: int, s: int) -> int:
    """⌈M/s⌉ for even s and ⌈M/(s−1)⌉ for odd s.

    >>> most_filters(8, 4), most_filters(8, 3)
    (2, 4)
    """
    return -(-degree // (s - s % 2))


def pack_within(degrees: Sequence[int], s: int, count: int) -> list[list[int]] | None:
    """At most `count` groups, by `pack` or else by a short search. None if neither finds any."""
    groups = pack(degrees, s)
    if len(groups) <= count:
        return groups
    order = sorted(range(len(degrees)), key=lambda position: -degrees[position])
    # Groups are interchangeable, so one packing stands for all that have the same loads.
    packings: dict[tuple[int, ...], list[list[int]]] = {(0,) * count: [[] for _ in range(count)]}
    effort = 0
    for position in order:
        grown = {}
        for loads, groups in packings.items():
            for load, home in {load: j for j, load in enumerate(loads)}.items():
                if fits(load, degrees[position], s):
                    pairs = list(zip(loads, groups, strict=True))
                    pairs[home] = load + degrees[position], [*groups[home], position]
                    pairs.sort()
                    grown[tuple(load for load, _ in pairs)] = [group for _, group in pairs]
                    effort += count
            if effort > _SEARCH_EFFORT:
                return None
        packings = grown
    return next(([group for group in groups if group] for groups in packings.values()), None)
