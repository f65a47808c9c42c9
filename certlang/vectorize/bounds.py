"""The operators on columns of integers: for each, a NumPy function and a bound on its results."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from certlang.interpreter.wide import Replay
from certlang.values.types import Array
from certlang.vectorize.wide import Big, Column

Bounds = tuple[int, int]


class Operator(NamedTuple):
    apply: Callable[[Any, Any], Array]  # on operands of one type, in which the result fits
    bound: Callable[[Column, Column], Bounds]
    steps: int = 1  # for each row


def magnitude(column: Column) -> int:
    return max(-column.low, column.high)


def _corners(function: Callable[[int, int], int]) -> Callable[[Column, Column], Bounds]:
    """For a function that is monotone in each operand while the other stays fixed."""

    def bound(a: Column, b: Column) -> Bounds:
        values = [*map(function, (a.low, a.low, a.high, a.high), (b.low, b.high) * 2)]
        return min(values), max(values)

    return bound


def _quotient_bound(a: Column, b: Column) -> Bounds:
    if b.low > 0 or b.high < 0:
        return _corners(int.__floordiv__)(a, b)
    if not np.all(b.data):
        raise Replay
    return (0 if min(a.low, b.low) >= 0 else -magnitude(a)), magnitude(a)


def _whole_quotient_bound(a: Column, b: Column) -> Bounds:
    bounds = _quotient_bound(a, b)
    if Big in (type(a), type(b)) or np.remainder(a.data, b.data).any():
        raise Replay
    return bounds


def _remainder_bound(a: Column, b: Column) -> Bounds:
    if b.low <= 0 <= b.high and not np.all(b.data):
        raise Replay
    return min(b.low + 1, 0), max(b.high - 1, 0)


def _remainder(a: Any, b: Any) -> Array:
    if b.ndim:
        return np.remainder(a, b)
    modulus = int(b)
    if modulus > 0 and not modulus & (modulus - 1):
        return a & (modulus - 1)
    # NumPy divides by a constant many times faster than it takes remainders. If the product
    # wraps around, so does the difference, which is right since the remainder fits.
    multiple = a // b
    multiple *= b
    return np.subtract(a, multiple, out=multiple)


def _bits_bound(a: Column, b: Column) -> Bounds:
    top = 1 << max(magnitude(a), magnitude(b)).bit_length()
    return (0 if min(a.low, b.low) >= 0 else -top), top - 1


def _and_bound(a: Column, b: Column) -> Bounds:
    highs = [column.high for column in (a, b) if column.low >= 0]
    return (0, min(highs)) if highs else _bits_bound(a, b)


def _shift_bound(function: Callable[[int, int], int]) -> Callable[[Column, Column], Bounds]:
    def bound(a: Column, b: Column) -> Bounds:
        if b.low < 0 or b.high > 62:
            raise Replay
        return _corners(function)(a, b)

    return bound


def _power_bound(a: Column, b: Column) -> Bounds:
    if b.low < 0 or (b.high > 62 and magnitude(a) > 1):
        raise Replay
    top = max(magnitude(a), 1) ** b.high
    even = b.low == b.high and b.low % 2 == 0
    return (0 if a.low >= 0 or even else -top), top


def _power(a: Any, b: Any) -> Array:
    if not b.ndim and 2 <= int(b) <= 3:
        return a * a if int(b) == 2 else a * a * a
    return 1 - 2 * (b & 1) if not a.ndim and int(a) == -1 else np.power(a, b)


OPERATORS = {
    "+": Operator(np.add, lambda a, b: (a.low + b.low, a.high + b.high)),
    "-": Operator(np.subtract, lambda a, b: (a.low - b.high, a.high - b.low)),
    "*": Operator(np.multiply, _corners(int.__mul__)),
    "/": Operator(np.floor_divide, _whole_quotient_bound, 7),
    "//": Operator(np.floor_divide, _quotient_bound, 2),
    "%": Operator(_remainder, _remainder_bound, 3),
    "^": Operator(_power, _power_bound, 3),
    "&": Operator(np.bitwise_and, _and_bound),
    "|": Operator(np.bitwise_or, _bits_bound),
    "<<": Operator(np.left_shift, _shift_bound(int.__lshift__)),
    ">>": Operator(np.right_shift, _shift_bound(int.__rshift__)),
    "xor": Operator(np.bitwise_xor, _bits_bound),
    "min": Operator(np.minimum, _corners(min)),
    "max": Operator(np.maximum, _corners(max)),
    "gcd": Operator(np.gcd, lambda a, b: (0, max(magnitude(a), magnitude(b))), 25),
    "lcm": Operator(np.lcm, lambda a, b: (0, magnitude(a) * magnitude(b)), 30),
}
