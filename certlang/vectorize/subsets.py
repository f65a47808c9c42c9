"""Columns of sets of small integers, such as supports and blocks, held as bit masks."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from certlang.interpreter import comparisons
from certlang.interpreter.operators import bit_and, bit_or, shift_left, subtract
from certlang.interpreter.wide import Replay
from certlang.runtime.budget import charge
from certlang.values.containers import listed
from certlang.values.types import Set, Value
from certlang.vectorize.columns import compare, lifted, nonzero, operate
from certlang.vectorize.tables import Table
from certlang.vectorize.tabulating import remembered, tabulated
from certlang.vectorize.wide import CALL_STEPS, WHAT, Column, Subsets

_BITS = 61


def mask_of(value: Value) -> Value:
    if type(value) is Subsets:
        return value.masks
    if type(value) is not Set or len(value) > _BITS:
        raise Replay
    charge(500 + 150 * len(value), WHAT)
    mask = 0
    for member in frozenset.__iter__(value):
        if type(member) is not int or not 0 <= member < _BITS:
            raise Replay
        mask |= 1 << member
    return mask


def masks_table(sets: Value) -> Table:
    """The masks of the members of a listed collection."""
    return remembered(sets, "masks", lambda _: tabulated(list(map(mask_of, listed(sets)))))


def set_of(members: Sequence[Value]) -> Subsets:
    for column in map(lifted, members):
        if column.low < 0 or column.high >= _BITS:
            column.tighten()
        if column.sort is not int or column.low < 0 or column.high >= _BITS:
            raise Replay
    return _subsets([shift_left(1, member) for member in members])


def support_of(entries: Sequence[Value]) -> Subsets:
    if len(entries) > _BITS:
        raise Replay
    flags = map(comparisons.truth, entries)
    return _subsets([shift_left(flag, place) for place, flag in enumerate(flags)])


def _subsets(bits: Sequence[Value]) -> Subsets:
    masks: Value = reduce(bit_or, bits, 0)
    if not isinstance(masks, Column):
        raise Replay
    return Subsets(masks)


def combined(symbol: str, a: Value, b: Value) -> Subsets:
    left, right = mask_of(a), mask_of(b)
    return Subsets(
        bit_and(left, subtract(-1, right)) if symbol == "-" else operate(symbol, left, right)
    )


def compared(symbol: str, a: Value, b: Value) -> Value:
    left, right = mask_of(a), mask_of(b)
    if symbol == "==":
        return compare(symbol, left, right)
    smaller = left if symbol[0] == "<" else right
    is_within = compare("==", bit_and(left, right), smaller)
    return is_within if "=" in symbol else comparisons.both(is_within, compare("!=", left, right))


def holds(sets: Subsets, member: Value) -> Column:
    if type(member) not in (Column, int):
        raise Replay
    bit = set_of([member]).masks if type(member) is Column else mask_of(Set([member]))
    return nonzero(bit_and(sets.masks, bit))


def bit_counts(column: Column) -> Column:
    """Those of numbers that are not negative."""
    charge(CALL_STEPS + 2 * column.rows, WHAT)
    return Column(np.bitwise_count(column.data).astype(np.int16), column.rows, int, 0, 62)
