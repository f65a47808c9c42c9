"""Arrays of galois, in which a number stands for an element and not for 1 + ... + 1."""

from __future__ import annotations

import sys

import numpy as np

from certlang.runtime.budget import charge, hold
from certlang.values.types import Value, is_extension_array

_WHAT = "reading an array of field elements"


def from_galois(value: Value, depth: int = 4) -> Value:
    """A caller's value, with each array over GF(p^k) in its lists made of our own elements."""
    if "galois" not in sys.modules:
        return value
    if is_extension_array(value):
        from certlang.algebra.fields import field

        charge(500 * value.size, _WHAT)
        hold(320 * value.size, _WHAT)
        theirs = type(value)
        ours = field(theirs.order, theirs.irreducible_poly.coeffs.tolist()[::-1])
        return np.asarray(np.frompyfunc(ours.element, 1, 1)(np.asarray(value)))
    if not depth or type(value) not in (list, tuple):
        return value
    charge(200 + 20 * len(value), _WHAT)
    if set(map(type, value)) <= {int, float, str}:
        return value
    return type(value)(from_galois(item, depth - 1) for item in value)
