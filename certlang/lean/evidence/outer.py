"""Linear outer codes, for `Rules/PastDistance.lean` and `Rules/ExactOuterTest.lean`."""

from __future__ import annotations

from math import comb

import numpy as np

from certlang.algebra.fields import Field
from certlang.expanders.codes.span import Span
from certlang.families.trifference.outer import cheapest_plan, least_subsets
from certlang.families.trifference.outer_plan import Plan, Planner
from certlang.families.trifference.symmetry import twist
from certlang.lean.checks import Check
from certlang.lean.source import Declaration, Part, term
from certlang.values.form import Form
from certlang.values.types import Array

_MOST_POSITIONS = 63


def by_cases(code: Form, separations: int) -> Declaration | None:
    if not isinstance(code, Span) or code.field is None or code.field.characteristic != 3:
        return None
    field, words = code.field, _used(code.additive_rows())
    length, depth = words.shape[1], 2 * len(code.basis)
    branches = 3 ** min(depth, length) * comb(depth + separations - 1, separations - 1)
    check = Check(branches * field.degree, 100, 10_000, words.size * field.degree)
    rows = check.naturals("outer", field.coefficients(words).reshape(len(words), -1))
    statement = term("HasSeparatingCode", field.order, length, separations, code.size())
    return check.proves(statement, "PastDistance.sound", field.degree, rows)


def exact_outer_test(span: Span) -> Declaration | None:
    field = span.field
    if field is None or field.order != 9 or not len(span.basis):
        return None
    code = Span(_used(span.basis), field)
    if code.width > _MOST_POSITIONS:
        return None
    planner = Planner(field, *code.basis.shape)
    plan = cheapest_plan(planner, code.echelon, field)
    period, rank = plan.rotation.period, len(code.basis)
    subsets = [(comb(block.size, block.zeros), block.zeros) for block in plan.blocks]
    words = sum(count * 9 ** max(rank - zeros, 0) // (8 * period) for count, zeros in subsets)
    systems = 2 * planner.systems // period + sum(count for count, _ in subsets)
    check = Check(words + systems * 8 * rank**2, 10)

    order = np.array(plan.rotation.order)
    parts: list[Part] = []
    for block in plan.blocks:
        places = range(block.start, block.start + block.size)
        masks = least_subsets(block, plan.rotation).tolist()
        zeros = [[int(order[i]) for i in places if mask >> i & 1] for mask in masks]
        positions = term(order[places].tolist())
        parts.append(("Outer.part _", positions, block.zeros, check.naturals("zeros", zeros)))

    gaussian = _gaussian_numbers(field)
    unit = int(np.flatnonzero(gaussian == 3)[0])
    generators = [row for word in code.basis for row in (word, field.multiply(word, unit))]
    rows = check.naturals("outer", gaussian[np.array(generators)])
    powers = [
        [*source.tolist(), *gaussian[scalars].tolist()]
        for source, scalars in _powers(plan, code, field)
    ]
    statement = term("HasSeparatingCode 9", code.width, 1, code.size())
    symmetries = check.naturals("symmetries", powers)
    return check.proves(statement, "Outer.sound", code.width, rows, symmetries, parts)


def _used(rows: Array) -> Array:
    """Without the positions that are always 0, which separate nothing."""
    return rows[:, rows.any(axis=0)]


def _gaussian_numbers(field: Field) -> Array:
    """For each element a + b i of GF(9), where i is a root of -1, the number a + 3b."""
    i = next(x for x in range(9) if field.times(x, x) == field.residue(-1))
    return np.argsort([field.plus(a, field.times(b, i)) for b in range(3) for a in range(3)])


def _powers(plan: Plan, code: Span, field: Field) -> list[tuple[Array, Array]]:
    """Each power of the rotation, as the source and the scalar of each position."""
    powers = [(np.arange(code.width), np.ones(code.width, np.int64))]
    if plan.rotation.period > 1 and (step := twist(plan.rotation, code.echelon, field)):
        source, scalars = step
        for _ in range(1, plan.rotation.period):
            before, factors = powers[-1]
            powers.append((before[source], field.multiply(scalars, factors[source])))
    return powers
