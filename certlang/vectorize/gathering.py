"""Making a list, a tuple or a set for each row, from the elements that the rows have."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from certlang.interpreter.engine import sequence
from certlang.interpreter.wide import Replay
from certlang.runtime.budget import charge, reserve
from certlang.values.packed import Layout
from certlang.values.types import Array, Set, Value
from certlang.vectorize import reals
from certlang.vectorize.columns import filled
from certlang.vectorize.numbering import sorted_rows
from certlang.vectorize.ragged import Ragged
from certlang.vectorize.reals import Reals
from certlang.vectorize.subsets import set_of
from certlang.vectorize.tables import Table, assembled, flattened, interleaved
from certlang.vectorize.wide import (
    CALL_STEPS,
    LONGEST_BUNDLE,
    WHAT,
    Column,
    Selection,
    TooWide,
    counting,
    dtype_for,
    selected,
)

_MOST_ENTRIES = 1 << 23


class Share(NamedTuple):
    """Elements, and the outer row of each, in rising order. None is one for every row."""

    value: Value
    owners: Array | None


def gather(cls: type, shares: Iterable[Share], rows: int, sort: bool = False) -> Value:
    """The collection of each row's elements, in the order in which they come unless `sort`."""
    parts, entries = [], 0
    for share in shares:
        count = rows if share.owners is None else len(share.owners)
        entries += count * getattr(share.value, "width", 1)
        if entries > _MOST_ENTRIES:
            raise TooWide
        reserve(48 * entries, WHAT)
        parts.append(share)
    if not parts:
        return cls()
    if all(share.owners is None for share in parts) and not sort:
        values = [share.value for share in parts]
        if cls is not Set:
            return sequence(cls, values)
        with suppress(Replay):
            return set_of(values)
    layout, owners, columns = _end_to_end(parts, rows, not sort and cls is not Set)
    if sort or cls is Set:
        owners, *columns = sorted_rows([owners, *columns], distinct=cls is Set)
    elif (owners.data[1:] < owners.data[:-1]).any():
        charge(15 * owners.rows, WHAT)
        order = np.argsort(owners.data.astype(np.min_scalar_type(rows - 1)), kind="stable")
        columns = selected(columns, Selection.of(order))
    charge(6 * CALL_STEPS + 3 * owners.rows + 5 * rows, WHAT)
    sizes = np.bincount(owners.data, minlength=rows)
    if cls is Set or sizes.min() < sizes.max() or sizes[0] > LONGEST_BUNDLE:
        return Ragged.end_to_end(cls, assembled(layout, iter(columns)), sizes)
    table = Table((cls, (layout,) * int(sizes[0])), interleaved(columns, owners.rows))
    return table.at(counting(0, rows))


def _end_to_end(
    parts: Sequence[Share], rows: int, with_reals: bool
) -> tuple[Layout, Column, list[Any]]:
    """The layout of the elements, the owner of each, and their numbers."""
    everyone = counting(0, rows)
    layouts, tables = [], []
    for value, given in parts:
        owners = everyone if given is None else Column(given, len(given), int, 0, rows - 1)
        layout, columns = flattened(value, with_reals)
        layouts.append(layout)
        tables.append(
            [
                owners,
                *((reals.filled if type(c) is Reals else filled)(c, owners.rows) for c in columns),
            ]
        )
    if layouts.count(layouts[0]) != len(layouts):
        raise Replay
    owners, *columns = map(_joined, zip(*tables, strict=True))
    return layouts[0], owners, columns


def _joined(columns: Sequence[Any]) -> Any:
    if type(columns[0]) is Reals:
        return reals.joined(columns)
    low, high = min(column.low for column in columns), max(column.high for column in columns)
    rows = sum(column.rows for column in columns)
    charge(CALL_STEPS + 500 * len(columns) + rows, WHAT)
    data = np.concatenate([column.data for column in columns], dtype=dtype_for(low, high))
    return Column(data, rows, int, low, high)
