"""Real coordinates, as the geometric families read and approximate them."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import bits, divide_steps
from certlang.runtime.errors import Malformed
from certlang.values.points import as_points, point_rows
from certlang.values.text import counted, show
from certlang.values.types import Array, Irrational, Value, is_set

if TYPE_CHECKING:
    from decimal import Context, Decimal

_WHAT = "approximating coordinates"


def real_rows(value: Value, width: int) -> Array:
    """A row of `width` real numbers for each point. A list keeps its order and its repeats."""
    if is_set(value):
        points = as_points(value)
        rows, fields = points.array, points.fields
    else:
        rows, fields = point_rows(value)
    if not len(rows):
        return np.zeros((0, min(width, 1 << 30)), np.int64)
    require_width(rows[0].tolist(), width)
    require_real(fields)
    if rows.dtype == object:
        charge(60 * rows.size, "reading coordinates")
        require_real(getattr(entry, "field", None) for entry in rows.flat)
    return rows


def require_width(point: Value, width: int) -> None:
    if len(point) != width:
        found = counted(len(point), "coordinate")
        raise Malformed("wrong-length", f"{show(tuple(point))} has {found}, not {show(width)}")


def require_real(fields: Iterable[Value]) -> None:
    for field in fields:
        if field is not None:
            message = f"a coordinate lies in GF({field.order}), but it must be a real number"
            raise Malformed("wrong-field", message, "`int(x)` gives the number of an element")


def distinct_entries(array: Array) -> tuple[list[Value], Array]:
    """The objects in an array, and each entry's place among them. Equal ones may stay apart."""
    charge(120 * array.size, "reading coordinates")
    reserve(40 * array.size, "reading coordinates")
    addresses = np.fromiter(map(id, array.flat), np.int64, array.size)
    _, firsts, places = np.unique(addresses, return_index=True, return_inverse=True)
    return array.ravel()[firsts].tolist(), places.reshape(array.shape)


def object_array(values: list[Value]) -> Array:
    return np.fromiter(values, object, len(values))


def scaled(value: Value, places: int) -> int:
    """An integer within 2 of `value * 2^places`, where `places` is not negative."""
    if not isinstance(value, (int, Fraction)):
        return value.enclosure(places)[0]
    charge(200 + divide_steps(bits(value) + places, value.denominator.bit_length()), _WHAT)
    return (value.numerator << places) // value.denominator


def leading_bits(value: Value) -> tuple[int, int]:
    """(m, e) such that m * 2^e is a non-zero `value` to about 60 bits, and |m| is below 2^64."""
    places = 64
    while abs(whole := scaled(value, places)) < 1 << 62:
        places *= 2
    dropped = max(whole.bit_length() - 64, 0)
    return whole >> dropped, dropped - places


def decimals() -> Context:
    """Arithmetic for messages, in which nothing is too small or too large to write."""
    import decimal

    return decimal.Context(prec=18, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)


def approximate(value: Value) -> Decimal:
    """An exact number to about 17 digits."""
    mantissa, exponent = leading_bits(value) if value else (0, 0)
    context = decimals()
    return context.multiply(mantissa, context.power(2, exponent))


def point_text(point: Iterable[Value], limit: int = 200) -> str:
    """A point for a message. A long fraction, such as a float stores, is cut to 17 digits."""

    def entry(number: Value) -> str:
        if isinstance(number, Irrational) or number.denominator < 10**6:
            return show(number)
        return f"{approximate(number):.17g}"

    text = ""
    for number in point:
        text += f", {entry(number)}"
        if len(text) > limit:
            return f"({text[2:]}, ...)"
    return f"({text[2:]})"
