"""A comprehension inside one that runs on columns, as in `sum(x * y for y in 0..x)`.

Each row of the outer one has its own run of elements. They are produced for all rows together,
the earliest first, so that `any` and `all` can drop a row once it is decided.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from certlang.interpreter.comprehensions import EACH, Lanes, Plan, filtered
from certlang.interpreter.functions import Frame
from certlang.runtime.budget import charge
from certlang.values.containers import iterate, listed, size_of
from certlang.values.types import Array, Set, Stream, Value
from certlang.vectorize.gathering import Share, gather
from certlang.vectorize.ragged import Ragged, Shelf
from certlang.vectorize.sources import Spread, WideRange, chunk_rows, sizes_of, source_of, spread
from certlang.vectorize.subsets import bit_counts
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    WIDE_TYPES,
    Bundle,
    Column,
    Replay,
    Selection,
    Subsets,
    concrete,
    counting,
    entries,
    first_wide,
    repeated,
    selected,
    unpacked,
)

_LONGEST_UNROLLED = 1024
_SHORT = 32  # a loop of this length is unrolled whatever the number of rows
_LEAST_BLOCK = 16
_FIRST_BLOCK = 1024


def shares(value: Value, done: Array | None = None, ordered: bool = True) -> Iterator[Share]:
    """The elements of each row's collection; in their order, if `ordered`.

    Rows that the reader marks as `done` may get no more.
    """
    if isinstance(value, Bundle) and (type(value) is Bundle or len(value) <= _in_turn(value.rows)):
        return (Share(item, None) for item in value.items)
    if type(value) not in WIDE_TYPES:
        return (Share(item, None) for item in iterate(value, CALL_STEPS, WHAT))
    lanes = value if isinstance(value, Lanes) else Lanes(EACH, [None], value, value.rows)
    walk = _Walk(lanes.plan, counting(0, lanes.rows), ordered)
    return walk.loop([*lanes.frame, walk.everyone], 0, lanes.iterable, done, False)


def collected(cls: type, value: Value, sort: bool = False) -> Value:
    """The members of a wide collection as a list, a tuple, a vector or a set."""
    if not sort and isinstance(value, Ragged) and (cls is not Set or value.cls is Set):
        return value if cls is value.cls else Ragged(cls, value.members, value.start, value.size)
    rows = first_wide([value]).rows
    return gather(cls, shares(value, ordered=cls is not Set and not sort), rows, sort)


def unrolled(value: Value) -> Sequence[Value]:
    """The elements of a wide collection that has equally many in every row."""
    value = collected(tuple, value) if isinstance(value, Lanes) else value
    if isinstance(value, (Bundle, tuple)):
        return entries(value)
    source: Any = source_of(value)
    source.size.tighten()
    if source.size.low != source.size.high or source.size.high > _LONGEST_UNROLLED:
        raise Replay
    return [source.at(place) for place in range(source.size.high)]


def length(value: Value) -> Value:
    if type(value) is Subsets:
        return bit_counts(value.masks)
    if isinstance(value, (Ragged, WideRange)):
        return value.size
    return len(value) if isinstance(value, Bundle) else size_of(value)


def _in_turn(rows: int) -> int:
    """The longest loop that is run an item at a time for this many rows."""
    return min(max(_SHORT, rows // 4), _LONGEST_UNROLLED)


class _Walk(NamedTuple):
    """The last slot of each frame holds the outer row that each of its rows belongs to."""

    plan: Plan
    everyone: Column
    ordered: bool

    def loop(
        self, outer: Frame, level: int, iterable: Value, done: Array | None, repeats: bool
    ) -> Iterator[Share]:
        """With `repeats`, an outer row may have several rows here, whose loops follow in turn."""
        loops = self.plan.loops
        is_last = level + 1 == len(loops)
        if isinstance(iterable, Lanes):
            iterable = collected(tuple, iterable)
        if repeats and self.ordered:
            items = spread(outer, outer[-1].rows, iterable)
        else:
            items = _items(outer, iterable, None if repeats else done, is_last)
        for frame, item, rows in items:
            charge(CALL_STEPS + loops[level].steps, WHAT)
            is_block = not is_last and frame[-1] is not outer[-1] and _has_repeats(frame[-1])
            loops[level].bind(frame, item)
            frame, rows = filtered(loops[level], frame, rows)
            if rows and not is_last:
                inner = loops[level + 1].iterable(frame)
                yield from self.loop(frame, level + 1, inner, done, repeats or is_block)
            elif rows:
                value = concrete(unpacked(self.plan.element(frame)))
                yield Share(value, None if frame[-1] is self.everyone else frame[-1].data)


def _has_repeats(owners: Column) -> bool:
    charge(CALL_STEPS + owners.rows, WHAT)
    return bool((owners.data[1:] == owners.data[:-1]).any())


def _items(frame: Frame, iterable: Value, done: Array | None, is_last: bool) -> Spread:
    source = None
    if type(iterable) in WIDE_TYPES and not isinstance(iterable, Bundle):
        return _in_blocks(frame, source_of(iterable), done, is_last)
    if type(iterable) is not Bundle and (isinstance(iterable, Stream) or length(iterable) > _SHORT):
        with suppress(Replay):
            source = source_of(iterable)
    # The collections on a shelf share one table, and would each need their own.
    short = _SHORT if type(source) is Shelf else _in_turn(frame[-1].rows)
    if source is not None and source.size > short:
        return _in_blocks(frame, source, done, is_last)
    members = iterable.items if isinstance(iterable, Bundle) else listed(iterable)
    return _singly(frame, members, done)


def _singly(frame: Frame, items: Sequence[Value], done: Array | None) -> Spread:
    """One item at a time, for all rows."""
    rows = frame[-1].rows
    for place in range(len(items)):
        if done is not None and place % 4 == 3:
            charge(2 * CALL_STEPS + 2 * rows, WHAT)
            going = np.flatnonzero(~done.take(frame[-1].data))
            if not len(going):
                return
            if 2 * len(going) < rows:
                selection, rows = Selection.of(going), len(going)
                frame = selected(frame, selection)
                items = [*items[:place], *selected(items[place:], selection)]
        yield frame.copy(), items[place], rows


def _in_blocks(frame: Frame, source: Any, done: Array | None, is_last: bool) -> Spread:
    """The next few items of every row that still has some."""
    sizes, place = sizes_of(source, frame[-1].rows), 0
    bound = int(sizes.max())
    while place < bound:
        charge(4 * CALL_STEPS + 3 * len(sizes), WHAT)
        going = sizes > place
        if done is not None:
            going &= ~done.take(frame[-1].data)
        if not going.all():
            selection = Selection.of(np.flatnonzero(going))
            if not selection.rows:
                return
            frame, source = selected(frame, selection), source.take(selection)
            sizes = selection.pick(sizes)
        count = chunk_rows(source) // len(sizes)
        if done is not None:  # blocks double, so that rows get little that they do not need
            count = min(count, max(place, is_last * _FIRST_BLOCK // len(sizes)))
        if (count < _LEAST_BLOCK or bound <= _SHORT) and isinstance(source, (WideRange, Ragged)):
            yield frame.copy(), source.at(place), len(sizes)
            place += 1
            continue
        count = max(count, 1)
        selection, places = repeated(0, np.minimum(sizes - place, count), place, bound)
        yield selected(frame, selection), source.take(selection).at(places), selection.rows
        place += count
