"""Sums of rational multiples of square roots.

The roots of distinct squarefree integers are linearly independent over the rationals, so each
such number has one spelling, and equality needs no approximation.
"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from math import gcd, isqrt, lcm
from typing import Any

from certlang.algebra.irrationals import Bounded, is_real, sign
from certlang.algebra.primes import factor, integer_root, small_factors
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits, divide_steps, fraction_steps, gcd_steps, multiply_steps
from certlang.runtime.errors import Malformed
from certlang.values.text import number_text, printing_steps, show
from certlang.values.types import Value, kind_of, rational

__all__ = ["Surd", "sign", "sqrt", "surd", "surd_root"]

_WHAT = "arithmetic with square roots"
_OPERATION_STEPS = 5000
_MOST_BITS_FACTORED = 72  # past this, a root is kept as it is written
_MOST_TERMS_DENESTED = 16


class Surd(Bounded):
    """The sum of `numerators[r] * sqrt(r) / denominator`, in lowest terms, and not rational."""

    __slots__ = ("_bits", "_hash", "denominator", "numerators")

    def __init__(self, numerators: dict[int, int], denominator: int, size: int) -> None:
        self.numerators = numerators
        self.denominator = denominator
        self._bits = size  # of the largest number in it
        self._hash: int | None = None

    @property
    def terms(self) -> Mapping[int, Fraction]:
        """The coefficient of each root, in order. The key 1 has the rational part, if any."""
        charge(len(self.numerators) * fraction_steps(self._bits, self._bits), _WHAT)
        return {r: Fraction(n, self.denominator) for r, n in sorted(self.numerators.items())}

    def __add__(self, other: Any) -> Value:
        if not isinstance(other, (int, Fraction, Surd)):
            return NotImplemented
        numerators, denominator, size = _parts(other)
        _charge(len(self.numerators) + len(numerators), self._bits, size)
        total = {r: n * denominator for r, n in self.numerators.items()}
        for r, n in numerators.items():
            total[r] = total.get(r, 0) + n * self.denominator
        return _reduced(total, self.denominator * denominator)

    def __mul__(self, other: Any) -> Value:
        if not isinstance(other, (int, Fraction, Surd)):
            return NotImplemented
        numerators, denominator, size = _parts(other)
        _charge(len(self.numerators) * len(numerators), self._bits, size)
        total: dict[int, int] = {}
        for r, n in self.numerators.items():
            for s, m in numerators.items():
                square = gcd(r, s)
                root = (r // square) * (s // square)
                total[root] = total.get(root, 0) + n * m * square
        return _reduced(total, self.denominator * denominator)

    def _split(self) -> tuple[Value, Value]:
        """The terms without a certain prime under the root, and those with it."""
        _charge(len(self.numerators), self._bits, self._bits)
        block = max(self.numerators)
        for r in self.numerators:
            if (common := gcd(block, r)) > 1:
                block = common
        without = {r: n for r, n in self.numerators.items() if r % block}
        others = {r: n for r, n in self.numerators.items() if r not in without}
        return _reduced(without, self.denominator), _reduced(others, self.denominator)

    def reciprocal(self) -> Value:
        without, others = self._split()
        conjugate = without - others
        return conjugate / (self * conjugate)

    def enclosure(self, bits: int) -> tuple[int, int]:
        # Each root is rounded down by less than 1, at a scale where all that is below 1/2.
        guard = self._bits + len(self.numerators).bit_length() + 2
        scale = bits + guard
        size = 2 * scale + self._bits
        charge(len(self.numerators) * (600 + 4 * divide_steps(size, size // 2)), _WHAT)
        middle = sum(n * isqrt(r << 2 * scale) for r, n in self.numerators.items())
        error, unit = sum(map(abs, self.numerators.values())), self.denominator << guard
        return (middle - error) // unit, -((-middle - error) // unit)

    def sign(self) -> int:
        precision = 32
        while True:
            low, high = self.enclosure(precision)
            if low >= 0 or high <= 0:
                return 1 if low >= 0 else -1
            precision *= 4

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Surd):
            charge(len(self.numerators) * (60 + self._bits // 30), _WHAT)
            return self.denominator == other.denominator and self.numerators == other.numerators
        return False if isinstance(other, (int, Fraction)) else NotImplemented

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(self.leading_digits())
        return self._hash

    def __repr__(self) -> str:
        text = ""
        for r, coefficient in self.terms.items():
            charge(printing_steps(coefficient), _WHAT)
            factors = [number_text(abs(coefficient.numerator)), f"sqrt({number_text(r)})"]
            if r == 1 or factors[0] == "1":
                del factors[r == 1]
            text += (" - " if coefficient < 0 else " + ") + "*".join(factors)
            if coefficient.denominator > 1:
                text += f"/{number_text(coefficient.denominator)}"
        return text[3:] if text[1] == "+" else "-" + text[3:]


def _parts(value: int | Fraction | Surd) -> tuple[dict[int, int], int, int]:
    if isinstance(value, Surd):
        return value.numerators, value.denominator, value._bits
    return {1: value.numerator}, value.denominator, bits(value)


def _charge(terms: int, left: int, right: int) -> None:
    size = left + right
    if size < 120 and terms < 1000:
        charge(_OPERATION_STEPS + 400 * terms, _WHAT)
        return
    charge(terms * (300 + 3 * multiply_steps(left, right) + gcd_steps(size, size)), _WHAT)
    reserve(terms * (160 + size // 4), _WHAT)


def _reduced(numerators: dict[int, int], denominator: int) -> Value:
    common = gcd(denominator, *numerators.values())
    numerators = {r: n // common for r, n in numerators.items() if n}
    denominator //= common
    if len(numerators) <= (1 in numerators):
        whole = numerators.get(1, 0)
        return whole if denominator == 1 else Fraction(whole, denominator)
    size = max(map(int.bit_length, (denominator, *numerators, *numerators.values())))
    return Surd(numerators, denominator, size)


def surd(terms: Mapping[int, int | Fraction]) -> Value:
    """The sum of `terms[r] * sqrt(r)`. The caller knows that each r is squarefree."""
    size = sum(map(bits, terms.values()))
    _charge(len(terms), size, size)
    denominator = lcm(*(c.denominator for c in terms.values()))
    return _reduced({r: int(c * denominator) for r, c in terms.items()}, denominator)


def sqrt(value: Value) -> Value:
    """The exact square root of a number that is not negative."""
    if not is_real(value):
        raise Malformed("wrong-type", f"sqrt takes a real number, not {kind_of(value)}")
    if sign(value) < 0:
        raise Malformed("domain", f"{show(value)} is negative, and has no real square root")
    root = surd_root(value)
    if root is not None:
        return root
    from certlang.algebra.elementary import root as any_root

    return any_root(value, 2)


def surd_root(value: Value) -> Value:
    """The square root of a number >= 0 as a rational or a surd, or None if none is found."""
    if isinstance(value, Surd):
        return _denested(value) if len(value.numerators) <= _MOST_TERMS_DENESTED else None
    if not isinstance(value, (int, Fraction)):
        return None
    top, bottom = _integer_sqrt(value.numerator), _integer_sqrt(value.denominator)
    if top is None or bottom is None:
        return None
    quotient = top if bottom == 1 else top * (Fraction(1) / bottom)
    return rational(quotient) if isinstance(quotient, Fraction) else quotient


def _integer_sqrt(n: int) -> Value:
    if (root := integer_root(n, 2)) ** 2 == n:
        return root
    exponents, rest = small_factors(n)
    if (root := integer_root(rest, 2)) ** 2 == rest:
        exponents[root] = 2
    elif rest.bit_length() <= _MOST_BITS_FACTORED:
        exponents |= factor(rest)
    else:
        return None
    outside = inside = 1
    for p, exponent in exponents.items():
        outside *= p ** (exponent // 2)
        inside *= p ** (exponent % 2)
    return _reduced({inside: outside}, 1)


def _denested(value: Surd) -> Value:
    """sqrt(a + b) is sqrt((a + c) / 2) +- sqrt((a - c) / 2), where c is sqrt(a^2 - b^2)."""
    a, b = value._split()
    norm = value * (a - b)
    c = surd_root(norm) if sign(norm) > 0 else None
    if c is None:
        return None
    # Each step must leave fewer primes under the roots, or it might never end.
    before = lcm(*value.numerators)
    after = lcm(*_parts(a)[0], *_parts(c)[0])
    if before % after or before == after:
        return None
    larger, smaller = (surd_root((a + side) * Fraction(1, 2)) for side in (c, -c))
    return None if larger is None or smaller is None else larger + sign(b) * smaller
