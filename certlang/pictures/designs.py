"""Coverings, Latin squares and multiplication schemes, as tables."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from certlang.pictures import canvas
from certlang.pictures.canvas import Canvas, NotDrawable
from certlang.values.text import counted, jsonable
from certlang.values.types import Array

_MOST_SQUARES = 6
_SIGNED = LinearSegmentedColormap.from_list("signed", ["#7b3294", canvas.PALE, canvas.INK])


def covering(sheet: Canvas) -> str:
    blocks, v = sheet.form.array, sheet.family.v
    if not 0 < blocks.size <= 5_000_000:
        raise NotDrawable
    numbers, places = np.nonzero(blocks < v)
    (axes,) = sheet.panels(min(4.4, 0.9 + 0.2 * v))
    remark = canvas.filled_cells(axes, blocks[numbers, places], numbers, (v, len(blocks)), "auto")
    labels = sheet.form.named(range(v))
    axes.set(xlabel="block", ylabel="point")
    shown = range(0, v, -(-v // 32))
    axes.set_yticks(shown, [canvas.label(labels[point]) for point in shown], size=7)
    for point, name in enumerate(labels):
        if jsonable(name) in sheet.witness.get("subset", ()):
            canvas.box(axes, (point, point), (0, len(blocks) - 1), sheet.mark)
    rows = "Each row" if sheet.family.t == 1 else f"Any {sheet.family.t} rows"
    return f"Each column is a block. {rows} must be dark together in some column.{remark}"


def mols(sheet: Canvas) -> str:
    n = sheet.family.n
    if n > 300:
        raise NotDrawable
    squares = sheet.listed(1000)
    faulty = sheet.witnessed("square", "squares")
    chosen = list(dict.fromkeys([*faulty, *range(len(squares))]))[:_MOST_SQUARES]
    count = max(n, int(squares.max()) + 1)
    cells = np.array(sheet.witness.get("cells", [])).reshape(-1, 2)
    if len(chosen) == 1:
        mosaic = [["0"]]
    else:
        names = [str(place) if place < len(chosen) else "." for place in range(_MOST_SQUARES)]
        columns = 1 if len(chosen) == 2 else 2
        rows = -(-len(chosen) // columns)
        mosaic = [["overlay"] * rows + names[r * columns : (r + 1) * columns] for r in range(rows)]
    panels = sheet.mosaic(4.2 if len(chosen) < 3 else 3.5, mosaic)
    for place, index in enumerate(chosen):
        axes = panels[str(place)]
        _square(axes, squares[index], count, f"square {index}")
        for row, column in cells if index in faulty else ():
            canvas.box(axes, (row, row), (column, column), sheet.mark)
    if len(chosen) == 1:
        return "Each symbol has a colour, which must occur once in each row and column."
    axes = panels["overlay"]
    _overlay(axes, squares[chosen[0]], squares[chosen[1]], count)
    axes.set_title(f"square {chosen[1]} inside square {chosen[0]}")
    for row, column in cells:
        canvas.box(axes, (row, row), (column, column), sheet.mark)
    rest = len(squares) - len(chosen)
    more = f" Not shown: {counted(rest, 'more square')}." if rest else ""
    return f"Two squares are orthogonal if each pair of outer and inner colour occurs once.{more}"


def _square(axes: Axes, square: Array, count: int, title: str) -> None:
    canvas.symbol_cells(axes, square, count, "equal")
    axes.set(xticks=[], yticks=[], title=title)


def _overlay(axes: Axes, outer: Array, inner: Array, count: int) -> None:
    """Each cell becomes 4 by 4 pixels, of which the middle ones show the inner square."""
    n = len(outer)
    image = np.broadcast_to(outer[:, None, :, None], (n, 4, n, 4)).copy()
    image[:, 1:3, :, 1:3] = inner[:, None, :, None]
    _square(axes, outer, count, "")
    axes.images[0].set_data(image.reshape(4 * n, 4 * n))


def matmul(sheet: Canvas) -> str:
    n, m, p = sheet.form.shape
    if not 0 < sheet.form.size() <= 1200 or max(n * m, m * p, n * p) > 300:
        raise NotDrawable
    factors = sheet.form.listed().spelled()
    if factors[0].ndim > 3:  # complex coefficients have no colours
        raise NotDrawable
    count = len(factors[0])
    panels = sheet.panels(min(4.6, 1.3 + 0.25 * count), n * m, m * p, n * p)
    for axes, factor, name, matrix in zip(panels, factors, "UVW", "ABC", strict=True):
        values = canvas.floats(factor.reshape(count, -1))
        shades = np.sign(values) * np.where(np.abs(values) == 1, 1, 0.5)
        canvas.symbol_cells(axes, shades, 1)
        axes.images[0].set(cmap=_SIGNED, clim=(-1, 1))
        height, width = factor.shape[1:]
        canvas.rule(axes, values.shape, (count, width), canvas.GREY, 0.8)
        axes.set(title=f"{name}: cells of {matrix}", xlabel=f"row of {matrix}")
        rows = range(0, height, -(-height // 12))
        axes.set_xticks([(row + 0.5) * width - 0.5 for row in rows], list(map(str, rows)))
        axes.tick_params(labelleft=name == "U")
        if matrix in sheet.witness:
            row, column = sheet.witness[matrix]
            canvas.box(axes, (0, count - 1), (row * width + column,) * 2, sheet.mark)
    panels[0].set_ylabel("product")
    return (
        "Each row multiplies a sum of cells of A by a sum of cells of B, and adds that to cells "
        "of C. Blue is 1 and purple is -1; other coefficients are paler."
    )
