"""The exact values of a column of real numbers, and arithmetic on them.

Rationals are integers over one denominator, for as long as that stays short. Otherwise the
numbers are Python objects, and the interpreter's own operators take them one by one.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from math import lcm
from typing import NamedTuple

import numpy as np

from certlang.interpreter.comparisons import COMPARISONS
from certlang.interpreter.functions import builtin
from certlang.interpreter.operators import BINARY
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import gcd_steps, multiply_steps
from certlang.values.packed import over_one_denominator, quotients
from certlang.values.types import Array, Value
from certlang.vectorize.wide import CALL_STEPS, WHAT

_MOST_BITS = 4096
_ON_NUMERATORS = {"+": np.add, "-": np.subtract, "min": np.minimum, "max": np.maximum}
ORDERINGS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Exact(NamedTuple):
    """Numerators of at most `bits` bits; or, if the denominator is 0, the numbers themselves.

    A single entry stands for the same number in every row.
    """

    entries: Array
    denominator: int = 0
    bits: int = 0

    def take(self, places: Array) -> Exact:
        return Exact(self.entries.take(places), self.denominator, self.bits)

    def values(self) -> list[Value]:
        if self.denominator:
            return quotients(self.entries, self.denominator)
        return self.entries.tolist()


def of_quotients(numerators: Array, denominator: int) -> Exact:
    charge(CALL_STEPS + len(numerators) * (60 if numerators.dtype == object else 1), WHAT)
    largest = max(-int(numerators.min()), int(numerators.max()))
    return Exact(numerators, denominator, largest.bit_length())


def of_number(value: Value) -> Exact:
    if isinstance(value, (int, Fraction)):
        top = int(value.numerator)
        return Exact(np.array([top], object), value.denominator, top.bit_length())
    return _objects([value])


def of_values(values: Sequence[Value]) -> Exact:
    found = over_one_denominator(values, _MOST_BITS // 8)
    return _objects(values) if found is None else of_quotients(*found)


def _objects(values: Iterable[Value]) -> Exact:
    return Exact(np.fromiter(values, object))


def _typed(a: Exact, bits: int, rows: int) -> Array:
    """The numerators in a type that holds so many bits, for one operation on so many rows."""
    if bits <= 62:
        charge(CALL_STEPS + rows, WHAT)
        return a.entries.astype(np.int64, copy=False)
    charge(CALL_STEPS + rows * multiply_steps(a.bits, bits - a.bits), WHAT)
    reserve(4 * rows * (40 + bits // 7), WHAT)
    return a.entries.astype(object, copy=False)


def _common(parts: Sequence[Exact], room: int = 0) -> tuple[list[Array], int, int] | None:
    """The numerators over one denominator, with room for more bits; it, and their bits."""
    denominator = 1
    for other in {part.denominator for part in parts}:
        if not other or max(other, denominator).bit_length() > _MOST_BITS:
            return None
        charge(gcd_steps(denominator.bit_length(), other.bit_length()), WHAT)
        denominator = lcm(denominator, other)
    factors = [denominator // part.denominator for part in parts]
    bits = room + max(
        p.bits + f.bit_length() - (f == 1) for p, f in zip(parts, factors, strict=True)
    )
    if bits > _MOST_BITS:
        return None
    typed = [_typed(part, bits, len(part.entries)) for part in parts]
    return [a if f == 1 else a * f for a, f in zip(typed, factors, strict=True)], denominator, bits


def one_by_one(function: Callable[..., Value], *operands: Exact) -> Exact:
    rows = max(len(operand.entries) for operand in operands)
    charge(CALL_STEPS + 500 * rows, WHAT)
    reserve(200 * rows, WHAT)
    lists = [a.values() * (rows // len(a.entries)) for a in operands]
    return _objects(map(function, *lists))


def operate(symbol: str, a: Exact, b: Exact) -> Exact:
    """+, -, *, /, min or max."""
    rows, bits = max(len(a.entries), len(b.entries)), max(a.bits, b.bits) + 1
    if symbol in _ON_NUMERATORS and a.denominator == b.denominator > 0 and bits <= _MOST_BITS:
        left = _typed(a, bits, 2 * rows)
        right = b.entries.astype(left.dtype, copy=False)
        return Exact(_ON_NUMERATORS[symbol](left, right), a.denominator, bits)
    if symbol in _ON_NUMERATORS and (common := _common((a, b), symbol in "+-")):
        (left, right), denominator, bits = common
        return Exact(_ON_NUMERATORS[symbol](left, right), denominator, bits)
    if symbol == "/" and b.denominator and len(b.entries) == 1:
        symbol, b = "*", of_number(Fraction(b.denominator, int(b.entries[0])))
    denominator, bits = a.denominator * b.denominator, a.bits + b.bits
    if symbol == "*" and denominator and max(bits, denominator.bit_length()) <= _MOST_BITS:
        left = _typed(a, bits, 2 * rows)
        return Exact(left * b.entries.astype(left.dtype, copy=False), denominator, bits)
    return one_by_one(BINARY.get(symbol) or builtin(symbol), a, b)


def power(a: Exact, exponent: int | Fraction) -> Exact:
    size = max(a.bits, a.denominator.bit_length())
    if a.denominator and type(exponent) is int and 0 < exponent * size <= _MOST_BITS:
        numerators = _typed(a, a.bits * exponent, len(a.entries) * exponent.bit_length())
        raised = numerators * numerators if exponent == 2 else numerators**exponent
        return Exact(raised, a.denominator**exponent, a.bits * exponent)
    return one_by_one(BINARY["^"], a, of_number(exponent))


def apply(name: str, a: Exact) -> Exact:
    """A built-in of one real number."""
    if a.denominator and name in ("abs", "floor"):
        numerators = _typed(a, max(a.bits, a.denominator.bit_length()), len(a.entries))
        if name == "abs":
            return Exact(np.abs(numerators), a.denominator, a.bits)
        return Exact(numerators // a.denominator, 1, a.bits + 1)
    return one_by_one(builtin(name).function, a)


def compare(symbol: str, a: Exact, b: Exact) -> Array:
    if common := _common((a, b)):
        return ORDERINGS[symbol](*common[0])
    return one_by_one(COMPARISONS[symbol], a, b).entries.astype(bool)


def joined(parts: Sequence[Exact]) -> Exact:
    if len(parts) == 1:
        return parts[0]
    if common := _common(parts):
        return Exact(np.concatenate(common[0]), *common[1:])
    return _objects(value for part in parts for value in part.values())


def by_runs(symbol: str, a: Exact, starts: Array) -> Exact:
    """The sum, least or greatest of each run of rows."""
    room = len(a.entries).bit_length() if symbol == "+" else 0
    if (
        symbol == "+"
        and a.denominator
        and a.bits <= 62 < a.bits + room
        and 8 * len(starts) < 1 << room
    ):
        whole = _typed(a, a.bits, 4 * len(a.entries))  # the halves of each add up within int64
        high, low = (np.add.reduceat(half, starts) for half in (whole >> 31, whole & (1 << 31) - 1))
        return Exact((high.astype(object) << 31) + low.astype(object), a.denominator, a.bits + room)
    if common := _common((a,), room):
        return Exact(_ON_NUMERATORS[symbol].reduceat(common[0][0], starts), *common[1:])
    values, fold = a.values(), builtin("sum" if symbol == "+" else symbol).function
    ends = [*starts.tolist(), len(values)]
    return _objects(map(fold, (values[ends[i] : ends[i + 1]] for i in range(len(starts)))))


def running_sums(a: Exact) -> Exact:
    """Of rationals over one denominator."""
    bits = a.bits + len(a.entries).bit_length()
    return Exact(np.cumsum(_typed(a, bits, len(a.entries))), a.denominator, bits)


def total(terms: Iterable[Exact]) -> Exact:
    """The sum in each row."""
    return reduce(lambda a, b: operate("+", a, b), terms)
