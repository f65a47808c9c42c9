"""Real vectors, which may come as their Gram matrix."""

from __future__ import annotations

import numpy as np

from certlang.formats.layouts.coordinates import of_width, point_matrix
from certlang.formats.rows import Rows, ambiguous
from certlang.runtime.budget import charge, reserve
from certlang.values.arrays import narrowed
from certlang.values.types import Array, Value

_ROUNDING = 1e-5  # what a float32 file may be off by, relative to its largest entry


def vectors(rows: Rows) -> Value:
    dimension = rows.reading.size("length")
    triangle = _from_triangle(rows)
    matrix = point_matrix(rows, dimension) if triangle is None else triangle
    is_named = triangle is not None or "gram" in rows.key.lower()
    count, width = matrix.shape
    if not is_named and (count != width or width == dimension or count < 2):
        return of_width(matrix, dimension, rows)
    is_numeric = isinstance(rows.items, np.ndarray) and rows.items.ndim == 2
    floats = _floats(np.asarray(rows.items) if is_numeric else matrix)
    if not is_named and not (floats is not None and _is_symmetric(floats)):
        return of_width(matrix, dimension, rows)
    is_rounded = rows.reading.has_floats and rows.reading.snap is None
    if (dimension is None or is_rounded) and floats is not None and count == width:
        _measure_rank(floats, rows, is_named, is_rounded)
    from certlang.expanders.sequences.gram import gram

    rows.reading.note(f"read the {count} by {width} matrix as a Gram matrix of inner products")
    return gram(matrix)


def _from_triangle(rows: Rows) -> Array | None:
    """The symmetric matrix of which the rows are the lower triangle."""
    if len(rows) < 4 or not isinstance(first := rows.first(), list) or len(first) != 1:
        return None
    if any(type(row) is not list or len(row) != i for i, row in enumerate(rows.cells(), 1)):
        return None
    lower, count = rows.ragged(), len(rows)
    whole = [[lower[max(i, j)][min(i, j)] for j in range(count)] for i in range(count)]
    return narrowed(np.array(whole, object))


def _measure_rank(floats: Array, rows: Rows, is_named: bool, is_rounded: bool) -> None:
    """Take the dimension from the eigenvalues, and tell how near a rounded matrix comes to it."""
    count, reading = len(floats), rows.reading
    charge(count**3 // 4 + 100 * count**2, "finding the rank of the Gram matrix")
    values = np.linalg.eigvalsh(floats)[::-1]
    values /= np.abs(values).max()
    rank = reading.size("length") or int((np.abs(values) > _ROUNDING).sum())
    if rank == count and not is_named:
        raise ambiguous(
            f"the symmetric {count} by {count} matrix may hold vectors or their inner products",
            f'give d={count} to read vectors, or put the matrix under the JSON key "gram"',
        )
    reading.fix_size("length", rank)
    miss = max(-values[-1], np.abs(values[rank:]).max(initial=0))
    if is_rounded and miss > 1e-13:  # less may be the error of this estimate
        reading.note(
            f"the matrix misses being positive semidefinite of rank {rank} by about {miss:.0e} "
            "of its largest eigenvalue"
        )


def _floats(matrix: Array) -> Array | None:
    """The matrix roughly, to tell its layout."""
    charge((500 if matrix.dtype == object else 10) * matrix.size, "reading the matrix")
    reserve(32 * matrix.size, "reading the matrix")
    try:
        floats = matrix.astype(np.float64)
    except OverflowError:
        return None
    largest = np.abs(floats).max(initial=0)
    return floats / largest if 0 < largest < np.inf else None


def _is_symmetric(floats: Array) -> bool:
    return bool((np.abs(floats - floats.T) <= _ROUNDING).all() and (floats.diagonal() > 0).all())
