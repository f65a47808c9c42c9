"""What all irrational numbers share: operators, order and rounding, from proved bounds."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections.abc import Callable, Iterator
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from certlang.algebra.exact import multiply_add
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import fraction_steps, power_steps
from certlang.values.types import Irrational, Value, rational

Bracket = tuple[Fraction, Fraction]

LONGEST_PRINTED = 200  # in parts
_HASH_BITS = 40
_FORMATTED_DIGITS = 100


def is_real(value: Value) -> bool:
    return isinstance(value, (int, Bounded, Fraction))


def sign(value: Value) -> int:
    """-1, 0 or 1, for any exact real number."""
    if isinstance(value, Bounded):
        return value.sign()
    return (value.numerator > 0) - (value.numerator < 0)


def as_rational(value: Value) -> int | Fraction | None:
    """The rational that an exact real equals, or None if it is proved irrational, or undecided."""
    return value.as_rational() if isinstance(value, Bounded) else value


def _comparison(holds: Callable[[Any, Any], bool]) -> Callable[[Bounded, Any], bool]:
    """A caller's float or decimal is compared exactly, as it is with a fraction."""

    def compare(self: Bounded, other: Any) -> bool:
        if isinstance(other, (float, Decimal)):
            if not Decimal(other).is_finite():
                return holds(0.0, float(other))
            other = rational(Fraction(other))
        if not is_real(other):
            return NotImplemented
        return self._equals(other) if holds is operator.eq else holds(self.compare(other), 0)

    return compare


def _arithmetic(
    exactly: Callable[[Any, Any], Value], on_floats: Callable[[float, float], float]
) -> Callable[[Bounded, Any], Value]:
    """Beside a caller's float the result is a float, as it is with a fraction."""

    def apply(self: Bounded, other: Any) -> Value:
        if is_real(other):
            return exactly(self, other)
        return on_floats(float(self), other) if isinstance(other, float) else NotImplemented

    return apply


class Bounded(Irrational):
    """A real number that is no integer, and can be enclosed as tightly as one wishes."""

    __slots__ = ()
    length: int  # the number of parts of its formula

    @abstractmethod
    def enclosure(self, bits: int) -> tuple[int, int]:
        """Integers below and above this number times 2^bits, at most 2 apart."""

    @abstractmethod
    def sign(self) -> int: ...

    @abstractmethod
    def compare(self, other: Value) -> int:
        """The sign of this number less another."""

    @abstractmethod
    def as_rational(self) -> int | Fraction | None: ...

    @abstractmethod
    def reciprocal(self) -> Value: ...

    @abstractmethod
    def _plus(self, other: Any) -> Value:
        """The sum with an exact real, or NotImplemented if the other's class must find it."""

    @abstractmethod
    def _times(self, other: Any) -> Value: ...

    def _equals(self, other: Value) -> bool:
        return self.compare(other) == 0

    __eq__ = _comparison(operator.eq)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def brackets(self, bits: int) -> Iterator[Bracket]:
        """Ever closer fractions below and above this number."""
        while True:
            low, high = self.enclosure(bits)
            charge(2 * fraction_steps(low.bit_length(), bits), "bounding a real number")
            yield Fraction(low, 1 << bits), Fraction(high, 1 << bits)
            bits *= 2

    def leading_digits(self) -> int:
        """A hash that depends only on the value, whichever way it is written."""
        return self.scaled_floor(_HASH_BITS)

    def scaled_floor(self, bits: int) -> int:
        low, high = (end >> 16 for end in self.enclosure(bits + 16))
        return low if low == high or self.compare(Fraction(high, 1 << bits)) < 0 else high

    def __floor__(self) -> int:
        return self.scaled_floor(0)

    def __ceil__(self) -> int:
        return -(-self).__floor__()

    def __trunc__(self) -> int:
        return self.__floor__() if self.sign() > 0 else self.__ceil__()

    __int__ = __trunc__

    def __round__(self, digits: int | None = None) -> int | Fraction:
        size = 4 * abs(digits or 0)
        charge(power_steps(size), "rounding")
        reserve(size, "rounding")
        scale = Fraction(10) ** (digits or 0)
        raised = self * scale + Fraction(1, 2)
        whole = raised.__floor__()
        return rational((whole - 1 if whole % 2 and raised == whole else whole) / scale)

    def __float__(self) -> float:
        bits = 64
        while abs(low := self.enclosure(bits)[0]) < 1 << 56 and bits < 2048:
            bits *= 2
        return low / (1 << bits)

    def __format__(self, layout: str) -> str:
        if not layout:
            return str(self)
        close = (x for x, y in self.brackets(512) if (y - x) * 10**_FORMATTED_DIGITS < abs(x))
        return format(Context(_FORMATTED_DIGITS).divide(*next(close).as_integer_ratio()), layout)

    def __bool__(self) -> bool:
        return True

    def __pos__(self) -> Value:
        return self

    def __neg__(self) -> Value:
        return self * -1

    def __abs__(self) -> Value:
        return -self if self.sign() < 0 else self

    __add__ = __radd__ = _arithmetic(lambda x, y: x._plus(y), operator.add)
    __mul__ = __rmul__ = _arithmetic(lambda x, y: x._times(y), operator.mul)
    __sub__ = _arithmetic(lambda x, y: x + -y, operator.sub)
    __rsub__ = _arithmetic(lambda x, y: -x + y, lambda x, y: y - x)
    __truediv__ = _arithmetic(lambda x, y: x * _inverse(y), operator.truediv)
    __rtruediv__ = _arithmetic(lambda x, y: multiply_add(_inverse(x), y, 0), lambda x, y: y / x)

    def __floordiv__(self, other: Any) -> Value:
        return (self / other).__floor__() if is_real(other) else NotImplemented

    def __rfloordiv__(self, other: Any) -> Value:
        return (other / self).__floor__() if is_real(other) else NotImplemented

    def __mod__(self, other: Any) -> Value:
        return self - self // other * other if is_real(other) else NotImplemented

    def __rmod__(self, other: Any) -> Value:
        return other - other // self * self if is_real(other) else NotImplemented

    def __pow__(self, exponent: Any) -> Value:
        """By an integer. For other exact exponents there is `elementary.power`."""
        if not isinstance(exponent, int):
            return float(self) ** exponent if isinstance(exponent, float) else NotImplemented
        charge(1000 * exponent.bit_length(), "taking a power")
        base = self.reciprocal() if exponent < 0 else self
        result: Value = 1
        for bit in bin(abs(exponent))[2:]:
            result = multiply_add(result, result, 0)
            if bit == "1":
                result = multiply_add(result, base, 0)
        return result


def _inverse(value: Value) -> Value:
    return value.reciprocal() if isinstance(value, Bounded) else Fraction(1) / value
