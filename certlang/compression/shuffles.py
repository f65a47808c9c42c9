"""Products whose factors take their coordinates from all over."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from certlang.compression import literals
from certlang.compression.code import ATOM, Code, call
from certlang.compression.products import products
from certlang.compression.rows import (
    distinct,
    scrambled,
    variety,
    weights,
    work,
)
from certlang.compression.search import Search
from certlang.values.types import Array


def shuffled_products(search: Search, rows: Array, modulus: int | None) -> Iterator[Code]:
    width = rows.shape[1]
    if search.depth > 1 or not 2 < width <= 64:
        return
    with search.share(0.3):
        chosen = _best_columns(search, rows)
    order = np.concatenate([np.flatnonzero(chosen), np.flatnonzero(~chosen)])
    if np.count_nonzero(chosen[1:] != chosen[:-1]) > 1:
        moved = distinct(rows[:, order])
        shuffle = call("perm", literals.short_list(order)).named("shuffle")
        for code in products(search, moved, modulus):
            yield Code(shuffle.at(ATOM), "(", code, ")", note="shuffled coordinates")


def _best_columns(search: Search, rows: Array) -> Array:
    """A local search for the columns on which, and off which, there are fewest distinct rows."""
    count, width = rows.shape
    work(2 * rows.size)
    hashes = rows.view(np.uint64).T * weights(width)[:, None]
    total = hashes.sum(axis=0)
    known: dict[bytes, int] = {}

    def count_distinct(values: Array) -> int:
        work(count, 12)
        return variety(np.sort(values))

    def length(chosen: Array) -> int:
        key, size = (chosen ^ chosen[0]).tobytes(), int(chosen.sum())
        if key not in known and (not 0 < size < width or search.left <= 0):
            return 4 * rows.size
        if key not in known:
            work(count * size, 1)
            part = hashes[chosen].sum(axis=0)
            heads, tails = count_distinct(part), count_distinct(total - part)
            known[key] = heads * (size + 1) + tails * (width - size + 1)
        return known[key]

    def improved(chosen: Array, flips: Iterable[Array]) -> list[Array]:
        return [chosen ^ flip for flip in flips if length(chosen ^ flip) < length(chosen)]

    singles = np.eye(width, dtype=bool)
    pairs = [a | b for a, b in combinations(singles, 2)] if width <= 16 else []
    starts = [np.arange(width) < width // 2, *_dependent_columns(rows, hashes)]
    starts += [search.random.permutation(starts[0]) for _ in range(3 if width <= 16 else 0)]
    ends = []
    for chosen in starts:
        while better := improved(chosen, singles) or improved(chosen, pairs):
            chosen = min(better, key=length)
        ends.append(chosen ^ ~chosen[0])
    best = min(ends, key=length)
    return best if length(best) < 0.5 * rows.size else np.ones(width, bool)


def _dependent_columns(rows: Array, hashes: Array) -> list[Array]:
    """About half of the columns, if they are linked to the rest by no correlation."""
    width = rows.shape[1]
    work(rows.size * (10 + width // 8))
    noise = (scrambled(hashes) >> np.uint64(40)).astype(float)
    noise -= noise.mean(axis=1, keepdims=True)
    covariance = noise @ noise.T
    linked = covariance**2 > 1e-12 * np.outer(covariance.diagonal(), covariance.diagonal())
    for _ in range(width.bit_length()):
        linked = linked | (linked @ linked)
    chosen = np.zeros(width, bool)
    for group in linked:
        if not chosen.any() or (chosen | group).sum() <= width // 2:
            chosen |= group
    return [] if chosen.all() or not chosen.any() else [chosen]
