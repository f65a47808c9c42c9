"""Graphs in DIMACS, GraphML and GML, and in McKay's graph6 and sparse6."""

from __future__ import annotations

import re

import numpy as np

from certlang.formats.layouts.neighbours import (
    state_vertices,
)
from certlang.formats.nested import line_at
from certlang.formats.reading import Reading
from certlang.formats.rows import ambiguous
from certlang.formats.table import Table
from certlang.runtime.budget import charge, off_the_clock, reserve
from certlang.runtime.errors import Malformed
from certlang.values.text import counted, cut, show
from certlang.values.types import Array, Value

_DIMACS = re.compile(r"^[ \t]*p[ \t]+[a-z]+[ \t]+([0-9]{1,18})[ \t]+([0-9]{1,18})[ \t]*$", re.M)
_GML = re.compile(r"\s*+(?:(?:Creator|Version) .*\s*+)*+graph\s*+\[")
_GRAPH6 = re.compile(r"(?:>>(?:graph|sparse)6<<)?(:?)([?-~]+)")


def dimacs(text: str, reading: Reading) -> Array | None:
    """The edges, if the text has a line such as `p edge 10 15`."""
    header = _DIMACS.search(text) if "p" in text else None
    if header is None:
        return None
    order, size = int(header[1]), int(header[2])
    charge(20 * len(text), "reading the graph")
    text = "\n" + text[: header.start()] + text[header.end() :]
    text = re.sub(r"\n[ \t]*+c(?!\S).*", "\n", text)
    if stray := re.search(r"\n[ \t]*+(?![ea][ \t]++[0-9])(\S.*)", text):
        message = f"line {line_at(text, stray.start())} is not `e u v`: {show(stray[1])}"
        raise Malformed("stray-text", message, "a comment in DIMACS starts with `c`")
    pairs = np.empty((0, 2), np.int64)
    if text.strip():
        table = Table(re.sub(r"\n[ \t]*+[ea]", "\n", text)[1:], reading)
        pairs = table.grid()
        table.require_integers(pairs)
        if pairs.shape[1] == 3 and (pairs[:, 2] == 1).all():  # weights
            pairs = pairs[:, :2]
        if pairs.shape[1] != 2:
            message = f"{table.where(0)} has {counted(pairs.shape[1], 'number')}, but an edge has 2"
            raise Malformed("ragged-row", message)
        base = int(pairs.min() != 0)
        inside = (pairs >= base) & (pairs < order + base)
        table.require(inside, pairs, f"vertex {{}} is outside {base}..{order + base - 1}")
    if len(pairs) not in (size, 2 * size):  # some files list an edge from both of its ends
        line = line_at(header.string, header.start())
        message = f"line {line} announces {counted(size, 'edge')}, but the file has {len(pairs):,}"
        raise Malformed("wrong-count", message, "the file may be cut short")
    base = int(not pairs.size or pairs.min() != 0)
    state_vertices(reading, pairs, order, range(base, order + base))
    reading.note(f"read a DIMACS graph, with vertices counted from {base}")
    return pairs


def markup(text: str, reading: Reading) -> list[Value] | None:
    """The edges of a graph in GraphML or GML, as NetworkX, igraph and Sage write them."""
    is_graphml = text.lstrip().startswith("<") and "<graphml" in text[:2000]
    if not is_graphml and not _GML.match(text):
        return None
    name = "GraphML" if is_graphml else "GML"
    if "<!ENTITY" in text:
        raise Malformed("bad-graph", "the file declares entities of XML, which are not read")
    charge(3000 * len(text), f"reading {name}")
    reserve(100 * len(text), f"reading {name}")
    with off_the_clock():
        import networkx
    try:
        graph = (
            networkx.parse_graphml(text.strip()) if is_graphml else networkx.parse_gml(text, "id")
        )
    except (networkx.NetworkXError, SyntaxError, ValueError, KeyError, TypeError) as error:
        raise Malformed(
            "bad-graph", f"this is no graph in {name}: {cut(str(error), 100)}"
        ) from None
    if graph.is_directed():
        raise _directed(name)
    pairs = list(graph.edges())
    state_vertices(reading, pairs, len(graph), list(graph))
    reading.note(f"read a graph in {name}")
    return pairs


def _directed(name: str) -> Malformed:
    return Malformed("bad-graph", f"the graph in {name} is directed", "save an undirected graph")


def graph6_lines(text: str) -> list[re.Match[str]]:
    if re.match(r"\s*+(?:>>digraph6<<|&[?-~]++\s*+$)", text[:100_000], re.MULTILINE):
        raise _directed("digraph6")
    lines = (line.strip() for line in re.findall(r"(?m)^[ \t]*+(?!#|```\w*$)\S.*", text[:200]))
    if not _GRAPH6.fullmatch(next(lines, "")):
        return []
    lines = (line.strip() for line in re.findall(r"(?m)^[ \t]*+(?!#|```\w*$)\S.*", text))
    charge(10 * len(text) + 1000 * text.count("\n"), "reading the graph")
    matches = [_GRAPH6.fullmatch(line) for line in lines]
    return [match for match in matches if match] if all(matches) else []


def graph6(lines: list[re.Match[str]], key: str | None, reading: Reading) -> Array:
    if key is None and len(lines) > 1:
        message = f"the file holds {len(lines):,} graphs"
        raise ambiguous(message, f"choose one with --member 1 to --member {len(lines)}")
    if key is not None and not (re.fullmatch("[0-9]{1,18}", key) and 1 <= int(key) <= len(lines)):
        message = f"the file holds {counted(len(lines), 'graph')}, and none is number {cut(key)}"
        raise Malformed("no-member", message)
    is_sparse, data = lines[int(key or 1) - 1].groups()
    name = "sparse6" if is_sparse else "graph6"
    with off_the_clock():
        import networkx
        from networkx.readwrite.graph6 import data_to_n

    try:
        order, _ = data_to_n([ord(character) - 63 for character in data[:8]])
        most = 6 * len(data) // max(order.bit_length(), 1)  # edges
        if not is_sparse:
            most = int(np.bitwise_count(np.frombuffer(data.encode(), np.uint8) - 63).sum())
        charge(1500 * (order + len(data)) + 4000 * most, f"reading {name}")
        reserve(400 * (order + most) + 20 * len(data), f"reading {name}")
        read = networkx.from_sparse6_bytes if is_sparse else networkx.from_graph6_bytes
        graph = read(f"{is_sparse}{data}".encode())
    except (networkx.NetworkXError, ValueError, IndexError) as error:
        message = f"{show(data, 30)} is not a graph in {name}: {cut(str(error), 100)}"
        raise Malformed("bad-graph6", message) from None
    pairs = np.array(list(graph.edges()), np.int64).reshape(-1, 2)
    state_vertices(reading, pairs, order, range(order))
    reading.note(f"read a graph in {name}")
    return pairs
