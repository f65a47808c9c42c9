"""Sets of integers: listed in any way, or marked by bits."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from certlang.formats.rows import Rows, ambiguous
from certlang.formats.table import Table
from certlang.runtime.errors import Malformed
from certlang.values.types import Array


def integers(rows: Rows) -> Array:
    """A set of integers, parted in any way. The equation holds for a shifted set too."""
    n, marks = rows.reading.size("greatest"), rows.bit_matrix() if len(rows) == 1 else None
    is_open = rows.reading.is_left_open("greatest")
    if marks is not None and (marks.size == n or (is_open and marks.size > 9)):
        rows.reading.note("read the bits as marking which of 1, 2, 3, ... are in the set")
        return np.flatnonzero(marks) + 1
    found = _integers(rows)
    if is_open and found.size and found.min() == 0 and found.max() < 1 << 62:
        rows.reading.note("the integers are counted from 0: added 1 to each")
        return found + 1
    return found


def flat_cells(table: Table, may_wrap: bool = False) -> list[str]:
    """The cells of one list. Only a set may fill several rows and columns: a list has an order."""
    if table.thousands is not None:
        message = f"{table.thousands} may be one number, or several"
        raise ambiguous(message, "write nothing between thousands, or a space after each comma")
    _skip_count(table)
    lines = table.cells()
    if len(lines) > 1 and {len(line) for line in lines} == {2} and table.has_index_column():
        if may_wrap:
            message = "the first column counts the lines: it may be an index, or part of the set"
            raise ambiguous(message, "remove it, or put one number on each line")
        if table.separator != "," or table.header:
            table.skip_index_column()
            lines = table.cells()
    cells = [cell for line in lines for cell in line]
    # Two columns out of order may be an index and its values, and brackets close each list.
    is_table = table.has_brackets or ({len(line) for line in lines} == {2} and not _rises(cells))
    if (is_table or not may_wrap) and 1 < len(lines) < len(cells):
        message = f"the {len(lines):,} lines hold several cells each, so they are not one list"
        raise ambiguous(message, "use one row or one column, with a point in decimals")
    return cells


def _rises(cells: list[str]) -> bool:
    if not all(cell.removeprefix("-").isdecimal() and len(cell) < 100 for cell in cells):
        return False
    return all(a < b for a, b in pairwise(map(int, cells)))


def _skip_count(table: Table) -> None:
    """A first line may give the number of entries. Among lines of one entry, it may be one too."""
    first = table.first()
    if table.header or len(table) < 2 or len(first) > 1 or not first[0].isdecimal():
        return
    if len(first[0]) > 18 or not len(table) - 1 <= int(first[0]) <= sum(map(len, table.items)):
        return
    rest = [cell for line in table.cells()[1:] for cell in line]
    if len(rest) != int(first[0]) or len(rest) < 3:
        return
    if len(rest) >= len(table):
        table.reading.note(f"{table.where(0)} was taken as the number of entries that follow")
        table.skip(1)
    elif (_rises(rest) and not _rises(first + rest)) or all("." in cell for cell in rest):
        message = f"{table.where(0)} may count the numbers that follow, or be one of them"
        raise ambiguous(message, "put # before a count, or write all the numbers on one line")


def _integers(rows: Rows) -> Array:
    if isinstance(rows, Table):
        _skip_count(rows)
    if isinstance(rows, Table) and (len(rows.first()) > 1 or rows.separator == ","):
        flat_cells(rows, may_wrap=True)
        lines = rows.ragged()
        rows.require_integer_lists(lines)
        return Rows([number for line in lines for number in line], rows.reading).grid()
    grid = rows.grid()
    rows.require_integers(grid)
    if sum(length > 1 for length in grid.shape) > 1:
        message = f"expected a list of integers, but the shape is {grid.shape}"
        raise Malformed("wrong-shape", message)
    return grid.reshape(-1)
