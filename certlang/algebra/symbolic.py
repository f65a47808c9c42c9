"""The rational function that a function of one real variable computes, and where it has no value.

Nothing is cancelled from the domain: each divisor is noted as the function divides by it, even if
the quotient is then thrown away.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from certlang.algebra.convolution import polynomial_product, polynomial_sum
from certlang.algebra.exact import are_rational, multiply_add, without_denominators
from certlang.algebra.irrationals import is_real
from certlang.algebra.roots import has_positive_root, irreducible_factors
from certlang.algebra.unknowns import TraceEnded, Unknown
from certlang.runtime.budget import charge
from certlang.values.types import Value

Coefficients = list[Value]  # constant term first, and without zeros at the top

HIGHEST_DEGREE = 200
_WHAT = "proving that two formulas agree"


class Domain(NamedTuple):
    is_positive: bool
    is_whole: bool

    def holds(self, x: Value) -> bool:
        return (not self.is_positive or x > 0) and (not self.is_whole or isinstance(x, int))


class Poles(NamedTuple):
    """Some points, and the roots in the domain of some irreducible integer polynomials."""

    points: list[Value]
    factors: set[tuple[int, ...]]


class Symbolic(Unknown):
    """`top / bottom`. All that is made from one unknown shares its list of `divisors`."""

    __slots__ = ("bottom", "divisors", "top")

    def __init__(self, top: Coefficients, bottom: Coefficients, divisors: list[Coefficients]):
        charge(5000, _WHAT)
        if max(len(top), len(bottom)) > HIGHEST_DEGREE + 1:
            raise TraceEnded
        self.top, self.bottom, self.divisors = top, bottom, divisors

    @classmethod
    def traced(cls, function: Callable[[Value], Value]) -> Symbolic:
        """Raises `TraceEnded` unless the function does only arithmetic with its argument."""
        unknown = cls([0, 1], [1], [])
        return unknown._operand(function(unknown))

    def _operand(self, other: Any) -> Symbolic:
        if isinstance(other, Symbolic) and other.divisors is self.divisors:
            return other
        if not is_real(other):
            raise TraceEnded
        return Symbolic([other] if other else [], [1], self.divisors)

    def __add__(self, other: Any) -> Symbolic:
        other = self._operand(other)
        if self.bottom == other.bottom:
            return Symbolic(polynomial_sum(self.top, other.top), self.bottom, self.divisors)
        top = polynomial_sum(
            polynomial_product(self.top, other.bottom), polynomial_product(other.top, self.bottom)
        )
        return Symbolic(top, polynomial_product(self.bottom, other.bottom), self.divisors)

    def __mul__(self, other: Any) -> Symbolic:
        other = self._operand(other)
        top, bottom = (
            polynomial_product(self.top, other.top),
            polynomial_product(self.bottom, other.bottom),
        )
        return Symbolic(top, bottom, self.divisors)

    def _reciprocal(self) -> Symbolic:
        if not self.top:
            raise TraceEnded
        self.divisors.append(self.top)
        return Symbolic(self.bottom, self.top, self.divisors)

    def __truediv__(self, other: Any) -> Symbolic:
        return self * self._operand(other)._reciprocal()

    def __rtruediv__(self, other: Any) -> Symbolic:
        return self._reciprocal() * other

    def __pow__(self, exponent: Any) -> Symbolic:
        if not isinstance(exponent, int):
            raise TraceEnded
        return (self._reciprocal() if exponent < 0 else self)._raised(abs(exponent))

    def agrees_with(self, other: Symbolic) -> bool:
        """Whether the two are equal wherever both have a value."""
        return polynomial_product(self.top, other.bottom) == polynomial_product(
            other.top, self.bottom
        )

    def poles(self, domain: Domain) -> Poles:
        """Where in the domain the function divides by 0."""
        points: list[Value] = []
        factors = set()
        for divisor in self.divisors:
            scale = multiply_add(1, Fraction(1) / divisor[-1], 0)
            monic = [multiply_add(scale, x, 0) for x in divisor]
            if len(monic) <= 2:
                points += [-x for x in monic[:-1]]
                continue
            if not are_rational(monic):
                raise TraceEnded
            for factor in irreducible_factors(without_denominators(monic)[0]):
                if len(factor) == 2:
                    points.append(multiply_add(-factor[0], Fraction(1, factor[1]), 0))
                elif not domain.is_whole and _has_root(factor, domain):
                    factors.add(tuple(factor))
        return Poles(list(filter(domain.holds, points)), factors)


def _has_root(factor: list[int], domain: Domain) -> bool:
    mirrored = [-x if i % 2 else x for i, x in enumerate(factor)]
    return has_positive_root(factor) or (not domain.is_positive and has_positive_root(mirrored))
