"""Sums of rational multiples of square roots.

The roots of distinct squarefree integers are linearly independent over the rationals, so each
such number has one spelling, and equality needs no approximation.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import gcd, isqrt, lcm
from typing import Any

from certlang.algebra.exact import multiply_add
from certlang.algebra.irrationals import Bounded, sign
from certlang.algebra.primes import TRIAL_LIMIT, factor, integer_root, small_factors
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits, divide_steps, fraction_steps, gcd_steps, multiply_steps
from certlang.values.text import number_text, printing_steps
from certlang.values.types import Value, rational

__all__ = ["Surd", "collected", "sign", "surd", "surd_root"]

_WHAT = "arithmetic with square roots"
_OPERATION_STEPS = 5000
_MOST_BITS_FACTORED = 64  # past one word factoring is slow, and a root is kept as it is written
_MOST_TERMS_DENESTED = 16
_MOST_SHARED_BITS = 2048  # of the one denominator of a long sum


class Surd(Bounded):
    """The sum of `numerators[r] * sqrt(r) / denominator`, in lowest terms, and not rational."""

    __slots__ = ("_hash", "denominator", "length", "numerators", "size")

    def __init__(self, numerators: dict[int, int], denominator: int, size: int) -> None:
        self.numerators = numerators
        self.denominator = denominator
        self.length = len(numerators)
        self.size = size  # the bits of the largest number in it
        self._hash: int | None = None

    @property
    def terms(self) -> Mapping[int, Fraction]:
        """The coefficient of each root, in order. The key 1 has the rational part, if any."""
        charge(len(self.numerators) * fraction_steps(self.size, self.size), _WHAT)
        return {r: Fraction(n, self.denominator) for r, n in sorted(self.numerators.items())}

    def _plus(self, other: Any) -> Value:
        if not isinstance(other, (int, Surd, Fraction)):
            return NotImplemented
        numerators, denominator, size = _parts(other)
        _charge(len(self.numerators) + len(numerators), self.size, size)
        total = {r: n * denominator for r, n in self.numerators.items()}
        for r, n in numerators.items():
            total[r] = total.get(r, 0) + n * self.denominator
        return _reduced(total, self.denominator * denominator)

    def _times(self, other: Any) -> Value:
        if not isinstance(other, (int, Surd, Fraction)):
            return NotImplemented
        numerators, denominator, size = _parts(other)
        _charge(len(self.numerators) * len(numerators), self.size, size)
        total: dict[int, int] = {}
        for r, n in self.numerators.items():
            for s, m in numerators.items():
                square = gcd(r, s)
                root = (r // square) * (s // square)
                total[root] = total.get(root, 0) + n * m * square
        return _reduced(total, self.denominator * denominator)

    def _split(self) -> tuple[Value, Value]:
        """The terms without a certain prime under the root, and those with it."""
        _charge(len(self.numerators), self.size, self.size)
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
        guard = self.size + len(self.numerators).bit_length() + 2
        scale = bits + guard
        size = 2 * scale + self.size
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

    def compare(self, other: Value) -> int:
        if isinstance(other, (int, Surd, Fraction)):
            return sign(self - other)
        return -other.compare(self)

    def _equals(self, other: Value) -> bool:
        if isinstance(other, Surd):
            charge(len(self.numerators) * (60 + self.size // 30), _WHAT)
            return self.denominator == other.denominator and self.numerators == other.numerators
        return isinstance(other, Bounded) and other == self

    def as_rational(self) -> None:
        return None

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
        return value.numerators, value.denominator, value.size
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
    _charge(len(terms), size, 0)
    return _over(terms, lcm(*(c.denominator for c in terms.values())))


def _over(terms: Mapping[int, int | Fraction], common: int) -> Value:
    """The sum, given a common denominator of the coefficients."""
    _charge(len(terms), common.bit_length(), max(map(bits, terms.values()), default=0))
    return _reduced({r: c.numerator * (common // c.denominator) for r, c in terms.items()}, common)


def collected(values: Iterable[int | Fraction | Surd]) -> list[Value]:
    """Numbers with the same sum, no two of which share a root. A short sum is one number."""
    terms: dict[int, Value] = {}
    for value in values:
        for r, coefficient in value.terms.items() if isinstance(value, Surd) else [(1, value)]:
            terms[r] = multiply_add(1, coefficient, terms[r]) if r in terms else coefficient
    found: list[Value] = []
    numerators: dict[int, Value] = {}
    common = 1
    for place, (r, coefficient) in enumerate(terms.items(), 1):
        charge(1000 + 3 * gcd_steps(common.bit_length(), bits(coefficient)), _WHAT)
        numerators[r], common = coefficient, lcm(common, coefficient.denominator)
        is_long = common.bit_length() > _MOST_SHARED_BITS and len(terms) > _MOST_TERMS_DENESTED
        if is_long or place == len(terms):
            found.append(_over(numerators, common))
            numerators, common = {}, 1
    return found


def surd_root(value: Value) -> Value:
    """The square root of a number >= 0 as a rational or a surd, or None if none is found."""
    if isinstance(value, Surd):
        return _denested(value) if len(value.numerators) <= _MOST_TERMS_DENESTED else None
    if not isinstance(value, (int, Fraction)):
        return None
    top = _integer_sqrt(value.numerator)
    if top is None or (bottom := _integer_sqrt(value.denominator)) is None:
        return None
    quotient = top if bottom == 1 else top * (Fraction(1) / bottom)
    return rational(quotient) if isinstance(quotient, Fraction) else quotient


def _integer_sqrt(n: int) -> Value:
    if (root := integer_root(n, 2)) ** 2 == n:
        return root
    exponents, rest = small_factors(n)
    if (root := integer_root(rest, 2)) ** 2 == rest:
        exponents[root] = 2
    elif rest < TRIAL_LIMIT**3:  # it has at most two primes, and they differ
        exponents[rest] = 1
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
