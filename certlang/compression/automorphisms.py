"""Random automorphisms of a structure of coloured items and unordered rows of them.

Colours are refined, and items singled out at random, until every item has a colour of its own.
Two runs that end with the same colours differ by a random automorphism, if by one at all, and by
the birthday paradox they are soon found: the idea of Anders and Schweitzer's dejavu (2021).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from certlang.compression.rows import scrambled, variety, work
from certlang.compression.search import Search
from certlang.values.types import Array

_MOST_RUNS = 1500


class Structure:
    """Items 0..count-1, and tables whose rows are sets of items. Each table is a relation."""

    def __init__(self, colours: Array, tables: Sequence[Array]) -> None:
        self.colours = scrambled(colours)
        self.tables = [table for table in tables if table.size]
        self._entries = sum(table.size for table in self.tables)
        work(self._entries, 80)
        # For each item in turn, the rows that hold it; and an extra row, so that it has one.
        count, starts = len(colours), np.cumsum([0, *map(len, self.tables)])
        items = np.concatenate([*(table.ravel() for table in self.tables), np.arange(count)])
        owners = [
            np.repeat(np.arange(len(t)) + at, t.shape[1])
            for t, at in zip(self.tables, starts, strict=False)
        ]
        order = np.argsort(items, kind="stable")
        self._rows = np.concatenate([*owners, np.full(count, starts[-1])])[order]
        self._starts = np.searchsorted(items[order], np.arange(count))
        self._columns = [np.ascontiguousarray(table.T) for table in self.tables]

    def _row_colours(self, colours: Array) -> Array:
        sums = [colours[t].sum(axis=0) + np.uint64(i) for i, t in enumerate(self._columns)]
        return scrambled(np.concatenate([*sums, np.zeros(1, np.uint64)]))

    def refined(self, colours: Array) -> tuple[Array, Array]:
        """Stable colours, and the same in order."""
        count = 0
        while True:
            work(5000 + self._entries + 6 * len(colours), 8)
            heard = np.add.reduceat(self._row_colours(colours)[self._rows], self._starts)
            colours = scrambled(colours + heard)
            ordered = np.sort(colours)
            before, count = count, variety(ordered)
            if count in (before, len(colours)):
                return colours, ordered

    def fingerprint(self, colours: Array) -> int:
        """Of the structure with its items renamed by their colours, which all differ."""
        work(self._entries, 4)
        return int(self._row_colours(colours).sum())


def automorphisms(search: Search, structure: Structure) -> Iterator[Array]:
    """The images of the items under automorphisms, for as long as the search has steps."""
    root = structure.refined(structure.colours)
    ends: dict[int, Array] = {}
    repeats = 0
    for _ in range(_MOST_RUNS):
        colours, ordered = root
        while len(shared := ordered[1:][ordered[1:] == ordered[:-1]]):
            if search.left <= 0:
                return
            values, counts = np.unique(shared, return_counts=True)
            cell = np.flatnonzero(colours == values[counts.argmax()])
            colours = colours.copy()
            colours[cell[search.random.integers(len(cell))]] ^= np.uint64(1)
            colours, ordered = structure.refined(colours)
        if colours is root[0]:
            return
        order = np.argsort(colours)
        earlier = ends.setdefault(structure.fingerprint(colours), order)
        if earlier is order:
            continue
        if (earlier == order).all():
            repeats += 1
            if repeats > 12 and repeats > 2 * len(ends):
                return  # nearly every end has been seen
            continue
        images = np.empty_like(order)
        images[earlier] = order
        yield images
