"""Running a comprehension: on columns where that pays, and else a row at a time."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from math import prod
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from certlang.interpreter.context import context
from certlang.interpreter.engine import switch
from certlang.interpreter.functions import Frame, Run
from certlang.runtime.budget import charge, current, hold, reserve
from certlang.runtime.errors import Span, Stop
from certlang.values.arrays import distinct_rows
from certlang.values.containers import iterate, make_list, make_set
from certlang.values.form import Form
from certlang.values.types import Array, List, Stream, Value, range_size
from certlang.vectorize.packed import Layout, Table, as_rows, row_values, side_by_side
from certlang.vectorize.row_numerals import sorted_rows
from certlang.vectorize.wide import (
    CALL_STEPS,
    SPECIAL_TYPES,
    WHAT,
    Replay,
    Selection,
    TooWide,
    Wide,
    column_of,
    concrete,
    selected,
    unpacked,
)

if TYPE_CHECKING:
    from certlang.vectorize.sources import Spread

_LEAST_PACKED = 256  # a smaller result is made of Python values at once
_LEAST_SPLIT = 256  # fewer rows that are too wide are run singly
_MOST_REPLAYS = 2  # in a row, after which a loop no longer tries columns


class Loop(NamedTuple):
    """A `for`, with the `if`s that follow it."""

    iterable: Run  # the first one runs in the enclosing frame
    bind: Callable[[Frame, Value], None]
    tests: Sequence[Run]
    steps: int  # for each item, up to the next `for` or through the element
    depth: int  # how many loops deep the work for an item goes, counting this one


class Plan(NamedTuple):
    loops: Sequence[Loop]
    element: Run
    span: Span | None
    key: Hashable


def _bind_first(frame: Frame, value: Value) -> None:
    frame[0] = value


def plan_for_each(
    element: Run | None = None, test: Run | None = None, key: Hashable = None
) -> Plan:
    """One loop, which binds the first slot. Without `element`, it gives the items themselves."""
    loop = Loop(lambda _: None, _bind_first, [test] if test else [], 100, 1)
    return Plan([loop], element or itemgetter(0), None, key)


EACH = plan_for_each()


class Batch(NamedTuple):
    """The elements of so many rows: a column, a bundle, or one value for them all."""

    value: Value
    rows: int


Part: TypeAlias = Batch | Iterator[Value]


def values_of(parts: Iterable[Part]) -> Iterator[Value]:
    return chain.from_iterable(row_values(*part) if type(part) is Batch else part for part in parts)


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


class Generated(Stream):
    """A comprehension that is ready to run."""

    def __init__(self, plan: Plan, frame: Frame, iterable: Value) -> None:
        self.plan, self.frame, self.iterable = plan, frame, iterable

    def __iter__(self) -> Iterator[Value]:
        return values_of(self.parts(whole=False))

    def listed(self) -> List:
        return make_list(values_of(self.parts(whole=True)))

    def parts(self, whole: bool) -> Iterator[Part]:
        """The elements in order. `whole` promises that all of them will be read."""
        if whole and (steps := _known_size(self.iterable)) > current().left:
            charge(steps, WHAT)
        return self._loop(self.frame.copy(), 0, self.iterable, whole)

    def _loop(self, frame: Frame, level: int, iterable: Value, whole: bool) -> Iterator[Part]:
        if isinstance(iterable, Generated):
            return self._after(frame, level, iterable, whole)
        chunks, depth = None, min(self.plan.loops[level].depth, len(switch.least_sizes))
        if _rough_size(iterable) >= switch.least_sizes[depth - 1] and self._tries_columns(level):
            from certlang.vectorize.sources import chunks_of

            chunks = chunks_of(iterable, whole)
        if chunks is None:
            return self._by_rows(frame, level, iterable, whole)
        return chain.from_iterable(
            self._by_columns(frame, level, item, rows, whole) for item, rows in chunks
        )

    def _after(self, frame: Frame, level: int, earlier: Generated, whole: bool) -> Iterator[Part]:
        """A loop over another comprehension takes its columns as they come."""
        for part in earlier.parts(whole):
            if isinstance(part, Batch):
                yield from self._by_columns(frame, level, part.value, part.rows, whole)
            else:
                yield from self._by_rows(frame, level, Stream(part.__iter__), whole)

    def _by_rows(self, frame: Frame, level: int, iterable: Value, whole: bool) -> Iterator[Part]:
        loops = self.plan.loops
        if level + 1 == len(loops):
            return iter([self._passing(frame, loops[level], iterable, self.plan.element)])
        return chain.from_iterable(
            self._loop(frame, level + 1, inner, whole)
            for inner in self._passing(frame, loops[level], iterable, loops[level + 1].iterable)
        )

    def _passing(self, frame: Frame, loop: Loop, iterable: Value, then: Run) -> Iterator[Value]:
        """`then(frame)` for each item that passes the tests."""
        bind, tests, is_element = loop.bind, loop.tests, then is self.plan.element
        try:
            for item in iterate(iterable, loop.steps, WHAT):
                bind(frame, item)
                for test in tests:
                    if not test(frame):
                        break
                else:
                    value = then(frame)
                    yield unpacked(value) if type(value) in SPECIAL_TYPES and is_element else value
        except Stop as error:
            error.span = error.span or self.plan.span
            raise

    def _replays(self) -> list[int]:
        return context().replays.setdefault(self.plan.key, [0] * len(self.plan.loops))

    def _tries_columns(self, level: int) -> bool:
        return max(self._replays()[level:]) < _MOST_REPLAYS

    def _by_columns(
        self, frame: Frame, level: int, item: Value, rows: int, whole: bool
    ) -> Iterator[Part]:
        """One chunk of a loop. If it fails, its rows are run singly: only that reports errors."""
        try:
            outcome = self._attempt(frame, level, item, rows)
        except TooWide:
            for start in range(0, rows, rows // 8):
                part = Selection.of(np.arange(start, min(start + rows // 8, rows)))
                some, *others = selected([item, *frame], part)
                yield from self._by_columns(others, level, some, part.rows, whole)
            return
        if outcome is None:
            columns = [row_values(value, rows) for value in (item, *frame)]
            for single, *row in zip(*columns, strict=True):
                charge(2000, WHAT)
                yield from self._by_rows(row, level, (single,), whole)
        elif isinstance(outcome, Batch):
            if outcome.rows:
                yield outcome
        else:
            for inner, inner_item, inner_rows in outcome:
                yield from self._by_columns(inner, level + 1, inner_item, inner_rows, whole)

    def _attempt(self, frame: Frame, level: int, item: Value, rows: int) -> Batch | Spread | None:
        from certlang.vectorize.nested_loops import collected
        from certlang.vectorize.sources import spread

        if not self._tries_columns(level):
            return None
        loops, budget, ledger = self.plan.loops, current(), context()
        loose, outcome = budget.held - ledger.kept, None  # type: (int, Batch | Spread | None)
        budget.charge(5 * CALL_STEPS + loops[level].steps, WHAT)
        try:
            # Columns may do work that single rows would skip, so they must not use up the budget.
            with budget.capped(budget.left // 2):
                frame = frame.copy()
                loops[level].bind(frame, item)
                frame, kept = filtered(loops[level], frame, rows)
                if not kept:
                    outcome = Batch(None, 0)
                elif level + 1 == len(loops):
                    outcome = Batch(concrete(unpacked(self.plan.element(frame))), kept)
                else:
                    inner = loops[level + 1].iterable(frame)
                    inner = collected(tuple, inner) if type(inner) is Lanes else inner
                    outcome = spread(frame, kept, inner)
        except (Replay, Stop, RecursionError) as failure:
            if type(failure) is TooWide and rows >= _LEAST_SPLIT:
                raise
        finally:
            budget.held = loose + ledger.kept
        replays = self._replays()
        replays[level] = replays[level] + 1 if outcome is None else 0
        return outcome

    def collect(self, is_set: bool) -> Value:
        """The list or the set of the elements; a table, if they come as columns of one layout."""
        parts = self.parts(whole=True)
        rows = _Rows(is_set)
        for part in parts:
            if type(part) is not Batch or not rows.add(part):
                items = values_of(chain([part], parts))
                items = chain(rows.table().unpacked(), items) if rows.arrays else items
                return make_set(items) if is_set else make_list(items)
        if not rows.arrays:
            return make_set(()) if is_set else List()
        table = rows.table()
        return table if len(table) >= _LEAST_PACKED else table.unpacked()


def _known_size(iterable: Value) -> int:
    """The number of members of what may be far too long to run through, and else 0."""
    if type(iterable) is range:
        return range_size(iterable)
    return iterable.count() if type(iterable) is Stream and iterable.count else 0


def _rough_size(iterable: Value) -> int:
    """Whether columns are worth trying is decided from this, so it must be quick."""
    if isinstance(iterable, (tuple, list, frozenset, dict)) or type(iterable) is Table:
        return len(iterable)
    if type(iterable) is range:
        return range_size(iterable)
    if not isinstance(iterable, Stream):
        return iterable.bound() if isinstance(iterable, Form) else getattr(iterable, "order", 0)
    name, arguments, keywords = iterable.recipe or ("", (), {})
    sizes = [min(_rough_size(argument), 1000) for argument in arguments[:8]] or [0]
    if name in ("zip", "enumerate"):
        return sizes[0]
    if name == "product":
        return prod(sizes) ** min(keywords.get("repeat", 1), 8)
    return sizes[0] ** 3 // 4 if name.startswith(("combinations", "permutations")) else 0


class _Rows:
    """Batches of one layout, on their way to a table."""

    def __init__(self, is_set: bool) -> None:
        self.is_set = is_set
        self.layout: Layout = None
        self.arrays: list[Array] = []
        self.entries = self.distinct_entries = 0

    def add(self, batch: Batch) -> bool:
        try:
            layout, array = as_rows(*batch)
        except Replay:
            return False
        if self.arrays and layout != self.layout:
            return False
        self.layout = layout
        self.arrays.append(array)
        self._hold(self.entries + self.arrays[-1].size)
        if self.is_set and self.entries > 4 * self.distinct_entries + (1 << 22):
            self.distinct_entries = self.table().array.size
        return True

    def table(self) -> Table:
        charge(2 * self.entries, WHAT)
        reserve((24 if self.is_set else 8) * self.entries, WHAT)
        parts = [_distinct(np.concatenate(self.arrays))] if self.is_set else self.arrays
        shape = sum(map(len, parts)), parts[0].shape[1]
        self.arrays = [np.concatenate(parts, out=np.empty(shape, np.int64))]
        self._hold(self.arrays[0].size)
        return Table(self.layout, self.arrays[0], self.is_set)

    def _hold(self, entries: int) -> None:
        hold(8 * (entries - self.entries), WHAT)
        self.entries = entries


def _distinct(array: Array) -> Array:
    """Sorting keys is several times faster than sorting rows by them."""
    if len(array) > 4096 and array.shape[1] < 62:
        with suppress(Replay):
            columns = sorted_rows(list(map(column_of, array.T)), distinct=True)
            return side_by_side(columns, columns[0].rows)
    return distinct_rows(array.astype(np.int64))


class Lanes(Wide):
    """A comprehension inside another that runs on columns: each row has one of its own."""

    def __init__(self, plan: Plan, frame: Frame, iterable: Value, rows: int) -> None:
        self.plan, self.frame, self.iterable, self.rows = plan, frame, iterable, rows

    def take(self, selection: Selection) -> Lanes:
        iterable, *frame = selected([self.iterable, *self.frame], selection)
        return Lanes(self.plan, frame, iterable, selection.rows)
