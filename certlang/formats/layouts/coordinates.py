"""Points as rows of coordinates, and those of a grid or of the plane in particular."""

from __future__ import annotations

import numpy as np

from certlang.families.answers.objects import Vectors
from certlang.formats.listing import row_width
from certlang.formats.rows import Rows, ambiguous, refuse_if_wide
from certlang.formats.table import Table
from certlang.runtime.errors import Malformed
from certlang.values.text import counted
from certlang.values.types import Array


def grid_points(rows: Rows) -> Array:
    marks = rows.bit_matrix()
    if marks is None and isinstance(first := len(rows) > 2 and rows.first(), list):
        marks = rows.grid() if len(first) == len(rows) else None
    if marks is not None and marks.shape == (len(rows),) * 2 and np.isin(marks, (0, 1)).all():
        rows.reading.note("read a 1 in row x and column y, from the top left, as the point (x, y)")
        rows.reading.fix_size("side", len(marks))
        return np.argwhere(marks)
    points, n = _pairs(rows), rows.reading.size("side")
    rows.require_integers(points)
    if n is not None and points.size:
        if points.min() >= 1 and points.max() == n:
            rows.reading.note(f"the coordinates are counted from 1: read 1..{n} as 0..{n - 1}")
            return points - 1
        rows.require((points >= 0) & (points < n), points, f"{{}} is outside 0..{n - 1}")
    return points


def plane_points(rows: Rows) -> Array:
    points = _pairs(rows)
    if not rows.reading.is_open and not rows.reading.has_fractions:
        rows.require_integers(points, "for coordinates off the grid, add real=True to the problem")
    return points


def _pairs(rows: Rows) -> Array:
    if isinstance(rows, Table) and rows.header.count("x") == rows.header.count("y") == 1:
        columns = [rows.header.index("x"), rows.header.index("y")]
        if "z" not in rows.header and all(len(row) == len(rows.header) for row in rows.cells()):
            if len(rows.header) > 2:
                rows.reading.note("only the columns x and y were read")
            rows.keep_columns(columns)
    return of_width(point_matrix(rows, 2), 2, rows)


def point_matrix(rows: Rows, width: int | None) -> Array:
    if not len(rows):
        return np.empty((0, width or 0), np.int64)
    if isinstance(rows, Table):
        rows.skip_count_line()
        skip_numbering(rows, width)
    if not rows.is_text and not isinstance(rows.first(), list) and width:
        flat = rows.grid()  # JSON reads one bracketed line as a flat list
        if flat.ndim == 1 and width in (1, len(flat)):
            return flat.reshape(-1, width)
    return rows.matrix("point")


def skip_numbering(table: Table, width: int | None) -> None:
    first = table.first()
    if width is not None and len(first) == width + 1:
        table.skip_index_column()
    elif width is None and len(table) > 3 and not table.header and table.has_index_column():
        message = "the first column counts the rows: it may be an index, or a coordinate"
        name = row_width(table.reading.answer)
        choice = f"give {name}={len(first) - 1} or {name}={len(first)}"
        raise ambiguous(message, choice if isinstance(name, str) else "give the columns names")


def of_width(points: Array, width: int | None, rows: Rows) -> Array:
    is_column = points.shape[1] == 1 and len(points) > 2
    if width is None:
        if is_column:
            message = "the file has one number on each line, which does not show the dimension"
            raise ambiguous(message, f"give it, as in {rows.reading.parameter('length')}=3")
        refuse_if_wide(points, rows.reading.parameter("length"))
    if width is None or points.shape[1] == width:
        return points
    if len(points) == width and points.shape[1] > 2 * width:
        return rows.by_columns(points)
    if is_column and len(points) % width == 0 and isinstance(rows.reading.answer, Vectors):
        rows.reading.note(f"read each {width} numbers as a point")  # as in Sloane's tables
        return points.reshape(-1, width)
    found = counted(points.shape[1], "coordinate")
    raise Malformed("wrong-length", f"{rows.where(0)} has {found}, but a point here has {width}")
