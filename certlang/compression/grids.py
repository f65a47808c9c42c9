"""Subsets of a grid: as diagonals, as numbered cells, or as tiles."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.compression import literals
from certlang.compression.code import Code, call, comprehension
from certlang.compression.rows import work
from certlang.compression.search import Search
from certlang.values.types import Array

_LONGEST_PERIOD = 2000


def diagonals(search: Search, rows: Array, side: int) -> Iterator[Code]:
    work(len(rows), 60)
    differences, counts = np.unique(rows[:, 0] - rows[:, 1], return_counts=True)
    differences = differences[2 * counts > side - np.abs(differences)]
    if len(differences):
        from certlang.expanders.integers.diagonals import diagonals as expanded

        made = expanded(differences, side).points().array
        chosen = search.points(differences[:, None], None).named()
        code = call("diagonals", chosen, str(side), note="diagonals")
        yield search.corrected(code, made, rows, None)


def numbered_cells(search: Search, rows: Array, side: int) -> Iterator[Code]:
    """The cells by their numbers, which a bitmap or a list of gaps holds more densely."""
    cells = literals.integer_set(rows[:, 0] * side + rows[:, 1])
    yield comprehension(f"divmod(c, {side})", "c", cells)


def tiles(search: Search, rows: Array, side: int) -> Iterator[Code]:
    """The same small patterns over a few diagonals of a torus."""
    gaps = np.unique(rows[:, 0] - rows[:, 1])
    periods = range(2, min(side // 2, _LONGEST_PERIOD) + 1)
    work(len(periods) * (len(gaps) + 2000), 10)
    shares = [(len(np.unique(gaps % period)) / period**0.9, period) for period in periods]
    for _, period in sorted(shares)[:2]:
        tops, lows = np.divmod(rows, period)
        words = np.column_stack([tops, lows[:, 0], (lows[:, 0] - lows[:, 1]) % period])
        point = f"({period} * u + x, {period} * v + (x - d) % {period})"
        parts = search.points(words, None).named()
        yield Code(comprehension(point, "u, v, x, d", parts), note="residues")
