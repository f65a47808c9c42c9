"""Sets that hold points beside other members, such as edges or blocks, which stay as written."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeAlias

from certlang.expanders import layout
from certlang.expanders.operands import all_numbers, as_product, is_field, is_number, operand
from certlang.expanders.sets.union import Union
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.containers import keyed, listed, make_set
from certlang.values.flattening import flatten
from certlang.values.form import Form, Kind, Points
from certlang.values.packed import PackedMembers
from certlang.values.points import as_points
from certlang.values.text import DIGITS, show
from certlang.values.types import List, Set, Value, Vec, members

_WHAT = "combining sets"

Others: TypeAlias = dict[tuple[Value, ...], Value]
"""Members as they are written, by the point that each spells; or by `(None, member)` if none."""


class Members(NamedTuple):
    """A collection beside a set of points. `scalar` says that its points are bare numbers."""

    points: Form
    scalar: bool
    others: Others
    respelled: bool = False  # whether a string or a nested tuple was taken for a point


class Labelled(Form):
    kind = "a set of points and other members"

    def __init__(self, members: Members) -> None:
        self.members = members
        self.respelled = members.respelled

    @cached_property
    def _listed(self) -> Set:
        points, scalar, others, _ = self.members
        return make_set(chain(members(Union([points], scalar)), others.values()))

    def flattened(self) -> Form:
        return Union([self.members.points, points_among(self.members.others.values())])

    def expand(self) -> Points:
        return self.flattened().points()

    def size(self) -> int:
        return self.members.points.size() + len(self.members.others)

    def __iter__(self) -> Iterator[Value]:
        return iter(self._listed)

    def __contains__(self, value: Value) -> bool:
        (value,) = keyed((value,), _WHAT)
        return value in self.members.points or _key(value) in self.members.others


def read_members(collection: Value) -> Members:
    """Numbers, words and flat sequences of numbers are points. Nothing else is changed."""
    if isinstance(collection, Labelled):
        return collection.members
    if isinstance(collection, Form) and collection.member_kind is Kind.POINTS:
        return Members(collection, getattr(collection, "scalar", False), {}, collection.respelled)
    if isinstance(collection, range) or is_field(collection):
        return Members(operand(collection), True, {})
    if isinstance(collection, PackedMembers) and len(collection):
        (first,) = collection.part(slice(1)).members()  # which shows the shape of them all
        if _is_point(first) and not isinstance(first, str):
            return Members(operand(collection), is_number(first), {})
    form = as_product(collection)
    if form is not None and all(all_numbers(listed(pool)) for pool in collection.recipe[1]):
        return Members(form, False, {})
    if not isinstance(collection, Set):
        return _sorted_out(collection)
    known = vars(collection)
    if "as_members" not in known:
        known["as_members"] = _sorted_out(collection)
    return known["as_members"]


def _sorted_out(collection: Value) -> Members:
    items = members(collection)
    if all_numbers(items):
        return Members(operand(collection), True, {})
    if set(map(type, items)) <= {tuple, Vec, List} and len(set(map(len, items))) == 1:
        charge(30 * len(items) * len(items[0]), _WHAT)
        if set(map(type, chain.from_iterable(items))) <= {int}:
            return Members(operand(collection), False, {})
    points = []
    others: Others = {}
    for item in keyed(items, _WHAT):
        charge(1000, _WHAT)
        if _is_point(item):
            points.append(item)
        else:
            hold(200, _WHAT)
            add_others(others, {_key(item): item})
    form = points_among(points)
    if not others:
        form.name = getattr(collection, "name", None)
    kept = without_points(others, form)
    respelled = len(kept) < len(others) or str in set(map(type, points))
    return Members(form, all_numbers(points), kept, respelled)


def _is_point(member: Value) -> bool:
    if isinstance(member, str):
        return not member.strip(DIGITS)
    return all_numbers(member) if isinstance(member, (tuple, list)) else is_number(member)


def _key(member: Value) -> tuple[Value, ...]:
    try:
        return tuple(flatten(member))
    except Malformed:
        return None, member


def points_among(spellings: Iterable[Value]) -> Form:
    """The points that these spell, of any lengths."""
    by_length = defaultdict(list)
    for spelling in spellings:
        point = spelling if type(spelling) is Vec and _is_point(spelling) else flatten(spelling)
        by_length[len(point)].append(tuple(point))
    parts = [as_points(points) for points in by_length.values()] or [layout.no_points()]
    return parts[0] if len(parts) == 1 else Union(parts)


def add_others(found: Others, more: Others) -> None:
    for key, member in more.items():
        charge(500, _WHAT)
        if found.setdefault(key, member) != member:
            raise _two_readings(member, found[key])


def without_points(others: Others, points: Form) -> Others:
    shared = shared_with(others, Members(points, False, {}))
    return {key: member for key, member in others.items() if key not in shared}


def shared_with(others: Others, collection: Members) -> Others:
    """Those that the collection holds too."""
    shared = {}
    for key, member in others.items():
        charge(1000, _WHAT)
        if key in collection.others:
            if collection.others[key] != member:
                raise _two_readings(member, collection.others[key])
        elif key[:1] == (None,) or key not in collection.points:
            continue
        elif _holds_string(member):
            raise _two_readings(member, key)
        shared[key] = member
    return shared


def _holds_string(member: Sequence[Value]) -> bool:
    return any(
        isinstance(x, str) or (isinstance(x, (tuple, list)) and _holds_string(x)) for x in member
    )


def _two_readings(one: Value, other: Value) -> Malformed:
    return Malformed(
        "two-readings",
        f"{show(one)} and {show(other)} are one point, but differ as edges or blocks of labels",
        "write points as flat tuples; or, to compare labels, make each form F a plain set(F)",
    )
