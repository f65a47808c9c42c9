"""Polynomials, as lists of coefficients with the constant term first."""

from __future__ import annotations

from fractions import Fraction

from certlang.algebra.convolution import convolution
from certlang.algebra.irrationals import as_rational
from certlang.interpreter.builtins.arguments import takes_packed, wrong_type
from certlang.interpreter.builtins.vectors import field_of
from certlang.interpreter.operators import less
from certlang.runtime.errors import Malformed
from certlang.values.containers import iterate, listed
from certlang.values.packed import PackedMembers, unpacked
from certlang.values.text import show
from certlang.values.types import Irrational, Value, is_set


def _ordered(name: str, coefficients: Value) -> Value:
    if is_set(coefficients) or isinstance(coefficients, dict):
        raise wrong_type(name, "a list of numbers", coefficients, "a set has no order of its own")
    return coefficients


@takes_packed
def convolve(a: Value, b: Value) -> Value:
    """convolve(a, b)

    The list whose entry k is the sum of `a[i] * b[k - i]`: the product of two polynomials. It is
    exact, and takes nearly linear time on rational numbers. `convolve(a, b[::-1])` correlates.

    Example: convolve([1, 2, 3], [1, 1/2])  #=> [1, 5/2, 4, 3/2]
    """
    left = _numbers(a)
    right = left if b is a else _numbers(b)
    try:
        return convolution(left, right)
    except TypeError:
        message = "`convolve` cannot multiply an irrational number by a field element"
        raise Malformed("wrong-type", message) from None


def _numbers(items: Value) -> Value:
    _ordered("convolve", items)
    if isinstance(items, PackedMembers) and items.layout in (int, Fraction):
        return items
    entries = listed(unpacked(items))
    field_of("convolve", [entries], "a list of numbers")
    return [int(x) if type(x) is bool else x for x in entries]


def _rational(name: str, x: Value) -> int | Fraction:
    exact = as_rational(x) if isinstance(x, Irrational) else x
    if not isinstance(exact, (int, Fraction)):
        raise wrong_type(name, "rational numbers", x)
    return int(exact) if type(exact) is bool else exact


def _rationals(name: str, coefficients: Value) -> list[int | Fraction]:
    return [_rational(name, x) for x in iterate(_ordered(name, coefficients), 400)]


def polynomial_max(coefficients: Value, low: Value, high: Value) -> Value:
    """polynomial_max(coefficients, low, high)

    The greatest value of a polynomial from `low` to `high`, as an exact real number. The ends and
    the coefficients are rational, and the constant term comes first.

    Example: polynomial_max([0, 1, 0, -1], 0, 1)  #=> 2 * sqrt(3) / 9
    """
    from certlang.algebra.maxima import interval_maximum

    ends = [_rational("polynomial_max", end) for end in (low, high)]
    if less(high, low):
        raise Malformed("empty", f"no number lies from {show(low)} to {show(high)}")
    return interval_maximum(_rationals("polynomial_max", coefficients), *ends)


def circle_max(coefficients: Value) -> Value:
    """circle_max(coefficients)

    The greatest absolute value of a polynomial with rational coefficients on the complex unit
    circle, as an exact real number.

    Example: circle_max([1, 1, -1])  #=> sqrt(5)
    """
    from certlang.algebra.maxima import circle_maximum

    return circle_maximum(_rationals("circle_max", coefficients))
