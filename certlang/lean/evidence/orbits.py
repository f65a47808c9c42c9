"""Signed permutations that keep a spherical code, and its orbits, for `Rules/SignShells.lean`."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.algebra.maps import Perm
from certlang.expanders import base
from certlang.expanders.sets.product import Product
from certlang.expanders.sets.union import Union
from certlang.expanders.symmetric.orbit import Orbit
from certlang.expanders.symmetric.signs import Signs, code_cosets
from certlang.lean.checks import Check
from certlang.lean.source import Declaration
from certlang.runtime.budget import charge
from certlang.values.form import Form
from certlang.values.types import Array

_WHAT = "finding the symmetries of the vectors"
_FEW_VECTORS = 1000
_SAMPLE = 64


def by_orbits(statement: str, form: Form, vectors: Array, nanoseconds: int) -> Declaration | None:
    """A move is a row whose entry j is ±(i + 1), where coordinate j of the image is ± x[i]."""
    size, d = vectors.shape
    if size <= _FEW_VECTORS or max(int(vectors.max()), -int(vectors.min())) >> 62:
        return None
    index = _Index(vectors.astype(np.int64))
    if (index.keys[1:] == index.keys[:-1]).any():  # vectors may repeat if the bound is 1
        return None
    leaders = np.arange(size)
    moves, images = [], []
    for move in dict.fromkeys([*_stated(form, 0, d), *_usual(d)]):
        image = index.images(np.array(move))
        if image is not None and (leaders[image] != leaders).any():
            moves.append(move)
            images.append(image)
            leaders = _leaders(leaders, images)
    if not moves:
        return None
    seeds, sizes = np.unique(leaders, return_counts=True)
    order = np.argsort(sizes, kind="stable")  # each seed is tested against the earlier orbits
    pairs = int(np.cumsum(sizes[order]).sum())
    rounds = _rounds(seeds, images, size)
    hashed = size * len(moves) * (rounds + 2)
    check = Check((pairs + 10 * hashed) * (d + 5), nanoseconds, entries=len(seeds) * d)
    data = check.integers("moves", moves), check.integers("seeds", vectors[seeds[order]])
    return check.proves(statement, "Orbits.sound", rounds, *data)


class _Index:
    """Finds vectors by a hash. A collision can only lose a symmetry."""

    def __init__(self, vectors: Array) -> None:
        self.vectors = vectors
        self.weights = np.random.default_rng(0).integers(1 << 62, size=vectors.shape[1])
        keys = vectors @ self.weights
        self.order = np.argsort(keys)
        self.keys = keys[self.order]

    def images(self, move: Array) -> Array | None:
        """The index of the image of each vector, or None if the move does not keep the set."""
        for rows in (self.vectors[:: len(self.keys) // _SAMPLE], self.vectors):
            charge(50_000 + 200 * len(rows) + 15 * rows.size, _WHAT)
            moved = rows[:, np.abs(move) - 1] * np.sign(move)
            found = self.order[np.searchsorted(self.keys, moved @ self.weights) % len(self.keys)]
            if (self.vectors[found] != moved).any():
                return None
        return found


def _stated(form: Form, start: int, d: int) -> Iterator[tuple[int, ...]]:
    """The maps and the sign codes that the form names, for its coordinates from `start` on."""
    charge(2000, _WHAT)
    if isinstance(form, Union):
        for part in form.terms:
            yield from _stated(part, start, d)
    elif isinstance(form, Product) and form.size():
        for factor, power in form.factors:
            for _ in range(power if (width := base.filled_shape(factor).width) else 0):
                yield from _stated(factor, start, d)
                start += width
    elif isinstance(form, Signs):
        for word in code_cosets(form.code)[0] if form.code and form.size() else ():
            yield _flips(word << start, d)
        yield from _stated(form.source, start, d)
    elif isinstance(form, Orbit):
        for each in form.maps:
            if isinstance(each, Perm) and start + len(each.images) <= d:
                move = list(range(1, d + 1))
                for i, image in enumerate(each.images):
                    move[start + image] = (start + i + 1) * (-1 if i in each.negate else 1)
                yield tuple(move)


def _usual(d: int) -> Iterator[tuple[int, ...]]:
    """Changes of one sign, of two and of all, a rotation of the coordinates, and swaps."""
    charge(500 * d * d, _WHAT)
    yield from (_flips(1 << i, d) for i in range(d))
    yield from (_flips(3 << i, d) for i in range(d - 1))
    yield _flips(-1, d)
    yield (*range(2, d + 1), 1)
    yield from ((*range(1, i), i + 1, i, *range(i + 2, d + 1)) for i in range(1, d))


def _flips(word: int, d: int) -> tuple[int, ...]:
    return tuple(-(i + 1) if word >> i & 1 else i + 1 for i in range(d))


def _leaders(leaders: Array, images: list[Array]) -> Array:
    """For each vector, the first of its orbit."""
    while True:
        charge(20 * len(leaders) * len(images), _WHAT)
        before = leaders
        for image in images:
            leaders = np.minimum(leaders, leaders[image])
        leaders = leaders[leaders]
        if (leaders == before).all():
            return leaders


def _rounds(seeds: Array, images: list[Array], size: int) -> int:
    """How often Lean must apply each move in turn to reach every vector from the seeds."""
    reached, rounds = np.zeros(size, bool), 0
    reached[seeds] = True
    while not reached.all():
        charge(10 * size * len(images), _WHAT)
        for image in images:
            reached[image[reached]] = True
        rounds += 1
    return rounds
