"""Arithmetic on floats with a proved bound on the error of each.

Every function keeps this: the true number lies within `radius` of `centre`. IEEE 754 rounds
+, -, *, / and the square root correctly, so the rounding of a result c is at most 2^-53 |c|, or
less than `_TINY` if it underflows. The radii are rounded too, by a factor below 1 + 2^-20 over any
formula that the engine allows, so whoever decides from a radius doubles it first. After an
overflow the radius is infinite or NaN, and every test is written so that it then decides nothing.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from certlang.algebra.library import flint
from certlang.interpreter.wide import Replay
from certlang.values.types import Array, Value

UNIT = 2.0**-52
_TINY = 2.0**-1000
quietly = np.errstate(all="ignore")


class Estimate(NamedTuple):
    """Each part is an array with a float for each row, or one float for all rows."""

    centre: Any
    radius: Any


def of_number(value: Value) -> Estimate:
    """That of one exact real number."""
    try:
        if isinstance(value, (int, Fraction)):
            centre = value.numerator / value.denominator
            is_exact = centre.as_integer_ratio() == (value.numerator, value.denominator)
            return Estimate(centre, 0.0 if is_exact else abs(centre) * UNIT + _TINY)
        low, high = map(float, next(value.brackets(80)))
    except OverflowError:
        raise Replay from None
    return Estimate(low, high - low + 2 * UNIT * max(-low, high) + _TINY)


def of_quotients(numerators: Array, denominator: Array | int) -> Estimate:
    """Python rounds a quotient of integers once, and NumPy rounds three times."""
    is_short = not isinstance(denominator, int) or denominator.bit_length() < 63
    try:
        centre = (numerators if is_short else numerators.astype(object)) / denominator
    except OverflowError:
        raise Replay from None
    return relative(centre.astype(float, copy=False), 2 * UNIT)


@quietly
def relative(centre: Array, error: float) -> Estimate:
    return Estimate(centre, np.abs(centre) * error + _TINY)


def _rounded(centre: Array, *carried: Any) -> Estimate:
    radius = np.abs(centre)
    radius *= UNIT
    for error in carried:
        if type(error) is not float or error:
            radius += error
    return Estimate(centre, radius)


def _is_exact(a: Estimate) -> bool:
    return isinstance(a.radius, float) and not a.radius


@quietly
def add(a: Estimate, b: Estimate) -> Estimate:
    return _rounded(a.centre + b.centre, a.radius, b.radius)


@quietly
def subtract(a: Estimate, b: Estimate) -> Estimate:
    return _rounded(a.centre - b.centre, a.radius, b.radius)


@quietly
def multiply(a: Estimate, b: Estimate) -> Estimate:
    """|xy - ab| <= |a| rb + (|b| + rb) ra."""
    carried = [_TINY]
    if a is b and not _is_exact(a):
        carried.append(_sized(a, a, 2))
    elif a is not b:
        carried += [] if _is_exact(b) else [abs(a.centre) * b.radius]
        carried += [] if _is_exact(a) else [_sized(b, a, 1)]
    return _rounded(a.centre * b.centre, *carried)


def _sized(b: Estimate, a: Estimate, times: int) -> Any:
    """(times |b| + rb) ra, with no more arrays than it takes."""
    size = abs(b.centre)
    if times > 1:
        size *= times
    size += b.radius
    size *= a.radius
    return size


@quietly
def divide(a: Estimate, b: Estimate) -> Estimate:
    """|x/y - a/b| <= (ra + |a/b| rb) / (|b| - rb)."""
    centre = a.centre / b.centre
    least = np.maximum(abs(b.centre) - 2 * b.radius, 0)
    return _rounded(centre, (np.abs(centre) * b.radius + (a.radius + _TINY)) / least + _TINY)


def power(a: Estimate, exponent: int) -> Estimate:
    """The exponent is positive."""
    result = a
    for bit in bin(exponent)[3:]:
        result = multiply(result, result)
        result = multiply(result, a) if bit == "1" else result
    return result


@quietly
def square_root(a: Estimate) -> Estimate:
    """For x >= 0, |sqrt(x) - sqrt(a)| is at most r / sqrt(a), and at most sqrt(r)."""
    centre, radius = np.maximum(a.centre, 0), a.radius + _TINY
    return _rounded(np.sqrt(centre), radius / np.sqrt(np.maximum(centre, radius)))


def least(a: Estimate, b: Estimate) -> Estimate:
    return Estimate(np.minimum(a.centre, b.centre), np.maximum(a.radius, b.radius))


def greatest(a: Estimate, b: Estimate) -> Estimate:
    return Estimate(np.maximum(a.centre, b.centre), np.maximum(a.radius, b.radius))


def absolute(a: Estimate) -> Estimate:
    return Estimate(np.abs(a.centre), a.radius)


def through_arb(name: str, a: Estimate, *others: Fraction) -> Estimate:
    """NumPy proves no bound for exp, log, sin, cos or a power, so Arb takes each row."""
    arb = flint().arb
    method = getattr(arb, name)
    more = [arb(x.numerator) / x.denominator for x in others]
    radii = np.broadcast_to(2 * a.radius, a.centre.shape).tolist()
    if not math.isfinite(sum(radii)):
        raise Replay
    balls = [method(ball, *more) for ball in map(arb, a.centre.tolist(), radii)]
    centre = np.array([float(ball.mid()) for ball in balls])
    radius = np.array([float(ball.rad()) for ball in balls])
    if not np.isfinite(centre).all() or not np.isfinite(radius).all():
        raise Replay
    return _rounded(centre, radius + _TINY)


@quietly
def bounds(a: Estimate) -> tuple[Array, Array]:
    """Floats below and above the true numbers, or NaN."""
    if _is_exact(a):
        return a.centre, a.centre
    reach = _rounded(a.centre, 2 * a.radius).radius
    return a.centre - reach, a.centre + reach


@quietly
def close_rows(a: Estimate, b: Estimate) -> Array | None:
    """Those in which the centres may not compare as the true numbers do, if there are any."""
    if _is_exact(a) and _is_exact(b):
        return None
    room = np.abs(a.centre - b.centre)
    room *= 0.5
    room -= a.radius if _is_exact(b) else a.radius + b.radius
    return None if room.min() >= 0 else np.flatnonzero(~(room >= 0))


@quietly
def are_positive(a: Estimate) -> bool:
    """A quick test that every number is surely above 0."""
    return bool(a.centre.min() > 2 * np.max(a.radius))


@quietly
def total(a: Estimate) -> Estimate:
    """The sum down the rows. It is taken in blocks, since n terms may be rounded n times."""
    starts = np.arange(0, len(a.centre), 64)
    while len(starts) > 1:
        a = by_runs("+", a, starts, 64)
        starts = np.arange(0, len(starts), 64)
    return by_runs("+", a, starts, 64)


@quietly
def by_runs(symbol: str, a: Estimate, starts: Array, longest: int) -> Estimate:
    """The sum, least or greatest of each run of rows."""
    radius = np.broadcast_to(a.radius, a.centre.shape)
    if symbol == "+":
        radius = radius + np.abs(a.centre) * (longest * UNIT)
        return Estimate(np.add.reduceat(a.centre, starts), np.add.reduceat(radius, starts))
    extreme = np.minimum if symbol == "min" else np.maximum
    return Estimate(extreme.reduceat(a.centre, starts), np.maximum.reduceat(radius, starts))


OPERATORS = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "min": least,
    "max": greatest,
}
