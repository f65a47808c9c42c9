"""Sets that are closed under changes of sign, or under every reordering of the coordinates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from certlang.algebra import linear
from certlang.algebra.fields import field
from certlang.algebra.primes import is_prime
from certlang.compression import literals
from certlang.compression.code import Code, call, field_named, shortest, union
from certlang.compression.rows import classes, distinct, keys, without, work
from certlang.compression.search import Search
from certlang.compression.spans import span_code, spanned
from certlang.expanders import binary
from certlang.expanders.codes.span import Span
from certlang.expanders.symmetric.arrangements import Arrangements, sorted_rows
from certlang.values.points import Points
from certlang.values.types import Array

_MOST_SHELLS = 8
_MOST_MAGNITUDES = 5000


def arrangements(search: Search, rows: Array, modulus: int | None) -> Iterator[Code]:
    if rows.shape[1] < 2 or len(rows) < 3:
        return
    ordered = sorted_rows(rows)
    firsts, kind = classes(keys(ordered))
    patterns, counts = ordered[firsts], np.bincount(kind)
    order = np.lexsort(patterns.T[::-1])
    order = order[counts[order] > 1]
    if not 0 < len(order) <= _MOST_MAGNITUDES:
        return
    sizes = Arrangements(Points(patterns[order])).pattern_sizes
    full = [i for i, size in zip(order, sizes, strict=True) if 10 * int(counts[i]) >= 9 * size]
    if 2 * counts[full].sum() > len(rows):
        made = Arrangements(Points(patterns[full])).points().array
        source = _one_or_many(search, patterns[full][:, ::-1], modulus)
        code = call("arrangements", source, note="arrangements")
        yield search.corrected(code, made, rows, modulus)


def _one_or_many(search: Search, rows: Array, modulus: int | None) -> Code:
    """An argument for `arrangements` or `signs`, which take one point as a flat list."""
    options = [search.points(rows, modulus).named()]
    if len(rows) == 1:
        starts = np.flatnonzero(np.diff(rows[0], prepend=rows[0, 0] - 1))
        runs = zip(rows[0, starts], np.diff(starts, append=rows.shape[1]), strict=True)
        options.append(Code(" + ".join(f"[{x}]" + f" * {n}" * int(n > 1) for x, n in runs)))
        options.append(Code(literals.numbers(rows[0].tolist())))
    return shortest(options)


def shells(search: Search, rows: Array, modulus: int | None) -> Iterator[Code]:
    if rows.shape[1] < 2 or len(rows) < 4:
        return
    if modulus is not None and not (2 < modulus < 1 << 30 and is_prime(modulus)):
        return
    work(3 * rows.size)
    signed = rows if modulus is None else np.where(2 * rows > modulus, rows - modulus, rows)
    magnitudes = np.abs(signed)
    firsts, shell = classes(keys(magnitudes))
    if 3 * len(firsts) > 2 * len(rows):
        return
    if search.depth == 1 and len(firsts) <= _MOST_MAGNITUDES:
        made = _completed(signed, firsts, shell)
        made = made if modulus is None else made % modulus
        if 0 < len(without(made, rows)) + len(without(rows, made)) <= len(rows) // 20:
            yield search.corrected(search.points(made, modulus), made, rows, modulus)
    weights = np.minimum(np.count_nonzero(magnitudes[firsts], axis=1), 40)
    is_full = (np.bincount(shell) == 1 << weights)[shell]
    if is_full.any():
        full = _signs(search, distinct(magnitudes[is_full]), None, modulus)
        rest = [] if is_full.all() else [search.points(rows[~is_full], modulus).named()]
        yield union([full.named(), *rest])
        if is_full.all():
            return
    if len(firsts) <= _MOST_MAGNITUDES:
        yield from _coded(search, signed, magnitudes[firsts], shell, modulus)
    leaders, kind = classes(keys(sorted_rows(magnitudes[firsts])))
    if 1 < len(leaders) <= _MOST_SHELLS:
        parts = [rows[kind[shell] == index] for index in range(len(leaders))]
        yield union([search.points(part, modulus).named() for part in parts])


def _completed(signed: Array, firsts: Array, shell: Array) -> Array:
    """The points, with shells that are nearly cosets filled up, and those of one point left out."""
    counts, width = np.bincount(shell), signed.shape[1]
    parts = [signed[counts[shell] > 1]]
    for index in np.flatnonzero(counts & (counts - 1))[:200]:
        work(len(shell))
        first, count = signed[firsts[index]], int(counts[index])
        changes = (signed[shell == index] != first).astype(np.int64)
        span = spanned(changes, 2, count + count // 8 + 1)
        if span is not None:
            parts.append(first * (1 - 2 * span.points().array.reshape(-1, width)))
    return distinct(np.concatenate(parts))


def _signs(search: Search, points: Array, code: Code | None, modulus: int | None) -> Code:
    source = _one_or_many(search, points if modulus is None else points % modulus, modulus)
    if modulus is not None:
        source = Code(field_named(modulus), "(", source, ")")
    arguments = [source] if code is None else [source, Code("code=", code)]
    return Code(call("signs", *arguments, note="sign shells"), in_field=modulus is not None)


def _coded(
    search: Search, signed: Array, magnitudes: Array, shell: Array, modulus: int | None
) -> Iterator[Code]:
    """Shells whose signs are cosets of one linear code; or a single shell with any signs."""
    width, negative = signed.shape[1], signed < 0
    if len(magnitudes) == 1:
        yield _signs(search, magnitudes, search.points(negative.astype(np.int64), 2), modulus)
    words: dict[int, set[int]] = defaultdict(set)
    for index, word in zip(shell.tolist(), binary.packed(negative), strict=True):
        words[index].add(word)
    supports = binary.packed(magnitudes != 0)
    checks = [_checks(words[index], support, width) for index, support in enumerate(supports)]
    rows = binary.independent((check for each in checks for check in each), width)
    matrix = binary.unpacked(rows, width).astype(np.int64)
    code = Span(linear.null_space(matrix, field(2)), 2)
    if code.size() < 4:
        return
    basis = binary.packed(code.basis)
    owners, leaders = [], []
    for index, support in enumerate(supports):
        within = binary.independent((row & support for row in basis), width)
        found = _leaders(words[index], within)
        owners += [index] * len(found)
        leaders += found
    negated, sizes = binary.unpacked(leaders, width), magnitudes[owners]
    yield _signs(search, np.where(negated, -sizes, sizes), span_code(code), modulus)
    if len(leaders) > len(magnitudes):
        return
    # The signs may all follow from one word, once the entries of some size are negative.
    values = np.unique(magnitudes).tolist()
    for value in [0, *(values if len(values) <= 4 else [])]:
        flipped = (sizes == value) & (sizes != 0)
        shift = _common_word(checks, binary.packed(negated ^ flipped), width)
        if shift is not None:
            shift = code.echelon.remainders(shift[None])
            coset = span_code(code)
            if shift.any():
                twist = literals.sequence(shift[0])
                coset = Code("[(c + ", twist, ") % 2 for c in ", coset, "]").named("coset")
            yield _signs(search, np.where(flipped, -sizes, sizes), coset, modulus)


def _checks(words: set[int], support: int, width: int) -> list[int]:
    """Parity checks, within the support, of the sign changes that keep these sign words."""
    ordered = sorted(words)
    periods: list[int] = []
    barred = set()
    tried = [ordered[1 << i] for i in range((len(ordered) - 1).bit_length())]
    tried += ordered[:: len(ordered) // 200 | 1]
    work(len(tried), 1000)
    for word in tried:
        step = binary.remainder(word ^ ordered[0], periods)
        if step and step not in barred:
            if all(other ^ step in words for other in ordered):
                work(len(ordered), 60)
                periods.append(step)
            else:
                barred.add(step)
    checks = [1 << i for i in range(width) if support >> i & 1]
    work(len(checks) * len(periods), 150)
    for period in periods:
        odd = [check for check in checks if (check & period).bit_count() % 2]
        checks = [check ^ odd[0] if check in odd else check for check in checks if check != odd[0]]
    return checks


def _leaders(words: set[int], basis: list[int]) -> list[int]:
    if len(words) == 1 << len(basis):
        return [binary.remainder(min(words), basis)]
    work(len(words) * (1 + len(basis)), 70)
    return sorted({binary.remainder(word, basis) for word in words})


def _common_word(checks: list[list[int]], leaders: list[int], width: int) -> Array | None:
    """A word that has, under the checks of each shell, the parities of that shell's leader."""
    pairs = zip(checks, leaders, strict=True)
    system = (c << 1 | (c & word).bit_count() % 2 for each, word in pairs for c in each)
    equations = binary.unpacked(binary.independent(system, width), width + 1).astype(np.int64)
    reduced = linear.echelon(np.roll(equations, -1, axis=1), field(2))
    if width in reduced.pivots:
        return None
    word = np.zeros(width, np.int64)
    word[list(reduced.pivots)] = reduced.rows[:, width]
    return word
