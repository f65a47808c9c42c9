"""The arithmetic that all finite fields share, the prime fields, and the elements of a field."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from certlang.algebra.modular import Residues, dtype_below, to_digits, widened
from certlang.algebra.primes import factor
from certlang.runtime.budget import charge, hold
from certlang.runtime.costs import divide_steps, modpow_steps
from certlang.runtime.errors import Malformed
from certlang.runtime.memo import remembered
from certlang.values.points import flatten
from certlang.values.residues import equal_but_no_member
from certlang.values.text import show
from certlang.values.types import (
    Array,
    Collection,
    Irrational,
    List,
    Set,
    Value,
    Vec,
    is_set,
    kind_of,
    members,
)

_WHAT = "field arithmetic"
_ELEMENT_STEPS = 300
_ELEMENT_BYTES = 88


def division_by_zero(where: Field) -> Malformed:
    return Malformed("division-by-zero", f"division by zero in {where}")


def _undisguised(value: Value) -> Value:
    """A real such as 2^(1/3) * 4^(1/3) / 17 is a fraction, and so has a residue."""
    return value.as_rational() or value if isinstance(value, Irrational) else value  # type: ignore[attr-defined]


class Field(Collection):
    """A finite field: the set of its elements, and arithmetic on their numbers.

    `add`, `multiply` and the like take arrays, which broadcast, and give arrays of `dtype`.
    `plus`, `times` and the like take single numbers, and leave the charge to `Element`.
    """

    kind = "a field"
    element_steps = _ELEMENT_STEPS  # of one `plus` or `times`

    def __init__(self, characteristic: int, modulus: tuple[int, ...], is_default: bool) -> None:
        self.characteristic = characteristic
        self.modulus = modulus
        self.degree = len(modulus) - 1
        self.order: int = characteristic**self.degree
        self.dtype = dtype_below(2 * self.order)
        self._given_modulus = None if is_default else modulus

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Field) and (self.order, self.modulus) == (other.order, other.modulus)
        )

    def __hash__(self) -> int:
        return hash(self.order)

    def __repr__(self) -> str:
        order = show(self.order)
        if self._given_modulus is None:
            return f"GF({order})"
        return f"GF({order}, modulus={list(self.modulus)})"

    def size(self) -> int:
        return self.order

    def __iter__(self) -> Iterator[Element]:
        for start in range(0, self.order, 1024):
            stop = min(start + 1024, self.order)
            charge(_ELEMENT_STEPS * (stop - start), "listing a field")
            yield from map(partial(Element, self), range(start, stop))

    def __contains__(self, value: Value) -> bool:
        if hasattr(value, "field"):
            return value.field == self
        return isinstance(value, int) and 0 <= value < self.characteristic

    def element(self, number: int) -> Element:
        """The element with this number, which the caller knows to lie in 0..order-1."""
        return Element(self, int(number))

    def number_of(self, value: Value) -> int:
        """The number of `F(value)`, for an integer, a fraction or an element."""
        if isinstance(value, Element):
            if value.field != self and value.field.order != self.characteristic:
                raise mixed_fields(self, value.field)
            return value.number
        if not isinstance(value := _undisguised(value), (int, Fraction)):
            raise Malformed("wrong-type", f"{kind_of(value)} is not an element of {self}")
        if isinstance(value, int) and 0 <= value < self.order:
            return int(value)
        if self.degree > 1:
            raise Malformed(
                "no-such-element",
                f"{self} has no element number {show(value)}: "
                f"they run from 0 to {show(self.order - 1)}",
                "to negate an element, write -F(1); a sum of n ones is n * F(1)",
            )
        return self.residue(value)

    def residue(self, value: int | Fraction) -> int:
        """The number of 1 + ... + 1, or of a quotient of two such sums."""
        prime = self.characteristic
        if isinstance(value, int):
            if value.bit_length() > 64:
                charge(divide_steps(value.bit_length(), prime.bit_length()), _WHAT)
            return value % prime
        inverse = self.to_power(self.residue(value.denominator), -1)
        return self.times(self.residue(value.numerator), inverse)

    def __call__(self, value: Value) -> Value:
        """`F(value)`: an element by its number, or a collection of them entry by entry."""
        charge(2 * _ELEMENT_STEPS, _WHAT)
        if isinstance(value := _undisguised(value), (int, Element, Fraction)):
            return Element(self, self.number_of(value))
        if getattr(value, "is_unknown", False) and value.over == self:  # a function is being traced
            return value
        charge(2000, _WHAT)
        if isinstance(value, str):
            value = Vec(flatten(value))
        entries = members(value, f"a number, a vector or a list to convert to {self}")
        hold(_ELEMENT_BYTES * (len(entries) + 1), f"converting to {self}")
        converted = [self(entry) for entry in entries]
        if is_set(value):
            return Set(converted)
        return Vec(converted) if isinstance(value, tuple) else List(converted)

    def primitive(self) -> Element:
        """The element of least number that generates all the others but 0."""
        return Element(self, _primitive(self))

    def coefficients(self, numbers: Any) -> Array:
        """The coefficients over GF(p), along a new last axis, constant term first."""
        return to_digits(numbers, self.characteristic, self.degree)

    def digits_of(self, number: int) -> list[int]:
        """`coefficients` for one number."""
        prime = self.characteristic
        charge(self.degree * (100 + divide_steps(number.bit_length(), prime.bit_length())), _WHAT)
        digits = []
        for _ in range(self.degree):
            number, digit = divmod(number, prime)
            digits.append(digit)
        return digits

    def inverse(self, values: Any) -> Array:
        return self.power(values, -1)

    def power(self, values: Any, exponent: int) -> Array:
        square = widened(values, 2 * self.order)
        exponent = self.reduced_exponent(exponent, has_zero=not square.all())
        result = np.ones_like(square)
        for bit in bin(exponent)[2:]:
            result = self.multiply(result, result)
            if bit == "1":
                result = self.multiply(result, square)
        return result

    def reduced_exponent(self, exponent: int, has_zero: bool) -> int:
        """An exponent in 0..order-1 with the same effect on every element."""
        if has_zero and exponent < 0:
            raise division_by_zero(self)
        if 0 <= exponent < self.order:
            return exponent
        charge(divide_steps(exponent.bit_length(), self.order.bit_length()), _WHAT)
        return (exponent - 1) % (self.order - 1) + 1

    def negative(self, values: Any) -> Array:
        return self.multiply(values, self.characteristic - 1)

    def subtract(self, left: Any, right: Any) -> Array:
        return self.add(left, self.negative(right))

    def less_multiples(self, vectors: Array, weights: Array, row: Array) -> Array:
        """Each vector minus its weight times the row."""
        return self.add(vectors, self.multiply(weights[..., None], self.negative(row)))

    def minus(self, left: int, right: int) -> int:
        return self.plus(left, self.times(right, self.characteristic - 1))

    def over(self, left: int, right: int) -> int:
        return self.times(left, self.to_power(right, -1))

    @abstractmethod
    def add(self, left: Any, right: Any) -> Array: ...

    @abstractmethod
    def multiply(self, left: Any, right: Any) -> Array: ...

    @abstractmethod
    def matmul(self, left: Array, right: Array) -> Array:
        """`left @ right`, where `right` is a vector or a matrix."""

    @abstractmethod
    def plus(self, left: int, right: int) -> int: ...

    @abstractmethod
    def times(self, left: int, right: int) -> int: ...

    @abstractmethod
    def to_power(self, number: int, exponent: int) -> int: ...


@remembered("finding a primitive element")
def _primitive(where: Field) -> int:
    if where.degree > 1 and where._given_modulus is None:
        return where.characteristic  # Conway's modulus is primitive
    units = where.order - 1
    exponents = [units // prime for prime in factor(units)]
    candidates = range(where.characteristic if where.degree > 1 else 1, where.order)
    return next(x for x in candidates if all(where.to_power(x, e) != 1 for e in exponents))


class PrimeField(Residues, Field):
    def __init__(self, prime: int) -> None:
        Field.__init__(self, prime, (0, 1), is_default=True)
        self.element_steps = _ELEMENT_STEPS + modpow_steps(0, prime.bit_length())

    def __reduce__(self) -> tuple[Any, ...]:
        return PrimeField, (self.order,)

    def plus(self, left: int, right: int) -> int:
        return (left + right) % self.order

    def minus(self, left: int, right: int) -> int:
        return (left - right) % self.order

    def times(self, left: int, right: int) -> int:
        return left * right % self.order

    def to_power(self, number: int, exponent: int) -> int:
        exponent = self.reduced_exponent(exponent, has_zero=not number)
        charge(modpow_steps(exponent.bit_length(), self.order.bit_length()), _WHAT)
        return pow(number, exponent, self.order)


def mixed_fields(one: Field, other: Field) -> Malformed:
    return Malformed(
        "mixed-fields",
        f"an element of {one} meets one of {other}",
        "move it to the other field by its number, with F(int(x))",
    )


def _operator(name: str, reflected: bool = False) -> Callable[[Element, Any], Element]:
    def apply(self: Element, other: Any) -> Element:
        where, operand = self.field, self.operand(other)
        if operand is None:
            return NotImplemented
        charge(where.element_steps, _WHAT)
        if reflected:
            return Element(where, getattr(where, name)(operand, self.number))
        return Element(where, getattr(where, name)(self.number, operand))

    return apply


class Element:
    """An element of a finite field.

    Python's `==` and `hash` treat it as a member or a key: it equals only the integer in 0..p-1
    that it stands for. The language's `==` is `equals`, under which n is 1 + ... + 1.
    """

    __slots__ = ("field", "number")

    def __init__(self, field: Field, number: int) -> None:
        self.field = field
        self.number = number

    @property
    def kind(self) -> str:
        return f"an element of {self.field}"

    def operand(self, other: Any) -> int | None:
        """The number that `other` stands for beside this element, if it is a number."""
        if type(other) is Element:
            if other.field is not self.field and other.field != self.field:
                raise mixed_fields(self.field, other.field)
            return other.number
        other = _undisguised(other)
        return self.field.residue(other) if isinstance(other, (int, Fraction)) else None

    def equals(self, other: Any) -> bool:
        number = self.operand(other)
        return self == other if number is None else self.number == number  # an unknown may object

    def __eq__(self, other: object) -> bool:
        if type(other) is Element:
            if self.number != other.number or self.field == other.field:
                return self.number == other.number
            # Both equal one integer, so a set of the three would depend on their order.
            if self.number < min(self.field.characteristic, other.field.characteristic):
                raise mixed_fields(self.field, other.field)
            return False
        if not isinstance(other, (int, Fraction)):
            return NotImplemented
        prime = self.field.characteristic
        if isinstance(other, int) and 0 <= other < prime:
            return self.number == other
        if other.denominator % prime and self.equals(other):  # a list has it, but no set would
            raise equal_but_no_member(self, other)
        return False

    def __hash__(self) -> int:
        return hash(self.number)

    def _place_of(self, other: Any) -> int:
        """Elements are ordered by number, as their field lists them."""
        if other not in self.field:
            raise Malformed(
                "wrong-type",
                f"{self.kind} has no order relative to {show(other)}",
                "compare its number, int(x)",
            )
        return int(other)

    def __lt__(self, other: Any) -> bool:
        return self.number < self._place_of(other)

    def __le__(self, other: Any) -> bool:
        return self.number <= self._place_of(other)

    def __gt__(self, other: Any) -> bool:
        return self.number > self._place_of(other)

    def __ge__(self, other: Any) -> bool:
        return self.number >= self._place_of(other)

    __add__ = __radd__ = _operator("plus")
    __mul__ = __rmul__ = _operator("times")
    __sub__, __rsub__ = _operator("minus"), _operator("minus", reflected=True)
    __truediv__, __rtruediv__ = _operator("over"), _operator("over", reflected=True)

    def __pow__(self, exponent: Any) -> Element:
        if not isinstance(exponent, int):
            return NotImplemented
        charge(_ELEMENT_STEPS, _WHAT)
        return Element(self.field, self.field.to_power(self.number, int(exponent)))

    def __neg__(self) -> Element:
        return 0 - self

    def __pos__(self) -> Element:
        return self

    def __bool__(self) -> bool:
        return self.number != 0

    def __int__(self) -> int:
        return self.number

    def __repr__(self) -> str:
        return f"{self.field}({show(self.number)})"

    def coefficients(self) -> list[int]:
        """Over GF(p), constant term first."""
        return self.field.digits_of(self.number)
