"""`quadric(Q, over=F)`: the points at which a function, or each of a tuple of them, is 0."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from certlang.algebra.fields import Element, Field
from certlang.algebra.polynomials import Polynomial
from certlang.algebra.quadratic import affine_zero, is_square, symmetric_matrix
from certlang.expanders import base, layout
from certlang.expanders.base import Shape
from certlang.expanders.codes.function_form import FunctionForm
from certlang.expanders.operands import is_number
from certlang.expanders.sets.product import exact_product
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.points import Points, flatten
from certlang.values.types import Array, Value, kind_of

_WHAT = "listing a quadric"


class Diagonalised(NamedTuple):
    """In suitable affine coordinates, the equation is sum(a[i] * y[i]^2) + constant = 0.

    The `squares` a are not 0. If `has_linear_term`, one more coordinate is added to the sum.
    """

    squares: tuple[Element, ...]
    constant: Element
    has_linear_term: bool


class Quadric(FunctionForm):
    kind = "a quadric"

    @cached_property
    def diagonalised(self) -> Diagonalised | None:
        """The normal form, for one equation of degree at most 2 over a field of odd order."""
        traced = self.polynomials
        if traced is None or len(traced) != 1:  # hypothesis
            return None
        if traced[0].degree > 2:  # hypothesis
            return None
        if self.field.characteristic == 2:  # hypothesis
            return None
        return _complete_squares(traced[0], self.field)

    def count(self) -> int:
        """By the count of Lidl and Niederreiter, Finite Fields, theorems 6.26 and 6.27."""
        normal = self.diagonalised
        if normal is None:
            return super().count()
        q, rank = self.field.order, len(normal.squares)

        def power(exponent: int) -> int:
            return exact_product([(q, exponent)], "counting a quadric")

        if normal.has_linear_term:
            return power(self.arity - 1)
        if not rank:
            return 0 if normal.constant else power(self.arity)
        determinant = self.field.element(1) * (-1) ** (rank // 2)
        for square in normal.squares:
            determinant *= square
        if rank % 2:
            excess = _character(-normal.constant * determinant)
        else:
            excess = _character(determinant) * (-1 if normal.constant else q - 1)
        return (power(rank - 1) + excess * power((rank - 1) // 2)) * power(self.arity - rank)

    def estimate(self) -> int:
        return self.space_size if self.diagonalised is None else self.size()

    def measure(self) -> Shape | None:
        if self.diagonalised is not None:
            empty = not self.size()
        elif self.polynomials is not None and self.space_size > base.SMALL:
            empty = not any(len(piece.array) for piece in self.pieces())
        else:
            empty = not len(self.points().array)
        return None if empty else base.field_shape(self.arity, self.field)

    def some_member(self) -> tuple[Value, ...]:
        if self.diagonalised is None or self.polynomials is None or self.space_size <= base.SMALL:
            return super().some_member()
        return tuple(affine_zero(symmetric_matrix(self.polynomials[0]), self.field).tolist())

    def _is_root(self, rows: Array) -> Array:
        if self.polynomials is not None:
            return (self.evaluate(self.polynomials, rows) == 0).all(axis=1)
        return np.array([_is_zero(value) for _, value in self.call_on(rows)], bool)

    def expand(self) -> Points:
        self.charge_space(_WHAT)
        return layout.stack([layout.keep(piece, _WHAT) for piece in self.pieces()])

    def pieces(self) -> Iterator[Points]:
        return (self.over_field(rows[self._is_root(rows)]) for rows in self.space())

    def holds(self, points: Points) -> Array:
        inside, rows = layout.as_numbers(points, (self.field,) * self.arity, self.field.order)
        inside[inside] = self._is_root(rows)
        return inside


def _is_zero(value: Value) -> bool:
    if not (is_number(value) or isinstance(value, (tuple, list))) or isinstance(value, bool):
        message = f"the function of a quadric must give numbers, but gave {kind_of(value)}"
        raise Malformed("wrong-type", message, "for the equation a == b, write a - b")
    return all(entry == 0 for entry in flatten(value))


def _character(element: Element) -> int:
    """1 for a square, -1 for an element that is none, and 0 for 0."""
    return 0 if not element else 1 if is_square(element) else -1


def _complete_squares(polynomial: Polynomial, field: Field) -> Diagonalised:
    """Diagonalise the symmetric matrix of the polynomial, whose last row is for the constant 1."""
    n = polynomial.count
    matrix = symmetric_matrix(polynomial)
    squares = []
    while matrix[:n, :n].any():
        pivots = np.flatnonzero(matrix.diagonal()[:n])
        if not len(pivots):  # x y = ((x + y)^2 - (x - y)^2) / 4
            i, j = next(pair for pair in combinations(range(n), 2) if matrix[pair])
            charge(100 * n * (i + 1), "diagonalising a quadric")
            matrix[i] = field.add(matrix[i], matrix[j])
            matrix[:, i] = field.add(matrix[:, i], matrix[:, j])
            continue
        row = matrix[pivots[0]]
        square = int(row[pivots[0]])
        squares.append(field.element(square))
        scaled = field.multiply(row, field.to_power(square, -1))
        matrix = field.subtract(matrix, field.multiply(scaled[:, None], row))
    return Diagonalised(tuple(squares), field.element(matrix[n, n]), bool(matrix[n, :n].any()))
