"""Graphs given by the neighbours of each vertex, of which each must have one."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from certlang.families.answers.matrices import NumberedGraph
from certlang.formats.layouts.labels import labelled
from certlang.formats.nested import line_at
from certlang.formats.reading import Reading
from certlang.formats.rows import Rows, ambiguous
from certlang.formats.table import Table
from certlang.problems.verdict import Refutation
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.text import show
from certlang.values.types import Value

_NEIGHBOURS = re.compile(r"^[ \t]*+([^\s:]++)[ \t]*+:(.*)", re.MULTILINE)


def from_bare_lists(lists: Value, reading: Reading) -> Value | None:
    """Row i holds the neighbours of vertex i, or each row starts with its vertex.

    Only lists that agree with each other are taken, so that a damaged edge list is still named.
    """
    if isinstance(lists, np.ndarray):
        lists = lists.tolist() if lists.ndim == 2 else []
    is_mostly_pairs = 2 * sum(len(row) == 2 for row in lists) > len(lists)
    if is_mostly_pairs and len(lists[-1]) == 1:  # NetworkX ends a sparse graph's lists so
        is_mostly_pairs = max(map(len, lists)) < 3
    if len(lists) < 4 or is_mostly_pairs or not all(map(len, lists)):
        return None
    charge(600 * sum(map(len, lists)), "reading the graph")
    labels = {label for row in lists for label in row}
    numbered = [[vertex, *row] for vertex, row in enumerate(lists, int(0 not in labels))]
    for rows in (numbered, lists):
        vertices = [row[0] for row in rows]
        pairs = [(row[0], other) for row in rows for other in row[1:]]
        arcs, back = set(pairs), {(v, u) for u, v in pairs}
        # NetworkX writes each edge from one end only.
        is_once = rows is lists and len(rows[-1]) == 1 and arcs.isdisjoint(back)
        has_row_each = len(set(vertices)) == len(rows) and labels <= set(vertices)
        if has_row_each and (arcs == back or is_once):
            reading.note("read a list of neighbours for each vertex")
            state_vertices(reading, pairs, len(vertices), vertices)
            return pairs
    return None


def neighbour_lines(text: str, reading: Reading) -> Value:
    for stray in re.finditer(r"(?m)^[ \t]*+[^\s:][^:\n]*+$", text):
        message = f"line {line_at(text, stray.start())} is not `u: v w ...`: {show(stray[0])}"
        raise Malformed("stray-text", message)
    lines = _NEIGHBOURS.sub(r"\1 \2", re.sub(r"[,\[\]]", " ", text))
    return from_neighbours(Table(lines, reading))


def from_neighbours(rows: Rows) -> Value:
    lists = labelled(rows)
    lists = lists.tolist() if isinstance(lists, np.ndarray) else lists
    charge(200 * sum(map(len, lists)), "reading the graph")
    rows.reading.note("read a list of neighbours for each vertex")
    pairs = [(row[0], other) for row in lists for other in row[1:]]
    if len(lists) > 2 and set(map(len, lists)) == {3} and set(pairs) != {p[::-1] for p in pairs}:
        message = "each line may give a vertex with two neighbours, or the name of an edge"
        raise ambiguous(message, "give each edge as `u v`, with nothing in front")
    vertices = list(dict.fromkeys(label for row in lists for label in row))
    state_vertices(rows.reading, pairs, len(vertices), vertices)
    return pairs


def state_vertices(
    reading: Reading, pairs: Value, count: int, names: Sequence[Value] | None = None
) -> None:
    """A graph that is only its edges cannot hold a vertex without any, and is refuted here."""
    reading.vertices = count
    if isinstance(reading.answer, NumberedGraph):
        return
    charge(200 * len(pairs), "reading the graph")
    if isinstance(pairs, np.ndarray):
        joined = set(np.unique(pairs[pairs[:, 0] != pairs[:, 1]]).tolist())
    else:
        joined = {end for u, v in pairs if u != v for end in (u, v)}
    if len(joined) >= count or count < 2:
        return
    if names is None:
        message = f"the file has {count:,} vertices, but only {len(joined):,} lie on an edge"
        facts = {"vertices": count, "joined": len(joined)}
    else:
        lonely = next(name for name in names if name not in joined)
        message, facts = f"vertex {show(lonely)} has no neighbour", {"vertex": lonely}
    message += ", so the graph is not connected"
    raise Refutation("disconnected", message, facts=facts).error()
