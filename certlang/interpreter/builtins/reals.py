"""Irrational numbers. They are exact: a comparison is proved, or the verdict is undecided."""

from __future__ import annotations

from fractions import Fraction

from certlang.algebra import elementary
from certlang.algebra.exact import multiply_add
from certlang.algebra.reals import multiple_of_pi
from certlang.interpreter.builtins.numbers import real
from certlang.runtime.errors import Malformed
from certlang.values.types import Value


def sqrt(x: Value) -> Value:
    """sqrt(x)

    The square root of a number that is not negative. For other roots, write `x^(1/3)`.

    Example: sqrt(8) * sqrt(2)  #=> 4
    Example: sqrt(3 + sqrt(8))  #=> 1 + sqrt(2)
    """
    return elementary.sqrt(real("sqrt", x))


def pi() -> Value:
    """pi

    The number, a constant.

    Example: 3.14159 < pi < 22/7  #=> True
    """
    return multiple_of_pi(1)


def sin(x: Value) -> Value:
    """sin(x)

    The sine of an angle in radians.

    Example: sin(pi / 3)  #=> sqrt(3) / 2
    """
    return elementary.sin(real("sin", x))


def cos(x: Value) -> Value:
    """cos(x)

    The cosine of an angle in radians. Equalities at rational multiples of pi are always decided.

    Example: cos(pi / 7) - cos(2 * pi / 7) + cos(3 * pi / 7)  #=> 1/2
    """
    return elementary.cos(real("cos", x))


def exp(x: Value) -> Value:
    """exp(x)

    Euler's number to the power x.

    Example: round(exp(1), 5)  #=> 2.71828
    """
    return elementary.exp(real("exp", x))


def log(x: Value, base: Value = None, /) -> Value:
    """log(x, base=None)

    The logarithm of a positive number; the natural one, unless a base is given.

    Example: log(8, 4)  #=> 3/2
    """
    natural = elementary.log(real("log", x))
    if base is None:
        return natural
    if not (unit := elementary.log(real("log", base))):
        raise Malformed("domain", "a logarithm cannot have the base 1")
    return multiply_add(natural, Fraction(1) / unit, 0)
