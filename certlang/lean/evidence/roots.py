"""Real numbers as the pairs a + b sqrt(r) of `SquareRoots.lean`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm

from certlang.algebra.surds import Surd
from certlang.lean.checks import NoTheorem
from certlang.values.text import show
from certlang.values.types import Value

Roots = Mapping[int, int | Fraction]
"""A sum of square roots: the coefficient of each squarefree radicand."""

ONE: Roots = {1: 1}


def roots_of(number: Value) -> Roots:
    if isinstance(number, Surd):
        return number.terms
    if isinstance(number, (int, Fraction)):
        return {1: number} if number else {}
    raise NoTheorem(f"Lean's statements have no number such as {show(number)}")


def radicand(entries: Iterable[Roots]) -> int:
    """The one r that these numbers need, or 0 if they are rational."""
    found = sorted({r for entry in entries for r in entry} - {1})
    if len(found) > 1:
        roots = " and ".join(f"sqrt({show(r)})" for r in found[:2])
        raise NoTheorem(f"Lean's statements have room for one square root, but this needs {roots}")
    return found[0] if found else 0


def whole(entries: Sequence[Roots], r: int) -> list[int]:
    """The a and b of each entry in turn, of the least positive multiple in which all are whole."""
    parts = [entry.get(root, 0) for entry in entries for root in (1, r)]
    scale = Fraction(lcm(*(c.denominator for c in parts)), gcd(*(c.numerator for c in parts)) or 1)
    return [int(c * scale) for c in parts]


def quotient(entry: Roots, r: int) -> list[int]:
    """The number as a, b and a denominator."""
    return whole([entry, ONE], r)[:3]
