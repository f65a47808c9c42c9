"""Shells whose signs come from a linear code, compared without listing every pair."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

import numpy as np

from certlang.expanders import binary
from certlang.families.kissing.scan import Scan, scan_steps
from certlang.families.kissing.symbols import Pair, Symbols
from certlang.families.kissing.terms import WHAT
from certlang.runtime.budget import charge, current, hold, reserve
from certlang.values.types import Array

Code = tuple[int, ...]

_PART_ENTRIES = 1 << 20
_BATCH_PAIRS = 1 << 22
_SMALL_RANK = 8


def close_in_shells(
    symbols: Symbols, shells: Sequence[tuple[Array, Code]], plain: Array
) -> Pair | None:
    """Compare the shells, each some rows and their code, with each other and with plain rows.

    The inner product of a u and b v, for words u and v, depends only on u + v, and there only
    on the coordinates where neither a nor b is zero. It is at most that of |a| and |b|.
    """
    lefts: list[Array] = []
    rights: list[Array] = []
    heights = [0, 0]
    for left, right in _comparisons(symbols, shells, plain):
        lefts.append(left)
        rights.append(right)
        heights = [heights[0] + len(left), heights[1] + len(right)]
        # All are members of the answer, so it does no harm to compare more of them than needed.
        if heights[0] * heights[1] > _BATCH_PAIRS or sum(heights) * left.shape[1] > _PART_ENTRIES:
            if (pair := _compare(symbols, lefts, rights)) is not None:
                return pair
            lefts, rights, heights = [], [], [0, 0]
    return _compare(symbols, lefts, rights) if lefts else None


def _compare(symbols: Symbols, lefts: list[Array], rights: list[Array]) -> Pair | None:
    left, right = np.concatenate(lefts), np.concatenate(rights)
    found = symbols.across(left, right)
    return found and (left[found[0]], right[found[1]])


def _comparisons(
    symbols: Symbols, shells: Sequence[tuple[Array, Code]], plain: Array
) -> Iterator[tuple[Array, Array]]:
    """Sets of members, to be compared in pairs, that show each inner product that may be large."""
    rows, width = np.concatenate([*(rows for rows, _ in shells), plain]), plain.shape[1]
    codes = list(dict.fromkeys([(), *(code for _, code in shells)]))
    number = {code: place for place, code in enumerate(codes)}
    code_of = [place for part, code in shells for place in [number[code]] * len(part)]
    count, supports = len(code_of), binary.packed(rows != 0)
    code_of += [0] * len(plain)

    partners: dict[tuple[int, int], list[int]] = defaultdict(list)
    magnitudes = np.abs(rows)
    scan = Scan(symbols.vectors(magnitudes[:count], magnitudes), np.full(count, -1))
    for firsts, seconds in scan.suspects(symbols.bound):
        charge(400 * len(firsts), WHAT)
        hold(40 * len(firsts), WHAT)
        for a, b in zip(firsts.tolist(), (seconds - count).tolist(), strict=True):
            if a <= b:
                small, large = (
                    (b, a) if supports[b].bit_count() < supports[a].bit_count() else (a, b)
                )
                partners[small, code_of[large]].append(large)

    for (row, other_code), others in partners.items():
        overlap = supports[row] & reduce(or_, map(supports.__getitem__, others))
        own, extra = _independent_on(overlap, codes[code_of[row]], codes[other_code], width)
        if code_of[row] == other_code and len(own) > _SMALL_RANK:
            # Either side can take these words, and half on each makes the fewest vectors.
            moved = max(len(own) - len(others).bit_length(), 0) // 2
            own, extra = own[moved:], own[:moved]
        steps = scan_steps(len(others) << len(own) + len(extra), width)
        for left in _with_signs(rows[others], extra):
            for right in _with_signs(rows[row : row + 1], own):
                yield left, right
                if steps > current().limit:  # a witness may come early, but a proof cannot
                    raise current().refusal(steps, WHAT)


def _independent_on(mask: int, own: Code, other: Code, width: int) -> tuple[list[int], list[int]]:
    """Words of the two codes that, cut down to the mask, are a basis of their sum."""
    charge((len(own) + len(other)) ** 2 * binary.step_cost(width) // 4 + 1000, WHAT)
    basis: list[int] = []
    chosen: tuple[list[int], list[int]] = ([], [])
    for code, words in zip((own, () if other is own else other), chosen, strict=True):
        for word in code:
            if rest := binary.remainder(word & mask, basis):
                basis.append(rest)
                words.append(word)
    return chosen


def _with_signs(rows: Array, words: list[int]) -> Iterator[Array]:
    """The rows with their signs changed on each sum of the words, a part at a time."""
    if not words:
        yield rows
        return
    flips = np.where(binary.unpacked(words, rows.shape[1]), -1, 1)
    inner = min(len(words), (_PART_ENTRIES // rows.size).bit_length())
    charge(3000 * inner + (2 * rows.size << inner), WHAT)
    reserve(32 * rows.size << inner, WHAT)
    part = np.empty((len(rows) << inner, rows.shape[1]), np.int64)
    part[: len(rows)] = rows
    for place, flip in enumerate(flips[:inner]):
        done = len(rows) << place
        np.multiply(part[:done], flip, out=part[done : 2 * done])
    yield part
    for step in range(1, 1 << len(words) - inner):  # in the order of a Gray code
        charge(2 * part.size, WHAT)
        part = part * flips[inner + (step & -step).bit_length() - 1]
        yield part
