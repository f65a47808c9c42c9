"""Values of the language as the arguments of forms."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from certlang.expanders import base, layout
from certlang.expanders.sets import product
from certlang.expanders.sets.interval import Interval, WholeField
from certlang.runtime.budget import charge, current, hold
from certlang.runtime.errors import Malformed
from certlang.values import containers
from certlang.values.form import Form
from certlang.values.points import Points, as_form, as_points
from certlang.values.text import show
from certlang.values.types import (
    Collection,
    Field,
    Irrational,
    Stream,
    Value,
    is_set,
    kind_of,
    members,
    range_size,
)
from certlang.values.unfolded import survey

_SHORT_LIST = 64  # entries


def is_number(value: Value) -> bool:
    return isinstance(value, (int, Fraction, Irrational)) or (
        not isinstance(value, Form) and hasattr(value, "number")
    )


def is_field(value: Value) -> bool:
    return isinstance(value, Collection) and hasattr(value, "characteristic")


def as_field(value: Value, where: str) -> Field:
    if not is_field(value):
        message = f"{where} needs a field, but {show(value)} is {kind_of(value)}"
        raise Malformed("wrong-type", message, "write a field as GF(q)")
    return value


def as_integer(value: Value, what: str, least: int | None = None) -> int:
    if not isinstance(value, int):
        message = f"{what} must be an integer, but {show(value)} is {kind_of(value)}"
        raise Malformed("wrong-type", message)
    if least is not None and value < least:
        raise Malformed("bad-argument", f"{what} must be at least {least}, but is {show(value)}")
    return int(value)


def as_integers(value: Value, what: str, least: int | None = None) -> list[int]:
    listed = members(value, f"a list of integers for {what}")
    charge(200 * len(listed) + 4 * survey(listed, f"reading {what}")[0], f"reading {what}")
    return [as_integer(entry, f"each of {what}", least) for entry in listed]


def operand(value: Value) -> Form:
    """Any collection as a form of points. One collection gives one form, so it is proved once."""
    if isinstance(value, Form):
        return as_form(value)
    if isinstance(value, range) and range_size(value) > base.SMALL:
        return Interval(value)
    if is_field(value):
        return _shared(
            WholeField(value).points() if value.order <= base.SMALL else WholeField(value)
        )
    return _shared(as_product(value) or as_points(value))


def as_product(value: Value) -> Form | None:
    """The points of a long `product(...)` as the form `A * B`, which rules can prove."""
    if not isinstance(value, Stream) or value.recipe is None or value.count is None:
        return None
    name, pools, keywords = value.recipe
    if name != "product" or value.count() <= base.SMALL:
        return None
    try:
        factors = [operand(containers.listed(pool)) for pool in pools]
    except Malformed:  # the whole tuples may yet be points, or will give the better message
        return None
    return product.power(reduce(product.product, factors), int(keywords.get("repeat", 1)))


def _shared(form: Form) -> Form:
    """Short nameless lists of the same points, as the `{0, 1}` of each term, become one form."""
    if not isinstance(form, Points) or form.name or form.array.size > _SHORT_LIST:
        return form
    if form.array.dtype == object:
        return form
    charge(1000, "reading points")
    key = (Points, form.array.shape, form.fields, form.array.tobytes())
    if key not in current().paid:
        hold(500 + 2 * form.array.nbytes, "reading points")
    return current().paid.setdefault(key, form)


def point_or_points(value: Value) -> Form:
    """A word, or a flat sequence of numbers, is one point. Anything else is a collection."""
    if isinstance(value, str):
        return layout.one_point(value)
    if is_set(value) or isinstance(value, Form):
        return operand(value)
    listed = members(value, "a point or a collection of points")
    return layout.one_point(listed) if listed and all_numbers(listed) else as_points(listed)


def all_numbers(listed: Sequence[Value]) -> bool:
    charge(60 * len(listed), "reading a collection")
    return set(map(type, listed)) <= {int} or all(map(is_number, listed))


def integers(value: Value, where: str) -> Form:
    """A collection of integers as a form of width 1."""
    form = operand(value)
    outline = base.shape(form)
    if outline is not None and (outline.width != 1 or base.non_integer(form) is not None):
        raise Malformed("wrong-type", f"{where} must be a collection of integers")
    return with_integer_shape(form)


def with_integer_shape(form: Form) -> Form:
    """A form of integers, listed if its shape still allows for fractions that were cut away."""
    outline = base.shape(form)
    if outline is None or outline.integral:
        return form
    return Points(layout.exact(form.points().array), form.points().fields)
