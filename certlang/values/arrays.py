"""Python data to exact arrays, quickly; and sorting and comparing the rows of such arrays.

An exact array has dtype int64, or dtype object if an entry does not fit that.
"""

from __future__ import annotations

import marshal
import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Rational

import numpy as np

from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import fraction_steps
from certlang.runtime.errors import Malformed
from certlang.values.text import DIGITS, show
from certlang.values.types import STEPS_PER_MEMBER, Array, Irrational, Value, kind_of, rational
from certlang.values.unfolded import survey

_CALL_STEPS = 8000  # a few calls of NumPy on small arrays
_TOKEN_BYTES = 5
_NO_DIGIT = b"\xff"
_DIGIT_OF_BYTE = bytes(DIGITS.find(chr(byte)) % 256 for byte in range(256))


def integer_array(value: Value) -> Array | None:
    """A plain, non-empty, rectangular nest of lists of 32-bit ints as int64; else None.

    Booleans and floats give None. This is a short cut: on None, read the value item by item.
    `marshal` writes each list header and each small int as a tag and four bytes, several times
    faster than NumPy converts them. Every tag is checked, so another layout just gives None.
    It would write a shared part each time, without limit, so give it only a caller's own lists.
    """
    shape: list[int] = []
    first = last = value
    while type(first) is list is type(last) and first and last and len(shape) < 8:
        shape.append(len(first))
        first, last = first[0], last[-1]
    if type(first) is not int or type(last) is not int or not shape:
        return None
    charge(15 * math.prod(shape), "reading the answer")
    reserve(16 * math.prod(shape), "reading the answer")
    try:
        data = marshal.dumps(value, 2)
    except ValueError:
        return None
    tags = b"i"
    strides: list[int] = []
    for length in reversed(shape):
        strides.insert(0, _TOKEN_BYTES * len(tags))
        tags = b"[" + tags * length
    if len(data) != _TOKEN_BYTES * len(tags) or data[::_TOKEN_BYTES] != tags:
        return None

    def numbers(depth: int) -> Array:
        return np.ndarray(shape[:depth], "<i4", data, _TOKEN_BYTES * depth + 1, strides[:depth])

    for depth in range(1, len(shape)):
        lengths = numbers(depth)
        if lengths.tobytes() != shape[depth].to_bytes(4, "little") * lengths.size:
            return None
    return numbers(len(shape)).astype(np.int64)


def integer_row(entries: Sequence[Value]) -> Array | None:
    """Any values as int64, if they are all plain integers that fit; else None."""
    if not entries or type(entries[0]) is not int:
        return None
    charge(1000 + 50 * len(entries), "reading the answer")
    reserve(8 * len(entries), "reading the answer")
    try:
        return np.array(entries, np.int64) if set(map(type, entries)) == {int} else None
    except OverflowError:
        return None


def word_array(words: Sequence[Value]) -> Array | None:
    """Strings of one length over 0-9 and a-z as rows of digits; None for anything else."""
    if not words or type(words[0]) is not str:
        return None
    width = len(words[0])
    charge(len(words) * (20 + 3 * width), "reading the words")
    reserve(10 * len(words) * width, "reading the words")
    try:
        data = (" ".join(words) + " ").encode("ascii").translate(_DIGIT_OF_BYTE)
    except (TypeError, UnicodeEncodeError):
        return None
    if len(data) != len(words) * (width + 1):
        return None
    # Each word is followed by a space, so if all spaces lie in the last column, the lengths agree.
    if data.count(_NO_DIGIT) != len(words) or data[width :: width + 1].strip(_NO_DIGIT):
        return None
    return np.ndarray((len(words), width), np.uint8, data, 0, (width + 1, 1)).astype(np.int64)


def exact_number(value: Value) -> Value:
    """A number as an exact value. A float is the rational that it stores."""
    if isinstance(value, (int, np.integer, np.bool_)):
        if isinstance(value, np.timedelta64):  # which NumPy counts among the integers
            raise Malformed("wrong-type", f"expected a number, but {value} is a span of time")
        return int(value)
    if isinstance(value, (float, np.floating)):
        if not np.isfinite(value):
            raise Malformed("not-finite", f"{value} is not a finite number")
        return rational(Fraction(*value.as_integer_ratio()))
    if isinstance(value, Decimal):
        return _exact_decimal(value)
    if isinstance(value, Fraction):
        return rational(value)
    if isinstance(value, Irrational) or (hasattr(value, "field") and hasattr(value, "number")):
        return value
    if isinstance(value, Rational):  # of SymPy or gmpy2, say
        return rational(Fraction(int(value.numerator), int(value.denominator)))
    raise Malformed("wrong-type", f"expected a number, but {show(value)} is {kind_of(value)}")


