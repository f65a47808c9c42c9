"""Blocks and edges: how they are listed, and how a permutation of the points moves them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from certlang.compression import literals
from certlang.compression.code import (
    Code,
    call,
    joined,
)
from certlang.compression.permutations import usual_permutations
from certlang.compression.rows import RowSet, work
from certlang.values.types import Array


def block_list(tables: Sequence[Array], as_sets: bool = False) -> Code:
    """Blocks of each size, as a list that may repeat one."""
    if as_sets and tables and all(map(literals.are_digits, tables)):
        return call("blocks", literals.quoted(" ".join(map(literals.word_texts, tables))))
    lists = [literals.row_list(table) for table in tables]
    listed = joined(" + ", lists) if lists else Code("[]")
    return call("map", "set", listed) if as_sets else listed


def block_set(*tables: Array) -> Code:
    return call("set", block_list(tables, as_sets=True)).named()


def neighbour_lists(edges: Array) -> Code:
    """Sorted edges (u, v) with u < v, as the later neighbours of each vertex."""
    work(edges.size, 100)
    groups = np.split(edges[:, 1], np.searchsorted(edges[:, 0], np.arange(1, edges[-1, 0] + 1)))
    later = Code("[" + ", ".join(f"[{','.join(map(str, g.tolist()))}]" for g in groups) + "]")
    return Code("[(u, v) for u, row in enumerate(", later.named("later"), ") for v in row]")


class Blocks:
    """Distinct blocks of the integers 0..count-1, in a table of sorted rows for each size."""

    def __init__(self, tables: Sequence[Array]) -> None:
        self.tables = tables
        self.count = 1 + max(int(table.max()) for table in tables)
        self.starts = np.cumsum([0, *map(len, tables)])
        self._members = [RowSet(table) for table in tables]

    def moves(self, images: Array) -> Array:
        parts = []
        for start, members in zip(self.starts, self._members, strict=False):
            step = len(members.rows) // 64 + 1
            if members.has(np.sort(images[members.rows[::step]], axis=1)).mean() < 0.5:
                return np.full(1, -1)
            work(members.rows.size, 25)
            found = members.find(np.sort(images[members.rows], axis=1))
            parts.append(np.where(found < 0, -1, found + start))
        return np.concatenate(parts)

    def picked(self, indices: Array) -> list[Array]:
        spans = zip(self.tables, self.starts, self.starts[1:], strict=False)
        parts = [t[indices[(indices >= low) & (indices < high)] - low] for t, low, high in spans]
        return [part for part in parts if len(part)]

    def usual_maps(self) -> Iterator[Array]:
        first = min(int(table.min()) for table in self.tables)
        for images in usual_permutations(self.count - first):
            yield np.concatenate([np.arange(first), images + first])
