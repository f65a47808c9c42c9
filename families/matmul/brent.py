"""Brent's equations: the coefficient of each A[i][j] B[k][l] in each cell of the result."""

from __future__ import annotations

from fractions import Fraction
from itertools import starmap
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from certlang.algebra.exact import without_denominators
from certlang.algebra.gaussian import as_pairs, gaussian, is_complex
from certlang.expanders.sequences.schemes import Scheme, Shape, largest, matrix_shapes
from certlang.problems.answer_type import brief
from certlang.problems.verdict import Refutation
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits, multiply_steps
from certlang.runtime.slices import first_witness
from certlang.values.arrays import narrowed
from certlang.values.text import show
from certlang.values.types import Array, Value, rational

if TYPE_CHECKING:
    from certlang.algebra.fields import Field

Cells = tuple[tuple[int, int], ...]  # one of A, one of B and one of the result
CORNER = ((0, 0), (0, 0), (0, 0))
_WHAT = "testing Brent's equations"
_BATCH_ENTRIES = 1 << 19


def is_wanted(cells: Cells) -> bool:
    """Whether the product of matrices has this term."""
    (i, j), (k, column), cell = cells
    return j == k and cell == (i, column)


def wrong_coefficient(cells: Cells, found: Value, field: Field | None) -> Refutation:
    a, b, c = (f"[{show(row)}][{show(column)}]" for row, column in cells)
    wanted = int(is_wanted(cells))
    value = brief(field.element(found) if field and field.degree > 1 else found)
    miss = ""
    if isinstance(found, Fraction):
        from certlang.algebra.decimals import decimal_text

        miss = f", a miss by {decimal_text(abs(found - wanted), 3)}"
    return Refutation(
        "coefficient",
        f"the scheme adds A{a} B{b} to the cell {c} with coefficient {value}, not {wanted}{miss}",
        facts={"A": cells[0], "B": cells[1], "C": cells[2], "found": found, "wanted": wanted},
        hint="cells are counted from 0, and W is indexed like the product, not transposed",
    )


def coefficient(scheme: Scheme, cells: Cells) -> Value:
    """One coefficient: a rational, a complex number, or the number of a field element."""
    u, v, w = (part[:, *cell] for part, cell in zip(scheme.parts, cells, strict=True))
    if any(map(is_complex, (u, v, w))):
        alone = Scheme([entries[:, None, None] for entries in (u, v, w)])
        return gaussian(*(coefficient(half, CORNER) for half in _real_and_imaginary(alone)))
    if scheme.field is not None:
        return int(scheme.field.matmul(scheme.field.multiply(u, v)[None], w)[0])
    (u, v, w), denominator = _integral((u, v, w))
    size = sum(largest(part).bit_length() for part in (u, v, w))
    charge(len(u) * 3 * multiply_steps(size, size), _WHAT)
    return rational(Fraction(sum(map(prod, np.array([u, v, w], object).T)), denominator))


def _real_and_imaginary(scheme: Scheme) -> list[Scheme]:
    """Two real schemes whose coefficients are the two parts of those of a complex one.

    With u = a + bi, v = c + di and w = e + fi, the real part of uvw is ace - bde - adf - bcf,
    and its imaginary part is acf - bdf + ade + bce.
    """
    (a, b), (c, d), (e, f) = (np.moveaxis(as_pairs(part), -1, 0) for part in scheme.parts)
    e, f = e.astype(object), f.astype(object)  # negating the least int64 would overflow
    u, v = np.concatenate((a, b, a, b)), np.concatenate((c, d, d, c))
    return [Scheme([u, v, np.concatenate(w)]) for w in ((e, -e, -f, -f), (f, -f, e, e))]


