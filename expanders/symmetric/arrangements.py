"""`arrangements(X)`: the coordinates of each point in every order."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from math import comb

import numpy as np

from certlang.expanders import base, layout
from certlang.expanders.base import Expander, Shape
from certlang.expanders.operands import point_or_points
from certlang.expanders.spellings import read_from
from certlang.runtime.budget import charge
from certlang.runtime.costs import divide_steps
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.columns import require_one_reading
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.types import Array, Value

_WHAT = "listing arrangements"


class Arrangements(Expander):
    kind = "a set of arrangements"
    exact_bounds = True

    def __init__(self, source: Form) -> None:
        self.source = source
        self.made_of([source])

    @cached_property
    def patterns(self) -> Points:
        """One row, sorted, for each multiset of coordinates."""
        points = self.source.points()
        field = next(filter(None, points.fields), None)
        fields = (field,) * points.width
        if len(points.array) and points.fields != fields:
            require_one_reading([points.fields, points.fields[1:] + points.fields[:1], fields])
            if not layout.recast(points, fields).all():
                message = "the coordinates to arrange must be plain numbers, or lie in one field"
                raise Malformed("mixed-fields", message)
        return layout.distinct(Points(sorted_rows(points.array), fields))

    @cached_property
    def _tallies(self) -> tuple[Array, Array]:
        """The distinct entries of each pattern, and how often each occurs; padded with zeros."""
        rows = self.patterns.array
        layout.charge_rows(len(rows), rows.shape[1], _WHAT, 300 if rows.dtype == object else 40)
        kinds = np.zeros(rows.shape, np.int64)
        kinds[:, 1:] = np.cumsum(rows[:, 1:] != rows[:, :-1], axis=1)
        where = (np.arange(len(rows))[:, None], kinds)
        counts = np.zeros((len(rows), kinds.max(initial=0) + 1), np.int64)
        np.add.at(counts, where, 1)
        entries = np.zeros(counts.shape, rows.dtype)
        entries[where] = rows
        return entries, counts

    @cached_property
    def pattern_sizes(self) -> list[int]:
        """How many arrangements each pattern has."""
        return [_multinomial(counts) for counts in self._tallies[1].tolist()]

    def definition(self) -> Hashable | None:
        return base.signature(self.source)

    def measure(self) -> Shape | None:
        return base.shape(self.patterns)

    def count(self) -> int:
        return sum(self.pattern_sizes)

    def some_member(self) -> tuple[Value, ...]:
        return base.some_member(self.patterns)

    def column_ranges(self) -> list[tuple[Value, Value]]:
        outline = base.filled_shape(self)
        return [(outline.low, outline.high)] * outline.width

    def stray_entry(self, low: int, high: int) -> Value | None:
        return base.stray_entry(self.patterns, low, high)

    def holds(self, points: Points) -> Array:
        fields = self.patterns.fields
        if fields and fields[0]:
            inside, rows = layout.as_numbers(points, fields, fields[0].order)
        else:
            inside = layout.recast(points, fields)
            rows = points.array[inside]
        inside[inside] = layout.rows_among(Points(sorted_rows(rows), fields), self.patterns)
        return inside

    def overlap(self, other: Form) -> int | None:
        if not isinstance(other, Arrangements):
            return None
        shared = base.holds(other, self.patterns).tolist()
        return sum(size for size, both in zip(self.pattern_sizes, shared, strict=True) if both)

    def expand(self) -> Points:
        return self.list_pieces(_WHAT)

    def pieces(self) -> Iterator[Points]:
        entries, counts = self._tallies
        fields, sizes = self.patterns.fields, self.pattern_sizes
        most = layout.block_rows(len(fields))
        for batch in layout.batches(sizes, most):
            if sizes[batch.start] <= most:
                yield Points(_arranged(entries[batch], counts[batch]), fields)
                continue
            symbols = entries[batch.start]
            for head, rest in _prefixes(counts[batch.start].tolist(), sizes[batch.start], most):
                tails = _arranged(symbols[None], np.array([rest]))
                array = layout.cartesian(Points(symbols[None, head]), Points(tails)).array
                yield Points(array, fields)


def sorted_rows(rows: Array) -> Array:
    layout.charge_rows(len(rows), rows.shape[1], "sorting coordinates", 20)
    if rows.dtype != object:
        return np.sort(rows, axis=1)
    ranks = arrays.row_keys(rows.reshape(-1, 1)).reshape(rows.shape)
    return np.take_along_axis(rows, np.argsort(ranks, axis=1), axis=1)


def _multinomial(counts: Sequence[int]) -> int:
    total, result = 0, 1
    for count in filter(None, counts):
        total += count
        bits = min(total, min(count, total - count) * total.bit_length())
        charge(300 + divide_steps(2 * bits + result.bit_length(), bits), "counting arrangements")
        result *= comb(total, count)
    return result


def _prefixes(counts: list[int], size: int, most: int) -> Iterator[tuple[list[int], list[int]]]:
    """Starts of arrangements that have at most `most` endings, and the counts that they leave."""
    waiting: list[tuple[list[int], list[int], int]] = [([], counts, size)]
    while waiting:
        head, left, size = waiting.pop()
        if size <= most:
            yield head, left
            continue
        charge(len(left) * (500 + 10 * (len(head) + len(left)) + size.bit_length()), _WHAT)
        for kind in reversed(range(len(left))):
            if left[kind]:
                rest = [*left[:kind], left[kind] - 1, *left[kind + 1 :]]
                waiting.append(([*head, kind], rest, size * left[kind] // sum(left)))


def _arranged(entries: Array, counts: Array) -> Array:
    """Every arrangement of each multiset: a tree grown a place at a time, then read backwards."""
    width = int(counts[0].sum())
    pattern, levels = np.arange(len(counts)), []
    for _ in range(width):
        layout.charge_rows(2 * len(counts), 8 + counts.shape[1], _WHAT, 2)
        parent, kind = np.nonzero(counts)
        counts, pattern = counts[parent], pattern[parent]
        counts[np.arange(len(kind)), kind] -= 1
        levels.append((parent, entries[pattern, kind]))
    layout.charge_rows(len(counts), width, _WHAT, 10)
    columns = np.empty((width, len(counts)), entries.dtype)
    node = np.arange(len(counts))
    for place in reversed(range(width)):
        parent, entry = levels[place]
        columns[place], node = entry[node], parent[node]
    return np.ascontiguousarray(columns.T)


def arrangements(points: Value) -> Form:
    form = Arrangements(point_or_points(points))
    if len(base.possible_fields(form.parts[0])) > 1:
        base.shape(form)  # which refuses entries that cannot share a column
    return read_from(form, points)
