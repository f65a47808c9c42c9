"""Conditions whose outcome differs from row to row."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from certlang.interpreter.engine import sequence
from certlang.interpreter.resolve import Frame, Run
from certlang.interpreter.wide import WIDE_TYPES, Replay, class_of, entries
from certlang.runtime.budget import charge
from certlang.values.types import Array, Value
from certlang.vectorize import reals
from certlang.vectorize.columns import lifted, operate
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    Bundle,
    Column,
    Selection,
    Words,
    codes_of,
    dtype_for,
    selected,
    word_of,
)


def branch(frame: Frame, flag: Column, then: Run, otherwise: Run, is_safe: bool) -> Value:
    """Each branch runs on the rows that reach it; or on all, which is quicker, if that is safe."""
    if is_safe:
        with suppress(Replay):
            return blended(flag, then(frame), otherwise(frame))
    charge(2 * CALL_STEPS + 2 * flag.rows, WHAT)
    chosen = np.flatnonzero(flag.data)
    if len(chosen) in (0, flag.rows):
        return then(frame) if len(chosen) else otherwise(frame)
    others = np.flatnonzero(~flag.data)
    one = then(selected(frame, Selection.of(chosen)))
    return merged(chosen, others, one, otherwise(selected(frame, Selection.of(others))))


def blended(flag: Column, one: Value, other: Value) -> Column:
    """The integer `one` where the flag is set, and else `other`. Both are given for all rows."""
    a, b = lifted(one), lifted(other)
    if a.sort is not int or b.sort is not int:
        raise Replay
    gap = operate("-", a, b) if a.rows or b.rows else a.low - b.low
    data = operate("+", operate("*", flag, gap), b).data
    return Column(data, flag.rows, int, min(a.low, b.low), max(a.high, b.high))


def merged(chosen: Array, others: Array, one: Value, other: Value) -> Value:
    """`one` in the rows `chosen` and `other` in the rest, if the two have the same shape."""
    if one is other and type(one) not in WIDE_TYPES:
        return one
    if type(one) in (Words, str):
        return word_of(merged(chosen, others, codes_of(one), codes_of(other)))
    if isinstance(one, (Bundle, tuple, list)):
        if class_of(one) is not class_of(other) or len(one) != len(other):
            raise Replay
        pairs = zip(entries(one), entries(other), strict=True)
        return sequence(class_of(one), [merged(chosen, others, *pair) for pair in pairs])
    rows = len(chosen) + len(others)
    charge(2 * CALL_STEPS + 3 * rows, WHAT)
    if reals.is_real(one) or reals.is_real(other):
        parts = [reals.filled(no_boolean(x), len(at)) for x, at in ((one, chosen), (other, others))]
        places = np.empty(rows, np.intp)
        places[np.concatenate((chosen, others))] = np.arange(rows)
        return reals.joined(parts).take(Selection.of(places))
    a, b = lifted(one), lifted(other)
    if a.sort != b.sort:
        raise Replay
    low, high = min(a.low, b.low), max(a.high, b.high)
    data = np.empty(rows, bool if a.sort is bool else dtype_for(low, high))
    data[chosen], data[others] = a.data, b.data
    return Column(data, rows, a.sort, low, high)


def no_boolean(value: Value) -> Value:
    """Among real numbers True would become 1, so it may not be passed on as one of them."""
    if getattr(value, "sort", type(value)) is bool:
        raise Replay
    return value
