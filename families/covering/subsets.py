"""The kernel: mark the rank of each t-subset of each block, and look for a rank that is missed.

Blocks are the sorted rows of an array over the points 0..v-1. A short one is padded with v.
"""

from __future__ import annotations

import math

import numpy as np

from certlang.runtime.budget import charge, current, reserve
from certlang.runtime.costs import power_steps
from certlang.runtime.slices import map_slices
from certlang.values.types import Array

WHAT = "marking the covered subsets"
_LARGEST_TABLE = 1 << 27
_MOST_IN_A_BLOCK = 1 << 22
_BATCH = 1 << 17


def choose(n: int, k: int) -> int:
    """The binomial coefficient, paid for."""
    if not 0 <= k <= n:
        return 0
    charge(200 + 20 * power_steps(min(k, n - k) * n.bit_length()), WHAT)
    return math.comb(n, k)


def derived(blocks: Array, v: int, point: int, kept: Array) -> Array:
    """The blocks through a point, cut down to the points `kept`, which are numbered in order."""
    charge(20_000 + 2 * blocks.size + 4 * v, WHAT)
    through = blocks[np.flatnonzero(blocks == point) // max(blocks.shape[1], 1)]
    charge(15 * through.size, WHAT)
    number = np.full(v + 1, len(kept))
    number[kept] = np.arange(len(kept))
    return np.sort(number[through], axis=1)[:, :-1]


def uncovered(blocks: Array, v: int, t: int) -> tuple[int, ...] | None:
    """A set of t of the v points that lies in no block, or None."""
    if t > v:
        return None
    charge(20_000 + 3 * blocks.size, WHAT)
    groups = _by_size(blocks, v, t)
    if not groups:
        return tuple(range(t))
    if t == 0 or groups[-1].shape[1] == v:
        return None
    total, counts = choose(v, t), [choose(group.shape[1], t) for group in groups]
    marks = sum(len(group) * count for group, count in zip(groups, counts, strict=True))
    if total <= min(_LARGEST_TABLE, 100 * marks + _BATCH) and counts[-1] <= _MOST_IN_A_BLOCK:
        return _first_unmarked(groups, counts, v, t, total)
    if marks < total:
        # Then the point that lies in the fewest marked sets lies in an unmarked one.
        loads = sum(
            np.bincount(group.ravel(), minlength=v) * (count / counts[-1] / group.shape[1])
            for group, count in zip(groups, counts, strict=True)
        )
        point = int(np.argmin(loads))
        found = _uncovered_through(blocks, v, t, point, np.delete(np.arange(v), point))
        if found is not None:
            return found
    budget = current()
    patience = budget.spent + budget.limit // 30  # for a witness, where a proof is out of reach
    for point in range(t - 1, v):  # as the largest of the set
        if total > budget.limit and budget.spent > patience:
            raise budget.refusal(max(total, marks), WHAT)
        found = _uncovered_through(blocks, v, t, point, np.arange(point))
        if found is not None:
            return found
    return None


def _uncovered_through(
    blocks: Array, v: int, t: int, point: int, kept: Array
) -> tuple[int, ...] | None:
    return with_point(uncovered(derived(blocks, v, point, kept), len(kept), t - 1), point, kept)


def with_point(found: tuple[int, ...] | None, point: int, kept: Array) -> tuple[int, ...] | None:
    """A set that the derived blocks miss, as one that the blocks miss."""
    return None if found is None else tuple(sorted([point, *kept[list(found)].tolist()]))


def _by_size(blocks: Array, v: int, least: int) -> list[Array]:
    """The blocks of at least this size, without padding, the smallest first."""
    if not blocks.size or blocks[:, -1].max() < v:
        return [blocks] if len(blocks) and blocks.shape[1] >= least else []
    sizes = (blocks < v).sum(axis=1)
    occurring = np.unique(sizes[sizes >= least]).tolist()
    charge(len(occurring) * (5000 + len(blocks)), WHAT)
    return [blocks[sizes == size, :size] for size in occurring]


def _first_unmarked(
    groups: list[Array], counts: list[int], v: int, t: int, total: int
) -> tuple[int, ...] | None:
    charge(total // 4 + 8 * t * (v - t + 200), WHAT)
    reserve(total + 8 * t * (v - t + 1) + 100 * counts[-1], WHAT)
    # The rank of x_1 < ... < x_t is the sum of C(x_j, j), which is terms[j - 1][x_j - j + 1].
    terms = [np.arange(v - t + 1)]
    for _ in range(t - 1):
        terms.append(terms[-1].cumsum())
    marked = np.zeros(total, bool)
    for group, count in zip(groups, counts, strict=True):
        size = group.shape[1]
        calls = t * (size - t + 3) * (1 + len(group) // max(_BATCH // count, 1))
        sums = count * ((2 if total < 1 << 21 else 6) + (size + 1) // (size - t + 2))
        map_slices(_mark, len(group), 1500 * calls + len(group) * sums, WHAT, group, terms, marked)
    rank = int(marked.argmin())
    if marked[rank]:
        return None
    points = []
    for place in reversed(range(t)):
        offset = int(terms[place].searchsorted(rank, "right")) - 1
        rank -= int(terms[place][offset])
        points.append(offset + place)
    return tuple(reversed(points))


def _mark(start: int, stop: int, blocks: Array, terms: list[Array], marked: Array) -> None:
    t, choices = len(terms), blocks.shape[1] - len(terms) + 1
    height = max(_BATCH // math.comb(blocks.shape[1], t), 1)
    for top in range(start, stop, height):
        columns = np.ascontiguousarray(blocks[top : min(top + height, stop)].T)
        # A row of ranks for each choice of the first few points, ordered by the last of them.
        ranks, ends = columns[:choices], list(range(1, choices + 1))
        for place in range(1, t):
            added = terms[place].take(columns[place : place + choices] - place)
            longer, filled = np.empty((sum(ends), ranks.shape[1]), np.int64), 0
            for choice, end in enumerate(ends):
                np.add(ranks[:end], added[choice], out=longer[filled : filled + end])
                ends[choice] = filled = filled + end
            ranks = longer
        marked[ranks.ravel()] = True
