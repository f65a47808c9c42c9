"""Graphs: which format a file is in; and edge lists and adjacency matrices."""

from __future__ import annotations

import re

import numpy as np

from certlang.formats.documents import json_rows, text_rows
from certlang.formats.headings import EDGE_HEADERS, is_numeric
from certlang.formats.layouts.graph_standards import dimacs, graph6, graph6_lines, markup
from certlang.formats.layouts.labels import labelled
from certlang.formats.layouts.neighbours import (
    from_bare_lists,
    from_neighbours,
    neighbour_lines,
    state_vertices,
)
from certlang.formats.notations import text_after, uncommented
from certlang.formats.reading import Reading
from certlang.formats.rows import Rows, ambiguous, key_places
from certlang.formats.table import Table
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.text import counted, show
from certlang.values.types import Array, Value

_LINK = re.compile(r"(?<=[0-9])(?:-| ?(?:--|<->) ?)(?=[0-9])")
_TITLES = re.compile(r"(?:[^:\n]*+\n){0,20}?(?=[ \t]*+[^\s:]++[ \t]*+:[ \t]*+\[?[0-9])")
_EMPTY_LABEL = re.compile(r",\s*+(?:None|\{(?:'weight': 1(?:\.0)?)?\})(?=\s*+[)\]])")
_COUNT_KEYS = ("nodes", "vertices", "n", "order", "num_nodes", "num_vertices")


def read_text(text: str, key: str | None, reading: Reading) -> Value | None:
    if found := graph6_lines(text):
        return graph6(found, key, reading)
    if key is not None:
        return None
    if (listed := markup(text, reading)) is not None:
        return listed
    text = uncommented(text)
    if _EMPTY_LABEL.search(text):
        reading.note("the edges' labels are empty, and were not read")
        return edges(text_rows(_EMPTY_LABEL.sub("", text), reading))
    if (pairs := dimacs(text, reading)) is not None:
        return pairs
    if "{}" in text or "{'weight': 1" in text:  # NetworkX ends each edge with its attributes
        return edges(Table(re.sub(r"\{(?:'weight': 1(?:\.0)?)?\}", "", text), reading))
    top = _TITLES.match(text) if text.count(":") > 1 else None
    if top and not re.search(r"(?m)^[ \t]*+[0-9]", top[0]):
        if top[0].strip():
            reading.note(f"passed over the title {show(top[0].strip(), 60)}")
        return neighbour_lines(text_after(top), reading)
    if top is None and 1 < text.count(":") == len(re.findall(r"(?m)^[ \t]*+\S", text)):
        return neighbour_lines(text, reading)  # of named vertices
    if "-" in text and all(map(_is_link, text.split("\n"))):
        return edges(Table(_LINK.sub(" ", text), reading))
    return None


def _is_link(line: str) -> bool:
    return not line.strip() or len(_LINK.findall(line)) == 1


def read_object(fields: dict[str, Value], reading: Reading) -> Value | None:
    """An object that gives each vertex its neighbours, or that lists vertices beside edges."""
    for name in ("graph6", "sparse6", "g6"):
        if isinstance(fields.get(name), str) and (lines := graph6_lines(fields[name])):
            return graph6(lines, None, reading)
    if fields.get("directed") is True:
        raise Malformed("bad-graph", "the graph is directed", "save an undirected graph")
    key = next((key for key in ("edges", "links") if isinstance(fields.get(key), list)), None)
    if key is not None:
        found = edges(json_rows(fields[key], "", key, reading))
        stated = next((fields[name] for name in _COUNT_KEYS if name in fields), None)
        count = len(stated) if isinstance(stated, list) else stated
        if type(count) is int:
            state_vertices(reading, found, count)
        return found
    if len(fields) > 1 and all(type(value) in (list, dict) for value in fields.values()):
        lists = [[name, *map(str, others)] for name, others in fields.items()]
        if all(other in fields for others in lists for other in others):
            return from_neighbours(Rows(lists, reading, key_places(fields)))
    return None


