"""The kernel: breadth-first search from many vertices at once, with a bit for each."""

from __future__ import annotations

import numpy as np

from certlang.families.degdiam.graph import Graph
from certlang.runtime.budget import charge, reserve
from certlang.runtime.slices import first_witness
from certlang.values.types import Array

_WHAT = "measuring distances"
_CACHED_VERTICES = 30_000  # whose bits still fit the cache
_SMALL_GRAPH = 8192  # vertices
_GATHERED = 1 << 18  # words at once
_FEW_SOURCES = 8
_BITS = np.left_shift(1, np.arange(64, dtype=np.uint64), dtype=np.uint64)


def search_steps(vertices: int, arcs: int, rounds: int, sources: int) -> int:
    words = _words(vertices, sources)
    each = words * (1 if vertices < _CACHED_VERTICES else 2)
    return -(-sources // (64 * words)) * rounds * (5000 + each * (vertices + arcs) // 3)


def _words(vertices: int, sources: int) -> int:
    """The words of bits at each vertex. NumPy gathers rows of 32 bytes with a loop of its own."""
    needed = max(-(-sources // 64), 1)
    return min(needed, 16) if sources <= 512 or vertices <= _SMALL_GRAPH else 4


def distances(graph: Graph, source: int) -> Array:
    """The distance of each vertex from one, or the number of vertices if there is no path."""
    count, degrees = graph.vertices, graph.degrees
    charge(12 * len(graph.neighbours) + 20 * count, _WHAT)
    reserve(24 * len(graph.neighbours) + 24 * count, _WHAT)
    regular = graph.neighbours.reshape(count, -1) if degrees.min() == degrees.max() else None
    found, unseen = np.full(count, count), np.ones(count, bool)
    frontier, level, waiting = np.array([source]), 0, count
    while len(frontier):
        charge(15_000, _WHAT)
        found[frontier], unseen[frontier] = level, False
        level, waiting = level + 1, waiting - len(frontier)
        if not waiting:
            break
        if regular is not None:
            reached = regular.take(frontier, axis=0).ravel()
        else:
            sizes = degrees[frontier]
            offsets = (graph.starts[frontier] - np.cumsum(sizes) + sizes).repeat(sizes)
            reached = graph.neighbours[offsets + np.arange(len(offsets))]
        if 16 * len(reached) < count:
            frontier = np.unique(reached[unseen[reached]])
        else:
            marks = np.zeros(count, bool)
            marks[reached] = True
            frontier = np.flatnonzero(marks & unseen)
    return found


def far_pair(graph: Graph, limit: int, sources: Array | None = None) -> tuple[int, int] | None:
    """One of the sources, by default all vertices, and a vertex that is over `limit` from it."""
    count = graph.vertices
    limit = min(limit, count - 1)
    few = sources is not None and len(sources) <= _FEW_SOURCES and count > 2000
    if few or limit > 2 * count.bit_length():
        for source in sources.tolist() if sources is not None and few else [0]:
            found = distances(graph, source)
            if found.max() > limit:
                return source, int(found.argmax())
            if 2 * found.max() <= limit:  # any two vertices are joined through this one
                return None
        if few:
            return None
    search = _Search(graph, limit, sources)
    steps = search_steps(count, len(graph.neighbours), max(limit, 1), len(search.sources))
    return first_witness(search.run, -(-len(search.sources) // (64 * search.words)), steps, _WHAT)


class _Search:
    """Row v of `balls` has a bit for each source that is within so many steps of v."""

    def __init__(self, graph: Graph, rounds: int, sources: Array | None) -> None:
        count, degrees = graph.vertices, graph.degrees
        self.rounds, self.everywhere = rounds, sources is None
        self.sources = np.arange(count) if sources is None else sources
        self.words = _words(count, len(self.sources))
        charge(30_000 + 15 * len(graph.neighbours), _WHAT)
        reserve((40 + 8 * self.words) * len(graph.neighbours) + 40 * self.words * count, _WHAT)
        # Column v of the table holds v and its neighbours. What would widen it too much is extra.
        largest = int(degrees.max())
        width = min(largest, 2 * len(graph.neighbours) // count)
        self.table = np.arange(count)[None].repeat(width + 1, axis=0)
        self.hubs = self.extra = self.extra_starts = degrees[:0]
        if width == largest:
            self.table[1:].T[np.arange(width) < degrees[:, None]] = graph.neighbours
            return
        inside = np.arange(len(graph.neighbours)) - graph.starts.repeat(degrees) < width
        self.table[1:].T[np.arange(width) < degrees[:, None]] = graph.neighbours[inside]
        self.hubs, self.extra = np.flatnonzero(degrees > width), graph.neighbours[~inside]
        self.extra_starts = np.cumsum(degrees[self.hubs] - width) - (degrees[self.hubs] - width)

    def run(self, start: int, stop: int) -> tuple[int, int] | None:
        (depth, count), words, batch = self.table.shape, self.words, 64 * self.words
        balls, grown = np.empty((2, count, words), np.uint64)
        height = min(max(_GATHERED // (depth * words), 1), count)
        gathered = np.empty(depth * height * words, np.uint64)
        for first in range(start * batch, stop * batch, batch):
            sources = self.sources[first : first + batch]
            # The pairs with an earlier vertex were settled when that was a source.
            settled = first if self.everywhere else 0
            for radius in range(self._begin(balls, sources), self.rounds):
                # After a step, the balls of its neighbours hold all that a vertex has itself.
                table = self.table[1:] if radius else self.table
                for top in range(settled if radius == self.rounds - 1 else 0, count, height):
                    part = table[:, top : top + height]
                    rows = gathered[: part.size * words].reshape(len(table), -1, words)
                    balls.take(part, axis=0, out=rows, mode="wrap")
                    np.bitwise_or.reduce(rows, axis=0, out=grown[top : top + height])
                if len(self.hubs):
                    grown[self.hubs] |= np.bitwise_or.reduceat(balls[self.extra], self.extra_starts)
                balls, grown = grown, balls
            if ~np.bitwise_and.reduce(balls[settled:], axis=None):
                vertex, word = np.argwhere(~balls[settled:])[0].tolist()
                missing = int(~balls[settled + vertex, word])
                place = 64 * word + (missing & -missing).bit_length() - 1
                return int(sources[place % len(sources)]), settled + vertex
        return None

    def _begin(self, balls: Array, sources: Array) -> int:
        """Follow every walk for as long as that is cheaper than a round; return for how long."""
        words = self.words
        ends, done = sources.take(np.arange(64 * words), mode="wrap").reshape(words, 64), 0
        while done < self.rounds and 16 * ends.size <= balls.size and not len(self.hubs):
            ends, done = self.table.take(ends, axis=1), done + 1
        places = ends * words + np.arange(words)[:, None]
        bits = np.broadcast_to(_BITS, places.shape)
        balls.fill(0)
        np.bitwise_or.at(balls.ravel(), places.ravel(), bits.ravel())
        return done
