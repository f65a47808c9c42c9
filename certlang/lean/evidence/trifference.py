"""Trifferent codes: lists, linear codes, and concatenations."""

from __future__ import annotations

from functools import partial
from math import comb

import numpy as np

from certlang.algebra.fields import field
from certlang.algebra.linear import echelon
from certlang.expanders import base
from certlang.expanders.codes.concatenate import Concatenation
from certlang.expanders.codes.reed_solomon import ReedSolomon
from certlang.expanders.codes.span import Span
from certlang.expanders.sets.product import Product
from certlang.families.trifference import Trifference
from certlang.families.trifference.distance import distance_steps, most_agreements
from certlang.lean.checks import BY_KERNEL, Check, cheapest
from certlang.lean.evidence.outer import by_cases, exact_outer_test
from certlang.lean.source import Declaration, lemma, term
from certlang.problems.verdict import Proof
from certlang.prove import Prover
from certlang.values import arrays
from certlang.values.form import Form
from certlang.values.points import Points

_LEAST_LINEAR_LIST = 27
_MOST_DISTANCE_STEPS = 10**9


def trifferent(problem: Trifference, form: Form) -> Declaration:
    statement = term("HasTrifferentCode", problem.n, problem.m, form.size())
    return lemma(statement, "HasSeparatingCode.trifferent", _code(form, problem.n, problem.m))


def _separating(symbols: int, length: int, separations: int, size: int) -> str:
    return term("HasSeparatingCode", symbols, length, separations, size)


def _code(form: Form, n: int, m: int) -> Declaration:
    statement = _separating(3, n, m, form.size())
    ways = (_padded, _by_distance, _past_distance, _linear, _listed)
    return cheapest(partial(way, statement, form, n, m) for way in ways)


def _listed(statement: str, form: Form, n: int, m: int) -> Declaration:
    size = form.size()
    check = Check(comb(size, 3) * min(n, 5 * m) + size**2, 3, 180, size * n)
    return check.proves(
        statement, "Trifference.sound", check.naturals("words", form.points().array)
    )


def _padded(statement: str, form: Form, n: int, m: int) -> Declaration | None:
    """In a valid product of three words or more, all factors but one are single words."""
    if not isinstance(form, Product) or form.size() < 3:
        return None
    factor = next(part for part, _ in form.factors if part.size() > 1)
    premise = _code(factor, base.filled_shape(factor).width, m)
    return lemma(statement, "HasSeparatingCode.padded", premise, BY_KERNEL)


def _linear(statement: str, form: Form, n: int, m: int) -> Declaration | None:
    span = form.linear if isinstance(form, Concatenation) else form
    if isinstance(span, Span) and span.modulus == 3:
        rows = span.basis
    elif isinstance(form, Points) and form.size() >= _LEAST_LINEAR_LIST:
        rows = echelon((form.array - form.array[0]) % 3, field(3)).rows
    else:
        return None
    rank = len(rows)
    if 3**rank != form.size():
        return None
    branches = comb(rank + m - 1, m - 1)
    check = Check(3**rank * branches * (rank**2 + n), 25 if n < 64 else 150, 1200, rows.size)
    return check.proves(statement, "Linear.sound", check.naturals("generators", rows))


def _by_distance(statement: str, form: Form, n: int, m: int) -> Declaration | None:
    if not isinstance(form, Concatenation) or form.outer.size() < 3:
        return None
    outer = form.outer
    if distance_steps(outer) > _MOST_DISTANCE_STEPS:
        return None
    length, agreements = base.filled_shape(outer).width, most_agreements(outer)
    k = length - 3 * agreements
    if k < 1 or (inner := _inner(form, -(-m // k))) is None:
        return None
    symbols = _symbols(outer)
    claim = _separating(symbols, length, k, outer.size())

    def by_pairs() -> Declaration:
        size = outer.size()
        check = Check(size**2 * length // 2, 3, 150, size * length)
        words = check.naturals("outer", outer.points().array)
        return check.proves(claim, "Distance.sound", symbols, length, agreements, size, words)

    ways = (partial(_reed_solomon, claim, outer), partial(by_cases, outer, k), by_pairs)
    return _concatenated(statement, cheapest(ways), inner)


def _past_distance(statement: str, form: Form, n: int, m: int) -> Declaration | None:
    """If the whole code is valid and the inner map is one to one, the outer code separates."""
    if not isinstance(form, Concatenation) or form.size() < 3 or not (inner := _inner(form, m)):
        return None
    outer = form.outer
    if not isinstance(outer, Span) or outer.field is None or outer.field.characteristic != 3:
        return None
    ways = (partial(exact_outer_test, outer), partial(by_cases, outer, 1))
    return _concatenated(statement, cheapest(ways), inner)


def _concatenated(statement: str, outer: Declaration, inner: Declaration) -> Declaration:
    joined = ("HasSeparatingCode.concatenate", outer, inner, BY_KERNEL)
    return lemma(statement, "HasSeparatingCode.padded", joined, BY_KERNEL)


def _symbols(outer: Form) -> int:
    return outer.modulus if isinstance(outer, Span) else int(base.filled_shape(outer).high) + 1


def _inner(form: Concatenation, separations: int) -> Declaration | None:
    """The inner code's lemma, if it has a word for each symbol, and so many separations."""
    symbols = _symbols(form.outer)
    if form.table is not None:
        rows = form.table[:symbols]
        if not np.isin(rows, (0, 1, 2)).all():
            return None
        inner: Form = Points(arrays.distinct_rows(rows))
    elif form.inner is not None and form.inner.modulus == 3:
        if len(form.inner.basis) < len(form.inner.rows):
            return None
        inner = form.inner
    else:
        return None
    if inner.size() < symbols:
        return None
    problem = Trifference(base.filled_shape(inner).width, separations)
    if not isinstance(Prover().prove(problem, inner), Proof):
        return None
    return _code(inner, problem.n, separations)


def _reed_solomon(statement: str, code: Form) -> Declaration | None:
    if not isinstance(code, ReedSolomon) or len(set(code.places)) < len(code.places):
        return None
    order = code.field.order
    check = Check(order**3, 150, 10_000, 2 * order**2)
    numbers = np.arange(order)
    sums = check.naturals("sums", code.field.add(numbers[:, None], numbers))
    products = check.naturals("products", code.field.multiply(numbers[:, None], numbers))
    points = term([order if place is None else place for place in code.places])
    sizes = order, code.width, len(code.basis)
    return check.proves(statement, "ReedSolomon.sound", *sizes, sums, products, points)
