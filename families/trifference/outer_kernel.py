"""The kernel of the exact outer test, for a linear code over GF(3^r) of length at most 63.

A word has 2r planes: the 1s and the 2s of each coefficient, with a bit for each position. Row
`g * r + c` of a basis is x^c times generator g. A fault is a pair of words t and s other than
0, t and -t, where each symbol of t is 0 or plus or minus that of s.
"""

from __future__ import annotations

import numpy as np

from certlang.families.trifference.trits import add, eliminate, is_multiple, is_zero, multiply
from certlang.runtime.jit import Int8s, Int64Rows, Int64s, Kernel, helper, popcount, trailing_zeros

CLEAR, FAULT, OVERRUN = -1, 0, 1
TABLE_ROWS = 6
WORDS_PER_STEP = 4
_TABLE_WORDS = 736  # 3^6, rounded up to whole vectors
_MOST_DIGITS = 30  # keeps the count of a subcode within int64


@helper
def system_steps(rows: int, planes: int) -> int:
    return 100 + rows * rows * planes // 5


@helper
def _add_row(word: Int64s, rows: Int64Rows, row: int) -> None:
    for at in range(0, len(word), 2):
        word[at], word[at + 1] = add(word[at], word[at + 1], rows[row, at], rows[row, at + 1])


@helper
def _next_row(index: int) -> int:
    """The row that a ternary Gray code adds at step `index`, which is not 0."""
    row = 0
    while index % 3 == 0:
        index //= 3
        row += 1
    return row


@helper
def _null_words(rows: Int64Rows, tested: int, words: Int64Rows) -> None:
    """Copy what was carried beside each row that ended as zero, in order."""
    count = 0
    for i in range(len(rows)):
        if is_zero(rows, i, tested):
            for plane in range(words.shape[1]):
                words[count, plane] = rows[i, tested + plane]
            count += 1


@helper
def _lowest(bits: int, count: int) -> int:
    rest = bits
    for _ in range(count):
        rest &= rest - 1
    return bits ^ rest


@helper
def rotated(bits: int, period: int, lasts: int, fixed: int) -> int:
    """Turn each run of `period` positions by one. `lasts` marks the last position of each run."""
    return (bits & ~(lasts | fixed)) << 1 | (bits & lasts) >> (period - 1) | bits & fixed


@helper
def _is_owned(zeros: int, subset: int, block: int, blocks: Int64Rows, turn: Int64s) -> bool:
    """Whether a word with these zeros falls to this subset, among all its rotations.

    It falls to the lowest zeros in the first block that has enough, when those are least.
    """
    for earlier in range(block):
        if popcount(zeros & blocks[earlier, 0]) >= blocks[earlier, 1]:
            return False
    mask, count = blocks[block, 0], blocks[block, 1]
    if _lowest(zeros & mask, count) != subset:
        return False
    other = zeros
    for _ in range(1, turn[0]):
        other = rotated(other, turn[0], turn[1], turn[2])
        lowest = _lowest(other & mask, count)
        if lowest < subset or (lowest == subset and other < zeros):
            return False
    return True


@helper
def _write_system(t: Int64s, support: int, basis: Int64Rows, rows: Int64Rows) -> None:
    """Fill all but two planes with how far each basis word is from a multiple of t by 0, 1 or -1.

    At each position, the multiple is fixed by the first coefficient of t that is not 0. That
    coefficient then has no remainder, and its plane takes the remainder of the constant term.
    """
    planes = len(t)
    for i in range(len(basis)):
        ratio_ones = ratio_twos = 0
        unseen = support
        for at in range(0, planes, 2):
            ones, twos = multiply(basis[i, at], basis[i, at + 1], t[at], t[at + 1])
            ratio_ones |= ones & unseen
            ratio_twos |= twos & unseen
            unseen &= ~(t[at] | t[at + 1])
        unseen = support & ~(t[0] | t[1])
        for at in range(2, planes, 2):
            first = unseen & (t[at] | t[at + 1])
            unseen &= ~first
            ones, twos = multiply(ratio_twos, ratio_ones, t[at], t[at + 1])
            ones, twos = add(basis[i, at], basis[i, at + 1], ones, twos)
            rows[i, at - 2] = ones & support | basis[i, 0] & first
            rows[i, at - 1] = twos & support | basis[i, 1] & first


@helper
def _partner(
    t: Int64s, s: Int64s, support: int, basis: Int64Rows, rows: Int64Rows, quota: int
) -> tuple[int, int]:
    """Look for the s of a fault with t, and return the outcome and the steps taken."""
    planes, nullity = len(t), 0
    steps = system_steps(len(basis), planes - 2)
    for carried in (planes - 2, 2 * planes - 2):
        _write_system(t, support, basis, rows)
        nullity = eliminate(rows, planes - 2, carried, False)
        if nullity == 1:  # only the multiples of t
            return CLEAR, steps
        for i in range(len(basis) if carried < planes else 0):
            for plane in range(planes):
                rows[i, planes - 2 + plane] = basis[i, plane]
    solutions = np.zeros((nullity, planes), np.int64)
    _null_words(rows, planes - 2, solutions)
    for plane in range(planes):
        s[plane] = t[plane]
    steps *= 4
    index = 1
    while _next_row(index) < nullity:
        _add_row(s, solutions, _next_row(index))
        missing = support
        for plane in range(planes):
            missing &= ~s[plane]
        if not missing and not is_multiple(s, t):
            return FAULT, steps
        index += 1
        steps += planes
        if steps > quota:
            return OVERRUN, steps
    return CLEAR, steps


