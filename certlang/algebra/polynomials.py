"""Finds the polynomial that a function computes over a field, by calling it on unknowns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from certlang.algebra.fields import Element, Field
from certlang.algebra.unknowns import TraceEnded, Unknown
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.types import Value

Exponents = tuple[int, ...]

_WHAT = "tracing a function"
_MOST_PRODUCTS = 1 << 18  # of terms, in one multiplication


def trace(function: Callable[..., Value], count: int, over: Field) -> list[Polynomial] | None:
    """The polynomial for each entry of the result of a function of `count` arguments.

    None if the function does more than arithmetic with its arguments, fails, or gives something
    other than elements of the field. Since x^q = x, each exponent is below q; so the polynomial
    is the only one of its kind with these values.
    """
    charge(50 * count * count, _WHAT)
    zero = Polynomial(over, count, {}, origin=object())
    unknowns = [
        zero.with_terms({tuple(int(i == j) for j in range(count)): 1}) for i in range(count)
    ]
    try:
        pending, entries = [function(*unknowns)], []
        while pending:
            charge(200, _WHAT)
            value = pending.pop()
            if isinstance(value, (tuple, list)):
                charge(10 * len(value), _WHAT)
                pending += reversed(value)
            elif isinstance(value, (Polynomial, Element)) or (over.degree == 1 and value in over):
                entries.append(zero + value)
            else:
                return None
    except (TraceEnded, Malformed):
        return None
    return entries


class Polynomial(Unknown):
    """`terms` gives the element number of each coefficient but 0, by the exponents of the term.

    `origin` stands for the trace whose unknowns these are, since one trace can run inside another.
    """

    __slots__ = ("count", "origin", "over", "terms")
    is_unknown = True

    def __init__(
        self, over: Field, count: int, terms: dict[Exponents, int], origin: object
    ) -> None:
        self.over = over
        self.count = count
        self.terms = terms
        self.origin = origin

    def with_terms(self, terms: dict[Exponents, int]) -> Polynomial:
        """Another polynomial in the same unknowns."""
        return Polynomial(self.over, self.count, terms, self.origin)

    @property
    def degree(self) -> int:
        """0 for a constant, and for 0 itself."""
        return max(map(sum, self.terms), default=0)

    def coefficient(self, *unknowns: int) -> int:
        """The number of the coefficient of a product of unknowns: (0, 0) for the first squared."""
        return self.terms.get(tuple(map(unknowns.count, range(self.count))), 0)

    def _terms_of(self, other: Any) -> dict[Exponents, int] | None:
        if isinstance(other, Polynomial):
            if other.origin is not self.origin:
                raise TraceEnded
            return other.terms
        number = self.over.element(0).operand(other)
        return None if number is None else {(0,) * self.count: number}

    def _collected(self, terms: Sequence[tuple[Exponents, int]]) -> Polynomial:
        charge(len(terms) * (self.over.element_steps + 10 * self.count), _WHAT)
        total: dict[Exponents, int] = {}
        for exponents, number in terms:
            total[exponents] = self.over.plus(total.get(exponents, 0), number)
        return self.with_terms({e: n for e, n in total.items() if n})

    def __add__(self, other: Any) -> Polynomial:
        terms = self._terms_of(other)
        if terms is None:
            return NotImplemented
        return self._collected([*self.terms.items(), *terms.items()])

    def __mul__(self, other: Any) -> Polynomial:
        terms, over = self._terms_of(other), self.over
        if terms is None:
            return NotImplemented
        products = len(self.terms) * len(terms)
        if products * self.count > 16 * _MOST_PRODUCTS or products > _MOST_PRODUCTS:
            raise TraceEnded
        charge(products * (over.element_steps + 100 * self.count), _WHAT)

        def merged(left: Exponents, right: Exponents) -> Exponents:
            sums = map(int.__add__, left, right)
            return tuple(e if e < over.order else e - over.order + 1 for e in sums)

        return self._collected(
            [
                (merged(e, f), over.times(n, m))
                for e, n in self.terms.items()
                for f, m in terms.items()
            ]
        )

    __rtruediv__ = Unknown._end

    def __truediv__(self, other: Any) -> Polynomial:
        if not isinstance(other, (int, Fraction, Element)):
            raise TraceEnded
        return self * (self.over.element(1) / other)

    def __pow__(self, exponent: Any) -> Polynomial:
        if not isinstance(exponent, int) or exponent < 0:
            raise TraceEnded
        return self._raised(self.over.reduced_exponent(exponent, has_zero=False))
