"""Finite fields. Element number i has the base-p digits of i as its coefficients, as in galois."""

from __future__ import annotations

from collections.abc import Sequence

from certlang.algebra.elements import Element, Field, PrimeField, division_by_zero, mixed_fields
from certlang.algebra.extensions import extension_field
from certlang.algebra.primes import prime_power
from certlang.runtime.errors import Malformed
from certlang.runtime.memo import remembered
from certlang.values.text import show

__all__ = ["Element", "Field", "PrimeField", "division_by_zero", "field", "mixed_fields"]


def field(order: int, modulus: Sequence[int] | None = None) -> Field:
    """GF(order), with Conway's modulus unless one is given, constant term first."""
    return _field(order, None if modulus is None else tuple(modulus))


@remembered("building a field")
def _field(order: int, modulus: tuple[int, ...] | None) -> Field:
    power = prime_power(order)
    if power is None:
        raise Malformed(
            "no-such-field",
            f"no field has {show(order)} elements, since that is not a power of a prime",
            "for the integers modulo m, use `% m`, or `over=m` in `span`",
        )
    prime, degree = power
    if modulus is not None and (len(modulus) != degree + 1 or modulus[-1] % prime != 1):
        raise Malformed(
            "bad-modulus",
            f"a modulus of GF({show(order)}) has {degree + 1} coefficients, and the last is 1",
            "the constant term comes first: x^2 + x + 2 is [2, 1, 1]",
        )
    if degree == 1:
        return PrimeField(prime)
    return extension_field(prime, degree, modulus)
