"""Floats that stand for simple rationals."""

from __future__ import annotations

from fractions import Fraction

from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.text import show
from certlang.values.types import rational


def distance(value: str | float | Fraction) -> Fraction:
    """The distance that a caller allows. A float counts as the decimal that it prints as."""
    try:
        _, _, exponent = str(value).lower().partition("e")
        allowed = Fraction(str(value)) if len(exponent) <= 4 else None
    except (ValueError, ZeroDivisionError):
        allowed = None
    if allowed is None or allowed < 0:
        message = f"the distance to snap within must be a number of at least 0, not {show(value)}"
        raise Malformed("bad-option", message, "for example, --snap 1e-9")
    return allowed


def simplest(value: Fraction, within: Fraction) -> int | Fraction:
    """The rational of least denominator within a distance of `value`; of integers, the nearest."""
    bits = value.denominator.bit_length() + within.denominator.bit_length()
    charge(15_000 + 150 * bits + bits * bits // 8, "snapping floats")
    if abs(round(value) - value) <= within:
        return round(value)
    (a, b), (c, d) = (value - within).as_integer_ratio(), (value + within).as_integer_ratio()
    # Follow the continued fractions of a/b <= c/d until an integer lies between them.
    p, q, p_before, q_before = 1, 0, 0, 1
    while True:
        term = -(-a // b)
        if term * d <= c:
            return rational(Fraction(term * p + p_before, term * q + q_before))
        term -= 1
        p, q, p_before, q_before = term * p + p_before, term * q + q_before, p, q
        a, b, c, d = d, c - term * d, b, a - term * b
