"""The figure that a field quotes in place of a size: a root of it, or a logarithm.

Every check of a cap prints one, and must start at once. So the digits come from `decimal`, which
is loaded already and rounds `ln` and `exp` correctly, and not from the exact reals.
"""

from __future__ import annotations

import decimal
from abc import ABC, abstractmethod
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

_GUARD_DIGITS = 20
_MOST_EXACT_BITS = 1 << 22


@dataclass(frozen=True)
class Figure(ABC):
    """`name` is a phrase such as "the rate". `size` is positive."""

    name: str
    size: int

    @abstractmethod
    def _rounded(self, context: decimal.Context) -> Decimal:
        """The figure, by a few operations that are each correctly rounded."""

    @abstractmethod
    def _excess(self, other: Fraction) -> int | None:
        """An integer with the sign of the figure less `other`, unless that is costly."""

    def bracket(self, digits: int) -> tuple[Fraction, Fraction]:
        """The figure twice, or close bounds that it lies strictly between.

        No decimal of so many digits lies between them, but for a tie that is too costly to break.
        """
        # `exp` multiplies a relative error by its argument, which is below 10^15 for any size that
        # fits in memory. The second lot of guard digits covers that.
        context = decimal.Context(prec=digits + 2 * _GUARD_DIGITS, Emax=decimal.MAX_EMAX)
        middle = self._rounded(context)
        error = Fraction(middle) / 10 ** (digits + _GUARD_DIGITS)
        low, high = Fraction(middle) - error, Fraction(middle) + error
        context.prec = digits
        short = Fraction(context.plus(middle))
        excess = self._excess(short) if low <= short <= high else None
        if excess is None:
            return low, high
        return (short, short) if excess == 0 else (short, high) if excess > 0 else (low, short)


@dataclass(frozen=True)
class Root(Figure):
    """size^(1 / degree), for a positive degree."""

    degree: int

    def _rounded(self, context: decimal.Context) -> Decimal:
        return context.exp(context.divide(_ln(self.size, context), self.degree))

    def _excess(self, other: Fraction) -> int | None:
        top, bottom = other.as_integer_ratio()
        if self.degree * (top.bit_length() - 1) > _MOST_EXACT_BITS + self.size.bit_length():
            return None
        return self.size * bottom**self.degree - top**self.degree


@dataclass(frozen=True)
class Logarithm(Figure):
    """scale * log(size) / log(base), for a base of at least 2 and a positive scale."""

    base: int
    scale: int | Fraction = 1

    def _rounded(self, context: decimal.Context) -> Decimal:
        ratio = context.divide(_ln(self.size, context), _ln(self.base, context))
        return context.divide(context.multiply(ratio, self.scale.numerator), self.scale.denominator)

    def _excess(self, other: Fraction) -> int | None:
        top, bottom = (other / self.scale).as_integer_ratio()
        if (bottom - 1) * self.size.bit_length() > _MOST_EXACT_BITS:
            return None
        return self.size**bottom - self.base**top


def _ln(number: int, context: decimal.Context) -> Decimal:
    """The bits that are dropped lie far below the last digit."""
    dropped = max(number.bit_length() - 4 * context.prec, 0)
    logarithm = context.ln(number >> dropped)
    return context.fma(dropped, context.ln(2), logarithm) if dropped else logarithm
