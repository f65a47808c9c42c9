"""Any collection as a set of points."""

from __future__ import annotations

from collections.abc import Sequence

from certlang.values import arrays
from certlang.values.columns import Fields
from certlang.values.flattening import flatten, point_rows, require_characteristic
from certlang.values.form import POINT_SETS, Form, Kind, Points, require_kind
from certlang.values.refutation import Refutation
from certlang.values.text import word_text
from certlang.values.types import Packed, Set, Value, is_set, members

__all__ = [
    "Fields",
    "Points",
    "as_form",
    "as_points",
    "flatten",
    "point_rows",
    "repeated_point",
    "require_characteristic",
]


def as_points(value: Value, prime: int | None = None, *, refuse_repeats: bool = False) -> Points:
    """Any collection as listed points. As an answer, a list that repeats a point is invalid."""
    if isinstance(value, Form):
        points = as_form(value).points()
        return points if prime is None else points.over_prime(prime)
    # A set that is a factor of many products is one leaf, and is proved once.
    known = vars(value).setdefault("as_points", {}) if isinstance(value, (Set, Packed)) else {}
    if (prime, refuse_repeats) not in known:
        array, fields = point_rows(value, prime)
        repeat = arrays.first_repeat(array)
        if repeat is not None and refuse_repeats and not is_set(value):
            raise repeated_point(array[repeat[0]].tolist(), *repeat).error()
        points = Points(array if repeat is None else arrays.distinct_rows(array), fields)
        points.name = getattr(value, "name", None)
        known[prime, refuse_repeats] = points
    return known[prime, refuse_repeats]


def as_form(value: Value, prime: int | None = None, *, refuse_repeats: bool = False) -> Form:
    """A set of points as it is, and any other collection as listed points."""
    if not isinstance(value, Form):
        return as_points(value, prime, refuse_repeats=refuse_repeats)
    require_kind(value, POINT_SETS, "a set of points")
    if value.member_kind is Kind.POINTS:
        return value
    known = vars(value)
    if "_as_form" not in known:
        known["_as_form"] = form = as_points(members(value))
        form.name = value.name
    return known["_as_form"]


def repeated_point(point: Sequence[Value], first: int, second: int) -> Refutation:
    return Refutation(
        "repeat",
        f"entries {first} and {second} of the list are both {word_text(point)}",
        (tuple(point), tuple(point)),
        {"indices": (first, second)},
        "list each point once, or give a set, which counts each point once",
    )
