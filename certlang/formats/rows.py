"""The rows that a file holds, whatever its syntax, before a family gives them a meaning."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from certlang.families.answers.objects import Scheme
from certlang.formats.reading import Reading
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.errors import Malformed
from certlang.values.arrays import integer_array, word_array
from certlang.values.text import counted, show
from certlang.values.types import Array, Value
from certlang.values.unfolded import charge_walk


class Rows:
    """A list or an array of items. Cells stay as written, so that leading zeros are kept."""

    is_bare = False  # if so, no cell stood in quotes, so nothing marks one as a name
    is_text = False  # if so, each item is a line, and cells have no types

    def __init__(
        self,
        items: list[Value] | Array,
        reading: Reading,
        where: Callable[[int], str] = "row {} (counted from 0)".format,
    ) -> None:
        if isinstance(items, np.ndarray) and items.dtype.kind in "US":
            charge(100 * items.size, "reading the array")
            hold(80 * items.size + 4 * items.nbytes, "reading the array")
            is_bytes = items.dtype.kind == "S"
            items = (np.strings.decode(items, "latin-1") if is_bytes else items).tolist()
            self.is_bare = not reading.has_labels  # an array holds long numbers as text
        if isinstance(items, np.ndarray) and items.dtype.kind == "c":
            if not isinstance(reading.answer, Scheme):
                message = f"the array holds {items.dtype}, and not real numbers"
                raise Malformed("wrong-type", message)
            reserve(items.nbytes, "reading the array")
            items = np.stack((items.real, items.imag), axis=-1)
        self.items = items
        self.reading = reading
        self.where = where  # names the place of an item, for messages
        self.header: list[str] = []  # the names of the columns, in lower case
        self.key = ""  # the key of the JSON object under which the items stood

    def __len__(self) -> int:
        return len(self.items)

    def cells(self) -> list[Value]:
        """The items as nested lists."""
        if isinstance(self.items, np.ndarray):
            charge(50 * (self.items.size + len(self)), "reading the array")
            hold(40 * self.items.size + 64 * len(self), "reading the array")
            return self.items.tolist()
        return self.items

    def first(self) -> Value:
        """The first item, which shows the layout."""
        return self.items[:1].tolist()[0] if isinstance(self.items, np.ndarray) else self.items[0]

    def wrap_flat_list(self) -> None:
        """JSON reads one bracketed line as a flat list: make it the only row."""
        if not self.is_text and not isinstance(self.first(), list):
            self.items = [self.cells()]

    def words(self) -> list[str] | None:
        """The items, if each is one string."""
        if isinstance(self.items, np.ndarray) or set(map(type, self.items)) != {str}:
            return None
        return self.items

    def grid(self) -> Array:
        """The items as an exact array. A ragged row or a cell that is no number is named."""
        if isinstance(self.items, np.ndarray):
            return self.reading.array(self.items, self.where)
        if not self.is_text and (array := integer_array(self.items)) is not None:
            return array
        level, shape = self.cells(), [len(self)]

        def place(index: int) -> str:
            return self.where(index // math.prod(shape[1:]))

        while level and type(level[0]) is list:
            charge(150 * len(level), "reading rows")
            lengths = [len(part) if type(part) is list else None for part in level]
            if len(set(lengths)) > 1:
                self.refuse_stray_cells()
            shape.append(common_length(lengths, place, "entry", "entries"))
            level = list(chain.from_iterable(level))
        if len(shape) > 8:
            raise Malformed("wrong-shape", f"the lists are nested {len(shape)} deep")
        return self.reading.numbers(level, place).reshape(shape)

    def refuse_stray_cells(self) -> None:
        """Text in a ragged row is the better cause to name."""
        if self.is_text:
            self.ragged()

    def ragged(self) -> list[list[Value]]:
        """The items as lists of exact numbers, of any lengths."""
        rows = self.cells()
        for index, row in enumerate(rows):
            if type(row) is not list:
                raise Malformed("wrong-shape", f"{self.where(index)} is not a list")
        ends = np.cumsum([len(row) for row in rows])
        numbers = self.reading.numbers(
            list(chain.from_iterable(rows)),
            lambda index: self.where(int(np.searchsorted(ends, index, "right"))),
        ).tolist()
        charge(300 * len(rows), "reading rows")
        return [numbers[end - len(row) : end] for row, end in zip(rows, ends.tolist(), strict=True)]

    def matrix(self, noun: str) -> Array:
        """The grid, which must have a row of numbers for each `noun`."""
        grid = self.grid()
        if grid.ndim != 2:
            message = f"expected a row of numbers for each {noun}, but the shape is {grid.shape}"
            raise Malformed("wrong-shape", message)
        return grid

    def by_columns(self, grid: Array) -> Array:
        self.reading.note("read each column as a point")
        self.where = "column {} (counted from 0)".format
        return grid.T

    def bit_matrix(self) -> Array | None:
        """The items, if they are equally long strings of three or more zeros and ones."""
        words = self.words() or [""]
        if len(set(map(len, words))) > 1 or len(words[0]) < 3 or "".join(words).strip("01"):
            return None
        return word_array(words)

    def require(self, holds: Array, grid: Array, fault: str, hint: str | None = None) -> None:
        """Name the first cell of the grid for which `holds` is false; `fault` has a {} for it."""
        if not holds.all():
            index = np.unravel_index(holds.argmin(), holds.shape)
            message = f"{self.where(int(index[0]))}: {fault.format(show(grid[index]))}"
            raise Malformed("bad-entry", message, hint)

    def require_integers(self, grid: Array, hint: str | None = None) -> None:
        if grid.dtype == object:
            charge(60 * grid.size, "reading numbers")
            # Equal cells share one number, but arithmetic on the grid makes a copy for each.
            reserve(2 * charge_walk(grid.ravel().tolist(), "reading numbers"), "reading numbers")
            is_whole = np.array([type(entry) is int for entry in grid.flat]).reshape(grid.shape)
            self.require(is_whole, grid, "{} is not an integer", hint)

    def require_integer_lists(self, lists: list[list[Value]]) -> None:
        """The same, for what `ragged` gives."""
        for index, row in enumerate(lists):
            if set(map(type, row)) - {int}:
                message = f"{self.where(index)} holds a number that is not whole"
                raise Malformed("bad-entry", message)


def key_places(fields: dict[str, Value]) -> Callable[[int], str]:
    """Names the entries of a JSON object by their keys."""
    keys = list(fields)
    return lambda index: f"the key {show(keys[index])}"


def common_length(
    lengths: Sequence[int | None], where: Callable[[int], str], noun: str, plural: str | None = None
) -> int:
    """The length that all rows share. If they differ, the first of an unusual length is named."""
    usual = Counter(lengths).most_common(1)[0][0]
    if usual is not None and lengths.count(usual) == len(lengths):
        return usual
    odd = next(index for index, length in enumerate(lengths) if length != usual)
    found, wanted = (
        "no list" if length is None else counted(length, noun, plural)
        for length in (lengths[odd], usual)
    )
    message = f"{where(odd)} has {found}, but {where(lengths.index(usual))} has {wanted}"
    raise Malformed("ragged-row", message, "all rows must have one length")


def refuse_if_wide(grid: Array, parameter: str) -> None:
    """A few very long rows, of no stated length, are as likely to be columns."""
    count, width = grid.shape
    if count > 1 and width > 4 * count + 2:
        raise ambiguous(
            f"the {count} by {width} table may hold a point in each row, or in each column",
            f"give {parameter}={width} for rows, or {parameter}={count} for columns",
        )


def ambiguous(message: str, hint: str) -> Malformed:
    return Malformed("ambiguous-layout", message, hint)