def edges(rows: Rows) -> Value:
    if not len(rows):
        return np.empty((0, 2), np.int64)
    rows.wrap_flat_list()
    if isinstance(rows, Table):
        _take_names(rows)
        if (order := _take_counts(rows)) is not None:
            pairs = edges(rows)
            state_vertices(rows.reading, pairs, order)
            return pairs
    marks = rows.bit_matrix()
    found = marks if marks is not None and len(marks) == marks.shape[1] else labelled(rows)
    if isinstance(found, np.ndarray) and found.ndim == 2:
        height, width = found.shape
        if height == width > 2 and found.min() >= 0 and found.max() <= 1:
            return _from_matrix(found, rows)
        if height == 2 and width > 4:
            rows.reading.note("read each column as an edge")
            return found.T
        if width == 2:
            if rows.reading.doubtful_line is not None and _starts_with_an_edge(found, rows):
                rows.reading.doubtful_line = None
            return _without_counts(found, rows) if rows.is_text and height > 2 else found
        if width == 3 and height > 3 and (found[:, 2] == 1).all():
            rows.reading.note("the third column gives each edge the weight 1")
            return found[:, :2]
    if (pairs := from_bare_lists(found, rows.reading)) is not None:
        return pairs
    for index, row in enumerate(found):
        if len(row) != 2:
            message = f"{rows.where(index)} has {counted(len(row), 'entry', 'entries')}"
            hint = "give an edge as `u v`, or the neighbours of u as `u: v w ...`"
            raise Malformed("ragged-row", f"{message}, but an edge has 2", hint)
    return found


def _starts_with_an_edge(pairs: Array, rows: Rows) -> bool:
    """Many lists start with the edge 0,1. It is in doubt only where it would stand out."""
    charge(200 * len(pairs), "reading the graph")
    rest = np.sort(pairs[1:], axis=1)
    if (rest == (0, 1)).all(axis=1).any():
        return True
    labels, degrees = np.unique(rest, return_counts=True)
    if degrees.min() == degrees.max() > 1:
        return False
    listed = pairs.tolist()
    has_room = 0 in labels and degrees[np.isin(labels, (0, 1))].max() < degrees.max()
    if has_room or listed == sorted(listed):
        rows.reading.note(f"{rows.where(0)} was read as an edge; --header would pass over it")
        return True
    return False


def _take_names(table: Table) -> None:
    """Edges between named vertices look like their header, which is told by its words."""
    first = table.first()
    if len(table) < 2 or len(first) != 2 or any(map(is_numeric, first)):
        return
    if not {cell for row in table.cells()[1:] for cell in row}.isdisjoint(first):
        return
    if " ".join(first).lower() not in EDGE_HEADERS:
        message = f"{table.where(0)} may be a header, or an edge that meets no other"
        raise ambiguous(message, "name the columns source and target, or put # before the line")
    table.reading.note(f"{table.where(0)} was taken as a header: {show(' '.join(first))}")
    table.skip(1)


def _take_counts(table: Table) -> int | None:
    """The number of vertices, from a first line that is unlike the rest: `n`, `n m` or `n n m`."""
    first, rest = table.first(), len(table) - 1
    if (
        table.header
        or rest < 3
        or not all(re.fullmatch("[1-9][0-9]{0,17}", cell) for cell in first)
    ):
        return None
    order, width = int(first[0]), len(table.items[1].split())
    if len(first) == 1:
        is_counts = order == rest or (width == 2 and _labels_below(table) == order)
    elif len(first) == 2:  # as METIS writes
        is_counts = (
            order == rest and sum(map(len, table.cells()[1:])) == 2 * int(first[1]) > 2 * rest
        )
    else:  # as Matrix Market writes
        is_counts = first == [first[0], first[0], str(rest)]
    if not is_counts:
        return None
    table.reading.note(f"{table.where(0)} was taken as the size of the graph")
    table.skip(1)
    return order


def _labels_below(table: Table) -> int:
    return len({cell for row in table.cells()[1:] for cell in row})


def _without_counts(pairs: Array, rows: Rows) -> Array:
    """An edge list may start with its numbers of vertices and edges."""
    (order, size), rest = pairs[0], pairs[1:]
    if rows.header or size != len(rest) or (rest == size).any():
        return pairs
    labels = np.unique(rest)
    if order < len(labels) or (order in labels and order != len(labels)):
        return pairs
    if order in labels:
        raise ambiguous(
            f"{rows.where(0)} may be an edge, or may give the numbers of vertices and edges",
            "put # before a line of counts; or move the edge down",
        )
    rows.reading.note(f"{rows.where(0)} was taken as the numbers of vertices and edges")
    state_vertices(rows.reading, rest, int(order))
    return rest


def _from_matrix(matrix: Array, rows: Rows) -> Array:
    is_triangle = not np.tril(matrix, -1).any() or not np.triu(matrix, 1).any()
    if not is_triangle:
        rows.require(matrix == matrix.T, matrix, "the entry {} differs from its mirror image")
    rows.reading.note("read an adjacency matrix")
    pairs = np.argwhere(np.triu(matrix + matrix.T, 1))
    state_vertices(rows.reading, pairs, len(matrix), range(len(matrix)))
    return pairs
