"""The list, set or dict of a long comprehension. It stays packed if its rows have one layout."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain

import numpy as np

from certlang.interpreter.comprehensions import MAKERS, Generated
from certlang.interpreter.wide import Replay
from certlang.runtime.budget import charge, hold, reserve
from certlang.values.arrays import distinct_rows
from certlang.values.packed import (
    Layout,
    PackedMembers,
    PackedRows,
    leaf_sorts,
    order_keys,
    width_of,
)
from certlang.values.types import Array, Dict, Value
from certlang.vectorize import reals
from certlang.vectorize.loops import Batch, Part, parts_of, values_of
from certlang.vectorize.numbering import sorted_rows
from certlang.vectorize.reals import Reals
from certlang.vectorize.tables import (
    PackedReals,
    Table,
    as_rows,
    flattened,
    interleaved,
    side_by_side,
)
from certlang.vectorize.tabulating import remember
from certlang.vectorize.wide import WHAT, Selection, column_of

_MOST_REPEATED = 1 << 21  # rows of real numbers that are kept for a set, repeats and all
_LEAST_PACKED = 100  # a smaller result of integers is made of Python values at once


class Rows:
    """Batches of one layout, on their way to a packed list or set."""

    def __init__(self, is_set: bool = False) -> None:
        self.is_set = is_set
        self.layout: Layout = None
        self.count = 0  # of the rows that were added
        self._arrays: list[Array] = []
        self._reals: list[Reals] = []
        self._entries = self._distinct_entries = 0

    def add(self, part: Part) -> bool:
        """False if the part is no batch of this layout. It is then left out."""
        if not isinstance(part, Batch):
            return False
        with suppress(Replay):
            layout, array = as_rows(*part)
            if self.count and layout != self.layout:
                return False
            self._arrays.append(array)
            self._hold(self._entries + array.size)
            self.layout, self.count = layout, self.count + part.rows
            if self.is_set and self._entries > 4 * self._distinct_entries + (1 << 22):
                self._distinct_entries = self._integers().size
            return True
        with suppress(Replay):
            layout, columns = flattened(part.value, with_reals=True)
            is_too_long = self.is_set and self.count > _MOST_REPEATED
            if Fraction not in leaf_sorts(layout) or is_too_long:
                return False
            if self.count and layout != self.layout:
                return False
            self._reals.append(reals.real(interleaved(columns, part.rows)))
            self._hold(self._entries + 4 * self._reals[-1].rows)
            self.layout, self.count = layout, self.count + part.rows
            return True
        return False

    def packed(self) -> PackedMembers:
        if self._reals:
            return PackedReals(self.layout, reals.joined(self._reals))
        return PackedRows(self.layout, self._integers(), self.is_set)

    def followed_by(self, parts: Iterator[Part]) -> Iterator[Value]:
        """The plain values of these rows, and then those of the parts."""
        return chain(self.packed().unpacked() if self.count else (), values_of(parts))

    def _integers(self) -> Array:
        charge(2 * self._entries, WHAT)
        reserve((24 if self.is_set else 8) * self._entries, WHAT)
        array = np.concatenate(self._arrays) if len(self._arrays) > 1 else self._arrays[0]
        self._arrays = [each_once(array) if self.is_set else array]
        self._hold(self._arrays[0].size)
        return self._arrays[0]

    def _hold(self, entries: int) -> None:
        hold(8 * (entries - self._entries), WHAT)
        self._entries = entries


def each_once(array: Array) -> Array:
    """The distinct rows, in order. Sorting keys is several times faster than sorting by them."""
    if len(array) > 1024 and array.shape[1] < 62:
        with suppress(Replay):
            columns = sorted_rows(list(map(column_of, array.T)), distinct=True)
            return side_by_side(columns, columns[0].rows)
    return distinct_rows(array.astype(np.int64))


def keys_of(packed: PackedMembers) -> Array | None:
    """Integers that compare as the members do, unless those would have to be compared singly."""
    if isinstance(packed, PackedRows):
        return order_keys(packed.stored)
    table = Table.of(packed)
    firsts = Selection(table.size, lambda data: data[:: table.stride])
    if (ranks := reals.ranks(reals.real(table.flat.take(firsts)))) is not None:
        return ranks
    found = packed.over_one_denominator()
    return found and order_keys(found[0].reshape(len(packed), -1))


def collect(generated: Generated, kind: str) -> Value:
    if kind == "dict":
        return _dict(collect(generated, "list"))
    parts, rows = parts_of(generated, whole=True), Rows(kind == "set")
    for part in parts:
        if not rows.add(part):
            return MAKERS[kind](rows.followed_by(chain([part], parts)))
    if not rows.count:
        return MAKERS[kind](())
    packed = rows.packed()
    if kind == "set" and not packed.is_set:
        if (keys := keys_of(packed)) is None:
            return MAKERS[kind](packed.unpacked())
        charge(100 * len(keys), WHAT)
        packed = packed.part(np.unique(keys, return_index=True)[1])
        packed.is_set = True
    is_short = type(packed) is PackedRows and packed.stored.size < _LEAST_PACKED
    return packed.unpacked() if is_short else packed


def _dict(pairs: Value) -> Dict:
    """If the pairs come packed, later look-ups on columns use that."""
    if type(pairs) is not PackedRows:
        return MAKERS["dict"](pairs)
    layouts = pairs.layout[1]
    keys, values = map(PackedRows, layouts, np.hsplit(pairs.stored, [width_of(layouts[0])]))
    charge(150 * len(pairs), "building a dict")
    hold(64 * len(pairs), "building a dict")
    found = Dict(zip(keys.members(), values.members(), strict=True))
    if len(found) == len(pairs):
        for role, packed in (("keys", keys), ("values", values), ("items", pairs)):
            remember(found, role, packed)
    return found
