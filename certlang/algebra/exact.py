"""Linear algebra on Python's values: integers, fractions, irrationals and field elements."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm

from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits, divide_steps, fraction_steps, gcd_steps, multiply_steps
from certlang.values.types import Value, rational

_WHAT = "linear algebra"
Matrix = Sequence[Sequence[Value]]


def _charge_rationals(*values: Value) -> None:
    """Numbers of the other kinds charge for themselves."""
    size = max([bits(value) for value in values if isinstance(value, (int, Fraction))], default=0)
    whole = Fraction not in map(type, values)
    charge(600 + (multiply_steps(size, size) if whole else 2 * fraction_steps(size, size)), _WHAT)


def multiply_add(left: Value, right: Value, addend: Value) -> Value:
    _charge_rationals(left, right, addend)
    result = left * right + addend
    return rational(result) if isinstance(result, Fraction) else result


def dot(left: Iterable[Value], right: Iterable[Value], start: Value = 0) -> Value:
    for x, y in zip(left, right, strict=True):
        start = multiply_add(x, y, start)
    return start


def row_reduce(rows: Matrix) -> tuple[list[list[Value]], list[int]]:
    """The rows of the reduced echelon form that are not zero, and their leading columns."""
    work = [list(row) for row in rows]
    pivots: list[int] = []
    for column in range(len(work[0]) if work else 0):
        top = len(pivots)
        charge(100 * len(work), _WHAT)
        first = next((i for i in range(top, len(work)) if work[i][column]), None)
        if first is None:
            continue
        work[top], work[first] = work[first], work[top]
        scale = Fraction(1) / work[top][column]
        work[top] = lead = [multiply_add(scale, x, 0) for x in work[top]]
        for row in work:
            if row is not lead and (multiple := -row[column]):
                pairs = zip(lead[column:], row[column:], strict=True)
                row[column:] = [multiply_add(multiple, x, y) for x, y in pairs]
        pivots.append(column)
    return work[: len(pivots)], pivots


def rank(rows: Matrix) -> int:
    charge(100 * sum(map(len, rows)), _WHAT)
    if all(isinstance(x, (int, Fraction)) for row in rows for x in row):
        return _integer_rank([_without_denominators(row) for row in rows])
    return len(row_reduce(rows)[1])


def _without_denominators(row: Sequence[int | Fraction]) -> list[int]:
    common = 1
    for denominator in {x.denominator for x in row}:
        charge(2 * gcd_steps(common.bit_length(), denominator.bit_length()), _WHAT)
        common = lcm(common, denominator)
    return list(row) if common == 1 else [multiply_add(x, common, 0) for x in row]  # type: ignore[arg-type]


def _integer_rank(rows: list[list[int]]) -> int:
    """Bareiss's elimination, in which each entry is a minor, and each division is exact."""
    found, previous = 0, 1
    while rows := [row for row in rows if any(row)]:
        lead = rows.pop()
        column, pivot = next((i, x) for i, x in enumerate(lead) if x)
        size = max(max(map(int.bit_length, row)) for row in (lead, *rows))
        each = 2 * multiply_steps(size, size) + divide_steps(2 * size, previous.bit_length())
        charge((len(rows) + 1) * len(lead) * each, _WHAT)
        reserve(len(rows) * len(lead) * (80 + size // 2), _WHAT)
        rows = [
            [(x * pivot - row[column] * y) // previous for x, y in zip(row, lead, strict=True)]
            for row in rows
        ]
        found, previous = found + 1, pivot
    return found


def null_space(rows: Matrix) -> list[list[Value]]:
    """A basis of the vectors x with `rows @ x` equal to 0. There is at least one row."""
    reduced, pivots = row_reduce(rows)
    width = len(rows[0])
    leading = dict(zip(pivots, reduced, strict=True))
    charge(200 * width * (width - len(pivots)), _WHAT)
    return [
        [-leading[i][free] if i in leading else int(i == free) for i in range(width)]
        for free in range(width)
        if free not in leading
    ]
