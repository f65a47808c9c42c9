"""Sets in the n by n grid with no corner (x, y), (x + e, y), (x, y + e), where e is not 0."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from certlang.algebra.modular import widened
from certlang.families import register
from certlang.families.answers import objects
from certlang.families.kernels import pairs
from certlang.families.sets import SetFamily, Word
from certlang.problems.family import Rule, require_integer
from certlang.problems.verdict import Refutation
from certlang.runtime.budget import charge, current, reserve
from certlang.runtime.slices import first_witness
from certlang.values.form import Form
from certlang.values.text import counted, show
from certlang.values.types import Array

_WHAT = "searching for a corner"
_CHUNK_WORDS = 1 << 16
_PAIR_STEPS = 40


@dataclass(frozen=True)
class Corners(SetFamily):
    n: int

    name = "corners"
    answer = objects.GridPoints("n")
    task = (
        "Find as large a set of integer points (x, y), 0 <= x, y < {n}, as you can that never "
        "holds all of (x, y), (x + e, y) and (x, y + e) for a positive or negative e."
    )
    example = "problem corners(n=10)\nanswer diagonals(numerals({0, 1}^2, base=3, offset=-2), n)"
    helpers = ("diagonals", "numerals", "greedy")
    proved_forms = ("diagonals",)

    def __post_init__(self) -> None:
        require_integer(self, "n", 1)

    def fault(self, rows: Array) -> Sequence[Word] | None:
        """The two tips of a corner share an antidiagonal, and one the row and one the column."""
        largest = max(-int(rows.min()), int(rows.max()))
        x, y = widened(rows, 4 * largest).T
        (xs, width), (ys, height), (sums, lines) = _labels(x), _labels(y), _labels(x + y)
        crowds = np.bincount(sums)
        words = -(-lines // 64)
        size = 8 * words * (width + height)
        by_bits = size // 4 + len(rows) * words
        dense = by_bits <= _PAIR_STEPS * int(crowds @ crowds) and 2 * size < current().memory
        found = (_search_bits if dense else _search_tips)(xs, ys, sums)
        if found is None:
            return None
        (left, low), (right, _) = rows[list(found)].tolist()
        return [(left, low), (right, low), (left, low + right - left)]

    def cost(self, form: Form) -> int:
        count = form.bound()
        return 100_000 + count * (100 + min(self.n // 32, _PAIR_STEPS * count))

    def summary(self, count: int) -> str:
        return f"{counted(count, 'point')}, each tested as the vertex of a corner"

    def refutation(self, points: Sequence[Word]) -> Refutation:
        side = points[1][0] - points[0][0]
        return Refutation(
            "corner",
            "the points {}, {} and {} form a corner".format(*(show(p, 200) for p in points)),
            tuple(points),
            {"side": side},
            "(x, y), (x + e, y) and (x, y + e) may not all be chosen, for e of either sign",
        )

    def range_hint(self, stray: int) -> str:
        return "coordinates count from 0, and the grid does not wrap around"

    def form_rules(self, form: Form) -> Sequence[Rule]:
        from certlang.expanders.integers.diagonals import Diagonals

        return (register.DIFFERENCE_LIFT,) if isinstance(form, Diagonals) else ()

    def scan(self, rows: Array, given: int) -> Iterator[int]:
        what = "choosing points greedily"
        charge(300 * len(rows), what)
        rows_at, columns, antidiagonals = (defaultdict[int, list[int]](list) for _ in range(3))
        blocked: set[tuple[int, int]] = set()
        for index, (x, y) in enumerate(rows.tolist()):
            if index >= given and (x, y) in blocked:
                continue
            row, column, antidiagonal = rows_at[y], columns[x], antidiagonals[x + y]
            charge(2000 + 400 * (len(row) + len(column) + len(antidiagonal)), what)
            reserve(150 * len(blocked), what)
            blocked.add((x, y))
            for other in row:
                blocked.update([(x, y + other - x), (other, y + x - other)])
            for other in column:
                blocked.update([(x + other - y, y), (x + y - other, other)])
            for other in antidiagonal:
                blocked.update([(other, y), (x, x + y - other)])
            row.append(x)
            column.append(y)
            antidiagonal.append(x)
            yield index


def _labels(values: Array) -> tuple[Array, int]:
    """Small labels, equal where the values are, and a bound on them."""
    charge(10 * len(values), _WHAT)
    low, high = int(values.min()), int(values.max())
    if high - low <= 2 * len(values):
        return (values - low).astype(np.int64, copy=False), high - low + 1
    charge((3000 if values.dtype == object else 80) * len(values), _WHAT)
    distinct, labels = np.unique(values, return_inverse=True)
    return labels, len(distinct)


def _search_bits(xs: Array, ys: Array, sums: Array) -> tuple[int, ...] | None:
    """The indices of a vertex and of the tip in its row. Each line is a set of antidiagonals."""
    words = int(sums.max()) // 64 + 1
    places, bits = sums >> 6, np.uint64(1) << (sums & 63).view(np.uint64)
    reserve(8 * words * int(xs.max() + ys.max() + 2) + 64 * len(xs), _WHAT)
    charge(2 * words * int(xs.max() + ys.max() + 2) + 15 * len(xs), _WHAT)
    columns, rows = (np.zeros((lines.max() + 1, words), np.uint64) for lines in (xs, ys))
    np.add.at(columns.ravel(), xs * words + places, bits)
    np.add.at(rows.ravel(), ys * words + places, bits)
    chunk = max(1, _CHUNK_WORDS // words)

    def search(start: int, stop: int) -> tuple[int, int] | None:
        for first in range(start, stop, chunk):
            part = slice(first, min(stop, first + chunk))
            shared = columns.take(xs[part], axis=0)
            shared &= rows.take(ys[part], axis=0)
            # A point's row and column always meet on its own antidiagonal.
            shared.ravel()[np.arange(0, shared.size, words) + places[part]] ^= bits[part]
            if shared.max():
                vertex, word = divmod(int(shared.argmax()), words)
                line = 64 * word + int(shared[vertex, word]).bit_length() - 1
                return first + vertex, int(((ys == ys[first + vertex]) & (sums == line)).argmax())
        return None

    return first_witness(search, len(xs), len(xs) * (5 + words), _WHAT)


def _search_tips(xs: Array, ys: Array, sums: Array) -> tuple[int, ...] | None:
    """The same for a sparse set: look up the vertex of each two points of an antidiagonal."""
    charge(200 * len(xs), _WHAT)
    reserve(80 * len(xs), _WHAT)
    across = xs * (int(ys.max()) + 1)
    by_key, order = np.argsort(across + ys), np.argsort(sums, stable=True)
    keys = (across + ys)[by_key]
    across, ys, sums = across[order], ys[order], sums[order]

    def suspects(rows: slice, columns: slice) -> Array:
        return sums[rows, None] == sums[columns]

    def confirm(rows: Array, columns: Array) -> tuple[int, int] | None:
        places, there = pairs.places_in(keys, across[rows] + ys[columns])
        for hit in np.flatnonzero(there & (rows != columns))[:1]:
            return int(by_key[places[hit]]), int(order[columns[hit]])
        return None

    return pairs.first_pair(*pairs.run_bounds(sums), suspects, confirm, _PAIR_STEPS, _WHAT)
