"""Indexing and membership, where the collection or what is looked for is wide."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from certlang.interpreter.comparisons import both, equal
from certlang.interpreter.engine import sequence
from certlang.interpreter.operators import add, subtract
from certlang.interpreter.subscripts import sliced
from certlang.interpreter.wide import WIDE_TYPES, Replay
from certlang.runtime.budget import charge, reserve
from certlang.values.containers import make_list
from certlang.values.packed import Layout, PackedMembers, leaf_sorts
from certlang.values.types import Array, List, Set, Stream, Value
from certlang.vectorize.branches import merged
from certlang.vectorize.columns import compare, filled, in_field, lifted, numbers, operate
from certlang.vectorize.combinatorial import WideTuples
from certlang.vectorize.containers import by_place, each
from certlang.vectorize.nested_loops import InnerLoop, length
from certlang.vectorize.numbering import Numbering
from certlang.vectorize.progressions import WideRange
from certlang.vectorize.ragged import Ragged, is_text, spelt_out
from certlang.vectorize.reductions import decided_within
from certlang.vectorize.sources import source_of
from certlang.vectorize.subsets import holds, masks_table
from certlang.vectorize.tables import LETTER, Table, flattened, spelt, stacked
from certlang.vectorize.tabulating import recalled, remembered, table_of
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    Bundle,
    Column,
    Selection,
    Subsets,
    Words,
    column_of,
    flags,
    selected,
)

_LARGEST_DIRECT = 1 << 22  # keys up to this are looked up in an array, and not searched for


def rows_at(value: Value, index: Value) -> Value:
    if isinstance(value, dict):
        places = _key_places(value, index)
        if places.min() < 0:
            raise Replay
        return _values_at(value, places)
    if isinstance(value, Ragged) and value.cls is not Set:
        return value.at(_places_within(index, value.size))
    if isinstance(value := spelt(value), Bundle) and value.cls is not Stream:
        if type(index) is int and -len(value) <= index < len(value):
            return value.at(index % len(value))
        return stacked(value, value.rows).at(_places(index, len(value)))
    if isinstance(value, (tuple, list, range, str)) or (
        isinstance(value, PackedMembers) and not value.is_set
    ):
        source = source_of(value)
        return source.at(_places(index, source.size))
    raise Replay


def _places(index: Value, length: int) -> Column:
    if type(index) is not Column or index.sort is not int:
        raise Replay
    if index.low < 0 or index.high >= length:
        index.tighten()
    if index.low < -length or index.high >= length:
        raise Replay
    return operate("%", index, length) if index.low < 0 else index


def _places_within(index: Value, sizes: Column) -> Value:
    if lifted(index).sort is not int:
        raise Replay
    is_inside = both(compare("<", index, sizes), compare(">=", operate("+", index, sizes), 0))
    if not is_inside.data.all():
        raise Replay
    return operate("%", index, sizes) if lifted(index).low < 0 else index


def value_or_default(mapping: Value, key: Value, default: Value = None, /) -> Value:
    """`mapping.get(key, default)`."""
    if not isinstance(mapping, dict) or type(key) not in WIDE_TYPES:
        raise Replay
    places = _key_places(mapping, key)
    found, missing = np.flatnonzero(places >= 0), np.flatnonzero(places < 0)
    if not len(found):
        return default
    values = _values_at(mapping, places.take(found))
    if not len(missing):
        return values
    return merged(found, missing, values, selected([default], Selection.of(missing))[0])


def _key_places(mapping: dict[Value, Value], key: Value) -> Array:
    keys = table_of(mapping)
    return _lookup(keys).places(keys, key)


def _values_at(mapping: dict[Value, Value], places: Array) -> Value:
    values = recalled(mapping, "values") or remembered(
        mapping, "listed", lambda _: make_list(mapping.values())
    )
    return source_of(values).at(Column(places, len(places), int, 0, len(mapping) - 1))


def rows_in(collection: Value, value: Value) -> Value:
    if is_text(collection) and flattened(value)[0] != LETTER:
        return _in_text(collection, value)
    collection = spelt(collection)
    if type(collection) is Subsets:
        with suppress(Replay):
            return holds(collection, value)
        collection = spelt_out(collection)
    if isinstance(collection, Ragged) and collection.shelf is not None:
        return rows_in(collection.shelf.pairs, sequence(tuple, [collection.which, value]))
    if isinstance(collection, (Bundle, Ragged, InnerLoop, WideTuples)):
        return decided_within("any", each(same_member, collection, value))
    if isinstance(collection, (range, WideRange)):
        return _in_progression(source_of(collection), value)
    if not isinstance(collection, (tuple, list, str, Set, dict, PackedMembers)):
        raise Replay
    if not len(collection):
        return False
    if type(value) is Subsets:
        table, value = masks_table(collection), value.masks
    else:
        table = table_of(collection)
    return flags(_lookup(table).places(table, value) >= 0)


def _in_text(text: Value, part: Value) -> Value:
    """Python searches one long string faster than columns do."""
    if type(part) not in (str, Words) or (type(text) is str and len(text) > 100):
        raise Replay

    def starts_at(place: Value, text: Value, part: Value) -> Value:
        return equal(sliced(text, place, add(place, len(part)), None), part)

    places = subtract(length(text), len(part) - 1)
    return decided_within("any", by_place(starts_at, places, text, part))


def same_member(a: Value, b: Value) -> Value:
    """`a == b`, unless that may treat an integer beside a field element in its own way."""
    if _shape(flattened(a, True)[0]) != _shape(flattened(b, True)[0]):
        raise Replay
    return equal(a, b)


def _in_progression(terms: Any, value: Value) -> Value:
    if in_field(lifted(value)) or type(terms.step) is not int:
        raise Replay
    offset = operate("-", filled(value, getattr(terms, "rows", 0)), terms.start)
    on_step: Value = True
    if terms.step != 1:
        on_step = compare("==", operate("%", offset, terms.step), 0)
        offset = operate("//", offset, terms.step)
    return both(on_step, both(compare(">=", offset, 0), compare("<", offset, terms.size)))


def _shape(layout: Layout, by_number: bool = False) -> Layout:
    """What two layouts share if their members are equal exactly when their numbers are."""
    if type(layout) is tuple:
        return (
            layout[0] is List,
            layout[0] is str,
            tuple(_shape(part, by_number) for part in layout[1]),
        )
    if layout is int or layout is bool or layout is Fraction:
        return int
    return int if by_number and layout.degree == 1 else layout


class _Lookup:
    """Finds rows in a table by their keys."""

    def __init__(self, table: Table) -> None:
        charge(5 * CALL_STEPS + 3 * table.array.size + 100 * table.size, WHAT)
        if table.array.shape[1] > 256:
            raise Replay
        columns = list(map(column_of, table.array.T))
        self.numbering = Numbering.covering(columns)
        keys, count = self.numbering.keys(columns).data, self.numbering.count
        self.direct: Array | None = None
        if count <= min(_LARGEST_DIRECT, 4096 + 1024 * table.size):
            charge(2 * count, WHAT)
            reserve(4 * count, WHAT)
            self.direct = np.full(count, -1, np.int32)
            self.direct[keys] = np.arange(len(keys))
        else:
            self.order = np.argsort(keys)
            self.keys = keys[self.order]

    def places(self, table: Table, value: Value) -> Array:
        """Where in the table each row's value is, or -1."""
        layout, columns = flattened(value)
        if _shape(layout) != _shape(table.layout):
            # An element of a prime field is the member that its number is, but not one of another.
            shapes = _shape(layout, True), _shape(table.layout, True)
            if shapes[0] != shapes[1] or not {_shape(layout), _shape(table.layout)} & {shapes[0]}:
                raise Replay
            self._require_residues((layout, table.layout), columns, value.rows)
        digits: list[Column] = []
        inside: Value = True
        for column, (low, high) in zip(columns, self.numbering.bounds, strict=True):
            digit = numbers(filled(column, value.rows))
            if digit.low < low or digit.high > high:
                clipped = operate("min", operate("max", digit, low), high)
                digit, inside = clipped, both(inside, compare("==", clipped, digit))
            digits.append(digit)
        key = self.numbering.keys(digits)
        charge(2 * CALL_STEPS + value.rows * (2 if self.direct is not None else 60), WHAT)
        if self.direct is not None:
            places = self.direct.take(key.data)
        else:
            found = np.minimum(np.searchsorted(self.keys, key.data), len(self.keys) - 1)
            places = np.where(self.keys.take(found) == key.data, self.order.take(found), -1)
        return places if inside is True else (places + 1) * inside.data - 1

    def _require_residues(self, layouts: Value, columns: list[Value], rows: int) -> None:
        """Beside elements, an integer outside 0..p-1 may be refused, which rows must decide."""
        sorts = zip(*map(leaf_sorts, layouts), strict=True)
        for pair, column, bounds in zip(sorts, columns, self.numbering.bounds, strict=True):
            fields = [sort for sort in pair if hasattr(sort, "characteristic")]
            if len(fields) == 1:
                (digit := numbers(filled(column, rows))).tighten()
                ends = (digit.low, digit.high, *bounds)
                if min(ends) < 0 or max(ends) >= fields[0].characteristic:
                    raise Replay


def _lookup(table: Table) -> _Lookup:
    if "lookup" not in table.derived:
        table.derived["lookup"] = _Lookup(table)
    return table.derived["lookup"]
