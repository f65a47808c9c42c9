"""The greatest inner product between two sets of vectors, known only as well as is needed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from certlang.algebra.elementary import sqrt
from certlang.algebra.modular import charge_entries, widened
from certlang.expanders import base, layout
from certlang.expanders.sets.intersection import Intersection
from certlang.expanders.sets.subset import Subset
from certlang.expanders.sets.union import Union
from certlang.families.kissing.angles import Bound, inner_product
from certlang.families.kissing.family import KissingTheta
from certlang.families.kissing.scan import Scan
from certlang.families.kissing.terms import terms_of
from certlang.families.kissing.vectors import Vectors
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof
from certlang.runtime.budget import charge
from certlang.values import arrays
from certlang.values.form import Form, Points
from certlang.values.points import as_points
from certlang.values.types import Array, Value

Vector: TypeAlias = Sequence[Value]

WHAT = "comparing the factors of a spherical code"
_MOST_LISTED = 1 << 12  # a larger set is known through the rules of a set that holds it
_FEW_PAIRS = 64


@dataclass(eq=False)
class Shell:
    """Vectors of one squared length. All of them lie in `home`, a large set, if there is one."""

    form: Form
    norm: Value
    home: Form | None = None

    @property
    def is_large(self) -> bool:
        return self.form.bound() > _MOST_LISTED


class Attained(NamedTuple):
    dot: Value
    pair: Callable[[], tuple[Vector, Vector]]


def shells_of(form: Form) -> list[Shell]:
    """The vectors of a form that is not empty, by their lengths."""
    home = None
    if form.bound() > _MOST_LISTED:
        home = form
        while isinstance(home, Subset):
            home = home.source
        # Signs and order keep lengths, so the rows of the terms show them all.
        norms = {norm for term in terms_of(home, {}) for norm in _norms(term.rows)}
        if len(norms) == 1:  # suffices
            return [Shell(form, norms.pop(), home)]
    points, places = form.points(), defaultdict(list)
    for place, norm in enumerate(_norms(points.array)):
        places[norm].append(place)
    return [
        Shell(layout.chosen(points, np.array(rows)), norm, home) for norm, rows in places.items()
    ]


def _norms(rows: Array) -> list[Value]:
    charge(10_000 + 200 * len(rows), WHAT)
    if rows.dtype == object:
        return [arrays.exact_number(inner_product(row, row)) for row in rows.tolist()]
    bound = max(-int(rows.min()), int(rows.max())) ** 2 * rows.shape[1]
    charge_entries(rows.size, bound)
    rows = widened(rows, bound + 1)
    return (rows * rows).sum(axis=1).tolist()


def _length_product(norm: Value, other: Value) -> Value:
    return norm if norm == other else sqrt(arrays.exact_number(norm * other))


def _cosine(u: Vector, v: Vector) -> Value:
    lengths = _length_product(inner_product(u, u), inner_product(v, v))
    return arrays.exact_number(inner_product(u, v) * (Fraction(1) / lengths))


class Codes:
    """Asks the prover for the greatest cosine of large sets, and keeps the proofs."""

    def __init__(self, prover: Prover, cosine: Value) -> None:
        self.prover = prover
        self.cosine = cosine  # the problem's own, which such a set usually has too
        self.proofs: dict[Proof, None] = {}
        self._unions: dict[frozenset[Form], Form] = {}

    def holding(self, one: Shell, other: Shell) -> Form | None:
        if one.home is other.home:  # suffices
            return one.home
        if not (one.home and other.home and one.is_large and other.is_large):
            return None
        homes = [one.home, other.home]
        return self._unions.setdefault(frozenset(homes), Union(homes))

    def test(self, form: Form, cosine: Value) -> Proof | tuple[Vector, ...]:
        """A proof that no cosine is greater, or the vectors that refute that."""
        outcome = self.prover.prove(KissingTheta(base.filled_shape(form).width, cos=cosine), form)
        if not isinstance(outcome, Proof):  # hypothesis
            return outcome.points
        self.proofs[outcome] = None
        return outcome


class Greatest:
    """Of a vector of one shell and a different one of another, `high` bounds the inner product.

    It is None if there is no such pair. `low` is reached. `common` is the vectors of both.
    """

    def __init__(self, one: Shell, other: Shell, codes: Codes) -> None:
        charge(20_000, WHAT)
        self.one, self.other, self.codes = one, other, codes
        self.common = _common(one, other)
        self.pairs = one.form.bound() * other.form.bound()
        self.low: Attained | None = None
        self.high: Value = None
        self._steps: Iterator[Callable[[], None]] = iter(())
        if one.norm == 0 or other.norm == 0:
            if self.common is None:
                self.high = 0
                self.low = Attained(
                    0, lambda: (base.some_member(one.form), base.some_member(other.form))
                )
        elif self.pairs <= _FEW_PAIRS:
            for u, v in product(
                one.form.points().array.tolist(), other.form.points().array.tolist()
            ):
                if u != v:  # suffices
                    self._reach(u, v)
            self.high = self.low and self.low.dot
        else:
            self.high = self._lengths = _length_product(one.norm, other.norm)
            self._steps = self._sharper()

    def sharpen(self) -> bool:
        """Bring the bounds closer, if anything is left to try."""
        step = next(self._steps, None)
        if step is not None:
            step()
        return step is not None

    def _reach(self, u: Vector, v: Vector) -> None:
        charge(3000, WHAT)
        dot = inner_product(u, v)
        if self.low is None or dot > self.low.dot:
            self.low = Attained(dot, lambda: (u, v))

    def _sharper(self) -> Iterator[Callable[[], None]]:
        whole = self.codes.holding(self.one, self.other)
        are_large = self.one.is_large and self.other.is_large
        if whole is not None:
            yield partial(self._through, whole, self.codes.cosine, climb=False)
            if are_large:
                yield partial(self._through, whole, -1, climb=True)
        if not are_large:
            yield self._by_listing

    def _through(self, whole: Form, cosine: Value, climb: bool) -> None:
        """Bound it by a cosine of the whole. To climb, take that of each witness in turn."""
        while not isinstance(found := self.codes.test(whole, cosine), Proof):
            if len(found) != 2:  # the whole has a zero vector
                return
            for u, v in found, found[::-1]:
                if _has(self.one, u) and _has(self.other, v):  # suffices
                    self._reach(u, v)
            cosine = _cosine(*found)
            if not climb or cosine == 1:
                return
        self.high = min(self.high, cosine * self._lengths)

    def _by_listing(self) -> None:
        is_swapped = self.one.is_large
        shells = (self.other, self.one) if is_swapped else (self.one, self.other)
        left, right = (shell.form.points().array for shell in shells)
        layout.charge_rows(len(left) + len(right), left.shape[1], WHAT)
        rows, twins = np.concatenate([left, right]), np.full(len(left), -1)
        if self.common is not None:  # hypothesis
            keys = arrays.row_keys(rows)
            _, lefts, rights = np.intersect1d(keys[: len(left)], keys[len(left) :], True, True)
            twins[lefts] = rights
        if len(rows) == 2 and self.common is not None:
            self.high = None
            return
        scan = Scan(Vectors(rows), twins)
        pair: tuple[int, int] | None = scan.closest()
        while pair is not None:  # floats found the first, so there may be a closer one
            u, v = rows[list(pair)].tolist()
            self._reach(*((v, u) if is_swapped else (u, v)))
            pair = scan.too_close(Bound(_cosine(u, v)))
        self.high = inner_product(u, v)


def _has(shell: Shell, vector: Vector) -> bool:
    return bool(base.holds(shell.form, as_points([vector]))[0])


def _common(one: Shell, other: Shell) -> Form | None:
    if one is other:
        return one.form
    if one.norm != other.norm:
        return None
    small, large = sorted((one.form, other.form), key=lambda form: form.bound())
    if isinstance(small, Points):
        both: Form = layout.chosen(small, base.holds(large, small))
    else:
        both = Intersection([small, large])
    return None if base.is_empty(both) else both
