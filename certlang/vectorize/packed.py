"""Lists and sets whose members all have one shape, held as the rows of an array."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import Any, TypeAlias

import numpy as np

from certlang.runtime.budget import charge, hold, reserve
from certlang.values.types import Array, List, Packed, Set, Value, Vec
from certlang.vectorize.columns import lifted, nonzero, operate
from certlang.vectorize.wide import (
    CALL_STEPS,
    LONGEST_BUNDLE,
    SPECIAL_TYPES,
    WHAT,
    WIDE_TYPES,
    Big,
    Bundle,
    Column,
    Replay,
    Selection,
    class_of,
    counting,
    dtype_for,
    entries,
)

Layout: TypeAlias = Any
"""The shape of a member: int, bool, a field, or a class with the layouts of its entries."""

SEQUENCES = (tuple, Vec, List)


class Table(Packed):
    """A row of `array` for each member, flattened. The rows of a set are distinct and sorted."""

    def __init__(self, layout: Layout, array: Array, is_set: bool = False) -> None:
        self.layout, self.array, self.is_set = layout, array, is_set
        self.lookup: Any = None  # made by the first search for a column of members
        self._unpacked: List | Set | None = None

    def __len__(self) -> int:
        return len(self.array)

    def __iter__(self) -> Iterator[Value]:
        return iter(self.unpacked())

    def __contains__(self, value: Value) -> bool:
        return value in self.unpacked()

    def unpacked(self) -> List | Set:
        if self._unpacked is None:
            charge(self.array.size * 40 + len(self) * (250 if self.is_set else 100), "listing")
            hold(self.array.size * 24 + len(self) * (128 if self.is_set else 64), "listing")
            listed = List(_members(self.layout, self.array))
            self._unpacked = listed
            if self.is_set:
                self._unpacked = Set(listed)
                self._unpacked._ordered = listed
        if isinstance(self._unpacked, Set):
            self._unpacked.name = self.name
        return self._unpacked

    def flat(self) -> tuple[Array, tuple[Any, ...]]:
        sorts = leaf_sorts(self.layout)
        return self.array, tuple(None if sort in (int, bool) else sort for sort in sorts)

    @cached_property
    def bounds(self) -> tuple[int, int]:
        charge(2 * CALL_STEPS + self.array.size, WHAT)
        return int(self.array.min()), int(self.array.max())

    @cached_property
    def _narrow(self) -> Array:
        """All the numbers in one run, in as few bytes as they fit."""
        charge(CALL_STEPS + self.array.size, WHAT)
        reserve(4 * self.array.size, WHAT)
        return self.array.astype(dtype_for(*self.bounds), order="C", copy=False).reshape(-1)

    def at(self, places: Column) -> Value:
        """The member at each of these places, which lie in 0..len-1."""
        width = self.array.shape[1]
        offsets = places if width == 1 else operate("*", places, width)
        return gathered(self.layout, self._narrow, offsets, 0, self.bounds)


SPECIAL_TYPES.add(Table)


class Gathered(Bundle):
    """A bundle that is still in a table: row r starts at `flat[offsets[r] + shift]`."""

    def __init__(
        self, layout: Layout, flat: Array, offsets: Column, shift: int, bounds: tuple[int, int]
    ) -> None:
        self.layout, self.flat, self.offsets, self.shift = layout, flat, offsets, shift
        self.bounds, self.rows = bounds, offsets.rows
        self.cls, self.parts = layout
        charge(1000 + 10 * len(self.parts), WHAT)
        self.is_uniform = self.parts.count(self.parts[0]) == len(self.parts)
        self.width = width_of(layout)
        self._items = ()

    @staticmethod
    def in_turn(layout: Layout, flat: Array, rows: int, bounds: tuple[int, int]) -> Gathered:
        """The rows follow one another in `flat`."""
        return Gathered(layout, flat, operate("*", counting(0, rows), len(flat) // rows), 0, bounds)

    def __len__(self) -> int:
        return len(self.parts)

    @property
    def items(self) -> Sequence[Value]:
        if not self._items:
            reserve(8 * self.rows * self.width, WHAT)
            items, shift = [], self.shift
            for part in self.parts:
                items.append(gathered(part, self.flat, self.offsets, shift, self.bounds))
                shift += width_of(part)
            self._items = items
        return self._items

    def at(self, place: int | Column) -> Value:
        if isinstance(place, int) and (len(self) <= 64 or not self.is_uniform):
            return self.items[place]
        if not self.is_uniform:
            raise Replay
        step, offsets, shift = self.width // len(self), self.offsets, self.shift
        if isinstance(place, int):
            shift += place * step
        else:
            offsets = operate("+", offsets, place if step == 1 else operate("*", place, step))
        return gathered(self.parts[0], self.flat, offsets, shift, self.bounds)

    def take(self, selection: Selection) -> Gathered:
        offsets = self.offsets.take(selection)
        return Gathered(self.layout, self.flat, offsets, self.shift, self.bounds)


def gathered(
    layout: Layout, flat: Array, offsets: Column, shift: int, bounds: tuple[int, int]
) -> Value:
    if type(layout) is tuple:
        return Gathered(layout, flat, offsets, shift, bounds)
    charge(700, WHAT)
    if layout is bool:
        return Column(lambda: flat[shift:].take(offsets.indices) != 0, offsets.rows, bool, 0, 1)
    low, high = bounds if layout is int else (0, layout.order - 1)
    return Column(lambda: flat[shift:].take(offsets.indices), offsets.rows, layout, low, high)


def stacked(value: Value, rows: int) -> Gathered:
    """A bundle in a form that a column can index."""
    if isinstance(value, Gathered):
        return value
    layout, columns = flattened(value)
    bounds = min(column.low for column in columns), max(column.high for column in columns)
    return Gathered.in_turn(layout, side_by_side(columns, rows).reshape(-1), rows, bounds)


def flattened(value: Value) -> tuple[Layout, list[Column]]:
    """The layout of a value, and its numbers as columns."""
    charge(700, WHAT)
    if not isinstance(value, (Bundle, tuple, list)):
        column = lifted(value)
        return column.sort, [column]
    if class_of(value) not in SEQUENCES or not 0 < len(value) <= LONGEST_BUNDLE:
        raise Replay
    layouts, columns = [], []
    for item in entries(value):
        layout, part = flattened(item)
        layouts.append(layout)
        columns += part
        if len(columns) > LONGEST_BUNDLE:
            raise Replay
    return (class_of(value), tuple(layouts)), columns


def assembled(layout: Layout, columns: Iterator[Column]) -> Value:
    """The value with this layout whose numbers are the next columns."""
    if type(layout) is tuple:
        return Bundle(layout[0], [assembled(part, columns) for part in layout[1]])
    column = next(columns)
    if layout is bool:
        return nonzero(column)
    return Column(lambda: column.data, column.rows, layout, column.low, column.high)


def as_rows(value: Value, rows: int) -> tuple[Layout, Array]:
    """The layout of a value, and a row of its numbers for each row."""
    if not isinstance(value, Gathered):
        layout, columns = flattened(value)
        return layout, side_by_side(columns, rows)
    charge(8 * CALL_STEPS + rows * (10 + value.width), WHAT)
    reserve(8 * rows * value.width, WHAT)
    windows = np.lib.stride_tricks.sliding_window_view(value.flat[value.shift :], value.width)
    return value.layout, windows[value.offsets.data]


def side_by_side(columns: Sequence[Column], rows: int) -> Array:
    charge(len(columns) * (CALL_STEPS // 3 + 3 * rows), WHAT)
    reserve(8 * rows * len(columns), WHAT)
    dtype = dtype_for(min(c.low for c in columns), max(c.high for c in columns))
    array = np.empty((len(columns), rows), dtype)
    for place, column in enumerate(columns):
        array[place] = column.data
    return array.T


def width_of(layout: Layout) -> int:
    if type(layout) is not tuple:
        return 1
    parts = layout[1]
    if parts.count(parts[0]) == len(parts):
        return len(parts) * width_of(parts[0])
    return sum(map(width_of, parts))


def leaf_sorts(layout: Layout) -> list[Any]:
    if type(layout) is not tuple:
        return [layout]
    parts = layout[1]
    if parts.count(parts[0]) == len(parts):
        return leaf_sorts(parts[0]) * len(parts)
    return list(chain.from_iterable(map(leaf_sorts, parts)))


def _members(layout: Layout, array: Array) -> list[Value]:
    if type(layout) is not tuple:
        return _numbers(array[:, 0], layout)
    cls, parts = layout
    if parts.count(parts[0]) == len(parts):
        listed = _members(parts[0], array.reshape(len(array) * len(parts), -1))
        return list(map(cls, zip(*repeat(iter(listed), len(parts)), strict=True)))
    ends = np.cumsum([width_of(part) for part in parts])[:-1]
    columns = map(_members, parts, np.split(array, ends, axis=1))
    return list(map(cls, zip(*columns, strict=True)))


def _numbers(data: Array, sort: Any) -> list[Value]:
    if sort is int or sort is bool:
        return data.astype(sort, copy=False).tolist()
    if sort.order > len(data):
        charge(300 * len(data), "listing")
        return list(map(sort.element, data.tolist()))
    return list(map(list(sort).__getitem__, data.tolist()))


def row_values(value: Value, rows: int) -> list[Value]:
    """What a column, a bundle or a plain value is in each row."""
    charge(CALL_STEPS + 30 * rows, WHAT)
    if type(value) is Big:
        return value.data.tolist()
    if type(value) is Column:
        return _numbers(value.data, value.sort)
    if not isinstance(value, Bundle):
        return value.row_values() if type(value) in WIDE_TYPES else [value] * rows
    parts = [row_values(item, rows) for item in value.items]
    return list(map(value.cls, zip(*parts, strict=True)))
