"""Where a member as it is written meets the point that it spells.

Beside a set of points every member is a point, and in a plain set it is the value that was written.
Whatever would need both readings at once is refused here.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from itertools import chain
from typing import TypeAlias

from certlang.expanders.operands import as_product, is_field, operand
from certlang.expanders.sets.union import Union
from certlang.runtime.budget import charge, reserve
from certlang.runtime.errors import Malformed
from certlang.values.containers import keyed, listed
from certlang.values.flattening import flatten
from certlang.values.form import Form, Kind
from certlang.values.packed import PackedMembers
from certlang.values.points import as_points
from certlang.values.text import show
from certlang.values.types import List, Set, Value, Vec, is_element, members

_WHAT = "combining sets"
_SEQUENCES = (tuple, list, range)

Spelling: TypeAlias = tuple[tuple[frozenset[type], frozenset[int]], ...]
"""For each depth at which members have parts: the classes found there, and the lengths."""


class NoPoint(Malformed):
    """A member beside a set of points is a set, or has a string that may be a label."""


def spelling(collection: Value) -> Spelling:
    """How the members are written. It is empty if they are bare numbers, or sets."""
    if isinstance(collection, range) or is_field(collection):
        return ()
    if isinstance(collection, PackedMembers):
        return _levels(collection.part(slice(1)).members())  # which shows the shape of them all
    if isinstance(collection, Set):
        known = vars(collection)
        if "spelling" not in known:
            known["spelling"] = _levels(list(frozenset.__iter__(collection)))
        return known["spelling"]
    if (form := as_product(collection)) is not None:
        pools = collection.recipe[1]
        return _levels([tuple(chain.from_iterable(map(listed, pools)))]) if form.size() else ()
    return _levels(keyed(members(collection), _WHAT))


def _levels(items: Collection[Value]) -> Spelling:
    levels = []
    while True:
        charge(500 + 30 * len(items), _WHAT)
        classes = set(map(type, items))
        if classes <= {int} or not any(issubclass(each, (str, *_SEQUENCES)) for each in classes):
            return tuple(levels)
        if not classes <= {tuple, Vec, List}:
            charge(200 * len(items), _WHAT)
            words = [item for item in items if isinstance(item, str)]
            items = [members(item) for item in items if isinstance(item, _SEQUENCES)]
        else:
            words = []
        lengths = frozenset(map(len, chain(items, words)))
        levels.append((frozenset(tuple if each is Vec else each for each in classes), lengths))
        reserve(8 * sum(map(len, items)), _WHAT)
        items = list(chain.from_iterable(items))


def _is_form_of_points(collection: Value) -> bool:
    return isinstance(collection, Form) and collection.member_kind is Kind.POINTS


def is_respelled(collection: Value) -> bool:
    """Whether reading it as points takes apart a string or a nested tuple, which may be a label."""
    if isinstance(collection, Form) and (collection.respelled or _is_form_of_points(collection)):
        return collection.respelled
    levels = _levels([collection]) if isinstance(collection, str) else spelling(collection)
    return len(levels) > 1 or (bool(levels) and str in levels[0][0])


def read_from(form: Form, *collections: Value) -> Form:
    """The form that was made of the points of these, marked if it cannot be edges or blocks."""
    if not form.respelled and any(map(is_respelled, collections)):
        form = copy(form)  # it may be an operand itself
        form.respelled = True
    return form


def beside_points(collection: Value) -> tuple[Form, bool]:
    """An operand of `|`, `&` or `-` as points of any lengths, and whether they are bare numbers."""
    if _is_form_of_points(collection):
        return collection, getattr(collection, "scalar", False)
    levels = spelling(collection)
    if any(str in classes for classes, _ in levels[1:]):
        written = keyed(members(collection), _WHAT)
        raise _no_point(next(member for member in written if list(_inner_strings(member))))
    try:
        return operand(collection), not levels
    except Malformed as fault:
        if fault.code not in ("mixed-lengths", "wrong-type", "bad-digit"):
            raise
    by_length = defaultdict(list)
    for member in keyed(members(collection), _WHAT):
        try:
            point = flatten(member)
        except Malformed:
            raise _no_point(member) from None
        by_length[len(point)].append(tuple(point))
    return Union(map(as_points, by_length.values())), False


def _inner_strings(member: Value) -> Iterator[str]:
    for part in member if isinstance(member, (tuple, list)) else ():
        yield from [part] if isinstance(part, str) else _inner_strings(part)


def _no_point(member: Value) -> NoPoint:
    return NoPoint(
        "two-readings",
        f"beside a set of points each member is a point, but {show(member)} may be an edge or a "
        "block of labels",
        "to keep labels, make each form F a plain set(F); write a point as a tuple of numbers",
    )


def _is_uniform(levels: Spelling) -> bool:
    return all(len(classes) == len(lengths) == 1 for classes, lengths in levels)


def part_of(whole: Set, kept: frozenset[Value]) -> Set:
    """Some members of a set. They keep its spelling, so that a loop need not find it each time."""
    part = Set(kept)
    if kept and _is_uniform(levels := spelling(whole)):
        vars(part)["spelling"] = levels
    return part


def require_one_spelling(left: Set, right: Set) -> None:
    """Refuse plain sets under `&` or `-` if they share a point, but write it differently."""
    own = spelling(left)
    if not left or not right or (own == spelling(right) and _is_uniform(own)):
        return
    spelled = dict(_spelled(frozenset.__iter__(right)))
    for point, member in _spelled(frozenset.difference(left, right)):
        if point in spelled:
            raise _two_spellings(member, spelled[point])


def require_no_spelled_number(collection: Value, numbers: range) -> None:
    """The same, beside a range that may be too long to list."""
    for point, member in _spelled(members(collection)) if spelling(collection) else ():
        is_number = len(point) == 1 and isinstance(point[0], int)
        if is_number and point[0] in numbers and member != point[0]:
            raise _two_spellings(member, point[0])


def _spelled(items: Iterable[Value]) -> Iterator[tuple[tuple[Value, ...], Value]]:
    """Each point that a member could be. A lone letter, or one in a tuple, is a label."""
    for member in items:
        charge(500, _WHAT)
        is_lone = isinstance(member, str) and len(member) == 1
        if not all(map(str.isdigit, [member] if is_lone else _inner_strings(member))):
            continue
        try:
            point = flatten(member)
        except Malformed:
            continue
        yield tuple(point), member
        if any(is_element(entry) and entry.field.degree > 1 for entry in point):
            parts = (flatten(x, x.field.characteristic) if is_element(x) else [x] for x in point)
            yield tuple(chain.from_iterable(parts)), member


def _two_spellings(one: Value, other: Value) -> Malformed:
    return Malformed(
        "two-readings",
        f"{show(one)} and {show(other)} are one point, but two members of a plain set",
        "X^1 is the set of the points of X; {x for x in A if x not in B} compares what is written",
    )
