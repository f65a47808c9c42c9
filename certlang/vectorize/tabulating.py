"""From listed collections to tables. The last few are remembered."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np

from certlang.interpreter.context import context
from certlang.interpreter.wide import Replay
from certlang.runtime.budget import charge, reserve
from certlang.values.containers import listed
from certlang.values.packed import (
    LARGEST,
    Layout,
    PackedMembers,
    PackedRows,
    code_points,
    from_words,
    leaf_sorts,
)
from certlang.values.types import Array, Irrational, Value
from certlang.vectorize import reals
from certlang.vectorize.columns import lifted
from certlang.vectorize.tables import LETTER, SEQUENCES, Table
from certlang.vectorize.wide import CALL_STEPS, WHAT

_KEPT = 64
Derived = TypeVar("Derived")


def remember(value: Value, role: str, derived: Any) -> None:
    """The value is kept too, so that no other gets its id."""
    known = context().tables
    known[id(value), role] = value, derived
    if len(known) > _KEPT:
        del known[next(iter(known))]


def recalled(value: Value, role: str) -> Any:
    return context().tables.get((id(value), role), (value, None))[1]


def remembered(value: Value, role: str, make: Callable[[Value], Derived]) -> Derived:
    """`make(value)`. That it raised Replay is remembered as well."""
    entry = context().tables.pop((id(value), role), None)
    derived = None if entry is None else entry[1]
    if entry is None:
        with suppress(Replay):
            derived = make(value)
    remember(value, role, derived)
    if derived is None:
        raise Replay
    return derived


def table_of(value: Value) -> Table:
    """The members of a listed collection, the letters of a string, or the keys of a dict."""
    if isinstance(value, PackedMembers):
        return Table.of(value)
    if (keys := recalled(value, "keys")) is not None:
        return Table.of(keys)
    return remembered(value, "members", tabulated)


def tabulated(collection: Value) -> Table:
    if type(collection) is str and collection:
        charge(CALL_STEPS + 5 * len(collection), WHAT)
        return Table.of(PackedRows(LETTER, code_points(collection)[:, None]))
    items = listed(collection)
    try:
        layout, array = _rows(items, 0)
    except OverflowError:
        raise Replay from None
    if array.dtype != object:
        return Table.of(PackedRows(layout, array))
    numbers = reals.of_values(array.reshape(-1).tolist())
    if np.abs(numbers.estimate.centre).max() >= 1 << 53 and set(leaf_sorts(layout)) != {Fraction}:
        raise Replay  # an integer beside real numbers is read back from its float
    return Table(layout, numbers)


def _rows(items: Sequence[Value], depth: int) -> tuple[Layout, Array]:
    """The array holds objects if there are real numbers among the items."""
    charge(CALL_STEPS + 60 * len(items), WHAT)
    reserve(24 * len(items), WHAT)
    kinds = set(map(type, items))
    others = kinds - {int}
    if others and all(issubclass(kind, (Fraction, Irrational)) for kind in others):
        return Fraction, np.fromiter(items, object, len(items))[:, None]
    if len(kinds) != 1 or depth > 8:
        raise Replay
    (kind,) = kinds
    if kind is str:
        if (words := from_words(items)) is None:
            raise Replay
        return words.layout, words.stored
    if kind not in SEQUENCES:
        sort = lifted(items[0]).sort
        if sort is not kind:
            charge(200 * len(items), WHAT)
            if any(item.field != sort for item in items):
                raise Replay
            items = [item.number for item in items]
        array = np.fromiter(items, np.int64, len(items))
        if not -LARGEST < array.min() <= array.max() < LARGEST:
            raise Replay
        return sort, array[:, None]
    length = len(items[0])
    if not length or set(map(len, items)) != {length}:
        raise Replay
    charge(10 * length * len(items), WHAT)
    reserve(8 * length * len(items), WHAT)
    if length > 8 or (len(set(map(type, items[0]))) == 1 and type(items[0][0]) is not str):
        layout, array = _rows(list(chain.from_iterable(items)), depth + 1)
        return (kind, (layout,) * length), array.reshape(len(items), -1)
    parts = [_rows(list(map(itemgetter(i), items)), depth + 1) for i in range(length)]
    return (kind, tuple(part[0] for part in parts)), np.hstack([part[1] for part in parts])
