"""A list, tuple, vector, set or string for each row, where their lengths differ from row to row."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from certlang.interpreter.engine import sequence
from certlang.interpreter.wide import Replay, Wide, class_of, entries
from certlang.runtime.budget import charge, reserve
from certlang.values.containers import listed
from certlang.values.packed import PackedRows
from certlang.values.types import Array, List, Set, Value
from certlang.vectorize.columns import operate
from certlang.vectorize.tables import SEQUENCES
from certlang.vectorize.tabulating import tabulated
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    Bundle,
    Column,
    Selection,
    Source,
    Subsets,
    Words,
    codes_of,
    column_of,
    counting,
    repeated,
    row_values,
    selected,
    word_of,
)


class Ragged(Source, Wide):
    """Row r has `size[r]` of the rows of `members`, from `start[r]` on. Those of a set are sorted.

    If the collections come from a shelf, `which` gives their places on it.
    """

    shelf: Shelf | None = None
    which: Column

    def __init__(self, cls: type, members: Value, start: Column, size: Column) -> None:
        self.cls, self.members, self.start, self.size = cls, members, start, size
        self.rows, self.width = start.rows, getattr(members, "width", 1)

    @staticmethod
    def end_to_end(cls: type, members: Value, sizes: Array) -> Ragged:
        return Ragged(cls, members, column_of(np.cumsum(sizes) - sizes), column_of(sizes))

    def at(self, places: Value) -> Value:
        return self.members.take(Selection.of(operate("+", self.start, places).indices))

    item = at

    def take(self, selection: Selection) -> Ragged:
        part = Ragged(self.cls, self.members, *selected((self.start, self.size), selection))
        if self.shelf is not None:
            part.shelf, part.which = self.shelf, self.which.take(selection)
        return part

    def row_values(self) -> list[Value]:
        if self.shelf is not None:
            return list(map(self.shelf.collections.__getitem__, self.which.data.tolist()))
        sizes = self.size.data.astype(np.int64)
        total = int(sizes.sum())
        charge(self.rows * 300 + total * (100 if self.cls is Set else 20), WHAT)
        reserve(self.rows * 250 + total * (60 + 40 * self.width), WHAT)
        selection, places = repeated(0, sizes, 0, 0, self.size.high)
        members = row_values(self.take(selection).at(places), total) if total else []
        make = "".join if self.cls is str else self.cls
        return [make(members[a:b]) for a, b in pairwise([0, *np.cumsum(sizes).tolist()])]


class Shelf(Source):
    """Listed collections of one class and any lengths, whose members all have one layout."""

    def __init__(self, collections: Sequence[Value]) -> None:
        charge(10 * CALL_STEPS + 300 * len(collections), WHAT)
        cls, *others = set(map(type, collections))
        if others or cls not in (*SEQUENCES, Set, str):
            raise Replay
        self.collections, self.size = collections, len(collections)
        self.sizes = np.fromiter(map(len, collections), np.int64, self.size)
        total = int(self.sizes.sum())
        charge(20 * total, WHAT)
        reserve(48 * total, WHAT)
        self.table = tabulated(list(chain.from_iterable(map(listed, collections))))
        if cls is Set and type(self.table.flat) is not Column:
            raise Replay
        self.all = Ragged.end_to_end(cls, self.table.at(counting(0, total)), self.sizes)

    def at(self, places: Column) -> Ragged:
        ragged = self.all.take(Selection.of(places.indices))
        ragged.shelf, ragged.which = self, places
        return ragged

    @cached_property
    def pairs(self) -> PackedRows:
        """The place of each collection, with each of its members."""
        charge(2 * CALL_STEPS + 10 * self.table.array.size, WHAT)
        array = np.column_stack((np.repeat(np.arange(self.size), self.sizes), self.table.array))
        return PackedRows((tuple, (int, self.table.layout)), array)


def spelt_out(sets: Subsets) -> Ragged:
    """Sets that are held as masks, member by member."""
    width = int(sets.masks.data.max()).bit_length()
    if not width:
        raise Replay
    charge(6 * CALL_STEPS + 4 * width * sets.rows, WHAT)
    octets = sets.masks.data.astype("<u8").view(np.uint8).reshape(-1, 8)
    found = np.flatnonzero(np.unpackbits(octets, 1, width, "little").view(bool))
    members = operate("%", Column(found, len(found), int, 0, width * sets.rows), width)
    return Ragged.end_to_end(Set, members, np.bitwise_count(sets.masks.data).astype(np.int64))


def is_text(value: Value) -> bool:
    return type(value) in (str, Words) or (type(value) is Ragged and value.cls is str)


def as_codes(text: Value) -> Value:
    """The tuple of the code points of a string, whose length may differ from row to row."""
    if type(text) is Ragged and text.cls is str:
        return Ragged(tuple, text.members.codes.items[0], text.start, text.size)
    return codes_of(text)


def as_text(codes: Value) -> Value:
    if type(codes) is Ragged:
        return Ragged(str, Words(Bundle(tuple, [codes.members])), codes.start, codes.size)
    return word_of(sequence(tuple, entries(codes)) if class_of(codes) is List else codes)