def first_wrong_coefficient(scheme: Scheme, multiple: Value = 1) -> tuple[Cells, Value] | None:
    """A coefficient at which the scheme does not compute `multiple` times AB, or None."""
    if any(map(is_complex, scheme.parts)):
        halves = zip(_real_and_imaginary(scheme), (multiple.real, multiple.imag), strict=True)
        wrong = next(filter(None, starmap(first_wrong_coefficient, halves)), None)
        return wrong and (wrong[0], coefficient(scheme, wrong[0]))
    flat, denominator = _integral([part.reshape(len(part), -1) for part in scheme.parts])
    u, v, w = flat
    charge(20_000 + 6 * sum(part.size for part in flat), _WHAT)
    # A cell of A takes part in few triples, so only those are multiplied.
    unused = np.ascontiguousarray((u == 0).T)
    depth = max(len(u) - int(unused.sum(axis=1).min()), 1)
    users = np.argsort(unused, axis=1, kind="stable")[:, :depth]
    weights = u[users, np.arange(len(users))[:, None]]
    entries = depth * (v.shape[1] + w.shape[1]) + v.shape[1] * w.shape[1]
    target = multiple * denominator
    field = scheme.field
    if field is not None and field.degree > 1:
        found = _first_over_field(field, users, weights, v, w, scheme.shape, target)
    else:
        bound = depth * prod(max(largest(part), 1) for part in flat) + abs(target.numerator)
        modulus = field.order if field else 0
        fits = target.denominator == 1 and modulus < 1 << 63
        dtype, steps, size = _number_type(bound if fits else max(bound, 1 << 63))
        reserve(size * (6 * max(entries, _BATCH_ENTRIES) + v.size + w.size), _WHAT)
        total = len(users) * (entries // 4 + depth * v.shape[1] * w.shape[1] * steps // 64)
        arrays = weights.astype(dtype), v.astype(dtype), w.astype(dtype)
        batch = max(_BATCH_ENTRIES // entries, 1)
        arguments = users, *arrays, scheme.shape, target, modulus, batch
        found = first_witness(_first_in_slice, len(users), total, _WHAT, *arguments)
    if found is None:
        return None
    shapes = matrix_shapes(scheme.shape)
    cells = tuple(divmod(int(x), shape[1]) for x, shape in zip(found, shapes, strict=True))
    return cells, coefficient(scheme, cells)


def _integral(parts: Any) -> tuple[list[Array], int]:
    """Each array times the least common denominator of its entries, and the product of those."""
    scaled, whole = [], 1
    for part in parts:
        if part.dtype == object:
            integers, denominator = without_denominators(part.ravel().tolist())
            part = narrowed(np.array(integers, object).reshape(part.shape))
            whole *= denominator
        scaled.append(part)
    return scaled, whole


def _number_type(bound: int) -> tuple[Any, int, int]:
    """The fastest type that holds all integers up to `bound`; its steps for 64 products; its size.

    Every partial sum is such an integer, so floats are exact in any order of summation.
    """
    for limit, dtype, steps in ((24, np.float32, 2), (53, np.float64, 4), (63, np.int64, 64)):
        if bound < 1 << limit:
            return dtype, steps, 8
    return object, 128 * multiply_steps(bits(bound), bits(bound)), 40 + bits(bound) // 7


def _first_in_slice(
    start: int,
    stop: int,
    users: Array,
    weights: Array,
    v: Array,
    w: Array,
    shape: Shape,
    target: Value,
    modulus: int,
    batch: int,
) -> tuple[int, int, int] | None:
    """The first wrong coefficient for the cells start..stop-1 of A, by flat indices."""
    for first in range(start, stop, batch):
        cells = slice(first, min(first + batch, stop))
        depth = np.count_nonzero(weights[cells].any(axis=0))
        rows = users[cells, :depth]
        sums = (v.take(rows, 0) * weights[cells, :depth, None]).mT @ w.take(rows, 0)
        if modulus:
            sums = (sums if sums.dtype == object else sums.astype(np.int64)) % modulus
        if found := _first_mismatch(sums, first, shape, target):
            return found
    return None


def _first_over_field(
    field: Field, users: Array, weights: Array, v: Array, w: Array, shape: Shape, target: int
) -> tuple[int, int, int] | None:
    for cell, (rows, weight) in enumerate(zip(users, weights, strict=True)):
        sums = field.matmul(field.multiply(v[rows].T, weight), w[rows])
        if found := _first_mismatch(sums[None], cell, shape, target):
            return found
    return None


def _first_mismatch(
    sums: Array, first: int, shape: Shape, target: Value
) -> tuple[int, int, int] | None:
    """`sums[x]` holds the coefficients for the cell `first + x` of A."""
    _, m, p = shape
    x, column = np.arange(len(sums))[:, None], np.arange(p)
    i, j = np.divmod(first + x, m)
    wanted = x, j * p + column, i * p + column
    wrong = sums != 0
    wrong[wanted] = sums[wanted] != target
    if not wrong.any():
        return None
    offset, y, z = map(int, np.unravel_index(wrong.argmax(), wrong.shape))
    return first + offset, y, z
