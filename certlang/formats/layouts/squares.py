"""Latin squares: below or beside each other, superimposed, or as an orthogonal array."""

from __future__ import annotations

import math
import re
from itertools import chain

import numpy as np

from certlang.formats import documents
from certlang.formats.layouts.labels import INFINITY, labelled
from certlang.formats.reading import Reading
from certlang.formats.rows import Rows, common_length
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.types import Array, List, Value

# A caption such as `Square 2` or `L2 =`, or a rule.
_BETWEEN = re.compile(
    r"^[ \t]*+(?:(?:latin )?square[ #]*+[0-9]*+ ?:?|[a-z]\w*+ ?[:=]|[-=_]{3,}+)[ \t]*+$",
    re.MULTILINE | re.IGNORECASE,
)
_TUPLE_TABLE = re.compile(r"(?:\s*+(?:\([^()\n]*+\)[ \t,]*+){2,}+$)++\s*+", re.MULTILINE)


def read_text(text: str, key: str | None, reading: Reading) -> Value | None:
    if key is not None:
        return None
    if _TUPLE_TABLE.fullmatch(text):  # superimposed squares: a list for each line keeps the rows
        return squares(documents.text_rows(re.sub(r"(?m)^.*\S", r"[\g<0>]", text), reading))
    bare, count = _BETWEEN.subn("", text)
    if not count:
        return None
    reading.note("passed over the captions or rules between the squares")
    return squares(documents.text_rows(bare, reading))


def read_object(fields: dict[str, Value], reading: Reading) -> Value | None:
    """An object that gives each square a name."""
    found = list(fields.values())
    if len(found) < 2 or not all(type(square) is list and square for square in found):
        return None
    if not all(type(row) is list and len(row) == len(each) for each in found for row in each):
        return None
    return squares(Rows(found, reading, lambda index: f"square {index + 1}"))


def squares(rows: Rows) -> Value:
    if not len(rows):
        return List()
    n = rows.reading.size("order")
    rows = _with_words_split(_with_long_cells_split(rows))
    first = rows.first()
    if isinstance(first, list) and first and isinstance(first[0], list):
        grid = _symbols(rows)
    else:
        found = labelled(rows, INFINITY)
        if not isinstance(found, np.ndarray):
            common_length(list(map(len, found)), rows.where, "symbol")
            found = _numbered(found)
        grid = found
    if grid.ndim == 2 and grid.size:
        grid = _unfolded(grid, n, rows)
    if grid.ndim == 3 and grid.shape[0] == grid.shape[1] != grid.shape[2]:
        rows.reading.note("read the last index as the number of the square")
        grid = grid.transpose(2, 0, 1)
    if grid.ndim != 3 or grid.shape[1] != grid.shape[2]:
        raise Malformed("wrong-shape", f"expected a list of squares, but the shape is {grid.shape}")
    return grid


def _with_long_cells_split(rows: Rows) -> Rows:
    """Cells that each spell a whole square, or that hold one symbol of every square."""
    first = rows.first()
    if not rows.is_text or len(first[0]) < 2:
        return rows
    cells = list(chain.from_iterable(rows.cells()))
    size, n = len(cells[0]), len(rows)
    if set(map(len, cells)) != {size}:
        return rows
    charge(100 * size * len(cells), "reading the squares")
    order = math.isqrt(size)
    if order > 2 and order * order == size and len(set(cells[0])) == order and len(cells) < order:
        rows.reading.note("read each word as one square")
        found = [[list(cell[at : at + order]) for at in range(0, size, order)] for cell in cells]
    elif set(map(len, rows.cells())) == {n} and _are_superimposed(cells, n):
        rows.reading.note("read each cell as one symbol of every square")
        found = [[[cell[i] for cell in row] for row in rows.cells()] for i in range(size)]
    else:
        return rows
    return Rows(found, rows.reading, lambda index: f"square {index + 1}")


def _are_superimposed(cells: list[str], n: int) -> bool:
    places = zip(*cells, strict=True)
    return len(set(cells)) > 2 * n and all(len(set(symbols)) == n for symbols in places)


def _with_words_split(rows: Rows) -> Rows:
    """Rows such as `abcd dcba`, or "0123" in JSON, with a cell for each character."""
    first = rows.first()
    if not (isinstance(first, list) and first and all(type(cell) is str for cell in first)):
        return rows
    size = len(first[0])
    if size < 2 or any(len(cell) != size or len(set(cell)) != size for cell in first):
        return rows
    cells = rows.cells()
    if rows.is_text and len(first) > 1 and (size == 2 or len(rows) != size):
        return rows
    if not all(type(row) is list and set(map(type, row)) == {str} for row in cells):
        return rows
    if not rows.is_text:
        return Rows([[list(word) for word in row] for row in cells], rows.reading, rows.where)
    return Rows([list("".join(row)) for row in cells], rows.reading, rows.where)


def _symbols(rows: Rows) -> Array:
    """A list of squares as an array."""
    try:
        grid = rows.grid()
    except Malformed as error:
        if error.code != "not-a-number":
            raise
        found = labelled(rows)  # the shape is right, so each label here is a row
        flat = _numbered([list(chain.from_iterable(square)) for square in found])
        return flat.reshape(len(found), len(found[0]), -1)
    rows.require_integers(grid)
    return grid


def _numbered(rows: list[list[Value]]) -> Array:
    numbers: dict[Value, int] = {}
    return np.array([[numbers.setdefault(x, len(numbers)) for x in row] for row in rows], np.int64)


def _unfolded(grid: Array, n: int | None, rows: Rows) -> Array:
    """Squares that stand below or beside each other, or one on each line."""
    height, width = grid.shape
    if (found := _from_array(grid if height > width else grid.T)) is not None:
        rows.reading.note("read an orthogonal array: a row, a column and each square's symbol")
        return found
    if n is None:
        n = len(np.unique(grid))
        n = n if n in (height, width) or n * n == width else min(height, width)
    if width == n and height % n == 0:
        return grid.reshape(-1, n, n)
    if height == n and width % n == 0:
        rows.reading.note(f"read {width // n} squares side by side")
        return grid.reshape(n, -1, n).transpose(1, 0, 2)
    if math.isqrt(width) == n and width == n * n:
        rows.reading.note("read each row as one square")
        return grid.reshape(-1, n, n)
    message = f"{height} rows of {width} symbols are not a whole number of squares of order {n}"
    raise Malformed("wrong-shape", message, "put the squares below or beside each other")


def _from_array(runs: Array) -> Array | None:
    """Rows whose first two entries take every pair of symbols. No Latin square has x, x."""
    n = math.isqrt(len(runs))
    if n < 2 or n * n != len(runs) or runs.shape[1] < 3 or runs.dtype == object:
        return None
    charge(100 * runs.size, "reading the squares")
    runs = runs[np.lexsort((runs[:, 1], runs[:, 0]))]
    symbols = runs[:n, 1]
    pairs = np.column_stack([np.repeat(symbols, n), np.tile(symbols, n)])
    if len(np.unique(symbols)) < n or (runs[:, :2] != pairs).any():
        return None
    return runs[:, 2:].T.reshape(-1, n, n)
