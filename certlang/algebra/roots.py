"""Real roots of integer polynomials, told apart by Descartes' rule of signs and bisection."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from certlang.algebra.library import flint, product_steps
from certlang.runtime.budget import charge, reserve

Polynomial = Any  # FLINT's, over the integers

_WHAT = "finding the roots of a polynomial"


class Piece(NamedTuple):
    """The stretch from start / 2^depth to (start + 1) / 2^depth."""

    start: int
    depth: int


def composed(p: Polynomial, constant: int, slope: int) -> Polynomial:
    """p(constant + slope * x)."""
    count = len(p)
    size = p.height_bits() + count * (abs(constant) + abs(slope)).bit_length()
    charge(3000 + 300 * count + min(count**2 * (5 + size // 200), _fast_steps(count, size)), _WHAT)
    reserve(2 * count * size, _WHAT)
    return p(flint().fmpz_poly([constant, slope]))


def _fast_steps(count: int, size: int) -> int:
    return 2 * count.bit_length() * product_steps(count * size)


def _sign_changes(p: Polynomial) -> int:
    """A bound on the number of roots strictly between 0 and 1. It is exact if it is 0 or 1."""
    moved = composed(flint().fmpz_poly(p.coeffs()[::-1]), 1, 1)
    return sum(x != y for x, y in pairwise(c > 0 for c in moved.coeffs() if c))


def isolated_roots(p: Polynomial) -> Iterator[tuple[Piece, bool]]:
    """For each root of a squarefree p strictly between 0 and 1, a piece that holds no other.

    The flag tells that the root is the start of the piece. Otherwise it is strictly inside.
    """
    pending = [(Piece(0, 0), p)]
    while pending:
        piece, part = pending.pop()
        changes = _sign_changes(part)
        if changes == 1:
            yield piece, False
        elif changes:
            degree = part.degree()
            left = flint().fmpz_poly([c << degree - i for i, c in enumerate(part.coeffs())])
            right = composed(left, 1, 1)
            first, second = (Piece(2 * piece.start + i, piece.depth + 1) for i in (0, 1))
            if not right[0]:
                yield second, True
            pending += [(first, left), (second, right)]
            reserve(len(pending) * degree * right.height_bits() // 7, _WHAT)


def squarefree_part(p: Polynomial) -> Polynomial:
    """It has the roots of p, each once."""
    count = len(p)
    size = p.height_bits() + count
    charge(20_000 + 4 * _fast_steps(count, size) + count * size**2 // 200, _WHAT)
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
    return any(next(isolated_roots(side), None) for side in sides)
