"""What the families share whose answer is a set of integer points with no forbidden tuple."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar, TypeAlias

import numpy as np

from certlang.expanders import base
from certlang.expanders.sets.subset import Subset
from certlang.families import register
from certlang.families.greedy import greedy_groups, has_groups
from certlang.problems.family import Family, Rule, Space
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.containers import iterate, make_set
from certlang.values.form import POINT_SETS, Form
from certlang.values.points import Points, as_form, point_rows
from certlang.values.text import counted, cut, show
from certlang.values.types import Array, Collection, Set, Stream, Value, members

Word: TypeAlias = tuple[int, ...]


class SetFamily(Family):
    """The property passes to subsets, so the empty set has it. The objective is the size."""

    takes = POINT_SETS
    noun: ClassVar[str] = "point"

    answer_type: Any  # `Words`, `IntegerSet` or `GridPoints`

    @cached_property
    def length(self) -> int:
        """The number of coordinates of a point."""
        return self.answer_type.length

    @cached_property
    def window(self) -> tuple[int, int]:
        """The least and the greatest value of a coordinate."""
        return self.answer_type.window

    @abstractmethod
    def fault(self, rows: Array) -> Sequence[Word] | None:
        """A forbidden tuple among these distinct points, or None: the kernel."""

    @abstractmethod
    def refutation(self, points: Sequence[Word]) -> Refutation:
        """Say why this tuple is forbidden."""

    @abstractmethod
    def summary(self, count: int) -> str:
        """What the kernel has shown of this many points."""

    def coerce(self, value: Value) -> Form:
        form = self.read(_described(value))
        outline = base.shape(form)
        if outline is not None:
            if outline.width != self.length:
                raise self.wrong_length(outline.width)
            self.require_window(form)
        return form

    def read(self, value: Value) -> Form:
        form = as_form(value, refuse_repeats=True)
        outline = base.shape(form)
        for field in filter(None, outline.fields if outline else ()):
            message = f"{self.name} takes integers, but the answer holds elements of {field}"
            raise Malformed("wrong-field", message, "`int(x)` is the number of an element")
        return form

    def form_of_stream(self, stream: Stream) -> Form | None:
        """`product(...)` is a list, so it stands for the form only if it repeats no point."""
        if stream.count is None:
            return None
        from certlang.expanders.operands import as_product

        form = as_product(stream)
        if form is None or stream.recipe is None:
            return None
        for pool in stream.recipe[1]:  # a list, unlike a form, reads no integer as an element
            self.read(make_set(iterate(pool)))
        return form if self.read(form).size() == stream.count() else None

    def space(self) -> Space:
        return Space(self.length)

    def admits(self, form: Form) -> bool:
        """Whether the kernel and the rules may be given this superset of an answer."""
        outline = base.shape(form)
        return outline is not None and outline.integral and not any(outline.fields)

    def wrong_length(self, width: int) -> Malformed:
        have, need = counted(width, "coordinate"), show(self.length)
        message = f"the {self.noun}s have {have}, but {cut(str(self), 200)} needs {need}"
        return Malformed("wrong-length", message)

    def require_window(self, form: Form) -> None:
        stray = base.stray_entry(form, *self.window)
        if stray is None:
            return
        holder = "the answer"
        if isinstance(form, Points) and form.width > 1:
            row = form.array[np.flatnonzero((form.array == stray).any(axis=1))[0]]
            holder = f"the {self.noun} {show(tuple(row.tolist()))}"
        if not isinstance(stray, int):
            message = f"{holder} holds {show(stray)}, which is not an integer"
            raise Malformed("wrong-type", message, "`/` is exact division, and `//` rounds down")
        low, high = map(show, self.window)
        message = f"{holder} holds {show(stray)}, which is outside {low}..{high}"
        raise Malformed("out-of-range", message, self.range_hint(stray))

    @abstractmethod
    def range_hint(self, stray: int) -> str:
        """The likely slip behind an integer outside the window."""

    def test(self, form: Form) -> Proof | Refutation:
        rows = rows_of(form)
        found = self.fault(rows) if len(rows) > 1 else None
        if found is None:
            return Proof("expansion", self.summary(len(rows)), size=len(rows))
        return self.refute(form, found)

    def refute(self, form: Form, points: Sequence[Word]) -> Refutation:
        """The refutation by these members, with the terms or orbits that they come from."""
        refutation = self.refutation(points)
        if not isinstance(form, Points):
            from certlang.families.origins import add_origins

            add_origins(refutation, form, points)
        return refutation

    def rules(self, form: Form) -> Sequence[Rule]:
        if isinstance(form, Points):
            return ()

        is_cut = isinstance(getattr(form, "inner", form), Subset)
        rules: list[Rule] = [*self.form_rules(form), register.SAMPLE]
        return [register.SUBSET, *rules] if is_cut else rules

    def form_rules(self, form: Form) -> Sequence[Rule]:
        """The family's own rules for a form that is not listed."""
        return ()

    def greedy(self, candidates: Value, start: Value) -> Set:
        given = members(start, "a collection to start from")
        offered = members(candidates, "a collection of candidates")
        if has_groups(offered):
            return greedy_groups(given, offered, self.greedy_rows, self.fits)
        listed = [*given, *offered]
        if not listed:
            return Set()
        rows = self.greedy_rows(listed)
        kept = [listed[index] for index in self.scan(rows, len(given))]
        charge(len(kept) * (200 + 50 * rows.shape[1]), "collecting the chosen points")
        return Set(kept)

    def fits(self, new: Array, rows: Array) -> bool:
        """Whether no forbidden tuple among these distinct rows holds one of the new ones."""
        return len(rows) < 2 or self.fault(rows) is None

    def greedy_rows(self, listed: Sequence[Value]) -> Array:
        rows, fields = point_rows(listed)
        self.coerce(Points(rows, fields))
        return rows

    def scan(self, rows: Array, given: int) -> Iterable[int]:
        """The indices of the first `given` rows, and of each later one that keeps the property."""
        raise Malformed("no-greedy", f"`greedy` does not apply to {self.name}")


def _described(value: Value) -> Value:
    """A range, a field or a form as a form of points."""
    if isinstance(value, (range, Collection)):
        from certlang.expanders.operands import operand

        return operand(value)
    return value


def rows_of(form: Form) -> Array:
    """The points, in int64 if they fit: a subset keeps the type of the set that it is cut from."""
    rows = form.points().array
    if rows.dtype != object:
        return rows
    charge(60 * rows.size, "listing points")
    return arrays.narrowed(rows)


def rows_at(blocks: Sequence[Array], indices: Iterable[int]) -> tuple[Word, ...]:
    return tuple(tuple(rows[i].tolist()) for rows, i in zip(blocks, indices, strict=True))
