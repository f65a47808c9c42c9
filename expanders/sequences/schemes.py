"""Lists of multiplication triples (U, V, W), and their Kronecker products."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import isqrt, prod
from typing import TYPE_CHECKING

import numpy as np

from certlang.runtime.budget import charge, hold
from certlang.runtime.costs import bits, fraction_steps, power_steps
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.form import Form, Kind
from certlang.values.points import Points, as_points, point_rows
from certlang.values.text import counted, show
from certlang.values.types import (
    STEPS_PER_MEMBER,
    Array,
    Value,
    Vec,
    is_set,
    kind_of,
    members,
    plain_array,
    rational,
)

if TYPE_CHECKING:
    from certlang.algebra.fields import Field

Shape = tuple[int, int, int]
_NAMES = "UVW"
_READING = "reading the triples"
_LISTING = "listing a product of schemes"


def matrix_shapes(shape: Shape) -> list[tuple[int, int]]:
    n, m, p = shape
    return [(n, m), (m, p), (n, p)]


class Scheme(Form):
    """`parts` holds all the U, all the V and all the W, as exact arrays of matrices.

    With a `field`, the entries are element numbers.
    """

    kind = "a list of triples"
    member_kind = Kind.TABLES

    def __init__(self, parts: Sequence[Array], field: Field | None = None) -> None:
        self.parts = tuple(parts)
        self.field = field
        self.shape: Shape = (*parts[0].shape[1:], parts[1].shape[2])

    def size(self) -> int:
        return len(self.parts[0])

    def listed(self) -> Scheme:
        return self

    def spelled(self) -> tuple[Array, ...]:
        """The parts. If any entry is complex, each is a pair along a last axis."""
        if all(part.dtype != object for part in self.parts):
            return self.parts
        from certlang.algebra.gaussian import as_pairs, is_complex

        return tuple(map(as_pairs, self.parts)) if any(map(is_complex, self.parts)) else self.parts

    def expand(self) -> Points:
        return as_points(list(self))

    def __iter__(self) -> Iterator[Value]:
        for triple in zip(*self.spelled(), strict=True):
            entries = sum(matrix.size for matrix in triple)
            charge(30 * STEPS_PER_MEMBER + 30 * entries, "listing triples")
            yield tuple(map(_nested, triple))


def _nested(matrix: Array) -> Vec:
    return Vec(map(Vec, matrix.tolist()) if matrix.ndim == 2 else map(_nested, matrix))


class SchemeProduct(Form):
    """A triple for each choice of one from each factor: the Kronecker products of the matrices."""

    kind = "a Kronecker product of schemes"
    member_kind = Kind.TABLES

    def __init__(self, factors: Sequence[Scheme]) -> None:
        self.factors = tuple(factors)
        self.powers = Counter(factors)
        n, m, p = (self._product(f.shape[axis] for f in self.powers) for axis in range(3))
        self.shape: Shape = n, m, p

    def _product(self, numbers: Iterable[int]) -> int:
        pairs = list(zip(numbers, self.powers.values(), strict=True))
        length = sum(number.bit_length() * power for number, power in pairs)
        charge(power_steps(length) + len(pairs) * (200 + length // 30), _READING)
        return prod(number**power for number, power in pairs)

    def size(self) -> int:
        return self._product(factor.size() for factor in self.powers)

    @cached_property
    def _listed(self) -> Scheme:
        entries = self.size() * sum(map(prod, matrix_shapes(self.shape)))
        charge(4 * entries + 50_000 * len(self.factors), _LISTING)
        hold(8 * entries, _LISTING)
        field = self.factors[0].field
        multiply = _multiply_exactly if field is None else field.multiply
        parts = self.factors[0].parts
        for factor in self.factors[1:]:
            parts = tuple(map(_kronecker, parts, factor.parts, [multiply] * 3))
        return Scheme(parts, field)

    def listed(self) -> Scheme:
        return self._listed

    def expand(self) -> Points:
        return self._listed.expand()

    def __iter__(self) -> Iterator[Value]:
        return iter(self._listed)


def _kronecker(left: Array, right: Array, multiply: Callable[[Array, Array], Array]) -> Array:
    entries = multiply(left[:, None, :, None, :, None], right[:, None, :, None, :])
    return entries.reshape(np.multiply(left.shape, right.shape))


def _multiply_exactly(left: Array, right: Array) -> Array:
    if object not in (left.dtype, right.dtype) and largest(left) * largest(right) < 1 << 63:
        return left * right
    charge(STEPS_PER_MEMBER * (left.size + right.size), _LISTING)
    lengths = [
        max((bits(x) if isinstance(x, (int, Fraction)) else 64 for x in side.flat), default=0)
        for side in (left.astype(object), right.astype(object))
    ]
    charge(left.size * right.size * 2 * fraction_steps(*lengths), _LISTING)
    hold(left.size * right.size * (100 + sum(lengths) // 7), _LISTING)
    try:
        product = left.astype(object) * right.astype(object)
    except TypeError:
        raise Malformed("wrong-type", "the factors' entries cannot be multiplied") from None
    return arrays.narrowed(np.frompyfunc(_simplest, 1, 1)(product))


def _simplest(entry: Value) -> Value:
    return rational(entry) if isinstance(entry, Fraction) else entry


def largest(integers: Array) -> int:
    """The greatest size of an entry."""
    return max(int(integers.max(initial=0)), -int(integers.min(initial=0)))


def read_scheme(value: Value, shape: Shape | None = None) -> Scheme:
    """Triples for this shape of product, or for the shape that their lengths imply."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        array: Array | None = arrays.exact_array(value)
    else:
        array = arrays.integer_array(value)
    if array is not None and array.ndim == 3 and array.shape[1] == 3 and array.size:
        triples: Sequence[Value] = ()
        flat = [array[:, part] for part in range(3)]
    else:
        triples = [read_triple(triple) for triple in members(value, "a list of triples (U, V, W)")]
        if not triples:
            raise Malformed("empty", "a scheme needs at least one triple (U, V, W)")
        flat = [_entries([triple[part] for triple in triples]) for part in range(3)]
    lengths = [entries.shape[1] for entries in flat]
    shapes = matrix_shapes(shape or implied_shape(*lengths))
    for part, (rows, columns) in enumerate(shapes):
        if lengths[part] != rows * columns:
            found = counted(lengths[part], "entry", "entries")
            message = f"{_NAMES[part]} has {found}, but should be {show(rows)} by {show(columns)}"
            raise Malformed("wrong-shape", message)
        for index, triple in enumerate(triples):
            _require_shape(triple[part], rows, columns, f"{_NAMES[part]} of triple {index}")
    scheme = Scheme([flat[part].reshape(-1, *shapes[part]) for part in range(3)])
    scheme.name = getattr(value, "name", None)
    return scheme


