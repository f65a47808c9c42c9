"""Zeros of quadratic forms over a field of odd order. A form is a symmetric matrix of numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random

import numpy as np

from certlang.algebra import linear
from certlang.algebra.fields import Element, Field
from certlang.algebra.polynomials import Polynomial
from certlang.runtime.budget import charge, reserve
from certlang.values.types import Array

_WHAT = "solving a quadratic equation"


def symmetric_matrix(polynomial: Polynomial) -> Array:
    """The form in n + 1 unknowns that is a polynomial of degree at most 2 when the last is 1."""
    n, field = polynomial.count, polynomial.over
    reserve(8 * (n + 1) ** 2, _WHAT)
    charge((n + 1) ** 2 + (50 * n + 2000) * len(polynomial.terms), _WHAT)
    matrix = np.zeros((n + 1, n + 1), field.dtype)
    half = field.to_power(2, -1)
    for exponents, number in polynomial.terms.items():
        i, j, *_ = [k for k, exponent in enumerate(exponents) for _ in range(exponent)] + [n, n]
        matrix[i, j] = matrix[j, i] = number if i == j else field.times(number, half)
    return matrix


def is_square(element: Element) -> bool:
    return (element ** (element.field.order // 2)).number <= 1


def square_root(element: Element) -> Element | None:
    """By the method of Tonelli and Shanks."""
    field = element.field
    if not element or not is_square(element):
        return None if element else element
    twos = ((field.order - 1) & (1 - field.order)).bit_length() - 1
    odd, draw = (field.order - 1) >> twos, Random(0).randrange
    while is_square(generator := field.element(draw(field.order))):
        pass
    generator, root, error = generator**odd, element ** ((odd + 1) // 2), element**odd
    # Invariant: root^2 = element * error, and the order of the error is below that of generator.
    for level in reversed(range(twos - 1)):
        if (error ** (1 << level)).number != 1:
            root, error = root * generator, error * generator * generator
        generator *= generator
    return root


def zeros_in_plane(matrix: Array, u: Array, v: Array, field: Field) -> Iterator[Array]:
    """A zero on each line through 0 in the plane of u and v; just u and v if all are zeros."""
    basis = np.stack([u, v])
    (a, b), (_, c) = (
        map(field.element, row) for row in field.matmul(field.matmul(basis, matrix), basis.T)
    )
    if a:
        root = square_root(b * b - a * c)
        factors = [] if root is None else [(root - b) / a, (-root - b) / a]
    else:
        yield u
        factors = [-c / (2 * b)] if b else [] if c else [c]
    for factor in factors:
        yield field.add(field.multiply(u, factor.number), v)


def _zero(matrix: Array, field: Field, wanted: Callable[[Array], bool]) -> Array | None:
    """With three or more unknowns, the caller must know that a wanted zero exists."""
    found = next(filter(wanted, linear.null_space(matrix, field)), None)
    size, draw = len(matrix), Random(0).randrange
    if found is None and size == 2:
        u, v = np.eye(2, dtype=np.int64)
        return next(filter(wanted, zeros_in_plane(matrix, u, v, field)), None)
    # Unless all zeros are singular, a plane has a fair chance to hold one.
    while found is None and size > 2:
        charge(2000 * size, _WHAT)
        u, v = np.array([[draw(field.order) for _ in matrix] for _ in range(2)], field.dtype)
        found = next(filter(wanted, zeros_in_plane(matrix, u, v, field)), None)
    return found


def isotropic_vector(matrix: Array, field: Field) -> Array | None:
    """A zero other than 0, or None. Three unknowns always have one (Chevalley)."""
    found = _zero(matrix[:3, :3], field, lambda vector: bool(vector.any()))
    return None if found is None else np.append(found, [0] * len(matrix))[: len(matrix)]


def affine_zero(matrix: Array, field: Field) -> Array:
    """A root of the polynomial with this `symmetric_matrix`, which must have one."""
    found = _zero(matrix, field, lambda vector: bool(vector[-1]))
    if found is None:
        raise ValueError("the polynomial has no root")
    return field.multiply(found[:-1], field.to_power(int(found[-1]), -1))
