"""A range or a field that is too long to list, as a form."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

import numpy as np

from certlang.expanders import layout
from certlang.expanders.base import Expander, Shape, field_shape
from certlang.runtime.budget import charge
from certlang.values.form import Form
from certlang.values.points import Points, as_points
from certlang.values.types import Array, Field, Value, range_size


class Interval(Expander):
    kind = "a range"
    scalar = True
    exact_bounds = True

    def __init__(self, numbers: range) -> None:
        self.numbers = numbers if numbers.step > 0 else numbers[::-1]

    def definition(self) -> Hashable | None:
        return self.numbers

    def measure(self) -> Shape | None:
        return Shape(1, self.numbers[0], self.numbers[-1]) if self.numbers else None

    def count(self) -> int:
        return range_size(self.numbers)

    def expand(self) -> Points:
        return as_points(self.numbers)

    def pieces(self) -> Iterator[Points]:
        rows = layout.block_rows(1)
        for start in range(0, self.size(), rows):
            yield as_points(self.numbers[start : start + rows])

    def holds(self, points: Points) -> Array:
        column, numbers = points.array[:, 0], self.numbers
        plain = layout.recast(points, (None,))
        if column.dtype == object or numbers.step > 1:
            charge(300 * len(column), "testing membership")
            return plain & np.array([is_among(x, numbers) for x in column.tolist()], bool)
        charge(5 * len(column), "testing membership")
        return plain & (column >= numbers.start) & (column < numbers.stop)

    def some_member(self) -> tuple[Value, ...]:
        return (self.numbers[0],)

    def column_ranges(self) -> list[tuple[Value, Value]]:
        return [(self.numbers[0], self.numbers[-1])]

    def overlap(self, other: Form) -> int | None:
        if not isinstance(other, Interval) or (self.numbers.step, other.numbers.step) != (1, 1):
            return None
        one, two = self.numbers, other.numbers
        return max(0, min(one.stop, two.stop) - max(one.start, two.start))


def is_among(entry: Value, numbers: range) -> bool:
    number = getattr(entry, "number", entry)
    return isinstance(number, int) and entry == number and number in numbers


class WholeField(Expander):
    """The elements of a field, as points of length 1."""

    kind = "a field"
    scalar = True
    exact_bounds = True

    def __init__(self, field: Field) -> None:
        self.field = field

    def measure(self) -> Shape:
        return field_shape(1, self.field)

    def count(self) -> int:
        return self.field.order

    def expand(self) -> Points:
        return Points(as_points(range(self.field.order)).array, (self.field,))

    def pieces(self) -> Iterator[Points]:
        numbers = Interval(range(self.field.order))
        return (Points(piece.array, (self.field,)) for piece in numbers.pieces())

    def holds(self, points: Points) -> Array:
        return layout.as_numbers(points, (self.field,), self.field.order)[0]

    def some_member(self) -> tuple[Value, ...]:
        return (0,)

    def column_ranges(self) -> list[tuple[Value, Value]]:
        return [(0, self.field.order - 1)]
