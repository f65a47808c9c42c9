"""A long answer of numbers or words, tested against its type as one array.

This only ever accepts. Whatever it has doubts about is read entry by entry, which names the fault.
"""

from __future__ import annotations

import sys
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from math import lcm
from typing import NamedTuple

import numpy as np

from certlang.families.answers.matrices import NumberedGraph, SignMatrix, array_of_lists
from certlang.families.answers.structures import Items, Number, OneOf, Record, Sign, Word
from certlang.problems.answer_type import WHAT, Reading, Size, Type
from certlang.runtime.budget import charge, reserve
from certlang.values.packed import (
    LARGEST,
    PackedMembers,
    PackedRows,
    as_set,
    code_points,
    from_array,
    from_words,
)
from certlang.values.types import Array, List, Value, Vec, is_set

_FEW = 24  # entries, which are as quick to read one by one
_MOST_DIGITS = 400
_LONGEST_DENOMINATOR = 4096  # bits


class _Nest(NamedTuple):
    """The length and the class of each axis below the first, and the types along the last."""

    lengths: tuple[Size, ...]
    classes: tuple[type, ...]
    cells: tuple[Type, ...]


def conformed(kind: Type, value: Value, reading: Reading) -> Value:
    """What `kind.conform` gives, but packed where that is quicker."""
    packed = _packed(kind, value, reading)
    return kind.conform(value, reading) if packed is None else packed


def _packed(kind: Type, value: Value, reading: Reading) -> PackedMembers | None:
    if (
        isinstance(kind, SignMatrix)
        and (words := _words(Word("+-", kind.columns), value)) is not None
    ):
        signs = ord(",") - words.stored  # the comma lies between + and -
        return from_array(signs, (Vec,)) if len(words) == kind.rows else None
    if isinstance(kind, (SignMatrix, NumberedGraph)):
        return from_array(kind.matrix(value, reading), (Vec,))
    if not isinstance(kind, Items) or (kind.needs_order(reading) and is_set(value)):
        return None
    packed: PackedMembers | None
    packed = _words(kind.item, value) if isinstance(kind.item, Word) else None
    if packed is None and (nest := _nest(kind.item)) is not None:
        packed = _numbers(nest, value, reading)
    if packed is None or kind.length not in (None, len(packed)):
        return None
    members = as_set(packed) if kind.is_set else packed
    return members if len(members) == len(packed) else None


def _words(kind: Word, value: Value) -> PackedRows | None:
    if not isinstance(value, list) or len(value) < _FEW or kind.alphabet is None:
        return None
    charge(30 * len(value), WHAT)
    words = from_words(value) if set(map(type, value)) == {str} else None
    if words is None or kind.length not in (None, words.stored.shape[1]):
        return None
    charge(10 * words.stored.size, WHAT)
    if words.stored.itemsize == 1 and kind.alphabet.isascii():
        return None if words.stored.tobytes().translate(None, kind.alphabet.encode()) else words
    return words if np.isin(words.stored, code_points(kind.alphabet)).all() else None


def _nest(item: Type) -> _Nest | None:
    if _is_cell(item):
        return _Nest((), (), (item,))
    if isinstance(item, Record) and all(map(_is_cell, item.parts)):
        return _Nest((len(item.parts),), (tuple,), item.parts)
    if isinstance(item, Items) and not item.is_set and (inner := _nest(item.item)):
        return _Nest((item.length, *inner.lengths), (List, *inner.classes), inner.cells)
    return None


def _is_cell(kind: Type) -> bool:
    return isinstance(kind, (Number, Sign)) or (isinstance(kind, OneOf) and kind.kinds == {int})


