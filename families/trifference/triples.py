"""The definition, on listed words: every three show all three symbols in m coordinates."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from certlang.families.trifference.trits import add, pack, plane_count
from certlang.problems.verdict import Refutation
from certlang.runtime.jit import Int8s, Int64Rows, Int64s, Kernel, helper, popcount
from certlang.runtime.slices import first_witness
from certlang.values.text import counted, word_text
from certlang.values.types import Array

_WHAT = "testing all triples of words"
_LANES = 16  # a long loop is rounded up to a multiple of this, so that all of it runs in vectors
_LOW_BITS = (1 << 63) - 1
_GREEDY_BATCH = 256


def _separating(words: Array) -> list[int]:
    x, y, z = words
    return np.flatnonzero((x != y) & (y != z) & (x != z)).tolist()


def unseparated(words: Array, m: int) -> Refutation | None:
    """The refutation by three distinct words of the answer, unless they are separated."""
    return triple_refutation(words, m) if len(_separating(words)) < m else None


def triple_refutation(words: Array, m: int) -> Refutation:
    places = _separating(words)
    points = tuple(map(tuple, words.tolist()))
    where = f"only {counted(len(places), 'coordinate')}" if places else "no coordinate"
    return Refutation(
        "triple",
        f"the words {', '.join(map(word_text, points))} show all three symbols in {where}",
        points,
        {"coordinates": tuple(places)},
        f"each three words need {counted(m, 'coordinate')} where one is 0, one is 1 and one is 2",
    )


@helper
def _same(words: Int64Rows, i: int, j: int) -> bool:
    differs = 0
    for plane in range(words.shape[1]):
        differs |= words[i, plane] ^ words[j, plane]
    return differs == 0


@helper
def _pair_beside(
    words: Int64Rows, x: int, z_stop: int, y_start: int, y_stop: int, m: int
) -> tuple[int, int]:
    """Rows z < y in these ranges, of other words than row x, that it does not separate; or -1s.

    Less row x, two words are separated where one is 1 and the other 2.
    """
    limbs = words.shape[1] // 2
    # A word that is not written is all ones, and so passes unless y itself is too near x.
    ones, twos = np.full((limbs, z_stop + _LANES), -1), np.full((limbs, z_stop + _LANES), -1)
    counts = np.zeros(z_stop + _LANES, np.int64)
    mine = np.zeros(2 * limbs, np.int64)
    for y in range(y_stop):
        support = 0
        for limb in range(limbs):
            a, b = 2 * limb, 2 * limb + 1
            mine[a], mine[b] = add(words[y, a], words[y, b], words[x, b], words[x, a])
            support |= mine[a] | mine[b]
        if not support:
            continue
        count = min(y, z_stop) if y >= y_start else 0
        padded = count if count < _LANES else (count + _LANES - 1) // _LANES * _LANES
        # The first 63 coordinates often do. A shortfall is negative, so an OR keeps it.
        short, one, two = 0, mine[0] & _LOW_BITS, mine[1] & _LOW_BITS
        if m == 1:
            for z in range(padded):
                short |= ((one & twos[0, z]) | (two & ones[0, z])) - 1
        else:
            for z in range(padded):
                short |= popcount((one & twos[0, z]) | (two & ones[0, z])) - m
        if short < 0:
            counts[:padded] = -m
            for limb in range(limbs):
                short, one, two = 0, mine[2 * limb], mine[2 * limb + 1]
                for z in range(padded):
                    counts[z] += popcount((one & twos[limb, z]) | (two & ones[limb, z]))
                    short |= counts[z]
                if short >= 0:
                    break
            for z in range(count if short < 0 else 0):
                if counts[z] < 0 and not _same(words, z, x) and not _same(words, z, y):
                    return z, y
        for limb in range(limbs if y < z_stop else 0):
            ones[limb, y], twos[limb, y] = mine[2 * limb], mine[2 * limb + 1]
    return -1, -1


@Kernel
def _first_triple(
    start: int, stop: int, words: Int64Rows, ranges: Int64s, m: int
) -> tuple[int, int, int]:
    """Return rows z < y < x of distinct words that are not separated, or (-1, -1, -1).

    `ranges` holds where z stops, where y starts and stops, and the row of x = 0.
    """
    for x in range(ranges[3] + start, ranges[3] + stop):
        z, y = _pair_beside(words, x, min(ranges[0], x), ranges[1], min(ranges[2], x), m)
        if z >= 0:
            return z, y, x
    return -1, -1, -1


@Kernel
def _keep(words: Int64Rows, kept: int, start: int, stop: int, m: int, taken: Int8s) -> int:
    """Move each of rows start..stop-1 up behind the first `kept`, if no triple then fails."""
    for x in range(start, stop):
        if _pair_beside(words, x, kept, 0, kept, m)[0] < 0:
            for plane in range(words.shape[1]):
                words[kept, plane] = words[x, plane]
            taken[x] = 1
            kept += 1
    return kept


for _kernel in (_first_triple, _keep):
    _kernel.slowdown = 10_000  # a step is some twenty triples


def _pair_steps(count: int, length: int) -> int:
    """What it costs to test one word beside all pairs of `count` others."""
    return 100 + plane_count(length) * count * (count + 200) // 64


def triple_steps(count: int, length: int) -> int:
    return count * _pair_steps(count, length) // 3


def first_bad_triple(blocks: Sequence[Array], m: int) -> Array | None:
    """Three distinct words, one from each block in turn, that are not separated."""
    # Blocks that are one array come first, and then need only their pairs z < y.
    copies = [sum(other is block for other in blocks) for block in blocks]
    order = sorted(range(3), key=lambda i: (-copies[i], len(blocks[i])))
    zs, ys, xs = map(blocks.__getitem__, order)
    count, length = zs.shape
    if xs is zs:
        words, ranges, steps = zs, (count, 0, count, 0), triple_steps(count, length)
    elif ys is zs:
        words, ranges = np.concatenate([zs, xs]), (count, 0, count, count)
        steps = len(xs) * _pair_steps(count, length)
    else:
        words, ranges = np.concatenate([zs, ys, xs]), (count, count, *[count + len(ys)] * 2)
        steps = len(xs) * (100 + plane_count(length) * (count + len(ys) * (count + 100) // 12))
    arguments = pack(words), np.array(ranges, np.int64), min(m, length + 1)
    found = first_witness(_first_triple, len(xs), steps, _WHAT, *arguments)
    return None if found is None else words[list(found)][np.argsort(order)]


def greedy_rows(words: Array, given: int, m: int) -> Array:
    """Which of these distinct words are kept: the first `given`, and each that then fits."""
    count, length = words.shape
    planes, kept, start = pack(words), given, given
    taken = (np.arange(count) < given).astype(np.int8)
    while start < count:
        batch = max(min(_GREEDY_BATCH, kept, 10**8 // _pair_steps(kept, length)), 1)
        stop = min(start + batch, count)
        steps = 2000 + (stop - start) * _pair_steps(kept, length)
        arguments = planes, kept, start, stop, min(m, length + 1), taken
        kept, start = _keep.run(steps, "choosing words greedily", *arguments), stop
    return taken.astype(bool)
