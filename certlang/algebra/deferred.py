"""A real number that is known by close bounds, and is worked out only if they do not suffice."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from certlang.algebra.irrationals import (
    LONGEST_PRINTED,
    Bounded,
    Bracket,
    as_rational,
    is_real,
    sign,
)
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits, divide_steps, fraction_steps
from certlang.values.form import Disagreement
from certlang.values.text import number_text
from certlang.values.types import Value, rational

_WHAT = "arithmetic with real numbers"
_DEEPEST = 12  # operations that wait on one another
_OPERAND_BITS = 128
_FLOAT_WIDTH = Fraction(1, 10**11)  # bounds this close, relative to the number, give its float


def deferred(
    low: float | Fraction, high: float | Fraction, exact: Callable[[], Value], depth: int = 0
) -> Value:
    """The number that `exact` gives, which the caller has proved to lie in low..high."""
    charge(5000, _WHAT)
    if depth > _DEEPEST or not -math.inf < low <= high < math.inf or math.ceil(low) <= high:
        return _worked_out(exact)  # only an `int` may be an integer
    return Deferred(Fraction(low), Fraction(high), exact, depth)


def _worked_out(compute: Callable[[], Value]) -> Value:
    value = resolved(compute())
    return rational(value) if isinstance(value, Fraction) else value


def resolved(value: Value) -> Value:
    """The value itself, worked out if it was deferred."""
    return value.exact() if type(value) is Deferred else value


class Deferred(Bounded):
    __slots__ = ("_compute", "_value", "depth", "high", "low")
    length = LONGEST_PRINTED + 1

    def __init__(
        self, low: Fraction, high: Fraction, compute: Callable[[], Value], depth: int
    ) -> None:
        self.low, self.high, self.depth = low, high, depth
        self._compute = compute
        self._value: Value = None

    def exact(self) -> Value:
        if self._value is None:
            value = _worked_out(self._compute)
            low, high = self._bracket_of(value)
            if high < self.low or self.high < low:
                raise Disagreement("a real number lies outside the bounds that were proved for it")
            self._value = value
        return self._value

    def enclosure(self, bits: int) -> tuple[int, int]:
        charge(10_000 + 4 * divide_steps(2 * bits, self.low.denominator.bit_length()), _WHAT)
        reserve(bits, _WHAT)
        low, high = math.floor(self.low * (1 << bits)), math.ceil(self.high * (1 << bits))
        if high - low <= 2:
            return low, high
        if isinstance(exact := self.exact(), Bounded):
            return exact.enclosure(bits)
        return math.floor(exact * (1 << bits)), math.ceil(exact * (1 << bits))

    def brackets(self, bits: int) -> Iterator[Bracket]:
        yield self.low, self.high
        if isinstance(exact := self.exact(), Bounded):
            yield from exact.brackets(bits)
        while True:
            yield exact, exact

    def sign(self) -> int:
        return sign(self.low)

    def compare(self, other: Value) -> int:
        low, high = self._bracket_of(other)
        if self.high < low or high < self.low:
            return 1 if high < self.low else -1
        exact, other = self.exact(), resolved(other)
        return (exact > other) - (exact < other)

    def _bracket_of(self, other: Value) -> Bracket:
        ends = next(other.brackets(_OPERAND_BITS)) if isinstance(other, Bounded) else (other, other)
        charge(8 * fraction_steps(bits(self.low), bits(ends[0])), _WHAT)
        return ends

    def _combined(self, operation: Callable[[Value, Value], Value], other: Value) -> Value:
        if not is_real(other):
            return NotImplemented
        ends = [operation(x, y) for y in self._bracket_of(other) for x in (self.low, self.high)]
        depth = 1 + max(self.depth, getattr(other, "depth", 0))

        def exact() -> Value:
            return operation(self.exact(), resolved(other))

        return deferred(min(ends), max(ends), exact, depth)

    def _plus(self, other: Any) -> Value:
        return self._combined(operator.add, other)

    def _times(self, other: Any) -> Value:
        return 0 if isinstance(other, int) and not other else self._combined(operator.mul, other)

    def reciprocal(self) -> Value:
        return deferred(1 / self.high, 1 / self.low, lambda: 1 / self.exact(), self.depth + 1)

    def as_rational(self) -> int | Fraction | None:
        return as_rational(self.exact())

    def __hash__(self) -> int:
        return hash(self.exact())

    def __float__(self) -> float:
        if self.high - self.low <= abs(self.low) * _FLOAT_WIDTH:
            return float((self.low + self.high) / 2)
        return float(self.exact())

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return resolved, (self.exact(),)

    def __repr__(self) -> str:
        return number_text(self.exact())
