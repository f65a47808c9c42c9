"""A long literal of numbers in a regular shape, read with NumPy into a packed list or set.

It accepts only what it is sure of, and gives None for anything else.
"""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from certlang.runtime.budget import charge, hold, reserve
from certlang.values.containers import make_set
from certlang.values.packed import (
    Layout,
    PackedMembers,
    PackedQuotients,
    PackedRationals,
    PackedRows,
    as_set,
)
from certlang.values.types import Array, List, Set, Value

ROW_TYPES = {"()": tuple, "[]": List, "{}": Set}
_WHAT = "reading a literal"
_ZEROS = bytes.maketrans(b"123456789E", b"000000000e")
_ONLY_DIGITS = bytes(byte if chr(byte) in "0123456789" else ord(" ") for byte in range(256))
_CLOSING = {ord("["): b"]", ord("("): b")", ord("{"): b"}"}
_MOST_DIGITS = 400
# The marks that join a run of digits to the one before. "p" and "m" stand for "e+" and "e-".
_JOINS = b".epm/"
_KIND_OF_MARK = np.array([_JOINS.find(byte) + 1 for byte in range(256)], np.int8)
_WHOLE, _DECIMALS, _EXPONENT, _PLUS, _MINUS, _DENOMINATOR = range(6)
_POWERS = 10 ** np.arange(19)
# Keeps the values of the last k of eight digits that were read as one little-endian word.
_LAST_DIGITS = np.array([0x0F0F0F0F0F0F0F0F >> 8 * (8 - k) << 8 * (8 - k) for k in range(9)], "u8")


def as_packed(data: bytes) -> Value:
    """A list or set of numbers, or of displays of them that all have one shape."""
    if data[:1] == b"(" or b'"' in data or b"'" in data:
        return None
    raw = np.frombuffer(data, np.uint8)
    is_digit = raw - np.uint8(ord("0")) < 10
    is_continued = is_digit[1:] & is_digit[:-1]
    # The outline has a 0 for each run of digits. A run that goes on leaves a space.
    kept, has_long_runs = raw.copy(), bool(is_continued.any())
    if has_long_runs:
        kept[1:] -= (kept[1:] - np.uint8(ord(" "))) * is_continued
    signed = kept.tobytes().translate(_ZEROS, b" \t\r\n")
    if b"p" in signed or b"m" in signed:
        return None
    outline = signed = (
        signed.replace(b"e+", b"p").replace(b"e-", b"m") if b"e" in signed else signed
    )
    joins = [bytes([mark]) for mark in _JOINS if mark in signed]
    for mark in joins:
        outline = outline.replace(b"0" + mark + b"0", b"0")
    outline = outline.replace(b"-0", b"0") if b"-" in outline else outline
    leaf = Fraction if joins else int
    shape = _shape(outline, leaf)
    if shape is None:
        for closing in _CLOSING.values():
            outline = outline.replace(b"," + closing, closing)
        shape = _shape(outline, leaf)
    if shape is None:
        return None
    runs = _Runs(data, is_digit, has_long_runs)
    marks = np.frombuffer(signed, np.uint8)
    before = marks[:-1].compress(marks[1:] == ord("0")) if joins or b"-" in signed else None
    packed = _rationals(runs, before, *shape) if joins else _integers(runs, before, *shape)
    if packed is None:
        return None
    if data.find(b"{", 1) > 0:  # a packed list cannot hold sets, but it can make them
        charge(600 * len(packed) + 100 * len(runs.starts), _WHAT)
        hold(200 * data.count(b"{") + 64 * len(runs.starts), _WHAT)
        return make_set(packed.unpacked()) if data[:1] == b"{" else packed.unpacked()
    if data[:1] != b"{":
        return packed
    return make_set(packed.unpacked()) if type(packed) is PackedQuotients else as_set(packed)


def _shape(outline: bytes, leaf: Layout) -> tuple[Any, int] | None:
    """The layout and the number of the members, if the outline is that of a regular nest."""
    depth = outline.find(b"0")
    if not 0 < depth <= 8 or outline[1:depth].removesuffix(b"{").strip(b"[("):
        return None
    unit = b"0"
    layout: Any = leaf
    for level in reversed(range(depth)):
        opening, closing = outline[level : level + 1], _CLOSING[outline[level]]
        end = outline.find(unit + closing, level) if level else len(outline) - len(unit) - 1
        count = max(end - level - 1, 0) // (len(unit) + 1) + 1
        unit = opening + (unit + b",") * (count - 1) + unit + closing
        if not outline.startswith(unit, level) or (opening == b"(" and count == 1):
            return None
        if level:
            layout = ROW_TYPES[(opening + closing).decode()], (layout,) * count
    return (layout, count) if len(unit) == len(outline) else None


