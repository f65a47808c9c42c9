"""A paraboloid as quadratic forms over the prime field, for `Rules/Quadrics.lean`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations_with_replacement, product

from certlang.algebra.fields import Field
from certlang.expanders.codes.paraboloid import Paraboloid
from certlang.expanders.sets.coefficients import Coefficients
from certlang.lean.checks import Check
from certlang.lean.source import Declaration
from certlang.runtime.budget import charge
from certlang.values.form import Form

Quadratic = dict[tuple[int, int], int]
"""The element number of the coefficient of each product of two unknowns."""


def paraboloid(statement: str, form: Form, q: int) -> Declaration | None:
    """Lean is given an affine image of the set: its terms of lower degree are dropped."""
    surface = form.inner if isinstance(form, Coefficients) else form
    if not isinstance(surface, Paraboloid) or surface.field.characteristic != q or q == 2:
        return None
    field, count, polynomials = surface.field, surface.arity, surface.polynomials
    if not polynomials or any(each.degree > 2 for each in polynomials):
        return None
    pairs = list(combinations_with_replacement(range(count), 2))
    left = [{pair: each.coefficient(*pair) for pair in pairs} for each in polynomials]
    right: list[Quadratic] = [{} for _ in left]
    if len(left) == 1 and count == 2:
        # Completing the square leaves a x^2 - e y^2, whose two halves are listed apart.
        a, b, c = (left[0][pair] for pair in pairs)
        e = field.minus(field.over(field.times(b, b), field.times(field.residue(4), a)), c)
        left, right, count = [{(0, 0): a}], [{(0, 0): e}], 1
    m, n = count * field.degree, (surface.arity - count) * field.degree
    terms = len(left) * field.degree * m * (m + 1) // 2
    check = Check((q**m + q**n) * (terms + 100), 12)
    A, B = (check.naturals("forms", _over_prime(forms, field)) for forms in (left, right))
    return check.proves(statement, "Paraboloid.sound", m, n, A, B)


def _over_prime(forms: Sequence[Quadratic], field: Field) -> list[list[int]]:
    """A row of triples (coefficient, unknown, unknown) for each coefficient of each form."""
    p, k = field.characteristic, field.degree
    rows = []
    for form in forms:
        charge(20_000 * len(form) * k * k, "writing a form over the prime field")
        terms: dict[tuple[int, ...], int] = {}
        for ((x, y), number), i, j in product(form.items(), range(k), range(k)):
            key = tuple(sorted((x * k + i, y * k + j)))
            terms[key] = field.plus(terms.get(key, 0), field.times(number, field.times(p**i, p**j)))
        for place in range(k):
            digits = ((number // p**place % p, *key) for key, number in terms.items())
            rows.append([entry for triple in digits if triple[0] for entry in triple])
    return rows
