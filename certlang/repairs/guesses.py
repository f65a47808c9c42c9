"""Decimals that stand for simple exact numbers, such as 1/3 or the square root of 3/4."""

from __future__ import annotations

from fractions import Fraction

from certlang.algebra.elementary import sqrt
from certlang.formats.snap import simplest
from certlang.repairs.nests import mapped
from certlang.values.types import Value

_LARGEST_UNDER_A_ROOT = 10_000


def simple_rational(number: Fraction, margin: Fraction) -> int | Fraction | None:
    """A rational within the margin, if it is simpler than chance would have it."""
    found = simplest(number, margin)
    return found if 100 * found.denominator**2 * margin < 1 else None


def guessed(answer: Value, margin: Fraction) -> Value:
    def guess(number: Value) -> Value:
        if not isinstance(number, Fraction):
            return number
        if (found := simple_rational(number, margin)) is not None:
            return found
        square = simple_rational(number * number, 2 * abs(number) * margin)
        if square is None or square.denominator > _LARGEST_UNDER_A_ROOT:
            return number
        return sqrt(square) if number > 0 else -sqrt(square)

    return mapped(guess, answer)
