"""Running a comprehension in chunks of rows. A chunk that fails is run again a row at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np

from certlang.algebra.unknowns import TraceEnded
from certlang.interpreter.comprehensions import Generated
from certlang.interpreter.context import context
from certlang.interpreter.engine import is_long
from certlang.interpreter.resolve import Frame
from certlang.interpreter.wide import WIDE_TYPES, Replay
from certlang.runtime.budget import charge, current
from certlang.runtime.errors import Stop
from certlang.values.packed import unpacked
from certlang.values.types import Stream, Value
from certlang.vectorize.nested_loops import InnerLoop, collected, filtered
from certlang.vectorize.progressions import Spread
from certlang.vectorize.sources import source_of, spread
from certlang.vectorize.wide import (
    CALL_STEPS,
    CHUNK,
    WHAT,
    Selection,
    TooWide,
    concrete,
    row_values,
    selected,
    stretches,
)

_FIRST_ROWS = 256  # for a reader that may stop early
_LEAST_SPLIT = 256  # fewer rows that are too wide are run singly
_MOST_REPLAYS = 2  # in a row, after which a loop no longer tries columns
_LISTED_ROWS = 4096  # are made Python values at a time


class Batch(NamedTuple):
    """The elements of so many rows: a wide value, or one plain value for them all."""

    value: Value
    rows: int


Part: TypeAlias = Batch | Iterator[Value]


def each_row(value: Value, rows: int) -> Iterator[Value]:
    """The plain values, a few at a time: they take far more memory than columns do."""
    step = _LISTED_ROWS
    if rows <= step or type(value) not in WIDE_TYPES:
        try:
            return iter(row_values(value, rows))
        except TooWide:
            step = rows // 2
    parts = (Selection.between(*ends) for ends in stretches(rows, step, step))
    return chain.from_iterable(each_row(value.take(part), part.rows) for part in parts)


def values_of(parts: Iterable[Part]) -> Iterator[Value]:
    return chain.from_iterable(each_row(*part) if type(part) is Batch else part for part in parts)


def parts_of(generated: Generated, whole: bool) -> Iterator[Part]:
    """The elements in order. `whole` promises that all of them will be read."""
    if whole:
        generated.refuse_if_endless()
    return _Run(generated, whole).loop(generated.frame.copy(), 0, generated.iterable)


@cache
def _keep_freed_memory() -> None:
    """Without this, glibc hands each freed column back to the system, at four times the cost.

    It keeps blocks up to the largest that was ever freed (mallopt(3), M_MMAP_THRESHOLD). The block
    here is never touched, so it takes no memory, and other allocators ignore it.
    """
    np.empty(1 << 24, np.uint8)


class _Run:
    def __init__(self, generated: Generated, whole: bool) -> None:
        self.generated, self.plan, self.whole = generated, generated.plan, whole
        self.replays = context().replays.setdefault(self.plan.key, [0] * len(self.plan.loops))

    def loop(self, frame: Frame, level: int, iterable: Value) -> Iterator[Part]:
        if isinstance(iterable, Generated):
            return self._after(frame, level, iterable)
        if is_long(iterable, self.plan.loops[level].depth) and self._tries_columns(level):
            try:
                chunks = source_of(iterable).runs(CHUNK if self.whole else _FIRST_ROWS)
                return chain.from_iterable(self._by_columns(frame, level, *c) for c in chunks)
            except Replay:
                pass
        return self._by_rows(frame, level, iterable)

    def _after(self, frame: Frame, level: int, earlier: Generated) -> Iterator[Part]:
        """A loop over another comprehension takes its columns as they come."""
        for part in parts_of(earlier, self.whole):
            if isinstance(part, Batch):
                yield from self._by_columns(frame, level, *part)
            else:
                yield from self._by_rows(frame, level, Stream(part.__iter__))

    def _by_rows(self, frame: Frame, level: int, iterable: Value) -> Iterator[Part]:
        found = self.generated.passing(frame, level, iterable)
        if level + 1 == len(self.plan.loops):
            return iter([found])
        return chain.from_iterable(self.loop(frame, level + 1, inner) for inner in found)

    def _tries_columns(self, level: int) -> bool:
        return max(self.replays[level:]) < _MOST_REPLAYS

    def _by_columns(self, frame: Frame, level: int, item: Value, rows: int) -> Iterator[Part]:
        """One chunk of a loop. If it fails, its rows are run singly: only that reports errors."""
        try:
            outcome = self._attempt(frame, level, item, rows)
        except TooWide:
            for start, stop in stretches(rows, rows // 8, rows // 8):
                some, *others = selected([item, *frame], Selection.between(start, stop))
                yield from self._by_columns(others, level, some, stop - start)
            return
        if outcome is None:
            columns = [each_row(value, rows) for value in (item, *frame)]
            for single, *row in zip(*columns, strict=True):
                charge(2000, WHAT)
                yield from self._by_rows(row, level, (single,))
        elif isinstance(outcome, Batch):
            if outcome.rows:
                yield outcome
        else:
            for inner, inner_item, inner_rows in outcome:
                yield from self._by_columns(inner, level + 1, inner_item, inner_rows)

    def _attempt(self, frame: Frame, level: int, item: Value, rows: int) -> Batch | Spread | None:
        if not self._tries_columns(level):
            return None
        _keep_freed_memory()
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
                    inner = collected(tuple, inner) if type(inner) is InnerLoop else inner
                    outcome = spread(frame, kept, inner)
        except (Replay, Stop, TraceEnded, RecursionError) as failure:
            if type(failure) is TooWide and rows >= _LEAST_SPLIT:
                raise
        finally:
            budget.held = loose + ledger.kept
        self.replays[level] = self.replays[level] + 1 if outcome is None else 0
        return outcome
