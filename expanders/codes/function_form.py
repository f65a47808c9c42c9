"""What paraboloids and quadrics share: a function on all the points of a space over a field."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property

import numpy as np

from certlang.algebra.fields import Field
from certlang.algebra.polynomials import Polynomial, trace
from certlang.expanders import base, layout
from certlang.expanders.base import Expander
from certlang.expanders.operands import as_field
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.points import Points
from certlang.values.text import show
from certlang.values.types import Array, Value, kind_of

_STEPS_PER_CALL = 2000


class FunctionForm(Expander):
    def __init__(self, function: Callable[..., Value], over: Value) -> None:
        self.field: Field = as_field(over, f"`over` of {self.kind}")
        self.function = function
        self.arity = _arity(function, self.kind)

    @cached_property
    def polynomials(self) -> tuple[Polynomial, ...] | None:
        """The function's values as polynomials, of any degree; None if it cannot be traced."""
        traced = trace(self.function, self.arity, self.field)
        return None if traced is None else tuple(traced)

    def definition(self) -> Hashable | None:
        traced = self.polynomials
        if traced is None:
            return None
        return self.field, self.arity, *(frozenset(each.terms.items()) for each in traced)

    def possible_fields(self) -> frozenset[Field | None]:
        return frozenset([self.field])

    @property
    def space_size(self) -> int:
        """The number of points at which the function is defined, as far as bounds count."""
        return base.bounded_power(self.field.order, self.arity)

    def charge_space(self, what: str) -> None:
        """Refuse at once a space that is too large to run through."""
        if self.polynomials is None:  # a fault in the function is the more useful news
            self.function(*[self.field.element(0)] * self.arity)
        each = _STEPS_PER_CALL if self.polynomials is None else 20 * self.arity
        charge(each * self.space_size, what)

    def space(self) -> Iterator[Array]:
        return layout.counting_rows([self.field.order] * self.arity, layout.block_rows(self.arity))

    def over_field(self, rows: Array) -> Points:
        return Points(layout.exact(rows), (self.field,) * rows.shape[1])

    def call_on(self, rows: Array) -> Iterator[tuple[Value, Value]]:
        """Each row as a vector, and the function's value there."""
        for row in rows.tolist():
            charge(300 * (1 + self.arity), "calling a function")
            point = tuple(map(self.field.element, row))
            yield point, self.function(*point)

    def evaluate(self, polynomials: tuple[Polynomial, ...], rows: Array) -> Array:
        """A column of values for each polynomial."""
        field = self.field
        layout.charge_rows(len(rows), len(polynomials), "evaluating a polynomial")
        values = np.zeros((len(rows), len(polynomials)), field.dtype)
        for index, polynomial in enumerate(polynomials):
            for exponents, coefficient in polynomial.terms.items():
                term: Value = coefficient
                for column, exponent in zip(rows.T, exponents, strict=True):
                    for _ in range(exponent if exponent <= 2 else 0):
                        term = field.multiply(term, column)
                    if exponent > 2:
                        term = field.multiply(term, field.power(column, exponent))
                values[:, index] = field.add(values[:, index], term)
        return values


def _arity(function: Value, kind: str) -> int:
    if not callable(function):
        message = f"{kind} needs a function, but {show(function)} is {kind_of(function)}"
        raise Malformed("wrong-type", message)
    count = getattr(function, "arity", None)
    if count is None:
        parameters = inspect.signature(function).parameters.values()
        count = sum(p.kind <= p.POSITIONAL_OR_KEYWORD and p.default is p.empty for p in parameters)
    if not count:
        raise Malformed(
            "bad-argument",
            f"the function of {kind} needs a parameter for each coordinate",
            "name them, as in `lambda x, y: x^2 + y^2`",
        )
    return count
