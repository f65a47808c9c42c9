"""The kernel of the linear rule: is there a word that another nearly covers?

In a linear code, the words t, -t and s show three symbols where s is 0 and t is not. Say that s
nearly covers t if they are independent and there are fewer than m such coordinates.
"""

from __future__ import annotations

import numpy as np

from certlang.families.trifference.trits import add, eliminate, is_multiple, is_zero, multiply
from certlang.runtime.jit import Int64Rows, Int64s, Kernel, helper, popcount

BY_RANK = -1
_LANES = 128


@helper
def _light_word_under(s: Int64s, light: Int64Rows, supports: Int64Rows, count: int, m: int) -> int:
    """One of the first `count` light words that s nearly covers, or -1."""
    for i in range(count):
        outside = 0
        for limb in range(len(supports)):
            outside += popcount(supports[limb, i] & ~(s[2 * limb] | s[2 * limb + 1]))
        if outside < m and not is_multiple(light[i], s):
            return i
    return -1


@helper
def _light_sum(rows: Int64Rows, tested: int, carried: int, m: int, sums: Int64Rows) -> int:
    """The row of `sums` that holds a non-zero combination of weight below m, or -1.

    The rows are fully reduced, so such a combination has fewer than m terms.
    """
    choices = np.zeros(len(sums), np.int64)  # twice the row, and one more if it is subtracted
    depth = 0
    while depth >= 0:
        row, negated = choices[depth] >> 1, choices[depth] & 1
        if row >= len(rows):
            depth -= 1
            continue
        choices[depth] += 1 if depth else 2
        if is_zero(rows, row, tested):
            continue
        weight = 0
        for at in range(0, carried, 2):
            ones, twos = rows[row, at + negated], rows[row, at + 1 - negated]
            ones, twos = add(sums[depth, at], sums[depth, at + 1], ones, twos)
            sums[depth + 1, at], sums[depth + 1, at + 1] = ones, twos
            weight += popcount(ones | twos) if at < tested else 0
        if weight < m:
            return depth + 1
        if depth + 2 < len(sums):
            depth += 1
            choices[depth] = 2 * row + 2
    return -1


@helper
def _word_under(
    s: Int64s, basis: Int64Rows, m: int, rows: Int64Rows, sums: Int64Rows, t: Int64s, tell: bool
) -> bool:
    """Whether s nearly covers any word. With `tell`, that word is left in `t`.

    Cut down to the zeros of s, the code must lose only s, and have no other weight below m.
    """
    planes = len(s)
    carried = 2 * planes if tell else planes
    for i in range(len(basis)):
        for plane in range(planes):
            rows[i, plane] = basis[i, plane] & ~(s[plane] | s[plane ^ 1])
            rows[i, planes + plane] = basis[i, plane]
    if eliminate(rows, planes, carried, m > 1) > 1:
        for i in range(len(rows)):
            if is_zero(rows, i, planes) and not is_multiple(rows[i, planes:], s):
                for plane in range(planes):
                    t[plane] = rows[i, planes + plane]
        return True
    depth = _light_sum(rows, planes, carried, m, sums) if m > 1 else -1
    for plane in range(planes if depth >= 0 else 0):
        t[plane] = sums[depth, planes + plane]
    return depth >= 0


@helper
def _folded_nullities(
    zeros: Int64Rows, count: int, basis: Int64Rows, rows: Int64Rows, nullities: Int64s
) -> None:
    """For the first `count` columns of `zeros`, bound the nullity of the basis cut down to them.

    Adding the limbs of each row into one cannot raise the rank, and seldom lowers it. With one
    limb a row, the columns are reduced side by side in the lanes of a vector.
    """
    rank = len(basis)
    pivots, ones, twos = rows[2 * rank], rows[2 * rank + 1], rows[2 * rank + 2]
    rows[:] = 0
    nullities[:] = 0
    for i in range(rank):
        for limb in range(len(zeros)):
            one, two = basis[i, 2 * limb], basis[i, 2 * limb + 1]
            for k in range(count):
                cut = zeros[limb, k]
                sums = add(rows[2 * i, k], rows[2 * i + 1, k], one & cut, two & cut)
                rows[2 * i, k], rows[2 * i + 1, k] = sums
    for i in range(rank):
        for k in range(count):
            one, two = rows[2 * i, k], rows[2 * i + 1, k]
            pivot = (one | two) & -(one | two)
            nullities[k] += pivot == 0
            swap = one ^ two if two & pivot else 0
            pivots[k], ones[k], twos[k] = pivot, one ^ swap, two ^ swap
        for j in range(i + 1, rank):
            for k in range(count):
                one, two = rows[2 * j, k], rows[2 * j + 1, k]
                same, opposite = -1 if one & pivots[k] else 0, -1 if two & pivots[k] else 0
                more_ones, more_twos = multiply(ones[k], twos[k], opposite, same)
                rows[2 * j, k], rows[2 * j + 1, k] = add(one, two, more_ones, more_twos)


