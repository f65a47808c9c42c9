"""Objects that the requirements of a family file see as a matrix or as a list."""

from __future__ import annotations

from types import ModuleType

import numpy as np

from certlang.families.answers.objects import Graph, Object
from certlang.families.answers.structures import (
    Items,
    Number,
    Sign,
    Word,
    first_repeat,
    require_order,
)
from certlang.problems.answer_type import WHAT, Reading, Size, Type, items_of, phrase
from certlang.runtime.budget import charge, hold
from certlang.values.arrays import integer_array
from certlang.values.packed import as_array
from certlang.values.text import show
from certlang.values.types import Array, List, Set, Value, Vec, is_set

_BIT = Number("integer", low=0, high=1)


def _rows(matrix: Array) -> List:
    charge(30 * matrix.size + 300 * len(matrix), WHAT)
    hold(16 * matrix.size + 100 * len(matrix), WHAT)
    return List(map(Vec, matrix.tolist()))


def _codes(words: list[str]) -> Array:
    return np.frombuffer("".join(words).encode(), np.uint8)


class SignMatrix(Object):
    """A matrix of 1 and -1. A row may be a word of + and -."""

    sizes = ("rows", "columns")
    keys = ("matrix", "rows", "signs")
    is_ordered = True

    def __init__(self, rows: Size, columns: Size) -> None:
        self.rows, self.columns = rows, columns

    def spelled_with(self, types: ModuleType) -> Type:
        return Items(Items(Sign(), self.columns), self.rows)

    def conform(self, value: Value, reading: Reading) -> Value:
        return _rows(self.matrix(value, reading))

    def matrix(self, value: Value, reading: Reading) -> Array:
        require_order(value, self, reading)
        signs = None if reading.strict else _integer_matrix(value)
        is_whole = signs is not None and signs.shape == (self.rows, self.columns)
        if signs is not None and is_whole and (np.abs(signs) == 1).all():
            return signs
        rows = items_of(value, self, reading, self.rows)
        word, row = Word("+-", self.columns), Items(Sign(), self.columns)
        kinds = [word if reading.strict or isinstance(each, str) else row for each in rows]
        rows = reading.each(kinds, rows)
        hold(self.rows * self.columns, WHAT)
        return np.array(list(map(_signs, rows)), np.int8).reshape(self.rows, self.columns)

    def describe(self, plural: bool = False) -> str:
        rows = f" of {self.rows} rows, each a list of {self.columns} signs or a word of + and -"
        return phrase("list", plural, rows)


def _signs(row: Value) -> Value:
    charge(2000, WHAT)
    return np.where(_codes([row]) == ord("+"), 1, -1) if isinstance(row, str) else row


def array_of_lists(value: Value) -> tuple[Array, int] | None:
    """What `as_array` gives, unless some member of the value is or holds a set."""
    found = as_array(value)
    return None if found is None or _holds_set(value.layout) else found


def _holds_set(layout: Value) -> bool:
    return type(layout) is tuple and (layout[0] is Set or any(map(_holds_set, set(layout[1]))))


def _integer_matrix(value: Value) -> Array | None:
    """A short cut past the reading of each entry, for what is plainly a matrix of integers."""
    matrix = integer_array(value) if type(value) is list and not any(map(is_set, value)) else value
    if (packed := array_of_lists(value)) is not None and packed[1] == 1:
        matrix = packed[0]
    if not isinstance(matrix, np.ndarray) or matrix.dtype.kind != "i" or matrix.ndim != 2:
        return None
    charge(3 * matrix.size, WHAT)
    return matrix