def read_triple(value: Value) -> Sequence[Value]:
    charge(10 * STEPS_PER_MEMBER, _READING)
    if is_set(value):
        raise Malformed("wrong-type", f"expected a triple (U, V, W), but found {kind_of(value)}")
    triple = members(value, "a triple (U, V, W)")
    if len(triple) != 3:
        message = f"expected a triple (U, V, W), but {show(value)} has {len(triple)} members"
        raise Malformed("wrong-shape", message)
    return [plain_array(part).tolist() if isinstance(part, np.ndarray) else part for part in triple]


def _entries(matrices: list[Value]) -> Array:
    """A row of exact numbers for each matrix."""
    try:
        rows, fields = point_rows(matrices, matrix=True)
    except Malformed as fault:
        if fault.code != "mixed-lengths":
            raise
        message = "the triples do not all have one shape"
        raise Malformed("wrong-shape", message, fault.message.replace("the point ", "")) from None
    if any(fields):
        return np.array(Points(rows, fields).vectors(rows), dtype=object)
    return rows


def implied_shape(nm: int, mp: int, np_: int) -> Shape:
    n = isqrt(nm * np_ // max(mp, 1))
    if not (n and mp) or nm % n or np_ % n or (nm // n) * (np_ // n) != mp:
        raise Malformed(
            "wrong-shape",
            f"no product has matrices of {nm}, {mp} and {np_} entries",
            "U is n by m, V is m by p, and W is n by p",
        )
    return n, nm // n, np_ // n


def _require_shape(matrix: Value, rows: int, columns: int, name: str) -> None:
    """A flat matrix passes, since its length is right."""
    nested = (list, tuple, str, range)
    if not isinstance(matrix, (list, tuple)) or not isinstance(matrix[0], nested):
        return
    if len(matrix) != rows or any(not isinstance(r, nested) or len(r) != columns for r in matrix):
        hint = "U is n by m and V is m by p; W is n by p like the product, and is not transposed"
        raise Malformed("wrong-shape", f"{name} should be {rows} by {columns}", hint)