@helper
def _fill_table(words: Int64Rows, count: int, table: Int64Rows) -> None:
    """Make the first 3^c columns of `table` the span of the first c words, for c up to `count`."""
    size = 1
    for row in range(count):
        for at in range(0, len(table), 2):
            one, two = words[row, at], words[row, at + 1]
            for j in range(2 * size):
                ones, twos = add(table[at, j], table[at + 1, j], one, two)
                table[at, size + j], table[at + 1, size + j] = ones, twos
        size *= 3


@helper
def _flag_near(
    upper: Int64s, table: Int64Rows, size: int, heaviest: int, differs: Int64s, flags: Int8s
) -> None:
    """Flag the columns of the table that differ from `upper` in at most `heaviest` positions."""
    for plane in range(4, len(upper)):
        bits, keep = upper[plane], 0 if plane == 4 else -1
        for j in range(size):
            differs[j] = differs[j] & keep | table[plane, j] ^ bits
    a, b, c, d = upper[0], upper[1], upper[2], upper[3]
    for j in range(size):
        support = table[0, j] ^ a | table[1, j] ^ b | table[2, j] ^ c | table[3, j] ^ d
        flags[j] = popcount(support | differs[j]) <= heaviest


@Kernel
def first_fault(
    start: int,
    stop: int,
    subsets: Int64s,
    pieces: int,
    offset: int,
    block: int,
    blocks: Int64Rows,
    turn: Int64s,
    basis: Int64Rows,
    length: int,
    heaviest: int,
    quota: int,
    spent: Int64s,
) -> tuple[int, Int64Rows]:
    """Return FAULT and the rows (s, t); or OVERRUN if a task needs over `quota` steps; or CLEAR.

    Task `offset + i` is one of the `pieces` of the subcode that is 0 on one of the `subsets`. It
    tries the words t there, up to scalars, that it owns and that have at most `heaviest` non-zero
    symbols, and leaves its steps in `spent[i]`. A row of `blocks` is a mask and a count of zeros;
    `turn` holds the arguments of `rotated`.
    """
    planes = basis.shape[1]
    pair = np.zeros((2, planes), np.int64)
    s, t, upper = pair[0], pair[1], np.zeros(planes, np.int64)
    rows, words = np.zeros((len(basis), 2 * planes), np.int64), np.zeros_like(basis)
    table, differs = np.zeros((planes, _TABLE_WORDS), np.int64), np.zeros(_TABLE_WORDS, np.int64)
    flags = np.zeros(_TABLE_WORDS, np.int8)
    eights = flags.view(np.int64)
    everywhere = ~(-1 << length)
    for task in range(start, stop):
        subset, piece = subsets[(offset + task) // pieces], (offset + task) % pieces
        for i in range(len(basis)):
            for plane in range(planes):
                rows[i, plane], rows[i, planes + plane] = basis[i, plane] & subset, basis[i, plane]
        # The words left over come in groups like those of the basis, since reducing is linear.
        dimension = eliminate(rows, planes, 2 * planes, False)
        _null_words(rows, planes, words)
        _fill_table(words, min(dimension - planes // 2, TABLE_ROWS), table)
        steps = system_steps(len(basis), 2 * planes)
        for leader in range(0, dimension, planes // 2):
            low = min(leader, TABLE_ROWS)
            size, share = 3**low, -(-(3 ** min(leader - low, _MOST_DIGITS)) // pieces)
            first, last = (
                piece * share,
                min((piece + 1) * share, 3 ** min(leader - low, _MOST_DIGITS)),
            )
            if leader - low > _MOST_DIGITS or share * size // WORDS_PER_STEP > quota:
                return OVERRUN, pair
            for plane in range(planes):
                upper[plane] = words[leader, plane]
            for digit in range(leader - low):
                for _ in range((first // 3**digit - first // 3 ** (digit + 1)) % 3):
                    _add_row(upper, words, low + digit)
            for index in range(first, last):
                if index > first:
                    _add_row(upper, words, low + _next_row(index))
                _flag_near(
                    upper, table, size if size < 729 else len(flags), heaviest, differs, flags
                )
                steps += 10 + size * planes // (4 * WORDS_PER_STEP)
                for group in range((size + 7) // 8):
                    hits = eights[group]
                    while hits:
                        j = 8 * group + trailing_zeros(hits) // 8
                        hits &= hits - 1
                        if j >= size:
                            break
                        support = 0
                        for plane in range(planes):
                            support |= upper[plane] ^ table[plane, j]
                        steps += 10
                        if not _is_owned(everywhere & ~support, subset, block, blocks, turn):
                            continue
                        for at in range(0, planes, 2):
                            ones, twos = table[at, j], table[at + 1, j]
                            t[at], t[at + 1] = add(upper[at], upper[at + 1], twos, ones)
                        outcome, more = _partner(t, s, support, basis, rows, quota - steps)
                        steps += more
                        if outcome != CLEAR:
                            return outcome, pair
                if steps > quota:
                    return OVERRUN, pair
        spent[task] = steps
    return CLEAR, pair


first_fault.slowdown = 3000
