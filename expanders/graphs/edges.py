"""Graphs as sets of edges. An edge has no direction, and its labels are never taken apart."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeAlias

from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.form import Form, Kind, Points, require_labels_as_written
from certlang.values.labels import label_keys, labels_in
from certlang.values.points import as_points
from certlang.values.text import show
from certlang.values.types import Set, Value, is_set, members, order_key

Edge: TypeAlias = frozenset[Value]

_WHAT = "listing the edges"


class EdgeSet(Form):
    """It gives each edge as a pair with the lesser label first, in sorted order."""

    kind = "a graph"
    member_kind = Kind.GRAPH

    @abstractmethod
    def ends(self) -> Iterable[Iterable[Value]]:
        """The labels at the ends of each edge. A loop may have one."""

    @cached_property
    def edge_set(self) -> frozenset[Edge]:
        charge(600 * self.size(), _WHAT)
        hold(300 * self.size(), _WHAT)
        return frozenset(map(frozenset, self.ends()))

    @cached_property
    def _pairs(self) -> Set:
        charge(2500 * self.size(), _WHAT)
        hold(150 * self.size(), _WHAT)
        ordered = (sorted(edge, key=order_key) for edge in self.ends())
        return Set((ends[0], ends[-1]) for ends in ordered)

    def expand(self) -> Points:
        return as_points(self._pairs)

    def __iter__(self) -> Iterator[Value]:
        return iter(self._pairs)

    def __contains__(self, value: Value) -> bool:
        try:
            edge = _edge(value)
        except Malformed:
            return False
        return edge in self.edge_set


class Edges(EdgeSet):
    """What `|`, `&` and `-` give if an operand is a graph."""

    def __init__(self, edges: frozenset[Edge]) -> None:
        self.edge_set = edges

    def ends(self) -> Iterable[Iterable[Value]]:
        return self.edge_set

    def size(self) -> int:
        return len(self.edge_set)


def edge_set(collection: Value) -> frozenset[Edge]:
    """The members of any collection, read as edges."""
    if isinstance(collection, EdgeSet):
        return collection.edge_set
    require_labels_as_written(collection)
    listed = members(collection, "a collection of edges")
    hold(300 * len(listed), _WHAT)
    return frozenset(map(_edge, listed))


def _edge(value: Value) -> Edge:
    charge(4000, _WHAT)
    ends = labels_in(value) or ()
    if len(ends) != 2 and not (len(ends) == 1 and is_set(value)):  # the set {u, u} is a loop
        message = f"beside a graph each member is an edge, but {show(value)} is no pair of labels"
        raise Malformed("wrong-kind", message, "set(G) is the plain set of the pairs of a graph G")
    return frozenset(label_keys(tuple(ends)))
