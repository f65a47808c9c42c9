"""Products, and unions of products, at any cut of the coordinates."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from certlang.compression.code import Code, product, union
from certlang.compression.rows import (
    classes,
    distinct,
    keys,
    scrambled,
    sums_by,
    work,
)
from certlang.compression.search import Search
from certlang.values.types import Array

_BLOCK_COST = 14
_MOST_BLOCKS = 64


class Split(NamedTuple):
    """Heads with the same tails form a class, and so do tails with the same heads."""

    heads: list[Array]
    tails: list[Array]
    joined: Array  # whether a class of heads goes with a class of tails


def products(search: Search, rows: Array, modulus: int | None) -> Iterator[Code]:
    count, width = rows.shape
    if width < 2:
        return
    heads, tails = _distinct_counts(rows), _distinct_counts(rows[:, ::-1])[::-1]
    cuts = np.flatnonzero(heads * tails == count).tolist()
    if len(cuts) > 2:
        factors = [rows[:, a:b] for a, b in pairwise(cuts)]
        yield product([search.points(factor, modulus).named() for factor in factors])
        return
    places = np.arange(width + 1)
    lengths = heads * (places + 1) + tails * (width - places + 1)
    options = []
    for cut in np.argsort(lengths[1:-1], kind="stable")[:8] + 1:
        if lengths[cut] < 0.8 * count * (width + 1) and search.left > 0:
            split = _split(rows, int(cut))
            if split is not None:
                options.append((lengths[cut] + _BLOCK_COST * split.joined.sum(), int(cut), split))
    options.sort(key=lambda option: option[:2])
    for _, _, split in options[: 3 if search.depth == 1 else 1]:
        yield from _unions(search, split, modulus)
    cut = int(np.argmin((heads * tails)[1:-1])) + 1
    if heads[cut] * tails[cut] < 1.15 * count:
        yield _nearly_product(search, rows, cut, modulus)


def _distinct_counts(rows: Array) -> Array:
    """How many distinct starts of each length, from 0 on, the rows have."""
    ordered = distinct(rows)
    work(rows.size)
    first_change = (ordered[1:] != ordered[:-1]).argmax(axis=1)
    return 1 + np.cumsum(np.bincount(first_change + 1, minlength=rows.shape[1] + 1))


def _split(rows: Array, cut: int) -> Split | None:
    sides = [rows[:, :cut], rows[:, cut:]]
    found = [classes(keys(side)) for side in sides]
    groups, kinds = [], []
    for side, (firsts, own), (_, other) in zip(sides, found, found[::-1], strict=True):
        leaders, kind = classes(sums_by(own, scrambled(other), len(firsts)))
        if len(leaders) > _MOST_BLOCKS:
            return None
        work(len(leaders) * len(firsts) + 2000 * len(leaders))
        groups.append([side[firsts[kind == index]] for index in range(len(leaders))])
        kinds.append(kind[own])
    joined = np.zeros((len(groups[0]), len(groups[1])), bool)
    joined[kinds[0], kinds[1]] = True
    return Split(groups[0], groups[1], joined)


def _unions(search: Search, split: Split, modulus: int | None) -> Iterator[Code]:
    """Cover the table of classes with rectangles, and write each side whole or class by class."""

    def whole(groups: list[Array], chosen: Array) -> Code:
        rows = np.concatenate([groups[index] for index in np.flatnonzero(chosen)])
        return search.points(rows, modulus).named()

    def by_class(groups: list[Array], chosen: Array) -> Code:
        parts = [search.points(groups[index], modulus).named() for index in np.flatnonzero(chosen)]
        return union(parts)

    covers = [_cover(split.joined)]
    covers.append([(a, b) for b, a in _cover(split.joined.T)])
    cover = min(covers, key=lambda rectangles: _length(split, rectangles))
    for write in (by_class, whole) if len(cover) <= 8 else (by_class,):
        terms = [product([write(split.heads, a), write(split.tails, b)]) for a, b in cover]
        yield union(terms)


def _cover(table: Array) -> list[tuple[Array, Array]]:
    """Rectangles that cover the table: each row, smallest first, with the rows that contain it."""
    work(table.size * len(table) + 3000 * len(table))
    left = table.copy()
    rectangles: list[tuple[Array, Array]] = []
    for index in np.argsort(table.sum(axis=1), kind="stable"):
        if left[index].any():
            columns = left[index].copy()
            rows = np.asarray(table[:, columns].all(axis=1) & left[:, columns].any(axis=1))
            rectangles.append((rows, columns))
            left[np.ix_(rows, columns)] = False
    return rectangles


def _length(split: Split, rectangles: list[tuple[Array, Array]]) -> int:
    heads, tails = (np.array([group.size for group in side]) for side in split[:2])
    return sum(int(heads[a].sum() + tails[b].sum()) + _BLOCK_COST for a, b in rectangles)


def _nearly_product(search: Search, rows: Array, cut: int, modulus: int | None) -> Code:
    heads, tails = distinct(rows[:, :cut]), distinct(rows[:, cut:])
    work(2 * rows.size)
    made = np.hstack([np.repeat(heads, len(tails), axis=0), np.tile(tails, (len(heads), 1))])
    code = product([search.points(side, modulus).named() for side in (heads, tails)])
    return search.corrected(code, made, rows, modulus)
