"""Listed points side by side and on top of each other, with the fields of their columns."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from math import prod

import numpy as np

from certlang.algebra.modular import dtype_below
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.columns import Fields, joint_fields
from certlang.values.form import BLOCK_ROWS, Disagreement
from certlang.values.points import Points, as_points
from certlang.values.text import counted
from certlang.values.types import Array, Value

CALL_STEPS = 10_000  # a few calls of NumPy on small arrays
_BLOCK_ENTRIES = 1 << 21


def no_points() -> Points:
    return Points(np.zeros((0, 0), np.int64))


def charge_rows(count: int, width: int, what: str, steps: int = 4) -> None:
    """Pay for an array that is about to be made, at `steps` for each entry."""
    charge(CALL_STEPS + count * (10 + steps * width), what)
    reserve(8 * count * width + 8 * width, what)


def keep(points: Points, what: str) -> Points:
    hold(8 * points.array.size, what)
    return points


def block_rows(width: int) -> int:
    """How many rows of this width are made at a time."""
    return max(1, min(BLOCK_ROWS, _BLOCK_ENTRIES // max(width, 1)))


def counting_rows(radices: Sequence[int], rows: int) -> Iterator[Array]:
    """Every tuple of digits below these radices, in order, `rows` at a time."""
    total = prod(radices)
    for start in range(0, total, rows):
        stop = min(start + rows, total)
        charge_rows(stop - start, len(radices), "counting through coordinates", 12)
        numbers = np.arange(start, stop, dtype=dtype_below(stop))
        digits = np.zeros((stop - start, len(radices)), numbers.dtype)
        for column in reversed(range(len(radices))):
            if radices[column] >= stop:
                digits[:, column] = numbers
                break
            digits[:, column] = numbers % radices[column]
            numbers = numbers // radices[column]
        yield digits


def all_words(q: int, width: int) -> Array:
    """Every word over 0..q-1, in order. It charges nothing, so that the result may be cached."""
    return np.indices((q,) * width).reshape(width, q**width).T


def each_entry(function: Callable[[Value], Value], array: Array) -> Array:
    """An object array of the function's values."""
    charge(150 * array.size, "reading points")
    return np.asarray(np.frompyfunc(function, 1, 1)(array))


def chosen(points: Points, rows: Array | slice) -> Points:
    return Points(points.array[rows], points.fields)


def distinct(points: Points) -> Points:
    return Points(arrays.distinct_rows(points.array), points.fields)


def columns(points: Points, start: int, stop: int) -> Points:
    """Some of the columns. The rows may then repeat."""
    return Points(exact(points.array[:, start:stop]), points.fields[start:stop])


def cartesian(left: Points, right: Points) -> Points:
    """Each row of `left` followed by each row of `right`."""
    above, below = len(left.array), len(right.array)
    width = left.width + right.width
    charge_rows(above * below, width, "listing a product")
    array = np.empty((above, below, width), np.result_type(left.array, right.array))
    array[:, :, : left.width] = left.array[:, None]
    array[:, :, left.width :] = right.array
    return Points(array.reshape(above * below, width), left.fields + right.fields)


class MixedLengths(Malformed):
    """Points of several lengths were asked for as one array."""


def mixed_lengths(one: int, other: int) -> Malformed:
    return MixedLengths(
        "mixed-lengths",
        f"one part of a union has points of {counted(one, 'coordinate')}, and another of {other}",
        "all points of a set must have one length",
    )


def recast(points: Points, fields: Fields) -> Array:
    """Which rows keep their meaning when their columns are read with these fields instead.

    An element equals the integer in 0..p-1 that it stands for, and nothing else.
    """
    same = np.ones(len(points.array), bool)
    if points.fields == fields:
        return same
    charge(CALL_STEPS + 200 * len(fields) + 4 * points.array.size, "comparing points")
    pairs = list(zip(points.fields, fields, strict=True))
    for old, new in dict.fromkeys(pairs):
        field = old or new
        if old == new or field is None:
            continue
        if old and new:
            return ~same
        entries = points.array[:, [pair == (old, new) for pair in pairs]]
        if entries.dtype == object:
            charge(300 * entries.size, "comparing points")
            same &= each_entry(field.__contains__, entries).astype(bool).all(axis=1)
        else:
            same &= ((entries >= 0) & (entries < field.characteristic)).all(axis=1)
    return same


