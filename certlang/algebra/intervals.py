"""Proved bounds on real numbers, by Arb's balls: a midpoint and a radius.

A ball whose operands were too wide to give any bounds is not finite, and so is all made from it.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from certlang.algebra.library import flint, product_steps
from certlang.algebra.surds import Surd
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits
from certlang.runtime.errors import Undecided
from certlang.runtime.locks import fork_safe_lock
from certlang.values.types import Value

Ball = Any

_WHAT = "bounding a real number"
_MOST_MAGNITUDE = 1 << 40
_LONGEST_REDUCTION = 1 << 16  # of the angles that Arb reduces, whatever the precision
_GUARD_BITS = 4
PRECISION_LOCK = fork_safe_lock()


class Precision:
    """Sets Arb's precision for a block. All threads share it, and so does the caller's own code."""

    __slots__ = ("_before", "_bits", "_context")

    def __init__(self, precision: int) -> None:
        self._bits, self._context = precision, flint().ctx

    def __enter__(self) -> None:
        PRECISION_LOCK.acquire()
        self._before, self._context.prec = self._context.prec, self._bits

    def __exit__(self, *_: object) -> None:
        self._context.prec = self._before
        PRECISION_LOCK.release()


def of_exact(value: int | Fraction | Surd, precision: int) -> Ball:
    """Call this and `apply` inside `Precision`."""
    arb = flint().arb
    if isinstance(value, Surd):
        each = 2500 + value.size + 6 * product_steps(precision)
        charge(len(value.numerators) * each, _WHAT)
        return sum(arb(r).sqrt() * n for r, n in value.numerators.items()) / value.denominator
    charge(1000 + bits(value) + 3 * product_steps(precision), _WHAT)
    return +arb(value) if isinstance(value, int) else arb(value.numerator) / value.denominator


def apply(operation: str, operands: list[Ball], detail: Value, precision: int) -> Ball:
    """Bounds on the result of an operation of `Expression`."""
    charge(2500 + len(operands) * (300 + 3 * product_steps(precision)), _WHAT)
    match operation:
        case "sum":
            return sum(operands[1:], operands[0])
        case "product":
            return operands[0] * operands[1]
        case "inverse":
            return 1 / operands[0]
        case "root" if detail == 2:
            return operands[0].sqrt()
        case "maximum":
            return detail.ball(precision)
    size = precision
    if operation in ("exp", "sin", "cos") and operands[0].is_finite():
        large = max(magnitude(operands[0]), 0)
        if operation == "exp" and large > _MOST_MAGNITUDE.bit_length():
            raise _out_of_range()
        size += min(large, max(_LONGEST_REDUCTION, 4 * precision))
    charge(5000 + 100 * product_steps(size), _WHAT)
    match operation:
        case "root":
            return operands[0].root(detail)
        case "pi":
            return flint().arb.pi() * of_exact(detail, precision)
        case "cos_pi":
            return of_exact(detail, precision).cos_pi()
    return getattr(operands[0], operation)()


def _out_of_range() -> Undecided:
    return Undecided("real-size", "a real number has an exponent of more than 12 digits")


def _dyadics(ball: Ball) -> list[tuple[int, int]]:
    """The mantissa and exponent of the midpoint and of the radius."""
    return [(int(m), int(e)) for m, e in (ball.mid().man_exp(), ball.rad().man_exp())]


def magnitude(ball: Ball) -> int:
    """All of a finite ball lies below 2 to this power, in size."""
    found = 1 + max((m.bit_length() + e for m, e in _dyadics(ball) if m), default=-_MOST_MAGNITUDE)
    if abs(found) > _MOST_MAGNITUDE:
        raise _out_of_range()
    return found


def sign(ball: Ball) -> int:
    """1 or -1 if the whole ball has that sign, else 0."""
    return (ball > 0) - (ball < 0)


def scaled(ball: Ball, shift: int) -> tuple[int, int]:
    """Integers around a finite ball times 2^shift."""
    size = max(magnitude(ball) + shift, 0)
    charge(6000 + size // 4, _WHAT)
    reserve(size // 2, _WHAT)
    shift += _GUARD_BITS
    middle, radius = (
        m << e + shift if e + shift >= 0 else m >> -e - shift for m, e in _dyadics(ball)
    )
    return middle - radius - 1 >> _GUARD_BITS, -(-middle - radius - 2 >> _GUARD_BITS)
