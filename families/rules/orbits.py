"""Orbits of words under symmetries of the problem."""

from __future__ import annotations

import numpy as np

from certlang.algebra import linear
from certlang.algebra.fields import Field
from certlang.algebra.maps import Affine
from certlang.algebra.modular import charge_entries, widened
from certlang.expanders import base
from certlang.expanders.sets.coefficients import Coefficients
from certlang.expanders.symmetric.orbit import Orbit
from certlang.families.sets import rows_of
from certlang.families.words import WordFamily
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.values.form import Form
from certlang.values.text import counted


def orbits(problem: WordFamily, form: Form, prover: Prover) -> Proof | Refutation | None:
    """If every map is a symmetry, only the tuples that start with a seed need to be tested.

    Proof. The maps permute the finite set, and some product of them takes the first word of a
    forbidden tuple to a seed.
    """
    orbit = form.inner if isinstance(form, Coefficients) else form
    if not isinstance(orbit, Orbit) or base.is_empty(form):
        return None
    seeds = orbit.seed_points
    if seeds is None:  # hypothesis
        return None
    q, field = problem.alphabet, base.filled_shape(orbit).field
    for each in orbit.maps:
        if isinstance(each, Affine) and not _is_symmetry(problem, each, field):  # hypothesis
            return None
    rows, first = rows_of(form), rows_of(seeds.over_prime(q))
    if first.shape[1] != rows.shape[1]:  # hypothesis
        return None  # integers stand for elements of an extension field
    found = problem.violation([first] + [rows] * (problem.arity - 1))
    if found is not None:  # hypothesis
        return problem.refute(form, found)
    maps = counted(len(orbit.maps), "symmetry", "symmetries")
    tested = f"tested from {counted(len(first), 'seed')}"
    summary = f"{counted(len(rows), problem.noun)} under {maps}, {tested}"
    return Proof("orbit", summary, size=len(rows))


def _is_symmetry(problem: WordFamily, affine: Affine, field: Field | None) -> bool:
    """Whether its matrix is a signed permutation or, where that is enough, invertible."""
    q, matrix = problem.alphabet, affine.matrix
    charge_entries(matrix.size, q)
    if object in (matrix.dtype, affine.shift.dtype) and affine.field is None:
        return False
    if affine.field is None:
        matrix = widened(matrix, 2 * q) % q
    if matrix.shape[0] != matrix.shape[1]:
        return False
    reduced = linear.echelon(matrix, affine.field or field or q)
    if reduced.orders != [reduced.over.order] * len(matrix):  # hypothesis
        return False
    if problem.mixes_coordinates():  # suffices
        return True
    entries = matrix[matrix != 0]
    if len(entries) > len(matrix):  # hypothesis
        return False
    return bool(np.all((entries == 1) | (entries == q - 1)))
