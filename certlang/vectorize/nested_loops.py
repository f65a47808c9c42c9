"""A comprehension inside one that runs on columns, as in `sum(x * y for y in 0..x)`.

Each row of the outer one has its own run of elements. They are produced for all rows together,
the earliest first, so that `any` and `all` can drop a row once it is decided.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from certlang.interpreter.comprehensions import Generated, Loop, Plan
from certlang.interpreter.context import context
from certlang.interpreter.functions import Function
from certlang.interpreter.resolve import Frame, Run
from certlang.interpreter.wide import WIDE_TYPES, Replay, Wide, entries
from certlang.runtime.budget import charge
from certlang.values.containers import iterate, listed, size_of
from certlang.values.packed import unpacked
from certlang.values.types import Array, Set, Stream, Value
from certlang.vectorize.columns import lifted
from certlang.vectorize.combinatorial import WideTuples
from certlang.vectorize.gathering import Share, gather
from certlang.vectorize.progressions import Spread, WideRange, sizes_of
from certlang.vectorize.ragged import Ragged, Shelf
from certlang.vectorize.sources import source_of, spread
from certlang.vectorize.subsets import bit_counts
from certlang.vectorize.tables import spelt
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    Bundle,
    Column,
    Selection,
    Subsets,
    Words,
    concrete,
    counting,
    first_wide,
    repeated,
    row_values,
    selected,
)

_LONGEST_UNROLLED = 1024
_SHORT = 32  # a loop of this length is unrolled whatever the number of rows
_FEW_ROWS = 3000
_TINY = 4  # a loop of this length is unrolled even for few rows
_LEAST_BLOCK = 16
_FIRST_BLOCK = 1024


def _bind_first(frame: Frame, value: Value) -> None:
    frame[0] = value


def plan_for_each(
    element: Run | None = None, test: Run | None = None, key: Hashable = None
) -> Plan:
    """One loop, which binds the first slot. Without `element`, it gives the items themselves."""
    loop = Loop(lambda _: None, _bind_first, [test] if test else [], 100, 1)
    return Plan([loop], element or itemgetter(0), None, key)


EACH = plan_for_each()


class InnerLoop(Wide):
    """A comprehension for each row."""

    cls = Stream
    in_blocks = False  # whether even a short loop takes all its items at once

    def __init__(self, plan: Plan, frame: Frame, iterable: Value, rows: int) -> None:
        self.plan, self.frame, self.iterable, self.rows = plan, frame, iterable, rows

    def take(self, selection: Selection) -> InnerLoop:
        iterable, *frame = selected([self.iterable, *self.frame], selection)
        part = InnerLoop(self.plan, frame, iterable, selection.rows)
        part.in_blocks = self.in_blocks
        return part

    def row_values(self) -> list[Value]:
        iterable = (
            collected(tuple, self.iterable) if type(self.iterable) is WideTuples else self.iterable
        )
        rows = zip(
            *(row_values(value, self.rows) for value in (iterable, *self.frame)), strict=True
        )
        return [Generated(self.plan, frame, items) for items, *frame in rows]


class WideFunction(Wide):
    """A function for each row: one that uses wide values from outside."""

    cls = Function

    def __init__(self, function: Function, rows: int) -> None:
        self.function, self.rows = function, rows

    def __call__(self, *_: Value) -> Value:
        raise Replay

    def take(self, selection: Selection) -> WideFunction:
        old = self.function
        function = Function(old.body, selected(old.template, selection), old.defaults)
        return WideFunction(function, selection.rows)

    def row_values(self) -> list[Value]:
        old = self.function
        rows = zip(*(row_values(value, self.rows) for value in old.template), strict=True)
        return [Function(old.body, list(template), old.defaults) for template in rows]


def filtered(loop: Loop, frame: Frame, rows: int) -> tuple[Frame, int]:
    """The rows of a wide frame that pass the loop's tests."""
    for test in loop.tests:
        flag = test(frame)
        if flag is False:
            return frame, 0
        if flag is not True:
            charge(CALL_STEPS + rows, WHAT)
            kept = np.flatnonzero(flag.data)
            if not len(kept):
                return frame, 0
            if len(kept) < rows:
                frame, rows = selected(frame, Selection.of(kept)), len(kept)
    return frame, rows


def blocks_first(fold: Callable[[Value], Value], collection: Value) -> Value:
    """With few rows, each call of NumPy does little, unless a loop takes its items together.

    The items are then columns and no longer constants, which not all operations take.
    """
    if type(collection) is InnerLoop and collection.rows < _FEW_ROWS and collection.plan.key:
        failures = context().replays.setdefault((collection.plan.key, "blocks"), [0])
        if not failures[0]:
            loop = copy(collection)
            loop.in_blocks = True
            try:
                return fold(loop)
            except Replay:
                failures[0] = 1
    return fold(collection)


