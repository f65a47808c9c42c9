"""Cliques, by a search on bit sets that greedy colouring prunes (Tomita; San Segundo)."""

from __future__ import annotations

import numpy as np

from certlang.runtime.budget import charge, reserve
from certlang.runtime.jit import Int64Rows, Int64s, Kernel, popcount, trailing_zeros
from certlang.values.types import Array

_WHAT = "searching for cliques"
_FIRST_STEPS = 20_000
_MOST_STEPS = 20_000_000  # of one call of the kernel


class Graph:
    """Vertices 0..count-1, and an array with a row for each edge. Loops and repeats are ignored."""

    def __init__(self, count: int, edges: Array) -> None:
        words = count // 64 + 1
        charge(30_000 + 100 * len(edges) + (count + 1) * (100 + 4 * words), _WHAT)
        reserve(80 * len(edges) + 8 * (count + 1) * words, _WHAT)
        edges = edges[edges[:, 0] != edges[:, 1]]
        # Colouring the vertices of high degree first takes fewer colours.
        self._order = np.argsort(-np.bincount(edges.ravel(), minlength=count), kind="stable")
        ends = np.argsort(self._order)[edges]
        # The search starts from one more vertex, which leads to all the others.
        tails = np.concatenate((ends.ravel(), np.full(count, count)))
        heads = np.concatenate((ends[:, ::-1].ravel(), np.arange(count)))
        self._adjacent = np.zeros((count + 1, words), np.int64)
        np.bitwise_or.at(self._adjacent.ravel(), tails * words + (heads >> 6), 1 << (heads & 63))

    def count_cliques(self, size: int) -> int:
        return self._searched(size, stops_at_first=False)[0] if size else 1

    def first_clique(self, size: int) -> list[int] | None:
        if not size:
            return []
        count, path = self._searched(size, stops_at_first=True)
        return sorted(self._order[path[1:]].tolist()) if count else None

    def largest_clique(self) -> list[int]:
        best: list[int] = []
        while (larger := self.first_clique(len(best) + 1)) is not None:
            best = larger
        return best

    def _searched(self, size: int, stops_at_first: bool) -> tuple[int, Array]:
        root, words = len(self._order), self._adjacent.shape[1]
        if size > root:
            return 0, self._order
        reserve(8 * words * (root + 2 * size + 3), _WHAT)
        candidates, branches = np.zeros((2, size + 1, words), np.int64)
        candidates[0], path = -1, np.zeros(size + 1, np.int64)
        branches[0, -1] = np.int64(1) << root % 64
        total, depth, steps = 0, 0, _FIRST_STEPS
        while depth >= 0 and not (total and stops_at_first):
            state = self._adjacent, candidates, branches, path, depth, steps, stops_at_first
            depth, count = _search.run(steps + (root + size) * (4 + words), _WHAT, *state)
            total, steps = total + count, min(2 * steps, _MOST_STEPS)
        return total, path


@Kernel
def _search(
    adjacent: Int64Rows,
    candidates: Int64Rows,
    branches: Int64Rows,
    path: Int64s,
    depth: int,
    steps: int,
    stops_at_first: bool,
) -> tuple[int, int]:
    """Go on for about so many steps. Gives the new depth, -1 at the end, and the cliques met.

    Invariant: `path[:depth]` is a clique, `candidates[depth]` has the vertices that may still join
    it, and each clique that is not yet counted takes one of those in `branches[depth]`.
    """
    words, count = adjacent.shape[1], 0
    free = np.zeros(words, np.int64)
    while depth >= 0 and steps > 0:
        steps -= 20 + 3 * words
        word = words - 1
        while word >= 0 and branches[depth, word] == 0:
            word -= 1
        if word < 0:
            depth -= 1
            continue
        bit = branches[depth, word] & -branches[depth, word]
        branches[depth, word] ^= bit
        candidates[depth, word] ^= bit
        vertex = 64 * word + trailing_zeros(bit)
        path[depth] = vertex
        wanted, members = len(path) - 1 - depth, 0
        for i in range(words):
            common = candidates[depth, i] & adjacent[vertex, i]
            candidates[depth + 1, i] = branches[depth + 1, i] = common
            members += popcount(common)
            if common:
                path[depth + 1] = 64 * i + trailing_zeros(common)
        if wanted == 1:
            count += members
            if count and stops_at_first:
                break
        elif members >= wanted:
            depth += 1
            steps -= (members + wanted) * (4 + words)
            # A clique has at most one vertex of a colour, so it has one outside wanted - 1 colours.
            for _ in range(wanted - 1):
                for i in range(words):
                    free[i] = branches[depth, i]
                for i in range(words):
                    while free[i]:
                        bit = free[i] & -free[i]
                        free[i] ^= bit
                        branches[depth, i] ^= bit
                        coloured = 64 * i + trailing_zeros(bit)
                        for j in range(i, words):
                            free[j] &= ~adjacent[coloured, j]
    return depth, count
