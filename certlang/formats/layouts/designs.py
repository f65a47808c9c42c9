"""The blocks of a covering: rows of labels, words, or an incidence matrix."""

from __future__ import annotations

import re
from itertools import chain

import numpy as np

from certlang.formats.layouts.labels import INFINITY, labelled
from certlang.formats.rows import Rows, ambiguous, common_length
from certlang.formats.table import Table
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.types import Array, List, Value


def blocks(rows: Rows) -> Value:
    if not len(rows):
        return List()
    if isinstance(rows, Table):
        rows.skip_count_line()
        _skip_parameters(rows)
        _skip_numbering(rows)
    is_wide = rows.reading.size("strength") != 1  # or else a block may well be one label
    if is_wide and (marks := rows.bit_matrix()) is not None:
        return _from_incidence(marks, rows)
    if is_wide:
        rows = _with_words_split(rows)
    rows.wrap_flat_list()
    found = labelled(rows, INFINITY)
    if isinstance(found, np.ndarray) and found.ndim != 2:
        raise Malformed(
            "wrong-shape", f"expected a row for each block, not the shape {found.shape}"
        )
    if isinstance(found, np.ndarray) and found.size and _is_incidence(found):
        return _from_incidence(found, rows)
    sizes, k = list(map(len, found)), rows.reading.size("size")
    if k is not None and max(sizes) > k:
        index = next(i for i, size in enumerate(sizes) if size > k)
        message = f"{rows.where(index)} has {sizes[index]} points, but a block has at most {k}"
        raise Malformed("ragged-row", message)
    if k is None and rows.is_text:  # a stray number must not raise k
        common_length(sizes, rows.where, "point")
    return found


def _skip_parameters(table: Table) -> None:
    """A first line `v k t`, perhaps with the number of blocks, above blocks in rising order."""
    first, t = table.first(), table.reading.size("strength")
    if table.header or len(table) < 4 or first[2:] not in ([str(t)], [str(t), str(len(table) - 1)]):
        return
    rest = table.cells()[1:]
    sizes = [str(len(set(chain.from_iterable(rest)))), str(max(map(len, rest)))]
    if first[:2] != sizes:
        return
    if any(row != sorted(row, key=lambda label: (len(label), label)) for row in rest):
        message = f"{table.where(0)} may be a block, or may give v, k and t"
        raise ambiguous(message, "put # before a line of parameters; or move the block down")
    table.reading.note(f"{table.where(0)} was taken as v, k and t")
    table.skip(1)


def _skip_numbering(table: Table) -> None:
    """The first points of a cyclic design count up too, but are points, and new to their block."""
    if table.header or not table.has_index_column():
        return
    k, rows = table.reading.size("size"), table.cells()
    points = {cell for row in rows for cell in row[1:]}
    stands_out = any(row[0] in row[1:] for row in rows) or len(rows) > len(points) + 1
    if k is not None and all(len(row) == k + 1 for row in rows):
        table.skip_index_column()
    elif k is None and stands_out:
        message = "the first column counts the rows: it may be an index, or hold points"
        raise ambiguous(message, "give the size of a block in the problem")


def _with_words_split(rows: Rows) -> Rows:
    """Blocks such as `124` or `01-02-04`, with a cell for each label."""
    words, where = rows.words(), rows.where
    if words is None and rows.is_text and len(rows) == 1:
        words, where = rows.first(), lambda index: f"{rows.where(0)}, word {index + 1}"
    if not words:
        return rows
    if len(rows) == 1 and (min(map(len, words)) < 3 or rows.reading.size("size") == len(words)):
        return rows  # one block
    charge(200 * sum(map(len, words)), "reading the blocks")
    if all(re.fullmatch(r"[0-9]++(?:-[0-9]++)++", word) for word in words):
        return Rows([word.split("-") for word in words], rows.reading, where)
    if not all(word.isalnum() and len(set(word)) == len(word) > 1 for word in words):
        return rows
    rows.reading.note("read each word as a block, and each character as a point")
    return Rows(list(map(list, words)), rows.reading, where)


def _from_incidence(matrix: Array, rows: Rows) -> Value:
    """The blocks are the rows or the columns: whichever fit v and k, or else have one size."""
    v, k = rows.reading.size("points"), rows.reading.size("size")

    def fit(blocks: Array) -> tuple[bool, ...]:
        sizes = blocks.sum(axis=1)
        return blocks.shape[1] == v, bool(sizes.max() <= (k or 0)), bool(np.ptp(sizes) == 0)

    if fit(matrix) == fit(matrix.T) and len(matrix) != matrix.shape[1] and v is None:
        message = "the incidence matrix may have a row for each block, or for each point"
        raise ambiguous(message, "give the number of points, as v=...")
    side, matrix = ("column", matrix.T) if fit(matrix.T) > fit(matrix) else ("row", matrix)
    rows.reading.note(f"read an incidence matrix, with a {side} for each block")
    rows.reading.fix_size("points", matrix.shape[1])
    return [np.flatnonzero(row).tolist() for row in matrix]


def _is_incidence(matrix: Array) -> bool:
    return matrix.shape[1] > 2 and matrix.min() == 0 and matrix.max() == 1
