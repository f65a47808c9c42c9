"""Graphs, given as their vertices and their edges, and comparator networks."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from certlang.algebra import networks
from certlang.algebra.cliques import Graph
from certlang.interpreter.builtins.arguments import integer, takes_packed, wrong_type
from certlang.runtime.budget import charge, reserve
from certlang.runtime.errors import Malformed
from certlang.values.containers import iterate, keyed, listed, make_dict, make_list
from certlang.values.packed import PackedRows, as_array, as_set, unpacked
from certlang.values.text import show
from certlang.values.types import Array, List, Value, Vec, is_set, range_size

_WHAT = "reading a graph"


def _places(vertices: Value) -> Value:
    """The distinct vertices in order: a range, or else a dict that gives the place of each."""
    if isinstance(vertices, range) and vertices.step == 1 and abs(vertices.start) < 1 << 60:
        reserve(64 * range_size(vertices), _WHAT)
        return vertices
    distinct = make_dict((vertex, None) for vertex in iterate(unpacked(vertices), 200))
    return {vertex: place for place, vertex in enumerate(distinct)}


def _pairs(name: str, pairs: Value, places: Value, noun: str) -> Array:
    """A row for each pair, with the places of its two ends. Only an edge may be a set."""
    packed = as_array(pairs) if isinstance(pairs, PackedRows) else None
    if packed and packed[0].shape[1:] == (2,) and isinstance(places, range):
        charge(8000 + 10 * len(pairs), _WHAT)
        ends = packed[0].astype(np.int64) - places.start
        if not len(ends) or (ends.min() >= 0 and ends.max() < len(places)):
            return ends
    found: list[Value] = []
    for pair in iterate(unpacked(pairs), 800, _WHAT):
        is_ordered = isinstance(pair, (tuple, list))
        if not (is_ordered or (noun == "vertices" and is_set(pair))) or len(listed(pair)) != 2:
            raise wrong_type(name, f"pairs of {noun}", pair)
        found += listed(pair)
        if not len(found) % 4096:
            reserve(64 * len(found), _WHAT)
    if not isinstance(places, Mapping):
        charge(100 * len(places), _WHAT)
        places = {vertex: place for place, vertex in enumerate(places)}
    try:
        return np.array([places[end] for end in keyed(found, _WHAT)], np.int64).reshape(-1, 2)
    except KeyError as missing:
        message = f"`{name}` was given a pair with {show(missing.args[0])}, which is not among the"
        raise Malformed("domain", f"{message} {noun}") from None


def _graph(name: str, vertices: Value, edges: Value) -> tuple[Value, Graph]:
    places = _places(vertices)
    graph = Graph(len(places), _pairs(name, edges, places, "vertices"))
    return places if isinstance(places, range) else list(places), graph


@takes_packed
def count_cliques(vertices: Value, edges: Value, size: Value) -> int:
    """count_cliques(vertices, edges, size)

    The number of sets of `size` vertices, each two of which are joined. An edge is a pair of
    vertices, and has no direction.

    Example: count_cliques(0..4, combinations(0..4, 2), 3)  #=> 10
    """
    wanted = integer("count_cliques", size, 0, "a size")
    return _graph("count_cliques", vertices, edges)[1].count_cliques(wanted)


@takes_packed
def first_clique(vertices: Value, edges: Value, size: Value) -> List | None:
    """first_clique(vertices, edges, size)

    A list of `size` vertices, each two of which are joined, or None if there is none.

    Example: first_clique(1..4, [(1, 2), (2, 3), (3, 4), (4, 2)], 3)  #=> [2, 3, 4]
    """
    wanted = integer("first_clique", size, 0, "a size")
    names, graph = _graph("first_clique", vertices, edges)
    found = graph.first_clique(wanted)
    return None if found is None else make_list([names[place] for place in found])


@takes_packed
def largest_clique(vertices: Value, edges: Value) -> List:
    """largest_clique(vertices, edges)

    A longest list of vertices, each two of which are joined.

    Example: len(largest_clique(0..4, [(i, (i + 1) % 5) for i in 0..4]))  #=> 2
    """
    names, graph = _graph("largest_clique", vertices, edges)
    return make_list([names[place] for place in graph.largest_clique()])


@takes_packed
def is_connected(vertices: Value, edges: Value) -> bool:
    """is_connected(vertices, edges)

    Whether the edges, pairs of vertices, link every vertex to every other.

    Example: is_connected(1..4, [(1, 2), (3, 4)])  #=> False
    """
    places = _places(vertices)
    ends = _pairs("is_connected", edges, places, "vertices")
    charge(1000 * len(ends) + 50 * len(places), _WHAT)
    reserve(150 * len(ends), _WHAT)
    leader, parts = list(range(len(places))), len(places)
    for u, v in ends.tolist():
        while leader[u] != u or leader[v] != v:
            leader[u], leader[v] = leader[leader[u]], leader[leader[v]]
            u, v = leader[u], leader[v]
        leader[u], parts = v, parts - (u != v)
    return parts <= 1


def _network(name: str, network: Value, n: Value) -> list[list[int]]:
    wires = _places(range(integer(name, n, 1, "a number of wires")))
    if is_set(network):
        raise wrong_type(name, "a list of comparators", network, "they act in order")
    comparators = _pairs(name, network, wires, "wires")
    reserve(150 * len(comparators), _WHAT)
    return comparators.tolist()


@takes_packed
def unsorted_input(network: Value, n: Value) -> Vec | None:
    """unsorted_input(network, n)

    A vector of n zeros and ones that a list of comparators leaves unsorted, or None if it sorts
    every input. The comparator (i, j) puts the smaller of two values on wire i.

    Example: unsorted_input([(0, 1), (1, 2)], 3)  #=> vec(1, 1, 0)
    Example: unsorted_input([(0, 1), (1, 2), (0, 1)], 3)  #=> None
    """
    found = networks.unsorted_input(_network("unsorted_input", network, n), n)
    return None if found is None else Vec(found)


@takes_packed
def network_outputs(network: Value, n: Value) -> Value:
    """network_outputs(network, n)

    The set of the vectors that a list of comparators can make of n zeros and ones.

    Example: network_outputs([(0, 1)], 2)  #=> {vec(0, 0), vec(0, 1), vec(1, 1)}
    """
    rows = networks.outputs(_network("network_outputs", network, n), n)
    return as_set(PackedRows((Vec, (int,) * n), rows))
