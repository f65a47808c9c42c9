"""Between packed lists and columns: a table's members for each row, and rows for a new table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from certlang.interpreter.wide import Replay, class_of, entries
from certlang.runtime.budget import charge, hold, reserve
from certlang.values.packed import (
    Layout,
    PackedMembers,
    PackedQuotients,
    PackedRationals,
    PackedRows,
    members_of,
    width_of,
)
from certlang.values.types import Array, List, Value, Vec
from certlang.vectorize import reals
from certlang.vectorize.columns import lifted, nonzero, numbers, operate
from certlang.vectorize.reals import Reals
from certlang.vectorize.wide import (
    CALL_STEPS,
    LONGEST_BUNDLE,
    MOST_ENTRIES,
    WHAT,
    Bundle,
    Column,
    Selection,
    Source,
    TooWide,
    Words,
    codes_of,
    column_of,
    counting,
    dtype_for,
    stretches,
)

SEQUENCES = (tuple, Vec, List)
LETTER: Layout = (str, (int,))
_SMALL = 1000
_NARROW = 8  # a member of a table that is wider is often used whole, or in small part


class PackedReals(PackedMembers):
    """A list that holds real numbers, whose exact values are found only when they are read."""

    def __init__(self, layout: Layout, numbers: Reals) -> None:
        self.layout, self.is_set, self.numbers = layout, False, numbers
        hold(64 * numbers.rows, WHAT)

    def __len__(self) -> int:
        return self.numbers.rows // width_of(self.layout)

    def members(self) -> list[Value]:
        values = np.fromiter(self.numbers.row_values(), object)
        hold(120 * len(values), WHAT)
        return members_of(self.layout, values.reshape(len(self), -1))

    def part(self, places: slice | Array) -> PackedReals:
        charge(CALL_STEPS + 2 * self.numbers.rows, WHAT)
        kept = np.arange(self.numbers.rows).reshape(len(self), -1)[places]
        return PackedReals(self.layout, self.numbers.take(Selection.of(kept.reshape(-1))))

    def over_one_denominator(self) -> tuple[Array, int] | None:
        if not self.numbers.is_rational or not (found := self.numbers.exactly()).denominator:
            return None
        return found.entries.astype(np.int64 if found.bits <= 62 else object), found.denominator


class Table(Source):
    """Members of one layout. `flat` is a column of all their numbers, one member after another."""

    def __init__(self, layout: Layout, flat: Column | Reals) -> None:
        self.layout, self.flat, self.stride = layout, flat, width_of(layout)
        self.size, self.width = flat.rows // self.stride, min(self.stride, _NARROW)
        self._bounds: dict[int, tuple[int, int]] = {}
        self.derived: dict[Any, Any] = {}  # what searches and products have made of it

    @staticmethod
    def of(packed: PackedMembers) -> Table:
        if packed.derived is None:
            packed.derived = Table(packed.layout, _numbers_of(packed))
        return packed.derived

    @property
    def array(self) -> Array:
        """A row of integers for each member."""
        if type(self.flat) is not Column:
            raise Replay
        return self.flat.data.reshape(self.size, self.stride)

    @cached_property
    def members(self) -> Sequence[Value]:
        if isinstance(self.flat, Reals):
            return PackedReals(self.layout, self.flat).unpacked()  # type: ignore[return-value]
        return PackedRows(self.layout, self.array).unpacked()  # type: ignore[return-value]

    def bounds(self, place: int) -> tuple[int, int]:
        """Those of the integer at one place of each member. Close ones allow narrow types."""
        flat: Any = self.flat
        if not 1 < self.stride <= _NARROW or max(-flat.low, flat.high) < _SMALL:
            return flat.low, flat.high
        if place not in self._bounds:
            charge(2 * CALL_STEPS + 2 * self.size, WHAT)
            numbers = flat.data[place :: self.stride]
            self._bounds[place] = int(numbers.min()), int(numbers.max())
        return self._bounds[place]

    def at(self, places: Column) -> Value:
        if type(self.layout) is not tuple:
            return gathered(self.layout, self, places, 0)
        stride, largest = self.stride, self.flat.rows
        offsets = Column(lambda: places.indices * stride, places.rows, int, 0, largest - stride)
        return gathered(self.layout, self, places if stride == 1 else offsets, 0, places)

    def runs(self, first: int) -> Iterator[tuple[Value, int]]:
        if self.layout is not int and self.layout is not Fraction:
            yield from super().runs(first)
            return
        for start, stop in stretches(self.size, first, self.chunk_rows()):
            is_all = stop - start == self.size
            yield (
                self.flat if is_all else self.flat.take(Selection.between(start, stop)),
                stop - start,
            )


def _numbers_of(packed: PackedMembers) -> Column | Reals:
    if isinstance(packed, PackedReals):
        return packed.numbers
    if isinstance(packed, PackedQuotients):
        return reals.of_own_quotients(packed.numerators.ravel(), packed.denominators.ravel())
    assert isinstance(packed, (PackedRows, PackedRationals))
    if isinstance(packed, PackedRationals) and (floats := packed.estimates()) is not None:
        return reals.of_packed(packed.part(slice(None)), floats)
    run = packed.stored.reshape(-1)
    charge(3 * CALL_STEPS + 2 * len(run), WHAT)
    reserve(8 * len(run), WHAT)
    if isinstance(packed, PackedRows):
        low, high = int(run.min()), int(run.max())
        return Column(run.astype(dtype_for(low, high), copy=False), len(run), int, low, high)
    if run.dtype.kind == "f":
        return reals.of_floats(run)
    return reals.of_quotients(run, packed.denominator)


class Gathered(Bundle):
    """A bundle that is still in a table: row r starts at its number `offsets[r] + shift`.

    If each row has a whole member of the table, `places` says which.
    """

    def __init__(
        self, layout: Layout, table: Table, offsets: Column, shift: int, places: Column | None
    ) -> None:
        self.layout, self.table, self.offsets, self.shift = layout, table, offsets, shift
        self.places, self.rows = places, offsets.rows
        self.cls, self.parts = layout
        charge(1000 + 10 * len(self.parts), WHAT)
        self.is_uniform = self.parts.count(self.parts[0]) == len(self.parts)
        self.length = table.stride  # in numbers
        if places is None:
            self.length = width_of(layout)
        self.width = min(self.length, _NARROW)
        self._items = ()

    def __len__(self) -> int:
        return len(self.parts)

    @property
    def items(self) -> Sequence[Value]:
        if not self._items:
            self._make_room()
            items, shift = [], self.shift
            for part in self.parts:
                items.append(item := gathered(part, self.table, self.offsets, shift))
                if part is int and self.places is not None and type(self.table.flat) is Column:
                    item.low, item.high = self.table.bounds(shift)
                shift += width_of(part)
            self._items = items
        return self._items

    def _make_room(self) -> None:
        if self.rows * self.length > MOST_ENTRIES and self.rows > 1:
            raise TooWide
        reserve(8 * self.rows * self.length, WHAT)

    def at(self, place: int | Column) -> Value:
        if isinstance(place, int) and (self._items or len(self) <= _NARROW or not self.is_uniform):
            return self.items[place]
        if not self.is_uniform:
            raise Replay
        step, offsets, shift = self.length // len(self), self.offsets, self.shift
        if isinstance(place, int):
            shift += place * step
        else:
            offsets = operate("+", offsets, place if step == 1 else operate("*", place, step))
        return gathered(self.parts[0], self.table, offsets, shift)

    def read_as(self, layout: Layout) -> Gathered:
        """The same numbers in another layout."""
        return Gathered(layout, self.table, self.offsets, self.shift, self.places)

    def take(self, selection: Selection) -> Gathered:
        if self.places is None:
            return Gathered(self.layout, self.table, self.offsets.take(selection), self.shift, None)
        member = self.table.at(self.places.take(selection))
        found: Any = member.codes if type(member) is Words else member
        return found if found.layout is self.layout else found.read_as(self.layout)

    def block(self) -> Array:
        """A row of integers for each row."""
        self._make_room()
        if isinstance(self.table.flat, Reals) and self.parts == (int,) * len(self):
            return super().block()
        charge(8 * CALL_STEPS + self.rows * (10 + self.length), WHAT)
        if self.places is not None:
            return self.table.array.take(self.places.indices, axis=0)
        run = self.table.array.reshape(-1)[self.shift :]
        return np.lib.stride_tricks.sliding_window_view(run, self.length)[self.offsets.data]

    def row_values(self) -> list[Value]:
        if self.places is not None and self.layout is self.table.layout and self.length > _NARROW:
            return list(map(self.table.members.__getitem__, self.places.data.tolist()))
        self._items = self.items
        return super().row_values()


def gathered(
    layout: Layout, table: Table, offsets: Column, shift: int, places: Column | None = None
) -> Value:
    if type(layout) is tuple and layout[0] is str:
        return Words(Gathered((tuple, layout[1]), table, offsets, shift, places))
    if type(layout) is tuple:
        return Gathered(layout, table, offsets, shift, places)
    charge(700, WHAT)
    flat, rows = table.flat, offsets.rows

    def pick(data: Array) -> Array:
        return data[shift:].take(offsets.indices)

    if isinstance(flat, Reals):
        if layout is Fraction:
            return flat.take(Selection(rows, pick, lambda: offsets.indices + shift))
        return _of_sort(layout, column_of(pick(flat.estimate.centre).astype(np.int64)))
    if layout is bool:
        return Column(lambda: pick(flat.data) != 0, rows, bool, 0, 1)
    low, high = (flat.low, flat.high) if layout is int else (0, layout.order - 1)
    return Column(lambda: pick(flat.data), rows, layout, low, high)


def letters(words: Words) -> Bundle:
    """The tuple of the letters of each row's word."""
    if isinstance(words.codes, Gathered):
        return words.codes.read_as((tuple, (LETTER,) * len(words)))
    codes = words.codes.items
    return Bundle(tuple, [chr(c) if type(c) is int else Words(Bundle(tuple, [c])) for c in codes])