class _Runs:
    """The runs of digits in a text that starts and ends with something else."""

    def __init__(self, data: bytes, is_digit: Array, has_long_runs: bool) -> None:
        self.data, self.raw = data, np.frombuffer(data, np.uint8)
        if has_long_runs:
            edges = np.flatnonzero(is_digit[1:] != is_digit[:-1]) + 1
            self.starts, self.ends = edges[::2], edges[1::2]
            self.lengths = self.ends - self.starts
        else:
            self.starts = np.flatnonzero(is_digit)
            self.ends, self.lengths = self.starts + 1, np.broadcast_to(1, len(self.starts))
        self.longest = int(self.lengths.max()) if has_long_runs else 1

    def has_leading_zeros(self, among: Array | bool = True) -> bool:
        if self.longest == 1:
            return False
        return bool(((self.raw[self.starts] == ord("0")) & (self.lengths > 1) & among).any())

    def values(self) -> Array | None:
        """As int64 below 10^18, and else as Python's integers."""
        if self.longest == 1:
            return (self.raw.take(self.starts) - np.uint8(ord("0"))).astype(np.int64)
        if self.longest <= 24:
            parts = [self._eight_digits(skip) for skip in range(0, self.longest, 8)]
            if len(parts) < 3 or parts[2].max() < 100:
                return reduce(lambda high, low: high * 10**8 + low, reversed(parts))
        if self.longest > _MOST_DIGITS:
            return None
        charge(200 * len(self.starts), _WHAT)
        return np.array(list(map(int, self.data.translate(_ONLY_DIGITS).split())), object)

    def _eight_digits(self, skip: int) -> Array:
        """The number that the eight digits before the last `skip` of each run spell."""
        padded = bytes(24) + self.data
        words = np.ndarray(len(self.data), "<u8", padded, 16 - skip, (1,))[self.ends]
        words &= _LAST_DIGITS.take(self.lengths - skip, mode="clip")
        for shift, mask in ((8, 0x00FF00FF00FF00FF), (16, 0x0000FFFF0000FFFF), (32, 0xFFFFFFFF)):
            words *= np.uint64((10 ** (shift // 8) << shift) + 1)  # joins neighbouring groups
            words >>= np.uint64(shift)
            words &= np.uint64(mask)
        return words.view(np.int64)


def _integers(runs: _Runs, before: Array | None, layout: Layout, count: int) -> Value:
    numbers = None if runs.longest > 18 or runs.has_leading_zeros() else runs.values()
    if numbers is None:
        return None
    if before is not None:
        numbers *= 1 - 2 * (before == ord("-")).view(np.int8)
    hold(numbers.nbytes, _WHAT)
    return PackedRows(layout, numbers.reshape(count, -1))


def _rationals(runs: _Runs, before: Any, layout: Layout, count: int) -> PackedMembers | None:
    """A number is a whole run, with a denominator, or with decimals and an exponent."""
    kinds = _KIND_OF_MARK.take(before)
    charge(100_000 + 100 * len(kinds), _WHAT)
    later, earlier, gaps = kinds[1:], kinds[:-1], runs.starts[1:] - runs.ends[:-1]
    is_exponent = (later >= _EXPONENT) & (later <= _MINUS)
    is_out_of_turn = (later != _WHOLE) & (earlier > is_exponent)
    is_apart = (later != _WHOLE) & (later != _DENOMINATOR) & (gaps != 1 + (later >= _PLUS))
    if is_out_of_turn.any() or is_apart.any():
        return None
    if runs.has_leading_zeros((kinds == _WHOLE) | (kinds == _DENOMINATOR)):
        return None
    if (values := runs.values()) is None:
        return None
    firsts = np.flatnonzero(kinds == _WHOLE)
    seconds = np.minimum(firsts + 1, len(kinds) - 1)
    has_decimals = kinds.take(seconds) == _DECIMALS
    places = runs.lengths.take(seconds) * has_decimals
    numerators = _shifted(values.take(firsts), places) + values.take(seconds) * has_decimals
    numerators *= 1 - 2 * (before.take(firsts) == ord("-")).view(np.int8)
    if len(exponents := np.flatnonzero(is_exponent) + 1):
        if values.take(exponents).max() > _MOST_DIGITS:
            return None
        signs = np.where(kinds.take(exponents) == _MINUS, -1, 1)
        places[firsts.searchsorted(exponents) - 1] -= signs * values.take(exponents).astype(int)
    most = max(int(places.max()), 0)
    numerators = _shifted(numerators, most - places).reshape(count, -1)
    hold(numerators.size * (40 + most // 2 if numerators.dtype == object else 8), _WHAT)
    has_denominator = kinds.take(seconds) == _DENOMINATOR
    if not has_denominator.any():
        return PackedRationals(layout, numerators, 10**most)
    denominators = np.where(has_denominator, values.take(seconds), 1)
    if not denominators.all():
        return None
    denominators = _shifted(denominators, np.full(len(firsts), most)).reshape(count, -1)
    return PackedQuotients(layout, numerators, denominators).over_one_if_short()


def _shifted(numbers: Array, places: Array) -> Array:
    """Each number times 10 to its place. In int64 it is below 3 * 10^18, so 10^18 more fit."""
    if not (most := int(places.max())):
        return numbers
    if numbers.dtype != object:
        powers = _POWERS.take(places, mode="clip")
        is_short = (np.abs(numbers) < 3e18 / powers) & ((places <= 18) | (numbers == 0))
        if is_short.all():
            return numbers * powers
    charge(len(numbers) * (80 + most), _WHAT)
    reserve(len(numbers) * (100 + most), _WHAT)
    return numbers.astype(object) * np.array([10**k for k in range(most + 1)], object).take(places)
