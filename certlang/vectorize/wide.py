"""Values that stand for many rows of a comprehension at once.

The evaluator's closures run unchanged on these. A value of the language never holds one: a
sequence that does is a `Bundle`. What cannot be done on all rows exactly as it would be on each
raises `Replay`, and the comprehension then takes the rows one at a time.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np

from certlang.runtime.budget import charge, current, hold
from certlang.values.packed import PackedRationals, PackedRows
from certlang.values.types import Array, List, Packed, Set, Stream, Value, Vec

CHUNK = 1 << 16  # rows; a few columns of them stay in the processor's cache
CALL_STEPS = 3000
LARGEST = 1 << 62
WHAT = "evaluating a comprehension"
LONGEST_BUNDLE = 4096  # numbers in a member of a table
_MOST_ENTRIES = 1 << 24  # in one bundle

# Once glibc has freed a block this large, it reuses the memory of columns, and no longer hands
# each back to the system. The block is never touched, so it costs nothing.
np.empty(1 << 24, np.uint8)

WIDE_TYPES: set[type] = set()
SPECIAL_TYPES: set[type] = {PackedRows, PackedRationals}  # what a plain container cannot hold


class Replay(Exception):
    """The rows must be evaluated one at a time."""


class TooWide(Replay):
    """Fewer rows at a time would do."""


class Selection(NamedTuple):
    """Some of the rows, in order, each any number of times."""

    rows: int
    pick: Callable[[Array], Array]

    @staticmethod
    def of(indices: Array) -> Selection:
        return Selection(len(indices), lambda data: data.take(indices))


class Wide:
    __slots__ = ()
    rows: int

    def __init_subclass__(cls) -> None:
        WIDE_TYPES.add(cls)
        SPECIAL_TYPES.add(cls)

    def take(self, selection: Selection) -> Wide:
        raise Replay

    def row_values(self) -> list[Value]:
        raise Replay

    def _refuse(self, *_: object) -> NoReturn:
        raise Replay

    __bool__ = __eq__ = __hash__ = __index__ = __iter__ = __str__ = _refuse


class Column(Wide):
    """A number for each row. `sort` is int, bool or a field; low..high bounds the entries.

    The entries may be given as a function, so that a column that is never read costs nothing.
    """

    __slots__ = ("_data", "_indices", "high", "low", "rows", "sort")

    def __init__(
        self, data: Array | Callable[[], Array], rows: int, sort: Any, low: int, high: int
    ) -> None:
        self._data, self.rows, self.sort, self.low, self.high = data, rows, sort, low, high
        self._indices: Array | None = None

    @property
    def data(self) -> Array:
        if callable(self._data):
            charge(CALL_STEPS // 2 + self.rows, WHAT)
            self._data = self._data()
        return self._data

    @property
    def indices(self) -> Array:
        """The entries in the type that NumPy would otherwise convert them to for each `take`."""
        if self._indices is None:
            self._indices = self.data.astype(np.intp, copy=False)
        return self._indices

    def take(self, selection: Selection) -> Column:
        pick = selection.pick
        return type(self)(lambda: pick(self.data), selection.rows, self.sort, self.low, self.high)

    def tighten(self) -> None:
        charge(2 * CALL_STEPS + self.rows * (60 if type(self) is Big else 1), WHAT)
        self.low, self.high = int(self.data.min()), int(self.data.max())


class Big(Column):
    """A column of Python's integers, for results past 2^62. Only operators take it."""

    formula: tuple[str, Column, Column] | None = None  # the operation that gives it
    terms = 0  # in that formula, unfolded


class Bundle(Wide):
    """A tuple, vector, list or generator (`cls`) of one length in all rows, entry by entry."""

    def __init__(self, cls: type, items: Sequence[Value]) -> None:
        self.cls, self._items, self.width = cls, items, 0
        charge(500 + 150 * len(items), WHAT)
        for item in items:
            if type(item) in WIDE_TYPES:
                self.rows = concrete(item).rows
            self.width += item.width if isinstance(item, Bundle) else 1
        if self.width * self.rows > _MOST_ENTRIES:
            raise TooWide if self.width <= LONGEST_BUNDLE else Replay

    @property
    def items(self) -> Sequence[Value]:
        return self._items

    def __len__(self) -> int:
        return len(self._items)

    def at(self, place: int) -> Value:
        return self._items[place]

    def take(self, selection: Selection) -> Bundle:
        return Bundle(self.cls, selected(self._items, selection))