def _numbers(nest: _Nest, value: Value, reading: Reading) -> PackedMembers | None:
    found = array_of_lists(value)
    has_decimals = False
    if isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
        found = value, 1
    elif isinstance(value, list):
        entries, shape = _flattened(value, len(nest.lengths), reading.strict)
        if len(entries) >= _FEW and (found := _quotients(entries, shape, reading)):
            has_decimals = any(type(x) is Decimal and x != x.to_integral_value() for x in entries)
    if found is None or found[0].ndim != len(nest.lengths) + 1:
        return None
    array, denominator = found
    is_float = array.dtype.kind == "f"
    if (is_float and reading.written) or (reading.strict and not isinstance(value, list)):
        return None
    if any(
        want not in (None, have) for want, have in zip(nest.lengths, array.shape[1:], strict=True)
    ):
        return None
    packed = from_array(array, nest.classes, denominator)
    columns = [array] if len(set(nest.cells)) == 1 else np.moveaxis(array, -1, 0)
    if packed is None or not all(map(_fit, nest.cells, columns, [denominator] * len(columns))):
        return None
    if is_float and isinstance(value, (list, np.ndarray)):
        has_decimals = bool((array != np.rint(array)).any())
    reading.has_decimals |= has_decimals
    return packed


def _flattened(value: list[Value], depth: int, strict: bool) -> tuple[list[Value], list[int]]:
    """The entries of lists that are nested evenly, and their shape. Other lists have no entries."""
    shape = [len(value)]
    for _ in range(depth):
        charge(60 * len(value), WHAT)
        are_lists = set(map(type, value)) <= ({list, List} if strict else {list, List, tuple, Vec})
        if not are_lists or len(lengths := set(map(len, value))) != 1:
            return [], shape
        shape.append(lengths.pop())
        charge(20 * len(value) * shape[-1], WHAT)
        reserve(16 * len(value) * shape[-1], WHAT)
        value = list(chain.from_iterable(value))
    return value, shape


def _quotients(
    entries: list[Value], shape: list[int], reading: Reading
) -> tuple[Array, int] | None:
    charge(80 * len(entries), WHAT)
    kinds = set(map(type, entries))
    if kinds == {int}:
        fits = min(entries) > -LARGEST and max(entries) < LARGEST
        return (np.array(entries, np.int64).reshape(shape), 1) if fits else None
    if kinds == {float} and not reading.strict:
        return np.array(entries).reshape(shape), 1
    if reading.strict or not kinds <= {int, Fraction, Decimal} or not _are_short(entries):
        return None
    charge(1500 * len(entries), WHAT)
    reserve(300 * len(entries), WHAT)
    ratios = [entry.as_integer_ratio() for entry in entries]
    denominator, bottoms = 1, {bottom for _, bottom in ratios}
    for bottom in bottoms:
        if (denominator := lcm(denominator, bottom)).bit_length() > _LONGEST_DENOMINATOR:
            return None
    charge(len(entries) * denominator.bit_length() // 2, WHAT)
    reserve(len(entries) * (300 + denominator.bit_length() // 7), WHAT)
    factors = {bottom: denominator // bottom for bottom in bottoms}
    tops = [top * factors[bottom] for top, bottom in ratios]
    fits = min(tops) > -LARGEST and max(tops) < LARGEST
    return np.array(tops, np.int64 if fits else object).reshape(shape), denominator


def _are_short(entries: list[Value]) -> bool:
    charge(300 * len(entries), WHAT)
    for entry in entries:
        if type(entry) is Decimal:
            is_short = entry.is_finite() and abs(entry.adjusted()) < _MOST_DIGITS
            if not is_short or sys.getsizeof(entry) > _MOST_DIGITS:
                return False
        elif max(entry.numerator.bit_length(), entry.denominator.bit_length()) > 3 * _MOST_DIGITS:
            return False
    return True


def _fit(cell: Type, entries: Array, denominator: int) -> bool:
    """Whether these entries, each over the denominator, are all of this type."""
    charge(2000 + entries.size * (100 if entries.dtype == object else 2), WHAT)
    are_whole = denominator == 1 and entries.dtype.kind in "iu"
    if isinstance(cell, Sign):
        return are_whole and bool((np.abs(entries) == 1).all())
    if isinstance(cell, OneOf):
        return are_whole and set(np.unique(entries).tolist()) <= cell.values
    assert isinstance(cell, Number)
    if cell.kind == "integer" and not are_whole:
        return False
    if not cell.positive and cell.low is None and cell.high is None:
        return True
    least, most = (np.asarray(end).item() for end in (entries.min(), entries.max()))
    return (
        (least > 0 or not cell.positive)
        and (cell.low is None or least >= cell.low * denominator)
        and (cell.high is None or most <= cell.high * denominator)
    )
