"""Ternary words as bit planes: each 64 coordinates are an int64 of the 1s and one of the 2s."""

from __future__ import annotations

import numpy as np

from certlang.runtime.budget import charge, reserve
from certlang.runtime.jit import Int64Rows, Int64s, helper, trailing_zeros
from certlang.values.types import Array

_SYMBOLS = np.array([[1], [2]], np.uint8)


def plane_count(length: int) -> int:
    return 2 * max(-(-length // 64), 1)


def pack(words: Array, length: int = 0) -> Array:
    """A row of planes for each word, padded with zeros to at least `length` coordinates."""
    count, width = words.shape
    planes = plane_count(max(width, length))
    charge(5000 + 64 * count * planes, "packing words into bits")
    reserve(120 * count * planes, "packing words into bits")
    padded = np.zeros((count, 32 * planes), np.uint8)
    padded[:, :width] = words
    bits = padded.reshape(count, planes // 2, 1, 64) == _SYMBOLS
    return np.packbits(bits, bitorder="little").view("<i8").astype(np.int64).reshape(count, planes)


def unpack(planes: Array, length: int) -> Array:
    """The words that `pack` made these rows from."""
    bits = np.unpackbits(planes.astype("<i8").view(np.uint8), bitorder="little")
    ones, twos = bits.reshape(len(planes), -1, 2, 64).transpose(2, 0, 1, 3)
    return (ones + 2 * twos).reshape(len(planes), -1)[:, :length].astype(np.int64)


@helper
def add(ones: int, twos: int, other_ones: int, other_twos: int) -> tuple[int, int]:
    """The sum modulo 3 (Kawahara, Aoki and Takagi 2008). To negate a word, swap its planes."""
    mixed = (ones | other_twos) ^ (twos | other_ones)
    return (twos | other_twos) ^ mixed, (ones | other_ones) ^ mixed


@helper
def multiply(ones: int, twos: int, other_ones: int, other_twos: int) -> tuple[int, int]:
    return (ones & other_ones) | (twos & other_twos), (ones & other_twos) | (twos & other_ones)


@helper
def is_multiple(word: Int64s, other: Int64s) -> bool:
    """Whether one word is the other or its negative."""
    same = opposite = True
    for plane in range(len(other)):
        same &= word[plane] == other[plane]
        opposite &= word[plane] == other[plane ^ 1]
    return same or opposite


@helper
def is_zero(rows: Int64Rows, row: int, planes: int) -> bool:
    """Whether the first `planes` planes of this row are."""
    support = 0
    for plane in range(planes):
        support |= rows[row, plane]
    return support == 0


@helper
def eliminate(rows: Int64Rows, tested: int, carried: int, fully: bool) -> int:
    """Row-reduce the first `tested` planes in place, and return how many rows end as zero there.

    The first `carried` planes follow each operation. No row moves, and one that ends as zero has
    had only earlier rows added to it. With `fully`, pivots are cleared from earlier rows too.
    """
    nullity = 0
    for i in range(len(rows)):
        lead = 0
        while lead < tested and not rows[i, lead] | rows[i, lead + 1]:
            lead += 2
        if lead == tested:
            nullity += 1
            continue
        bit = trailing_zeros(rows[i, lead] | rows[i, lead + 1])
        lead += rows[i, lead + 1] >> bit & 1  # the plane that holds the pivot
        for j in range(0 if fully else i + 1, len(rows)):
            if j != i:
                same, opposite = -(rows[j, lead] >> bit & 1), -(rows[j, lead ^ 1] >> bit & 1)
                for limb in range(carried // 2):
                    at = 2 * limb
                    ones, twos = multiply(rows[i, at], rows[i, at + 1], opposite, same)
                    rows[j, at], rows[j, at + 1] = add(rows[j, at], rows[j, at + 1], ones, twos)
    return nullity
