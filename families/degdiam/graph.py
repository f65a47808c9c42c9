"""A listed graph, and how one is read from edges."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from certlang.expanders.layout import renumbered
from certlang.families.labels import labelled
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.form import Form, Kind
from certlang.values.points import Points
from certlang.values.text import counted, show
from certlang.values.types import Array, Value, is_set, members

_WHAT = "reading the graph"


class Graph(Form):
    """A simple graph with no lone vertex: the degrees, and the neighbours of each in turn."""

    kind = "a graph"
    member_kind = Kind.GRAPH

    def __init__(self, degrees: Array, neighbours: Array, labels: Array | None = None) -> None:
        self.degrees = degrees
        self.neighbours = neighbours
        self.labels = labels
        self.vertices = len(degrees)

    @cached_property
    def starts(self) -> Array:
        """Where the neighbours of each vertex begin."""
        return np.cumsum(self.degrees) - self.degrees

    def label(self, vertex: int) -> Value:
        return vertex if self.labels is None else self.labels.item(vertex)

    def size(self) -> int:
        return len(self.neighbours) // 2

    def edges(self) -> Array:
        """Each edge once, as two vertex numbers."""
        from certlang.expanders.graphs.lift import edges_of

        return edges_of(self.degrees, self.neighbours)

    def expand(self) -> Points:
        """The edges, under their labels if those are integers."""
        integers = self.labels is not None and self.labels.dtype != object
        return Points(self.labels[self.edges()] if integers else self.edges())  # type: ignore[index]

    def __iter__(self) -> Iterator[Value]:
        charge(500 * self.size(), _WHAT)
        return ((self.label(u), self.label(v)) for u, v in self.edges().tolist())


def read_graph(value: Value) -> Graph:
    """Edges with any labels. Loops are dropped, and an edge that is given twice counts once."""
    read = labelled(value, "an edge")
    ends, sizes, labels = read
    if (sizes != 2).any():
        edges = members(value)
        for index in np.flatnonzero(sizes != 2).tolist():
            if sizes[index] != 1 or not is_set(edges[index]):  # the set {u, u} is a loop
                found = counted(int(sizes[index]), "end")
                message = f"the edge {show(read.group(index))} has {found}, not 2"
                raise Malformed("wrong-length", message, "an edge is a pair of labels")
        ends = ends[(sizes == 2).repeat(sizes)]
    loops = ends[::2] == ends[1::2]
    if loops.any() or len(ends) < len(read.numbers):
        ends, used = renumbered(ends[~loops.repeat(2)])
        labels = labels[used]
    return simple_graph(ends.reshape(-1, 2), len(labels), labels)


def simple_graph(edges: Array, vertices: int, labels: Array | None = None) -> Graph:
    """The graph with these edges, none of which is a loop."""
    charge(30_000 + 50 * len(edges), _WHAT)
    hold(48 * len(edges), _WHAT)
    shift = vertices.bit_length()
    tails, heads = edges.T.astype(np.int32 if shift < 16 else np.int64, order="C")
    arcs = np.concatenate([tails << shift | heads, heads << shift | tails])
    arcs.sort()
    repeated = arcs[1:] == arcs[:-1]
    arcs = (np.delete(arcs, np.flatnonzero(repeated)) if repeated.any() else arcs).astype(np.int64)
    return Graph(np.bincount(arcs >> shift, minlength=vertices), arcs & (1 << shift) - 1, labels)
