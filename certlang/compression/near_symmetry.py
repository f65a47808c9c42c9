"""Sets that would be symmetric but for a few rows: find one such near symmetry, and mend the set.

Refining colours cannot see past a single odd row. So a map is built a column at a time, by a beam
search for the images under which fewest rows lose their partner.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from certlang.compression.rows import RowSet, distinct, work
from certlang.compression.search import Search
from certlang.values.types import Array

_ATTEMPTS = 6
_MOST_ENTRIES = 1 << 21  # in one step of the search
_WIDEST_BEAM = 200
_LONGEST_CYCLE = 500


def allowance(count: int) -> int:
    """How many of so many rows may be exceptions."""
    return min(count // 8, 8 + count // 200)


def near_maps(search: Search, symbols: Array, tables: Array) -> Iterator[tuple[Array, Array]]:
    """Maps that keep nearly all rows: each column's source, and the table that acts on it.

    The rows of `tables` are the permutations of the symbols that may be used.
    """
    count, width = symbols.shape
    beam = min(_MOST_ENTRIES // (count * width * len(tables)), _WIDEST_BEAM)
    if beam < 2:
        return
    images = tables[:, symbols.T].reshape(-1, count)  # by table, then by column
    for _ in range(_ATTEMPTS):
        picks = _matched(search, symbols, images, tables.shape[1], beam)
        if picks is not None:
            yield picks % width, tables[picks // width]


def _matched(search: Search, symbols: Array, images: Array, base: int, beam: int) -> Array | None:
    """For each column, a row of `images`; so that together they spell nearly the same words."""
    count, width = symbols.shape
    order = search.random.permutation(width)
    own = np.zeros(count, np.int64)  # the class of each row's start, from 1 on once it has one
    states, picks = own[None], np.empty((1, 0), np.int64)
    for column in order:
        if search.left <= 0:
            return None
        starts, own, sizes = np.unique(
            own * base + symbols[:, column], return_inverse=True, return_counts=True
        )
        following = np.full((count + 1) * base, len(starts))  # the last class is for lost rows
        following[starts] = np.arange(len(starts))
        is_free = (picks[:, :, None] % width != np.arange(len(images)) % width).all(axis=1)
        if not picks.shape[1]:
            is_free[0, column] = False  # or the identity would win
        parents, added = np.nonzero(is_free)
        work(len(added) * count + 5000, 8)
        states = following[states[parents] * base + images[added]]
        slots = states + (len(starts) + 1) * np.arange(len(states))[:, None]
        found = np.bincount(slots.ravel(), minlength=(len(starts) + 1) * len(states))
        lost = count - np.minimum(found.reshape(len(states), -1)[:, :-1], sizes).sum(axis=1)
        kept = np.argsort(lost + 2 * search.random.random(len(lost)))[:beam]
        kept = kept[lost[kept] <= allowance(count)]
        if not len(kept):
            return None
        states, picks = states[kept], np.column_stack([picks[parents[kept]], added[kept]])
    return picks[0][np.argsort(order)]


def mended(rows: Array, maps: Iterable[Callable[[Array], Array]]) -> Iterator[Array]:
    """The rows with the cycles of each map filled up where most of one is there, or else cut out.

    A cycle that is half there may lack rows or hold odd ones, so both ways are offered.
    """
    members, seen = RowSet(rows), set()
    for move in maps:
        ends = rows[~members.has(move(rows))]
        if not 0 < len(ends) <= allowance(len(rows)):
            continue
        trail = [ends]
        while len(trail) <= _LONGEST_CYCLE and ((image := move(trail[-1])) != ends).any():
            trail.append(image)
        if len(trail) > _LONGEST_CYCLE:
            continue
        cycles = np.stack(trail, axis=1)
        flat = cycles.reshape(-1, rows.shape[1])
        present = members.has(flat).reshape(len(ends), -1).mean(axis=1)
        whole = rows[~RowSet(flat).has(rows)]
        for is_filled in (present >= 0.5, present > 0.5):
            made = distinct(np.concatenate([whole, *cycles[is_filled]]))
            changes = len(rows) + len(made) - 2 * np.count_nonzero(members.has(made))
            if changes <= 2 * allowance(len(rows)) and made.tobytes() not in seen:
                seen.add(made.tobytes())
                yield made
