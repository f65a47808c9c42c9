"""In how many positions two words of an outer code can agree."""

from __future__ import annotations

from collections import Counter

import numpy as np

from certlang.expanders import base, layout
from certlang.expanders.codes.reed_solomon import ReedSolomon
from certlang.expanders.codes.span import Span
from certlang.runtime.budget import charge, current, reserve
from certlang.runtime.slices import map_slices
from certlang.values.form import Form
from certlang.values.types import Array

_WHAT = "finding the distance of the outer code"
_BLOCK_PAIRS = 1 << 17


def distance_steps(outer: Form) -> int:
    if isinstance(outer, ReedSolomon):
        return 0
    count = outer.bound()
    pairs = count // (outer.modulus - 1) if _is_linear(outer) else count**2 // 2  # type: ignore[attr-defined]
    return _pair_steps(pairs, base.filled_shape(outer).width)


def _pair_steps(pairs: int, length: int) -> int:
    return length * (3000 + pairs // 8)


def _is_linear(outer: Form) -> bool:
    return isinstance(outer, Span) and outer.field is not None


def most_agreements(outer: Form) -> int:
    """The length less the distance, for a code of two words or more."""
    if isinstance(outer, ReedSolomon):
        # A polynomial has fewer roots than the dimension, but each may be listed many times.
        charge(200 * outer.width, _WHAT)
        copies = sorted(Counter(outer.places).values(), reverse=True)
        return sum(copies[: min(outer.dimension, len(copies)) - 1])
    if distance_steps(outer) > current().left:
        raise current().refusal(distance_steps(outer), _WHAT)
    if not (isinstance(outer, Span) and outer.field):
        words = np.unique(_numbers(outer.points().array), return_inverse=True)[1]
        return _most_between(words, words, earlier_only=True)
    # Up to a scalar, a word is one row plus a combination of those before it: of the first
    # half of them, and of the second.
    most = 0
    for last, row in enumerate(outer.basis):
        lower, upper = (
            _combinations(rows, outer) for rows in np.array_split(outer.basis[:last], 2)
        )
        most = max(most, _most_between(outer.ring.add(upper, row), lower, earlier_only=False))
    return most


def _numbers(words: Array) -> Array:
    charge((60 if words.dtype != object else 3000) * words.size, _WHAT)
    return np.vectorize(int, [object])(words) if words.dtype == object else words


def _combinations(rows: Array, code: Span) -> Array:
    if not len(rows):
        return np.zeros((1, code.width), code.ring.dtype)
    layout.charge_rows(code.modulus ** len(rows), code.width, _WHAT)
    return Span(rows, code.over).points().array


def _most_between(words: Array, others: Array, earlier_only: bool) -> int:
    reserve(8 * (words.size + others.size), _WHAT)
    dtype = np.min_scalar_type(max(words.max(), others.max()))
    columns = (np.ascontiguousarray(rows.T, dtype) for rows in (words, others))
    steps = _pair_steps(len(words) * len(others) // (1 + earlier_only), words.shape[1])
    return max(map_slices(_most_in_slice, len(words), steps, _WHAT, *columns, earlier_only))


def _most_in_slice(start: int, stop: int, words: Array, others: Array, earlier_only: bool) -> int:
    most, height = 0, max(_BLOCK_PAIRS // others.shape[1], 1)
    for first in range(start, stop, height):
        block = words[:, first : min(first + height, stop)]
        rivals = others[:, : first + height] if earlier_only else others
        counts = np.zeros((block.shape[1], rivals.shape[1]), np.min_scalar_type(len(words)))
        for ours, theirs in zip(block, rivals, strict=True):
            counts += (ours[:, None] == theirs).view(np.uint8)
        if earlier_only:
            np.fill_diagonal(counts[:, first:], 0)
        most = max(most, int(counts.max()))
    return most
