"""Complex numbers whose two parts are rational. One whose imaginary part is 0 is a rational."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from certlang.algebra.exact import multiply_add
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.arrays import narrowed
from certlang.values.text import show
from certlang.values.types import Array, Value, kind_of

_WHAT = "arithmetic with complex numbers"
_RATIONALS = (int, Fraction)


@dataclass(frozen=True, slots=True)
class Gaussian:
    """Python's rationals have `real` and `imag` too, so either may stand beside it."""

    real: int | Fraction
    imag: int | Fraction
    kind = "a complex number"

    def __mul__(self, other: Any) -> Value:
        real = multiply_add(self.real, other.real, multiply_add(-self.imag, other.imag, 0))
        imag = multiply_add(self.real, other.imag, multiply_add(self.imag, other.real, 0))
        return gaussian(real, imag)

    __rmul__ = __mul__

    def __rtruediv__(self, other: Any) -> Value:
        conjugate = Gaussian(self.real, -self.imag)
        return conjugate * (Fraction(1) / (self * conjugate)) * other

    def __truediv__(self, other: Any) -> Value:
        return self * (Fraction(1) / other)

    def __pow__(self, exponent: int) -> Value:
        result: Value = 1
        for bit in bin(exponent)[2:]:
            result = multiply_add(multiply_add(result, result, 0), self if bit == "1" else 1, 0)
        return result

    def __repr__(self) -> str:
        return show((self.real, self.imag), 1 << 60)


def gaussian(real: Value, imag: Value) -> Value:
    for part in (real, imag):
        if not isinstance(part, _RATIONALS):
            message = f"the parts of a complex coefficient are rational, but {show(part)} is"
            raise Malformed("wrong-type", f"{message} {kind_of(part)}")
    return Gaussian(real, imag) if imag else real


def is_complex(entries: Array) -> bool:
    """Whether an exact array holds a number that is not real."""
    if entries.dtype != object:
        return False
    charge(30 * entries.size, _WHAT)
    return Gaussian in map(type, entries.flat)


def from_pairs(pairs: Array) -> Array:
    """The numbers whose real and imaginary parts lie along the last axis of an exact array."""
    charge(800 * pairs.size, _WHAT)
    hold(40 * pairs.size, _WHAT)
    return narrowed(np.frompyfunc(gaussian, 2, 1)(pairs[..., 0], pairs[..., 1]))


def as_pairs(entries: Array) -> Array:
    """The inverse of `from_pairs`."""
    charge(500 * entries.size, _WHAT)
    hold(16 * entries.size, _WHAT)
    parts = np.frompyfunc(lambda x: (x.real, x.imag) if type(x) is Gaussian else (x, 0), 1, 2)
    return narrowed(np.stack(parts(entries), axis=-1))
