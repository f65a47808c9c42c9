"""The kernel: the smallest triangle among points of the plane.

Sorting the directions from each point rules out most pairs as the longest side of a small triangle,
and each other pair is tried with every third point. Both steps use floats, which are exact for
small integers. For other numbers each has an error bound, and near ties are settled exactly.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from certlang.families.coordinates import leading_bits, scaled
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits, fraction_steps
from certlang.runtime.slices import map_slices
from certlang.values.types import Array, Irrational, Value

_WHAT = "measuring triangles"
_GRID_BITS = 23  # so that |dx| + |dy| is exact in float32
_EXACT_BITS = 25  # of integers whose determinants are exact in float64
_FLOAT_BITS = 52
# Rounding moves a coordinate by under 3 / 2^29, so a determinant by 3/8. Arithmetic adds under 1/4.
_FLOAT_ERROR = 1.0
_FEW_POINTS = 64  # for which all pairs are tried
_BATCH = 1 << 16
_BAND = 1 << 22


class Triangle(NamedTuple):
    corners: tuple[int, ...]  # three rows
    double_area: Value


def cross(a: Sequence[Value], b: Sequence[Value], c: Sequence[Value]) -> Value:
    """Twice the signed area of a triangle."""
    size = max(0 if isinstance(x, Irrational) else bits(x) for x in (*a, *b, *c))
    charge(8 * fraction_steps(size, size), _WHAT)
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def triangle_steps(count: int) -> int:
    return 50_000 + 12 * count * count


def smallest_triangle(points: Array) -> Triangle:
    """A triangle of least area among three or more rows of an exact array."""
    grid = _Grid(points)
    for first, second, floors in grid.sides():
        if not grid.try_sides(first, second, floors):
            break
    return grid.best


@lru_cache(maxsize=_FEW_POINTS)
def _all_pairs(count: int) -> tuple[Array, ...]:
    return np.triu_indices(count - 1, 1)  # the last point can always be the third


class _Grid:
    """The points, stretched along each axis onto 0..2^23, and the best triangle so far."""

    def __init__(self, points: Array) -> None:
        self.points, self.count = points, len(points)
        charge(20_000 + 50 * self.count, _WHAT)
        self.homogeneous = np.ones((3, self.count))
        self.slack = 0.0  # how much larger the smallest triangle can look than another one
        low = 0 if points.dtype == object else int(points.min())
        if points.dtype == object or (int(points.max()) - low) >> _EXACT_BITS:
            self.homogeneous[:2] = [_rounded(column) for column in points.T.tolist()]
            self.homogeneous[:2] *= 2.0 ** (_GRID_BITS - _FLOAT_BITS)
            self.slack = 2 * _FLOAT_ERROR
        else:
            self.homogeneous[:2] = (points - low).T
        self.least = np.inf  # the least determinant on the grid
        self.best = Triangle((), None)
        self._measured: set[tuple[int, ...]] = set()

    def sides(self) -> Iterator[tuple[Array, Array, Array | None]]:
        """Pairs among which is a side of the smallest triangle, with a floor for each if known."""
        if self.count <= _FEW_POINTS:
            first, second = _all_pairs(self.count)
            yield first, second, None
            return
        for axis in () if self.slack else self.homogeneous[:2]:
            axis -= axis.min()  # unstretched, the directions in a thin set would all be close
            axis *= 2.0 ** (_GRID_BITS - int(axis.max()).bit_length())
        narrow = self.count < 1024 and (self.homogeneous == np.rint(self.homogeneous)).all()
        plane = self.homogeneous[:2].astype(np.float32 if narrow else np.float64)
        height = max(_BAND // self.count, 1)
        reserve(40 * min(height, self.count) * self.count, _WHAT)
        for top in range(0, self.count, height):
            floors = np.empty((min(height, self.count - top), self.count), np.float32)
            seconds = np.empty(floors.shape, np.int32)
            steps = (6 if narrow else 15) * floors.size
            map_slices(_floors, len(floors), steps, _WHAT, plane, top, floors, seconds)
            # The likeliest side from some of the points gives a bound that rules out the most.
            rows = np.arange(0, len(floors), 4)
            yield top + rows, seconds[rows, floors[::4].argmin(axis=1)], None
            places = np.flatnonzero(floors <= np.float32(self.least + self.slack))
            charge(100 * len(places), _WHAT)
            places = places[np.argsort(floors.ravel()[places], kind="stable")]
            yield top + places // self.count, seconds.ravel()[places], floors.ravel()[places]

    def try_sides(self, first: Array, second: Array, floors: Array | None) -> bool:
        """Try each pair with every third point, up to a floor too high. False if the area is 0."""
        height = max(_BATCH // self.count, 1)
        for start in range(0, len(first), height):
            if floors is not None and float(floors[start]) > self.least + self.slack:
                break
            a, c = first[start : start + height], second[start : start + height]
            charge(25_000 + 2 * len(a) * self.count, _WHAT)
            (ax, ay, _), (cx, cy, _) = self.homogeneous.take(a, 1), self.homogeneous.take(c, 1)
            areas = np.array([ay - cy, cx - ax, ax * cy - ay * cx]).T @ self.homogeneous
            np.abs(areas, out=areas)
            rows = np.arange(len(a))
            areas[rows, a] = areas[rows, c] = areas[a == c] = np.inf
            place = areas.argmin()
            least, before = float(areas.flat[place]), self.least
            self.least = min(least, before)
            if self.slack and least < np.inf:
                places = np.flatnonzero(areas <= self.least + self.slack).tolist()
            else:
                places = [int(place)] if least < before else []
            for side, third in (divmod(each, self.count) for each in places):
                self._measure(tuple(sorted((int(a[side]), int(c[side]), third))))
                if self.best.double_area == 0:
                    return False
        return True

    def _measure(self, corners: tuple[int, ...]) -> None:
        charge(10_000, _WHAT)
        if corners not in self._measured:
            self._measured.add(corners)
            area = abs(cross(*self.points.take(corners, 0).tolist()))
            if not self.best.corners or area < self.best.double_area:
                self.best = Triangle(corners, area)


def _floors(start: int, stop: int, plane: Array, top: int, floors: Array, seconds: Array) -> None:
    """For points a and c, a floor under the triangles abc with |ac| >= |ab| >= |ac| / 2.

    Lengths are |dx| + |dy|, and every triangle has such a naming. The direction of a line
    is t = dy / length, taken with dx >= 0, on a circle on which -1 is 1. If ab and ac are
    g apart there, the determinant is at least |ab| |ac| g / 2, so |ac|^2 g / 4. And g is at
    least the gap between ac and its neighbours in the sorted directions.
    """
    count, (x, y) = plane.shape[1], plane
    index_bits = count.bit_length()
    dtype = np.dtype(f"i{plane.itemsize}")  # of a key: a direction, and then the index of c
    unit_bits = min(8 * plane.itemsize - 3 - index_bits, 48 if plane.itemsize == 8 else 23)
    indices, height = np.arange(count, dtype=dtype), max(_BATCH // count, 1)
    for row in range(start, stop, height):
        apexes = np.arange(top + row, top + min(row + height, stop))
        dx, dy = x - x[apexes, None], y - y[apexes, None]
        lengths = np.abs(dx)
        lengths += np.abs(dy)
        np.maximum(lengths, 2.0**-30, out=lengths)  # of a point from itself
        dy /= np.copysign(lengths, dx, out=dx)
        dy *= 2.0**unit_bits
        keys = dy.astype(dtype)
        keys <<= index_bits
        keys |= indices
        keys.sort(axis=1)
        order = keys & (1 << index_bits) - 1
        keys >>= index_bits
        gaps = np.empty((len(keys), count + 1), np.float32)
        np.subtract(keys[:, 1:], keys[:, :-1], out=gaps[:, 1:-1], casting="unsafe")
        gaps[:, 0] = gaps[:, -1] = keys[:, 0] - keys[:, -1] + (2 << unit_bits)
        nearest = np.minimum(gaps[:, 1:], gaps[:, :-1], out=floors[row : row + len(keys)])
        nearest -= 4  # each key is off by less than 2
        seconds[row : row + len(keys)] = order
        lengths *= lengths
        lengths *= 0.249 / 2**unit_bits  # a little under 1/4, for the rounding of these steps
        order += np.arange(0, lengths.size, count, dtype=dtype)[:, None]
        nearest *= lengths.ravel().take(order, mode="wrap")


def _rounded(column: list[Value]) -> list[int]:
    """The numbers, shifted and stretched onto 0..2^52, each to within 3."""

    spread = next((x - column[0] for x in column if x != column[0]), 1)
    places = max(0, -leading_bits(spread)[1])
    whole = [scaled(x, places) for x in column]
    low = min(whole)
    dropped = max((max(whole) - low).bit_length() - _FLOAT_BITS, 0)
    return [x - low >> dropped for x in whole]
