"""Forms as a problem over F_p reads them: an element of GF(p^k) counts as its k coefficients."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.algebra.modular import from_digits
from certlang.expanders import base, layout
from certlang.expanders.base import Expander, Shape
from certlang.runtime.budget import charge
from certlang.values.form import Form
from certlang.values.points import Points, require_characteristic
from certlang.values.types import Array


def over_prime(form: Form, prime: int) -> Form:
    """The same points over the integers modulo `prime`, with the structure kept.

    Shared parts stay shared, and empty ones are dropped. An element of a field of another
    characteristic is malformed. Forms over GF(p) itself are left as they are.
    """
    key = f"_over_{prime}" if prime < 1 << 64 else f"_over_{prime:x}"

    def rewrite(part: Form) -> Form:
        known = vars(part)
        if key not in known:
            charge(2000, "reading the answer")
            base.from_the_leaves(part, rewrite, lambda each: key in vars(each))
            known[key] = _rewritten(part, prime, rewrite)
            known[key].name = known[key].name or part.name
        return known[key]

    return rewrite(form)


def _rewritten(form: Form, prime: int, rewrite: base.Rewrite) -> Form:
    if not isinstance(form, Expander):
        return form.points().over_prime(prime)
    rewritten = form.over_prime(prime, rewrite)
    if rewritten is not None:
        return rewritten
    outline = base.shape(form)
    if outline is None:
        return layout.no_points()
    if outline.integral and (only := outline.field) and (only.order, only.degree) == (prime, 1):
        return form
    fields = sorted(filter(None, outline.fields), key=lambda field: field.order)
    for field in fields if outline.width else ():
        require_characteristic(field, prime)
    if all(field.degree == 1 for field in fields) and outline.integral:
        return form
    if outline.field is None:
        return form.points().over_prime(prime) if fields else form
    return Coefficients(form, prime)


class Coefficients(Expander):
    """A form whose coordinates all lie in one field GF(p^k), each written as k integers."""

    def __init__(self, inner: Form, prime: int) -> None:
        self.inner = inner
        self.prime = prime
        self.kind = inner.kind
        self.made_of([inner])
        self._outline = base.filled_shape(inner)
        self._degree = self._outline.field.degree if self._outline.field else 1

    def measure(self) -> Shape:
        return Shape(self._outline.width * self._degree, 0, self.prime - 1)

    def count(self) -> int:
        return self.inner.size()

    def estimate(self) -> int:
        return self.inner.bound()

    def expand(self) -> Points:
        return self.inner.points().over_prime(self.prime)

    def pieces(self) -> Iterator[Points]:
        return (piece.over_prime(self.prime) for piece in base.pieces(self.inner))

    def holds(self, points: Points) -> Array:
        inside, digits = layout.as_numbers(points, (None,) * points.width, self.prime)
        width = self._outline.width
        numbers = from_digits(digits.reshape(len(digits), width, self._degree), self.prime)
        inside[inside] = base.holds(self.inner, Points(numbers, (self._outline.field,) * width))
        return inside

    def some_member(self) -> tuple[int, ...]:
        member = np.array([base.some_member(self.inner)], object)
        field = self._outline.field
        return tuple((field.coefficients(member) if field else member).ravel().tolist())
