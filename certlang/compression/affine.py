"""Orbits of words over a prime field under any affine maps.

An affine symmetry permutes the hyperplanes that meet the set in a given number of points, so the
rarest kinds of hyperplane give a small structure with the same automorphisms, or more.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.algebra import linear
from certlang.algebra.fields import Field, field
from certlang.algebra.primes import is_prime
from certlang.compression import literals
from certlang.compression.automorphisms import Structure, automorphisms
from certlang.compression.code import Code, call, field_named
from certlang.compression.generators import chosen, symmetries_among, with_powers
from certlang.compression.orbits import orbit_code
from certlang.compression.rows import all_words, work
from certlang.compression.search import ORBIT_BURDEN, Search
from certlang.values.types import Array

_MOST_INCIDENCES = 1 << 25  # of points and directions, to count the points on every hyperplane
_MOST_ENTRIES = 1 << 18


def affine_orbits(search: Search, rows: Array, modulus: int | None) -> Iterator[Code]:
    count, width = rows.shape
    if modulus is None or search.depth > 1 or not 1 < width <= 24 or count < 4 * width:
        return
    if search.shortest < 2 * width * width + ORBIT_BURDEN + 80:  # two matrices are longer
        return
    if modulus**width // (modulus - 1) * count > _MOST_INCIDENCES or not is_prime(modulus):
        return
    over = field(modulus)
    lifted = np.hstack([rows, np.ones((count, 1), np.int64)])
    frame = list(linear.echelon(lifted.T, over).pivots)
    inverse = linear.inverse(lifted[frame], over) if len(frame) > width else None
    tables = _sections(rows, over) if inverse is not None else None
    if inverse is None or not tables:
        return

    def code_of(images: Array) -> Code | None:
        matrix = over.matmul(inverse, rows[images[frame]])
        if (over.matmul(lifted, matrix) != rows[images]).any():
            return None
        parts = [Code(field_named(modulus), "(", literals.row_list(matrix[:-1]), ")")]
        shift = [literals.sequence(matrix[-1])] if matrix[-1].any() else []
        return call("affine", *parts, *shift)

    with search.share(0.7):
        found = automorphisms(search, Structure(np.zeros(count, np.int64), tables))
        symmetries = symmetries_among(search, with_powers(search, found), np.asarray, code_of)
    choice = chosen(search, symmetries, width + 1)
    if choice is not None:
        yield orbit_code(search, choice, rows, modulus)


def _sections(rows: Array, over: Field) -> list[Array]:
    """The points on the hyperplanes of each kind, cheapest kinds first, until there are plenty."""
    prime, width = over.order, rows.shape[1]
    space = all_words(width, prime)
    directions = space[space[np.arange(len(space)), (space != 0).argmax(axis=1)] == 1]
    levels = over.matmul(directions, rows.T).astype(np.min_scalar_type(prime))
    work(prime * levels.size, 1)
    sizes = np.stack([np.count_nonzero(levels == level, axis=1) for level in range(prime)], axis=1)
    kinds, numbers = np.unique(sizes[sizes > 0], return_counts=True)
    tables: list[Array] = []
    used = np.zeros(len(directions), bool)
    for size in kinds[np.argsort(kinds * numbers, kind="stable")]:
        direction, level = np.nonzero(sizes == size)
        if sum(table.size for table in tables) + len(level) * size > _MOST_ENTRIES:
            break
        work(len(level) * len(rows))
        tables.append(np.nonzero(levels[direction] == level[:, None])[1].reshape(-1, size))
        used[direction] = True
        # Too few hyperplanes leave points alike, and so admit maps that are not affine.
        is_ample = sum(table.size for table in tables) >= 100 * len(rows)
        if is_ample and linear.rank(directions[used], over) == width:
            break
    return tables
