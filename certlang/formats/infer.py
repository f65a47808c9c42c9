"""The parameters that an answer fixes. A wrong guess is harmless: the problem is then checked."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from certlang.families.labels import labelled
from certlang.formats.reading import Reading
from certlang.values.form import Form
from certlang.values.labels import label_keys
from certlang.values.points import flatten, point_rows
from certlang.values.types import Value, members

WIDTH = {
    "capset": "d",
    "apfree_q": "n",
    "shannon": "d",
    "trifference": "n",
    "kissing": "d",
    "kissing_theta": "d",
}


def infer_parameters(answer: Value, reading: Reading) -> None:
    if isinstance(answer, Form):
        return
    items = answer if isinstance(answer, np.ndarray) and answer.ndim else members(answer)
    if not len(items):
        return
    family = reading.family
    if family in WIDTH:
        reading.fix(WIDTH[family], len(flatten(items[0])))
    elif family in ("lineq", "corners"):
        rows = point_rows(items)[0]
        if rows.size and rows.dtype != object:
            reading.fix("n", int(rows.max()) + (family == "corners"))
        elif rows.size and set(map(type, rows.flat)) == {int}:
            reading.fix("n", max(rows.flat) + (family == "corners"))
    elif family in ("heilbronn", "heilbronn_shape"):
        reading.fix("n", len(items))
        rows = point_rows(items)[0]
        if rows.dtype == object or (family == "heilbronn" and rows.max(initial=0) == 1):
            reading.fix("real", True)
    elif family == "labs":
        reading.fix("N", len(items))
    elif family == "mols":
        reading.fix("n", len(members(items[0])))
    elif family == "schur":
        is_classes = isinstance(items[0], (list, set, frozenset, np.ndarray))
        reading.fix("k", len(items) if is_classes else len(set(label_keys(members(items)))))
    elif family == "covering":
        blocks = labelled(items, "a block")
        reading.fix("v", len(blocks.labels))
        reading.fix("k", int(blocks.sizes.max()))
    elif family == "degdiam":
        _infer_graph(items, reading)
    elif family == "matmul":
        _infer_scheme(members(items), reading)


def _infer_graph(edges: Value, reading: Reading) -> None:
    from certlang.families.degdiam.graph import read_graph
    from certlang.families.degdiam.search import distances, far_pair

    graph = read_graph(edges)
    reading.fix("d", int(graph.degrees.max(initial=0)))
    if "k" in reading.params or not graph.vertices:
        return
    diameter = int(distances(graph, 0).max())  # the number of vertices, if it is not connected
    while diameter < graph.vertices and (pair := far_pair(graph, diameter)):
        diameter = int(distances(graph, pair[0]).max())
    reading.fix("k", min(diameter, graph.vertices - 1))


def scheme_shape(lengths: Sequence[int]) -> tuple[int, int, int] | None:
    """The n, m, p for which these are nm, mp and np."""
    if len(lengths) != 3 or not all(lengths):
        return None
    volume = math.isqrt(math.prod(lengths))
    n, m, p = volume // lengths[1], volume // lengths[2], volume // lengths[0]
    return (n, m, p) if [n * m, m * p, n * p] == list(lengths) else None


def _infer_scheme(triples: Sequence[Value], reading: Reading) -> None:
    shape = scheme_shape([len(flatten(factor)) for factor in members(triples[0])])
    for name, size in zip("nmp", shape or (), strict=False):
        reading.fix(name, size)
    if "over" not in reading.params and any(Fraction in map(type, flatten(t)) for t in triples):
        reading.fix("rational", True)
