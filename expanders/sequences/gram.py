"""`gram(M)`: vectors that are given by their inner products."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.costs import gcd_steps, multiply_steps
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.form import Form, Kind
from certlang.values.points import Points, point_rows
from certlang.values.refutation import Refutation
from certlang.values.text import counted, show
from certlang.values.types import Array, Value, is_set, kind_of, rational

_WHAT = "factoring the Gram matrix"


class Axis(NamedTuple):
    """The vectors have the coordinates `column * sqrt(weight)` along it."""

    column: Array
    weight: Value


class Gram(Form):
    """A list of vectors, one for each row of a symmetric exact array.

    It has coordinates only as an answer, when the problem has given it a `dimension`.
    """

    kind = "a Gram matrix"
    member_kind = Kind.VECTORS

    def __init__(self, matrix: Array, dimension: int | None = None) -> None:
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            found = " by ".join(map(str, matrix.shape))
            raise Malformed("wrong-shape", f"a Gram matrix is square, but this one is {found}")
        self.matrix = matrix
        self.dimension = dimension

    def in_dimension(self, dimension: int) -> Gram:
        whole = self.multiple[0]
        uneven = np.argwhere(whole != whole.T)
        if len(uneven):  # hypothesis
            i, j = uneven[0].tolist()
            raise Malformed(
                "not-symmetric",
                f"a Gram matrix is symmetric, but entry ({i}, {j}) is {show(self.matrix[i, j])} "
                f"and entry ({j}, {i}) is {show(self.matrix[j, i])}",
            )
        answer = Gram(self.matrix, dimension)
        answer.name, answer.multiple = self.name, self.multiple
        return answer

    @cached_property
    def multiple(self) -> tuple[Array, int]:
        """The matrix times a positive integer that makes it whole if it is rational."""
        matrix = self.matrix
        charge(matrix.size * (400 if matrix.dtype == object else 5), _WHAT)
        if matrix.dtype != object or not set(map(type, matrix.flat)) <= {int, Fraction}:
            return matrix, 1
        common = 1
        for denominator in {entry.denominator for entry in matrix.flat}:
            charge(gcd_steps(common.bit_length(), denominator.bit_length()), _WHAT)
            common = math.lcm(common, denominator)
        _charge_entries(matrix.size, common.bit_length())
        whole = np.frompyfunc(lambda x: x.numerator * (common // x.denominator), 1, 1)(matrix)
        return arrays.narrowed(whole), common

    @cached_property
    def axes(self) -> list[Axis] | Refutation:
        """Symmetric elimination. It ends early on a submatrix that no such vectors can have."""
        rest, scale = self.multiple[0], Fraction(1, self.multiple[1])
        whole = rest.dtype != object or set(map(type, rest.flat)) <= {int}
        pivots: list[int] = []
        axes: list[Axis] = []
        while True:
            # `rest * scale` is what the axes so far leave of the inner products.
            diagonal = rest.diagonal()
            if (negative := np.flatnonzero(diagonal < 0)).size:  # hypothesis
                return _indefinite([*pivots, int(negative[0])])
            if not (positive := np.flatnonzero(diagonal > 0)).size:
                if len(stray := np.argwhere(rest != 0)):  # hypothesis
                    return _indefinite([*pivots, *stray[0].tolist()])
                return axes
            pivots.append(int(positive[0]))
            if self.dimension is not None and len(pivots) > self.dimension:  # hypothesis
                return _too_many_dimensions(pivots)
            column = rest[pivots[-1]].copy()
            scale = scale * (Fraction(1) / column.tolist()[pivots[-1]])
            axes.append(Axis(column, scale))
            rest, divisor = _eliminated(rest, pivots[-1], whole)
            scale = scale * divisor

    def size(self) -> int:
        return len(self.matrix)

    def expand(self) -> Points:
        from certlang.algebra.elementary import sqrt

        if self.dimension is None:
            hint = "write `answer gram(M)`, for kissing or kissing_theta"
            raise Malformed("gram-inside", "`gram(M)` can only be the whole answer", hint)
        if isinstance(self.axes, Refutation):
            raise self.axes.error()
        charge(self.size() * (20 * self.dimension + 1000 * len(self.axes)), _WHAT)
        hold(self.size() * (8 * self.dimension + 100 * len(self.axes)), _WHAT)
        rows = np.zeros((self.size(), self.dimension), object)
        for place, (column, weight) in enumerate(self.axes):
            root = sqrt(rational(weight) if isinstance(weight, Fraction) else weight)
            entries = {x: arrays.exact_number(x * root) for x in set(column.tolist())}
            rows[:, place] = [entries[x] for x in column.tolist()]
        return Points(arrays.narrowed(rows))


def _charge_entries(count: int, size: int) -> None:
    charge(count * (100 + 3 * multiply_steps(size, size) + gcd_steps(size, size) // 4), _WHAT)
    reserve(count * (120 + size), _WHAT)


def _eliminated(matrix: Array, pivot: int, whole: bool) -> tuple[Array, Value]:
    """The pivot times its Schur complement, as a matrix and a positive factor taken out of it."""
    if not whole:
        charge(4000 * matrix.size, _WHAT)
        column = matrix[pivot]
        return matrix - np.outer(column, column * (Fraction(1) / column[pivot])), column[pivot]
    size = max(-int(matrix.min()), int(matrix.max())).bit_length()
    if size > 30:
        _charge_entries(matrix.size, size)
    charge(20_000 + 30 * matrix.size, _WHAT)
    reserve(32 * matrix.size, _WHAT)
    matrix = matrix.astype(object if size > 30 else np.int64)
    column = matrix[pivot]
    matrix = matrix * column[pivot] - np.outer(column, column)
    divisor = int(np.gcd.reduce(matrix, axis=None)) or 1
    return matrix // divisor, divisor


def _indefinite(indices: list[int]) -> Refutation:
    return Refutation(
        "indefinite",
        f"no vectors have these inner products: rows and columns {show(sorted(indices))} "
        "have a negative determinant",
        facts={"indices": sorted(indices)},
        hint="a Gram matrix is positive semidefinite",
    )


def _too_many_dimensions(indices: list[int]) -> Refutation:
    return Refutation(
        "rank",
        f"the vectors need more than {counted(len(indices) - 1, 'dimension')}: rows and columns "
        f"{show(sorted(indices))} have a positive determinant",
        facts={"indices": sorted(indices)},
        hint="the rank of the Gram matrix must be at most d",
    )


def gram(M: Value) -> Gram:
    if is_set(M):
        raise Malformed("wrong-type", f"gram takes a list of rows, not {kind_of(M)}")
    matrix, fields = point_rows(M, matrix=True)
    if any(fields) or (matrix.dtype == object and any(hasattr(x, "field") for x in matrix.flat)):
        raise Malformed("wrong-field", "a Gram matrix holds real numbers, not field elements")
    return Gram(matrix)
