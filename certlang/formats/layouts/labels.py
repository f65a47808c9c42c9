"""Rows of labels, which are numbers or names."""

from __future__ import annotations

import re
from itertools import chain

import numpy as np

from certlang.formats.headings import MISSING, is_numeric
from certlang.formats.rows import Rows
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.text import show
from certlang.values.types import List, Value

INFINITY = {"inf", "infinity", "oo", "\N{INFINITY}"}
_NAME = re.compile(r"[-+.*]?[\w%][-+.*/\w%]*")  # stray marks are no names


def labelled(rows: Rows, allowed: frozenset[str] | set[str] = frozenset()) -> Value:
    """Rows of labels. In text, they are all numbers or all names, so that a stray word is named.

    `allowed` holds the names that may stand among numbers.
    """
    if isinstance(rows.items, np.ndarray) or not _has_names(rows, allowed):
        try:
            grid = rows.grid()
        except Malformed as error:
            if error.code != "ragged-row":
                raise
            lists = rows.ragged()
            rows.require_integer_lists(lists)
            return lists
        rows.require_integers(grid)
        return grid
    charge(300 * sum(map(len, rows.cells())), "reading labels")
    return [
        List(_label(cell, rows, index) for cell in row) for index, row in enumerate(rows.cells())
    ]


def _has_names(rows: Rows, allowed: frozenset[str] | set[str]) -> bool:
    if rows.is_bare and (rows.is_text or _are_flat(rows.cells())):
        if rows.is_text and not allowed and not re.search(r"[^\W\d]|%", "".join(rows.items)):
            return False
        labels = set(chain.from_iterable(rows.cells()))
        charge(1000 * len(labels), "reading labels")
        names = {label for label in labels if label.lower() in allowed or not is_numeric(label)}
        if {name.lower() for name in names} <= allowed:
            return bool(names)
        return names == labels and all(map(_NAME.fullmatch, names))
    for index, row in enumerate(rows.cells()):
        if type(row) is not list:
            raise Malformed("wrong-shape", f"{rows.where(index)} is not a list")
    cells = list(chain.from_iterable(rows.cells()))
    kinds = set(map(type, cells))
    if list in kinds or str not in kinds:
        return list in kinds
    charge(1000 * len(cells), "reading labels")
    names = {cell for cell in cells if type(cell) is str and not is_numeric(cell)}
    return bool(names) and not (int in kinds and any(map(MISSING.fullmatch, names)))


def _are_flat(rows: list[Value]) -> bool:
    return all(type(row) is list and list not in map(type, row) for row in rows)


def _label(cell: Value, rows: Rows, index: int) -> Value:
    if type(cell) is list:
        charge(300 * len(cell), "reading labels")
        return tuple(_label(part, rows, index) for part in cell)
    if type(cell) not in (int, str):
        raise Malformed("bad-entry", f"{rows.where(index)}: {show(cell)} cannot be a label")
    return cell
