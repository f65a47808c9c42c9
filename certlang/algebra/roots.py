"""Real roots of integer polynomials: told apart by Descartes' rule of signs, and then narrowed."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from certlang.algebra.exact import without_denominators
from certlang.algebra.library import flint, product_steps
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits, fraction_steps

Polynomial = Any  # FLINT's, over the integers

_WHAT = "finding the roots of a polynomial"


class Stretch(NamedTuple):
    """The numbers strictly between two ends, or the one number if the ends are equal."""

    low: Fraction
    high: Fraction


def composed(p: Polynomial, constant: int, slope: int, unit: int, degree: int) -> Polynomial:
    """p((constant + slope * x) / unit) * unit^degree, where the degree is at least that of p."""
    count = degree + 1
    size = p.height_bits() + count * (abs(constant) + abs(slope) + unit).bit_length()
    by_horner = count**2 * (10 + size * (1 + unit.bit_length() // 64) // 100)
    charge(5000 + count * (1000 + product_steps(size)), _WHAT)
    charge(min(by_horner, _fast_steps(count, size)), _WHAT)
    reserve(2 * count * size, _WHAT)
    if unit > 1:
        scale = flint().fmpz(unit)
        p = flint().fmpz_poly([c * scale ** (degree - i) for i, c in enumerate(p.coeffs())])
    return p(flint().fmpz_poly([constant, slope]))


def _fast_steps(count: int, size: int) -> int:
    return 2 * count.bit_length() * product_steps(count * size)


def value_at(p: Polynomial, x: Fraction) -> Any:
    """As FLINT's fraction."""
    count, length = len(p), x.denominator.bit_length()
    size = p.height_bits() + count * length
    each = 100 + size * product_steps(length) // max(length, 2000)
    charge(3000 + count * each + 10 * product_steps(size), _WHAT)
    reserve(size, _WHAT)
    return p(flint().fmpq(x.numerator, x.denominator))


def _sign_changes(p: Polynomial, stretch: Stretch) -> int:
    """A bound on the number of roots in the stretch. It is exact if it is 0 or 1."""
    (low, high), unit = without_denominators(stretch)
    on_unit_interval = composed(p, low, high - low, unit, p.degree())
    moved = composed(flint().fmpz_poly(on_unit_interval.coeffs()[::-1]), 1, 1, 1, p.degree())
    return sum(x != y for x, y in pairwise(c > 0 for c in moved.coeffs() if c))


def isolated_roots(p: Polynomial, within: Stretch) -> Iterator[Stretch]:
    """For each root of a squarefree p in a stretch, a smaller stretch that holds no other."""
    pending = [within]
    while pending:
        low, high = stretch = pending.pop()
        changes = _sign_changes(p, stretch)
        if changes == 1:
            yield stretch
        elif changes:
            middle = (low + high) / 2
            if not value_at(p, middle):
                yield Stretch(middle, middle)
            pending += [Stretch(low, middle), Stretch(middle, high)]


def narrowed(p: Polynomial, stretch: Stretch, precision: int) -> Stretch:
    """The stretch of one simple root, cut down to at most 2^-precision. Its ends are dyadic.

    Newton's method proposes a far smaller stretch, which is taken if p changes sign across it.
    """
    low, high = stretch
    derivative, gain = p.derivative(), 2
    is_rising = (value_at(p, low) or value_at(derivative, low)) < 0
    while (width := high - low) * (1 << precision) > 1:
        charge(12 * fraction_steps(bits(low), bits(high)), _WHAT)
        middle = (low + high) / 2
        value, slope = value_at(p, middle), value_at(derivative, middle)
        if not value:
            return Stretch(middle, middle)
        low, high = (middle, high) if (value < 0) == is_rising else (low, middle)
        depth = min(width.denominator.bit_length() - width.numerator.bit_length() + gain, precision)
        if slope:
            unit = Fraction(1, 4 << depth)
            step = int((value.p * slope.q << depth + 2) // (value.q * slope.p))
            left, right = ((middle // unit - step + side) * unit for side in (-2, 2))
            if low < left < right < high and (value_at(p, left) < 0) != (value_at(p, right) < 0):
                if not value_at(p, left) or not value_at(p, right):
                    root = right if value_at(p, left) else left
                    return Stretch(root, root)
                low, high, gain = left, right, 4 * gain
        gain = max(gain // 2, 2)
    return Stretch(low, high)


def squarefree_part(p: Polynomial) -> Polynomial:
    """It has the roots of p, each once."""
    count = len(p)
    size = p.height_bits() + count
    charge(20_000 + 2 * _fast_steps(count, size) + count * size**2 // 200, _WHAT)
    return p // p.gcd(p.derivative())


def irreducible_factors(coefficients: list[int]) -> list[list[int]]:
    """Each has no common factor in its coefficients, and the last of them is positive."""
    p = flint().fmpz_poly(coefficients)
    count = len(p)
    charge(100_000 + 10 * count**2 * (20 * count + product_steps(p.height_bits())), _WHAT)
    return [list(map(int, factor.coeffs())) for factor, _ in p.factor()[1]]


def has_positive_root(irreducible: list[int]) -> bool:
    """For a degree of at least 2, so that 1 is no root."""
    sides = (flint().fmpz_poly(side) for side in (irreducible, irreducible[::-1]))
    return any(
        next(isolated_roots(side, Stretch(Fraction(0), Fraction(1))), None) for side in sides
    )
