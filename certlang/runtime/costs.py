"""The steps that CPython takes over big integers, from their sizes in bits."""

from __future__ import annotations

from fractions import Fraction
from math import isqrt

_LIMB = 30  # bits
_KARATSUBA_LIMBS = 64
_CALL = 40
_MOST_BITS = 1 << 64  # no budget pays for so many, and the price of more could itself be dear


def bits(value: int | Fraction) -> int:
    if isinstance(value, int):
        return value.bit_length()
    return value.numerator.bit_length() + value.denominator.bit_length()


def multiply_steps(left: int, right: int) -> int:
    short, long = min(left, right, _MOST_BITS) // _LIMB + 1, max(left, right) // _LIMB + 1
    if short > _KARATSUBA_LIMBS:
        # Karatsuba takes short^0.585 for each limb; whole numbers keep the count reproducible.
        return long * isqrt(short) * (short.bit_length() + 1)
    return _CALL + 3 * short * long // 2


def divide_steps(dividend: int, divisor: int) -> int:
    quotient = max(dividend - divisor, 0) // _LIMB + 1
    return _CALL + 2 * quotient * (min(dividend, divisor, _MOST_BITS) // _LIMB + 3)


def gcd_steps(left: int, right: int) -> int:
    short, long = min(left, right, _MOST_BITS), max(left, right)
    return divide_steps(long, short) + (short // _LIMB + 1) * (2 * short // _LIMB + 150)


def fraction_steps(left: int, right: int) -> int:
    """One operation on fractions of these sizes."""
    return 3000 + 2 * multiply_steps(left, right) + gcd_steps(left, right)


def power_steps(result: int) -> int:
    """A power, or any balanced product, that has `result` bits."""
    return 3 * multiply_steps(result // 2, result // 2) // 2


def modpow_steps(exponent: int, modulus: int) -> int:
    each = multiply_steps(modulus, modulus) + divide_steps(2 * modulus, modulus)
    return (min(exponent, _MOST_BITS) + 1) * each
