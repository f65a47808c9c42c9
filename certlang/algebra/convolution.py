"""Products of polynomials, which are lists of exact coefficients with the constant term first."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from certlang.algebra.exact import are_rational, dot, multiply_add, over_one_denominator, quotients
from certlang.algebra.library import flint, product_steps
from certlang.runtime.budget import charge, hold, reserve
from certlang.values.types import Value

_WHAT = "a convolution"
_FEW_PRODUCTS = 32  # so few are not worth loading FLINT for


def integer_convolution(a: Sequence[int], b: Sequence[int]) -> list[int]:
    if not a or not b:
        return []
    count = len(a) + len(b) - 1
    charge(60 * count, _WHAT)
    size = sum(max(max(x), -min(x)).bit_length() for x in (a, b)) + count.bit_length()
    charge(count * (400 + 2 * size) + product_steps(count * size // 2), _WHAT)
    hold(count * (40 + size // 7), _WHAT)
    reserve(count * (64 + size), _WHAT)
    left = flint().fmpz_poly(list(a))
    product = left * (left if a is b else flint().fmpz_poly(list(b)))
    return [*map(int, product.coeffs()), *[0] * (count - len(product))]


def convolution(a: Sequence[Value], b: Sequence[Value]) -> list[Value]:
    if len(a) * len(b) > _FEW_PRODUCTS and are_rational(a) and are_rational(b):
        left, under_left = first = over_one_denominator(a)
        right, under_right = first if a is b else over_one_denominator(b)
        return quotients(integer_convolution(left, right), multiply_add(under_left, under_right, 0))
    backwards, last = b[::-1], len(b) - 1
    hold(100 * (len(a) + len(b)), _WHAT)
    return [
        dot(a[max(k - last, 0) : k + 1], backwards[max(last - k, 0) : last - k + len(a)])
        for k in range(len(a) + last if a and b else 0)
    ]


def polynomial_sum(a: Sequence[Value], b: Sequence[Value]) -> list[Value]:
    """Without zeros at the top."""
    total = [multiply_add(1, x, y) for x, y in zip_longest(a, b, fillvalue=0)]
    while total and not total[-1]:
        total.pop()
    return total