class NumberedGraph(Graph):
    """A simple graph on 0..order-1, which the requirements see as its adjacency matrix.

    It may be given as that matrix, as its edges, or as a word with a bit for each pair i < j.
    """

    sizes = ("order",)
    is_ordered = True

    def __init__(self, order: Size) -> None:
        self.order = order

    def spelled_with(self, types: ModuleType) -> Type:
        return Items(Items(_BIT, self.order), self.order)

    @property
    def word(self) -> Word:
        return Word("01", self.order * (self.order - 1) // 2)

    def conform(self, value: Value, reading: Reading) -> Value:
        return _rows(self.matrix(value, reading))

    def matrix(self, value: Value, reading: Reading) -> Array:
        hold(self.order**2, WHAT)
        charge(10 * self.order**2, WHAT)
        matrix = np.zeros((self.order, self.order), np.int8)
        is_word = reading.strict or isinstance(value, str) or type(value) is int
        items = [] if is_word else items_of(value, self, reading)
        if is_word or (items and all(map(_is_bit, items))):
            bits = _codes([self.word.conform(value, reading)]) - ord("0")
            matrix[~np.tri(self.order, dtype=bool)] = bits
        elif self._is_matrix(value, items):
            return self._symmetric(value, items, reading)
        else:
            for u, v in self._edges(items, reading):
                matrix[u, v] = 1
        return matrix | matrix.T

    def _is_matrix(self, value: Value, items: Value) -> bool:
        """Of order 2, a matrix looks like two edges. Where both can be, they are one graph."""
        if is_set(value) or len(items) != self.order or not self.order:
            return False
        first = items[0]
        return isinstance(first, (str, list, tuple)) and len(first) == self.order

    def _symmetric(self, value: Value, items: Value, reading: Reading) -> Array:
        matrix = _integer_matrix(value)
        if matrix is None or matrix.shape[1] != self.order or (matrix >> 1).any():
            words = reading.each([Word("01", self.order)], items)
            matrix = _codes(words).reshape(self.order, self.order).astype(np.int8) - ord("0")
        for i, j in np.argwhere((matrix != matrix.T) | np.diag(matrix.diagonal() != 0))[
            :1
        ].tolist():
            fault = "a loop" if i == j else f"an entry that differs from that at [{j}][{i}]"
            raise reading.mismatch(
                "wrong-shape", "an adjacency matrix", f"has at [{i}][{j}] {fault}"
            )
        return matrix

    def _edges(self, items: Value, reading: Reading) -> List:
        vertex = Number("integer", low=0, high=self.order - 1)
        edges = reading.each([Items(vertex, 2, takes_set="always")], items)
        for loop in (edge for edge in edges if edge[0] == edge[1]):
            raise reading.mismatch("out-of-range", "a simple graph", f"has the loop {show(loop)}")
        charge(600 * len(edges), WHAT)
        arcs = set(map(tuple, edges))
        mirrored = {(v, u) for u, v in arcs}
        if len(arcs) < len(edges) or not (arcs == mirrored or arcs.isdisjoint(mirrored)):
            raise first_repeat([tuple(sorted(edge)) for edge in edges], reading)
        return edges

    def describe(self, plural: bool = False) -> str:
        ways = "its adjacency matrix, its edges (i, j), or one word with a bit for each pair i < j"
        vertices = f" on the vertices 0 to {self.order - 1}"
        return phrase("graph", plural, f"{vertices}, given as {ways} in lexicographic order")

    def describe_certified(self) -> str:
        return self.describe()


def _is_bit(item: Value) -> bool:
    return type(item) is int or (isinstance(item, str) and len(item) == 1)


class Permutation(Object):
    """The images of 0..length-1, as a list."""

    sizes = ("length",)
    keys = ("permutation", "order", "array")
    is_ordered = True

    def __init__(self, length: Size) -> None:
        self.length = length

    def spelled_with(self, types: ModuleType) -> Type:
        high = self.length - 1 if isinstance(self.length, int) else None
        return Items(Number("integer", low=0, high=high), self.length, takes_set="never")

    def conform(self, value: Value, reading: Reading) -> Value:
        images = super().conform(value, reading)
        if len(set(images)) < len(images):
            raise first_repeat(images, reading)
        return images

    def describe(self, plural: bool = False) -> str:
        return phrase("list", plural, f" of the integers from 0 to {self.length - 1}, each once")
