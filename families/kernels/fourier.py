"""Counts the solutions of a + b + c = 0 in Z_q^d by a Fourier transform with a proved error.

The count is the mean over all characters of the product of the three transforms. The last
coordinates are transformed by matrix products, once for each character of the first ones.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from certlang.expanders.layout import all_words
from certlang.runtime.budget import charge, reserve
from certlang.runtime.slices import map_slices
from certlang.values.types import Array

ROUNDOFF = 2.0**-53
_SUM_ROUNDOFFS = 140  # of a product of three transforms, and of `_careful_sum`

_WHAT = "counting progressions by a Fourier transform"
_LARGEST_MODULUS = 128
_LARGEST_SPACE_BITS = 40
_LARGEST_MATRIX = 32
_LARGEST_PRODUCT = 100_000  # for more, BLAS starts threads of its own, which fight with ours
_LEAST_SLICE = 8192


def _careful_sum(terms: Array) -> float:
    """A sum in which no term passes through more than 128 roundings."""
    return math.fsum(np.add.reduceat(terms, np.arange(0, len(terms), 128)).tolist())


def transform_steps(q: int, width: int, count: int, transforms: int) -> int | None:
    """The cost for sets of `count` points, or None if the space is too large for this method."""
    if q > _LARGEST_MODULUS or width * (q - 1).bit_length() > _LARGEST_SPACE_BITS:
        return None
    inner = _inner_width(q, width, count)
    each = 20_000 + 12 * count + q**inner * (4 + sum(q**part // 8 for part in _stages(q, inner)))
    each *= 1 + 2 * (q**inner > 1 << 17)  # beyond the cache
    return 60_000 + 20 * count * width + transforms * each * (q ** (width - inner) // 2 + 1) // 2


def _inner_width(q: int, width: int, count: int) -> int:
    inner = 1
    while inner < width and q**inner < max(count, _LEAST_SLICE):
        inner += 1
    return inner


def _digits(q: int, most: int) -> int:
    """The greatest k with q^k <= most."""
    return 0 if q > most else 1 + _digits(q, most // q)


def _stages(q: int, width: int) -> list[int]:
    """How many coordinates each matrix product transforms."""
    most = max(1, _digits(q, _LARGEST_MATRIX))
    return [min(most, width - done) for done in range(0, width, most)]


def _roots(q: int, exponents: Array) -> Array:
    return np.exp(2j * np.pi * np.arange(q) / q)[exponents % q]


@lru_cache(maxsize=16)
def _matrix(q: int, width: int) -> Array:
    words = all_words(q, width)
    return _roots(q, words @ words.T)


def zero_sums(q: int, blocks: Sequence[Array]) -> int | None:
    """How many triples of rows, one from each block, sum to zero; None if floats cannot tell.

    Rows may repeat. Blocks that are one array share a transform.
    """
    sets = list({id(rows): rows for rows in blocks}.values())
    roles = [[rows is other for other in sets].index(True) for rows in blocks]
    width, most = sets[0].shape[1], max(map(len, sets))
    inner = _inner_width(q, width, most)
    outer, cells, stages = width - inner, q**inner, _stages(q, inner)
    steps = transform_steps(q, width, most, len(sets))
    if steps is None:
        return None
    charge(steps // 8, _WHAT)
    reserve(2 * 96 * (cells + most) + 32 * (outer + 1) * q**outer, _WHAT)
    keys = [rows @ q ** np.arange(width - 1, -1, -1) for rows in sets]
    places = [key % cells for key in keys]
    crowd = max(int(np.bincount(place).max()) for place in places)
    if _error_bound([keys[role] for role in roles], crowd, [q**part for part in stages]) >= 0.25:
        return None

    # A character and its negative give conjugate terms.
    characters = all_words(q, outer)
    negatives = (-characters % q) @ q ** np.arange(outer - 1, -1, -1)
    weights = 1 + np.sign(negatives - np.arange(len(characters)))
    characters, weights = characters[weights > 0], weights[weights > 0]
    heads = [np.ascontiguousarray(rows[:, :outer].T) for rows in sets]
    roots = _roots(q, np.arange(outer * q * q + 1))
    matrices = [_matrix(q, part) for part in stages]
    heights = [
        q ** min(inner - part, _digits(q, _LARGEST_PRODUCT // q ** (2 * part))) for part in stages
    ]

    def spectrum(character: Array, head: Array, place: Array) -> Array:
        values = np.zeros(cells, np.complex128)
        np.add.at(values, place, roots.take(np.einsum("i,ij->j", character, head)))
        for matrix, height in zip(matrices, heights, strict=True):
            values = values.reshape(len(matrix), -1, height).transpose(1, 2, 0) @ matrix
        return values.ravel()

    def total(start: int, stop: int) -> list[float]:
        sums = []
        for character, weight in zip(characters[start:stop], weights[start:stop], strict=True):
            spectra = [spectrum(character, *each) for each in zip(heads, places, strict=True)]
            terms = spectra[roles[0]] * spectra[roles[1]]
            terms *= spectra[roles[2]]
            sums.append(weight * _careful_sum(terms.real))
        return sums

    parts = map_slices(total, len(characters), steps - steps // 8, _WHAT)
    return round(math.fsum(term for part in parts for term in part) / q**width)


def _error_bound(keys: Sequence[Array], crowd: int, orders: Sequence[int]) -> float:
    """A bound on the error of the count, if it is below 1/4.

    All factors have modulus 1, so a transform of n points is off by at most n * relative at each
    character, in any order of summation. By Parseval's identity the mean square of a transform
    is the sum of the squared multiplicities; Cauchy-Schwarz gives the rest.
    """
    relative = ROUNDOFF * (
        2 * crowd + 32 + sum(3 * order + 32 for order in orders) + _SUM_ROUNDOFFS
    )
    squares = {}
    for key in keys:
        if id(key) not in squares:
            ordered = np.sort(key)
            repeats = (ordered[1:] == ordered[:-1]).any()
            counts = np.unique_counts(ordered).counts if repeats else np.ones(1)
            squares[id(key)] = len(key) * int(counts.max())
    norms = [math.sqrt(squares[id(key)]) for key in keys]
    return 2 * relative * sum(len(keys[i]) * norms[i - 1] * norms[i - 2] for i in range(3))
