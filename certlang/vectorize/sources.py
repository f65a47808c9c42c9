"""Any collection as a source, whose members are found by their places, a column at a time."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import numpy as np

from certlang.expanders.sets.union import Union
from certlang.interpreter.resolve import Frame
from certlang.interpreter.wide import Replay
from certlang.runtime.budget import charge
from certlang.values.arrays import distinct_rows
from certlang.values.containers import listed
from certlang.values.form import Form, Kind
from certlang.values.packed import LARGEST, PackedMembers, PackedRows
from certlang.values.types import Collection, Set, Stream, Value, Vec, range_size
from certlang.vectorize.columns import MOST_BITS, lifted
from certlang.vectorize.combinatorial import WideTuples, tuples_of
from certlang.vectorize.progressions import Progression, Spread, WideRange, spread_over
from certlang.vectorize.ragged import Ragged, Shelf, spelt_out
from certlang.vectorize.subsets import masks_table
from certlang.vectorize.tables import Gathered, Table, spelt, stacked
from certlang.vectorize.tabulating import remembered, table_of
from certlang.vectorize.wide import (
    CALL_STEPS,
    ENTRIES_PER_CHUNK,
    WHAT,
    Big,
    Bundle,
    Column,
    Selection,
    Source,
    Subsets,
)


class _Elements(Source):
    def __init__(self, field: Any) -> None:
        self.field, self.size = field, lifted(field.order).low

    def at(self, places: Column) -> Value:
        return Column(lambda: places.data, places.rows, self.field, 0, self.size - 1)


class _Blocks(Source):
    def __init__(self, masks: Table) -> None:
        self.masks, self.size = masks, masks.size

    def at(self, places: Column) -> Value:
        return Subsets(self.masks.at(places))


class _LongIntegers(Source):
    def __init__(self, integers: Sequence[Value]) -> None:
        charge(CALL_STEPS + 100 * len(integers), WHAT)
        if set(map(type, integers)) != {int} or max(map(int.bit_length, integers)) > MOST_BITS:
            raise Replay
        self.data, self.size = np.array(integers, object), len(integers)
        self.low, self.high = min(integers), max(integers)

    def at(self, places: Column) -> Value:
        return Big(lambda: self.data.take(places.indices), places.rows, int, self.low, self.high)


class Entries(Source):
    """The entries of a bundle. They are put in a table only once a column has to index them."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle, self.size = bundle, len(bundle)
        self.width = max(bundle.width // self.size, 1)

    def _stacked(self) -> Gathered:
        bundle = self.bundle
        plain = Bundle(tuple, bundle.items) if bundle.cls is Stream else bundle
        self.bundle = gathered = stacked(plain, bundle.rows)
        return gathered

    def at(self, places: Column) -> Value:
        return self._stacked().at(places)

    def item(self, place: int) -> Value:
        return self.bundle.at(place)

    def take(self, selection: Selection) -> Entries:
        bundle = self._stacked() if selection.rows > self.bundle.rows else self.bundle
        return Entries(bundle.take(selection))


def source_of(value: Value) -> Source:
    """Raises Replay if there is none."""
    if isinstance(value, (WideRange, Ragged, WideTuples)):
        return value
    if isinstance(value, Subsets):
        return spelt_out(value)
    if isinstance(value := spelt(value), Bundle):
        return Entries(value)
    if isinstance(value, range):
        return Progression(value.start, value.step, range_size(value))
    if isinstance(value, Collection) and hasattr(value, "characteristic"):
        return _Elements(value)
    if isinstance(value, Stream) and value.recipe is not None:
        name, collections, numbers = value.recipe
        factors = list(map(source_of, collections))
        return factors[0] if name == "iter" else tuples_of(name, factors, numbers)
    if isinstance(value, Form):
        is_plain = not isinstance(value, Union) or value.has_one_width()
        has_rows = value.member_kind is Kind.POINTS and is_plain
        return remembered(value, "members", _point_table) if has_rows else table_of(value)
    if isinstance(value, (PackedMembers, str)) and len(value):
        return table_of(value)
    if isinstance(value, (tuple, list, Set, dict)) and value:
        return remembered(value, "source", _stored)
    raise Replay


def _stored(collection: Value) -> Source:
    with suppress(Replay):
        return table_of(collection)
    with suppress(Replay):
        return _Blocks(masks_table(collection))
    with suppress(Replay):
        return _LongIntegers(listed(collection))
    return Shelf(listed(collection))


def _point_table(form: Form) -> Table:
    points = form.points()
    if points.array.dtype == object or not points.array.size:
        raise Replay
    if not -LARGEST < points.array.min() <= points.array.max() < LARGEST:
        raise Replay
    sorts = tuple(field or int for field in points.fields)
    layout = sorts[0] if getattr(form, "scalar", False) else (Vec, sorts)
    return Table.of(PackedRows(layout, distinct_rows(points.array)))


def spread(frame: Frame, rows: int, iterable: Value) -> Spread:
    """An inner loop for all rows of a frame. If it cannot run on columns, that is raised now."""
    source = source_of(iterable)
    widest = max((value.width for value in frame if type(value) is Bundle), default=1)
    step = max(min(source.chunk_rows(), ENTRIES_PER_CHUNK // widest), 1)
    chunks = spread_over(frame, rows, source, step)
    return chain(list(islice(chunks, 1)), chunks)
