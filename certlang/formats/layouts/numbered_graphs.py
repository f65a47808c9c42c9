"""A graph on 0..n-1: in any layout of a graph, as a triangle of its matrix, or as one word."""

from __future__ import annotations

import numpy as np

from certlang.formats.layouts import graphs
from certlang.formats.layouts.plain import one_word
from certlang.formats.reading import Reading
from certlang.formats.rows import Rows, ambiguous
from certlang.runtime.budget import charge, reserve
from certlang.runtime.errors import Malformed
from certlang.values.text import counted, show
from certlang.values.types import Array, Value

_WHAT = "reading the graph"


def read_text(text: str, key: str | None, reading: Reading) -> Value | None:
    return _matrix(graphs.read_text(text, key, reading), reading)


def read_object(fields: dict[str, Value], reading: Reading) -> Value | None:
    return _matrix(graphs.read_object(fields, reading), reading)


def graph(rows: Rows) -> Value:
    bits = _bit_rows(rows)
    lengths = [len(row) for row in bits or ()]
    is_square = set(lengths) == {len(lengths)} != {1}
    if not bits or (is_square and len(bits) > 2) or (lengths == [2] and rows.words() is None):
        return _matrix(graphs.edges(rows), rows.reading)
    if is_square:
        return bits
    steps = list(range(1, len(bits) + 1))
    if len(bits) > 1 and lengths in (steps, steps[::-1]):
        return _from_triangle(bits, lengths == steps, rows.reading)
    return one_word(Rows(bits, rows.reading, rows.where))


def _bit_rows(rows: Rows) -> list[str] | None:
    """The rows as words, if every cell is made of bits."""
    if not len(rows) or (isinstance(rows.items, np.ndarray) and rows.items.ndim == 2):
        return None
    lines = [line if isinstance(line, list) else [line] for line in rows.cells()]
    charge(100 * sum(map(len, lines)), _WHAT)
    if all(len(line) == 2 for line in lines) and any(len(str(x)) > 1 for y in lines for x in y):
        return None  # edges between 1, 10 and 11
    words = ["".join(map(str, line)) for line in lines]
    return None if "".join(words).strip("01") else words


def _from_triangle(bits: list[str], is_lower: bool, reading: Reading) -> Array:
    count, order = len(bits), reading.size("order")
    may_have_diagonal = all(row[-1 if is_lower else 0] == "0" for row in bits)
    if order is None and may_have_diagonal:
        message = f"the triangle of {count} rows may include the diagonal, or not"
        raise ambiguous(message, f"give the number of vertices, which is {count} or {count + 1}")
    gap = 0 if order == count and may_have_diagonal else 1
    reserve(16 * count**2, _WHAT)
    matrix = np.zeros((count + gap, count + gap), np.int64)
    lower = np.tri(count + gap, k=-gap, dtype=bool)
    matrix[lower if is_lower else lower.T] = np.frombuffer("".join(bits).encode(), np.uint8) & 1
    reading.note(f"read the {'lower' if is_lower else 'upper'} triangle of an adjacency matrix")
    return matrix | matrix.T


def _matrix(pairs: Value | None, reading: Reading) -> Array | None:
    """The adjacency matrix of these edges, whose vertices are numbered in order."""
    if pairs is None:
        return None
    charge(400 * len(pairs), _WHAT)
    edges = pairs.tolist() if isinstance(pairs, np.ndarray) else pairs
    labels = {end for edge in edges for end in edge}
    wanted, stated = reading.size("order"), reading.vertices
    if stated is not None and wanted not in (None, stated):
        message = f"the graph has {counted(stated, 'vertex', 'vertices')}, not {wanted}"
        raise Malformed("wrong-length", message)
    order = stated or wanted or len(labels)
    if len(labels) > order:
        message = f"the edges join {counted(len(labels), 'vertex', 'vertices')}, not {order}"
        raise Malformed("wrong-length", message)
    reserve(16 * order**2, _WHAT)
    charge(2 * order**2, _WHAT)
    number = _numbers(labels, order, reading)
    matrix = np.zeros((order, order), np.int64)
    for u, v in edges:
        if u == v:
            raise Malformed("bad-entry", f"the graph has a loop at {show(u)}")
        matrix[number[u], number[v]] = matrix[number[v], number[u]] = 1
    reading.fix_size("order", order)
    return matrix


def _numbers(labels: set[Value], order: int, reading: Reading) -> dict[Value, int]:
    if all(type(label) is str and label.isdecimal() and len(label) < 19 for label in labels):
        values = {label: int(label) for label in labels}  # the keys of a JSON object
    else:
        values = {label: label for label in labels}
    if len(set(values.values())) == len(labels) and set(map(type, values.values())) <= {int}:
        for first in (0, 1):
            if all(first <= value < order + first for value in values.values()):
                if first:
                    reading.note(f"the vertices are counted from 1: read 1..{order} as from 0")
                return {label: value - first for label, value in values.items()}
    message = f"the vertices must be numbered from 0 or from 1, with {order} of them in all"
    raise Malformed("bad-entry", message, "give the number of vertices if some have no edge")
