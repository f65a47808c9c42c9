"""Spherical codes, with integer coordinates where scaling can make them so."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from math import gcd

import numpy as np

from certlang.expanders.sequences.gram import Gram
from certlang.families.kissing.family import SphericalCode
from certlang.lean.checks import Check, cheapest
from certlang.lean.evidence.orbits import by_orbits
from certlang.lean.evidence.roots import ONE, Roots, quotient, radicand, roots_of, whole
from certlang.lean.source import Declaration, term
from certlang.runtime.budget import charge
from certlang.values.form import Form
from certlang.values.types import Array

_WHAT = "scaling the vectors"


def spherical_code(problem: SphericalCode, form: Form) -> Declaration:
    size, d, cosine = form.size(), problem.d, roots_of(problem.bound)
    Check(0, 0, entries=size * d // 10)  # before the vectors are listed
    if isinstance(form, Gram):
        weights, vectors = _of_gram(form, d)
    elif (array := form.points().array).dtype != object and not radicand([cosine]):
        return _of_integers(problem, form, array)
    else:
        charge(5000 * array.size, _WHAT)
        weights, vectors = _scaled([list(map(roots_of, row)) for row in array.tolist()], d)
    r = radicand(entry for row in (*vectors, weights, [cosine]) for entry in row)
    rows = [whole(vector, r) for vector in vectors]
    if not r and all(weight == ONE for weight in weights):
        return _of_integers(problem, form, np.array(rows, object).reshape(size, 2 * d)[:, ::2])
    statement = term("HasSurdSphericalCode", d, r, *quotient(cosine, r), size)
    check = Check(
        size**2 * (d + 5) // 2, 40 * _slowdown(np.array(rows, object)), 2000, 2 * size * d
    )
    data = check.flat("weights", whole(weights, r)), check.integers("vectors", rows)
    return check.proves(statement, "SurdKissing.sound", *data)


def _of_integers(problem: SphericalCode, form: Form, vectors: Array) -> Declaration:
    size, d = len(vectors), problem.d
    statement = term("HasSphericalCode", d, problem.bound, size)
    nanoseconds = 4 * _slowdown(vectors)

    def listed() -> Declaration:
        check = Check(size**2 * (d + 5) // 2, nanoseconds, 200, size * d)
        return check.proves(statement, "Kissing.sound", check.integers("vectors", vectors))

    return cheapest([partial(by_orbits, statement, form, vectors, nanoseconds), listed])


def _slowdown(vectors: Array) -> int:
    """Lean's integers are large objects from 2^31 on; the test has degree 4 in the entries."""
    bits = max(int(vectors.max(initial=0)), -int(vectors.min(initial=0))).bit_length()
    return 1 if bits < 7 else 5 if bits < 14 else 30 + bits // 20


def _of_gram(form: Gram, d: int) -> tuple[list[Roots], list[list[Roots]]]:
    axes = form.axes
    assert isinstance(axes, list)
    charge(3000 * form.size() * d, _WHAT)
    columns = [list(map(roots_of, axis.column.tolist())) for axis in axes]
    columns += [[{}] * form.size()] * (d - len(axes))
    weights = [roots_of(axis.weight) for axis in axes] + [ONE] * (d - len(axes))
    return weights, [list(vector) for vector in zip(*columns, strict=True)]


def _scaled(vectors: list[list[Roots]], d: int) -> tuple[list[Roots], list[list[Roots]]]:
    """Take a root out of each column, and multiply each vector by one, so that few are left."""
    weights: dict[int, int] = {}
    scales: dict[int, int] = {}
    for first in range(d):
        waiting = [] if first in weights else [first]
        weights.setdefault(first, 1)
        while waiting:
            column = waiting.pop()
            for i, vector in enumerate(vectors):
                if i in scales or not vector[column]:
                    continue
                scales[i] = _times(min(vector[column]), weights[column])[1]
                for j, entry in enumerate(vector):
                    if entry and j not in weights:
                        weights[j] = _times(min(entry), scales[i])[1]
                        waiting.append(j)

    def moved(entry: Roots, scale: int, weight: int) -> Roots:
        outside, inside = _times(scale, weight)
        products = ((*_times(r, inside), c) for r, c in entry.items())
        return {r: Fraction(c * outside * more, weight) for more, r, c in products}

    scaled = [
        [moved(entry, scales[i], weights[j]) for j, entry in enumerate(vector)]
        for i, vector in enumerate(vectors)
    ]
    return [{1: weights[j]} for j in range(d)], scaled


def _times(r: int, s: int) -> tuple[int, int]:
    """For squarefree r and s, the c and squarefree t with sqrt(r) sqrt(s) = c sqrt(t)."""
    common = gcd(r, s)
    return common, r * s // common**2
