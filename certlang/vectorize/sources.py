"""Collections whose members can be found by their places, a column of places at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import comb, perm, prod
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from certlang.interpreter.operators import add, floor_divide, multiply, subtract
from certlang.runtime.budget import charge
from certlang.values.arrays import distinct_rows
from certlang.values.containers import listed
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.types import Array, Collection, Set, Stream, Value, Vec, range_size
from certlang.vectorize.columns import lifted, operate
from certlang.vectorize.packed import Table, stacked
from certlang.vectorize.ragged import Ragged, Shelf, spelt_out
from certlang.vectorize.row_numerals import mixed_digits
from certlang.vectorize.subsets import masks_table
from certlang.vectorize.tabulating import remembered, table_of
from certlang.vectorize.wide import (
    CALL_STEPS,
    CHUNK,
    LARGEST,
    WHAT,
    Bundle,
    Column,
    Replay,
    Selection,
    Source,
    Subsets,
    Wide,
    counting,
    dtype_for,
    first_wide,
    repeated,
    selected,
)

if TYPE_CHECKING:
    from certlang.interpreter.functions import Frame

Spread: TypeAlias = "Iterator[tuple[Frame, Value, int]]"
"""Chunks of an inner loop: the frame with its rows repeated, the items, and their number."""

_ENTRIES_PER_CHUNK = 1 << 20
_WIDEST = 256  # numbers in a tuple of `product`, `zip` and the like


class Progression(Source):
    def __init__(self, start: Value, step: Value, size: Value) -> None:
        self.start, self.step, self.size = start, step, size
        first, stride, count = (max(-c.low, c.high) for c in map(lifted, (start, step, size)))
        if first + stride * count >= LARGEST:
            raise Replay

    def at(self, places: Value) -> Value:
        if type(self.step) is not int or self.step != 1:
            places = multiply(places, self.step)
        return places if type(self.start) is int and not self.start else add(places, self.start)


class WideRange(Progression, Wide):
    """A range for each row."""

    def __init__(self, start: Value, step: Value, size: Value) -> None:
        super().__init__(start, step, size)
        self.rows = first_wide((start, step, size)).rows

    def take(self, selection: Selection) -> WideRange:
        return WideRange(*selected((self.start, self.step, self.size), selection))


def progression(start: Value, stop: Value, step: Value) -> WideRange:
    """`range(start, stop, step)`, where one of them is a column."""
    if any(lifted(end).sort is not int for end in (start, stop, step)):
        raise Replay
    if type(step) is int and step == 1:
        size = subtract(stop, start)
    else:
        size = subtract(0, floor_divide(subtract(start, stop), step))
    return WideRange(start, step, operate("max", size, 0) if size.low < 0 else size)


class _Elements(Source):
    def __init__(self, field: Any) -> None:
        self.field, self.size = field, lifted(field.order).low

    def at(self, places: Column) -> Value:
        return Column(lambda: places.data, places.rows, self.field, 0, self.size - 1)


class _Listed(Source):
    def __init__(self, table: Table) -> None:
        self.table, self.size, self.width = table, len(table), table.array.shape[1]

    def at(self, places: Column) -> Value:
        return self.table.at(places)


class _Blocks(_Listed):
    def at(self, places: Column) -> Value:
        return Subsets(self.table.at(places))


class _Entries(Source):
    """The entries of a bundle."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle, self.size = stacked(bundle, bundle.rows), len(bundle)
        self.width = bundle.width // self.size
        if not self.bundle.is_uniform:
            raise Replay

    def at(self, places: Column) -> Value:
        return self.bundle.at(places)

    def take(self, selection: Selection) -> _Entries:
        return _Entries(self.bundle.take(selection))


class _Tuples(Source):
    """Tuples with an entry from each factor; `choices` gives the places of those entries."""

    def __init__(self, factors: Sequence[Source], size: int) -> None:
        if not factors or not 0 < size < LARGEST:
            raise Replay
        self.factors, self.size = factors, size
        self.width = sum(factor.width for factor in factors)
        if self.width > _WIDEST:
            raise Replay

    def choices(self, places: Column) -> Sequence[Column]:
        return [places] * len(self.factors)

    def at(self, places: Column) -> Value:
        pairs = zip(self.factors, self.choices(places), strict=True)
        return Bundle(tuple, [factor.at(choice) for factor, choice in pairs])


