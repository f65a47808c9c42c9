"""Spherical codes, with integer coordinates where scaling can make them so."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import gcd, lcm

from certlang.algebra.surds import Surd
from certlang.expanders.sequences.gram import Gram
from certlang.families.kissing.family import SphericalCode
from certlang.lean.checks import Check, NoTheorem, cheapest
from certlang.lean.evidence.orbits import by_orbits
from certlang.lean.source import Declaration, term
from certlang.runtime.budget import charge
from certlang.values.form import Form
from certlang.values.text import show
from certlang.values.types import Value

Roots = Mapping[int, int | Fraction]
"""A sum of square roots: the coefficient of each squarefree radicand."""

_WHAT = "scaling the vectors"


def spherical_code(problem: SphericalCode, form: Form) -> Declaration:
    size, d, bound = form.size(), problem.d, problem.bound
    Check(0, 0, entries=size * d // 10)  # before the vectors are listed
    if isinstance(form, Gram):
        weights, vectors = _of_gram(form, d)
    elif (array := form.points().array).dtype != object and isinstance(bound, (int, Fraction)):
        statement = term("HasSphericalCode", d, bound, size)
        ways = partial(by_orbits, statement, form, array), partial(_listed, statement, array, d)
        return cheapest(ways)
    else:
        charge(5000 * array.size, _WHAT)
        weights, vectors = _scaled([list(map(_roots, row)) for row in array.tolist()], d)
    cosine = _roots(bound)
    radicands = {r for row in (*vectors, weights, [cosine]) for entry in row for r in entry} - {1}
    if len(radicands) > 1:
        roots = ", ".join(f"sqrt({show(r)})" for r in sorted(radicands)[:3])
        raise NoTheorem(f"Lean's statement has room for one square root, but this needs {roots}")
    r = min(radicands, default=0)
    rows = [_whole(vector, r) for vector in vectors]
    if not r and all(weight == {1: 1} for weight in weights):
        statement = term("HasSphericalCode", d, bound, size)
        return _listed(statement, [row[::2] for row in rows], d)
    *numerator, denominator, _ = _whole([cosine, {1: 1}], r)
    statement = term("HasSurdSphericalCode", d, r, *numerator, denominator, size)
    check = Check(size**2 * (d + 5) // 2, 40 * _slowdown(rows), 2000, 2 * size * d)
    data = check.flat("weights", _whole(weights, r)), check.integers("vectors", rows)
    return check.proves(statement, "SurdKissing.sound", *data)


def _listed(statement: str, rows: Value, d: int) -> Declaration:
    size = len(rows)
    Check(size**2 * (d + 5) // 2, 4)
    check = Check(size**2 * (d + 5) // 2, 4 * _slowdown(rows), 200, size * d)
    return check.proves(statement, "Kissing.sound", check.integers("vectors", rows))


def _slowdown(rows: Value) -> int:
    """Lean's integers are large objects from 2^31 on."""
    bits = max((abs(int(entry)).bit_length() for row in rows for entry in row), default=0)
    return 1 if bits < 8 else 30 + bits // 20


def _roots(number: Value) -> Roots:
    if isinstance(number, Surd):
        return number.terms
    if isinstance(number, (int, Fraction)):
        return {1: number} if number else {}
    raise NoTheorem(f"Lean's statements have no number such as {show(number)}")


def _of_gram(form: Gram, d: int) -> tuple[list[Roots], list[list[Roots]]]:
    axes = form.axes
    assert isinstance(axes, list)
    charge(3000 * form.size() * d, _WHAT)
    columns = [list(map(_roots, axis.column.tolist())) for axis in axes]
    columns += [[{}] * form.size()] * (d - len(axes))
    weights = [_roots(axis.weight) for axis in axes] + [{1: 1}] * (d - len(axes))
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


def _whole(entries: Sequence[Roots], r: int) -> list[int]:
    """The pairs a, b of a positive multiple whose entries are a + b sqrt(r), in integers."""
    parts = [entry.get(root, 0) for entry in entries for root in (1, r)]
    scale = Fraction(lcm(*(c.denominator for c in parts)), gcd(*(c.numerator for c in parts)) or 1)
    return [int(c * scale) for c in parts]
