"""The wide values that hold integers, and sequences, sets and words of them.

What cannot be done on all rows exactly as it would be on each raises `Replay`, and the
comprehension then takes the rows one at a time.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from certlang.interpreter.context import context
from certlang.interpreter.engine import sequence
from certlang.interpreter.functions import Function
from certlang.interpreter.wide import WIDE_TYPES, Replay, Wide, WideNumber, WideSequence
from certlang.runtime.budget import charge, current, reserve
from certlang.values.packed import LARGEST, members_of
from certlang.values.types import Array, Set, Stream, Value

CHUNK = 1 << 16  # rows; a few columns of them stay in the processor's cache
ENTRIES_PER_CHUNK = 1 << 20
CALL_STEPS = 3000
WHAT = "evaluating a comprehension"
LONGEST_BUNDLE = 4096  # numbers in a member of a table
MOST_ENTRIES = 1 << 24  # in one bundle


class TooWide(Replay):
    """Fewer rows at a time would do."""


class Selection(NamedTuple):
    """Some of the rows, in order, each any number of times."""

    rows: int
    pick: Callable[[Array], Array]
    indices: Callable[[], Array] | None = None

    @staticmethod
    def of(indices: Array) -> Selection:
        return Selection(len(indices), lambda data: data.take(indices), lambda: indices)

    @staticmethod
    def between(start: int, stop: int) -> Selection:
        return Selection(
            stop - start, lambda data: data[start:stop], lambda: np.arange(start, stop)
        )

    def sources(self, rows: int) -> Array:
        """For each selected row, which of so many it is."""
        return self.pick(np.arange(rows)) if self.indices is None else self.indices()


class Column(WideNumber):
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

    def row_values(self) -> list[Value]:
        return (
            self.data.tolist() if type(self) is Big else members_of(self.sort, self.data[:, None])
        )

    def tighten(self) -> None:
        charge(2 * CALL_STEPS + self.rows * (60 if type(self) is Big else 1), WHAT)
        self.low, self.high = int(self.data.min()), int(self.data.max())


class Big(Column):
    """A column of Python's integers, for results past 2^62. Only operators take it."""

    formula: tuple[str, Column, Column] | None = None  # the operation that gives it
    terms = 0  # in that formula, unfolded


class Bundle(WideSequence):
    """A tuple, vector, list or generator (`cls`) of one length in all rows, entry by entry."""

    def __init__(self, cls: type, items: Sequence[Value]) -> None:
        self.cls, self._items, self.width = cls, items, 0
        charge(500 + 150 * len(items), WHAT)
        for item in items:
            if type(item) in WIDE_TYPES:
                self.rows = concrete(item).rows
            self.width += item.width if isinstance(item, Bundle) else 1
        if self.width * self.rows > MOST_ENTRIES:
            raise TooWide if self.width <= LONGEST_BUNDLE else Replay

    @property
    def items(self) -> Sequence[Value]:
        return self._items

    def __len__(self) -> int:
        return len(self._items)

    def at(self, place: int) -> Value:
        return self._items[place]

    def block(self) -> Array:
        """A row for each row, if all entries are integers."""
        charge(len(self) * CALL_STEPS, WHAT)
        arrays = (np.full(self.rows, x) if type(x) is int else x.data for x in self.items)
        return np.column_stack(list(arrays))

    def take(self, selection: Selection) -> Bundle:
        return Bundle(self.cls, selected(self._items, selection))

    def row_values(self) -> list[Value]:
        rows = zip(*(row_values(item, self.rows) for item in self.items), strict=True)
        return (
            [sequence(Stream, row) for row in rows]
            if self.cls is Stream
            else [*map(self.cls, rows)]
        )


class Words(Wide):
    """A string of one length, which is not 0, for each row. `codes` is a tuple of code points."""

    def __init__(self, codes: Bundle) -> None:
        self.codes, self.rows = codes, codes.rows

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, selection: Selection) -> Words:
        return Words(self.codes.take(selection))

    def row_values(self) -> list[Value]:
        charge(self.rows * (60 + 5 * len(self)), WHAT)
        reserve(self.rows * (60 + 12 * len(self)), WHAT)
        return members_of((str, (int,) * len(self)), self.codes.block())


def codes_of(word: Value) -> Value:
    """The code points of a string, or of a string for each row, as a tuple."""
    if type(word) is Words:
        return word.codes
    if type(word) is not str or not 0 < len(word) <= LONGEST_BUNDLE:
        raise Replay
    charge(500 + 40 * len(word), WHAT)
    return tuple(map(ord, word))


def word_of(codes: Value) -> Value:
    if isinstance(codes, Bundle):
        return Words(codes)
    if type(codes) is not tuple:
        raise Replay
    return "".join(map(chr, codes))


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
    """A collection whose members are found by their places.

    `size` is a column if each row has a collection of its own.
    """

    size: Any
    width = 1

    def at(self, places: Column) -> Value:
        raise NotImplementedError

    def item(self, place: int, /) -> Value:
        """The member at one place, which all rows have."""
        return row_values(self.at(counting(place, place + 1)), 1)[0]

    def runs(self, first: int) -> Iterator[tuple[Value, int]]:
        """All members and their number, a chunk at a time. Chunks grow from about `first`."""
        for start, stop in stretches(self.size, first, self.chunk_rows()):
            yield self.at(counting(start, stop)), stop - start

    def chunk_rows(self) -> int:
        return max(min(CHUNK, ENTRIES_PER_CHUNK // self.width), 1)

    def take(self, selection: Selection) -> Any:
        return self


def stretches(size: int, first: int, most: int) -> Iterator[tuple[int, int]]:
    """The ends of the parts of range(size). They start short, since a reader may stop early."""
    start, rows = 0, min(size if size <= 8 * first else first, most)
    while start < size:
        stop = min(start + rows, size)
        yield start, stop
        start, rows = stop, min(16 * rows, most)


def concrete(value: Value) -> Value:
    """The value, unless it is wide and lazy: a generator, a range or a function for each row."""
    if type(value) in WIDE_TYPES and getattr(value, "cls", None) in (Stream, range, Function):
        raise Replay
    return value


def row_values(value: Value, rows: int) -> list[Value]:
    """What a wide or a plain value is in each row."""
    charge(CALL_STEPS + 30 * rows, WHAT)
    return value.row_values() if type(value) in WIDE_TYPES else [value] * rows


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
    budget.reserve(
        32 * context().depth * selection.rows, WHAT
    )  # each pending call keeps its columns
    return result


def repeated(
    first_row: int, counts: Array, firsts: Value, low: int, stop: int
) -> tuple[Selection, Column]:
    """Each row from `first_row` on, `counts` times, with integers that count up from `firsts`.

    Those lie in range(low, stop).
    """
    ends = np.cumsum(counts)
    total, rows = int(ends[-1]), slice(first_row, first_row + len(counts))
    charge(4 * CALL_STEPS + 15 * len(counts) + 2 * total, WHAT)
    dtype = (
        dtype_for(low, stop) if total < 1 << 15 else dtype_for(min(low, -total), max(stop, total))
    )
    places = np.arange(total, dtype=dtype)
    # Where the offsets wrap around, so does the difference, which is right since it fits.
    places -= (ends - counts - firsts).astype(dtype).repeat(counts)
    selection = Selection(total, lambda data: data[rows].repeat(counts))
    return selection, Column(places, total, int, low, stop - 1)


def first_wide(values: Iterable[Value]) -> Wide:
    for value in values:
        if type(value) in WIDE_TYPES:
            return value
    raise Replay
