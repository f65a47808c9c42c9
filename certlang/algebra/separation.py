"""How near to 0 an algebraic number can be without being 0.

This is the bound of Burnikel, Funke, Mehlhorn, Schirra and Schmitt (2009). Write the number as
U / L, for algebraic integers whose conjugates are at most u and l in size, in a field of degree D.
The norm of U is an integer, so a number that is not 0 is at least 1 / (u^(D-1) l) in size.
"""

from __future__ import annotations

from collections.abc import Hashable
from math import isqrt, lcm, prod
from typing import NamedTuple

from certlang.algebra.expressions import Expression
from certlang.algebra.primes import factor
from certlang.algebra.surds import Surd
from certlang.runtime.budget import charge
from certlang.runtime.costs import divide_steps, gcd_steps
from certlang.values.types import Value

_WHAT = "comparing algebraic numbers"
_HOPELESS = 1 << 64  # sizes stop here, far past any precision that could be reached


class _Heights(NamedTuple):
    top: int  # the binary logarithm of u, rounded up
    bottom: int  # and of l
    degree: int
    divides: bool  # if not, L is a rational integer


def zero_gap(number: Expression) -> int:
    """If the number is below 2 to minus this in size, it is 0."""
    top, bottom, degree, _ = _heights(number)
    return (degree - 1) * top + bottom


def denominator_bits(number: Expression) -> int:
    """If the number is rational, its denominator is at most 2 to this: it divides the norm of L."""
    _, bottom, degree, divides = _heights(number)
    return bottom * degree if divides else bottom


def _log(size: int) -> int:
    return max(size - 1, 0).bit_length()


def _heights(number: Expression) -> _Heights:
    # Parts that are written alike get one label, so that a root counts once in the degree.
    labels: dict[Hashable, int] = {}
    found: dict[int, tuple[int, int, int]] = {}
    radicands: set[int] = set()
    degree, turn, divides = 1, 1, False

    def described(value: Value) -> tuple[int, int, int]:
        if isinstance(value, Expression):
            return found[id(value)]
        terms = value.numerators if isinstance(value, Surd) else {1: value.numerator}
        size = sum(r.bit_length() + n.bit_length() for r, n in terms.items())
        charge(1000 * len(terms) + divide_steps(size, max(terms).bit_length()), _WHAT)
        radicands.update(terms)
        top = sum(abs(n) * (isqrt(r - 1) + 1) for r, n in terms.items())
        label = labels.setdefault((frozenset(terms.items()), value.denominator), len(labels))
        return label, _log(top), _log(value.denominator)

    for part in number.parts():
        charge(1500 + 1000 * len(part.operands), _WHAT)
        operands = [described(x) for x in part.operands]
        key = (part.operation, part.detail, *sorted(label for label, _, _ in operands))
        if part.operation == "cos_pi":  # twice it is a sum of two roots of unity
            top = bottom = 1
            charge(gcd_steps(turn.bit_length(), part.detail.denominator.bit_length()), _WHAT)
            turn = lcm(turn, 2 * part.detail.denominator)
        elif part.operation == "maximum":
            top, bottom, own_degree = part.detail.heights()
            degree = degree if key in labels else min(degree * own_degree, _HOPELESS)
        elif part.operation == "inverse":
            ((_, bottom, top),), divides = operands, True
        elif part.operation == "root":
            ((_, top, bottom),) = operands
            top = -(-(top + (part.detail - 1) * bottom) // part.detail)
            degree = degree if key in labels else min(degree * part.detail, _HOPELESS)
        else:
            top, bottom = (sum(operand[i] for operand in operands) for i in (1, 2))
            if part.operation == "sum":
                top = max(u - v for _, u, v in operands) + bottom + _log(len(operands))
        label = labels.setdefault(key, len(labels))
        found[id(part)] = label, min(top, _HOPELESS), min(bottom, _HOPELESS)

    _, top, bottom = found[id(number)]
    if max(*map(max, found.values()), turn) >= _HOPELESS:
        return _Heights(_HOPELESS, _HOPELESS, _HOPELESS, True)
    radicands.discard(1)
    primes: set[int] = set()
    for r in radicands:
        if len(primes) < _HOPELESS.bit_length():
            primes.update(factor(r))
    degree <<= min(len(primes), len(radicands))
    if degree >= _HOPELESS:
        return _Heights(max(top, 1), bottom, _HOPELESS, divides)
    totient = prod((p - 1) * p ** (e - 1) for p, e in factor(turn).items())
    return _Heights(max(top, 1), bottom, degree * max(totient // 2, 1), divides)
