"""`lift(G, darts)` and `cayley(G, generators)`: graphs that a group acts on freely."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from certlang.algebra.groups import Group
from certlang.expanders.graphs.edges import EdgeSet
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.labels import label_keys
from certlang.values.text import show
from certlang.values.types import Array, Value, is_set, kind_of, members

_WHAT = "listing the edges"


class Lift(EdgeSet):
    """A dart (u, v, a) joins (u, x) to (v, x a) for each x. The members are the edges, as pairs.

    Vertex (u, x) has the number `i * order + j`, where u is `bases[i]` and x is element j.
    `arcs[i]` holds the neighbours of (u, identity) as such pairs (i, j), each once. Loops are
    dropped, and so is a base vertex that has nothing else.
    """

    kind = "a voltage graph"

    def __init__(self, group: Group, darts: Sequence[tuple[Value, Value, Value]]) -> None:
        self.group = group
        place: dict[Value, int] = {}
        arcs: dict[int, set[tuple[int, int]]] = {}
        for tail, head, voltage in darts:
            charge(2000, "reading the darts")
            hold(400, "reading the darts")
            forward = group.index(voltage)
            if forward or tail != head:
                u, v = (place.setdefault(end, len(place)) for end in (tail, head))
                backward = group.index(group.inverse(group.element(forward)))
                arcs.setdefault(u, set()).add((v, forward))
                arcs.setdefault(v, set()).add((u, backward))
        self.bases = list(place)
        self.arcs = [sorted(arcs[u]) for u in range(len(place))]
        self.vertices = len(place) * group.order

    def label(self, vertex: int) -> Value:
        base, element = divmod(vertex, self.group.order)
        return self.bases[base], self.group.element(element)

    def size(self) -> int:
        return sum(map(len, self.arcs)) * self.group.order // 2

    @cached_property
    def adjacency(self) -> tuple[Array, Array]:
        """The degree of each vertex, and the neighbours of one vertex after another."""
        order = self.group.order
        charge(8 * self.size() + 2 * self.vertices + 3000 * sum(map(len, self.arcs)), _WHAT)
        hold(16 * self.size() + 8 * self.vertices, _WHAT)
        neighbours, start = np.empty(2 * self.size(), np.int64), 0
        for arcs in self.arcs:
            fibre = neighbours[start : start + order * len(arcs)].reshape(order, len(arcs))
            start += fibre.size
            for column, (head, voltage) in zip(fibre.T, arcs, strict=True):
                np.add(self.group.right_table(self.group.element(voltage)), head * order, column)
        degrees = np.array([len(arcs) for arcs in self.arcs], np.int64)
        return degrees.repeat(order if self.arcs else 0), neighbours

    def edges(self) -> Array:
        """Each edge once, as two vertex numbers."""
        return edges_of(*self.adjacency)

    def ends(self) -> Iterator[tuple[Value, Value]]:
        edges = self.edges()
        charge(400 * len(edges) + 500 * self.vertices, _WHAT)
        hold(200 * len(edges) + 200 * self.vertices, _WHAT)
        labels = list(map(self.label, range(self.vertices)))
        return ((labels[u], labels[v]) for u, v in edges.tolist())


class Cayley(Lift):
    """A lift of one vertex, whose vertices are named by the elements alone."""

    kind = "a Cayley graph"

    def label(self, vertex: int) -> Value:
        return self.group.element(vertex)


def edges_of(degrees: Array, neighbours: Array) -> Array:
    """Each edge of a simple graph once, with its lesser end first."""
    charge(12 * len(neighbours), _WHAT)
    hold(24 * len(neighbours), _WHAT)
    tails = np.arange(len(degrees)).repeat(degrees)
    forward = tails < neighbours
    return np.column_stack([tails[forward], neighbours[forward]])


def _group(value: Value, caller: str) -> Group:
    if not isinstance(value, Group):
        message = f"{caller} needs a group, but {show(value)} is {kind_of(value)}"
        hint = "make one with cyclic(m), semidirect(m, n, a) or group(p1, p2, ...)"
        raise Malformed("wrong-type", message, hint)
    return value


def cayley(G: Value, generators: Value) -> Cayley:
    group = _group(G, "cayley")
    return Cayley(group, [(0, 0, a) for a in members(generators, "a collection of generators")])


def lift(G: Value, darts: Value) -> Lift:
    group, listed = _group(G, "lift"), members(darts, "a collection of darts")
    for dart in listed:
        if is_set(dart) or not isinstance(dart, (tuple, list)) or len(dart) != 3:
            hint = "a dart (u, v, a) joins (u, x) to (v, x a) for each x in the group"
            raise Malformed("wrong-shape", f"{show(dart)} is not a dart", hint)
    ends = label_keys([end for dart in listed for end in dart[:2]])
    return Lift(group, list(zip(ends[::2], ends[1::2], (dart[2] for dart in listed), strict=True)))
