"""Where a member as it is written meets the point that it spells.

Beside a set of points every member is a point, and in a plain set it is the value that was written.
Whatever would need both readings at once is refused here.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from certlang.expanders import base
from certlang.expanders.operands import as_product, is_field, operand
from certlang.expanders.sets.interval import is_among
from certlang.expanders.sets.union import Union
from certlang.runtime.budget import charge, reserve
from certlang.runtime.errors import Malformed
from certlang.values.columns import no_element
from certlang.values.containers import keyed, listed
from certlang.values.flattening import flatten
from certlang.values.form import Form, Kind
from certlang.values.packed import PackedMembers
from certlang.values.points import as_points
from certlang.values.residues import primes_in, refuse_congruent_term, refuse_numbers_for_elements
from certlang.values.text import show
from certlang.values.types import List, Set, Value, Vec, is_element, members

_WHAT = "combining sets"
_INTEGER = frozenset({int})
_SEQUENCES = (tuple, list, range)


class Spelling(NamedTuple):
    """How the members of a collection are written."""

    # For each depth at which members have parts: the classes found there, and the lengths.
    levels: tuple[tuple[frozenset[type], frozenset[int]], ...] = ()
    primes: frozenset[int] = frozenset()  # the characteristics of its field elements
    low: int = 0  # bounds on its integers
    high: int = 0

    @property
    def is_uniform(self) -> bool:
        return all(len(classes) == len(lengths) == 1 for classes, lengths in self.levels)


class NoPoint(Malformed):
    """A member beside a set of points is a set, or has a string that may be a label."""


def spelling(collection: Value) -> Spelling:
    if isinstance(collection, Set):
        if collection.spelling is None:
            collection.spelling = _spelling_of(list(frozenset.__iter__(collection)))
        return collection.spelling
    return _spelling_of(keyed(members(collection), _WHAT))


def _spelling_of(items: Collection[Value]) -> Spelling:
    levels, primes, integers = [], set(), [0]
    while items:
        classes = set(map(type, items))
        if classes == _INTEGER:
            integers += items
            break
        charge(500 + 30 * len(items), _WHAT)
        words = []
        if not classes <= {tuple, Vec, List}:
            charge(400 * len(items), _WHAT)
            primes |= {item.field.characteristic for item in items if is_element(item)}
            integers += [item for item in items if isinstance(item, int)]
            words = [item for item in items if isinstance(item, str)]
            items = [members(item) for item in items if isinstance(item, _SEQUENCES)]
        if lengths := frozenset(map(len, chain(items, words))):
            levels.append((frozenset(tuple if each is Vec else each for each in classes), lengths))
        charge(30 * (entries := sum(map(len, items))), _WHAT)
        reserve(8 * entries, _WHAT)
        items = list(chain.from_iterable(items))
    return Spelling(tuple(levels), frozenset(primes), min(integers), max(integers))


def _classes(collection: Value) -> list[frozenset[type]]:
    """The classes at each level of its spelling. A sample shows them, if all members are alike."""
    if isinstance(collection, range) or is_field(collection):
        return []
    if isinstance(collection, str):
        collection = [collection]
    elif isinstance(collection, PackedMembers):
        collection = collection.part(slice(1)).members()
    elif (form := as_product(collection)) is not None and not base.is_empty(form):
        collection = [tuple(chain.from_iterable(map(listed, collection.recipe[1])))]
    return [classes for classes, _ in spelling(collection).levels]


def _is_form_of_points(collection: Value) -> bool:
    return isinstance(collection, Form) and collection.member_kind is Kind.POINTS


def is_respelled(collection: Value) -> bool:
    """Whether reading it as points takes apart a string or a nested tuple, which may be a label."""
    if isinstance(collection, Form) and (collection.respelled or _is_form_of_points(collection)):
        return collection.respelled
    levels = _classes(collection)
    return len(levels) > 1 or any(str in classes for classes in levels)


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
    levels = _classes(collection)
    if any(str in classes for classes in levels[1:]):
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


def part_of(whole: Set, kept: frozenset[Value]) -> Set:
    """Some members of a set. They keep its spelling, so that a loop need not find it each time."""
    part = Set(kept)
    if kept and (not whole.spelling.levels or whole.spelling.is_uniform):
        part.spelling = whole.spelling
    return part


def require_one_spelling(left: Set, right: Set) -> None:
    """Refuse plain sets under `&` or `-` if they share a member, but write it differently."""
    one, other = spelling(left), spelling(right)
    for prime in one.primes | other.primes if one.primes or other.primes else ():
        if min(one.low, other.low) < 0 or max(one.high, other.high) >= prime:
            refuse_numbers_for_elements(left, right, prime)
    if (one.levels == other.levels and (not one.levels or one.is_uniform)) or not (left and right):
        return
    missed, others = frozenset.difference(left, right), list(frozenset.__iter__(right))
    meant = dict(_readings(others))
    for point, member in _readings(missed):
        if point in meant:
            raise _two_spellings(member, meant[point])
    for blocks, sequences in ((right, missed), (missed, others)):
        for sequence in sequences:
            if isinstance(sequence, (tuple, list)) and frozenset(sequence) in blocks:
                raise _two_spellings(sequence, Set(sequence))


def require_no_spelled_number(collection: Value, numbers: range) -> None:
    """The same, beside a range that may be too long to list."""
    if isinstance(collection, range):
        return
    levels, primes, *_ = spelling(collection)
    for point, member in _readings(members(collection)) if levels or primes else ():
        if len(point) == 1 and not is_among(member, numbers):
            (entry,) = point
            number = getattr(entry, "number", entry)
            if is_among(number, numbers):
                raise _two_spellings(member, number)
            if is_element(entry):
                refuse_congruent_term(numbers, entry)


def refuse_congruent_point(collection: Value, value: Value) -> None:
    """Refuse a value that a field or a form lacks, if it could equal a member under `==`."""
    if is_field(collection):
        if isinstance(value, (int, Fraction)):
            raise no_element(value, collection)
        return
    if not _is_form_of_points(collection):
        return
    fields = base.possible_fields(collection)
    if fields == {None} and not primes_in((value,)):
        return
    try:
        point = flatten(value)
    except Malformed:
        return
    own = tuple(getattr(entry, "field", None) for entry in point)
    for form in collection.by_width if isinstance(collection, Union) else [collection]:
        outline = base.shape(form) if {*own} != fields or len(fields) > 1 else None
        if outline is None or outline.width != len(point):
            continue
        charge(300 * len(point), _WHAT)
        raised = {}
        for place, field in enumerate(base.column_fields(form)):
            if field and not own[place] and point[place] not in field:
                raise no_element(point[place], field)
            if own[place] and not field:
                raised[place] = own[place]
        if raised:
            require_elements(form, raised)


def require_elements(form: Form, fields: dict[int, Value], *, is_lenient: bool = False) -> None:
    """Each of these columns must hold only the integers that stand for elements of its field.

    On the left of `-`, a larger one just stays beside a prime field, whereas -1 may mean p - 1.
    """
    least = min(field.characteristic for field in fields.values())
    if base.stray_entry(form, 0, least - 1) is None:
        return
    ranges = base.column_ranges(form) if base.filled_shape(form).integral else None
    for column, field in fields.items():
        is_bounded = not is_lenient or field.degree > 1
        for entry in ranges[column] if ranges else form.points().array[:, column].tolist():
            charge(200, _WHAT)
            is_natural = isinstance(entry, int) and entry >= 0
            if not is_natural or (is_bounded and entry >= field.characteristic):
                raise no_element(entry, field)


def _readings(items: Iterable[Value]) -> Iterator[tuple[Value, Value]]:
    """The points that each member could be. A lone letter, or one in a tuple, is a label."""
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
        f"{show(one)} and {show(other)} may mean the same, but are two members of a plain set",
        "write both in one way; or {x for x in A if x not in B}, which compares what is written",
    )