def as_numbers(points: Points, fields: Fields, order: int) -> tuple[Array, Array]:
    """Which rows, read with these fields, hold only numbers in 0..order-1; and those rows."""
    fits, array = recast(points, fields), points.array
    charge_rows(len(array), points.width, "comparing points")
    if array.dtype == object:
        fits &= each_entry(lambda entry: isinstance(entry, int), array).astype(bool).all(axis=1)
        array = np.where(fits[:, None], array, 0)
    fits &= ((array >= 0) & (array < order)).all(axis=1)
    return fits, array[fits].astype(dtype_below(2 * order))


def stack(parts: Sequence[Points]) -> Points:
    """All the rows in turn, repeats too, in one layout."""
    parts = [part for part in parts if len(part.array)]
    if len(parts) <= 1:
        return parts[0] if parts else no_points()
    width = parts[0].width
    for part in parts:
        if part.width != width:
            raise mixed_lengths(width, part.width)
    charge(1000 * len(parts), "joining lists of points")
    charge_rows(sum(len(part.array) for part in parts), width, "joining lists of points")
    fields = joint_fields(part.fields for part in parts)
    if not all(recast(part, fields).all() for part in parts):
        raise Disagreement("points were joined whose columns have no one field")
    return Points(np.concatenate([part.array for part in parts]), fields)


def point_keys(parts: Sequence[Points]) -> Array:
    """An integer for each row of each part in turn, equal exactly for equal points.

    The parts have one width, and any fields.
    """
    width = parts[0].width
    charge_rows(sum(len(part.array) for part in parts), width, "comparing points")
    rows = np.concatenate([part.array for part in parts])
    fields = list(dict.fromkeys(field for part in parts for field in part.fields))
    if len(fields) <= 1:
        return arrays.row_keys(rows)
    # Two entries with one number are equal if they have one field, or one is an integer that
    # stands for the other. Parts that are compared with each other have one field in a column.
    tags = []
    for part in parts:
        primes = np.array([field.characteristic if field else 0 for field in part.fields], object)
        places = np.array([fields.index(field) + 1 if field else 0 for field in part.fields])
        tags.append(np.where(part.array >= exact(primes), places, 0))
    return arrays.row_keys(np.hstack([rows, np.concatenate(tags)]))


def rows_among(points: Points, others: Points) -> Array:
    """For each row of `points`, whether `others` has it."""
    count = len(points.array)
    if not count or not len(others.array) or points.width != others.width:
        return np.zeros(count, bool)
    same = recast(points, others.fields)
    keys = arrays.row_keys(np.concatenate([points.array, others.array]))
    charge_rows(len(keys), points.width, "comparing points")
    charge(60 * len(keys), "comparing points")
    return same & np.isin(keys[:count], keys[count:])


def contents(array: Array, *more: Hashable) -> Hashable | None:
    """A key that is equal for equal arrays of int64; None for any other, and for a large one."""
    if array.dtype != np.int64 or array.size > BLOCK_ROWS:
        return None
    charge(2000 + 4 * array.size, "comparing forms")
    hold(300 + 8 * array.size, "comparing forms")
    return array.shape, array.tobytes(), *more


def one_point(value: Value) -> Points:
    return as_points([value])


def exact(array: Array) -> Array:
    """The array as int64 if its entries fit."""
    return arrays.narrowed(array) if array.dtype == object else array


def batches(sizes: Sequence[int], most: int) -> Iterator[slice]:
    """Stretches of a list whose sizes add up to at most `most`, or that have one item."""
    start = total = 0
    for index, size in enumerate(sizes):
        if index > start and total + size > most:
            yield slice(start, index)
            start, total = index, 0
        total += size
    if sizes:
        yield slice(start, len(sizes))


def renumbered(integers: Array) -> tuple[Array, Array]:
    """Each number's place among the distinct ones, and those."""
    charge(5 * len(integers), "numbering labels")
    is_plain = integers.dtype != object and len(integers) and integers.min() >= 0
    if is_plain and (high := int(integers.max())) < 4 * len(integers):
        used = np.zeros(high + 1, bool)
        used[integers] = True
        labels = np.flatnonzero(used)
        return integers if len(labels) > high else (np.cumsum(used) - 1)[integers], labels
    charge((2000 if integers.dtype == object else 80) * len(integers), "numbering labels")
    labels, numbers = np.unique(integers, return_inverse=True)
    return numbers, labels