class Subsets(Wide):
    """A set of small integers for each row: bit i of its mask says whether it holds i."""

    def __init__(self, masks: Column) -> None:
        self.masks, self.rows = masks, masks.rows

    def take(self, selection: Selection) -> Subsets:
        return Subsets(self.masks.take(selection))

    def row_values(self) -> list[Value]:
        places = range(int(self.masks.data.max()).bit_length())
        charge(self.rows * (600 + 60 * len(places)), WHAT)
        masks = self.masks.data.tolist()
        return [Set([place for place in places if mask >> place & 1]) for mask in masks]


class Source:
    """A collection whose members are found by their places. `at` never fails.

    `size` is a column if each row has a collection of its own.
    """

    size: Any
    width = 1

    def at(self, places: Column) -> Value:
        raise NotImplementedError

    def take(self, selection: Selection) -> Any:
        return self


CONCRETE_TYPES: set[type] = {Column, Big, Subsets, tuple, Vec, List}


def concrete(value: Value) -> Value:
    """The value, if it can be turned back into a Python value for each row."""
    if type(value) in WIDE_TYPES and class_of(value) not in CONCRETE_TYPES:
        raise Replay
    return value


def dtype_for(low: int, high: int) -> Any:
    if low > -(1 << 15) and high < 1 << 15:
        return np.int16
    if low > -(1 << 31) and high < 1 << 31:
        return np.int32
    if low > -LARGEST and high < LARGEST:
        return np.int64
    raise Replay


def flags(data: Array) -> Column:
    return Column(data, len(data), bool, 0, 1)


def column_of(data: Array) -> Column:
    column = Column(data, len(data), int, 0, 0)
    column.tighten()
    return column


def counting(start: int, stop: int) -> Column:
    """The integers from start up to stop, one in each row."""
    dtype = dtype_for(start, stop)
    return Column(lambda: np.arange(start, stop, dtype=dtype), stop - start, int, start, stop - 1)


def selected(values: Iterable[Value], selection: Selection) -> list[Value]:
    """A frame, or any values, for some of the rows."""
    result = [value.take(selection) if type(value) in WIDE_TYPES else value for value in values]
    budget = current()
    budget.charge(500 + 300 * len(result), WHAT)
    budget.reserve(32 * budget.depth * selection.rows, WHAT)  # each pending call keeps its columns
    return result


def repeated(first_row: int, counts: Array, firsts: Value, bound: int) -> tuple[Selection, Column]:
    """Each row from `first_row` on, `counts` times, with places that count up from `firsts`."""
    ends = np.cumsum(counts)
    total, rows = int(ends[-1]), slice(first_row, first_row + len(counts))
    charge(4 * CALL_STEPS + 15 * len(counts) + 2 * total, WHAT)
    dtype = dtype_for(0, max(bound, total))
    places = np.arange(total, dtype=dtype)
    places -= np.repeat((ends - counts - firsts).astype(dtype), counts)
    selection = Selection(total, lambda data: np.repeat(data[rows], counts))
    return selection, Column(places, total, int, 0, bound - 1)


def first_wide(values: Iterable[Value]) -> Wide:
    for value in values:
        if type(value) in WIDE_TYPES:
            return value
    raise Replay


def unpacked(value: Value) -> Value:
    return value.unpacked() if type(value) in SPECIAL_TYPES and isinstance(value, Packed) else value


def sequence(cls: type, items: Sequence[Value]) -> Value:
    """A tuple, vector, list or generator of these items; a bundle, if one of them is wide."""
    if not SPECIAL_TYPES.isdisjoint(map(type, items)):
        items = [unpacked(item) for item in items]
        if not WIDE_TYPES.isdisjoint(map(type, items)):
            return Bundle(cls, items)
    if len(items) > 100:
        hold(8 * len(items), "building a list")
    return Stream(items.__iter__) if cls is Stream else cls(items)


def class_of(value: Value) -> type:
    return value.cls if isinstance(value, Bundle) else type(value)


def entries(value: Value) -> Sequence[Value]:
    """Those of a sequence or a bundle."""
    return value.items if isinstance(value, Bundle) else value
