"""Decimals that stand for simple exact numbers, such as 1/3 or the square root of 3/4."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np

from certlang.algebra.elementary import sqrt
from certlang.formats.snap import simplest
from certlang.repairs.nests import WHAT, mapped
from certlang.runtime.budget import charge
from certlang.values.types import Value

_LARGEST_UNDER_A_ROOT = 10_000
_FLOAT_ERROR, _WIDEST_MARGIN = 1e-15, 1e-8
_C, _B, _R = np.array(list(product(range(1, 11), [*range(-6, 0), *range(1, 7)], (2, 3, 5)))).T
_B_ROOT_R = _B * np.sqrt(_R)


def simple_rational(number: Fraction, margin: Fraction) -> int | Fraction | None:
    """A rational within the margin, if it is simpler than chance would have it."""
    found = simplest(number, margin)
    return found if 100 * found.denominator**2 * margin < 1 else None


def guessed(answer: Value, margin: Fraction) -> Value:
    @cache
    def guess(number: Value) -> Value:
        if not isinstance(number, Fraction):
            return number
        options = (way(number, margin) for way in (simple_rational, _root, _sum_with_root))
        return next((found for found in options if found is not None), number)

    return mapped(guess, answer)


def _root(number: Fraction, margin: Fraction) -> Value:
    square = simple_rational(number * number, 2 * abs(number) * margin)
    if square is None or square.denominator > _LARGEST_UNDER_A_ROOT:
        return None
    return sqrt(square) if number > 0 else -sqrt(square)


def _sum_with_root(number: Fraction, margin: Fraction) -> Value:
    """(a + b * sqrt(r)) / c for small integers, such as the golden ratio."""
    if not (_FLOAT_ERROR <= margin <= _WIDEST_MARGIN and abs(number) < 100):
        return None
    charge(20_000, WHAT)
    a = _C * float(number) - _B_ROOT_R
    for i in np.flatnonzero(np.abs(a - np.rint(a)) <= _C * float(margin))[:1]:
        return (round(a[i]) + int(_B[i]) * sqrt(int(_R[i]))) / int(_C[i])
    return None
