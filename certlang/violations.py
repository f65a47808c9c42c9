"""Counts all the faults of an invalid answer, on request. No status rests on a count.

A kernel stops at its first witness, so the counts of the built-in families are made here.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import singledispatch
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from certlang.algebra.modular import widened
from certlang.families.apfree import Progressions
from certlang.families.corners import Corners
from certlang.families.covering import Covering
from certlang.families.declared.family import DeclaredFamily
from certlang.families.degdiam import DegDiam
from certlang.families.heilbronn.family import TriangleProblem
from certlang.families.kissing.angles import Bound
from certlang.families.kissing.family import SphericalCode
from certlang.families.kissing.scan import Scan
from certlang.families.kissing.vectors import Vectors
from certlang.families.lineq import LinEq
from certlang.families.matmul import MatMul
from certlang.families.mols import Mols
from certlang.families.schur import Schur
from certlang.families.shannon import Shannon
from certlang.families.trifference import Trifference
from certlang.formats.writers import as_array
from certlang.problems.family import Family
from certlang.problems.verdict import Verdict, Violations
from certlang.prove import STOPS
from certlang.runtime.budget import Budget, charge, reserve
from certlang.values.form import Form
from certlang.values.types import Array

_WHAT = "counting violations"


def violations_of(verdict: Verdict, budget: Budget) -> tuple[Violations, ...] | None:
    """Each condition that fails, within a budget of its own. None unless the answer is decided."""
    if verdict.status != "invalid":
        return () if verdict.valid else None
    found: tuple[Violations, ...] = ()
    if verdict.form is not None:
        try:
            with budget:
                found = tuple(v for v in _counts(verdict.family, verdict.form) if v.count != 0)
        except STOPS:
            pass
    return found or (Violations(verdict.code or "", None),)


@singledispatch
def _counts(family: Family, form: Form) -> Iterator[Violations]:
    yield from ()


@_counts.register
def _declared(family: DeclaredFamily, form: Form) -> Iterator[Violations]:
    yield from family.violations(form)


def _listed(family: Family, form: Form, arity: int, steps: int) -> Array:
    """The answer, once so many steps are paid for each entry of each choice of `arity` items."""
    charge(steps * form.size() ** arity, _WHAT)
    items = as_array(family, form)
    slowness = 30 if items.dtype == object else 1
    charge(len(items) * 10_000 + slowness * steps * items.size * len(items) ** (arity - 1), _WHAT)
    return items


def _matches(ordered: Array, values: Array) -> int:
    """The number of pairs of equal entries, one from each array."""
    return int((ordered.searchsorted(values, "right") - ordered.searchsorted(values)).sum())


@_counts.register
def _progressions(family: Progressions, form: Form) -> Iterator[Violations]:
    order = family.alphabet
    words = widened(_listed(family, form, 2, 20), order ** (family.length + 1))
    radix = order ** np.arange(family.length).astype(words.dtype)
    doubles = np.sort(2 * words % order @ radix)
    count = sum(_matches(doubles, (x + words[:i]) % order @ radix) for i, x in enumerate(words))
    # Modulo 3, each point of a line is the middle of the other two.
    yield Violations("no three points are in progression", count // 3 if order == 3 else count)


@_counts.register
def _confusable(family: Shannon, form: Form) -> Iterator[Violations]:
    words = widened(_listed(family, form, 2, 5), 2 * family.q)
    near = (((x - words[:i] + 1) % family.q <= 2).all(axis=1) for i, x in enumerate(words))
    yield Violations("no two words are confusable", int(sum(map(np.sum, near))))


@_counts.register
def _triples(family: Trifference, form: Form) -> Iterator[Violations]:
    words, count = _listed(family, form, 2, 20), 0
    charge(len(words) ** 3 * (3 + family.n // 20), _WHAT)
    reserve(24 * len(words) ** 2, _WHAT)
    for i, first in enumerate(words):
        above, below = (((words[:i] - first) % 3 == step).astype(float) for step in (1, 2))
        places = above @ below.T
        count += int(np.triu(places + places.T < family.m, 1).sum())
    yield Violations("any three words differ in enough places", count)


@_counts.register
def _corners(family: Corners, form: Form) -> Iterator[Violations]:
    columns, rows = defaultdict(set), defaultdict(list)
    for x, y in _listed(family, form, 1, 500).tolist():
        columns[x].add(y)
        rows[y].append(x)
    charge(200 * sum(len(row) ** 2 for row in rows.values()), _WHAT)
    tips = (y + u - x in columns[x] for y, row in rows.items() for x in row for u in row if u != x)
    yield Violations("no three points form a corner", sum(tips))


@_counts.register
def _solutions(family: LinEq, form: Form) -> Iterator[Violations]:
    a, b = family.a, family.b
    members = widened(_listed(family, form, 2, 60).ravel(), (abs(a) + abs(b) + 1) * family.n)
    targets = np.sort((a + b) * members)
    count = sum(_matches(targets, a * x + b * members) for x in members) - len(members)
    yield Violations("no (x, y, z) solves the equation", count)


@_counts.register
def _sums(family: Schur, form: Form) -> Iterator[Violations]:
    colours = np.concatenate([[-1], _listed(family, form, 2, 1).ravel()])
    count, size = 0, len(colours)
    for x in range(1, (size + 1) // 2):
        count += np.sum((colours[x : size - x] == colours[x]) & (colours[2 * x :] == colours[x]))
    yield Violations("no x, y and x + y have one colour", int(count))


@_counts.register
def _uncovered(family: Covering, form: Form) -> Iterator[Violations]:
    listed = form.size() * comb(family.k, family.t)
    charge(400 * listed, _WHAT)
    reserve((100 + 8 * family.t) * listed, _WHAT)
    numbers: dict[Any, int] = {}
    covered: set[tuple[int, ...]] = set()
    for block in _listed(family, form, 1, 200).tolist():
        points = sorted(numbers.setdefault(repr(point), len(numbers)) for point in block)
        covered.update(combinations(points, family.t))
    yield Violations("each set of t points is covered", comb(family.v, family.t) - len(covered))


@_counts.register
def _graph(family: DegDiam, form: Form) -> Iterator[Violations]:
    order, neighbours = form.vertices, defaultdict(set)  # type: ignore[attr-defined]
    for u, v in _listed(family, form, 1, 500).tolist():
        neighbours[u].add(v)
        neighbours[v].add(u)
    crowded = sum(len(around) > family.d for around in neighbours.values())
    yield Violations("each degree is at most d", crowded)
    reserve(order * (200 + order // 3), _WHAT)
    reach = {vertex: 1 << place for place, vertex in enumerate(neighbours)}
    for _ in range(min(family.k, order)):
        charge(2 * form.size() * (200 + order // 20), _WHAT)
        before = dict(reach)
        for vertex, around in neighbours.items():
            for other in around:
                reach[vertex] |= before[other]
    near = sum(reached.bit_count() - 1 for reached in reach.values()) // 2
    yield Violations("any two vertices are at most k apart", comb(order, 2) - near)


@_counts.register
def _squares(family: Mols, form: Form) -> Iterator[Violations]:
    squares = [square.tolist() for square in _listed(family, form, 2, 200)]
    lines = (line for square in squares for line in (*square, *zip(*square, strict=True)))
    repeats = sum(len(line) - len(set(line)) for line in lines)
    yield Violations("no symbol is repeated in a row or a column", repeats)
    cells = [[symbol for row in square for symbol in row] for square in squares]
    shown = (len(set(zip(one, other, strict=True))) for one, other in combinations(cells, 2))
    yield Violations("two squares show each pair", sum(family.n**2 - count for count in shown))


@_counts.register
def _equations(family: MatMul, form: Form) -> Iterator[Violations]:
    n, m, p = family.shape
    charge((form.size() + 5) * (n * m * p) ** 2 * 30, _WHAT)
    triples = [triple for part in family.listing(form) for triple in part]
    errors = np.zeros((n * m, m * p, n * p), object)
    for i, j, k in np.ndindex(n, m, p):
        errors[i * m + j, j * p + k, i * p + k] = -1
    for triple in triples:
        u, v, w = (np.fromiter(part, object) for part in triple)
        used = [np.flatnonzero(part != 0) for part in (u, v, w)]
        charge(3000 * len(used[0]) * len(used[1]) * len(used[2]), _WHAT)
        errors[np.ix_(*used)] += u[used[0], None, None] * v[used[1], None] * w[used[2]]
    modulus = family.over.characteristic if family.over else None
    wrong = [x for x in errors.flat if (x % modulus if modulus and type(x) is int else x) != 0]
    yield Violations("each coefficient of the product is right", len(wrong))


@_counts.register
def _outside(family: TriangleProblem, form: Form) -> Iterator[Violations]:
    rows = _listed(family, form, 1, 20_000)
    count = sum(family._first_outside(rows[i : i + 1]) is not None for i in range(len(rows)))
    yield Violations("each point lies in the region", count)


@_counts.register
def _angles(family: SphericalCode, form: Form) -> Iterator[Violations]:
    rows = _listed(family, form, 1, 100)
    kept = rows[(rows != 0).any(axis=1)]
    yield Violations("no vector is zero", len(rows) - len(kept))
    if len(kept) > 1:
        vectors, bound, count = Vectors(kept), Bound(family.bound), 0
        for left, right in Scan(vectors).suspects(bound):
            count += int(vectors.too_close(left, right, bound).sum())
        yield Violations("no two vectors are too close", count)
