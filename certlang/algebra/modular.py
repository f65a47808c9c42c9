"""Exact arithmetic on arrays of integers, in int64 where that cannot overflow."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from certlang.runtime.budget import charge, current
from certlang.runtime.costs import modpow_steps
from certlang.values.types import Array

_CALL_STEPS = 2500
_WHAT = "arithmetic on arrays"


def dtype_below(bound: int) -> Any:
    """The type of array that holds integers below `bound` in size."""
    return np.int64 if bound < 1 << 63 else object


def widened(values: Any, bound: int) -> Array:
    return np.asarray(values, dtype=dtype_below(bound))


def charge_entries(count: int, bound: int, passes: int = 1) -> None:
    """Charge for products modulo something, entry by entry, on integers below `bound`."""
    size = bound.bit_length()
    steps, width = (5, 8) if size < 64 else (modpow_steps(0, size // 2), 40 + size // 7)
    budget = current()
    budget.charge(passes * (_CALL_STEPS + count * steps), _WHAT)
    budget.reserve(3 * width * count, _WHAT)


def broadcast_size(left: Array, right: Array) -> int:
    return left.size if not right.ndim else np.broadcast(left, right).size


def integer_matmul(left: Array, right: Array, largest_product: int) -> Array:
    """`left @ right`, exactly, given a bound on the size of a product of two entries."""
    inner = left.shape[-1]
    bound = max(inner, 1) * largest_product + 1
    results = prod(left.shape[:-1]) * prod(right.shape[1:])
    charge_entries(results + left.size + right.size, bound)
    if bound < 1 << 53 and results * inner > 4096:
        # Each partial sum is an integer below 2^53, so the floats are exact in any order.
        charge(results * inner // 8, _WHAT)
        return (left.astype(np.float64) @ right.astype(np.float64)).astype(np.int64)
    each = 1 if bound < 1 << 63 else modpow_steps(0, bound.bit_length() // 2)
    charge(results * inner * each, _WHAT)
    return widened(widened(left, bound) @ widened(right, bound), bound)


class Residues:
    """The integers modulo `order`, on arrays whose entries lie in 0..order-1."""

    def __init__(self, order: int) -> None:
        self.order = order
        self.dtype = dtype_below(2 * order)

    def _apply(self, operation: np.ufunc, left: Any, right: Any, bound: int) -> Array:
        left, right = widened(left, bound), widened(right, bound)
        charge_entries(broadcast_size(left, right), bound)
        return self._reduced(operation(left, right))

    def _reduced(self, values: Any) -> Array:
        if getattr(values, "size", 0) > 512:  # NumPy vectorises // by one number, but not %
            return (values - values // self.order * self.order).astype(self.dtype, copy=False)
        return np.asarray(values % self.order, dtype=self.dtype)

    def add(self, left: Any, right: Any) -> Array:
        return self._apply(np.add, left, right, 2 * self.order)

    def subtract(self, left: Any, right: Any) -> Array:
        return self._apply(np.subtract, left, right, 2 * self.order)

    def multiply(self, left: Any, right: Any) -> Array:
        return self._apply(np.multiply, left, right, self.order**2)

    def negative(self, values: Any) -> Array:
        return self.subtract(0, values)

    def less_multiples(self, vectors: Array, weights: Array, row: Array) -> Array:
        """Each vector minus its weight times the row."""
        bound = self.order**2
        charge_entries(vectors.size, bound)
        return self._reduced(vectors - widened(weights, bound)[..., None] * row)

    def matmul(self, left: Array, right: Array) -> Array:
        """`left @ right`, where `right` is a vector or a matrix."""
        return self._reduced(integer_matmul(left, right, self.order**2))


def to_digits(numbers: Any, base: int, length: int) -> Array:
    """The digits along a new last axis, least significant first."""
    bound = base**length
    numbers = widened(numbers, bound)
    charge_entries(numbers.size * length, bound, passes=2)
    return widened(numbers[..., None] // _places(base, length) % base, 2 * base)


def from_digits(digits: Array, base: int) -> Array:
    bound = base ** digits.shape[-1]
    charge_entries(digits.size, bound)
    return widened(widened(digits, bound) @ _places(base, digits.shape[-1]), 2 * bound)


def _places(base: int, length: int) -> Array:
    return base ** np.arange(length, dtype=dtype_below(base**length))
