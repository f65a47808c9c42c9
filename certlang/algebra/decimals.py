"""An exact real number as text: its formula, or decimal digits each of which is proved."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from certlang.algebra.irrationals import LONGEST_PRINTED, Bounded, Bracket, sign
from certlang.runtime.budget import charge
from certlang.runtime.costs import bits, divide_steps, power_steps
from certlang.runtime.errors import Undecided
from certlang.values.text import integer_text, number_text
from certlang.values.types import Value

_SPARE_DIGITS = 2
_MOST_SPARE_DIGITS = 64  # a number this near to a short decimal is compared with it exactly
_PLAIN_PLACES = range(-5, 22)  # a number with its point elsewhere is written with an exponent


class _Digits(NamedTuple):
    """A positive number lies in below..above times 10^place. `below` has `spare` digits extra."""

    below: int
    above: int
    place: int
    spare: int


def exact_text(value: Value) -> str | None:
    """What the language reads back as the same number, or None if it has no short formula."""
    is_long = isinstance(value, Bounded) and value.length > LONGEST_PRINTED
    return None if is_long else number_text(value)


def decimal_bounds(value: Value, digits: int) -> tuple[str, str]:
    """Two decimals around the value that start with the same `digits` significant digits.

    They are equal if the value is a short decimal. If over 64 nines follow those digits, or if it
    cannot be proved that they do not, the upper bound is the round number just above.
    """
    if not value:
        return "0", "0"
    below, above, place, _ = _enclosed(abs(value), digits)
    low, high = (_text(end, place, below == above) for end in (below, above))
    return (low, high) if sign(value) > 0 else ("-" + high, "-" + low)


def decimal_text(value: Value, digits: int) -> str:
    """The first significant digits, cut and not rounded. A short decimal has no zeros added."""
    if not value:
        return "0"
    below, above, place, spare = _enclosed(abs(value), digits)
    first, rest = divmod(below, 10**spare)
    return "-" * (sign(value) < 0) + _text(first, place + spare, below == above and not rest)


def _brackets(value: Value, digits: int) -> Iterator[Bracket]:
    if isinstance(value, Bounded):
        yield from value.brackets(4 * digits + 32)
    while True:
        yield value, value


def _enclosed(value: Value, digits: int) -> _Digits:
    spare, brackets = _SPARE_DIGITS, _brackets(value, digits)
    while True:
        low, high = next(brackets)
        if low <= 0:
            continue
        found = below, above, place, _ = _rounded_outward(low, high, digits, spare)
        boundary = above - above % 10**spare
        if boundary <= below:
            return found
        if above - below > 2:
            continue
        if spare < _MOST_SPARE_DIGITS:
            spare = 4 * spare if spare == _SPARE_DIGITS else _MOST_SPARE_DIGITS
            continue
        if low == high:
            return found
        start = boundary * Fraction(10) ** place
        if (side := _side(value, start)) is None or side < 0:
            return found._replace(above=boundary) if side else found
        return _rounded_outward(start, high if side else start, digits, _SPARE_DIGITS)


def _side(value: Value, boundary: Fraction) -> int | None:
    """The sign of the value less the boundary, or None if that is not proved."""
    try:
        return value.compare(boundary)
    except Undecided as stop:
        if stop.code != "unproved":
            raise
        return None


def _rounded_outward(low: Fraction, high: Fraction, digits: int, spare: int) -> _Digits:
    top, bottom = low.as_integer_ratio()
    least_point = math.floor((top.bit_length() - bottom.bit_length() - 1) * math.log10(2))
    whole = top // bottom if 0 <= least_point <= _PLAIN_PLACES.stop else 0
    if whole and len(str(whole)) in _PLAIN_PLACES:  # no digit before the point is left out
        digits = max(digits, len(str(whole)))
    place = least_point - digits - spare
    size = bits(high) + 4 * abs(place)
    charge(20_000 + 3 * power_steps(size) + 3 * divide_steps(size + 4 * digits, size), "printing")
    scale = 10 ** abs(place)
    up, down = (scale, 1) if place < 0 else (1, scale)
    below = top * up // (bottom * down)
    above = -(-high.numerator * up // (high.denominator * down))
    limit = 10 ** (digits + spare)
    while below >= limit:
        below, above, place = below // 10, -(-above // 10), place + 1
    return _Digits(below, above, place, spare)


def _text(number: int, place: int, is_whole: bool) -> str:
    """number * 10^place. If that is the whole value, zeros at its end are dropped."""
    digits = integer_text(number)
    point, exponent = len(digits) + place, ""
    if point not in _PLAIN_PLACES:
        exponent, point = f"e{point - 1:+}", 1
    elif point <= 0:
        digits, point = "0" * (1 - point) + digits, 1
    fraction = digits[point:].rstrip("0") if is_whole else digits[point:]
    return digits[:point] + "." * bool(fraction) + fraction + exponent
