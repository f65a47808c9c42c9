"""Counts the sums, differences and progressions of sets of integers, without listing them."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from certlang.algebra.convolution import nonzero_terms, product_cost
from certlang.runtime.budget import charge, current, reserve
from certlang.runtime.jit import Int64s, Kernel, popcount
from certlang.runtime.slices import map_slices
from certlang.values.containers import make_set
from certlang.values.types import Array

_WHAT = "counting the sums of two sets"
_WORD = 32  # bits, so that a shifted word fits an int64
_WINDOW = 1 << 15  # words, which fit a core's cache
_FEW_PAIRS = 1 << 14
_LARGEST = 1 << 60


def count_sums(a: Array, b: Array, subtracts: bool) -> int:
    """|A + B| or |A - B|, for arrays of int64 below 2^62 in size, or of Python's integers."""
    if not len(a) or not len(b):
        return 0
    is_one_set = a is b
    a = _from_zero(a)
    b = (
        a[-1] - a[::-1]
        if is_one_set and subtracts
        else a
        if is_one_set
        else _from_zero(b, subtracts)
    )
    if object in (a.dtype, b.dtype) or max(a[-1], b[-1]) >= _LARGEST:
        return _count_long_sums(a.tolist(), b.tolist())
    if (common := int(np.gcd(np.gcd.reduce(a), np.gcd.reduce(b)))) > 1:
        a, b = a // common, b // common
    pairs, span = len(a) * len(b), int(a[-1] + b[-1]) + 1
    budget, width = current(), min(len(a), len(b)).bit_length() // 8 + 2
    room = budget.memory - budget.held
    word_pairs = len(a) * (1 + np.count_nonzero(np.diff(b // _WORD))) // (1 + is_one_set)
    by_words = 3 * int(word_pairs) // 2 + span // 16
    by_words += (span // (_WORD * _WINDOW) + 1) * 8 * (len(a) + len(b))
    if pairs <= _FEW_PAIRS or (20 * pairs < by_words and 10 * pairs < room):
        charge(10_000 + 20 * pairs, _WHAT)
        reserve(10 * pairs, _WHAT)
        sums = np.add.outer(a, b).ravel()
        sums.sort()
        return 1 + int(np.count_nonzero(sums[1:] != sums[:-1]))
    if product_cost(span, width) < by_words and 16 * span * width < room:
        return nonzero_terms(np.bincount(a), np.bincount(b))
    return _count_by_words(a, b, by_words, is_one_set and not subtracts, is_one_set and subtracts)


def progression_count(members: Array, length: int) -> int:
    """For a length of at least 2, and an array as for `count_sums`."""
    if len(members) < length:
        return 0
    a = _from_zero(members)
    span, what = int(a[-1]), "counting progressions"
    by_pairs = len(a) ** 2 * length * (100 + span.bit_length() // 16)
    gaps = min(span // (length - 1), _LARGEST)
    by_bits = gaps * (length.bit_length() + 1) * (200 + span // 10) + span
    if by_pairs < by_bits:
        charge(by_pairs, what)
        found = make_set(a.tolist())
        pairs = combinations(a.tolist(), 2)
        return sum(all(x + i * (y - x) in found for i in range(2, length)) for x, y in pairs)
    charge(by_bits, what)
    reserve(10 * span, what)
    flags = np.packbits(np.bincount(a) > 0, bitorder="little")
    bits, count = int.from_bytes(flags.tobytes(), "little"), 0
    # Each shift doubles the number of terms that are known to follow a start, or completes it.
    shifts = [min(1 << i, length - (1 << i)) for i in range((length - 1).bit_length())]
    for gap in range(1, gaps + 1):
        starts = bits
        for shift in shifts:
            starts &= starts >> shift * gap
        count += starts.bit_count()
    return count


def _from_zero(members: Array, negated: bool = False) -> Array:
    """Sorted, without repeats, and moved to start at 0."""
    each = 60 + int(abs(members).max()).bit_length() // 16 if members.dtype == object else 8
    charge(20_000 + each * len(members) * len(members).bit_length(), _WHAT)
    ordered = np.sort(-members if negated else members)
    ordered = ordered[np.append(True, ordered[1:] != ordered[:-1])] - ordered[0]
    return ordered.astype(np.int64) if ordered[-1] < _LARGEST else ordered


def _count_long_sums(a: list[int], b: list[int]) -> int:
    charge(len(a) * len(b) * (100 + max(a[-1], b[-1]).bit_length() // 16), _WHAT)
    return len(make_set(x + y for x in a for y in b))


def _count_by_words(a: Array, b: Array, steps: int, is_doubled: bool, is_mirrored: bool) -> int:
    """If B is A, each pair is met once. If it is -A, only the sums from the middle on are."""
    first = 0
    if is_mirrored:
        first = -(-int(a[-1]) // _WORD)
        b = b + (first * _WORD - a[-1])
    places, starts = np.unique(b // _WORD, return_index=True)
    words = np.bitwise_or.reduceat(1 << b % _WORD, starts)
    end = int(a[-1] + b[-1]) // _WORD + 1
    windows = -(-(end - first) // _WINDOW)
    count = sum(
        map_slices(_marked_sums, windows, steps, _WHAT, a, places, words, first, end, is_doubled)
    )
    return 2 * count - 1 if is_mirrored else count


@Kernel
def _marked_sums(
    start: int,
    stop: int,
    a: Int64s,
    places: Int64s,
    words: Int64s,
    first: int,
    end: int,
    is_doubled: bool,
) -> int:
    """The number of distinct sums in some windows of the words first..end-1.

    B has the bits of `words[j]` from 32 * places[j] on. Both `a` and `places` increase.
    """
    count = 0
    for window in range(start, stop):
        # The word before the window is marked too, since its upper half spills over.
        base = first + window * _WINDOW - 1
        size = min(_WINDOW + 1, end - base)
        marks = np.zeros(size, np.int64)
        low = high = len(places)
        for i in range(len(a)):
            place, shift = int(a[i]) // _WORD, int(a[i]) % _WORD
            while low > 0 and place + places[low - 1] >= base:
                low -= 1
            while high > 0 and place + places[high - 1] >= base + size:
                high -= 1
            begin = low
            if is_doubled and low < high and places[low] < place:
                begin += int(np.searchsorted(places[low:high], place))
            # Unsigned indices spare the compiled loop a test for negative ones.
            for j in range(np.uint64(begin), np.uint64(max(begin, high))):
                marks[np.uint64(place - base + places[j])] |= words[j] << shift
        for k in range(1, size):
            count += popcount(marks[k] & 0xFFFFFFFF | marks[k - 1] >> _WORD)
    return count
