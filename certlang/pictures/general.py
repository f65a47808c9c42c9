"""Drawings that need only the type of the answer, for a family that has none of its own."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from certlang.families.answers import objects
from certlang.families.answers.matrices import NumberedGraph, Permutation, SignMatrix
from certlang.families.answers.structures import Items, Number, Point, Record, Word
from certlang.pictures import canvas, declared, words
from certlang.pictures.canvas import Canvas, NotDrawable
from certlang.problems.answer_type import Size, Type

_MOST_ITEMS = 20_000
_LARGEST = 1 << 60


def drawing_for(kind: Type) -> Callable[[Canvas], str] | None:
    match kind:
        case objects.Words():
            return words.in_space
        case SignMatrix() | NumberedGraph():
            return _matrix
        case Permutation():
            return _permutation
    match kind.structure:
        case Items(Number("integer"), is_set=True):
            return _integers
        case Items(Record((Number("integer") as x, Number("integer") as y)), is_set=True):
            return partial(_cells, (x.high, y.high))
        case Items(Word(str(), int()) | Point()):
            return _words
        case Items(Number("real" | "rational"), is_set=False):
            return lambda sheet: declared.steps(sheet, {"the answer": sheet.form.stored})
        case Items(
            Record((Number(), Number()) | (Number(), Number(), Number()))
            | Items(Number("real" | "rational"), 2 | 3)
        ):
            return lambda sheet: declared.shapes(sheet, {"points": sheet.form.stored})
    return None


def _matrix(sheet: Canvas) -> str:
    matrix = sheet.listed(2000)
    (axes,) = sheet.panels(4.6)
    rows, columns = np.nonzero(matrix == 1)
    remark = canvas.filled_cells(axes, rows, columns, (len(matrix), matrix.shape[1]))
    return f"Each entry of the matrix is a cell, which is dark for 1.{remark}"


def _permutation(sheet: Canvas) -> str:
    images = sheet.listed(_MOST_ITEMS)
    (axes,) = sheet.panels(4.6)
    remark = canvas.filled_cells(axes, np.arange(len(images)), images, (len(images),) * 2)
    return f"Row i has its dark cell in the column of the image of i.{remark}"


def _integers(sheet: Canvas) -> str:
    (axes,) = sheet.panels(1.2)
    axes.eventplot(canvas.floats(sheet.listed(_MOST_ITEMS)).ravel(), colors=canvas.INK)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    return "Each stroke is a member of the set."


def _cells(highest: tuple[Size, Size], sheet: Canvas) -> str:
    """The grid is that of the type, and ends at the answer only where the type has no bound."""
    points = sheet.listed(_MOST_ITEMS)
    rows, columns = (high if isinstance(high, int) else int(points.max()) for high in highest)
    if points.min() < 0 or max(rows, columns) > _LARGEST:
        raise NotDrawable
    (axes,) = sheet.panels(4.6)
    remark = canvas.filled_cells(axes, points[:, 0], points[:, 1], (rows + 1, columns + 1))
    return f"The point (x, y) is the dark cell in row x and column y.{remark}"


def _words(sheet: Canvas) -> str:
    rows = np.array([list(word) for word in sheet.listed(_MOST_ITEMS).tolist()])
    if not rows.size:
        raise NotDrawable
    letters, symbols = np.unique(rows, return_inverse=True)
    (axes,) = sheet.panels(min(4.6, 0.7 + 0.2 * len(rows)))
    canvas.symbol_cells(axes, symbols.reshape(rows.shape), len(letters))
    return "Each row is a word, and each symbol has a colour."
