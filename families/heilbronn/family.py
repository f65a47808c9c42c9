"""heilbronn(n) and heilbronn_shape(n, T): n points in a square or in a triangle."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

import numpy as np

from certlang.families.answers import objects
from certlang.families.coordinates import approximate, decimals, point_text, real_rows
from certlang.families.heilbronn.triangles import Triangle, cross, smallest_triangle, triangle_steps
from certlang.problems.family import Family, require_integer
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.form import POINT_SETS, Form
from certlang.values.points import Points, point_rows, repeated_point
from certlang.values.text import counted, show
from certlang.values.types import Array, Exact, List, Value

GRID = 10_000
_REAL_HINT = "add `real=True` to the problem to allow any real coordinates"


class PlanePoints(Points):
    @cached_property
    def smallest(self) -> Triangle:
        return smallest_triangle(self.array)


class TriangleProblem(Family):
    """`n` distinct points in a region. The objective is the least share of it in a triangle."""

    n: int
    real: bool

    takes = POINT_SETS
    answer = objects.PlanePoints("n", "real")
    example = (
        "problem heilbronn(n=4)\n"
        "answer orbit([(1000, 0)], lambda p: (10000 - p[1], p[0]))  # a quarter turn"
    )
    helpers = ("orbit",)

    @property
    @abstractmethod
    def double_area(self) -> Value:
        """Twice the area of the region."""

    @abstractmethod
    def _first_outside(self, rows: Array) -> Refutation | None: ...

    def __post_init__(self) -> None:
        require_integer(self, "n", 3)
        if type(self.real) is not bool:
            message = f"{self.name} needs real to be True or False, but it is {show(self.real)}"
            raise Malformed("bad-parameter", message)

    def statement(self, latex: bool = False) -> str:
        text = super().statement()
        if self.real:
            text = text.replace(f"<= {GRID}", "<= 1").replace("integer coord", "exact coord")
        return text

    def coerce(self, value: Value) -> Form:
        rows = real_rows(value, 2)
        if rows.dtype == object and not self.real:
            for point in rows.tolist():
                if not all(isinstance(x, int) for x in point):
                    message = f"the point {point_text(point)} is not on the integer grid"
                    raise Malformed("not-integer", message, _REAL_HINT)
        if len(rows) != self.n:
            found = counted(len(rows), "point")
            raise Malformed("wrong-count", f"the answer has {found}, and needs {show(self.n)}")
        repeat = arrays.first_repeat(rows)
        if repeat is not None:
            raise repeated_point(rows[repeat[0]].tolist(), *repeat).error()
        return PlanePoints(rows)

    def test(self, form: Form) -> Proof | Refutation:
        rows = form.points().array
        outside = self._first_outside(rows)
        if outside is not None:
            return outside
        corners = ", ".join(map(str, self.smallest_triangle(form).corners))
        summary = f"{counted(self.n, 'point')}, the smallest triangle being on points {corners}"
        return Proof("expansion", summary, size=self.n)

    def cost(self, form: Form) -> int:
        return triangle_steps(self.n)

    def smallest_triangle(self, form: Form) -> Triangle:
        """The rows of `form.points()` that make a triangle of least area, and twice that area."""
        points = form.points()
        return (points if isinstance(points, PlanePoints) else PlanePoints(points.array)).smallest

    def objective(self, form: Form) -> Exact:
        least, whole = self.smallest_triangle(form).double_area, self.double_area
        exact = type(least) is type(whole) is int
        return arrays.exact_number(Fraction(least, whole) if exact else least / whole)


def _outside_square(rows: Array, side: int) -> Refutation | None:
    charge(rows.size * (2000 if rows.dtype == object else 4), "locating the points")
    stray = (rows < 0) | (rows > side)
    if not stray.any():
        return None
    index, axis = np.argwhere(stray)[0].tolist()
    entry = rows[index].tolist()[axis]
    distance = approximate(-entry if entry < 0 else entry - side)
    return _outside(rows, index, f"the square 0..{side}", distance)


def _outside(rows: Array, index: int, region: str, distance: Value) -> Refutation:
    point = rows[index].tolist()
    return Refutation(
        "outside",
        f"point {index}, {point_text(point)}, lies outside {region}, by {distance:.2g}",
        (tuple(point),),
        {"indices": (index,)},
        "a point may lie on the boundary, but not beyond it",
    )


@dataclass(frozen=True)
class Heilbronn(TriangleProblem):
    name: ClassVar[str] = "heilbronn"
    task = (
        "Place {n} distinct points in the square 0 <= x, y <= 10000, at integer coordinates, so "
        "that the smallest triangle with three of them as corners has as large an area as you "
        "can. The objective is that area over the area of the square."
    )
    n: int
    real: bool = False

    @classmethod
    def infer(cls, answer: Value, known: Mapping[str, Value]) -> dict[str, Value]:
        """Corners of the unit square are whole, but are not meant for the grid."""
        rows = point_rows(answer)[0]
        return {"real": True} if rows.dtype != object and rows.max(initial=0) == 1 else {}

    @property
    def side(self) -> int:
        return 1 if self.real else GRID

    @property
    def double_area(self) -> Value:
        return 2 * self.side**2

    def _first_outside(self, rows: Array) -> Refutation | None:
        return _outside_square(rows, self.side)


@dataclass(frozen=True)
class HeilbronnShape(TriangleProblem):
    name: ClassVar[str] = "heilbronn_shape"
    task = (
        "Place {n} distinct points in or on the triangle with vertices {T}, at integer "
        "coordinates, so that the smallest triangle with three of them as corners has as large an "
        "area as you can. The objective is that area over the area of the triangle."
    )
    n: int
    T: Value
    real: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            corners = real_rows(self.T, 2).tolist()
        except Malformed:
            corners = []
        if len(corners) != 3:
            message = f"{self.name} needs T to be three points of the plane, not {show(self.T)}"
            raise Malformed("bad-parameter", message)
        object.__setattr__(self, "T", List(map(List, corners)))
        if not self.real and not all(type(x) is int for corner in corners for x in corner):
            message = f"the corners of T = {show(self.T)} are not on the integer grid"
            raise Malformed("bad-parameter", message, _REAL_HINT)
        if not self._signed_area:
            raise Malformed("bad-parameter", f"the corners of T = {show(self.T)} lie on a line")

    def statement(self, latex: bool = False) -> str:
        text = super().statement(latex)
        if self.real or all(0 <= x <= GRID for corner in self.T for x in corner):
            return text
        return f"{text} Every coordinate must also lie in 0..{GRID}."

    @cached_property
    def _signed_area(self) -> Value:
        return cross(*self.T)

    @property
    def double_area(self) -> Value:
        return abs(self._signed_area)

    def _first_outside(self, rows: Array) -> Refutation | None:
        if not self.real and (outside := _outside_square(rows, GRID)):
            return outside
        corners = self.T if self._signed_area > 0 else self.T[::-1]
        sides = list(zip(corners, corners[1:] + corners[:1], strict=True))
        if self.real or max(abs(x) for corner in corners for x in corner) >> 30:
            heights = np.array([[cross(a, b, p) for a, b in sides] for p in rows.tolist()], object)
        else:
            lines = np.array(
                [(ay - by, bx - ax, ax * by - ay * bx) for (ax, ay), (bx, by) in sides]
            )
            heights = rows @ lines[:, :2].T + lines[:, 2]
        stray = heights < 0
        if not stray.any():
            return None
        index, side = np.argwhere(stray)[0].tolist()
        ((ax, ay), (bx, by)), context = sides[side], decimals()
        length = context.sqrt(approximate((bx - ax) * (bx - ax) + (by - ay) * (by - ay)))
        distance = context.divide(approximate(-heights[index].tolist()[side]), length)
        return _outside(rows, index, "the triangle T", distance)
