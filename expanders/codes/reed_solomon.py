"""`reed_solomon(F, k, points)`: the values of each polynomial of degree below k."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from certlang.algebra.fields import Field
from certlang.expanders import base, layout
from certlang.expanders.base import Shape
from certlang.expanders.codes.span import Span
from certlang.expanders.operands import as_field, as_integer
from certlang.expanders.sets.product import exact_product
from certlang.runtime.budget import charge, hold
from certlang.values.types import Array, Value, members


class ReedSolomon(Span):
    """`places` holds element numbers, which may repeat, and None for the point at infinity.

    The value at infinity is the coefficient of degree `dimension - 1`.
    """

    kind = "a Reed-Solomon code"
    field: Field

    def __init__(self, field: Field, dimension: int, places: Sequence[int | None]) -> None:
        super().__init__(np.zeros((0, len(places)), field.dtype), field)
        self.dimension = dimension
        self.places = list(places)

    @cached_property
    def rows(self) -> Array:
        """The values of 1, x, x^2 and so on, as far as they add to the span."""
        count = min(self.dimension, self.width + 1)
        layout.charge_rows(count, self.width, "building a Reed-Solomon code", 10)
        hold(8 * count * self.width, "building a Reed-Solomon code")
        places = np.array([place or 0 for place in self.places], self.field.dtype)
        rows = np.ones((count, self.width), self.field.dtype)
        for degree in range(1, count):
            rows[degree] = self.field.multiply(rows[degree - 1], places)
        at_infinity = np.array([place is None for place in self.places], bool)
        rows[:-1, at_infinity] = 0
        rows[-1:, at_infinity] = 1
        return rows

    def column_ranges(self) -> list[tuple[Value, Value]]:
        return [(0, self.modulus - 1 if self.dimension else 0)] * self.width

    def definition(self) -> Hashable | None:
        return self.field, self.dimension, tuple(self.places)

    def measure(self) -> Shape:
        outline = base.field_shape(self.width, self.field)
        return outline if self.dimension else outline._replace(high=0)

    @cached_property
    def _rank(self) -> int:
        return min(self.dimension, len(set(self.places)))

    def estimate(self) -> int:
        return base.bounded_power(self.modulus, self._rank)

    def count(self) -> int:
        return exact_product([(self.modulus, self._rank)], "counting a Reed-Solomon code")


def reed_solomon(over: Value, dimension: Value, points: Value = None) -> ReedSolomon:
    field = as_field(over, "`reed_solomon`")
    dimension = as_integer(dimension, "the dimension of a Reed-Solomon code", 0)
    listed = members(field if points is None else points, "a list of evaluation points")
    charge(400 * len(listed), "reading the evaluation points")
    return ReedSolomon(field, dimension, [x if x is None else field.number_of(x) for x in listed])
