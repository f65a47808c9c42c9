"""Maps whose structure a rule can read: signed permutations and affine maps."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from certlang.algebra.exact import dot, multiply_add
from certlang.algebra.fields import Element, Field
from certlang.algebra.modular import charge_entries, integer_matmul, widened
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.points import Points, flatten
from certlang.values.text import counted, show
from certlang.values.types import Array, Set, Value, Vec, is_set, kind_of, members

_WHAT = "applying a map"


class Perm:
    """Negates the coordinates in `negate`, and then moves coordinate i to place `images[i]`.

    Every integer past the end of `images` is fixed. Trailing fixed points are dropped,
    so that equal maps have equal fields.
    """

    __slots__ = ("_hash", "images", "negate")
    kind = "a permutation"

    def __init__(self, images: Sequence[int], negate: Iterable[int] = ()) -> None:
        """The caller knows that `images` is a permutation, and that `negate` lies within it."""
        charge(1000 + 40 * len(images), "making a permutation")
        self.negate = frozenset(negate)
        length = len(images)
        while length and images[length - 1] == length - 1 and length - 1 not in self.negate:
            length -= 1
        self.images = tuple(images[:length])
        self._hash = hash((self.images, self.negate))

    def padded(self, length: int) -> tuple[int, ...]:
        """The images of 0..length-1, where that covers all that is moved."""
        return self.images + tuple(range(len(self.images), length))

    def image(self, index: int) -> int:
        return self.images[index] if 0 <= index < len(self.images) else index

    def __call__(self, value: Value) -> Value:
        charge(200, _WHAT)
        if isinstance(value, int):
            return self.image(value)
        if isinstance(value, Element):
            return value.field(self.image(value.number))
        if is_set(value):
            moved = [self(member) for member in members(value)]
            hold(200 + 64 * len(moved), _WHAT)
            return Set(moved)
        if isinstance(value, Fraction) or callable(value):
            raise Malformed(
                "wrong-type",
                f"a permutation moves an integer, a set or a point, not {kind_of(value)}",
                "to compose two permutations, write p * q",
            )
        point = flatten(value)
        self._require_length(len(point), value)
        charge(500 + 40 * len(point), _WHAT)
        hold(64 + 8 * len(point), _WHAT)
        for index in self.negate:
            point[index] = multiply_add(-1, point[index], 0)
        for image, coordinate in zip(self.images, point.copy(), strict=False):
            point[image] = coordinate
        return Vec(point)

    def _require_length(self, length: int, point: Value) -> None:
        if length < len(self.images):
            raise Malformed(
                "wrong-length",
                f"the permutation moves coordinate {len(self.images) - 1}, "
                f"but the point {show(point)} has {counted(length, 'coordinate')}",
                "a permutation moves the coordinates of a vector, counted from 0; "
                "to move the entries of a block, make it a set, as in set(w)",
            )

    def map_rows(self, rows: Array, fields: Sequence[Field | None]) -> Points:
        """The image of each row, in order. `fields` has the field of each column, if any."""
        width = rows.shape[1]
        if not len(rows):
            return Points(rows, tuple(fields))
        self._require_length(width, Vec(rows[0].tolist()))
        charge_entries(rows.size, 0)
        sources = np.argsort(self.padded(width))
        moved = rows[:, sources]
        if self.negate and moved.dtype != object:
            moved = widened(moved, max(-int(moved.min()), 0) + 1)
        for index in self.negate:
            over, column = fields[index], moved[:, self.images[index]]
            column[:] = -column if over is None else over.negative(column)
        return Points(moved, tuple(fields[index] for index in sources))

    def __mul__(self, other: Any) -> Perm:
        """`(p * q)(x)` is `p(q(x))`."""
        if not isinstance(other, Perm):
            return NotImplemented
        length = max(len(self.images), len(other.images))
        charge(100 * length, _WHAT)
        outer, inner = self.padded(length), other.padded(length)
        negated = {i for i, image in enumerate(inner) if image in self.negate} ^ other.negate
        return Perm([outer[image] for image in inner], negated)

    def inverse(self) -> Perm:
        charge(100 * len(self.images), _WHAT)
        sources = sorted(range(len(self.images)), key=self.images.__getitem__)
        return Perm(sources, [self.images[index] for index in self.negate])

    def __pow__(self, exponent: Any) -> Perm:
        if not isinstance(exponent, int):
            return NotImplemented
        charge(exponent.bit_length() * 1000, _WHAT)
        base, result = self.inverse() if exponent < 0 else self, Perm(())
        for bit in bin(abs(exponent))[2:]:
            result = result * result * base if bit == "1" else result * result
        return result

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Perm):
            return NotImplemented
        charge(10 * len(self.images), "comparing permutations")
        return self.images == other.images and self.negate == other.negate

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        charge(100 * len(self.images), "printing a permutation")
        negated = f", negate={sorted(self.negate)}" if self.negate else ""
        return f"perm({list(self.images)}{negated})"


class Affine:
    """`x @ matrix + shift`. With a `field`, the two arrays hold its element numbers."""

    kind = "an affine map"

    def __init__(self, matrix: Array, shift: Array, field: Field | None) -> None:
        self.matrix = matrix
        self.shift = shift
        self.field = field

    def _require_length(self, length: int, point: Value) -> None:
        if length != len(self.matrix):
            raise Malformed(
                "wrong-length",
                f"the affine map takes {counted(len(self.matrix), 'coordinate')}, "
                f"but {show(point)} has {length}",
                "the map is x @ M + t, so M has a row for each coordinate of x",
            )

    def __call__(self, value: Value) -> Vec:
        point = flatten(value)
        self._require_length(len(point), value)
        hold(64 + 56 * len(self.shift), _WHAT)
        if self.field is None:
            pairs = zip(self.matrix.T.tolist(), self.shift.tolist(), strict=True)
            try:
                return Vec([dot(point, column, shift) for column, shift in pairs])
            except TypeError:
                message = f"the affine map has irrational entries, and cannot act on {show(value)}"
                raise Malformed("wrong-type", message) from None
        numbers = np.array([number_beside(self.field, x) for x in point], self.field.dtype)
        return Vec(map(self.field.element, self._over_field(self.field, numbers).tolist()))

    def _over_field(self, over: Field, rows: Array) -> Array:
        return over.add(over.matmul(rows, self.matrix), self.shift)

    def map_rows(self, rows: Array, fields: Sequence[Field | None]) -> Points | None:
        """The image of each row, in order; None if the rows must be mapped one by one."""
        if not len(rows):
            return Points(rows, tuple(fields))
        self._require_length(rows.shape[1], Vec(rows[0].tolist()))
        involved = {over for over in (self.field, *fields) if over is not None}
        if len(involved) > 1 or object in (rows.dtype, self.matrix.dtype, self.shift.dtype):
            return None
        if not involved:
            bound = _magnitude(rows) * _magnitude(self.matrix) + _magnitude(self.shift)
            product = integer_matmul(rows, self.matrix, 2 * bound)
            return Points(arrays.narrowed(product + self.shift))
        (over,) = involved
        if over.dtype is object:
            return None
        prime, same = over.characteristic, self
        if self.field is None:
            same = Affine(self.matrix % prime, self.shift % prime, over)
        if None in fields:
            rows = np.where([column is None for column in fields], widened(rows, 0) % prime, rows)
        return Points(same._over_field(over, rows), (over,) * len(self.shift))

    def __repr__(self) -> str:
        charge(100_000, "printing a map")
        matrix, shift = show(self.matrix), show(self.shift)
        if self.field is None:
            return f"affine({matrix}, {shift})"
        return f"affine({self.field}({matrix}), {self.field}({shift}))"


def _magnitude(array: Array) -> int:
    return max(-int(array.min(initial=0)), int(array.max(initial=1)))


def number_beside(over: Field, value: Value) -> int:
    """The element number that a value stands for in arithmetic: an integer is 1 + ... + 1."""
    charge(300, _WHAT)
    number = over.element(0).operand(value)
    if number is None:
        raise Malformed("wrong-type", f"expected an element of {over}, but found {kind_of(value)}")
    return number