def spelt(value: Value) -> Value:
    """A word as its letters, for whatever goes through it. Any other value stays."""
    return letters(value) if type(value) is Words else value


def stacked(value: Value, rows: int) -> Gathered:
    """A bundle in a form that a column can index."""
    if isinstance(value, Gathered):
        return value
    layout, columns = flattened(value, with_reals=True)
    return Table(layout, interleaved(columns, rows)).at(counting(0, rows))


def flattened(value: Value, with_reals: bool = False) -> tuple[Layout, list[Any]]:
    """The layout of a value, and its numbers as columns."""
    charge(700, WHAT)
    if type(value) is Words or type(value) is str:
        codes = entries(codes_of(value))
        return (str, (int,) * len(codes)), list(map(lifted, codes))
    if not isinstance(value, (Bundle, tuple, list)):
        if with_reals and reals.is_real(value):
            return Fraction, [reals.real(value)]
        column = lifted(value)
        return column.sort, [column]
    if class_of(value) not in SEQUENCES or not 0 < len(value) <= LONGEST_BUNDLE:
        raise Replay
    layouts, columns = [], []
    for item in entries(value):
        layout, part = flattened(item, with_reals)
        layouts.append(layout)
        columns += part
        if len(columns) > LONGEST_BUNDLE:
            raise Replay
    return (class_of(value), tuple(layouts)), columns


