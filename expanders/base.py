"""What every form of points can be asked, with listing as the last resort.

The functions take any form, listed points too. An `Expander` answers them by its own methods.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import wraps
from math import ceil, floor
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from certlang.expanders import layout
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed, Stop
from certlang.values.columns import Fields, degrees
from certlang.values.form import Disagreement, Form, Kind
from certlang.values.points import Points
from certlang.values.types import Array, Field, Value

Answer = TypeVar("Answer")
Rewrite = Callable[[Form], Form]

BEYOND_REACH = 1 << 200  # where `bound` stops counting: no budget lists so many points
SMALL = 1 << 14  # listing so many points is about as quick as reasoning about them
_SAFE_DEPTH = 40
_MEMBERS_PER_QUESTION = 50  # listing this many costs about as much as one structural `in`


class _NoMembers(ValueError):
    """An empty form was asked about its members."""


class Shape(NamedTuple):
    """The outline of a form that is not empty. Field elements count by their numbers."""

    width: int
    low: Value  # no entry is less; 0 if the width is 0
    high: Value
    integral: bool = True
    fields: frozenset[Field | None] = frozenset([None])  # None stands for plain numbers

    @property
    def field(self) -> Field | None:
        """The field of every coordinate, if there is one."""
        return next(iter(self.fields)) if len(self.fields) == 1 else None


def field_shape(width: int, field: Field) -> Shape:
    return Shape(width, 0, field.order - 1, True, frozenset([field]))


def joint_shape(width: int, shapes: Sequence[Shape]) -> Shape:
    """The outline of points of this width whose entries come from these shapes."""
    charge(500 * len(shapes), "measuring a form")
    shapes = [each for each in shapes if each.width] or [Shape(0, 0, 0)]
    return Shape(
        width,
        min(each.low for each in shapes),
        max(each.high for each in shapes),
        all(each.integral for each in shapes),
        frozenset().union(*(each.fields for each in shapes)),
    )


class Expander(Form):
    """A form whose members are vectors, or numbers if it is `scalar`."""

    member_kind = Kind.POINTS
    parts: tuple[Form, ...] = ()  # the forms that it is made of
    depth = 0
    scalar = False
    exact_bounds = False  # whether the bounds of its shape are always reached
    keeps_entries = False  # whether its entries are just those of its parts
    _questions = 0
    _counted = False

    def made_of(self, parts: Sequence[Form]) -> None:
        self.parts = tuple(parts)
        self.depth = 1 + max((getattr(part, "depth", 0) for part in self.parts), default=0)

    def definition(self) -> Hashable | None:
        """What fixes its members, with signatures for its parts; None if that is not known."""
        return None

    def alternatives(self) -> Sequence[Form]:
        """The forms of which it is the union."""
        return (self,)

    def conditions(self) -> tuple[Sequence[Form], Sequence[Form]] | None:
        """If it is made by `|`, `&` or `-`: what each member lies in, and what none lies in."""
        return None

    def refined(self) -> Form:
        """The same points, with an outermost `&` or `-` written as a union of products."""
        return self

    def possible_fields(self) -> frozenset[Field | None]:
        """The fields that occur in it or in its parts, if possible without counting."""
        outline = shape(self)
        return outline.fields if outline else frozenset()

    def column_fields(self) -> Fields:
        """The field of each column, where they differ. It is not empty."""
        return self.points().fields

    def measure(self) -> Shape | None:
        return shape(self.points())

    def is_empty(self) -> bool:
        return shape(self) is None

    def count(self) -> int:
        """The size, if possible without listing."""
        return len(self.points().array)

    def estimate(self) -> int:
        """A cheap upper bound on the size."""
        return self.size()

    def holds(self, points: Points) -> Array:
        """Which rows are members. They have the width of this form, which is not empty."""
        return layout.rows_among(points, self.points())

    def pieces(self) -> Iterator[Points]:
        return _slices(self.points())

    def some_member(self) -> tuple[Value, ...]:
        return some_member(next(piece for piece in self.pieces() if len(piece.array)))

    def column_ranges(self) -> list[tuple[Value, Value]]:
        return column_ranges(self.points())

    def stray_entry(self, low: int, high: int) -> Value | None:
        for piece in self.pieces():
            stray = stray_entry(piece, low, high)
            if stray is not None:
                return stray
        return None

    def overlap(self, other: Form) -> int | None:
        """How many points it shares with another form, if that is known without listing."""
        return None

    def over_prime(self, prime: int, rewrite: Rewrite) -> Form | None:
        """The same form made of rewritten parts, if it can be written so."""
        return None

    def list_pieces(self, what: str) -> Points:
        """An `expand` for a form that makes its own pieces, and knows its size."""
        outline = shape(self)
        if outline is None:
            return layout.no_points()
        layout.charge_rows(2 * self.bound(), outline.width, what, 1)
        return layout.keep(layout.stack(list(self.pieces())), what)

    def points(self) -> Points:
        if self._points is None:
            self._points = _expansion(self)
            _confirm(self, self._points)
        return self._points

    def outline(self) -> tuple[int, frozenset[Field | None]] | None:
        found = shape(self)
        if self._points is not None:
            _confirm(self, self._points)
        return (found.width, found.fields) if found and found.width else None

    def size(self) -> int:
        return _size(self) if self._points is None else len(self._points.array)

    def bound(self) -> int:
        if self._points is not None or self._counted:
            return min(self.size(), BEYOND_REACH)
        return _bound(self)

    def blocks(self) -> Iterator[Array]:
        return (piece.array for piece in pieces(self) if len(piece.array))

    def __iter__(self) -> Iterator[Value]:
        listed = iter(self.points())
        return (point[0] for point in listed) if self.scalar else listed

    def __contains__(self, value: Value) -> bool:
        self._questions += 1
        if self.bound() <= _MEMBERS_PER_QUESTION * self._questions:
            return value in self.points()
        try:
            point = layout.one_point(value)
        except Malformed:
            return False
        return bool(holds(self, point)[0])


def once(question: Callable[[Any], Answer]) -> Callable[[Form], Answer]:
    """Remember an answer. Deep forms are asked from the leaves up, not by recursion."""
    key = f"_answer_{question.__name__}"

    @wraps(question)
    def ask(form: Form) -> Answer:
        known = form.__dict__
        if key not in known:
            if known.get("depth", 0) > _SAFE_DEPTH:
                from_the_leaves(form, ask, lambda part: key in vars(part))
            known[key] = question(form)
        return known[key]

    return ask


def from_the_leaves(form: Form, ask: Callable[[Form], Any], done: Callable[[Form], bool]) -> None:
    """Put a question to the parts of a deep form, each after its own parts."""
    if getattr(form, "depth", 0) <= _SAFE_DEPTH:
        return
    found: dict[Form, None] = {}
    waiting = [form]
    while waiting:
        parts = getattr(waiting.pop(), "parts", ())
        charge(300 + 300 * len(parts), "walking through a form")
        for part in parts:
            if part not in found and getattr(part, "depth", 0) >= _SAFE_DEPTH and not done(part):
                found[part] = None
                waiting.append(part)
    for part in sorted(found, key=lambda part: getattr(part, "depth", 0)):
        # This only fills the memory. A fault that matters is met again by the question itself.
        with suppress(Malformed, _NoMembers):
            ask(part)


def _confirm(form: Expander, listed: Points) -> None:
    """What was said of a form from its structure must be true of its listing."""
    known, count = vars(form), len(listed.array)
    if form._counted and _size(form) != count:
        raise Disagreement(f"{form.kind} was counted as {_size(form)}, but lists {count} points")
    if "_answer_shape" in known and listed.array.size:
        said = shape(form)
        if said is None or (said.width, said.fields) != listed.outline():
            raise Disagreement(f"{form.kind} has the shape {said}, but lists {listed.outline()}")


@once
def _expansion(form: Expander) -> Points:
    return form.expand()


@once
def _size(form: Expander) -> int:
    count = form.count()
    form._counted = True
    return count


@once
def _bound(form: Expander) -> int:
    return min(form.estimate(), BEYOND_REACH)


def bounded_power(base: int, exponent: int) -> int:
    """The power, or `BEYOND_REACH` if that is less."""
    return min(min(base, BEYOND_REACH) ** min(exponent, BEYOND_REACH.bit_length()), BEYOND_REACH)


@once
def shape(form: Form) -> Shape | None:
    """The width and the alphabet of a form, or None if it is empty.

    The width and the fields are exact. The bounds are never too narrow, and `integral` is never
    true by mistake; `stray_entry` is the exact test of those two.
    """
    if isinstance(form, Expander):
        return form.measure()
    points = form.points()
    array = points.array
    if not array.size:
        return Shape(0, 0, 0) if len(array) else None
    charge(layout.CALL_STEPS + 2 * array.size + 20 * points.width, "measuring a form")
    fields = frozenset(points.fields)
    if array.dtype != object:
        return Shape(points.width, int(array.min()), int(array.max()), True, fields)
    charge(300 * array.size, "measuring a form")
    entries = dict.fromkeys(array.flat)
    integral = all(isinstance(entry, int) for entry in entries)
    return Shape(points.width, min(entries), max(entries), integral, fields)


def filled_shape(form: Form) -> Shape:
    """The shape of a form that the caller knows not to be empty."""
    outline = shape(form)
    if outline is None:
        raise _NoMembers("the form is empty")
    return outline


@once
def is_empty(form: Form) -> bool:
    return form.is_empty() if isinstance(form, Expander) else form.size() == 0


def unless_empty(ask: Callable[[Form], Answer], forms: Sequence[Form]) -> list[Answer] | None:
    """An answer for each factor of a product, or None if one is empty: that hides any fault."""
    answers, fault = [], None
    for form in forms:
        try:
            if is_empty(form):
                return None
            answers.append(ask(form))
        except Stop as stop:
            fault = fault or stop
    if fault is not None:
        raise fault
    return answers


class _Signature:
    """Stands for one definition."""


_SIGNATURES: WeakValueDictionary[object, _Signature] = WeakValueDictionary()


@once
def signature(form: Form) -> _Signature:
    """One object for forms that were built alike, so that a term written twice is one term."""
    definition: Hashable | None
    if isinstance(form, Expander):
        charge(2000 + 200 * len(form.parts), "comparing forms")
        definition = form.definition()
    else:
        definition = layout.contents(form.points().array, form.points().fields)
    if definition is None:
        return _Signature()
    return _SIGNATURES.setdefault((type(form), definition), _Signature())


def alternatives(form: Form) -> Sequence[Form]:
    return form.alternatives() if isinstance(form, Expander) else (form,)


def conditions(form: Form) -> tuple[Sequence[Form], Sequence[Form]] | None:
    return form.conditions() if isinstance(form, Expander) else None


@once
def refined(form: Form) -> Form:
    return form.refined() if isinstance(form, Expander) else form


@once
def possible_fields(form: Form) -> frozenset[Field | None]:
    return form.possible_fields() if isinstance(form, Expander) else frozenset(form.points().fields)


@once
def column_fields(form: Form) -> Fields:
    """The field of each column of a form that is not empty."""
    outline = filled_shape(form)
    layout.charge_rows(1, outline.width, "measuring a form")
    if len(outline.fields) == 1:
        return (outline.field,) * outline.width
    return form.column_fields() if isinstance(form, Expander) else form.points().fields


def integers_stand_for_elements(forms: Sequence[Form]) -> bool:
    """Whether, among points of one length, some have integers where others have elements of an
    extension field. They must then be compared before the elements become coefficients."""
    if not any(field and field.degree > 1 for form in forms for field in possible_fields(form)):
        return False
    found = {degrees(fields) for fields in layouts(forms)}
    return len(set(map(len, found))) < len(found)


def layouts(forms: Iterable[Form]) -> dict[Fields, list[Form]]:
    """The forms that are not empty, by the fields of their columns."""
    found: dict[Fields, list[Form]] = {}
    for form in forms:
        # Points of several lengths are never listed: they agree only as coefficients, if at all.
        with suppress(layout.MixedLengths):
            if not is_empty(form):
                found.setdefault(column_fields(form), []).append(form)
    return found


def non_integer(form: Form) -> Value | None:
    """A coordinate of some member that is no integer; None if there is none."""
    outline = shape(form)
    if outline is None or outline.integral:
        return None
    return stray_entry(form, floor(outline.low), ceil(outline.high))


def holds(form: Form, points: Points) -> Array:
    """For each row of `points`, whether it is a member of the form."""
    outline = shape(form)
    if outline is None or outline.width != points.width or not len(points.array):
        return np.zeros(len(points.array), bool)
    charge(layout.CALL_STEPS, "testing membership")
    if not isinstance(form, Expander):
        return layout.rows_among(points, form.points())
    if not any(points.fields) or points.fields == (fields := column_fields(form)):
        return form.holds(points)
    # The form's own fields say what a row is, whatever the fields of its parts.
    inside = layout.recast(points, fields)
    if inside.any():
        inside[inside] = form.holds(Points(points.array[inside], fields))
    return inside


def pieces(form: Form) -> Iterator[Points]:
    """The members, each once, a part at a time. A large form makes them as they are read."""
    if isinstance(form, Expander) and form._points is None and form.bound() > SMALL:
        return form.pieces()
    return _slices(form.points())


def _slices(points: Points) -> Iterator[Points]:
    rows = layout.block_rows(points.width)
    for start in range(0, len(points.array), rows):
        yield layout.chosen(points, slice(start, start + rows))


@once
def some_member(form: Form) -> tuple[Value, ...]:
    """A member of a form that is not empty, with field elements as their numbers."""
    if is_empty(form):
        return ()
    if isinstance(form, Expander):
        return form.some_member()
    return tuple(form.points().array[0].tolist())


@once
def column_ranges(form: Form) -> list[tuple[Value, Value]]:
    """The least and the greatest entry of each column of a form that is not empty."""
    if is_empty(form):
        return []
    if isinstance(form, Expander):
        return form.column_ranges()
    array = form.points().array
    each = 300 if array.dtype == object else 8
    charge(layout.CALL_STEPS + each * array.size, "measuring a form")
    return list(zip(array.min(axis=0).tolist(), array.max(axis=0).tolist(), strict=True))


def stray_entry(form: Form, low: int, high: int) -> Value | None:
    """A coordinate of some member that is no integer in low..high; None if there is none."""
    outline = shape(form)
    if outline is None or not outline.width:
        return None
    if outline.integral and low <= outline.low and outline.high <= high:
        return None
    if outline.integral and (not isinstance(form, Expander) or form.exact_bounds):
        return outline.low if outline.low < low else outline.high
    if isinstance(form, Expander):
        return (_stray_in_parts if form.keeps_entries else type(form).stray_entry)(form, low, high)
    return next(entry for entry in form.points().array.flat if not isinstance(entry, int))


def _stray_in_parts(form: Expander, low: int, high: int) -> Value | None:
    seen, waiting = set(), list(form.parts)
    while waiting:
        part = waiting.pop()
        charge(1000, "testing the alphabet")
        outline = None if part in seen else shape(part)
        seen.add(part)
        if outline is None or (outline.integral and low <= outline.low <= outline.high <= high):
            continue
        if isinstance(part, Expander) and part.keeps_entries:
            waiting += part.parts
        elif (stray := stray_entry(part, low, high)) is not None:
            return stray
    return None
