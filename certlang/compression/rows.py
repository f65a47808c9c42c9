"""Sets of int64 rows, compared by hash. A collision can only spoil a guess, which is verified."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from certlang.expanders.layout import counting_rows
from certlang.runtime.budget import charge, reserve
from certlang.values.arrays import distinct_rows
from certlang.values.types import Array

WHAT = "looking for structure"


def scrambled(values: Array) -> Array:
    """The finaliser of SplitMix64 (Steele, Lea and Flood 2014), entry by entry."""
    x = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


def work(entries: int, steps: int = 5) -> None:
    """Charge for a few passes over an array."""
    charge(15_000 + steps * entries, WHAT)


def weights(width: int) -> Array:
    return scrambled(np.arange(width))


def keys(rows: Array) -> Array:
    work(rows.size + 2 * len(rows), 2)
    reserve(16 * rows.size, WHAT)
    return rows.astype(np.int64, copy=False).view(np.uint64) @ weights(rows.shape[1])


def distinct(rows: Array) -> Array:
    work(rows.size)
    return distinct_rows(rows)


def variety(ordered: Array) -> int:
    """How many distinct values a sorted array has."""
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def all_words(width: int, modulus: int) -> Array:
    return np.concatenate(list(counting_rows([modulus] * width, 1 << 16)))


def classes(labels: Array) -> tuple[Array, Array]:
    """The first index of each distinct label, and the class of each entry, by first appearance."""
    work(len(labels), 90)
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[inverse]


def sums_by(groups: Array, values: Array, count: int) -> Array:
    """The sum of the hashes in each group: a hash of the group as a set."""
    work(len(groups), 10)
    totals = np.zeros(count, np.uint64)
    np.add.at(totals, groups, values)
    return totals


class RowSet:
    def __init__(self, rows: Array) -> None:
        self.rows = rows

    @cached_property
    def _sorted(self) -> tuple[Array, Array]:
        own = keys(self.rows)
        work(len(own), 60)
        order = np.argsort(own)
        return own[order], order

    def find(self, rows: Array) -> Array:
        """The index of each row, or -1."""
        if not len(self.rows):
            return np.full(len(rows), -1)
        (own, order), wanted = self._sorted, keys(rows)
        work(len(rows), 10 * len(own).bit_length())
        places = np.minimum(np.searchsorted(own, wanted), len(own) - 1)
        return np.where(own[places] == wanted, order[places], -1)

    def has(self, rows: Array) -> Array:
        return self.find(rows) >= 0


def without(rows: Array, others: Array) -> Array:
    return rows[~RowSet(others).has(rows)]