@helper
def _write_sum(uppers: Int64Rows, i: int, lowers: Int64Rows, j: int, word: Int64s) -> None:
    for a in range(0, len(word), 2):
        word[a], word[a + 1] = add(uppers[i, a], uppers[i, a + 1], lowers[a, j], lowers[a + 1, j])


@Kernel
def first_cover(
    start: int,
    stop: int,
    uppers: Int64Rows,
    lowers: Int64Rows,
    basis: Int64Rows,
    rivals: Int64s,
    light: Int64Rows,
    supports: Int64Rows,
    m: int,
) -> tuple[int, Int64Rows]:
    """Return 0 and the rows (s, t) if some s nearly covers some t; else -1 first.

    Here s runs over an upper word in start..stop-1 plus a lower word. If its weight is w, then t
    runs over the first `rivals[w]` words of `light`, or over the span of `basis` if that count is
    BY_RANK. `supports[limb, i]` marks where light word i is not 0. Words have at least four
    planes, and those of `lowers` are its columns.
    """
    planes, width = lowers.shape
    pair = np.zeros((2, planes), np.int64)
    s, t = pair[0], pair[1]
    rows = np.zeros((len(basis), 2 * planes), np.int64)
    sums = np.zeros((min(m, len(basis) + 1), 2 * planes), np.int64)
    zeros, weights = np.zeros((planes // 2, width), np.int64), np.zeros(width, np.int64)
    heavy, batch = np.zeros(width, np.int64), np.zeros((planes // 2, _LANES), np.int64)
    folded, nullities = np.zeros((2 * len(basis) + 3, _LANES), np.int64), np.zeros(_LANES, np.int64)
    for i in range(start, stop):
        weights[:] = 0
        for limb in range(planes // 2):
            one, two = uppers[i, 2 * limb], uppers[i, 2 * limb + 1]
            for j in range(width):
                zeros[limb, j] = ~(lowers[2 * limb, j] ^ two | lowers[2 * limb + 1, j] ^ one)
                weights[j] += popcount(~zeros[limb, j])
        waiting = 0
        for j in range(width):
            count, low, high, short = rivals[weights[j]], zeros[0, j], zeros[1, j], 0
            heavy[waiting] = j
            waiting += count == BY_RANK
            for k in range(count):
                short |= popcount(supports[0, k] & low) + popcount(supports[1, k] & high) - m
            if short < 0:
                _write_sum(uppers, i, lowers, j, s)
                found = _light_word_under(s, light, supports, count, m)
                if found >= 0:
                    for plane in range(planes):
                        t[plane] = light[found, plane]
                    return 0, pair
        for first in range(0, waiting, _LANES):
            count = min(waiting - first, _LANES)
            if m == 1:
                for limb in range(planes // 2):
                    for k in range(count):
                        batch[limb, k] = zeros[limb, heavy[first + k]]
                _folded_nullities(batch, count, basis, folded, nullities)
            for k in range(count):
                if nullities[k] != 1:
                    _write_sum(uppers, i, lowers, heavy[first + k], s)
                    for tell in range(2):
                        if not _word_under(s, basis, m, rows, sums, t, tell == 1):
                            break
                        if tell:
                            return 0, pair
    return -1, pair


first_cover.slowdown = 3000
