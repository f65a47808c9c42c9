"""Vectors written in int64 symbols, on which a rule can sort and change signs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from certlang.families.coordinates import distinct_entries, object_array
from certlang.families.kissing.angles import Bound
from certlang.families.kissing.scan import Scan
from certlang.families.kissing.terms import WHAT
from certlang.families.kissing.vectors import Layers, Vectors
from certlang.runtime.budget import charge
from certlang.values import arrays
from certlang.values.types import Array, Value

Pair = tuple[Array, Array]
"""Two vectors, in symbols, that are too close."""

_MOST_IN_LAYERS = 1000


class Symbols:
    """A small integer is its own symbol. Otherwise +-i stands for +- the i-th least magnitude."""

    def __init__(self, sources: Sequence[Array], bound: Bound) -> None:
        self.bound = bound
        self._numbers: Array | None = None
        self._layers: Layers | None = None
        if all(rows.dtype != object and rows.min() > -1 << 63 for rows in sources):
            return
        entries = {x for rows in sources for x in distinct_entries(rows.astype(object))[0]}
        charge(3000 * len(entries) * len(entries).bit_length(), WHAT)
        magnitudes = sorted({0, *map(abs, entries)})
        numbers = magnitudes + [-x for x in magnitudes[:0:-1]]  # a symbol is an index into this
        self._symbol = {
            x: i if i < len(magnitudes) else i - len(numbers) for i, x in enumerate(numbers)
        }
        self._numbers = object_array(numbers)
        if len(numbers) <= _MOST_IN_LAYERS:
            self._layers = Vectors(self._numbers[None]).layers

    def encode(self, rows: Array) -> Array:
        if self._numbers is None:
            return rows
        entries, where = distinct_entries(rows.astype(object))
        return np.array([self._symbol[entry] for entry in entries], np.int64)[where]

    def decode(self, row: Array) -> list[Value]:
        return (row if self._numbers is None else self._numbers[row]).tolist()

    def vectors(self, *parts: Array) -> Vectors:
        rows = np.concatenate(parts)
        if self._layers is not None:
            return Vectors(Layers(self._layers.array[0][rows], self._layers.roots))
        return Vectors(rows if self._numbers is None else self._numbers[rows])

    def among(self, rows: Array) -> tuple[int, int] | None:
        """The indices of two different rows that are too close."""
        if len(rows) < 2:
            return None
        firsts = _firsts(arrays.row_keys(rows))[1]
        pair = Scan(self.vectors(rows[firsts])).too_close(self.bound)
        return pair and (int(firsts[pair[0]]), int(firsts[pair[1]]))

    def across(self, left: Array, right: Array) -> tuple[int, int] | None:
        """The indices of a left row and of a right row, different from it, that are too close."""
        if not len(left) or not len(right):
            return None
        keys = arrays.row_keys(np.concatenate([left, right]))
        left_keys, lefts = _firsts(keys[: len(left)])
        right_keys, rights = _firsts(keys[len(left) :])
        places = right_keys.searchsorted(left_keys)
        twins = np.where(right_keys.take(places, mode="clip") == left_keys, places, -1)
        pair = Scan(self.vectors(left[lefts], right[rights]), twins).too_close(self.bound)
        return pair and (int(lefts[pair[0]]), int(rights[pair[1] - len(lefts)]))

    def paired(self, left: Array, right: Array) -> Pair | None:
        """A left row and the right row beside it that are too close."""
        if not len(left):
            return None
        places = np.arange(len(left))
        close = self.vectors(left, right).too_close(places, places + len(left), self.bound)
        return (left[close.argmax()], right[close.argmax()]) if close.any() else None


def _firsts(keys: Array) -> tuple[Array, Array]:
    charge(30_000 + 80 * len(keys), WHAT)
    return np.unique(keys, return_index=True)
