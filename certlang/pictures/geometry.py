"""Points in the plane and on a sphere. Floats only place them: the verdict is already exact."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Polygon

from certlang.families.heilbronn import Heilbronn
from certlang.formats.reading import Reading
from certlang.pictures import canvas
from certlang.pictures.canvas import Canvas, NotDrawable
from certlang.runtime.budget import charge
from certlang.values.types import Array

_MOST_VECTORS = 250_000
_MOST_PAIRS = 12_000_000
_VECTOR_MARKS = 1500  # more are drawn as pixels, to keep an SVG small


def heilbronn(sheet: Canvas) -> str:
    family = sheet.family
    points = canvas.floats(sheet.listed(5000))
    if isinstance(family, Heilbronn):
        region = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * family.side
    else:
        region = canvas.floats(np.array(family.T, object))
    width, height = np.ptp(np.vstack([region, points]), axis=0)
    if not 1e-100 < min(width, height) <= max(width, height) < 1e100:
        raise NotDrawable
    (axes,) = sheet.panels(min(4.6, max(1.5, 6 * height / width)))
    axes.add_patch(Polygon(region, facecolor=canvas.PALE, edgecolor=canvas.GREY))
    axes.plot(*points.T, "o", color=canvas.INK, ms=min(5, 50 / len(points) ** 0.5), zorder=4)
    axes.set_aspect("equal")
    axes.set_axis_off()
    if not sheet.verdict.valid:
        canvas.ring(axes, points[sheet.witness.get("indices", [])], sheet.mark)
        return "The points and their region."
    least = list(family.smallest_triangle(sheet.form).corners)
    ties = _nearly_as_small(points, least)
    for corners in ties[:150]:
        axes.add_patch(Polygon(points[corners], color=sheet.mark, alpha=0.13, linewidth=0.4))
    axes.add_patch(Polygon(points[least], color=sheet.mark, alpha=0.9, linewidth=1.5, zorder=3))
    canvas.ring(axes, points[least], sheet.mark)
    others = f" The pale ones are within 0.1% of its area ({len(ties) - 1:,} in all)."
    return "A triangle of least area is marked." + (others if len(ties) > 1 else "")


def _nearly_as_small(points: Array, least: list[int]) -> Array:
    if len(points) > 120:
        return np.empty((0, 3), int)
    x, y = (points[None] - points[:, None]).transpose(2, 0, 1)
    areas = np.abs(x[:, :, None] * y[:, None, :] - y[:, :, None] * x[:, None, :])
    found = np.argwhere(areas <= areas[tuple(least)] * 1.001)
    return found[(np.diff(found) > 0).all(1)]


def spherical_code(sheet: Canvas) -> str:
    dimension = sheet.family.d
    vectors = _units(sheet.listed(min(_MOST_VECTORS, 6_000_000 // dimension)))
    limit = math.acos(max(-1, min(1, float(sheet.family.bound))))
    count = len(vectors)
    rows = np.unique(np.linspace(0, count - 1, min(count, _MOST_PAIRS // count)).astype(int))
    charge(len(rows) * count * (30 + dimension // 8), "drawing the answer")
    cosines = vectors[rows] @ vectors.T
    cosines[np.arange(len(rows)), rows] = -2
    i, j = np.unravel_index(cosines.argmax(), cosines.shape)
    pair = _witness_pair(sheet, vectors) if not sheet.verdict.valid else vectors[[rows[i], j]]
    sphere, chart = sheet.panels(3.3, 1.15, 1)
    view = _project(sphere, vectors, pair if count > 1 else pair[:0], limit, sheet.mark)
    angles = np.degrees(np.arccos(np.clip(cosines[cosines > -2], -1, 1)))
    pairs = np.bincount(np.rint(angles).astype(int), minlength=181) / max(len(angles), 1)
    chart.vlines(np.flatnonzero(pairs), 0, 100 * pairs[pairs > 0], canvas.INK, linewidth=1.4)
    chart.axvspan(0, math.degrees(limit), color=canvas.RED, alpha=0.1, linewidth=0)
    chart.set(xlim=(0, 184), xticks=range(0, 181, 30), xlabel="angle in degrees", ylim=(0, None))
    chart.set_ylabel("% of pairs")
    text = f"{view} Angles below {math.degrees(limit):.2f} degrees (shaded) are forbidden."
    if len(rows) < count:
        text += f" The angles are those from {len(rows):,} of the vectors."
    if sheet.verdict.valid and count > 1:
        chart.plot(angles.min(), 0, "^", color=sheet.mark, clip_on=False, zorder=5)
        among = " among them" if len(rows) < count else ""
        text += f" The closest pair{among} is marked: {angles.min():.2f} degrees."
    return text


def _units(rows: Array) -> Array:
    vectors = canvas.floats(rows)
    largest = np.abs(vectors).max(1, keepdims=True)
    vectors /= np.where(largest > 0, largest, 1)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)


def _witness_pair(sheet: Canvas, vectors: Array) -> Array:
    if "points" not in sheet.witness:
        return vectors[sheet.witness.get("indices", [])]
    number = Reading(sheet.family.answer_type, {}).number  # a witness holds 1/2 as text
    return _units(np.array([list(map(number, row)) for row in sheet.witness["points"]], object))


def _project(axes: Axes, vectors: Array, pair: Array, limit: float, mark: str) -> str:
    dimension = vectors.shape[1]
    # The Coxeter plane of the signed permutations, in which many codes look symmetric.
    turns = np.pi * np.arange(dimension) / dimension
    plane = np.stack([np.cos(turns), np.sin(turns)], 1) * math.sqrt(2 / max(dimension, 2))
    places = np.unique((vectors @ plane).round(3), axis=0)
    axes.add_patch(Circle((0, 0), 1, facecolor=canvas.PALE, edgecolor=canvas.GREY, linewidth=0.6))
    reach = 1.05
    if dimension == 2 and len(places) <= 200:
        radius = math.sin(limit / 2)
        reach += radius
        for x, y in places:
            axes.add_patch(Circle((x, y), radius, color=canvas.INK, alpha=0.25, linewidth=0))
    size = min(5, max(0.6, 45 / len(places) ** 0.5))
    is_dense = len(places) > _VECTOR_MARKS
    axes.plot(*places.T, "o", color=canvas.INK, ms=size, mew=0, rasterized=is_dense)
    canvas.ring(axes, pair @ plane, mark, joined=True)
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    axes.set_axis_off()
    return "The unit vectors." if dimension <= 2 else "The unit vectors, projected onto a plane."
