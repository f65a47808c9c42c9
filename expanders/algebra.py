"""The operators `*`, `^`, `|`, `&`, `-`, `<=` and `==` on collections.

The kinds of the operands choose what a member is: an edge if one is a graph, else a point if one is
a set of points, and else a value as it is written. Their sizes choose nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from certlang.expanders import base, layout, spellings
from certlang.expanders.base import Expander
from certlang.expanders.operands import as_integer, operand
from certlang.expanders.sets import product
from certlang.expanders.sets.difference import Difference
from certlang.expanders.sets.intersection import Intersection
from certlang.expanders.sets.interval import is_among
from certlang.expanders.sets.union import Union
from certlang.expanders.spellings import beside_points, read_from
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.errors import Malformed
from certlang.values.columns import Fields, joint_fields, require_one_reading
from certlang.values.containers import iterate, keyed, make_set, size_of
from certlang.values.form import (
    POINT_SETS,
    SETS,
    Form,
    Kind,
    require_kind,
    require_labels_as_written,
)
from certlang.values.twins import refuse_twins
from certlang.values.types import BYTES_PER_MEMBER, Set, Value, is_set, members, range_size
from certlang.values.unfolded import survey

_WHAT = "combining sets"
_Combine = Callable[..., frozenset[Value]]


def multiply(left: Value, right: Value) -> Form:
    for factor in (left, right):
        require_kind(factor, POINT_SETS, "`*`")
    return read_from(product.product(operand(left), operand(right)), left, right)


def power(collection: Value, exponent: Value) -> Form:
    require_kind(collection, POINT_SETS, "`^`")
    form = product.power(operand(collection), as_integer(exponent, "the power of a set", 0))
    return read_from(form, collection)


def unite(*collections: Value) -> Form | Set:
    kind = _kind_of_members("`|`", collections)
    if kind is not Kind.POINTS:
        return _listed(frozenset.union, kind, collections) if collections else Set()
    try:
        forms, scalars = zip(*map(beside_points, collections), strict=True)
    except spellings.NoPoint:  # a plain union loses nothing, whichever way it is read later
        for each in collections:
            require_labels_as_written(each)
        return _listed(frozenset.union, Kind.SET, collections)
    if layouts := _mixed_layouts(forms):
        _require_joinable(layouts)
    return _result([Union(forms)], all(scalars), collections)


def intersect(left: Value, right: Value) -> Form | Set:
    kind = _kind_of_members("`&`", (left, right))
    if kind is Kind.SET and isinstance(right, range):
        return _within(right, left)
    if kind is Kind.SET and isinstance(left, range):
        return make_set(map(int, _within(left, right)))
    if kind is not Kind.POINTS:
        return _listed(_shared, kind, (left, right))
    for numbers, other in ((left, right), (right, left)):
        if isinstance(numbers, range):
            from certlang.expanders.integers.window import window

            if (cut := window(other, numbers)) is not None:
                return cut
    (one, is_scalar), (two, is_other_scalar) = beside_points(left), beside_points(right)
    _require_comparable(one, two)
    parts = [Intersection([a, b]) for a in _by_width(one) for b in _by_width(two)]
    return _result(parts, is_scalar and is_other_scalar, (left, right))


def subtract(left: Value, right: Value) -> Form | Set:
    kind = _kind_of_members("`-`", (left, right))
    if kind is Kind.SET and isinstance(right, range):
        right = _within(right, left)
    if kind is not Kind.POINTS:
        return _listed(frozenset.difference, kind, (left, right))
    (one, is_scalar), (two, is_other_scalar) = beside_points(left), beside_points(right)
    _require_comparable(one, two, is_difference=True)
    if is_other_scalar and not is_scalar and not base.is_empty(two):
        _require_room_for_numbers(one)
    return _result([Difference(part, two) for part in _by_width(one)], is_scalar, (left, right))


def is_subset(left: Value, right: Value) -> bool:
    """`left <= right` for two sets of any kinds, which means that `left - right` is empty."""
    if left is right:
        return True
    if _kind_of_members("a comparison of sets", (left, right)) is not Kind.SET:
        return not size_of(subtract(left, right))
    return size_of(left) <= size_of(right) and all(x in right for x in iterate(left, 1000, _WHAT))


def are_equal(left: Value, right: Value) -> bool:
    """`==` beside a form, a field or a group. It agrees with being one member of a set."""
    if not all(map(is_set, (left, right))):
        raise _two_readings("a set with a list or a range", "write set(X), or list(X) for the set")
    if not (is_subset(left, right) and is_subset(right, left)):
        return False
    if _kind_of_members("`==`", (left, right)) is Kind.SET or not size_of(left):
        return True
    kinds = {(getattr(x, "member_kind", None), getattr(x, "scalar", False)) for x in (left, right)}
    if len(kinds) == 1 or len(set(keyed((left, right), _WHAT))) == 1:
        return True
    raise _two_readings(
        "sets that hold the same points or edges, but write them differently",
        "write `A <= B <= A` to compare points or edges, or `set(A) == set(B)` for what is written",
    )


def _two_readings(sides: str, hint: str) -> Malformed:
    return Malformed("two-readings", f"`==` cannot compare {sides}", hint)


def _kind_of_members(operator: str, collections: Sequence[Value]) -> Kind:
    charge(300 * len(collections), _WHAT)
    kinds = set()
    for each in collections:
        if isinstance(each, Form):
            require_kind(each, SETS, operator)
            kinds.add(each.member_kind)
    return next((kind for kind in (Kind.GRAPH, Kind.POINTS) if kind in kinds), Kind.SET)


def _result(parts: Sequence[Expander], scalar: bool, operands: Sequence[Value]) -> Form:
    """The union of new forms. A union of one term is that term, which keeps its rules."""
    whole = parts[0] if len(parts) == 1 else Union(parts)
    whole.scalar = scalar
    first, *others = whole.alternatives()
    is_enough = not others and getattr(first, "scalar", False) == scalar
    return read_from(first if is_enough else whole, *operands)


def _require_room_for_numbers(form: Form) -> None:
    """`A - {0}` and `A - [0, 1]` look as if they took a vector away."""
    shapes = [outline for outline in map(base.shape, _by_width(form)) if outline]
    if shapes and all(outline.width > 1 for outline in shapes):
        raise Malformed(
            "two-readings",
            f"numbers are compared with points of {shapes[0].width} coordinates",
            "write each point in full, and inside a set, as in A - {(0, 0)}",
        )


def _by_width(form: Form) -> Sequence[Form]:
    return form.by_width if isinstance(form, Union) else [form]


def _mixed_layouts(forms: Sequence[Form]) -> dict[Fields, list[Form]]:
    """The forms by the fields of their columns; nothing if all coordinates have one field."""
    if len(frozenset().union(*map(base.possible_fields, forms))) <= 1:
        return {}
    parts: list[Form] = []
    for form in forms:
        try:
            parts += _by_width(form)
        except layout.MixedLengths:
            parts += form.terms if isinstance(form, Union) else []
    return base.layouts(parts)


def _require_comparable(one: Form, other: Form, *, is_difference: bool = False) -> None:
    if len(base.possible_fields(one) | base.possible_fields(other)) > 1:
        layouts = _mixed_layouts([one, other])
        for part in (*_by_width(one), *_by_width(other)):
            base.shape(part)  # which refuses points whose length depends on the problem
        require_one_reading(layouts)
        _require_joinable(layouts, _by_width(one) if is_difference else ())


def _require_joinable(layouts: dict[Fields, list[Form]], lenient: Sequence[Form] = ()) -> None:
    """Refuse a union in which some column would not have one field."""
    for width in set(map(len, layouts)):
        group = [fields for fields in layouts if len(fields) == width]
        require_one_reading(group)
        joint = joint_fields(group)
        for fields in group:
            raised = {i: field for i, field in enumerate(joint) if field and not fields[i]}
            for form in layouts[fields] if raised else ():
                spellings.require_elements(form, raised, is_lenient=form in lenient)


def _within(numbers: range, collection: Value) -> Set:
    """The members of a listed collection that lie in a range, which may be too long to list."""
    if isinstance(collection, range) and range_size(collection) > range_size(numbers):
        numbers, collection = collection, numbers
    spellings.require_no_spelled_number(collection, numbers)
    listed = members(collection)
    charge(300 * len(listed), _WHAT)
    return make_set(member for member in listed if is_among(member, numbers))


def _shared(left: frozenset[Value], right: frozenset[Value]) -> frozenset[Value]:
    """Python's `&` takes equal members from the smaller set, and `F(1)` is not used as 1 is."""
    return frozenset.difference(left, frozenset.difference(left, right))


def _listed(combine: _Combine, kind: Kind, collections: Sequence[Value]) -> Form | Set:
    sets: list[Value]
    if kind is Kind.GRAPH:
        from certlang.expanders.graphs.edges import Edges, edge_set

        sets = list(map(edge_set, collections))
    else:
        sets = [each if isinstance(each, Set) else make_set(members(each)) for each in collections]
        if combine is not frozenset.union:
            spellings.require_one_spelling(*sets)
    charge(100 * sum(map(len, sets)), _WHAT)
    for each in sorted(sets, key=len)[:-1]:  # members with equal hashes are compared in full
        survey(list(frozenset.__iter__(each)), _WHAT)
    reserve(2 * BYTES_PER_MEMBER * sum(map(len, sets)), _WHAT)
    result = combine(*sets)
    hold(BYTES_PER_MEMBER * len(result), _WHAT)
    if kind is Kind.GRAPH:
        return Edges(result)
    if combine is not frozenset.union:
        return spellings.part_of(sets[0], result)
    refuse_twins(result)
    return Set(result)
