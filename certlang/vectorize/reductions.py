"""`sum`, `min`, `max`, `any` and `all` of a collection for each row."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

import numpy as np

from certlang.interpreter.comparisons import truth
from certlang.interpreter.operators import add
from certlang.interpreter.wide import WIDE_TYPES, Replay
from certlang.runtime.budget import charge
from certlang.values.types import Array, Value
from certlang.vectorize.branches import no_boolean
from certlang.vectorize.columns import filled, in_field
from certlang.vectorize.gathering import Share, gather
from certlang.vectorize.nested_loops import shares
from certlang.vectorize.numbering import Numbering
from certlang.vectorize.ragged import Ragged
from certlang.vectorize.reals import is_real, real
from certlang.vectorize.tables import assembled, flattened
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    Bundle,
    Column,
    Words,
    dtype_for,
    first_wide,
    flags,
)
from certlang.vectorize.within_reals import folded, run_starts

_EXTREMES = {"min": np.minimum, "max": np.maximum}


def _by_owner(ufunc: np.ufunc, data: Array, owners: Array) -> tuple[Array, Array]:
    """Each owner once, with the reduction of its elements."""
    charge(4 * CALL_STEPS + 2 * len(data), WHAT)
    starts = run_starts(owners)
    if len(starts) == len(owners):
        return owners, data
    return owners.take(starts), ufunc.reduceat(data, starts)


def _again(collection: Value, place: int, share: Share, rest: Iterator[Share]) -> Iterator[Share]:
    """All the shares, for a reader that has just taken the one at this place."""
    return shares(collection, ordered=False) if place else chain([share], rest)


def _in_every_row(start: Value) -> Value:
    """A row with no elements would keep its start as it is, so that must be a real number."""
    real(no_boolean(start))
    return start


def sum_within(collection: Value, total: Value = 0, counts_only: bool = False) -> Value:
    """The sum of each row's collection, or its length."""
    rows, start, found = collection.rows, total, shares(collection, ordered=False)
    partial, low, high = None, 0, 0
    for place, (value, owners) in enumerate(found):
        value = 1 if counts_only else value
        if is_real(value):
            found = _again(collection, place, Share(value, owners), found)
            total = folded("+", collection, found)
            return total if type(start) is int and not start else add(_in_every_row(start), total)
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
    for place, (value, owners) in enumerate(found):
        if is_real(value):
            return folded(name, collection, _again(collection, place, Share(value, owners), found))
        if sort is None and isinstance(value, (Bundle, tuple, list, Words, str)):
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


def decided_within(name: str, collection: Value, /) -> Column:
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
