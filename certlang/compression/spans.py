"""Spans, unions of their cosets, and the words of some weights in a span."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.compression import literals
from certlang.compression.code import Code, call, comprehension
from certlang.compression.rows import RowSet, classes, distinct, keys, work
from certlang.compression.search import Search
from certlang.expanders.codes.span import Span
from certlang.values.types import Array

_LARGEST_MODULUS = 1 << 30
_LARGEST_FILTERED = 1 << 18


def span_code(span: Span) -> Code:
    modulus, width = span.modulus, span.width
    space = f"(0..{modulus - 1})^{width}"
    if span.size() == modulus**width:
        return Code(space)
    is_sum_zero = not (span.basis.sum(axis=1) % modulus).any()
    is_hyperplane = width > 4 and span.size() == modulus ** (width - 1)
    if is_sum_zero and is_hyperplane and span.size() <= _LARGEST_FILTERED // 4:
        return Code(f"{{w for w in {space} if sum(w) % {modulus} == 0}}", name="code")
    rows = span.basis if len(span.basis) else np.zeros((1, width), np.int64)
    return call("span", literals.row_list(rows), f"over={modulus}", note="a span").named("code")


def spanned(rows: Array, modulus: int, most: int) -> Span | None:
    """The span of many rows, unless it has over `most` words."""
    span = Span(rows[:0], modulus)
    while len(rows):
        span = Span(np.concatenate([span.basis, rows[:: len(rows) // 16 + 1]]), modulus)
        if span.size() > most:
            return None
        rows = rows[~span.echelon.contains(rows)]
    return span


def cosets(search: Search, rows: Array, modulus: int | None) -> Iterator[Code]:
    """The translations that keep the set, or most of it, form a span."""
    if modulus is None or not 1 < modulus < _LARGEST_MODULUS or len(rows) < 4 or rows.shape[1] < 2:
        return
    members, seen = RowSet(rows), set()
    for misses in (0, 5) if len(rows) > 24 else (0,):
        span = spanned(_periods(search, members, modulus, misses), modulus, 2 * len(rows))
        if span is None or span.size() == 1 or span.size() in seen:
            continue
        seen.add(span.size())
        leaders = span.echelon.remainders(rows)
        firsts, coset = classes(keys(leaders))
        leaders = distinct(leaders[firsts[2 * np.bincount(coset) > span.size()]])
        if not len(leaders):
            continue
        work(3 * len(leaders) * span.size() * span.width)
        made = ((leaders[:, None] + span.points().array) % modulus).reshape(-1, span.width)
        code = span_code(span)
        if leaders.any():
            shifts = search.points(leaders, modulus).named("leaders")
            shift = "int(vec(t))" if shifts.in_field else "t"
            words = comprehension(f"(c + {shift}) % {modulus}", "c", code, " for t in ", shifts)
            code = Code(words, note="cosets", in_field=False)
        yield search.corrected(code, made, rows, modulus)


def _periods(search: Search, members: RowSet, modulus: int, misses: int) -> Array:
    """Differences that lead from all but so many of some random rows to other rows."""
    rows = members.rows
    order = search.random.permutation(len(rows))
    best = rows[:0]
    for start in order[: 2 if misses else 1]:
        steps = (rows[order[:4096]] - rows[start]) % modulus if misses else rows - rows[start]
        missed = np.zeros(len(steps), np.int64)
        for probe in rows[order[-24:]]:
            work(steps.size, 10)
            missed += ~members.has((steps + probe) % modulus)
            steps, missed = steps[missed <= misses], missed[missed <= misses]
        best = max(best, steps % modulus, key=len)
    # A few rows cannot tell a period from a near one, so test some of the survivors on more rows.
    probes, best = rows[order[:512]], best[search.random.permutation(len(best))[:64]]
    work(len(best) * probes.size, 10)
    moved = ((best[:, None] + probes) % modulus).reshape(-1, rows.shape[1])
    kept = members.has(moved).reshape(len(best), len(probes)).mean(axis=1)
    return best[kept >= (0.8 if misses else 1)]


def weight_classes(search: Search, rows: Array, modulus: int | None) -> Iterator[Code]:
    """All the words of some weights in a span, or a multiple of such words of zeros and ones."""
    work(3 * rows.size)
    high = int(rows.max())
    scale = high if high > 0 and ((rows == 0) | (rows == high)).all() else 1
    if scale > 1 or (high == 1 and rows.min() == 0):
        rows, modulus = rows // scale, 2
    if modulus is None or not 1 < modulus < _LARGEST_MODULUS or rows.shape[1] < 2:
        return
    present = np.unique(np.count_nonzero(rows, axis=1))
    span = spanned(rows, modulus, min(_LARGEST_FILTERED, 1000 * len(rows)))
    if span is None or len(present) > 6:
        return
    words = span.points().array
    work(words.size)
    if np.isin(np.count_nonzero(words, axis=1), present).sum() == len(rows):
        test = (
            f"== {present[0]}"
            if len(present) == 1
            else "in " + literals.numbers(present.tolist(), "{}")
        )
        member = "w" if scale == 1 else f"{scale} * w"
        chosen = comprehension(member, "w", span_code(span), f" if weight(w) {test}")
        yield Code(chosen, note="words of given weights")
