"""Spans that are subgroups of Z_q^d. The difference of two words is again a word."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

import numpy as np

from certlang.expanders import base, binary, layout
from certlang.expanders.codes.span import Span
from certlang.expanders.sets.counting import diagrams
from certlang.families.words import WordFamily
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.values import arrays
from certlang.values.text import counted, show
from certlang.values.types import Array

_WHAT = "searching a subgroup for a short word"


def subgroup_code(problem: WordFamily, span: Span, prover: Prover) -> Proof | Refutation | None:
    """A subgroup is a Shannon code exactly if it has no word of -1s, 0s and 1s but 0."""
    if span.modulus != problem.alphabet:  # hypothesis
        return None
    for columns, summand in _summands(span):
        found = _short_word(summand)
        if found is not None:  # hypothesis
            word = np.zeros(span.width, found.dtype)
            word[columns] = found
            return problem.refutation([(0,) * span.width, tuple(word.tolist())])
    summary = f"{counted(span.size(), 'word')} modulo {show(span.modulus)}, none within 1 of 0"
    return Proof("subgroup", summary, size=span.size())


def subgroup_progression(
    problem: WordFamily, span: Span, prover: Prover
) -> Proof | Refutation | None:
    """A subgroup holds the progression 0, v, 2v unless 2v = 0; and then x + z = 2y makes x = z."""
    if span.modulus != problem.alphabet:  # hypothesis
        return None
    for row, double in zip(span.rows, span.ring.add(span.rows, span.rows), strict=True):
        if double.any():  # hypothesis
            return problem.refutation(
                [(0,) * span.width, *(tuple(v.tolist()) for v in (row, double))]
            )
    return Proof("subgroup", "every word is its own negative", size=span.size())


def _summands(span: Span) -> Iterator[tuple[list[int], Span]]:
    """The parts of a direct sum, with their columns. A short word is short in each of them."""
    supports = binary.packed(span.basis != 0)
    for group, _ in diagrams.linked(dict.fromkeys(supports, 1)):
        charge(100 * (len(supports) + group.bit_count()) * (1 + span.width // 1000), _WHAT)
        rows = [row for row, support in enumerate(supports) if support & group]
        columns = list(diagrams.bits(group))
        yield columns, Span(span.basis[np.ix_(rows, columns)], span.over)


def _short_word(span: Span) -> Array | None:
    radices = [min(order, 3) if order == span.modulus else order for order in span.orders]
    by_halves = 8 * base.bounded_power(3, -(-span.width // 2))
    return _by_generators(span, radices) if prod(radices) <= by_halves else _by_cosets(span)


def _by_generators(span: Span, radices: list[int]) -> Array | None:
    """A basis row that leads with 1 shows its factor in the word, so that is -1, 0 or 1."""
    q = span.modulus
    charge(prod(radices) * span.width, _WHAT)
    shifts = np.array([order == q for order in span.orders], np.int64)
    for digits in layout.counting_rows(radices, layout.block_rows(span.width)):
        words = span.ring.matmul(span.ring.subtract(digits, shifts), span.basis)
        short = ((words <= 1) | (words == q - 1)).all(axis=1) & (words != 0).any(axis=1)
        if short.any():
            return words[short.argmax()]
    return None


def _by_cosets(span: Span) -> Array | None:
    """A short word is the difference of two halves, padded with zeros, that share a coset."""
    middle = span.width // 2
    layout.charge_rows(12 * base.bounded_power(3, span.width - middle), span.width, _WHAT, 8)
    left, right = (_short_words(span, *ends) for ends in ((0, middle), (middle, span.width)))
    keys = arrays.row_keys(span.echelon.remainders(np.concatenate([left, right])))
    left_keys, right_keys = keys[: len(left)], keys[len(left) :]
    # The first word of each half is 0, and the two zeros together are no short word.
    alone = np.flatnonzero(right_keys[1:] == left_keys[0])
    if len(alone):
        return right[alone[0] + 1]
    matched = np.flatnonzero(np.isin(left_keys[1:], right_keys))
    if not len(matched):
        return None
    index = matched[0] + 1
    return span.ring.subtract(left[index], right[(right_keys == left_keys[index]).argmax()])


def _short_words(span: Span, start: int, stop: int) -> Array:
    digits = layout.all_words(3, stop - start)
    words = np.zeros((len(digits), span.width), span.ring.dtype)
    words[:, start:stop] = np.array([0, 1, span.modulus - 1], span.ring.dtype)[digits]
    return words