def assembled(layout: Layout, columns: Iterator[Any]) -> Value:
    """The value with this layout whose numbers are the next columns."""
    if type(layout) is not tuple:
        return next(columns) if layout is Fraction else _of_sort(layout, next(columns))
    parts = [assembled(part, columns) for part in layout[1]]
    return Words(Bundle(tuple, parts)) if layout[0] is str else Bundle(layout[0], parts)


def _of_sort(sort: Any, column: Column) -> Column:
    if sort is bool:
        return nonzero(column)
    return Column(lambda: column.data, column.rows, sort, column.low, column.high)


def as_rows(value: Value, rows: int) -> tuple[Layout, Array]:
    """The layout of a value that is made of integers, and a row of them for each row."""
    if isinstance(value, Gathered):
        return value.layout, value.block()
    if type(value) is Words and isinstance(value.codes, Gathered):
        return (str, value.codes.parts), value.codes.block()
    layout, columns = flattened(value)
    return layout, side_by_side(columns, rows)


def side_by_side(columns: Sequence[Column], rows: int) -> Array:
    charge(len(columns) * (CALL_STEPS // 3 + 3 * rows), WHAT)
    reserve(8 * rows * len(columns), WHAT)
    dtype = dtype_for(min(c.low for c in columns), max(c.high for c in columns))
    array = np.empty((len(columns), rows), dtype)
    for place, column in enumerate(columns):
        array[place] = column.data
    return array.T


def interleaved(columns: Sequence[Any], rows: int) -> Column | Reals:
    """One column of the numbers of the first row, then those of the second, and so on."""
    if not any(type(column) is Reals for column in columns):
        low, high = min(c.low for c in columns), max(c.high for c in columns)
        return Column(side_by_side(columns, rows).reshape(-1), rows * len(columns), int, low, high)
    whole = reals.joined([reals.filled(_as_real(column), rows) for column in columns])
    if len(columns) == 1:
        return whole
    return whole.take(Selection.of(np.arange(whole.rows).reshape(-1, rows).T.reshape(-1)))


def _as_real(column: Column | Reals) -> Value:
    """An integer beside real numbers is read back from its float, so that must be exact."""
    if isinstance(column, Reals):
        return column
    if max(-column.low, column.high) >= 1 << 53:
        raise Replay
    return numbers(column)
