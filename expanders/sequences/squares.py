"""Lists of labelled squares, and their Kronecker products."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from math import prod

import numpy as np

from certlang.algebra.modular import dtype_below
from certlang.runtime.budget import charge, hold
from certlang.runtime.costs import power_steps
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.form import Form, Kind
from certlang.values.labels import characters, label_keys
from certlang.values.points import Points, as_points
from certlang.values.text import counted, show
from certlang.values.types import (
    STEPS_PER_MEMBER,
    Array,
    Value,
    Vec,
    is_set,
    kind_of,
    members,
    order_key,
)

_READING = "reading the squares"


class Squares(Form):
    """Squares of one order. `array[i]` numbers the labels of square i from 0, in sorted order.

    `labels[i]` lists those labels. If it is None, they are the numbers themselves, all below the
    order.
    """

    kind = "a list of squares"
    member_kind = Kind.TABLES

    def __init__(self, array: Array, labels: Sequence[Sequence[Value]] | None = None) -> None:
        self.array = array
        self.labels = labels
        self.order: int = array.shape[1]

    def size(self) -> int:
        return len(self.array)

    def listed(self) -> Squares:
        return self

    def first(self, count: int) -> Squares:
        if count == self.size():
            return self
        kept = Squares(self.array[:count], self.labels and self.labels[:count])
        kept.name = self.name
        return kept

    def radix(self, square: int) -> int:
        """The order, or the number of labels of this square if it has more."""
        return self.order if self.labels is None else max(self.order, len(self.labels[square]))

    def label(self, square: int, row: int, column: int) -> Value:
        number = int(self.array[square, row, column])
        return number if self.labels is None else self.labels[square][number]

    def expand(self) -> Points:
        return as_points(self.array)


class SquareProduct(Form):
    """Square i holds the labels of the factors' squares i, read as the digits of a numeral.

    Its rows and columns are numbered in the same way, the first factor most significant.
    """

    kind = "a Kronecker product of squares"
    member_kind = Kind.TABLES

    def __init__(self, factors: Sequence[Squares]) -> None:
        count = min(factor.size() for factor in factors)
        kept = {factor: factor.first(count) for factor in factors}
        self.factors = tuple(kept[factor] for factor in factors)
        bits = sum(factor.order.bit_length() for factor in factors)
        charge(len(factors) * (200 + bits // 30) + power_steps(bits), _READING)
        self.order: int = prod(factor.order for factor in factors)

    def size(self) -> int:
        return self.factors[0].size()

    def label(self, square: int, row: int, column: int) -> int:
        number, place = 0, 1
        for factor in reversed(self.factors):
            (row, i), (column, j) = divmod(row, factor.order), divmod(column, factor.order)
            number += place * int(factor.array[square, i, j])
            place *= factor.radix(square)
        return number

    def square(self, index: int) -> Array:
        charge(4 * self.order**2 + 20_000 * len(self.factors), "listing a product of squares")
        hold(8 * self.order**2, "listing a product of squares")
        dtype = dtype_below(prod(factor.radix(index) for factor in self.factors))
        square = np.zeros((1, 1), dtype)
        for factor in self.factors:
            cells = square[:, None, :, None] * factor.radix(index) + factor.array[index][:, None]
            square = cells.reshape(len(square) * factor.order, -1)
        return square

    def listed(self) -> Squares:
        hold(8 * self.size() * self.order**2, "listing a product of squares")
        squares = [self.square(index) for index in range(self.size())]
        return _numbered(np.array(squares)) if squares else no_squares()

    def expand(self) -> Points:
        return self.listed().expand()

    def __iter__(self) -> Iterator[Value]:
        for index in range(self.size()):
            charge(STEPS_PER_MEMBER // 2 * self.order**2, "listing a product of squares")
            yield Vec(map(Vec, self.square(index).tolist()))


def no_squares() -> Squares:
    return Squares(np.zeros((0, 0, 0), np.int64))


def read_squares(value: Value, order: int | None = None) -> Squares:
    """Squares of this order, or of the order of the first. Only their shape is checked."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        array: Array | None = arrays.exact_array(value)
    else:
        array = arrays.integer_array(value)
    is_cube = array is not None and array.ndim == 3 and array.shape[1] == array.shape[2]
    if array is not None and is_cube and array.size and order in (None, array.shape[1]):
        return _numbered(array)
    squares = _read_labels(members(value, "a list of squares"), order)
    squares.name = getattr(value, "name", None)
    return squares


def _numbered(array: Array) -> Squares:
    charge(array.size, _READING)
    if array.dtype != object and array.min() >= 0 and array.max() < array.shape[1]:
        return Squares(array)
    charge(15_000 * len(array) + (60 if array.dtype != object else 3000) * array.size, _READING)
    hold(8 * array.size, _READING)
    found = [np.unique(square, return_inverse=True) for square in array]
    numbers = np.array([numbers for _, numbers in found]).reshape(array.shape)
    return Squares(numbers, [labels.tolist() for labels, _ in found])


def _read_labels(squares: Sequence[Value], order: int | None) -> Squares:
    if not squares:
        return no_squares()
    if order is None:
        order = max(len(_sequence(squares[0], "a square")), 1)
    all_cells = [_cells(square, index, order) for index, square in enumerate(squares)]
    integers = arrays.integer_row(list(chain.from_iterable(all_cells)))
    if integers is not None:
        return _numbered(integers.reshape(-1, order, order))
    all_labels, all_numbers = [], []
    for cells in all_cells:
        labels = sorted(set(cells), key=order_key)
        charge(10 * STEPS_PER_MEMBER * len(labels), _READING)
        number = {label: place for place, label in enumerate(labels)}
        all_numbers.append(np.fromiter(map(number.__getitem__, cells), np.int64, len(cells)))
        all_labels.append(labels)
    return Squares(np.array(all_numbers).reshape(-1, order, order), all_labels)


def _cells(square: Value, index: int, order: int) -> Sequence[Value]:
    """The labels of a square, row by row, as hashable values."""
    rows = _sequence(square, "a square, as a list of rows")
    if len(rows) != order:
        message = f"square {index} has {counted(len(rows), 'row')}, but the order is {show(order)}"
        raise Malformed("wrong-shape", message, "the answer is a list of squares, even of one")
    charge(3 * STEPS_PER_MEMBER * order * (order + 2) + 5000, _READING)
    hold(24 * order**2, _READING)
    rows = [_sequence(row, "a row of a square") for row in rows]
    for place, row in enumerate(rows):
        if len(row) != order:
            cells = counted(len(row), "cell")
            message = f"row {place} of square {index} has {cells}, but the order is {order}"
            raise Malformed("wrong-shape", message)
    return label_keys(list(chain.from_iterable(rows)))


def _sequence(value: Value, wanted: str) -> Sequence[Value]:
    if isinstance(value, str):
        return characters(value)
    if is_set(value) and not hasattr(value, "characteristic"):  # a field lists its elements
        raise Malformed("wrong-type", f"expected {wanted}, but found {kind_of(value)}")
    return members(value, wanted)