def _exact_decimal(value: Decimal) -> int | Fraction:
    _, digits, exponent = value.as_tuple()
    if isinstance(exponent, str):
        raise Malformed("not-finite", f"{value} is not a finite number")
    size = 4 * (len(digits) + abs(exponent))
    charge(fraction_steps(size, size), "reading a decimal")
    return rational(Fraction(value))


def narrowed(entries: Array) -> Array:
    """An object array of exact numbers as int64, if they all fit."""
    if set(map(type, entries.flat)) <= {int}:
        try:
            return entries.astype(np.int64)
        except OverflowError:
            pass
    return entries


def exact_array(array: Array) -> Array:
    """A caller's NumPy array as an exact array. The result may share its memory."""
    reserve(8 * array.size, "reading the array")
    charge(array.size, "reading the array")
    kind = array.dtype.kind
    if kind in "ib" or (kind == "u" and array.max(initial=0) < 1 << 63):
        return np.asarray(array, dtype=np.int64)
    if kind == "f" and ((np.abs(array) < np.float64(2**62)) & (array == np.rint(array))).all():
        return array.astype(np.int64)
    charge(15 * STEPS_PER_MEMBER * array.size, "reading the array")
    reserve(150 * array.size, "reading the array")
    entries = np.empty(array.size, dtype=object)
    entries[:] = [exact_number(entry) for entry in array.flat]
    return narrowed(entries.reshape(array.shape))


def row_keys(rows: Array) -> Array:
    """An int64 for each row of an exact array: equal for equal rows, and ordered like the rows."""
    count, width = rows.shape
    if rows.dtype == object:
        rows = _ranks(rows)
    charge(_CALL_STEPS + 4 * rows.size + 10 * count, "comparing points")
    if not width or count < 2:
        return np.zeros(count, np.int64)
    low = int(rows.min())
    base = int(rows.max()) - low + 1
    if base > 1 << 31:
        rows, low, base = _ranks(rows), 0, rows.size
    keys, start, bound = None, 0, 1
    while True:
        stop = min(width, start + max(1, (62 - bound.bit_length()) // base.bit_length()))
        while stop < width and bound * base ** (stop + 1 - start) < 1 << 62:
            stop += 1
        charge(400 * (stop - start), "comparing points")
        places = np.array([base**i for i in range(stop - start)][::-1], np.int64)
        digits = rows[:, start:stop] - low if low else rows[:, start:stop]
        part = digits @ places
        keys = part if keys is None else keys * base ** (stop - start) + part
        if stop == width:
            return keys
        charge(3 * _CALL_STEPS + 60 * count, "comparing points")
        distinct, keys = np.unique(keys, return_inverse=True)
        if len(distinct) == count:
            return keys
        start, bound = stop, len(distinct)


def _ranks(entries: Array) -> Array:
    """Each entry's place among the distinct entries."""
    charge(2 * STEPS_PER_MEMBER * entries.size, "comparing points")
    if entries.dtype != object:
        return np.unique(entries, return_inverse=True)[1].reshape(entries.shape)
    charge(2 * survey(entries.ravel().tolist(), "comparing points")[0], "comparing points")
    distinct = set(entries.flat)
    charge(5 * STEPS_PER_MEMBER * len(distinct) * len(distinct).bit_length(), "comparing points")
    ordered = sorted(distinct, key=lambda x: getattr(x, "number", x))
    rank = {entry: index for index, entry in enumerate(ordered)}
    ranks = np.fromiter(map(rank.__getitem__, entries.flat), np.int64, entries.size)
    return ranks.reshape(entries.shape)


def first_repeat(rows: Array) -> tuple[int, int] | None:
    """The indices of two equal rows, or None."""
    keys = row_keys(rows)
    charge(_CALL_STEPS + 10 * len(keys), "comparing points")
    ordered = np.sort(keys)
    repeated = ordered[1:] == ordered[:-1]
    if not repeated.any():
        return None
    first, second = np.flatnonzero(keys == ordered[repeated.argmax()])[:2]
    return int(first), int(second)


def distinct_rows(rows: Array) -> Array:
    """Each row once, in sorted order. The result may be the same array."""
    keys = row_keys(rows)
    if (keys[1:] > keys[:-1]).all():
        return rows
    span = int(keys.max()) + 1
    if span <= 4 * len(keys):
        charge(15 * len(keys), "sorting points")
        row_at = np.full(span, -1)
        row_at[keys] = np.arange(len(keys))
        return rows[row_at[row_at >= 0]]
    charge(60 * len(keys), "sorting points")
    order = np.argsort(keys)
    return rows[order[np.diff(keys[order], prepend=-1) != 0]]


def rows_in(rows: Array, others: Array) -> Array:
    """For each row, whether it is a row of `others`, which has the same width."""
    keys = row_keys(np.concatenate([rows, others]))
    charge(3 * _CALL_STEPS + 60 * len(keys), "comparing points")
    return np.isin(keys[: len(rows)], keys[len(rows) :])
