"""Ranges as sources of columns, and the spreading of rows over an inner loop."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from certlang.interpreter.operators import add, floor_divide, multiply, subtract
from certlang.interpreter.resolve import Frame
from certlang.interpreter.wide import Replay, Wide
from certlang.runtime.budget import charge
from certlang.values.packed import LARGEST
from certlang.values.types import Array, Value
from certlang.vectorize.columns import lifted, operate
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    Selection,
    Source,
    first_wide,
    repeated,
    row_values,
    selected,
)

Spread: TypeAlias = Iterator[tuple[Frame, Value, int]]
"""Chunks of an inner loop: the frame with its rows repeated, the items, and their number."""


class Progression(Source):
    def __init__(self, start: Value, step: Value, size: Value) -> None:
        self.start, self.step, self.size = start, step, size
        first, stride, count = (max(-c.low, c.high) for c in map(lifted, (start, step, size)))
        if first + stride * count >= LARGEST:
            raise Replay

    def at(self, places: Value) -> Value:
        if type(self.step) is not int or self.step != 1:
            places = multiply(places, self.step)
        return places if type(self.start) is int and not self.start else add(places, self.start)

    item = at


class WideRange(Progression, Wide):
    """A range for each row."""

    cls = range

    def __init__(self, start: Value, step: Value, size: Value) -> None:
        super().__init__(start, step, size)
        self.rows = first_wide((start, step, size)).rows

    def take(self, selection: Selection) -> WideRange:
        return WideRange(*selected((self.start, self.step, self.size), selection))

    def row_values(self) -> list[Value]:
        parts = (row_values(part, self.rows) for part in (self.start, self.step, self.size))
        return [range(a, a + step * size, step) for a, step, size in zip(*parts, strict=True)]


def progression(start: Value, stop: Value, step: Value) -> WideRange:
    """`range(start, stop, step)`, where one of them is a column."""
    if any(lifted(end).sort is not int for end in (start, stop, step)):
        raise Replay
    if type(step) is int and step == 1:
        size = subtract(stop, start)
    else:
        size = subtract(0, floor_divide(subtract(start, stop), step))
    return WideRange(start, step, operate("max", size, 0) if size.low < 0 else size)


def sizes_of(source: Source, rows: int) -> Array:
    size = source.size
    return np.full(rows, size) if type(size) is int else size.data.astype(np.int64)


def spread_over(frame: Frame, rows: int, source: Source, step: int) -> Spread:
    """Each row of the frame with each of its members, in chunks of `step`, in Python's order."""
    sizes = sizes_of(source, rows)
    charge(2 * CALL_STEPS + 5 * rows, WHAT)
    ends, bound = np.cumsum(sizes), int(sizes.max())
    if bound * rows >= LARGEST:
        raise Replay
    total = int(ends[-1])
    for start in range(0, total, step):
        stop = min(start + step, total)
        first, last = ends.searchsorted((start, stop - 1), "right").tolist()
        counts, firsts = sizes[first : last + 1].copy(), np.zeros(last + 1 - first, np.int64)
        firsts[0] = start - (ends[first] - sizes[first])
        counts[0] -= firsts[0]
        counts[-1] -= ends[last] - stop
        if isinstance(source, Progression) and type(source.step) is int and source.step == 1:
            low, high = lifted(source.start).low, lifted(source.start).high + bound
            starts = lifted(source.start).data
            firsts += starts[first : last + 1] if starts.ndim else starts
            selection, items = repeated(first, counts, firsts, low, high)
        else:
            selection, places = repeated(first, counts, firsts, 0, bound)
            items = source.take(selection).at(places)
        yield selected(frame, selection), items, stop - start
