"""The drawing that a family file asks for in its `picture`: shapes, points or step functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import Circle, Polygon
from matplotlib.ticker import MaxNLocator

from certlang.pictures import canvas
from certlang.pictures.canvas import Canvas, NotDrawable
from certlang.runtime.budget import charge
from certlang.runtime.errors import FamilyFault
from certlang.values.containers import listed
from certlang.values.types import Array, Value

_MOST_SHAPES = 5000
_MOST_BANDS = 1200  # across a chart; more would be lost between pixels
_FILL = "#6aa5d4"
# Rows: where the axes x, y and z point on the page, and towards the viewer.
_VIEW = np.array([[0.866, -0.171, -0.470], [0.5, 0.296, 0.814], [0.0, 0.940, -0.342]])


def picture(sheet: Canvas) -> str:
    try:
        layers = sheet.form.evaluation.declared("picture")
    except FamilyFault:  # as when an invalid answer has no hull, or no convolution
        raise NotDrawable from None
    if not isinstance(layers, dict) or not layers.keys() & {*_SHAPES, "steps", "table"}:
        raise NotDrawable
    if "steps" in layers:
        return steps(sheet, layers["steps"])
    if "table" in layers:
        return _table(sheet, layers["table"])
    return shapes(sheet, layers)


def shapes(sheet: Canvas, layers: dict[str, Value]) -> str:
    (axes,) = sheet.panels(4.6)
    marked = sheet.witness.get("indices", [])
    remarks = [draw(axes, layers[key], marked) for key, draw in _SHAPES.items() if key in layers]
    axes.autoscale_view()
    axes.set_aspect("equal")
    axes.set_axis_off()
    return " ".join(filter(None, remarks))


def _numbers(value: Value, dimensions: int) -> Array:
    items = [list(listed(row)) for row in listed(value)] if dimensions == 2 else listed(value)
    charge(200 * len(items), "drawing the answer")
    try:
        array = canvas.floats(np.array(items, object))
    except (TypeError, ValueError):
        raise NotDrawable from None
    if array.ndim != dimensions or not array.size:
        raise NotDrawable
    return array


def _rows(value: Value, *widths: int) -> Array:
    rows = _numbers(value, 2)
    if len(rows) > _MOST_SHAPES or rows.shape[1] not in widths:
        raise NotDrawable
    return rows


def _outline(axes: Axes, corners: Value, _: list[int]) -> str:
    axes.add_patch(Polygon(_rows(corners, 2), facecolor=canvas.PALE, edgecolor=canvas.GREY))
    return ""


def _filled(axes: Axes, patches: list[Any], marked: list[int], noun: str) -> str:
    colours = [canvas.RED if place in marked else _FILL for place in range(len(patches))]
    style: dict[str, Any] = {"edgecolor": canvas.INK, "linewidth": 0.6, "alpha": 0.65}
    axes.add_collection(PatchCollection(patches, facecolor=colours, **style))
    return f"The {noun}." + " Those of the witness are red." * bool(marked)


def _discs(axes: Axes, discs: Value, marked: list[int]) -> str:
    return _filled(axes, [Circle((x, y), abs(r)) for x, y, r in _rows(discs, 3)], marked, "discs")


def _polygons(axes: Axes, polygons: Value, marked: list[int]) -> str:
    if not 0 < len(polygons := listed(polygons)) <= _MOST_SHAPES:
        raise NotDrawable
    return _filled(axes, [Polygon(_rows(each, 2)) for each in polygons], marked, "polygons")


def _points(axes: Axes, points: Value, marked: list[int]) -> str:
    rows = _numbers(points, 2)
    if len(rows) > _MOST_SHAPES:
        raise NotDrawable
    width = rows.shape[1]
    _dots(
        axes, rows[:, :3] @ _VIEW if width > 2 else np.pad(rows, [(0, 0), (0, 3 - width)]), marked
    )
    if width <= 2:
        return "The points."
    return (
        f"The points{' in three of their coordinates' * (width > 3)}; the paler are further back."
    )


def _directions(axes: Axes, vectors: Value, marked: list[int]) -> str:
    rows = _rows(vectors, 3)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    axes.add_patch(Circle((0, 0), 1, facecolor=canvas.PALE, edgecolor=canvas.GREY))
    _dots(axes, rows / np.where(lengths > 0, lengths, 1) @ _VIEW, marked)
    return "The points on the unit sphere; the paler are further back."


def _dots(axes: Axes, places: Array, marked: list[int]) -> None:
    x, y, depth = places.T
    shades = 1 - 0.8 * (depth.max() - depth) / (np.ptp(depth) or 1)
    size = min(30, 4000 / len(places))
    axes.scatter(x, y, size, canvas.INK, alpha=shades, linewidths=0, zorder=4, clip_on=False)
    if shown := [place for place in marked if place < len(places)]:
        canvas.ring(axes, places[shown, :2], canvas.RED)


_SHAPES: dict[str, Callable[[Axes, Value, list[int]], str]] = {
    "outline": _outline,
    "polygons": _polygons,
    "discs": _discs,
    "points": _points,
    "directions": _directions,
}


def steps(sheet: Canvas, functions: Value) -> str:
    if not isinstance(functions, dict) or not 0 < len(functions) <= 4:
        raise NotDrawable
    charts, is_merged = sheet.stacked(1.9 * len(functions), *[1] * len(functions)), False
    for axes, (name, values) in zip(charts, functions.items(), strict=True):
        heights = _numbers(values, 1)
        edges = np.unique(np.linspace(0, len(heights), _MOST_BANDS + 1).astype(int))
        top = np.maximum(np.maximum.reduceat(heights, edges[:-1]), 0)
        bottom = np.minimum(np.minimum.reduceat(heights, edges[:-1]), 0)
        axes.stairs(top, edges, baseline=bottom, fill=True, color=canvas.INK)
        axes.set(title=canvas.label(name, 60), xlim=(0, len(heights)))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        is_merged |= len(heights) > _MOST_BANDS
    for place in sheet.witness.get("indices", []):
        charts[0].axvline(place + 0.5, color=canvas.RED, linewidth=1.2)
    return "The height of each step." + " Neighbouring steps show as their extremes." * is_merged


def _table(sheet: Canvas, rows: Value) -> str:
    table = _numbers(rows, 2)
    values, symbols = np.unique(table, return_inverse=True)
    (axes,) = sheet.panels(min(4.6, 0.7 + 0.2 * len(table)))
    canvas.symbol_cells(axes, symbols.reshape(table.shape), len(values))
    return "Each entry is a cell, and each value has a colour."
