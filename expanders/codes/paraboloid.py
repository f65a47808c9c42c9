"""`paraboloid(Q, over=F)`: the graph of a function, that is, the points (x, Q(x))."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.expanders import base, layout
from certlang.expanders.base import Shape
from certlang.expanders.codes.function_form import FunctionForm
from certlang.expanders.sets.product import exact_product
from certlang.runtime.errors import Malformed
from certlang.values.points import Points, as_points
from certlang.values.types import Array

_WHAT = "listing a paraboloid"


class Paraboloid(FunctionForm):
    kind = "a paraboloid"
    exact_bounds = True

    def measure(self) -> Shape | None:
        if self.polynomials is None:
            return super().measure()
        return base.field_shape(self.arity + len(self.polynomials), self.field)

    def estimate(self) -> int:
        return self.space_size

    def count(self) -> int:
        return exact_product([(self.field.order, self.arity)], "counting a paraboloid")

    def expand(self) -> Points:
        if self.polynomials is not None:
            return self.list_pieces(_WHAT)
        self.charge_space(_WHAT)
        layout.charge_rows(self.space_size, 20 + 8 * self.arity, _WHAT, 1)
        points = as_points([pair for rows in self.space() for pair in self.call_on(rows)])
        if not layout.recast(points, (self.field,) * points.width).all():
            message = f"the function of a paraboloid must give elements of {self.field}"
            raise Malformed("wrong-field", message, "F(x) is the element with the number x")
        return self.over_field(points.array)

    def pieces(self) -> Iterator[Points]:
        if self.polynomials is None:
            yield from super().pieces()
            return
        for rows in self.space():
            yield self.over_field(np.hstack([rows, self.evaluate(self.polynomials, rows)]))

    def holds(self, points: Points) -> Array:
        if self.polynomials is None:
            return super().holds(points)
        inside, rows = layout.as_numbers(points, (self.field,) * points.width, self.field.order)
        values = self.evaluate(self.polynomials, rows[:, : self.arity])
        inside[inside] = (values == rows[:, self.arity :]).all(axis=1)
        return inside
