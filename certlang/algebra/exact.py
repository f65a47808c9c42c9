"""Arithmetic and linear algebra on Python's values: rationals, irrationals and field elements."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations
from sys import maxsize
from typing import Any

from certlang.algebra.library import flint, product_steps
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits, fraction_steps, multiply_steps
from certlang.values.packed import over_one_denominator
from certlang.values.types import Value, rational

_WHAT = "linear algebra"
_RATIONALS = frozenset({int, bool, Fraction})
_MOST_ROWS_BY_MINORS = 6
Matrix = Sequence[Sequence[Value]]
Operator = Callable[[Value, Value], Value]


def _charge_rationals(*values: Value) -> None:
    """Numbers of the other kinds charge for themselves."""
    size = max([bits(value) for value in values if type(value) in _RATIONALS], default=0)
    whole = Fraction not in map(type, values)
    charge(600 + (multiply_steps(size, size) if whole else 2 * fraction_steps(size, size)), _WHAT)


def multiply_add(left: Value, right: Value, addend: Value) -> Value:
    _charge_rationals(left, right, addend)
    result = left * right
    if type(addend) is not int or addend:
        result += addend
    return rational(result) if type(result) is Fraction else result


def dot(left: Iterable[Value], right: Iterable[Value], start: Value = 0) -> Value:
    for x, y in zip(left, right, strict=True):
        start = multiply_add(x, y, start)
    return start


def are_rational(values: Sequence[Value]) -> bool:
    charge(200 + 30 * len(values), _WHAT)
    return _RATIONALS.issuperset(map(type, values))


def without_denominators(values: Sequence[int | Fraction]) -> tuple[list[int], int]:
    """The numerators over the least common denominator, and that."""
    found = over_one_denominator([int(x) if type(x) is bool else x for x in values], maxsize)
    assert found is not None
    return found[0].tolist(), found[1]


def _integer_matrix(rows: Matrix) -> tuple[Any, list[int]]:
    """FLINT's matrix of the rows without their denominators, and those. Elimination is charged."""
    scaled = list(map(without_denominators, rows))
    height, width = len(rows), len(rows[0])
    size = max(x.bit_length() for row, _ in scaled for x in row)
    steps = min(height, width)
    minor = steps * (size + steps.bit_length())
    each = 400 + size + steps * (5 + minor // 40) + min(steps, 12) * product_steps(minor) // 3
    charge(5000 + height * width * each, _WHAT)
    reserve(height * width * (64 + minor // 4), _WHAT)
    return flint().fmpz_mat([row for row, _ in scaled]), [common for _, common in scaled]


def _eliminated(rows: Matrix) -> tuple[list[list[Value]], list[int], Value]:
    """Gauss and Jordan's method. The last result is the determinant, if there is one but 0."""
    work = [list(row) for row in rows]
    pivots: list[int] = []
    product: Value = 1
    for column in range(len(work[0]) if work else 0):
        top = len(pivots)
        charge(100 * len(work), _WHAT)
        first = next((i for i in range(top, len(work)) if work[i][column]), None)
        if first is None:
            continue
        work[top], work[first] = work[first], work[top]
        product = multiply_add(product if first == top else -product, work[top][column], 0)
        scale = Fraction(1) / work[top][column]
        rest = [multiply_add(scale, x, 0) for x in work[top][column + 1 :]]
        for row in work:
            multiple = -row[column]
            if row is work[top]:
                row[column:] = [1, *rest]
            elif multiple:
                pairs = zip(rest, row[column + 1 :], strict=True)
                row[column:] = [0, *(multiply_add(multiple, x, y) for x, y in pairs)]
        pivots.append(column)
    return work[: len(pivots)], pivots, product


def row_reduce(rows: Matrix) -> tuple[list[list[Value]], list[int]]:
    """The rows of the reduced echelon form that are not zero, and their leading columns."""
    return _eliminated(rows)[:2]


def rank(rows: Matrix) -> int:
    if rows and rows[0] and all(map(are_rational, rows)):
        return int(_integer_matrix(rows)[0].rank())
    return len(row_reduce(rows)[1])


def determinant(rows: Matrix) -> Value:
    """Of a square matrix."""
    if rows and all(map(are_rational, rows)):
        matrix, denominators = _integer_matrix(rows)
        result = int(matrix.det())
        for denominator in denominators:
            if denominator > 1:
                result = multiply_add(result, Fraction(1, denominator), 0)
        return result
    if (
        len(rows) <= _MOST_ROWS_BY_MINORS
    ):  # a quotient of irrationals is dear, and so is a test for 0
        return determinant_by_minors(
            rows,
            lambda x, y: multiply_add(1, x, y),
            lambda x, y: multiply_add(-1, y, x),
            lambda x, y: multiply_add(x, y, 0),
        )
    _, pivots, product = _eliminated(rows)
    return product if len(pivots) == len(rows) else 0 * product


def determinant_by_minors(
    rows: Matrix, add: Operator, subtract: Operator, multiply: Operator
) -> Value:
    """Laplace's expansion, with each minor found once: under n 2^(n-1) products, and no test."""
    if not rows:
        return 1
    minors: dict[tuple[int, ...], Value] = {(j,): x for j, x in enumerate(rows[-1])}
    for size, row in enumerate(rows[-2::-1], 2):
        smaller, minors = minors, {}
        for columns in combinations(range(len(rows)), size):
            total = multiply(row[columns[0]], smaller[columns[1:]])
            for i in range(1, size):
                term = multiply(row[columns[i]], smaller[columns[:i] + columns[i + 1 :]])
                total = (subtract if i % 2 else add)(total, term)
            minors[columns] = total
    return minors[tuple(range(len(rows)))]
