"""Reads a scheme with complex coefficients: pairs (real, imaginary), or a caller's complex numbers.

A list of k pairs is never taken for a real k by 2 matrix, or the other way round. The lengths of
U, V and W multiply to a square, and three doubled lengths do not.
"""

from __future__ import annotations

from math import isqrt, prod

import numpy as np

from certlang.algebra.gaussian import from_pairs
from certlang.expanders.sequences.schemes import (
    Scheme,
    Shape,
    implied_shape,
    matrix_shapes,
    read_scheme,
    read_triple,
)
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.text import show
from certlang.values.types import Value, members

_WHAT = "reading complex coefficients"
_SEQUENCES = (list, tuple, np.ndarray)
_COMPLEX = (complex, np.complexfloating)


def read_complex_scheme(value: Value, shape: Shape | None = None) -> Scheme:
    """Triples for this shape of product, or for the shape that their lengths imply."""
    triples = list(map(read_triple, members(value, "a list of triples (U, V, W)")))
    if not triples:
        return read_scheme(triples, shape)
    shape = shape or shape_of(triples[0])
    sides = matrix_shapes(shape)
    halves = [
        read_scheme(
            [
                [_half(matrix, *side, half) for matrix, side in zip(triple, sides, strict=True)]
                for triple in triples
            ],
            shape,
        ).parts
        for half in (0, 1)
    ]
    scheme = Scheme([from_pairs(np.stack(parts, axis=-1)) for parts in zip(*halves, strict=True)])
    scheme.name = getattr(value, "name", None)
    return scheme


def shape_of(triple: Value) -> Shape:
    """From a triple in which either no entry is a pair, or all are."""
    lengths = [len(_leaves(matrix)) for matrix in triple]
    return implied_shape(*(length // 2 if _are_doubled(lengths) else length for length in lengths))


def has_complex_entries(triple: Value) -> bool:
    leaves = list(map(_leaves, triple))
    is_complex = any(isinstance(x, _COMPLEX) for entries in leaves for x in entries)
    return is_complex or _are_doubled(list(map(len, leaves)))


def _are_doubled(lengths: list[int]) -> bool:
    halves = prod(length // 2 for length in lengths)
    return 8 * halves == prod(lengths) > 0 and isqrt(halves) ** 2 == halves


def _leaves(matrix: Value, depth: int = 3) -> list[Value]:
    if isinstance(matrix, (str, range)):
        return list(members(matrix) if isinstance(matrix, range) else matrix)
    if not depth or not isinstance(matrix, _SEQUENCES):
        return [matrix]
    charge(500 + 300 * len(matrix), _WHAT)
    hold(8 * len(matrix), _WHAT)
    return [leaf for item in members(matrix) for leaf in _leaves(item, depth - 1)]


def _half(matrix: Value, rows: int, columns: int, half: int) -> Value:
    """The real or the imaginary parts, nested as the matrix is."""
    if not isinstance(matrix, _SEQUENCES):
        return [0] * len(_leaves(matrix)) if half else matrix
    charge(1000 + 400 * len(matrix), _WHAT)
    hold(40 * len(matrix), _WHAT)
    is_flat = len(matrix) == rows * columns
    if rows and len(matrix) == rows and (not is_flat or _is_column(matrix)):
        return [_half(row, 0, 0, half) for row in members(matrix)]
    return [_part(entry, half) for entry in members(matrix)]


def _is_column(matrix: Value) -> bool:
    return isinstance(matrix[0], (*_SEQUENCES, str)) and len(matrix[0]) == 1


def _part(entry: Value, half: int) -> Value:
    if isinstance(entry, _COMPLEX):
        return entry.imag if half else entry.real
    if not isinstance(entry, _SEQUENCES):
        return 0 if half else entry
    if len(entry) != 2 or isinstance(entry[half], (*_SEQUENCES, str)):
        message = f"a coefficient is a number or a pair (real, imaginary), but not {show(entry)}"
        raise Malformed("wrong-shape", message)
    return entry[half]
