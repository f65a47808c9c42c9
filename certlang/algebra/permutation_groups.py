"""The group that permutations generate. Its order and its members are known without listing it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod

import numpy as np

from certlang.algebra.groups import Group
from certlang.algebra.maps import Perm
from certlang.runtime.budget import charge, hold
from certlang.values.text import show
from certlang.values.types import Array, Value

_WHAT = "generating a group"


@dataclass
class _Level:
    """A subgroup that fixes the points of all earlier levels, and its orbit of one more point."""

    point: int
    generators: list[Array] = field(default_factory=list)
    undo: dict[int, Array] = field(default_factory=dict)  # takes a point of the orbit back


class PermutationGroup(Group):
    """Held as a chain of stabilisers, by Knuth's form (1991) of the method of Schreier and Sims.

    An element is an array of images. If there are signs, 2i and 2i + 1 stand for +i and -i.
    """

    def __init__(self, generators: Sequence[Perm]) -> None:
        self.generators = tuple(generators)
        self._length = max((len(g.images) for g in generators), default=0)
        self._signed = any(g.negate for g in generators)
        self._degree = self._length * (1 + self._signed)
        self._steps = 1200 + 3 * self._degree
        self._levels: list[_Level] = []
        for generator in generators:
            self._generate(self._array(generator))
        self.order = prod(len(level.undo) for level in self._levels)

    def _array(self, perm: Perm) -> Array:
        charge(3000 + 60 * self._degree, _WHAT)
        images = np.array(perm.padded(self._length), np.intp)
        if not self._signed:
            return images
        images *= 2
        images[list(perm.negate)] += 1
        return np.stack((images, images ^ 1), axis=1).ravel()

    def _sift(self, element: Array, depth: int) -> bool:
        """Whether the element lies in the subgroup at this depth."""
        for level in self._levels[depth:]:
            charge(self._steps, _WHAT)
            if (undo := level.undo.get(element.item(level.point))) is None:
                return False
            element = undo[element]
        return bool((element == np.arange(self._degree)).all())

    def _generate(self, generator: Array) -> None:
        # A task is a depth and a product of two arrays: a new generator, or a step in the orbit.
        identity = np.arange(self._degree)
        tasks = [(0, generator, identity, True)]
        while tasks:
            charge(4 * self._steps, _WHAT)
            depth, outer, inner, is_generator = tasks.pop()
            element = outer[inner]
            if not is_generator:
                level = self._levels[depth]
                if (image := element.item(level.point)) in level.undo:
                    tasks.append((depth + 1, level.undo[image], element, True))
                else:
                    hold(200 + 16 * self._degree, _WHAT)
                    level.undo[image] = np.argsort(element)
                    tasks += [(depth, other, element, False) for other in level.generators]
            elif not self._sift(element, depth):
                if depth == len(self._levels):
                    point = int(np.argmax(element != identity))
                    self._levels.append(_Level(point, undo={point: identity}))
                level = self._levels[depth]
                level.generators.append(element)
                charge(10 * self._steps * len(level.undo), _WHAT)
                tasks += [(depth, element, np.argsort(u), False) for u in level.undo.values()]

    @cached_property
    def _rows(self) -> Array:
        """All elements, in lexicographic order."""
        dtype = np.min_scalar_type(self._degree).newbyteorder(">")  # so that bytes sort alike
        charge(self.order * (300 + 10 * self._degree), "listing a group")
        hold(3 * self.order * self._degree * dtype.itemsize, "listing a group")
        rows = np.arange(self._degree, dtype=dtype)[None]
        for level in self._levels:
            undone = [undo.astype(dtype)[rows] for undo in level.undo.values()]
            rows = np.concatenate(undone, dtype=dtype)
        return rows[np.argsort(_keys(rows))] if self._degree else rows

    def _positions(self, rows: Array) -> Array:
        if not self._degree:
            return np.zeros(len(rows), np.int64)
        charge(3000 + len(rows) * (300 + 4 * self._degree), _WHAT)
        return np.searchsorted(_keys(self._rows), _keys(rows.astype(self._rows.dtype, order="C")))

    def __contains__(self, value: Value) -> bool:
        if not isinstance(value, Perm) or len(value.images) > self._length:
            return False
        return (self._signed or not value.negate) and self._sift(self._array(value), 0)

    def find(self, value: Value) -> int | None:
        return int(self._positions(self._array(value)[None])[0]) if value in self else None

    @property
    def identity(self) -> Perm:
        return Perm(())

    def element(self, index: int) -> Perm:
        row = self._rows[index]
        if not self._signed:
            return Perm(row.tolist())
        return Perm((row[::2] >> 1).tolist(), np.flatnonzero(row[::2] & 1).tolist())

    def multiply(self, left: Value, right: Value) -> Perm:
        return left * right

    def inverse(self, value: Value) -> Perm:
        return value.inverse()

    def _right_table(self, value: Value) -> Array:
        return self._positions(self._rows[:, self._array(value)])

    def __repr__(self) -> str:
        return f"group({', '.join(map(show, self.generators))})"


def _keys(rows: Array) -> Array:
    """Each row as one string of bytes."""
    return rows.view(f"S{rows.shape[1] * rows.itemsize}")[:, 0]
