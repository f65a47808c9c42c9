"""From listed collections to tables. The last few are remembered."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np

from certlang.interpreter.context import context
from certlang.runtime.budget import charge, reserve
from certlang.values.containers import listed
from certlang.values.types import Array, Value
from certlang.vectorize.columns import lifted
from certlang.vectorize.packed import SEQUENCES, Layout, Table
from certlang.vectorize.wide import CALL_STEPS, LARGEST, WHAT, Replay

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
    """The members of a listed collection, or the keys of a dict."""
    if type(value) is Table:
        return value
    return remembered(value, "members", lambda collection: tabulated(listed(collection)))


def tabulated(items: Sequence[Value]) -> Table:
    try:
        return Table(*_rows(items, 0))
    except OverflowError:
        raise Replay from None


def _rows(items: Sequence[Value], depth: int) -> tuple[Layout, Array]:
    charge(CALL_STEPS + 60 * len(items), WHAT)
    reserve(24 * len(items), WHAT)
    kinds = set(map(type, items))
    if len(kinds) != 1 or depth > 8:
        raise Replay
    (kind,) = kinds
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
    if length > 8 or len(set(map(type, items[0]))) == 1:
        layout, array = _rows(list(chain.from_iterable(items)), depth + 1)
        return (kind, (layout,) * length), array.reshape(len(items), -1)
    parts = [_rows(list(map(itemgetter(i), items)), depth + 1) for i in range(length)]
    return (kind, tuple(part[0] for part in parts)), np.hstack([part[1] for part in parts])
