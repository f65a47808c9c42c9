"""What all irrational numbers share: order, rounding and hashing, from proved bounds."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import power_steps
from certlang.values.types import Irrational, Value, rational

_HASH_BITS = 40


def is_real(value: Value) -> bool:
    return isinstance(value, (int, Fraction, Bounded))


def sign(value: Value) -> int:
    """-1, 0 or 1, for any exact real number."""
    if isinstance(value, Bounded):
        return value.sign()
    return (value.numerator > 0) - (value.numerator < 0)


def _comparison(*signs: int) -> Callable[[Bounded, Any], bool]:
    def compare(self: Bounded, other: Any) -> bool:
        return self.compare(other) in signs if is_real(other) else NotImplemented

    return compare


class Bounded(Irrational):
    """A real number that can be enclosed as tightly as one wishes. Subclasses give +, * and 1/x."""

    __slots__ = ()

    @abstractmethod
    def enclosure(self, bits: int) -> tuple[int, int]:
        """Integers below and above this number times 2^bits, at most 2 apart."""

    @abstractmethod
    def sign(self) -> int: ...

    @abstractmethod
    def reciprocal(self) -> Value: ...

    @abstractmethod
    def __add__(self, other: Any) -> Value: ...

    @abstractmethod
    def __mul__(self, other: Any) -> Value: ...

    def compare(self, other: Value) -> int:
        return sign(self - other)

    __lt__ = _comparison(-1)
    __le__ = _comparison(-1, 0)
    __gt__ = _comparison(1)
    __ge__ = _comparison(0, 1)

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

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __pos__(self) -> Value:
        return self

    def __neg__(self) -> Value:
        return self * -1

    def __abs__(self) -> Value:
        return -self if self.sign() < 0 else self

    def __radd__(self, other: Any) -> Value:
        return self.__add__(other)

    def __rmul__(self, other: Any) -> Value:
        return self.__mul__(other)

    def __sub__(self, other: Any) -> Value:
        return self + -other if is_real(other) else NotImplemented

    def __rsub__(self, other: Any) -> Value:
        return -self + other if is_real(other) else NotImplemented

    def __truediv__(self, other: Any) -> Value:
        return self * (Fraction(1) / other) if is_real(other) else NotImplemented

    def __rtruediv__(self, other: Any) -> Value:
        return self.reciprocal() * other if is_real(other) else NotImplemented

    def __floordiv__(self, other: Any) -> Value:
        return (self / other).__floor__() if is_real(other) else NotImplemented

    def __rfloordiv__(self, other: Any) -> Value:
        return (other / self).__floor__() if is_real(other) else NotImplemented

    def __mod__(self, other: Any) -> Value:
        return self - self // other * other if is_real(other) else NotImplemented

    def __rmod__(self, other: Any) -> Value:
        return other - other // self * self if is_real(other) else NotImplemented

    def __pow__(self, exponent: Any) -> Value:
        from certlang.algebra.elementary import power

        return power(self, exponent) if is_real(exponent) else NotImplemented

    def __rpow__(self, base: Any) -> Value:
        from certlang.algebra.elementary import power

        return power(base, self) if is_real(base) else NotImplemented
