"""`span(rows, over=F)`: every linear combination of some rows, over a field or over Z_m."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cache, cached_property
from math import gcd

import numpy as np

from certlang.algebra import linear
from certlang.algebra.fields import Field, field
from certlang.algebra.modular import Residues
from certlang.expanders import base, layout
from certlang.expanders.base import Expander, Shape
from certlang.expanders.operands import as_integer
from certlang.expanders.sets.product import exact_product
from certlang.runtime.budget import charge
from certlang.runtime.costs import divide_steps, gcd_steps
from certlang.runtime.errors import Malformed
from certlang.values.form import Form
from certlang.values.points import Points, point_rows, require_characteristic
from certlang.values.text import show
from certlang.values.types import Array, Value, kind_of

_FEW_WORDS = 27
_factors = cache(layout.all_words)


class Span(Expander):
    """`rows` holds element numbers, or residues if `field` is None. They may be dependent."""

    kind = "a span"
    exact_bounds = True

    def __init__(self, rows: Array, over: Field | int) -> None:
        self._rows = rows
        self.over = over
        self.field = over if isinstance(over, Field) else None
        self.ring: Field | Residues = over if isinstance(over, Field) else Residues(over)
        self.modulus = self.ring.order
        self.width = rows.shape[1]

    @property
    def rows(self) -> Array:
        return self._rows

    @cached_property
    def echelon(self) -> linear.Echelon:
        layout.charge_rows(3 * len(self.rows), self.width, "reducing a matrix")
        return linear.echelon(self.rows, self.over)

    @cached_property
    def few_words(self) -> Array | None:
        """Each combination of a few rows modulo m, zero first: quicker than reducing them."""
        rows, modulus = self.rows, self.modulus
        if len(rows) > 4 or not 1 < modulus <= 27 or modulus ** len(rows) > _FEW_WORDS:
            return None
        if self.field and self.field.degree > 1:
            return None
        layout.charge_rows(modulus ** len(rows), self.width, "listing a span", 10)
        return _factors(modulus, len(rows)) @ rows % modulus

    @property
    def basis(self) -> Array:
        return self.echelon.rows

    @cached_property
    def orders(self) -> list[int]:
        """Each word is, in one way, a sum of c[i] * basis[i] with c[i] below orders[i]."""
        return self.echelon.orders

    @property
    def _fields(self) -> tuple[Field | None, ...]:
        return (self.field,) * self.width

    def column_ranges(self) -> list[tuple[Value, Value]]:
        charge(200 * self.width + 60 * self.rows.size, "measuring a span")
        m, columns = self.modulus, self.rows.T.tolist()
        if m >> 64 and not self.field:
            charge(self.rows.size * gcd_steps(m.bit_length(), m.bit_length()), "measuring a span")
        if self.field:
            return [(0, m - 1 if any(column) else 0) for column in columns]
        return [(0, m - gcd(m, *column)) for column in columns]

    def definition(self) -> Hashable | None:
        return layout.contents(self.rows, self.over)

    def measure(self) -> Shape:
        charge(self.rows.size, "measuring a span")
        if self.field and np.count_nonzero(self.rows):
            return base.field_shape(self.width, self.field)
        high = max((high for _, high in self.column_ranges()), default=0)
        return Shape(self.width, 0, high, True, frozenset([self.field]))

    def count(self) -> int:
        if (words := self.few_words) is not None:  # each word comes as often as 0 does
            return len(words) // words.tolist().count([0] * self.width)
        return exact_product([(order, 1) for order in self.orders], "counting a span")

    def some_member(self) -> tuple[Value, ...]:
        return (0,) * self.width

    def expand(self) -> Points:
        return self.list_pieces("listing a span")

    def pieces(self) -> Iterator[Points]:
        for factors in layout.counting_rows(self.orders, layout.block_rows(self.width)):
            yield Points(layout.exact(self.ring.matmul(factors, self.basis)), self._fields)

    def holds(self, points: Points) -> Array:
        inside, numbers = layout.as_numbers(points, self._fields, self.modulus)
        inside[inside] = self.echelon.contains(numbers)
        return inside

    def overlap(self, other: Form) -> int | None:
        if not isinstance(other, Span):
            return None
        if (other.over, other.width) != (self.over, self.width):  # hypothesis
            return None
        both = Span(np.concatenate([self.basis, other.basis]), self.over)
        return self.size() * other.size() // both.size()

    def additive_rows(self) -> Array:
        """Rows of which every word is a sum: the basis, times a basis of the field over GF(p)."""
        if self.field is None or self.field.degree == 1:
            return self.basis
        scalars = [self.field.characteristic**i for i in range(self.field.degree)]
        return np.concatenate([self.field.multiply(self.basis, scalar) for scalar in scalars])

    def over_prime(self, prime: int, rewrite: base.Rewrite) -> Form | None:
        if self.field is None or self.field.degree == 1:
            return None
        require_characteristic(self.field, prime)
        rows = self.field.coefficients(self.additive_rows())
        return Span(rows.reshape(len(rows), self.width * self.field.degree), field(prime))


def span(rows: Value, over: Value = None) -> Span:
    array, fields = point_rows(rows, matrix=True)
    if not len(array):
        hint = "for the zero word alone, give a row of zeros"
        raise Malformed("bad-argument", "`span` needs at least one row", hint)
    if array.dtype == object or any(fields):
        entries = np.empty(array.shape, object)
        entries[...] = Points(array, fields).vectors(array)
        found = [entry.field for entry in entries.flat if hasattr(entry, "field")]
        over = max(found, key=lambda each: each.order) if found and over is None else over
        array = entries
    if over is None:
        hint = "write over=GF(q) for a field, or over=m for the integers modulo m"
        raise Malformed("bad-argument", "`span` of integers needs `over`", hint)
    if not isinstance(over, Field):
        over = as_integer(over, "`over`, if it is not a field,", 1)
    return Span(_numbers(array, over), over)


def _numbers(array: Array, over: Field | int) -> Array:
    """The element number, or the residue, that each entry stands for."""
    ring = over if isinstance(over, Field) else Residues(over)
    is_residue = not isinstance(over, Field) or over.degree == 1
    layout.charge_rows(len(array), array.shape[1], "reading the rows of a span", 10)
    if array.dtype != object and ring.dtype is not object:
        if is_residue:
            return array % ring.order
        if ((array >= 0) & (array < ring.order)).all():
            return array
    charge(500 * array.size, "reading the rows of a span")

    def number(entry: Value) -> int:
        if isinstance(over, Field):
            return over.number_of(entry)
        if isinstance(entry, int):
            charge(
                divide_steps(entry.bit_length(), over.bit_length()), "reading the rows of a span"
            )
            return entry % over
        if hasattr(entry, "field") and (entry.field.order, entry.field.degree) == (over, 1):
            return entry.number
        message = f"a span modulo {show(over)} needs integers, but a row holds {kind_of(entry)}"
        raise Malformed("wrong-type", message, "for a span over a field, write over=GF(q)")

    return layout.each_entry(number, array).astype(ring.dtype)
