"""Sets of words: as cells of the whole space where that is small, else as a table of symbols."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from certlang.families.trifference import Trifference
from certlang.pictures import canvas
from certlang.pictures.canvas import Canvas, NotDrawable
from certlang.values.arrays import distinct_rows
from certlang.values.points import Points
from certlang.values.text import word_text
from certlang.values.types import Array

_MOST_WORDS = 300_000
_LONGEST_SIDE = 750
_TABLE_ROWS = 250
_TABLE_COLUMNS = 600


def _words(sheet: Canvas, length: int) -> Array:
    if length > _TABLE_COLUMNS:
        raise NotDrawable
    words = sheet.listed(min(_MOST_WORDS, 5_000_000 // max(length, 1)))
    if words.dtype == object or not words.size:
        raise NotDrawable
    return words


def in_space(sheet: Canvas) -> str:
    order, length = sheet.family.answer_type.alphabet, sheet.family.answer_type.length
    words = _words(sheet, length)
    down = length // 2
    if order ** (length - down) > _LONGEST_SIDE:
        return _table(sheet, words, order, np.array(sheet.witness.get("points", [])))

    def places(rows: Array) -> tuple[Array, Array]:
        number = rows @ order ** np.arange(length - 1, -1, -1)
        return np.divmod(number, order ** (length - down))

    shape = order**down, order ** (length - down)
    (axes,) = sheet.panels(min(4.6, 0.7 + 5.6 * shape[0] / shape[1]))
    remark = canvas.filled_cells(axes, *places(words), shape)
    for power in range(1, length - down):
        step = order**power
        if (across := shape[1] // step) <= 30:
            canvas.rule(axes, shape, (step, step), canvas.GREY, 0.7 if across <= 9 else 0.3)
    for axis, digits in ((axes.yaxis, down), (axes.xaxis, length - down)):
        step = min(order**k for k in range(digits + 1) if order ** (digits - k) <= max(order, 9))
        ticks = range(0, order**digits, step * (1 + order // 16))
        names = [word_text(np.unravel_index(t, (order,) * digits)) if digits else "" for t in ticks]
        axis.set_ticks(ticks, [name.strip("(,)") for name in names])
    if "points" in sheet.witness:
        rows, columns = places(np.array(sheet.witness["points"]))
        canvas.ring(axes, np.column_stack([columns, rows]), sheet.mark, joined=True)
    gives = "coordinate gives" if down == 1 else f"{down} coordinates give"
    row = f"the first {gives} the row, and the rest the column" if down else "from 0 on"
    return f"Each cell is a word, and the chosen ones are dark: {row}.{remark}"


def shannon(sheet: Canvas) -> str:
    order = sheet.family.q
    if sheet.family.d != 2 or order > 40:
        return in_space(sheet)
    words = _words(sheet, 2)
    (axes,) = sheet.panels(4.2)
    canvas.filled_cells(axes, np.empty(0), np.empty(0), (order, order))
    for row, column in words.tolist():
        colour = sheet.mark if [row, column] in sheet.witness.get("points", ()) else canvas.INK
        for y in {row, row - order * (row == order - 1)}:
            for x in {column, column - order * (column == order - 1)}:
                corner = x - 0.42, y - 0.42
                axes.add_patch(Rectangle(corner, 1.84, 1.84, color=colour, alpha=0.4, zorder=3))
        axes.plot(column, row, "o", color=colour, ms=min(7, 90 / order), zorder=4)
    axes.set(xlim=(-0.5, order - 0.5), ylim=(order - 0.5, -0.5))
    return (
        "Each word (row, column) is a corner of a 2 by 2 square on a torus. "
        "Two words are confusable exactly when their squares overlap."
    )


def trifference(sheet: Canvas) -> str:
    words = _words(sheet, sheet.family.n)
    triple, remark = np.array(sheet.witness.get("points", [])), ""
    if not len(triple) and len(words) >= 3:
        sample = distinct_rows(words)[:80]
        triple = _tightest_triple(sample)
        among = "" if len(sample) == len(words) else f" among the first {len(sample)} words"
        remark = f" Below is a triple that shows all three symbols in the fewest places{among}."
    return _table(sheet, words, 3, triple) + remark


def _tightest_triple(words: Array) -> Array:
    zero, one, two = ((words == symbol).astype(np.float32) for symbol in range(3))
    ordered = np.einsum("ic,jc,kc->ijk", zero, one, two, optimize=True)
    counts = ordered + ordered.transpose(1, 2, 0) + ordered.transpose(2, 0, 1)
    counts = counts + counts.transpose(0, 2, 1)
    i, j, k = np.indices(counts.shape)
    counts[(i >= j) | (j >= k)] = np.inf
    return words[list(np.unravel_index(counts.argmin(), counts.shape))]


def _table(sheet: Canvas, words: Array, order: int, marked: Array) -> str:
    if len(words) > 20 * _TABLE_ROWS and not isinstance(sheet.form, Points):
        raise NotDrawable  # its structure says more than its first rows
    shown = distinct_rows(words)[:_TABLE_ROWS]
    height = min(3.8, 0.7 + 0.2 * len(shown))
    panels = sheet.stacked(height + 0.9, height, 0.6) if len(marked) else sheet.panels(height)
    canvas.symbol_cells(panels[0], shown, order)
    panels[0].set_ylabel("word")
    if len(marked):
        _marked_words(panels, shown, marked, order, sheet)
    panels[-1].set_xlabel("coordinate")
    key = "0 is pale, 1 is blue and 2 is dark" if order == 3 else "each symbol has a colour"
    part = (
        "" if len(shown) == len(words) else f" These are the first {len(shown)} of {len(words):,}."
    )
    return f"Each row is a word: {key}.{part}"


def _marked_words(
    panels: list[Axes], shown: Array, marked: Array, order: int, sheet: Canvas
) -> None:
    table, strip = panels
    canvas.symbol_cells(strip, marked, order)
    strip.set_yticks([])
    last = shown.shape[1] - 1
    for word in marked:
        for row in np.flatnonzero((shown == word).all(1)):
            table.plot(last + 0.5, row, marker="<", color=sheet.mark, clip_on=False, scalex=False)
    if isinstance(sheet.family, Trifference) and len(marked) == 3:
        for column in np.flatnonzero((np.sort(marked, 0).T == (0, 1, 2)).all(1)).tolist():
            canvas.box(strip, (0, 2), (column, column), canvas.AMBER)
    if not sheet.verdict.valid:
        canvas.box(strip, (0, len(marked) - 1), (0, last), sheet.mark)