def shares(value: Value, done: Array | None = None, ordered: bool = True) -> Iterator[Share]:
    """The elements of each row's collection; in their order, if `ordered`.

    Rows that the reader marks as `done` may get no more.
    """
    if isinstance(value := spelt(value), Bundle) and (
        type(value) is Bundle or len(value) <= _in_turn(value.rows)
    ):
        return (Share(item, None) for item in value.items)
    if type(value) not in WIDE_TYPES:
        return (Share(item, None) for item in iterate(value, CALL_STEPS, WHAT))
    loop = value if isinstance(value, InnerLoop) else InnerLoop(EACH, [None], value, value.rows)
    walk = _Walk(loop.plan, counting(0, loop.rows), ordered, loop.in_blocks)
    return walk.loop([*loop.frame, walk.everyone], 0, loop.iterable, done, False)


def collected(cls: type, value: Value, sort: bool = False) -> Value:
    """The members of a wide collection as a list, a tuple, a vector or a set."""
    if not sort and isinstance(value, Ragged) and (cls is not Set or value.cls is Set):
        return value if cls is value.cls else Ragged(cls, value.members, value.start, value.size)
    rows = first_wide([value]).rows
    return gather(cls, shares(value, ordered=cls is not Set and not sort), rows, sort)


def unrolled(value: Value) -> Sequence[Value]:
    """The elements of a wide collection that has equally many in every row."""
    value = collected(tuple, value) if isinstance(value, InnerLoop) else value
    if isinstance(value := spelt(value), (Bundle, tuple)):
        return entries(value)
    source: Any = source_of(value)
    size = lifted(source.size)
    size.tighten()
    if size.low != size.high or size.high > _LONGEST_UNROLLED:
        raise Replay
    return [source.item(place) for place in range(size.high)]


def length(value: Value) -> Value:
    if type(value) is Subsets:
        return bit_counts(value.masks)
    if isinstance(value, (Ragged, WideRange, WideTuples)):
        return value.size
    return len(value) if isinstance(value, (Bundle, Words)) else size_of(value)


def _in_turn(rows: int) -> int:
    """The longest loop that is run an item at a time for this many rows."""
    return min(max(_SHORT, rows // 4), _LONGEST_UNROLLED)


class _Walk(NamedTuple):
    """The last slot of each frame holds the outer row that each of its rows belongs to."""

    plan: Plan
    everyone: Column
    ordered: bool
    in_blocks: bool

    def loop(
        self, outer: Frame, level: int, iterable: Value, done: Array | None, repeats: bool
    ) -> Iterator[Share]:
        """With `repeats`, an outer row may have several rows here, whose loops follow in turn."""
        loops = self.plan.loops
        is_last = level + 1 == len(loops)
        if isinstance(iterable, InnerLoop):
            iterable = collected(tuple, iterable)
        iterable = spelt(iterable)
        if repeats and self.ordered:
            items = spread(outer, outer[-1].rows, iterable)
        else:
            items = _items(outer, iterable, None if repeats else done, is_last, self.in_blocks)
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


def _items(
    frame: Frame, iterable: Value, done: Array | None, is_last: bool, in_blocks: bool
) -> Spread:
    rows, source = frame[-1].rows, None
    short, in_turn = (_TINY, _TINY) if in_blocks else (_SHORT, _in_turn(rows))
    size = iterable.size if type(iterable) is WideTuples else None
    if type(size) is int and size <= in_turn and done is None:
        return ((frame.copy(), iterable.item(place), rows) for place in range(size))
    if type(iterable) in WIDE_TYPES and not isinstance(iterable, Bundle):
        return _in_blocks(frame, source_of(iterable), done, is_last, short)
    if type(iterable) is not Bundle and (isinstance(iterable, Stream) or length(iterable) > short):
        with suppress(Replay):
            source = source_of(iterable)
    # The collections on a shelf share one table, and would each need their own.
    if source is not None and source.size > (short if type(source) is Shelf else in_turn):
        return _in_blocks(frame, source, done, is_last, short)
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


def _in_blocks(frame: Frame, source: Any, done: Array | None, is_last: bool, short: int) -> Spread:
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
        count = source.chunk_rows() // len(sizes)
        if done is not None:  # blocks double, so that rows get little that they do not need
            count = min(count, max(place, is_last * _FIRST_BLOCK // len(sizes)))
        if (count < _LEAST_BLOCK or bound <= short) and type(source) in WIDE_TYPES:
            yield frame.copy(), source.item(place), len(sizes)
            place += 1
            continue
        count = max(count, 1)
        selection, places = repeated(0, np.minimum(sizes - place, count), place, 0, bound)
        yield selected(frame, selection), source.take(selection).at(places), selection.rows
        place += count
