"""Products of polynomials, which are lists of exact coefficients with the constant term first.

Integer coefficients are written side by side as the digits of one long integer, which FLINT
multiplies (Kronecker's substitution). That way no Python integer is made until it is asked for.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np

from certlang.algebra.exact import dot, multiply_add
from certlang.algebra.library import flint, product_steps
from certlang.runtime.budget import charge, hold, reserve
from certlang.values.packed import (
    PackedRationals,
    from_quotients,
    over_one_denominator,
    unpacked,
)
from certlang.values.types import Array, List, Value

_WHAT = "a convolution"
_FEW_PRODUCTS = 32  # so few are not worth loading FLINT for
_MOST_BITS = 1 << 24  # of a common denominator
_FLOAT_BITS = 900


def convolution(a: Value, b: Value) -> Value:
    """Of two lists, which may be packed. So may the result."""
    if len(a) * len(b) > _FEW_PRODUCTS and (left := over_one_denominator(a, _MOST_BITS)):
        right = left if a is b else over_one_denominator(b, _MOST_BITS)
        if right:
            product = LongRationals(_product(left[0], right[0]), multiply_add(left[1], right[1], 0))
            if product.denominator == 1:
                return from_quotients(product.numerators(), 1)
            return product
    a, backwards, last = unpacked(a), unpacked(b)[::-1], len(b) - 1
    hold(100 * (len(a) + len(b)), _WHAT)
    return List(
        dot(a[max(k - last, 0) : k + 1], backwards[max(last - k, 0) : last - k + len(a)])
        for k in range(len(a) + last if a and backwards else 0)
    )


def polynomial_product(a: Sequence[Value], b: Sequence[Value]) -> list[Value]:
    return unpacked(convolution(a, b))


def polynomial_sum(a: Sequence[Value], b: Sequence[Value]) -> list[Value]:
    """Without zeros at the top."""
    total = [multiply_add(1, x, y) for x, y in zip_longest(a, b, fillvalue=0)]
    while total and not total[-1]:
        total.pop()
    return total


def nonzero_terms(a: Array, b: Array) -> int:
    """How many coefficients of the product of two arrays of integers are not 0."""
    return int(np.count_nonzero(_product(a, b).any(axis=1)))


def product_cost(count: int, width: int) -> int:
    """The steps of a product that has so many coefficients of so many bytes."""
    return 40_000 + count * (10 + 16 * width) + product_steps(4 * count * width)


def _product(a: Array, b: Array) -> Array:
    """A row of bytes for each coefficient, in two's complement, least significant first."""
    count = len(a) + len(b) - 1
    charge(count * (80 if object in (a.dtype, b.dtype) else 2), _WHAT)
    size = sum(max(int(x.max()), -int(x.min())).bit_length() for x in (a, b))
    width = (size + min(len(a), len(b)).bit_length()) // 8 + 1
    charge(product_cost(count, width), _WHAT)
    reserve(12 * count * width, _WHAT)
    hold(count * width, _WHAT)
    left = _long_integer(a, width)
    product = left * (left if a is b else _long_integer(b, width))
    raw = (int(product) + _offsets(count, width)).to_bytes(count * width, "little")
    rows = np.frombuffer(raw, np.uint8).reshape(count, width).copy()
    rows[:, -1] ^= 0x80
    return rows


def _offsets(count: int, width: int) -> int:
    """Half the range of a digit, in each digit. With it added, no digit is negative."""
    return int.from_bytes((bytes(width - 1) + b"\x80") * count, "little")


def _long_integer(coefficients: Array, width: int) -> Any:
    if coefficients.dtype == object:
        charge(150 * len(coefficients), _WHAT)
        raw = [x.to_bytes(width, "little", signed=True) for x in coefficients.tolist()]
        rows = np.frombuffer(bytearray().join(raw), np.uint8).reshape(-1, width)
    else:
        words = np.empty((len(coefficients), -(-width // 8)), "<i8")
        words[:, 0], words[:, 1:] = coefficients, -(coefficients[:, None] < 0).astype(np.int8)
        rows = words.view(np.uint8)[:, :width]
    rows[:, -1] ^= 0x80
    return flint().fmpz(int.from_bytes(rows.tobytes(), "little") - _offsets(*rows.shape))


class LongRationals(PackedRationals):
    """A list of rationals whose numerators are still the rows of bytes that `_product` gives."""

    def __init__(self, rows: Array, denominator: int) -> None:
        self.layout, self.is_set, self.denominator = Fraction, False, denominator
        self._rows, self._reads = rows, 0

    def __len__(self) -> int:
        return len(self._rows)

    def numerators(self) -> list[int]:
        count, width = self._rows.shape
        charge(count * (250 + 2 * width), _WHAT)
        hold(count * (40 + 2 * width), _WHAT)
        pieces = self._rows.view(f"V{width}")[:, 0].tolist()
        return [int.from_bytes(piece, "little", signed=True) for piece in pieces]

    @cached_property
    def stored(self) -> Array:  # type: ignore[override]
        return np.array(self.numerators(), object)[:, None]

    def part(self, places: slice | Array) -> PackedRationals:
        return LongRationals(self._rows[places], self.denominator)

    def estimates(self) -> Array | None:
        """A float for each member, with a relative error below 2^-45. None if they are too large.

        Each is a sum of at most 29 exact terms of one sign, and 1, over the rounded denominator.
        """
        count, width = self._rows.shape
        if max(8 * width, self.denominator.bit_length()) > _FLOAT_BITS:
            return None
        charge(20_000 + count * (10 + 2 * width), _WHAT)
        is_negative = self._rows[:, -1] >> 7
        sizes = np.zeros((count, -(-width // 4) * 4), np.uint8)
        np.bitwise_xor(self._rows, (is_negative * np.uint8(255))[:, None], out=sizes[:, :width])
        words = sizes.view("<u4").astype(float)
        size = words @ np.ldexp(1.0, 32 * np.arange(words.shape[1])) + is_negative
        return np.where(is_negative, -size, size) / float(self.denominator)
