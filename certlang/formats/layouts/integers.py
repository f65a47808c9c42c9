"""Sets of integers: listed in any way, or marked by bits."""

from __future__ import annotations

import numpy as np

from certlang.formats.rows import Rows, ambiguous
from certlang.runtime.errors import Malformed
from certlang.values.types import Array


def integers(rows: Rows) -> Array:
    """A set of integers, parted in any way. The equation holds for a shifted set too."""
    n, marks = rows.reading.given("n"), rows.bit_matrix() if len(rows) == 1 else None
    is_open = "n" not in rows.reading.params
    if marks is not None and (marks.size == n or (is_open and marks.size > 9)):
        rows.reading.note("read the bits as marking which of 1, 2, 3, ... are in the set")
        return np.flatnonzero(marks) + 1
    found = _integers(rows)
    if is_open and found.size and found.min() == 0 and found.max() < 1 << 62:
        rows.reading.note("the integers are counted from 0: added 1 to each")
        return found + 1
    may_count = rows.is_text and len(found) > 5 and found[1] < found[0] == len(found) - 1
    if may_count and (np.diff(found[1:]) > 0).all():
        message = f"{rows.where(0)} may count the integers that follow, or be one of them"
        raise ambiguous(message, "put # before a count, or sort the integers")
    return found


def _integers(rows: Rows) -> Array:
    if rows.is_text and len(rows.first()) > 1:
        lines = rows.ragged()
        is_indexed = all(len(line) == 2 and line[0] == i for i, line in enumerate(lines, 1))
        if len(lines) > 2 and is_indexed:
            message = "the first column counts the lines: it may be an index, or part of the set"
            raise ambiguous(message, "remove it, or put one number on each line")
        rows.require_integer_lists(lines)
        return Rows([number for line in lines for number in line], rows.reading).grid()
    grid = rows.grid()
    rows.require_integers(grid)
    if sum(length > 1 for length in grid.shape) > 1:
        message = f"expected a list of integers, but the shape is {grid.shape}"
        raise Malformed("wrong-shape", message)
    return grid.reshape(-1)
