"""Finds two different words that are equal or adjacent modulo q in every coordinate."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.algebra.modular import charge_entries, widened
from certlang.families.kernels.pairs import places_in
from certlang.runtime.budget import charge, reserve
from certlang.runtime.slices import first_witness
from certlang.values import arrays
from certlang.values.types import Array

_WHAT = "comparing pairs of words"
_SMALL_ALPHABET = 32
_BLOCK_WORDS = 4096
_BLOCK_WORDS_OF_LARGE_ALPHABET = 256
_CHUNK_BYTES = 1 << 19
_LARGEST_GROUP = 400  # rows of the table of several coordinates taken together


def confusable_steps(q: int, width: int, count: int) -> int:
    """Roughly the cost of searching one set, if its words are spread evenly."""
    block = _BLOCK_WORDS if q <= _SMALL_ALPHABET else _BLOCK_WORDS_OF_LARGE_ALPHABET
    near, size = count, count
    while size > block * q:
        near, size = near * min(q, 3) // q + 1, size // q
    each = 20 if q <= _SMALL_ALPHABET else 600
    return 100_000 + count * width * (each + max(near, min(count, block)) // 200)


def within_one(q: int, symbols: Array, low: int, high: int) -> Array:
    """Which symbols lie in low-1..high+1, modulo q."""
    charge_entries(len(symbols), 2 * q)
    inside = (symbols >= low - 1) & (symbols <= high + 1)
    return inside | (symbols == (low - 1) % q) | (symbols == (high + 1) % q)


def first_confusable(q: int, xs: Array, ys: Array) -> tuple[int, int] | None:
    """Indices of such rows x and y. Each block has distinct rows."""
    if len(xs) > len(ys):
        found = first_confusable(q, ys, xs)
        return found and (found[1], found[0])
    same = xs is ys
    block = _BLOCK_WORDS if q <= _SMALL_ALPHABET else _BLOCK_WORDS_OF_LARGE_ALPHABET
    order = np.arange(len(xs))
    if len(xs) > block:
        charge(60 * len(xs), _WHAT)
        order = np.argsort(arrays.row_keys(xs))
        xs = xs[order]
        ys = xs if same else ys
    xs, ys = widened(xs, 2 * q), widened(ys, 2 * q)
    twins = np.arange(len(xs)) if same else _twins(xs, ys)
    for start, stop, others in _blocks(q, xs, ys, block, same):
        near = ys if len(others) == len(ys) else ys[others]
        found = _search_block(q, xs[start:stop], near, twins[others] - start)
        if found is not None:
            other = others[found[1]]
            return int(order[start + found[0]]), int(order[other] if same else other)
    return None


def _twins(xs: Array, ys: Array) -> Array:
    """For each y, the index of the same word among the xs, or -1."""
    keys = arrays.row_keys(np.concatenate([xs, ys]))
    charge(10_000 + 100 * len(keys), _WHAT)
    order = np.argsort(keys[: len(xs)])
    places, there = places_in(keys[order], keys[len(xs) :])
    return np.where(there, order[places], -1)


def _blocks(
    q: int, xs: Array, ys: Array, block: int, same: bool
) -> Iterator[tuple[int, int, Array]]:
    """Stretches of the sorted xs, each with the ys that its leading coordinates leave possible."""
    waiting = [(0, len(xs), 0, np.arange(len(ys)))]
    while waiting:
        start, stop, column, others = waiting.pop()
        if same:  # a pair is found from its earlier word
            others = others[np.searchsorted(others, start) :]
        while stop - start < len(xs) and len(others):
            low, high = int(xs[start, column]), int(xs[stop - 1, column])
            charge(10_000 + 10 * len(others), _WHAT)
            others = others[within_one(q, ys[others, column], low, high)]
            if low < high or column + 1 == xs.shape[1]:
                break
            column += 1
        if not len(others):
            continue
        if stop - start <= block:
            yield start, stop, others
            continue
        # Cut where the first coordinate that varies changes, near the middle.
        symbols = xs[start:stop, (xs[start] != xs[stop - 1]).argmax()]
        charge(10_000 + 4 * len(symbols), _WHAT)
        middle = symbols[len(symbols) // 2]
        cut = start + int(symbols.searchsorted(middle) or symbols.searchsorted(middle, "right"))
        waiting += [(cut, stop, column, others), (start, cut, column, others)]


def _search_block(q: int, xs: Array, ys: Array, twins: Array) -> tuple[int, int] | None:
    """Each y gets a bit for each x, which every coordinate may clear."""
    size = -(-len(xs) // 64) * 8
    tables, labels = _tables(q, xs, ys, size)
    chunk = max(1, _CHUNK_BYTES // size)

    def search(start: int, stop: int) -> tuple[int, int] | None:
        for first in range(start, stop, chunk):
            part = slice(first, min(stop, first + chunk))
            near = tables[0].take(labels[0][part], axis=0)
            (rows,) = np.nonzero((twins[part] >= 0) & (twins[part] < len(xs)))
            bits = twins[part][rows]
            near.view(np.uint8)[rows, bits >> 3] &= ~(1 << (bits & 7)).astype(np.uint8)
            for group in range(1, len(tables)):
                near &= tables[group].take(labels[group][part], axis=0)
                if group % 8 == 0 and not near.max():
                    break
            if near.max():
                row = int(near.max(axis=1).argmax())
                x = np.unpackbits(near[row].view(np.uint8), bitorder="little").argmax()
                return int(x), first + row
        return None

    steps = 20_000 + len(ys) * (len(tables) + 1) * (10 + size // 16)
    return first_witness(search, len(ys), steps, _WHAT)


def _tables(q: int, xs: Array, ys: Array, size: int) -> tuple[list[Array], list[Array]]:
    """For groups of coordinates: the xs that are near each label, as bits; each y's label."""
    width = xs.shape[1]
    symbols = q if q <= _SMALL_ALPHABET else 3 * len(xs)
    reserve(width * (size * (10 * symbols + _LARGEST_GROUP) + 16 * len(ys)), _WHAT)
    charge(20_000 + width * (4000 + 2 * symbols * size + 5 * len(ys)), _WHAT)
    if q > _SMALL_ALPHABET:
        columns = [_relabelled(q, xs[:, c], ys[:, c], size) for c in range(width)]
        return [table for table, _ in columns], [labels for _, labels in columns]
    near = _near_bits(np.ascontiguousarray(xs.T, np.uint8), q, size)
    tables: list[Array] = []
    labels: list[Array] = []
    for table, column in zip(near, ys.T, strict=True):
        if tables and len(tables[-1]) * q <= min(_LARGEST_GROUP, len(ys) // 4):
            tables[-1] = (tables[-1][:, None] & table).reshape(-1, size // 8)
            labels[-1] = labels[-1] * q + column
        else:
            tables.append(table)
            labels.append(column)
    return tables, labels


def _near_bits(columns: Array, q: int, size: int) -> Array:
    """For each column and each of q symbols in a cycle, the entries within one of it, as bits."""
    cycle = (np.arange(-1, q + 1) % q).astype(columns.dtype)
    packed = np.packbits(columns[:, None] == cycle[:, None], axis=2, bitorder="little")
    equal = np.zeros((len(columns), q + 2, size), np.uint8)
    equal[..., : packed.shape[2]] = packed
    words = equal.view(np.uint64)
    return words[:, :-2] | words[:, 1:-1] | words[:, 2:]


def _relabelled(q: int, xs: Array, ys: Array, size: int) -> tuple[Array, Array]:
    """One coordinate, on the cycle of the symbols within one of some x. The rest get no bit."""
    charge(50_000 + (1000 if xs.dtype == object else 40) * (4 * len(xs) + len(ys)), _WHAT)
    around = np.unique((xs + np.array([[-1], [0], [1]])) % q)
    (table,) = _near_bits(around.searchsorted(xs).astype(np.int16)[None], len(around), size)
    places, there = places_in(around, ys)
    return np.vstack([table, np.zeros_like(table[0])]), np.where(there, places, len(around))
