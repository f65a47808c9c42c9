"""`diagonals(D, n)`: the points (x, y) of the grid 0..n-1 by 0..n-1 with x - y in D."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

import numpy as np

from certlang.algebra.modular import dtype_below
from certlang.expanders import base, layout
from certlang.expanders.base import Expander, Shape
from certlang.expanders.integers.numerals import Numerals
from certlang.expanders.integers.window import Window, window
from certlang.expanders.operands import as_integer, integers
from certlang.expanders.sets.interval import Interval
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.types import Array, Value

_WHAT = "listing diagonals"


class Diagonals(Expander):
    """`differences` is a form of width 1 that holds only diagonals which meet the grid."""

    kind = "a set of diagonals"
    exact_bounds = True

    def __init__(self, differences: Form, n: int) -> None:
        self.n = n
        self.differences = _on_grid(differences, range(1 - n, n))
        self.made_of([self.differences])

    def definition(self) -> Hashable | None:
        return base.signature(self.differences), self.n

    def measure(self) -> Shape | None:
        return None if base.is_empty(self.differences) else Shape(2, 0, self.n - 1)

    def column_ranges(self) -> list[tuple[Value, Value]]:
        ((low, high),), last = base.column_ranges(self.differences), self.n - 1
        return [(max(low, 0), last + min(high, 0)), (max(-high, 0), last - max(low, 0))]

    def some_member(self) -> tuple[Value, ...]:
        (difference,) = base.some_member(self.differences)
        return max(difference, 0), max(-difference, 0)

    def count(self) -> int:
        """The diagonal d has n - |d| points."""
        differences = self.differences
        if isinstance(differences, (Numerals, Window)) and differences.bound() > base.SMALL:
            every, negative = differences.tally(self.n), differences.tally(0)
            return self.n * every.number - every.total + 2 * negative.total
        listed = differences.points().array.ravel()
        charge(len(listed) * (100 + self.n.bit_length() // 15), "counting diagonals")
        return self.n * len(listed) - sum(map(abs, listed.tolist()))

    def estimate(self) -> int:
        count = self.differences.bound()
        return self.size() if count <= base.SMALL else min(count, self.n) * self.n

    def holds(self, points: Points) -> Array:
        inside, rows = layout.as_numbers(points, (None, None), self.n)
        gaps = Points(layout.exact(rows[:, :1] - rows[:, 1:]))
        inside[inside] = base.holds(self.differences, gaps)
        return inside

    def expand(self) -> Points:
        self.size()
        return self.list_pieces(_WHAT)

    def pieces(self) -> Iterator[Points]:
        most, dtype = layout.block_rows(2), dtype_below(2 * self.n)
        for piece in base.pieces(self.differences):
            listed = piece.array.ravel().tolist()
            charge(200 * len(listed), _WHAT)
            lengths = [self.n - abs(difference) for difference in listed]
            for batch in layout.batches(lengths, most):
                differences = np.array(listed[batch], dtype)
                for start in range(0, lengths[batch.start], most):
                    counts = np.array([min(length - start, most) for length in lengths[batch]])
                    yield _stretches(differences, start, counts)


def _stretches(differences: Array, start: int, counts: Array) -> Points:
    """So many points of each diagonal, from its point number `start` on."""
    total = int(counts.sum())
    layout.charge_rows(total, 2, _WHAT, 10)
    along = np.arange(total) - np.repeat(np.cumsum(counts) - counts, counts)
    firsts = np.maximum(np.stack([differences, -differences], axis=1), 0) + start
    return Points(layout.exact(np.repeat(firsts, counts, axis=0) + along[:, None]))


def _on_grid(differences: Form, numbers: range) -> Form:
    if base.stray_entry(differences, numbers.start, numbers.stop - 1) is None:
        return differences
    cut = window(differences, numbers)
    if cut is None:
        points = differences.points()
        cut = layout.chosen(points, base.holds(Interval(numbers), points))
    cut.name = differences.name
    return cut


def diagonals(differences: Value, n: Value) -> Diagonals:
    form = integers(differences, "the first argument of `diagonals`")
    outline = base.shape(form)
    if outline is not None and outline.fields != {None}:
        message = "the diagonals must be integers, but they are elements of a field"
        raise Malformed("wrong-type", message, "take their numbers, with int(x)")
    return Diagonals(form, as_integer(n, "the side of the grid", 0))
