"""Sets of integers as numerals, cut to a window."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from certlang.compression import literals
from certlang.compression.code import MEET, RANGE, Code, call, operation, product
from certlang.compression.rows import work
from certlang.compression.search import Search
from certlang.values.types import Array

_LARGEST_BASE = 2000
_LARGEST_WORD_BASE = 200
_WORTH_SPELLING = 200
_SAMPLE = 1000


class _Stage(NamedTuple):
    """A set that is nearly offset + digits + base * tops."""

    base: int
    offset: int
    digits: Array
    tops: Array
    shares: Array  # of what each of the tops stands for, how much is there


def numerals(search: Search, rows: Array, modulus: int | None) -> Iterator[Code]:
    if rows.shape[1] != 1 or len(rows) < 8:
        return
    values = rows[:, 0]
    top, shares, offset, place = values, np.ones(len(values)), 0, 1
    stages: list[tuple[Array, int]] = []  # the digits of each place and its base, lowest first
    splits = []
    while len(top) > 3 and search.left > 0 and (found := _last_digit(search, top, shares)):
        base, start, digits, top, shares = found
        stages.append((digits, base))
        offset, place = offset + start * place, place * base
        splits.append((top, stages.copy(), offset))
    for split in splits[::-1]:  # most digits first, since the steps may run out
        yield _numerals(search, *split, values)


def _last_digit(search: Search, values: Array, shares: Array) -> _Stage | None:
    """The best way to split off a last digit.

    The `shares` are those of the stage before, so that a later digit can tell a missing number
    from a stray one.
    """
    first, extent = int(values[0]), int(values[-1] - values[0])
    sample, options = search.random.permutation(values)[:_SAMPLE] - first, []
    for base in range(2, min(_LARGEST_BASE, extent) + 1):
        work(len(sample) + base, 6)
        counts = np.bincount(sample % base, minlength=base)
        common = np.flatnonzero(2 * counts >= counts.max())
        if len(common) < base and counts.max() > 1 and counts[common].sum() >= 0.75 * len(sample):
            options.append((len(common), base, common))
    best: tuple[float, _Stage] | None = None
    for size, base, common in sorted(options, key=lambda option: option[:2])[:12]:
        for start in (first + common - base * (common > 0)).tolist()[:40]:
            work(len(values), 100)
            tops, last = np.divmod(values - start, base)
            digits = np.sort((common + first - start) % base)
            fits = np.isin(last, digits)
            tops, owners, counts = np.unique(tops[fits], return_inverse=True, return_counts=True)
            room = np.full(len(tops), size)  # the window cuts the first and the last
            room[0] -= np.count_nonzero(start + tops[0] * base + digits < first)
            room[-1] -= np.count_nonzero(start + tops[-1] * base + digits > values[-1])
            filled = np.bincount(owners, shares[fits]) / room
            kept = filled >= 0.5
            faults = len(values) + room[kept].sum() - 2 * counts[kept].sum()
            score = size + 4 * faults + kept.sum() / len(values)
            is_close = faults <= len(values) // 4 and kept.sum() > 1
            if is_close and (best is None or score < best[0]):
                best = score, _Stage(base, start, digits, tops[kept], filled[kept])
    return best[1] if best else None


def _numerals(
    search: Search, top: Array, stages: list[tuple[Array, int]], offset: int, values: Array
) -> Code:
    made = top
    for digits, base in reversed(stages):
        work(len(made) * len(digits))
        made = (made[:, None] * base + digits).ravel()
    made = made + offset
    factors = [literals.integer_set(d).named() for d in (top, *(d for d, _ in reversed(stages)))]
    bases = [base for _, base in reversed(stages)]
    written = (
        str(bases[0])
        if len(set(bases)) == 1
        else literals.numbers([max(int(top[-1]) + 1, 1), *bases])
    )
    arguments = [f"base={written}"] + [f"offset={offset}"] * (offset != 0)
    code = call("numerals", product(factors), *arguments, note="numerals")
    inside = (made >= values[0]) & (made <= values[-1])
    if not inside.all():
        code = operation("&", MEET, [code, Code(f"{values[0]}..{values[-1]}", level=RANGE)])
    return search.corrected(code, made[inside][:, None], values[:, None], None)


def digit_words(search: Search, rows: Array, modulus: int | None) -> Iterator[Code]:
    """Numerals that use few of the digits, in any set of words, such as Behrend's sphere."""
    if rows.shape[1] != 1 or search.depth > 2 or search.shortest < _WORTH_SPELLING:
        return
    options = []
    for offset in {0, 1, int(rows.min())}:
        sample = rows[:: len(rows) // _SAMPLE + 1] - offset
        for base in range(3, _LARGEST_WORD_BASE) if rows.min() >= offset else ():
            if base**2 <= sample.max():
                lower = _digits(sample, base)[:, 1:]
                if (share := (1 + int(lower.max())) / base) <= 0.7:
                    options.append((share ** lower.shape[1], base, offset))
    if options:
        _, base, offset = min(options)
        words = search.points(_digits(rows - offset, base), None).named()
        arguments = [f"base={base}"] + [f"offset={offset}"] * (offset != 0)
        yield call("numerals", words, *arguments, note="numerals")


def _digits(column: Array, base: int) -> Array:
    places, highest = [1], int(column.max())
    while places[-1] * base <= highest:
        places.append(places[-1] * base)
    work(len(column) * len(places), 10)
    return column // np.array(places[::-1]) % base
