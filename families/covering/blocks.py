"""Listed blocks, and how they are read."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from certlang.families.labels import labelled
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.form import BLOCK_ROWS, Form, Kind
from certlang.values.points import Points
from certlang.values.text import show
from certlang.values.types import Array, Set, Value, is_set

_WHAT = "reading the blocks"


class Blocks(Form):
    """Sorted rows of places in `labels`, the short ones padded with their count. Rows may repeat.

    `maps` are functions that were used to make the blocks, and may be symmetries of them.
    """

    kind = "a list of blocks"
    member_kind = Kind.BLOCKS

    def __init__(self, array: Array, labels: Array, maps: tuple[Value, ...] = ()) -> None:
        self.array = array
        self.labels = labels
        self.maps = maps

    def size(self) -> int:
        return len(self.array)

    def named(self, points: Value) -> tuple[Value, ...]:
        return tuple(self.labels.item(point) for point in points if point < len(self.labels))

    def __iter__(self) -> Iterator[Value]:
        charge(300 * self.array.size, _WHAT)
        return (Set(self.named(row)) for row in self.array.tolist())

    def parts(self) -> Iterator[Any]:
        """Arrays, or lists if the sizes differ, of the labels if they are integers, else places."""
        count = len(self.labels)
        names = np.arange(count) if self.labels.dtype == object else self.labels
        ragged = self.array.size and self.array[:, -1].max() == count
        for start in range(0, len(self.array), BLOCK_ROWS):
            part = self.array[start : start + BLOCK_ROWS]
            yield [names[row[row < count]].tolist() for row in part] if ragged else names[part]

    def expand(self) -> Points:
        return Points(arrays.distinct_rows(self.array))


def read_blocks(value: Value) -> Blocks:
    """A list counts a block each time. A set counts it once, in whatever order it is written."""
    read = labelled(value, "a block")
    numbers, sizes, labels = read
    width = int(sizes.max(initial=0))
    charge(20_000 + 12 * len(sizes) * width, _WHAT)
    hold(18 * len(sizes) * width, _WHAT)
    if len(numbers) == len(sizes) * width:
        array = numbers.reshape(len(sizes), width)
    else:
        array = np.full((len(sizes), width), len(labels))
        array[np.arange(width) < sizes[:, None]] = numbers
    if (array[:, 1:] <= array[:, :-1]).any():
        array = np.sort(array, axis=1)
        twice = np.argwhere((array[:, 1:] == array[:, :-1]) & (array[:, 1:] < len(labels)))
        if len(twice):
            label = labels.item(array[tuple(twice[0])])
            message = f"the block {show(read.group(twice[0, 0]))} holds {show(label)} twice"
            raise Malformed("repeat-in-block", message, "list each point of a block once")
    maps = getattr(value, "maps", ())
    blocks = Blocks(arrays.distinct_rows(array) if is_set(value) else array, labels, maps)
    blocks.name = getattr(value, "name", None)
    return blocks
