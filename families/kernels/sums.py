"""Finds x + y = z in one colour: large classes by a Fourier transform, small ones by pairs."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from certlang.families.kernels import pairs
from certlang.families.kernels.fourier import ROUNDOFF
from certlang.runtime.budget import charge, reserve
from certlang.runtime.slices import first_witness
from certlang.values.types import Array

_WHAT = "searching for a sum in one colour"
_ROUNDOFFS_PER_LEVEL = 32  # a pass of radix r needs under sqrt(r) (2r + 6) + 8, for log2(r) levels
_BATCH_ENTRIES = 1 << 17
_LONGEST_ROW = 1 << 14
_PAIR_SEARCH_STEPS = 100_000


def sum_steps(count: int, colours: int) -> int:
    """Roughly the cost for so many numbers."""
    colours = max(1, min(colours, count))
    return 100_000 + 20 * count + min(colours * _transform_steps(2 * count), count**2 // colours)


def _transform_steps(length: int) -> int:
    return 3000 + length * length.bit_length() // 4


def first_sum(colours: Array) -> tuple[int, ...] | None:
    """Numbers x <= y with the colour of their sum. Entry i colours i + 1; colour 0 is left out."""
    count = len(colours)
    charge(80_000 + 5 * count, _WHAT)
    sizes = np.bincount(colours, minlength=1)
    sizes[0] = 0
    shape = _grid(2 * count)
    steps = _transform_steps(math.prod(shape))
    error = _ROUNDOFFS_PER_LEVEL * math.prod(shape).bit_length() * ROUNDOFF
    small = (sizes > 1) & (sizes**2 <= steps)
    if np.count_nonzero(small) * steps < _PAIR_SEARCH_STEPS + 30 * count:
        small[:] = False
    small |= 4 * error * sizes**1.5 >= 0.25
    large = np.flatnonzero((sizes > 1) & ~small)
    found = _search_pairs(colours, small) if small.any() else None
    if found is None and len(large):
        found = _search_transforms(colours, large, shape, error)
    return found


@lru_cache(maxsize=64)
def _grid(least: int) -> tuple[int, int]:
    """Coprime sides, the last even, with no prime factor above 5 and a product of at least this.

    The integers modulo the product are the pairs of their residues (Good and Thomas), and
    transforms along the two sides fit the cache where one long transform does not.
    """
    odd = [3**i * 5**j for i in range(8) for j in range(6)]
    sides = [side for side in odd if least <= 64 * side * side <= 4096 * least]
    shapes = [
        (rows, part << max(1, (-(-least // (rows * part)) - 1).bit_length()))
        for rows in (sides if least > _LONGEST_ROW and sides else [1])
        for part in odd
        if math.gcd(rows, part) == 1
    ]
    return min(shapes, key=math.prod)


def _search_pairs(colours: Array, wanted: Array) -> tuple[int, ...] | None:
    charge(30 * len(colours), _WHAT)
    reserve(60 * len(colours), _WHAT)
    table = np.concatenate([[0], colours, [0]]).astype(np.min_scalar_type(len(wanted)))
    numbers = np.flatnonzero(wanted[table])
    numbers = numbers[np.argsort(table[numbers], stable=True)]
    labels = table[numbers]

    def suspects(rows: slice, columns: slice) -> Array:
        return table.take(numbers[rows, None] + numbers[columns], mode="clip") == labels[rows, None]

    def confirm(rows: Array, columns: Array) -> tuple[int, ...] | None:
        for hit in np.flatnonzero(labels[rows] == labels[columns])[:1]:
            return tuple(sorted(numbers[[rows[hit], columns[hit]]].tolist()))
        return None

    _, lasts = pairs.run_bounds(labels)
    return pairs.first_pair(np.arange(len(numbers)), lasts, suspects, confirm, 1, _WHAT)


def _search_transforms(
    colours: Array, wanted: Array, shape: tuple[int, int], error: float
) -> tuple[int, ...] | None:
    """`error` bounds the relative error of a transform in the 2-norm.

    A class of n numbers has a transform F with |F| <= n and mean square n. So the mean of
    F^2 conj(F), which counts its sums, is off by under 4 * error * n^2; and each entry of the
    convolution is off by under 4 * error * n^1.5.
    """
    (rows, columns), length = shape, math.prod(shape)
    reserve(100 * max(length, _BATCH_ENTRIES), _WHAT)
    batch = max(1, _BATCH_ENTRIES // length)
    places = np.resize(np.arange(columns), len(colours) + 1)[1:]
    if rows > 1:
        places += np.resize(np.arange(0, length, columns), len(colours) + 1)[1:]
    grid = np.zeros(shape, np.min_scalar_type(colours.max()))
    grid.ravel()[places] = colours
    labels = wanted.astype(grid.dtype)[:, None, None]
    slack = 4 * error + 8 * (columns + rows + 8) * ROUNDOFF  # the second part is for the sums

    def search(start: int, stop: int) -> tuple[int, int] | None:
        most = min(batch, len(labels))
        reals = np.empty((most * rows, columns))
        work = np.empty((2, most, rows, columns // 2 + 1), np.complex128)
        for first in range(start * batch, stop * batch, batch):
            classes = grid == labels[first : first + batch]
            (spectra, squares), lines = work[:, : len(classes)], reals[: len(classes) * rows]
            lines[:] = classes.reshape(lines.shape)
            np.fft.rfft(lines, out=spectra.reshape(len(lines), -1))
            if rows > 1:
                np.fft.fft(spectra, axis=1, out=spectra)
            np.multiply(spectra, spectra, out=squares)
            # Each column stands for its conjugate too, but for the first and the last.
            ends = np.s_[..., :: columns // 2]
            totals = 2 * np.vecdot(spectra, squares) - np.vecdot(spectra[ends], squares[ends])
            counts, sizes = totals.real.sum(axis=1) / length, spectra[:, 0, 0].real + 1
            for index in np.flatnonzero(counts + slack * sizes * sizes > 0.9):
                members = classes[index].ravel()[places]
                sums = np.fft.irfft2(squares[index], shape).ravel()[places]
                for z in np.flatnonzero((sums > 0.5) & members)[:1] + 1:
                    x = int((members[: z - 1] & members[: z - 1][::-1]).argmax()) + 1
                    return x, int(z) - x
        return None

    steps = 5 * length + len(wanted) * _transform_steps(length)
    return first_witness(search, -(-len(wanted) // batch), steps, _WHAT)
