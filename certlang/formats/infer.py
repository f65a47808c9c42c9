"""The parameters that an answer fixes. The verdict names them, and the problem is then checked."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from certlang.families.answers import objects
from certlang.families.answers.matrices import NumberedGraph
from certlang.families.answers.structures import Items, Number, Record, Word
from certlang.families.labels import labelled
from certlang.formats.rows import ambiguous
from certlang.problems.answer_type import Below, Size, Type
from certlang.runtime.budget import charge
from certlang.values.labels import label_keys
from certlang.values.points import flatten, point_rows
from certlang.values.types import Value, members

_LISTS = (list, tuple, set, frozenset, np.ndarray)


def sizes_of(kind: Type, answer: Value) -> dict[str, Value]:
    """The values of the parameters that the type names as lengths."""
    found = _sizes(kind, answer)
    return {name: value for name, value in found if isinstance(name, str)}


def _sizes(kind: Type, answer: Value) -> Iterator[tuple[Size, Value]]:
    if isinstance(answer, str):
        yield from _word_sizes(kind, answer)
        return
    is_array = isinstance(answer, np.ndarray) and answer.ndim
    if not isinstance(kind, (objects.Object, Items, Record, Word)) or not isinstance(
        answer, _LISTS
    ):
        return
    items: Value = answer if is_array else members(answer)
    if not len(items):
        return
    match kind:
        case objects.Words() | objects.Vectors():
            yield kind.length, len(flatten(items[0]))
        case objects.PlanePoints():
            yield kind.count, len(items)
            if point_rows(items)[0].dtype == object:
                yield kind.real, True
        case objects.Colouring():
            is_classes = isinstance(items[0], (list, set, frozenset, np.ndarray))
            yield kind.colours, len(items) if is_classes else len(set(label_keys(members(items))))
        case objects.Blocks():
            blocks = labelled(items, "a block")
            yield kind.points, len(blocks.labels)
            yield kind.size, int(blocks.sizes.max())
        case objects.Squares():
            yield kind.order, len(members(items[0]))
        case objects.Scheme():
            return  # its family finds them, since entries may be complex
        case NumberedGraph() if isinstance(items[0], (str, *_LISTS)):
            if len(items[0]) == len(items) > 2:  # edges do not show the vertices that they miss
                yield kind.order, len(items)
        case objects.Object():
            yield from _sizes(kind.structure, items)
        case Word():
            yield kind.length, len(items)
        case Items():
            yield from _sizes(kind.item, items[0])
            yield kind.length, len(items)
        case Record():
            for part, item in zip(kind.parts, items, strict=False):
                yield from _sizes(part, item)


def _word_sizes(kind: Type, word: str) -> Iterator[tuple[Size, int]]:
    match kind:
        case NumberedGraph():
            yield kind.order, (1 + math.isqrt(1 + 8 * len(word))) // 2
        case Word() | Items() | objects.Signs():
            yield kind.length, len(word)


def bounds_of(kind: Type, answer: Value) -> dict[str, int]:
    """The least values of the parameters that the type names as upper bounds."""
    named = [bound for bound in _bounds(kind, [answer]) if isinstance(bound[0], str)]
    found: dict[str, int] = {}
    for name, _, most in named:
        found[str(name)] = max(most + isinstance(name, Below), found.get(name, most))
    for name in found:
        lows = [least for other, least, _ in named if other == name and isinstance(other, Below)]
        if min(lows, default=0) == 1:
            message = "no entry is 0, so the entries may be counted from 0 or from 1"
            raise ambiguous(message, f"count them from 0, or give {name}")
    return found


def _bounds(kind: Type, values: Sequence[Value]) -> Iterator[tuple[Size, int, int]]:
    """Each bound with the least and greatest entry. `values` are all those of this type."""
    charge(200 * len(values), "finding the parameters")
    lists = [value for value in values if isinstance(value, _LISTS)]
    match kind:
        case objects.IntegerSet() | objects.GridPoints():
            rows = point_rows(members(values[0]))[0]
            if rows.size and (rows.dtype != object or set(map(type, rows.flat)) == {int}):
                is_grid = isinstance(kind, objects.GridPoints)
                yield kind.side if is_grid else kind.greatest, 0, int(rows.max()) + is_grid  # type: ignore[union-attr]
        case Items():
            yield from _bounds(kind.item, [item for each in lists for item in members(each)])
        case Record():
            for part, column in zip(kind.parts, zip(*lists, strict=False), strict=False):
                yield from _bounds(part, column)
        case Number():
            if whole := [int(value) for value in values if isinstance(value, (int, np.integer))]:
                yield kind.high, min(whole), max(whole)


def scheme_shape(lengths: Sequence[int]) -> tuple[int, int, int] | None:
    """The n, m, p for which these are nm, mp and np."""
    if len(lengths) != 3 or not all(lengths):
        return None
    volume = math.isqrt(math.prod(lengths))
    n, m, p = volume // lengths[1], volume // lengths[2], volume // lengths[0]
    return (n, m, p) if [n * m, m * p, n * p] == list(lengths) else None
