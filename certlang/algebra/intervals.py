"""Proved bounds on a real expression, by mpmath's interval arithmetic."""

from __future__ import annotations

from fractions import Fraction
from math import isqrt
from typing import Any

from mpmath import libmp
from mpmath.libmp import libmpi

from certlang.algebra.surds import Surd
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits, divide_steps, multiply_steps
from certlang.runtime.errors import Undecided
from certlang.runtime.locks import fork_safe_lock
from certlang.values.types import Value

Interval = tuple[Any, Any]  # of mpmath's raw floats: sign, mantissa, exponent, bit count

_WHAT = "bounding a real number"
_MOST_MAGNITUDE = 1 << 40
_GUARD_BITS = 32
MPMATH_LOCK = fork_safe_lock()  # mpmath's caches of constants are not safe across threads


def of_exact(value: int | Fraction | Surd, precision: int) -> Interval:
    if isinstance(value, Surd):
        low, high = value.enclosure(precision)
        return libmp.from_man_exp(low, -precision), libmp.from_man_exp(high, -precision)
    size = bits(value)
    charge(4000 + divide_steps(size + precision, value.denominator.bit_length()), _WHAT)
    ends = [(_rounded(value.numerator, precision, way)) for way in "fc"]
    if value.denominator == 1:
        return ends[0], ends[1]
    return libmpi.mpi_div(
        ends, [_rounded(value.denominator, precision, w) for w in "fc"], precision
    )


def _rounded(number: int, precision: int, way: str) -> Any:
    # Shifted here, since mpmath strips the low zeros of a long integer a byte at a time.
    shift = max(number.bit_length() - precision, 0)
    return libmp.from_man_exp(number >> shift if way == "f" else -(-number >> shift), shift)


def magnitude(interval: Interval) -> int:
    """All of the interval lies below 2 to this power, in size."""
    return max(end[2] + end[3] if end[1] else -_MOST_MAGNITUDE for end in interval)


def sign(interval: Interval) -> int:
    """1 or -1 if the whole interval has that sign, else 0."""
    low, high = map(libmp.mpf_sign, interval)
    return low if low == high else 0


def approximately(interval: Interval | None) -> str:
    """For a message."""
    if interval is None or abs(magnitude(interval)) > 1000:
        return "?"
    return libmp.to_str(interval[0], 12) if sign(interval) else "0"


def scaled(interval: Interval, shift: int) -> tuple[int, int]:
    """Integers around the interval times 2^shift."""
    size = max(magnitude(interval) + shift, 0)
    charge(2000 + size // 8, _WHAT)
    reserve(size // 2, _WHAT)
    low, high = (libmp.mpf_shift(end, shift) for end in interval)
    return int(libmp.to_fixed(low, 0)), -int(libmp.to_fixed(libmp.mpf_neg(high), 0))


def apply(
    operation: str, operands: list[Interval], detail: Value, precision: int
) -> Interval | None:
    """Bounds on the result, or None if the operands are too wide to give any."""
    product = multiply_steps(precision, precision)
    charge(6000 + 2 * product, _WHAT)
    if operation == "sum":
        return libmpi.mpi_add(*operands, precision)
    if operation == "product":
        return _within_range(libmpi.mpi_mul(*operands, precision))
    if operation in ("inverse", "root", "log") and not sign(operands[0]):
        return None
    charge(6 * divide_steps(2 * precision, precision), _WHAT)
    if operation == "inverse":
        return libmpi.mpi_div(libmpi.mpi_one, operands[0], precision)
    if operation == "root" and detail == 2:
        return libmpi.mpi_sqrt(operands[0], precision)
    if operation == "root":
        exponent = of_exact(Fraction(1, detail), precision)
        logarithm = _function("log", operands[0], precision)
        return _function("exp", libmpi.mpi_mul(logarithm, exponent, precision), precision)
    if operation in ("pi", "cos_pi"):
        pi = _function("pi", libmpi.mpi_one, precision)
        angle = libmpi.mpi_mul(pi, of_exact(detail, precision), precision)
        return angle if operation == "pi" else _function("cos", angle, precision)
    if operation == "exp" and magnitude(operands[0]) >= _MOST_MAGNITUDE.bit_length():
        raise _out_of_range()
    return _function(operation, operands[0], precision)


def _function(name: str, argument: Interval, precision: int) -> Interval:
    """mpmath rounds its functions outward, but only nearly: so work finer, and then widen."""
    finer = precision + _GUARD_BITS
    size = finer + (abs(magnitude(argument)) if name != "log" and sign(argument) else 0)
    charge(40_000 + 3 * isqrt(size) * multiply_steps(size, size), _WHAT)
    with MPMATH_LOCK:
        if name == "pi":
            result = libmpi.mpi_pi(finer)
        else:
            result = getattr(libmpi, f"mpi_{name}")(argument, finer)
    slack = libmp.from_man_exp(1, magnitude(result) - precision)
    return libmpi.mpi_add(result, (libmp.mpf_neg(slack), slack), finer)


def _within_range(interval: Interval) -> Interval:
    if abs(magnitude(interval)) > _MOST_MAGNITUDE:
        raise _out_of_range()
    return interval


def _out_of_range() -> Undecided:
    return Undecided("real-size", "a real number has an exponent of more than 12 digits")
