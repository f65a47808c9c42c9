"""The rule for orbits, arrangements and sign shells, and for unions and products of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from certlang.families.kissing.angles import Bound
from certlang.families.kissing.family import SphericalCode
from certlang.families.kissing.shells import close_in_shells
from certlang.families.kissing.symbols import Pair, Symbols
from certlang.families.kissing.terms import WHAT, Term, terms_of
from certlang.families.kissing.witness import close_members, zero_member
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge, reserve
from certlang.values import arrays
from certlang.values.form import Form
from certlang.values.text import counted
from certlang.values.types import Array


def representatives(
    problem: SphericalCode, form: Form, prover: Prover
) -> Proof | Refutation | None:
    """An isometry keeps angles, so one pair of each orbit of pairs decides all.

    The form is cut into terms, each with a group that keeps it. For each two terms, and within
    each, `_close_pairs` tests pairs of members among which the largest cosine occurs. Equal
    vectors are never compared, so terms may overlap.
    """
    terms = terms_of(form, {})
    if all(term.is_plain for term in terms):
        return None
    if any(term.code or (term.code is None and not term.arranged) for term in terms):  # hypothesis
        # Signs and order cannot be undone together, unless one term allows both.
        terms = [term if term.code is None else term.unarranged() for term in terms]
    symbols = Symbols([term.rows for term in terms], Bound(problem.bound))
    terms = [_encoded(term, symbols) for term in terms]
    if not all(term.rows.any(axis=1).all() for term in terms):  # hypothesis
        return zero_member(form, problem.d)
    pair = next(filter(None, _close_pairs(symbols, terms, problem.d)), None)
    if pair is not None:  # hypothesis
        left, right = map(symbols.decode, pair)
        return close_members(form, left, right, symbols.bound)
    size = form.size()
    count = sum(len(term.rows if term.seeds is None else term.seeds) for term in terms)
    summary = f"{counted(size, 'vector')}, tested through {counted(count, 'representative')}"
    signed = any(term.code != () for term in terms)
    return Proof("sign shells" if signed else "orbits", summary, size=size)


def _encoded(term: Term, symbols: Symbols) -> Term:
    charge(20_000 + 3 * term.rows.size, WHAT)
    seeds = None if term.seeds is None else symbols.encode(term.seeds)
    return term._replace(rows=symbols.encode(term.rows), seeds=seeds)


def _stacked(parts: Sequence[Array], width: int) -> Array:
    reserve(40 * sum(part.size for part in parts), WHAT)
    return np.concatenate([np.zeros((0, width), np.int64), *parts])


def _close_pairs(symbols: Symbols, terms: list[Term], width: int) -> Iterator[Pair | None]:
    """Test the terms with the largest groups first, within themselves and against all the rest."""
    for arranged, signed in (True, True), (True, False), (False, True):
        kind = (arranged, None if signed else ())
        own = _stacked([t.rows for t in terms if (t.arranged, t.code) == kind], width)
        terms = [t for t in terms if (t.arranged, t.code) != kind]
        if len(own):
            others = _stacked([term.rows for term in terms], width)
            yield from _close_by_reflections(symbols, own, others, arranged, signed)
    shells = [(term.rows, term.code) for term in terms if term.code]
    terms = [term for term in terms if not term.code]
    if shells:
        yield close_in_shells(symbols, shells, _stacked([term.rows for term in terms], width))
    yield from _close_in_orbits(symbols, terms, width)


def _close_by_reflections(
    symbols: Symbols, own: Array, others: Array, arranged: bool, signed: bool
) -> Iterator[Pair | None]:
    """`own` stands for its orbits under every order, every change of signs, or both.

    Of an orbit, the member nearest to a vector has the same signs and order as it. So two orbits
    are as close as their folded members: made positive, or sorted, or both. Within an orbit the
    nearest to the folded member is its image under one swap of neighbours or change of a sign.
    """
    rows = np.concatenate([own, others])
    charge(30 * rows.size, WHAT)
    folded = np.abs(rows) if signed else rows
    folded = np.sort(folded, axis=1) if arranged else folded
    leaders = arrays.distinct_rows(folded[: len(own)])
    if signed:
        least = np.where(leaders == 0, leaders.max(), leaders - 1).argmin(axis=1)
        flipped = leaders.copy()
        flipped[np.arange(len(leaders)), least] *= -1
        yield symbols.paired(leaders, flipped)
    if arranged:
        row, place = np.nonzero(leaders[:, 1:] != leaders[:, :-1])
        reserve(64 * len(row) * rows.shape[1], WHAT)
        swapped, each = leaders[row], np.arange(len(row))
        swapped[each, place] = leaders[row, place + 1]
        swapped[each, place + 1] = leaders[row, place]
        yield symbols.paired(leaders[row], swapped)
    found = symbols.among(leaders)
    yield found and (leaders[found[0]], leaders[found[1]])
    found = symbols.across(leaders, folded[len(own) :])
    if found is not None:
        nearest, target = leaders[found[0]].copy(), others[found[1]]
        if arranged:
            nearest[np.argsort(np.abs(target) if signed else target)] = leaders[found[0]]
        yield np.where(signed & (target < 0), -nearest, nearest), target


def _close_in_orbits(symbols: Symbols, terms: list[Term], width: int) -> Iterator[Pair | None]:
    """Under the same isometries, any pair can be moved so that its first vector is a seed."""
    by_maps: dict[Hashable, list[Term]] = defaultdict(list)
    for term in terms:
        by_maps[term.maps].append(term)
    earlier = _stacked([], width)
    for maps, group in by_maps.items():
        rows = _stacked([term.rows for term in group], width)
        seeds = _stacked([term.seeds for term in group if term.seeds is not None], width)
        if maps is None:
            found = symbols.among(rows)
            yield found and (rows[found[0]], rows[found[1]])
        for left in seeds, earlier:
            found = symbols.across(left, rows)
            yield found and (left[found[0]], rows[found[1]])
        earlier = _stacked([earlier, rows], width)
