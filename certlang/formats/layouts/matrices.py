"""Matrices of signs, and permutations."""

from __future__ import annotations

import re

import numpy as np

from certlang.formats.layouts.integers import flat_cells
from certlang.formats.rows import Rows, common_length
from certlang.formats.table import Table
from certlang.runtime.budget import charge
from certlang.values.types import Array

_SIGNS = re.compile(r"[-+]+")


def sign_matrix(rows: Rows) -> Array:
    """Rows of 1 and -1, of + and -, or of bits."""
    if not len(rows):
        return np.empty((0, 0), np.int64)
    if isinstance(rows, Table):
        rows.skip_count_line()
        if len(rows.first()) == len(rows) + 1:
            rows.skip_index_column()
    if (signs := _from_symbols(rows)) is not None:
        return signs
    marks = rows.bit_matrix()
    matrix = rows.matrix("row") if marks is None else marks
    if (matrix == 0).any() and ((matrix == 0) | (matrix == 1)).all():
        rows.reading.note("read the bits 0 and 1 as the signs +1 and -1")
        return 1 - 2 * matrix
    rows.require((matrix == 1) | (matrix == -1), matrix, "{} is not a sign")
    return matrix


def _from_symbols(rows: Rows) -> Array | None:
    """Rows in which a sign is + or -. Beside a lone -, a 1 is + too."""
    if isinstance(rows.items, np.ndarray):
        return None
    if rows.is_text and not re.search(r"[-+](?![0-9.])", "\n".join(rows.items)):
        return None
    lines = rows.words() or rows.cells()
    if not all(isinstance(line, (str, list)) for line in lines):
        return None
    charge(100 * sum(map(len, lines)), "reading the signs")
    words = [
        line if isinstance(line, str) else "".join("+" if x == "1" else str(x) for x in line)
        for line in lines
    ]
    if not all(map(_SIGNS.fullmatch, words)):
        return None
    common_length(list(map(len, words)), rows.where, "sign")
    codes = np.frombuffer("".join(words).encode(), np.uint8).reshape(len(words), -1)
    return np.where(codes == ord("+"), 1, -1)


def permutation(rows: Rows) -> Array:
    """The images, counted from 0 or from 1; or a matrix with a 1 in each row."""
    if not len(rows):
        return np.empty(0, np.int64)
    marks = rows.bit_matrix()
    if marks is None and isinstance(first := rows.first(), list) and len(first) == len(rows) > 2:
        marks = rows.matrix("row")
    if marks is not None:
        rows.require((marks == 0) | (marks == 1), marks, "{} is not a bit")
        ones = marks.sum(axis=1)
        rows.require(ones == 1, ones, "the row has {} ones, and a permutation matrix has one")
        rows.reading.note("read the column of the 1 in row i as the image of i")
        return marks.argmax(axis=1)
    if isinstance(rows, Table):
        rows.ragged()  # names the line of a cell that is no number
        rows = Rows(flat_cells(rows), rows.reading, "entry {} (counted from 0)".format)
    images = rows.grid()
    rows.require_integers(images)
    if images.ndim == 1 and images.min() == 1 and images.max() == len(images):
        rows.reading.note(f"the images are counted from 1: read 1..{len(images)} as from 0")
        return images - 1
    return images
