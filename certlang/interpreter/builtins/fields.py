"""Finite fields."""

from __future__ import annotations

from certlang.algebra.fields import Element, Field, field
from certlang.interpreter.builtins.arguments import integer, wrong_type
from certlang.runtime.budget import charge
from certlang.runtime.costs import divide_steps
from certlang.values.containers import iterate, listed
from certlang.values.types import Value, Vec

_WHAT = "reading a modulus"


def GF(q: Value, modulus: Value = None) -> Field:
    """GF(q, modulus=None)

    The field F with q elements, as the set of them in order of number. Its modulus is Conway's
    polynomial, or the monic irreducible one that is given, constant term first.

    `F(i)` is element number i, whose coefficients are the digits of i in base p; if q is prime,
    any integer will do. `F` converts vectors, words and lists entry by entry, and `int` goes back.
    In arithmetic and under `==`, an integer n beside an element is 1 + ... + 1. As a member or a
    key, an element equals only the integer in 0..p-1 that it stands for. GF(4) is not Z_4.

    Example: [int(x + x) for x in GF(4)]  #=> [0, 0, 0, 0]
    Example: GF(9, modulus=[1, 0, 1])(3)^2 == -1  #=> True
    """
    order = integer("GF", q, role="the number of elements")
    if modulus is None:
        return field(order)
    given = (int(c) if isinstance(c, Element) else c for c in iterate(listed(modulus), 300))
    lower_first = [integer("GF", c, role="a coefficient") for c in given]
    sizes = map(int.bit_length, lower_first)  # each is hashed, and then reduced
    charge(sum(3 * divide_steps(size, min(order.bit_length(), size // 2)) for size in sizes), _WHAT)
    return field(order, lower_first)


def primitive(F: Value) -> Element:
    """primitive(F)

    The element of least number whose powers are all the elements but 0.

    Example: int(primitive(GF(7)))  #=> 3
    """
    if not isinstance(F, Field):
        raise wrong_type("primitive", "a field", F, "write primitive(GF(q))")
    return F.primitive()


def coefficients(x: Value) -> Vec:
    """coefficients(x)

    An element of GF(p^k) as a vector over GF(p), constant term first.

    Example: int(coefficients(GF(27)(5)))  #=> vec(2, 1, 0)
    """
    if not isinstance(x, Element):
        raise wrong_type("coefficients", "a field element", x, "F(i) is element number i of F")
    return Vec(map(field(x.field.characteristic).element, x.coefficients()))
