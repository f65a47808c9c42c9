"""The operators `*`, `^`, `|`, `&` and `-` on collections."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain

from certlang.expanders import base
from certlang.expanders.operands import as_integer, holds_numbers, operand
from certlang.expanders.sets import product
from certlang.expanders.sets.union import Union
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.errors import Malformed
from certlang.values.containers import make_set
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.types import BYTES_PER_MEMBER, Set, Value, members, range_size
from certlang.values.unfolded import charge_walk


def multiply(left: Value, right: Value) -> Form:
    return product.product(operand(left), operand(right))


def power(collection: Value, exponent: Value) -> Form:
    return product.power(operand(collection), as_integer(exponent, "the power of a set", 0))


def unite(*collections: Value) -> Form | Set:
    forms = _as_forms(collections)
    if forms is None or _may_hold_labels(collections, forms):
        return _by_members(frozenset.union, collections) if collections else Set()
    return Union(forms, scalar=all(map(holds_numbers, collections)))


def intersect(left: Value, right: Value) -> Form | Set:
    from certlang.expanders.sets.intersection import Intersection

    for numbers, other in ((left, right), (right, left)):
        if isinstance(numbers, range) and not isinstance(other, Form):
            return _within(numbers, other)
        if isinstance(numbers, range):
            from certlang.expanders.integers.window import window

            if (cut := window(other, numbers)) is not None:
                return cut
    forms = _as_forms([left, right])
    if forms is None:
        return _by_members(frozenset.intersection, [left, right])
    scalar = holds_numbers(left) and holds_numbers(right)
    lefts, rights = map(_by_width, forms)
    return _joined([Intersection([one, other], scalar) for one in lefts for other in rights])


def subtract(left: Value, right: Value) -> Form | Set:
    from certlang.expanders.sets.difference import Difference

    if isinstance(right, range) and not isinstance(left, (Form, range)):
        right = _within(right, left)
    forms = _as_forms([left, right])
    if forms is None:
        return _by_members(frozenset.difference, [left, right])
    scalar = holds_numbers(left)
    return _joined([Difference(part, forms[1], scalar) for part in _by_width(forms[0])])


def _may_hold_labels(collections: Sequence[Value], forms: list[Form]) -> bool:
    """Whether a listed operand may hold edges or blocks, whose labels must not be flattened."""
    kinds: set[type] = set()
    for each, form in zip(collections, forms, strict=True):
        if not isinstance(each, (Form, range)) and form.bound() <= base.SMALL:
            groups = [member for member in members(each) if isinstance(member, (tuple, list))]
            charge(50 * sum(map(len, groups)), "combining sets")
            kinds.update(map(type, chain.from_iterable(groups)))
    if not any(issubclass(kind, (str, tuple, list)) for kind in kinds):
        return False
    if any(form.bound() > base.SMALL for form in forms):
        return False
    return str in kinds or not Union(forms).has_one_width()


def _by_width(form: Form) -> Sequence[Form]:
    try:
        return form.by_width if isinstance(form, Union) else [form]
    except Malformed:  # its lengths may yet agree, once elements are written as coefficients
        return [form]


def _joined(parts: list[Form]) -> Form:
    return parts[0] if len(parts) == 1 else Union(parts)


def _as_forms(collections: Sequence[Value]) -> list[Form] | None:
    """The operands as forms of points; None if they are all listed, or do not hold points."""
    described = [each for each in collections if isinstance(each, Form)]
    charge(300 * len(collections), "combining sets")
    if not described or not all(map(_holds_points, described)):
        return None
    try:
        return [operand(each) for each in collections]
    except Malformed:
        # The members may be blocks or edges, but not beside a form that is too large to list.
        if any(form.bound() > base.SMALL << 8 for form in described):
            raise
        return None


def _holds_points(form: Form) -> bool:
    return form.is_flat() if isinstance(form, base.Expander) else isinstance(form, Points)


def _within(numbers: range, collection: Value) -> Set:
    """The members of a listed collection that lie in a range, which may be too long to list."""
    from certlang.expanders.sets.interval import is_among

    if isinstance(collection, range) and range_size(collection) > range_size(numbers):
        numbers, collection = collection, numbers
    listed = members(collection)
    charge(300 * len(listed), "combining sets")
    return make_set(member for member in listed if is_among(member, numbers))


def _by_members(combine: Callable[..., frozenset[Value]], collections: Sequence[Value]) -> Set:
    sets = [each if isinstance(each, Set) else make_set(members(each)) for each in collections]
    for each in sets:  # members with equal hashes are compared in full
        charge(100 * len(each), "combining sets")
        charge_walk(each, "combining sets")
    reserve(2 * BYTES_PER_MEMBER * sum(map(len, sets)), "combining sets")
    result = Set(combine(*sets))
    hold(BYTES_PER_MEMBER * len(result), "combining sets")
    return result
