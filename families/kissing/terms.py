"""A form of vectors as a union of terms, each a few rows and a group of isometries."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from certlang.algebra.maps import Affine, Perm
from certlang.algebra.modular import widened
from certlang.expanders import base, binary
from certlang.expanders.sets.product import Product, power
from certlang.expanders.sets.union import Union
from certlang.expanders.symmetric.arrangements import Arrangements
from certlang.expanders.symmetric.orbit import Orbit
from certlang.expanders.symmetric.signs import Signs, code_cosets
from certlang.runtime.budget import charge, hold
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.types import Array, Value

WHAT = "comparing orbits and shells"


class Term(NamedTuple):
    """The rows, in every order if `arranged`, with signs changed on any word that `code` spans.

    The code None allows every change, and an arranged term has no other but the empty one.
    A term with neither may have `seeds`, whose orbits under some isometries are its rows.
    Terms with equal `maps` have the same isometries.
    """

    rows: Array
    code: tuple[int, ...] | None = ()
    arranged: bool = False
    seeds: Array | None = None
    maps: Hashable = None

    @property
    def is_plain(self) -> bool:
        return self.code == () and not self.arranged and self.seeds is None

    def unarranged(self) -> Term:
        if not self.arranged:
            return self
        return Term(Arrangements(Points(self.rows)).points().array, self.code)


def terms_of(form: Form, known: dict[Form, list[Term]]) -> list[Term]:
    """The terms of a form of real vectors that are all of one length. They may overlap."""
    if form not in known:
        charge(5000, WHAT)
        known[form] = [] if base.is_empty(form) else _split(form, known)
    return known[form]


def _split(form: Form, known: dict[Form, list[Term]]) -> list[Term]:
    if isinstance(form, Union):
        terms = [term for part in form.terms for term in terms_of(part, known)]
        charge(200 * len(terms), WHAT)
        return terms
    if isinstance(form, Signs):
        return [_signed(term, form.code) for term in terms_of(form.source, known)]
    if isinstance(form, Arrangements):
        terms = terms_of(form.source, known)
        if any(term.code for term in terms):  # hypothesis
            return [Term(form.patterns.array, arranged=True)]
        return [Term(term.rows, term.code, arranged=True) for term in terms]
    if isinstance(form, Product):
        return _product_terms(form, known)
    rows = form.points().array
    if isinstance(form, Orbit) and form.seed_points is not None:
        if not all(is_isometry(each, rows.shape[1]) for each in form.maps):  # hypothesis
            return [Term(rows)]
        return [Term(rows, seeds=form.seed_points.array, maps=frozenset(form.maps))]
    return [Term(rows)]


def is_isometry(function: Value, width: int) -> bool:
    if not isinstance(function, Affine):
        return isinstance(function, Perm)
    matrix = function.matrix.astype(object)
    if function.field is not None or matrix.shape != (width, width):
        return False
    if any(function.shift.tolist()):  # hypothesis
        return False
    charge(1500 * width**3, WHAT)
    return bool((matrix @ matrix.T == np.eye(width, dtype=np.int64)).all())


def _signed(term: Term, code: Form | None) -> Term:
    if code is None or term.code is None:
        return _all_signs(term.rows, term.arranged)
    generators, leaders = code_cosets(code)
    rows = term.unarranged().rows
    if leaders != [0]:
        _charge_rows(rows.size * len(leaders), rows)
        if rows.dtype != object:
            rows = widened(rows, 1 - int(rows.min(initial=0)))
        flips = binary.unpacked(leaders, rows.shape[1])
        rows = np.where(flips, -rows[:, None], rows[:, None]).reshape(len(rows) * len(flips), -1)
    return _coded(rows, (*term.code, *generators))


def _coded(rows: Array, words: tuple[int, ...]) -> Term:
    _charge_rows(rows.size, rows)
    (support,) = binary.packed((rows != 0).any(axis=0)[None])
    basis = binary.independent((word & support for word in words), rows.shape[1])
    if len(basis) < support.bit_count():  # hypothesis
        return Term(rows, tuple(basis))
    return _all_signs(rows)


def _all_signs(rows: Array, arranged: bool = False) -> Term:
    """With every sign, a row of equal entries is already in every order."""
    _charge_rows(rows.size, rows)
    if (rows == rows[:, :1]).all():  # suffices
        arranged = True
    return Term(rows, None, arranged)


def _charge_rows(entries: int, like: Array) -> None:
    charge(10_000 + entries * (200 if like.dtype == object else 5), WHAT)
    hold(8 * entries, WHAT)


def _product_terms(form: Product, known: dict[Form, list[Term]]) -> list[Term]:
    terms = [Term(np.zeros((1, 0), np.int64))]
    for factor, copies in form.factors:
        if not base.filled_shape(factor).width:
            continue
        parts = [term.unarranged() for term in terms_of(factor, known)]
        if all(term.is_plain for term in parts):
            rows = factor.points().array
            if rows.shape == (2, 1) and sum(rows.ravel().tolist()) == 0:  # suffices
                _charge_rows(copies, rows)  # a power such as {1, -1}^n is one shell
                parts, copies = [_all_signs(rows[:1].repeat(copies, axis=1))], 1
            else:
                parts, copies = [Term(power(factor, copies).points().array)], 1
        for _ in range(copies):
            charge(50_000 * len(terms) * len(parts), WHAT)
            terms = [_joined(head, tail) for head in terms for tail in parts]
    return terms


def _joined(head: Term, tail: Term) -> Term:
    """A product of two terms is kept by the product of their groups."""
    if not head.rows.shape[1]:
        return tail
    rows, offset = _all_pairs(head.rows, tail.rows), head.rows.shape[1]
    if head.code != () or tail.code != ():
        return _coded(rows, (*_words(head), *(word << offset for word in _words(tail))))
    if head.seeds is None and tail.seeds is None:
        return Term(rows)
    seeds = _all_pairs(*(term.rows if term.seeds is None else term.seeds for term in (head, tail)))
    return Term(rows, seeds=seeds, maps=(head.maps, offset, tail.maps))


def _words(term: Term) -> tuple[int, ...]:
    width = term.rows.shape[1]
    charge(width * binary.step_cost(width), WHAT)
    return tuple(1 << place for place in range(width)) if term.code is None else term.code


def _all_pairs(heads: Array, tails: Array) -> Array:
    entries = len(heads) * len(tails) * (heads.shape[1] + tails.shape[1])
    _charge_rows(entries, heads if heads.dtype == object else tails)
    return np.hstack([heads.repeat(len(tails), axis=0), np.tile(tails, (len(heads), 1))])
