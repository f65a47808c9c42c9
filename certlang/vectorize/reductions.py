"""`sum`, `prod`, `min`, `max`, `any` and `all` on columns: down the rows, and within each row."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain

import numpy as np

from certlang.interpreter.comparisons import truth
from certlang.interpreter.comprehensions import Batch
from certlang.interpreter.operators import add, multiply
from certlang.runtime.budget import charge
from certlang.values.types import Array, Value, Vec
from certlang.vectorize.columns import filled, in_field, lifted, operate
from certlang.vectorize.gathering import Share, gather
from certlang.vectorize.nested_loops import shares
from certlang.vectorize.packed import assembled, flattened, row_values
from certlang.vectorize.ragged import Ragged
from certlang.vectorize.row_numerals import Numbering
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    WIDE_TYPES,
    Big,
    Bundle,
    Column,
    Replay,
    Selection,
    dtype_for,
    first_wide,
    flags,
    selected,
)

_EXTREMES = {"min": np.minimum, "max": np.maximum}


def condense(name: str, batch: Batch) -> Sequence[Value]:
    """Values on which the built-in gives what it would give on the batch: one, if possible."""
    value, rows = batch
    charge(3 * CALL_STEPS + rows, WHAT)
    try:
        if name == "prod":
            return _by_halves("*", filled(value, rows))
        if name == "sum":
            return [_total(value, rows)]
        if name in _EXTREMES:
            return row_values(selected([value], _extreme_row(name, value, rows))[0], 1)
        flag = truth(value)
        return [flag if type(flag) is bool else bool(getattr(flag.data, name)())]
    except Replay:
        return row_values(value, rows)


def _total(value: Value, rows: int) -> Value:
    if isinstance(value, Bundle) and value.cls is Vec:
        return Vec(_total(item, rows) for item in value.items)
    if type(value) is Big:
        charge(60 * rows, WHAT)
        return value.data.sum()
    column = lifted(value)
    if not column.rows:
        return multiply(value, rows)
    data = column.data
    if column.sort is bool:
        return int(np.count_nonzero(data))
    if in_field(column):
        return reduce(add, _by_halves("+", column))
    if max(-column.low, column.high) * rows < 1 << 63:
        return int(data.sum(dtype=np.int64))
    data = data.astype(np.int64, copy=False)
    return (int((data >> 31).sum()) << 31) + int((data & (1 << 31) - 1).sum())


def _by_halves(symbol: str, column: Column) -> list[Value]:
    """Combine the two halves for as long as the results fit, and give the values that are left."""
    left: list[Value] = []
    with suppress(Replay):
        while column.rows > 8:
            half, odd = divmod(column.rows, 2)
            parts = [_part(column, start, half) for start in (0, half)]
            column, rest = operate(symbol, *parts), _part(column, 2 * half, odd)
            left += row_values(rest, odd)
    return left + row_values(column, column.rows)


def _part(column: Column, start: int, rows: int) -> Column:
    return column.take(Selection(rows, lambda data: data[start : start + rows]))


def _extreme_row(name: str, value: Value, rows: int) -> Selection:
    """The first row with the least or the greatest value; sequences compare entry by entry."""
    if type(value) is Column:
        return Selection.of(np.array([getattr(value.data, "arg" + name)()]))
    if not isinstance(value, Bundle):
        raise Replay
    places = np.arange(rows)
    for item in value.items:
        charge(2 * CALL_STEPS + 3 * len(places), WHAT)
        data = filled(item, rows).data.take(places)
        places = places[data == getattr(data, name)()]
    return Selection.of(places[:1])


def _by_owner(ufunc: np.ufunc, data: Array, owners: Array) -> tuple[Array, Array]:
    """Each owner once, with the reduction of its elements."""
    charge(4 * CALL_STEPS + 2 * len(data), WHAT)
    starts = np.flatnonzero(owners[1:] != owners[:-1])
    if len(starts) + 1 == len(owners):
        return owners, data
    starts = np.concatenate(([0], starts + 1))
    return owners.take(starts), ufunc.reduceat(data, starts)


def sum_within(collection: Value, total: Value = 0, counts_only: bool = False) -> Value:
    """The sum of each row's collection, or its length."""
    rows = collection.rows
    partial, low, high = None, 0, 0
    for value, owners in shares(collection, ordered=False):
        value = 1 if counts_only else value
        if owners is None:
            total = add(total, value)
            continue
        column = filled(value, len(owners))
        if in_field(column):  # a row with no elements would have the integer 0
            raise Replay
        low, high = low + min(column.low, 0) * len(owners), high + max(column.high, 0) * len(owners)
        dtype_for(low, high)
        partial = np.zeros(rows, np.int64) if partial is None else partial
        owners, data = _by_owner(np.add, column.data.astype(np.int64, copy=False), owners)
        charge(3 * len(owners), WHAT)
        np.add.at(partial, owners, data)
    if partial is None:
        return total
    if getattr(total, "sort", type(total)) is bool:  # a row with no elements would stay a boolean
        raise Replay
    column = Column(partial, rows, int, low, high)
    column.tighten()
    return add(total, column)


def extreme_within(name: str, collection: Value) -> Value:
    """The least or the greatest member of each row's collection, which must not be empty."""
    rows, ufunc = collection.rows, _EXTREMES[name]
    unseen = np.iinfo(np.int64).max * (1 if name == "min" else -1)
    best, sort = np.full(rows, unseen), None
    found = shares(collection, ordered=False)
    for value, owners in found:
        if sort is None and isinstance(value, (Bundle, tuple, list)):
            return _extreme_sequence(
                name, gather(tuple, chain([Share(value, owners)], found), rows)
            )
        column = filled(value, rows if owners is None else len(owners))
        if sort is not None and column.sort != sort:
            raise Replay
        sort = column.sort
        charge(CALL_STEPS + 2 * column.rows, WHAT)
        if owners is None:
            ufunc(best, column.data, out=best)
        else:
            ufunc.at(best, *_by_owner(ufunc, column.data.astype(np.int64, copy=False), owners))
    if (best == unseen).any():
        raise Replay
    if sort is bool:
        return flags(best != 0)
    return Column(best, rows, sort, int(best.min()), int(best.max()))


def _extreme_sequence(name: str, sequences: Value) -> Value:
    """Sequences of one layout compare as their keys do."""
    if type(sequences) not in WIDE_TYPES:
        raise Replay
    is_ragged = isinstance(sequences, Ragged)
    members = [sequences.members] if is_ragged else sequences.items
    layouts, tables = zip(*map(flattened, members), strict=True)
    if layouts.count(layouts[0]) != len(layouts):
        raise Replay
    numbering, rows = Numbering.covering(*tables), first_wide(members).rows
    keys = [numbering.keys([filled(column, rows) for column in table]) for table in tables]
    if is_ragged:
        best = extreme_within(name, Ragged(tuple, keys[0], sequences.start, sequences.size))
    else:
        best = extreme_within(name, Bundle(tuple, keys))
    return assembled(layouts[0], iter(numbering.columns(best)))


def decided_within(name: str, collection: Value) -> Column:
    """`any` or `all` of each row's collection."""
    done = np.zeros(collection.rows, bool)
    for value, owners in shares(collection, done, ordered=False):
        flag = filled(truth(value), len(done) if owners is None else len(owners))
        charge(CALL_STEPS + flag.rows, WHAT)
        decisive = flag.data if name == "any" else ~flag.data
        if owners is None:
            done |= decisive
        else:
            done[owners.take(np.flatnonzero(decisive))] = True
    return flags(done if name == "any" else ~done)
