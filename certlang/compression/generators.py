"""Choosing a few symmetries whose orbits give the shortest description of a set of rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from certlang.compression.code import Code
from certlang.compression.rows import work
from certlang.compression.search import Search
from certlang.values.types import Array

_ENOUGH_AUTOMORPHISMS = 6
_MOST_GENERATORS = 8


class Symmetry(NamedTuple):
    code: Code
    moves: Array  # the index of each row's image, or -1 if that is no row


class Choice(NamedTuple):
    maps: list[Code]
    seeds: Array  # indices: a row of each orbit that lies within the set
    rest: Array  # the rows of the other orbits


def least_in_orbit(moves: Sequence[Array], start: Array | None = None) -> Array:
    """For each index, the least of its orbit. `start` is that for some more permutations."""
    least = np.arange(len(moves[0])) if start is None else start.copy()
    while True:
        before = least.copy()
        for images in moves:
            work(len(least), 25)
            ends = least[images]
            np.minimum.at(least, np.maximum(least, ends), np.minimum(least, ends))
            while ((jumped := least[least]) != least).any():
                work(len(least), 4)
                least = jumped
        if (least == before).all():
            return least


def with_powers(search: Search, found: Iterable[Array]) -> Iterator[Array]:
    """A few automorphisms, and powers of their products, which move less and are shorter."""
    with search.share(0.7):
        given = list(islice(found, _ENOUGH_AUTOMORPHISMS))
    seen, current = set(), given[0] if given else np.arange(0)
    for turn in range(4 * len(given)):
        other = given[search.random.integers(len(given))]
        current = given[turn] if turn < len(given) else current[other]
        power = current
        for exponent in range(1, 7):
            work(len(power), 10)
            is_new = power.tobytes() not in seen and (power != np.arange(len(power))).any()
            if is_new and exponent in (1, 2, 3, 6):
                seen.add(power.tobytes())
                yield power
            power = power[current]


def chosen(search: Search, symmetries: Sequence[Symmetry], row_cost: float) -> Choice | None:
    """Add the generator that saves most, while one does; from a few different first ones."""
    if not symmetries:
        return None
    count = len(symmetries[0].moves)
    # Rows whose orbit leaves the set fall into one orbit with an extra row, put first.
    tables = [np.concatenate([[0], each.moves + 1]) for each in symmetries]

    def length(picked: list[int], least: Array) -> float:
        listed = np.count_nonzero(least == np.arange(count + 1)) + np.count_nonzero(least == 0) - 2
        return listed * row_cost + sum(symmetries[i].code.cost + 8 for i in picked)

    def extensions(picked: list[int], least: Array) -> list[tuple[float, list[int], Array]]:
        options: list[tuple[float, list[int], Array]] = []
        for index, table in enumerate(tables):
            if index not in picked and (search.left > 0 or not options):
                merged = least_in_orbit([table], least)
                options.append((length([*picked, index], merged), [*picked, index], merged))
        return sorted(options, key=lambda option: option[:2])

    ends = []
    for option in extensions([], np.arange(count + 1))[: 3 if count < 5000 else 1]:
        while len(option[1]) < _MOST_GENERATORS:
            better = extensions(*option[1:])
            if not better or better[0][0] >= option[0]:
                break
            option = better[0]
        ends.append(option)
    best, picked, least = min(ends, key=lambda option: option[:2])
    seeds = np.flatnonzero(least == np.arange(count + 1))[1:] - 1
    if best >= count * row_cost or not len(seeds):
        return None
    maps = [symmetries[index].code.named("g") for index in picked]
    return Choice(maps, seeds, np.flatnonzero(least == 0)[1:] - 1)


def symmetries_among(
    search: Search,
    maps: Iterable[Array],
    moves_of: Callable[[Array], Array],
    code_of: Callable[[Array], Code | None],
) -> list[Symmetry]:
    """Those of the maps that keep most rows within the set, and can be written."""
    found = []
    for each in maps:
        moves = moves_of(each)
        if (moves >= 0).mean() > 0.8 and (code := code_of(each)) is not None:
            found.append(Symmetry(code, moves))
        if search.left <= 0:
            break
    return found