class _Product(_Tuples):
    def choices(self, places: Column) -> Sequence[Column]:
        return mixed_digits(places, [factor.size for factor in self.factors])


class _Permutations(_Tuples):
    def choices(self, places: Column) -> Sequence[Column]:
        count, length = self.factors[0].size, len(self.factors)
        ranks = mixed_digits(places, range(count, count - length, -1))
        digits = [rank.data.astype(dtype_for(0, count)) for rank in ranks]
        charge(length * length * (CALL_STEPS + places.rows) // 2, WHAT)
        # A digit counts among the members that are left, so it skips each one taken before it.
        for earlier in reversed(range(length - 1)):
            for later in digits[earlier + 1 :]:
                later += later >= digits[earlier]
        return [Column(digit, places.rows, int, 0, count - 1) for digit in digits]


class _Combinations(_Tuples):
    def __init__(self, factor: Source, length: int, repeats: bool) -> None:
        self.repeats, self.count = repeats, factor.size + (length - 1) * repeats
        if self.count > 1 << 20:
            raise Replay
        super().__init__([factor] * length, comb(self.count, length))
        charge(length * (CALL_STEPS + 5 * self.count), WHAT)
        # binomials[k][j] is comb(k + j, k + 1), for as many j as can occur.
        self.binomials = [np.arange(self.count - length + 1)]
        while len(self.binomials) < length:
            self.binomials.append(np.cumsum(self.binomials[-1]))
        self.inverses: dict[int, Array] = {}

    def _largest_below(self, level: int, values: Array) -> Array:
        """The place of the last of these binomials that is at most each value."""
        binomials = self.binomials[level]
        if binomials[-1] > min(64 * len(values), 1 << 21) and level not in self.inverses:
            charge(10 * len(values), WHAT)
            return np.searchsorted(binomials, values, "right") - 1
        if level not in self.inverses:
            charge(CALL_STEPS + 2 * int(binomials[-1]), WHAT)
            counts = np.diff(binomials, append=binomials[-1] + 1)
            self.inverses[level] = np.repeat(np.arange(len(binomials), dtype=np.int32), counts)
        return self.inverses[level].take(values, mode="clip")

    def choices(self, places: Column) -> Sequence[Column]:
        length, choices = len(self.factors), []
        charge(length * (2 * CALL_STEPS + 5 * places.rows), WHAT)
        # Counted from the end, a combination is a sum of binomials of its mirrored members.
        rest = self.size - 1 - places.data.astype(np.int64)
        for place, binomials in enumerate(reversed(self.binomials)):
            found = rest
            if place < length - 1:
                found = self._largest_below(length - 1 - place, rest)
                rest = rest - binomials.take(found)
            top = self.count - length + (0 if self.repeats else place)
            choices.append(Column(top - found, places.rows, int, 0, top))
        return choices


def source_of(value: Value) -> Source:
    """Raises Replay if there is none."""
    if isinstance(value, (WideRange, Ragged)):
        return value
    if isinstance(value, Subsets):
        return spelt_out(value)
    if isinstance(value, Bundle):
        return _Entries(Bundle(tuple, value.items) if value.cls is Stream else value)
    if isinstance(value, range):
        return Progression(value.start, value.step, range_size(value))
    if isinstance(value, Collection) and hasattr(value, "characteristic"):
        return _Elements(value)
    if isinstance(value, Stream) and value.recipe is not None:
        return _from_recipe(*value.recipe)
    if isinstance(value, Form):
        return _Listed(_form_table(value))
    if isinstance(value, (tuple, list, Set, dict, Table)) and len(value):
        return _Listed(value) if type(value) is Table else remembered(value, "source", _stored)
    raise Replay


def _stored(collection: Value) -> Source:
    with suppress(Replay):
        return _Listed(table_of(collection))
    with suppress(Replay):
        return _Blocks(masks_table(collection))
    return Shelf(listed(collection))


def _form_table(form: Form) -> Table:
    """Most forms give their points as vectors, in order. Others are listed."""
    from certlang.expanders.base import Expander
    from certlang.expanders.union import Union

    plain = Form.__iter__, Points.__iter__, Expander.__iter__
    is_plain = form.has_one_width() if type(form) is Union else type(form).__iter__ in plain
    return remembered(form, "members", _point_table) if is_plain else table_of(form)


def _point_table(form: Form) -> Table:
    points = form.points()
    if points.array.dtype == object or not points.array.size:
        raise Replay
    if not -LARGEST < points.array.min() <= points.array.max() < LARGEST:
        raise Replay
    sorts = tuple(field or int for field in points.fields)
    layout = sorts[0] if getattr(form, "scalar", False) else (Vec, sorts)
    return Table(layout, distinct_rows(points.array))


def _from_recipe(name: str, arguments: Sequence[Value], keywords: dict[str, Value]) -> Source:
    if name == "product":
        factors = [source_of(argument) for argument in arguments]
        factors *= min(keywords.get("repeat", 1), _WIDEST + 1)
        if len(factors) > _WIDEST:
            raise Replay
        return _Product(factors, prod(factor.size for factor in factors))
    if keywords or not arguments:
        raise Replay
    if name == "zip":
        factors = [source_of(argument) for argument in arguments]
        return _Tuples(factors, min(factor.size for factor in factors))
    if name not in ("enumerate", "permutations", "combinations", "combinations_with_replacement"):
        raise Replay
    factor, others = source_of(arguments[0]), arguments[1:]
    if any(type(other) is not int for other in others):
        raise Replay
    if name == "enumerate":
        return _Tuples([Progression(sum(others), 1, factor.size), factor], factor.size)
    length = others[0] if others else factor.size
    if not 0 < length <= 62:
        raise Replay
    if name == "permutations":
        return _Permutations([factor] * length, perm(factor.size, length))
    return _Combinations(factor, length, repeats=name != "combinations")


def chunk_rows(source: Source) -> int:
    return max(min(CHUNK, _ENTRIES_PER_CHUNK // source.width), 1)


def chunks_of(iterable: Value, whole: bool) -> Iterator[tuple[Value, int]] | None:
    """The members of the iterable of an outermost loop, and their number, a chunk at a time."""
    try:
        source = source_of(iterable)
    except Replay:
        return None
    return _chunks(source, whole)


def _chunks(source: Source, whole: bool) -> Iterator[tuple[Value, int]]:
    most = chunk_rows(source)
    start, rows = 0, most if whole else min(256, most)  # a reader may stop early
    while start < source.size:
        stop = min(start + rows, source.size)
        yield source.at(counting(start, stop)), stop - start
        start, rows = stop, min(8 * rows, most)


def sizes_of(source: Source, rows: int) -> Array:
    size = source.size
    return np.full(rows, size) if type(size) is int else size.data.astype(np.int64)


def spread(frame: Frame, rows: int, iterable: Value) -> Spread:
    """An inner loop for all the rows of a frame, in the order in which Python would run it."""
    source = source_of(iterable)
    sizes = sizes_of(source, rows)
    if int(sizes.max()) * rows >= LARGEST:
        raise Replay
    return _spread(frame, source, sizes)


def _spread(frame: Frame, source: Source, sizes: Array) -> Spread:
    charge(2 * CALL_STEPS + 5 * len(sizes), WHAT)
    ends, bound = np.cumsum(sizes), int(sizes.max())
    widest = max((value.width for value in frame if type(value) is Bundle), default=1)
    step, total = max(min(chunk_rows(source), _ENTRIES_PER_CHUNK // widest), 1), int(ends[-1])
    for start in range(0, total, step):
        stop = min(start + step, total)
        first, last = np.searchsorted(ends, (start, stop - 1), "right").tolist()
        counts, firsts = sizes[first : last + 1].copy(), np.zeros(last + 1 - first, np.int64)
        firsts[0] = start - (ends[first] - sizes[first])
        counts[0] -= firsts[0]
        counts[-1] -= ends[last] - stop
        selection, places = repeated(first, counts, firsts, bound)
        yield selected(frame, selection), source.take(selection).at(places), stop - start
