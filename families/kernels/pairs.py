"""A search over pairs: a quick test on blocks that fit the cache, and an exact one on its hits."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from certlang.runtime.slices import first_witness
from certlang.values.types import Array

_BLOCK_PAIRS = 1 << 18
_BLOCK_ROWS = 128
_HITS_PER_BATCH = 4096
_ROW_STEPS = 200
_CALL_STEPS = 50_000

Suspects = Callable[[slice, slice], Array]
"""For some rows and columns, a boolean matrix that is true at least at every pair sought."""

Confirm = Callable[[Array, Array], tuple[int, ...] | None]
"""A witness, whose first entry is not negative, from among these rows and columns; or None."""


def search_steps(rows: int, pairs: int, steps_per_pair: int) -> int:
    return _CALL_STEPS + rows * _ROW_STEPS + pairs * steps_per_pair


def first_pair(
    firsts: Array, lasts: Array, suspects: Suspects, confirm: Confirm, steps: int, what: str
) -> tuple[int, ...] | None:
    """Search row i in the columns from `firsts[i]` up to `lasts[i]`, at `steps` for each pair.

    `firsts` may not decrease. Blocks are rectangles, so `confirm` also sees other pairs.
    """

    @np.errstate()  # which restores the size of the buffer
    def search(start: int, stop: int) -> tuple[int, ...] | None:
        np.setbufsize(256)  # NumPy copies rows shorter than its buffer, which triples an outer sum
        rows, columns, waiting = [], [], 0
        while start < stop:
            first, end = int(firsts[start]), min(stop, start + _BLOCK_ROWS)
            width = int(lasts[start:end].max()) - first
            end = min(end, start + 1 + _BLOCK_PAIRS // max(width, 1))
            last = int(lasts[start:end].max())
            if first < last:
                hits = suspects(slice(start, end), slice(first, last)).ravel().nonzero()[0]
                row, column = np.divmod(hits, last - first)
                rows.append(row + start)
                columns.append(column + first)
                waiting += len(hits)
            start = end
            if waiting and (waiting >= _HITS_PER_BATCH or start == stop):
                found = confirm(np.concatenate(rows), np.concatenate(columns))
                if found is not None:
                    return found
                rows, columns, waiting = [], [], 0
        return None

    total = search_steps(len(firsts), int((lasts - firsts).sum()), steps)
    return first_witness(search, len(firsts), total, what)


def places_in(ordered: Array, values: Array) -> tuple[Array, Array]:
    """Where each value would lie in a sorted array that is not empty, and whether it is there."""
    places = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return places, ordered[places] == values


def run_bounds(labels: Array) -> tuple[Array, Array]:
    """For each entry of a sorted array, where the run of equal entries starts and stops."""
    cuts = np.concatenate([[0], np.flatnonzero(labels[1:] != labels[:-1]) + 1, [len(labels)]])
    lengths = cuts[1:] - cuts[:-1]
    return cuts[:-1].repeat(lengths), cuts[1:].repeat(lengths)
