"""Progressions in the graphs and zero sets of quadratic functions over a field of odd order.

If f has degree at most 2 and quadratic part Q, then f(x + d) + f(x - d) - 2 f(x) = 2 Q(d).
Writing GF(p^k) over GF(p) keeps sums, so it changes none of this.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from certlang.algebra import linear, quadratic
from certlang.algebra.fields import Field
from certlang.expanders import base, layout
from certlang.expanders.codes.function_form import FunctionForm
from certlang.expanders.sets.coefficients import Coefficients
from certlang.families.words import WordFamily
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.values.form import Form
from certlang.values.text import counted
from certlang.values.types import Array

_WHAT = "searching for a common zero of quadratic forms"


def paraboloid(problem: WordFamily, form: Form, prover: Prover) -> Proof | Refutation | None:
    """The points (x, f(x)) hold no progression exactly if the quadratic parts share no zero but 0.

    Proof. A progression lies over x - d, x and x + d with d not 0, and needs 2 Q(d) = 0.
    """
    surface = _surface(form)
    matrices = _matrices(surface)
    if matrices is None or surface.polynomials is None:
        return None
    field = surface.field
    step = _common_zero([matrix[:-1, :-1] for matrix in matrices], surface.arity, field)
    if step is None:  # suffices
        summary = (
            f"a quadratic function on {field}^{surface.arity} whose leading part is 0 only at 0"
        )
        return Proof("paraboloid", summary, size=form.size())
    below = np.stack([field.negative(step), 0 * step, step])
    above = surface.evaluate(surface.polynomials, below)
    return _refute(problem, field, np.hstack([below, above]))


def quadric(problem: WordFamily, form: Form, prover: Prover) -> Proof | Refutation | None:
    """The zeros of f hold no progression exactly if no line through any one of them, x, lies there.

    Proof. A line with three zeros consists of zeros, and x + sd is such a line when d is tangent
    at x and Q(d) = 0. If the projective quadric has a singular point, it is a cone, and each point
    lies on a line unless there is only one. If it has none, its isometries move any point to any
    other (Witt). For several equations, it is enough that the quadratic parts share no zero but 0.
    """
    surface = _surface(form)
    matrices = _matrices(surface)
    if matrices is None or base.is_empty(form):
        return None
    field, place = surface.field, f"{surface.field}^{surface.arity}"
    if len(matrices) != 1:
        parts = [matrix[:-1, :-1] for matrix in matrices]
        if _common_zero(parts, surface.arity, field) is not None:  # hypothesis
            return None
        summary = f"{counted(len(parts), 'equation')} on {place} with no common direction"
        return Proof("quadric", summary, size=form.size())
    (matrix,) = matrices
    point = quadratic.affine_zero(matrix, field)
    gradient = field.matmul(matrix[:-1], np.append(point, 1))
    tangents = linear.null_space(gradient[None], field)[:3]  # three are enough for a zero
    along = field.matmul(field.matmul(tangents, matrix[:-1, :-1]), tangents.T)
    direction = quadratic.isotropic_vector(along, field) if len(tangents) else None
    if direction is None:  # suffices
        return Proof("quadric", f"a quadric in {place} that holds no line", size=form.size())
    step = field.matmul(direction, tangents)
    line = np.stack([field.subtract(point, step), point, field.add(point, step)])
    return _refute(problem, field, line)


def _surface(form: Form) -> FunctionForm:
    return form.inner if isinstance(form, Coefficients) else form  # type: ignore[return-value]


def _matrices(surface: FunctionForm) -> list[Array] | None:
    polynomials = surface.polynomials
    if polynomials is None:  # hypothesis
        return None
    if any(polynomial.degree > 2 for polynomial in polynomials):  # hypothesis
        return None
    if surface.field.characteristic == 2:  # hypothesis
        return None
    return [quadratic.symmetric_matrix(polynomial) for polynomial in polynomials]


def _refute(problem: WordFamily, field: Field, points: Array) -> Refutation:
    words = field.coefficients(points).reshape(3, -1).tolist()
    return problem.refutation([tuple(word) for word in words])


def _common_zero(matrices: Sequence[Array], count: int, field: Field) -> Array | None:
    """A vector other than 0 at which all these forms in `count` unknowns are 0."""
    flat = np.array(matrices, field.dtype).reshape(len(matrices), count * count)
    forms = linear.echelon(flat, field).rows.reshape(-1, count, count)
    if len(forms) <= 1:
        only = forms[0] if len(forms) else np.zeros((count, count), np.int64)
        return quadratic.isotropic_vector(only, field)
    for vectors in _directions(forms[0], field, len(forms)):
        for matrix in forms:
            terms = field.multiply(field.matmul(vectors, matrix), vectors)
            vectors = vectors[field.matmul(terms, np.ones(count, np.int64)) == 0]
        if len(vectors):
            return vectors[0]
    return None


def _directions(first: Array, field: Field, forms: int) -> Iterator[Array]:
    """Blocks of vectors other than 0, among which is a common zero if there is one."""
    count = len(first)
    if count == 2:
        u, v = np.eye(2, dtype=np.int64)
        yield from (zero[None] for zero in quadratic.zeros_in_plane(first, u, v, field))
        return
    used = min(count, 2 * forms + 1)  # so many unknowns always have one (Chevalley)
    for free in range(used):
        charge(base.bounded_power(field.order, free) * 10 * count, _WHAT)
        for rows in layout.counting_rows([field.order] * free, layout.block_rows(count)):
            vectors = np.zeros((len(rows), count), field.dtype)
            vectors[:, :free], vectors[:, free] = rows, 1
            yield vectors
