"""What makes two answers the same object: they list the same items, in any order for a set."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from certlang.expanders.sequences.gram import Gram
from certlang.families.answers import objects
from certlang.families.answers.matrices import NumberedGraph
from certlang.families.answers.structures import Items, Number, OneOf, Sign, Word, cell_types
from certlang.formats.listing import row_width
from certlang.formats.writers import as_array
from certlang.problems.answer_type import Answer, Type
from certlang.problems.family import Family
from certlang.runtime.budget import charge
from certlang.values.arrays import narrowed, row_keys, word_array
from certlang.values.containers import listed
from certlang.values.text import DIGITS
from certlang.values.types import Array

_WHAT = "comparing the certificate with the answer"


def has_tables(kind: Type) -> bool:
    """Whether an answer of this type is an array of numbers, with its words as digits."""
    match kind:
        case Word(alphabet) | Items(Word(alphabet, int())):
            return alphabet is not None and DIGITS.startswith(alphabet)
    if isinstance(kind, objects.Object):
        return True
    are_numbers = all(
        isinstance(cell, Number) or _is_one_of_integers(cell) for cell in cell_types(kind)
    )
    return are_numbers and row_width(kind) is not None


def _is_one_of_integers(cell: Type) -> bool:
    return isinstance(cell, Sign) or (isinstance(cell, OneOf) and cell.kinds == {int})


def tables_of(family: Family, form: Any) -> list[Array]:
    """The answer in a normal form: one array, or one for each size of block; none if empty."""
    kind = family.answer_type
    if isinstance(form, Gram):
        return [form.matrix] if len(form.matrix) else []
    if isinstance(kind, objects.Scheme) and not isinstance(form, Answer):
        parts = form.listed().spelled()
        return [_sorted(np.hstack([part.reshape(len(part), -1) for part in parts]))]
    array = _numbers(family, form)
    if isinstance(kind, NumberedGraph):
        array = np.argwhere(np.triu(array)) if array.size else array
    elif _is_ordered(kind):
        return [array] if array.size else []
    if not array.size:
        return []
    if not isinstance(kind, (objects.Blocks, objects.Graph)):
        return [_sorted(array.reshape(len(array), -1))]
    by_size = defaultdict(list)
    for block in array.tolist() if array.ndim == 1 else ():
        by_size[len(block)].append(block)
    tables = [np.array(by_size[size], np.int64) for size in sorted(by_size)] or [array]
    charge(30 * sum(table.size for table in tables), _WHAT)
    return [_sorted(np.sort(table, axis=1)) for table in tables]


def _is_ordered(kind: Type) -> bool:
    if isinstance(kind, objects.Object):
        return kind.is_ordered
    return not (isinstance(kind, Items) and kind.is_set)


def _numbers(family: Family, form: Any) -> Array:
    match family.answer_type:
        case Word():
            return _digits([form.value])[0]
        case Items(Word()):
            return _digits(list(listed(form.value)))
    return as_array(family, form)


def _digits(words: list[str]) -> Array:
    digits = word_array(words) if any(words) else None
    return np.empty((len(words), 0), np.int64) if digits is None else digits


def _sorted(rows: Array) -> Array:
    rows = narrowed(rows) if rows.dtype == object else rows
    charge(100 * len(rows) + 2 * rows.size, _WHAT)
    return rows[np.argsort(row_keys(rows), kind="stable")]


def are_equal(one: list[Array], other: list[Array]) -> bool:
    charge(sum(t.size * (300 if t.dtype == object else 2) for t in one), _WHAT)
    return len(one) == len(other) and all(map(np.array_equal, one, other))
