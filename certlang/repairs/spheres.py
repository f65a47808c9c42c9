"""Two repairs of a spherical code: one for vectors that have room to move, one for rigid ones."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from certlang.algebra.elementary import sqrt
from certlang.algebra.exact import dot
from certlang.formats.snap import simplest
from certlang.repairs.guesses import simple_rational
from certlang.repairs.nests import WHAT, mapped
from certlang.runtime.budget import charge, reserve
from certlang.values.types import Array, Value

_LEAST_MARGIN = 1e-15  # floats cannot see a smaller one
_ROUNDS = 400
_LEAST_PIVOT = 1e-4


def _directions(vectors: Value, margin: Fraction) -> tuple[Array, Array] | None:
    """Unit vectors and lengths, if floats can work with them at this margin."""
    charge(2000 * len(vectors) * len(vectors[0]), WHAT)
    if margin < _LEAST_MARGIN or not all(1e-100 < max(map(abs, v)) < 1e100 for v in vectors):
        return None
    rows = np.array(vectors, object).astype(np.float64)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / lengths, lengths


def pushed_apart(vectors: Value, bound: Value, margin: Fraction) -> Value:
    """Moves the vectors until each cosine is below the bound, by accelerated gradient descent."""
    if (found := _directions(vectors, margin)) is None:
        return None
    (units, lengths), room = found, float(margin)
    charge(len(units) ** 2 * (10 + units.shape[1]), WHAT)
    reserve(20 * len(units) ** 2, WHAT)
    cosines = units @ units.T
    i, j = np.nonzero(np.triu(cosines > float(bound) - 100 * room, 1))
    excess = (cosines[i, j] - float(bound)) / room + 1
    if not len(i) or excess.max() > 100:
        return None
    # To first order, a move of the two vectors changes a cosine by its products with these slopes.
    ends = np.concatenate([i, j])
    slopes = units[np.concatenate([j, i])] - np.tile(cosines[i, j], 2)[:, None] * units[ends]
    rate = 0.5 / np.bincount(ends).max()
    move = ahead = np.zeros_like(units)
    for turn in range(_ROUNDS):
        charge(50_000 + 20 * slopes.size, WHAT)
        left = excess + (slopes * ahead[ends]).sum(1).reshape(2, -1).sum(0)
        if left.max() < 0.5:
            steps = (ahead * room * lengths).tolist()
            pairs = zip(vectors, steps, strict=True)
            return [[x + Fraction(dx) for x, dx in zip(v, dv, strict=True)] for v, dv in pairs]
        moved = ahead.copy()
        np.subtract.at(moved, ends, rate * np.tile(np.maximum(left, 0), 2)[:, None] * slopes)
        move, ahead = moved, moved + turn / (turn + 3) * (moved - move)
    return None


def rebuilt(vectors: Value, margin: Fraction) -> Value:
    """Exact vectors with the simple rational cosines that these nearly have, in their place.

    Gram-Schmidt on the cosines gives exact coordinates in some orthonormal frame. That frame is
    then placed by reflections in rational vectors, which keep each angle exactly.
    """
    if (found := _directions(vectors, margin)) is None:
        return None
    units, lengths = found
    shares: list[list[Value]] = [[] for _ in units]  # of each vector along each axis of the frame
    squares: list[Value] = []  # the axes are not of length 1
    frame, rest = [], units.copy()
    while (sizes := np.linalg.norm(rest, axis=1)).max() > _LEAST_PIVOT:
        pivot = int(sizes.argmax())
        weights = [x * square for x, square in zip(shares[pivot], squares, strict=True)]
        squares.append(1 - dot(weights, shares[pivot]))
        for own, rounded in zip(shares, (units @ units[pivot]).tolist(), strict=True):
            cosine = simple_rational(Fraction(rounded), margin)
            if cosine is None or squares[-1] <= 0:
                return None
            own.append(Fraction(cosine - dot(weights, own)) / squares[-1])
        frame.append(rest[pivot] / sizes[pivot])
        rest -= np.outer(rest @ frame[-1], frame[-1])
    axes = _rational_frame(np.array(frame), margin)
    columns = list(zip(*axes, strict=True))
    roots = [sqrt(square) for square in squares]
    exact = []
    for own, (length,) in zip(shares, lengths.tolist(), strict=True):
        scale = simplest(Fraction(length), margin)
        coordinates = [scale * x * root for x, root in zip(own, roots, strict=True)]
        exact.append([dot(coordinates, column) for column in columns])
    return exact


def _rational_frame(frame: Array, margin: Fraction) -> list[list[Value]]:
    """Exactly orthonormal rational rows near these, from Householder's factorisation."""
    rest, mirrors, signs = frame.copy(), [], []
    for k, row in enumerate(rest):
        signs.append(-1 if row[k] > 0 else 1)
        mirror = row.copy()
        mirror[:k] = 0
        mirror[k] -= signs[-1]
        mirror /= mirror[k]
        rest -= np.outer(rest @ mirror, 2 * mirror / (mirror @ mirror))
        mirrors.append(mapped(lambda x: _short(x, margin), list(map(Fraction, mirror.tolist()))))
    rows = []
    for k, sign in enumerate(signs):
        axis: list[Value] = [sign * (place == k) for place in range(frame.shape[1])]
        for normal in reversed(mirrors[: k + 1]):
            factor = Fraction(2 * dot(axis, normal)) / dot(normal, normal)
            axis = [x - factor * y for x, y in zip(axis, normal, strict=True)]
        rows.append(axis)
    return rows


def _short(number: Fraction, margin: Fraction) -> Value:
    """Decimals share their denominator, which keeps the products of reflections short."""
    found = simple_rational(number, margin)
    return round(number / margin) * margin if found is None else found
