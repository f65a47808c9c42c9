"""What all pictures share: the sheet, its title and caption, the colours, and grids of cells."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from certlang.formats.writers import as_array
from certlang.problems.digits import leading_digits, quoted
from certlang.problems.verdict import DIGITS, Verdict
from certlang.runtime.budget import charge
from certlang.values.text import cut, show
from certlang.values.types import Array, Value

INK = "#1f4e79"
PALE = "#eef2f6"
GREY = "#9aa3ad"
RED = "#d62728"  # a witness
AMBER = "#e08a00"  # what limits a valid answer
WIDTH = 6.4  # inches
_COLOURS = ("#cfe0f0", "#6aa5d4", INK, "#59a14f", "#edc948", "#b07aa1", "#76b7b2", "#9c755f")
_MOST_CELLS = 400  # along one side; more would be lost between pixels
_LARGEST = 1e100  # Matplotlib multiplies coordinates, which must not overflow
_LINE = 0.17  # inches


class NotDrawable(Exception):
    """The answer is too large, or too empty, for this kind of picture."""


class Canvas:
    """A drawing adds panels, and returns the sentence that explains them."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.family: Any = verdict.family
        self.form: Any = verdict.form
        self.witness: dict[str, Any] = verdict.witness or {}
        self.mark = RED if verdict.status == "invalid" else AMBER
        self.figure = Figure()
        self._height = 0.0

    def panels(self, height: float, *widths: float) -> list[Axes]:
        """Panels side by side, `height` inches tall, with widths in these proportions."""
        return self._panels(height, 1, len(widths) or 1, width_ratios=widths or None)

    def stacked(self, height: float, *heights: float) -> list[Axes]:
        return self._panels(height, len(heights), 1, height_ratios=heights)

    def mosaic(self, height: float, layout: list[list[str]]) -> dict[str, Axes]:
        """Named panels, each of which covers the cells of the layout that bear its name."""
        self._height = height
        return self.figure.subplot_mosaic(layout)  # type: ignore[arg-type]

    def _panels(self, height: float, rows: int, columns: int, **ratios: Any) -> list[Axes]:
        self._height = height
        return list(self.figure.subplots(rows, columns, squeeze=False, **ratios).flat)

    def listed(self, most: int) -> Array:
        """The explicit answer, if it has at least one item and at most so many."""
        if not 0 < self.form.size() <= most:
            raise NotDrawable
        return as_array(self.family, self.form)

    def witnessed(self, singular: str, plural: str) -> list[Any]:
        """What the witness names, whether it has one such thing, several or none."""
        one = [self.witness[singular]] if singular in self.witness else []
        return self.witness.get(plural, one)

    def captioned(self, explanation: str) -> Figure:
        verdict = self.verdict
        problem = re.sub(r"T=\[.*\]", "T", verdict.problem or "")  # the picture shows it
        title = f"{plain(problem, 60)}   {verdict.status}".strip()
        if verdict.valid and verdict.objective is not None:
            title += f", objective {amount(verdict.objective)}"
        if verdict.origin is not None and verdict.origin.replaces_shipped:
            explanation += f" The family is that of {plain(verdict.origin.path or '', 80)}."
        lines = [(line, "#444444") for line in _wrapped(explanation)]
        if not verdict.valid:
            lines += [(line, self.mark) for line in _wrapped(plain(verdict.message, 380))]
        top, bottom = 0.4, _LINE * len(lines) + 0.12
        height = self._height + top + bottom
        self.figure.set_size_inches(WIDTH, height)
        size = min(10.5, 700 / len(title))
        self.figure.text(0.02, 1 - 0.1 / height, title, va="top", weight="bold", size=size)
        for index, (line, colour) in enumerate(lines):
            place = (bottom - _LINE * (index + 1)) / height
            self.figure.text(0.02, place, line, color=colour, size=8.5)
        if self._height:
            area = 0.01, bottom / height, 0.98, self._height / height
            self.figure.set_layout_engine("constrained", rect=area)
        return self.figure


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 98)


def plain(text: str, limit: int) -> str:
    """A user's text, cut short and with no character that XML forbids."""
    return "".join(c if c.isprintable() else " " for c in cut(text, limit))


def label(value: Value, limit: int = 14) -> str:
    return plain(value if isinstance(value, str) else show(value, limit), limit)


