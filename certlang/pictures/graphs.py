"""A graph, in rings by the distance from one vertex."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from certlang.families.degdiam.graph import Graph, simple_graph
from certlang.families.degdiam.search import distances
from certlang.pictures import canvas
from certlang.pictures.canvas import Canvas, NotDrawable
from certlang.values.text import jsonable
from certlang.values.types import Array, Value

_MOST_EDGES = 6_000_000
_MOST_DRAWN_EDGES = 4000
_MOST_RINGS = 200


def degdiam(sheet: Canvas) -> str:
    form, family = sheet.form, sheet.family
    if not 0 < form.size() <= _MOST_EDGES:
        raise NotDrawable
    graph = form if isinstance(form, Graph) else simple_graph(form.edges(), form.vertices)
    is_drawn = graph.size() <= _MOST_DRAWN_EDGES
    named = sheet.witnessed("vertex", "vertices")
    ends = _vertices(sheet, named) if is_drawn or graph.vertices <= 200_000 else []
    root = ends[0] if ends else 0
    depth = distances(graph, root)
    is_reached = depth < graph.vertices
    rings = np.bincount(depth[is_reached])
    if len(rings) > _MOST_RINGS:
        raise NotDrawable
    panels = sheet.panels(3.9, 2.1, 1) if is_drawn else sheet.panels(3)
    _ring_sizes(panels[-1], rings, family.d, family.k)
    text = (
        f"The vertices by their distance from {canvas.label(form.label(root), 40)}. "
        "Outlines show the most that the degree allows (Moore's bound)."
    )
    if is_drawn:
        depth = np.where(is_reached, depth, len(rings))
        far = ends[1] if len(ends) > 1 else int(depth.argmax())
        _draw(panels[0], graph, depth, None if "degree" in sheet.witness else far, sheet.mark)
        text += " A shortest path to a farthest vertex is marked." * sheet.verdict.valid
    return text


def _vertices(sheet: Canvas, labels: list[Value]) -> list[int]:
    """The numbers of the vertices that a witness names."""
    form = sheet.form
    return [
        next(v for v in range(form.vertices) if jsonable(form.label(v)) == label)
        for label in labels
    ]


def _ring_sizes(axes: Axes, rings: Array, degree: int, diameter: int) -> None:
    steps = np.arange(len(rings))
    axes.bar(steps, rings, color=[canvas.INK if s <= diameter else canvas.RED for s in steps])
    ceiling = 4 * int(rings.max())
    most = [1] + [min(degree * (degree - 1) ** s, ceiling) for s in range(len(rings) - 1)]
    axes.bar(steps[: diameter + 1], most[: diameter + 1], fill=False, edgecolor=canvas.GREY)
    axes.set(
        xlabel="distance",
        ylabel="vertices",
        ylim=(0, min(1.05 * max(*most, *rings), 0.98 * ceiling)),
    )
    canvas.whole_ticks(axes)


def _draw(axes: Axes, graph: Graph, depth: Array, far: int | None, mark: str) -> None:
    edges = graph.edges()
    arcs = np.concatenate([edges, edges[:, ::-1]])
    outward = arcs[depth[arcs[:, 1]] == depth[arcs[:, 0]] + 1]
    parent, turn = np.arange(graph.vertices), np.zeros(graph.vertices)
    parent[outward[:, 1]] = outward[:, 0]
    for ring in range(1, int(depth.max()) + 1):
        axes.add_patch(Circle((0, 0), ring, fill=False, edgecolor=canvas.PALE, linewidth=3))
        members = np.flatnonzero(depth == ring)
        members = members[np.argsort(turn[parent[members]], kind="stable")]
        turn[members] = 2 * np.pi * (np.arange(len(members)) + 0.5) / len(members)
    turn += 0.3 * depth / depth.max(initial=1)  # so that edges do not run through vertices
    places = depth[:, None] * np.stack([np.sin(turn), np.cos(turn)], 1)
    is_tree = (parent[edges[:, 0]] == edges[:, 1]) | (parent[edges[:, 1]] == edges[:, 0])
    width = min(1, max(0.25, 8 / len(edges) ** 0.5))
    _lines(axes, places[edges[~is_tree]], color=canvas.GREY, linewidth=width * 0.7, alpha=0.6)
    _lines(axes, places[edges[is_tree]], color=canvas.INK, linewidth=width)
    axes.plot(*places.T, "o", color=canvas.INK, ms=min(6, 45 / len(places) ** 0.5), mew=0)
    root = int(depth.argmin())
    if far is None:
        _lines(axes, places[arcs[arcs[:, 0] == root]], color=mark, linewidth=2)
    else:
        path = [far]
        while parent[path[-1]] != path[-1]:
            path.append(parent[path[-1]])
        axes.plot(*places[path].T, color=mark, linewidth=2.2)
    canvas.ring(axes, places[[root] if far is None else [root, far]], mark)
    axes.set_aspect("equal")
    axes.set_axis_off()


def _lines(axes: Axes, segments: Array, **style: Value) -> None:
    """All the segments as one path with gaps, which keeps an SVG small."""
    gaps = np.full((len(segments), 1, 2), np.nan)
    axes.plot(*np.concatenate([segments, gaps], 1).reshape(-1, 2).T, **style)
