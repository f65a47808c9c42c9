"""Quadratic forms over the prime field, for `Rules/Paraboloids.lean` and `Rules/Quadrics.lean`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations_with_replacement, product

from certlang.algebra.fields import Field
from certlang.expanders.codes.paraboloid import Paraboloid
from certlang.expanders.codes.quadric import Quadric
from certlang.expanders.sets.coefficients import Coefficients
from certlang.lean.checks import Check
from certlang.lean.source import Declaration
from certlang.runtime.budget import charge
from certlang.values.form import Form

Quadratic = dict[tuple[int, int], int]
"""The element number of the coefficient of each product of two unknowns."""


def surface(statement: str, form: Form, q: int) -> Declaration | None:
    """Lean is given an affine image of the set, on which its equations are simpler."""
    inner = form.inner if isinstance(form, Coefficients) else form
    if not isinstance(inner, (Paraboloid, Quadric)) or inner.field.characteristic != q or q == 2:
        return None
    field, polynomials = inner.field, inner.polynomials
    if not polynomials or any(each.degree > 2 for each in polynomials):
        return None
    if isinstance(inner, Paraboloid):
        pairs = list(combinations_with_replacement(range(inner.arity), 2))
        forms = [{pair: each.coefficient(*pair) for pair in pairs} for each in polynomials]
        return _paraboloid(statement, forms, inner.arity, field)
    normal = inner.diagonalised
    if normal is None or len(normal.squares) + normal.has_linear_term < inner.arity:
        return None
    squares = [square.number for square in normal.squares]
    if normal.has_linear_term:
        diagonal = {(i, i): square for i, square in enumerate(squares)}
        return _paraboloid(statement, [diagonal], len(squares), field)
    if len(squares) != 3 or field.degree > 1:
        return None
    constant = -normal.constant.number % q
    return Check(q * q, 40).proves(statement, "Quadric.sound", *squares, constant)


def _paraboloid(statement: str, left: list[Quadratic], unknowns: int, field: Field) -> Declaration:
    right: list[Quadratic] = [{} for _ in left]
    count = unknowns
    if len(left) == 1 and unknowns == 2:
        # Completing the square leaves a x^2 - e y^2, whose two halves are listed apart.
        a, b, c = (left[0].get(pair, 0) for pair in ((0, 0), (0, 1), (1, 1)))
        e = field.minus(field.over(field.times(b, b), field.times(field.residue(4), a)), c)
        left, right, count = [{(0, 0): a}], [{(0, 0): e}], 1
    q, m, n = field.characteristic, count * field.degree, (unknowns - count) * field.degree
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