def amount(number: Value) -> str:
    """A number, in a few characters."""
    if isinstance(number, int) and number < 10**15:
        return f"{number:,}"
    if isinstance(number, float):  # the exam's own objective, for some families
        return f"about {number:.6g}"
    if isinstance(number, Fraction) and max(number.numerator, number.denominator) < 10**4:
        return quoted(number, DIGITS)
    return leading_digits(number, 6 if isinstance(number, int) else DIGITS)


def floats(array: Array) -> Array:
    """An exact array, roughly."""
    charge((2000 if array.dtype == object else 2) * array.size, "drawing the answer")
    try:
        rough = array.astype(np.float64)
    except OverflowError:
        raise NotDrawable from None
    if np.abs(rough).max(initial=0) > _LARGEST:
        raise NotDrawable
    return rough


def palette(count: int) -> ListedColormap:
    """Colours for `count` symbols. None is the colour of a mark."""
    if count <= len(_COLOURS):
        return ListedColormap(_COLOURS[: max(count, 1)])
    return ListedColormap(colormaps["viridis"](np.linspace(0.05, 1, min(count, 256))))


def symbol_cells(axes: Axes, symbols: Array, count: int, aspect: Any = "auto") -> None:
    """A cell for each entry, coloured by its symbol in 0..count-1."""
    axes.imshow(
        symbols, palette(count), vmin=-0.5, vmax=count - 0.5, aspect=aspect, interpolation="none"
    )
    _frame(axes, symbols.shape)


def filled_cells(
    axes: Axes, rows: Array, columns: Array, shape: tuple[int, int], aspect: Any = "equal"
) -> str:
    """Fill these cells of a grid. Gives a remark, if the grid is so large that cells are merged."""
    steps = [-(-side // _MOST_CELLS) for side in shape]
    counts = np.zeros([-(-side // step) for side, step in zip(shape, steps, strict=True)])
    np.add.at(counts, ((rows // steps[0]).astype(int), (columns // steps[1]).astype(int)), 1)
    shades = np.where(counts > 0, 0.4 + 0.6 * counts / max(counts.max(), 1), 0)
    height, width = (float(n * step) - 0.5 for n, step in zip(counts.shape, steps, strict=True))
    colours = LinearSegmentedColormap.from_list("ink", [PALE, INK])
    extent = -0.5, width, height, -0.5
    axes.imshow(shades, colours, vmin=0, vmax=1, extent=extent, aspect=aspect, interpolation="none")
    _frame(axes, shape)
    return "" if steps == [1, 1] else " Neighbouring cells are merged."


def _frame(axes: Axes, shape: Sequence[int]) -> None:
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    whole_ticks(axes)
    if shape[0] <= 64 and shape[1] <= 130:
        rule(axes, shape, (1, 1), "white", 0.6)


def whole_ticks(axes: Axes) -> None:
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))


def rule(axes: Axes, shape: Sequence[int], steps: Sequence[int], colour: str, width: float) -> None:
    """Lines between the cells of a grid, after every so many rows and columns."""
    rows, columns = (
        np.arange(step, side, step) - 0.5 for side, step in zip(shape, steps, strict=True)
    )
    axes.hlines(rows, -0.5, shape[1] - 0.5, colour, linewidth=width)
    axes.vlines(columns, -0.5, shape[0] - 0.5, colour, linewidth=width)


def ring(axes: Axes, points: Array, colour: str, joined: bool = False) -> None:
    """Mark points, which may be joined into a closed path."""
    x, y = points.astype(float).T
    axes.plot(x, y, "o", ms=10, mfc="none", mec="white", mew=4, clip_on=False, zorder=5)
    axes.plot(x, y, "o", ms=10, mfc="none", mec=colour, mew=2, clip_on=False, zorder=5)
    if joined:
        axes.plot([*x, *x[:1]], [*y, *y[:1]], color=colour, linewidth=1.2, zorder=4)


def box(axes: Axes, rows: tuple[float, float], columns: tuple[float, float], colour: str) -> None:
    """Outline the cells from the first to the last of these rows and columns."""
    (top, bottom), (left, right) = ((low - 0.5, high + 0.5) for low, high in (rows, columns))
    x, y = [left, right, right, left, left], [top, top, bottom, bottom, top]
    axes.plot(
        x, y, color=colour, linewidth=1.8, clip_on=False, scalex=False, scaley=False, zorder=5
    )
