"""The rules for a concatenated code.

Where three outer words show three symbols, their inner words are three distinct ones. So if each
three outer words do so in k positions, and the inner code separates b times, the whole separates
kb times. Three outer words that never do so are separated nowhere, whatever the inner code.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from math import comb

import numpy as np

from certlang.algebra.linear import echelon
from certlang.expanders import base
from certlang.expanders.codes.concatenate import Concatenation
from certlang.expanders.codes.reed_solomon import ReedSolomon
from certlang.expanders.codes.span import Span
from certlang.families.trifference.distance import most_agreements
from certlang.families.trifference.family import Trifference
from certlang.families.trifference.subsets import MOST_POSITIONS
from certlang.families.trifference.triples import unseparated
from certlang.families.words import changed
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.text import counted
from certlang.values.types import Array

_MOST_PUNCTURES = 2000
_LARGEST_SPLIT_FIELD = 1 << 24  # a table of logarithms must fit


def by_distance(problem: Trifference, form: Concatenation, prover: Prover) -> Proof | None:
    """If two outer words agree in at most a of N positions, three differ in at least N - 3a."""
    length, agreements = base.filled_shape(form.outer).width, most_agreements(form.outer)
    separated = length - 3 * agreements
    if separated < 1:  # hypothesis
        return None
    inner = _inner_proof(problem, form, separated, prover)
    if inner is None:
        return None
    summary = (
        f"two outer words agree in at most {agreements} of {length} positions, "
        f"so three all differ in at least {separated}"
    )
    return Proof("concatenation by distance", summary, (inner,), form.size())


def past_distance(
    problem: Trifference, form: Concatenation, prover: Prover
) -> Proof | Refutation | None:
    """A Reed-Solomon code that gains one separated position on the distance bound."""
    from certlang.families.trifference.splits import split_fault

    outer = form.outer
    if not isinstance(outer, ReedSolomon) or outer.modulus > _LARGEST_SPLIT_FIELD:
        return None
    if len(set(outer.places)) < outer.width:  # hypothesis
        return None
    kept = 3 * (outer.dimension - 1)
    if not 0 < kept <= min(outer.width, MOST_POSITIONS):  # hypothesis
        return None
    if comb(outer.width, kept) > _MOST_PUNCTURES:
        return None
    inner = _inner_proof(problem, form, outer.width - kept + 1, prover)
    if inner is None:
        return None
    parts = combinations(range(outer.width), kept)
    found = _all_pass(parts, lambda used: split_fault(outer.field, outer.places, list(used)))
    return _outcome("concatenation past distance", found, problem, form, inner)


def exact_outer(
    problem: Trifference, form: Concatenation, prover: Prover
) -> Proof | Refutation | None:
    """An outer code that is linear over GF(3^r), by a search of its words with many zeros."""
    from certlang.families.trifference.outer import outer_fault

    outer = form.outer
    if not isinstance(outer, Span) or outer.field is None or outer.field.degree == 1:
        return None
    field = outer.field
    if field.characteristic != 3:  # hypothesis
        return None
    # A longer code is cut short: what separates a part of it separates the whole.
    positions = np.flatnonzero(outer.basis.any(axis=0))[:MOST_POSITIONS].tolist()
    for dropped in range(min(problem.m, len(positions))):
        if comb(len(positions), dropped) > _MOST_PUNCTURES:
            return None
        if inner := _inner_proof(problem, form, dropped + 1, prover):
            break
    else:
        return None

    def fault(used: Sequence[int]) -> Array | str:
        code = echelon(outer.basis[:, used], field)
        if code.rank < len(outer.basis):  # hypothesis
            word = _word_zero_on(used, outer)
            return np.array([word, field.negative(word), 0 * word])
        found = outer_fault(code, field)
        return found if isinstance(found, str) else _extended(found, used, outer)

    found = _all_pass(combinations(positions, len(positions) - dropped), fault)
    if isinstance(found, str) and len(positions) < outer.width:
        found = f"on {len(positions)} of {outer.width} positions, {found}"
    return _outcome("exact outer test", found, problem, form, inner)


def as_linear_code(
    problem: Trifference, form: Concatenation, prover: Prover
) -> Proof | Refutation | None:
    """An additive inner map makes a linear outer code a linear code, whatever else fails."""
    span = form.linear
    if span is None:
        return None
    found = prover.prove(problem, span)
    if isinstance(found, Refutation):  # hypothesis
        return found
    return Proof("linear concatenation", "the inner map is additive", (found,), span.size())


def _inner_proof(
    problem: Trifference, form: Concatenation, separated: int, prover: Prover
) -> Proof | None:
    """That the inner code separates often enough, given so many separated outer positions."""
    if (form, "inner") not in prover.memo:
        used = base.filled_shape(form.outer).high + 1
        listed = None if form.table is None else Points(form.table[:used])
        prover.memo[form, "inner"] = listed or form.inner
    inner: Form = prover.memo[form, "inner"]
    if base.stray_entry(inner, 0, 2) is not None:  # hypothesis
        return None
    needed = changed(
        problem, ("n", base.filled_shape(inner).width), ("m", -(-problem.m // separated))
    )
    found = prover.prove(needed, inner)
    if isinstance(found, Refutation):  # hypothesis
        return None
    return found


def _all_pass(
    parts: Iterable[Sequence[int]], fault: Callable[[Sequence[int]], Array | str]
) -> Array | str:
    """Three outer words that differ nowhere in one of these sets of positions; or what was done.

    If no set that leaves out e positions has such words, each three differ in e + 1 positions.
    """
    count, found = 0, ""
    for used in parts:
        charge(300_000, "testing the outer code")
        outcome = fault(used)
        if not isinstance(outcome, str):
            return outcome
        count, found = count + 1, outcome
    return found if count == 1 else f"for each of {counted(count, 'punctured code')}: {found}"


def _outcome(
    rule: str, found: Array | str, problem: Trifference, form: Concatenation, inner: Proof
) -> Proof | Refutation | None:
    if not isinstance(found, str):  # hypothesis
        return unseparated(form.encoded(found), problem.m)  # other positions may separate them
    return Proof(rule, found, (inner,), form.size())


def _with_columns_first(used: Sequence[int], outer: Span) -> tuple[Array, list[int]]:
    """Reduced rows of the code beside a copy of these columns, and the pivots."""
    reduced = echelon(np.hstack([outer.basis[:, used], outer.basis]), outer.over)
    return reduced.rows[:, len(used) :], list(reduced.pivots)


def _word_zero_on(used: Sequence[int], outer: Span) -> Array:
    return _with_columns_first(used, outer)[0][-1]


def _extended(words: Array, used: Sequence[int], outer: Span) -> Array:
    """The words of the code that are these words on these positions."""
    rows, pivots = _with_columns_first(used, outer)
    return outer.ring.matmul(words[:, pivots], rows)
