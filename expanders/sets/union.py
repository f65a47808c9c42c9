"""`A | B`: the points of any of several forms."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from certlang.expanders import base, layout
from certlang.expanders.base import Expander, Shape
from certlang.runtime.budget import charge, hold
from certlang.values.columns import Fields, joint_fields
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.types import Array, Field, Set, Value


class Union(Expander):
    """Terms may differ in length, as blocks do, until the union is asked for its points."""

    kind = "a union"
    keeps_entries = True

    def __init__(self, terms: Iterable[Form]) -> None:
        flat: dict[object, Form] = {}
        fields = set()
        for term in terms:
            fields.add(base.possible_fields(term))
            if isinstance(term, Union):
                flat.update(term._distinct)
            else:
                flat.setdefault(base.signature(term), term)
            self.depth = max(self.depth, getattr(term, "depth", 0) + (type(term) is not Union))
        charge(2000 + 30 * len(flat), "forming a union")
        hold(400 + 48 * len(flat), "forming a union")
        self._distinct: dict[object, Form] = flat
        self.terms = self.parts = tuple(flat.values())
        self._fields = frozenset().union(*fields)

    @cached_property
    def _filled(self) -> list[Form]:
        charge(500 * len(self.terms), "measuring a form")
        return [term for term in self.terms if not base.is_empty(term)]

    @cached_property
    def by_width(self) -> list[Union]:
        """The union itself, or one for each length of point."""
        groups: dict[int, list[Form]] = {}
        for term in self._filled:
            groups.setdefault(base.filled_shape(term).width, []).append(term)
        return [self] if len(groups) <= 1 else [Union(terms) for terms in groups.values()]

    def has_one_width(self) -> bool:
        return len(self.by_width) == 1

    def definition(self) -> Hashable | None:
        return frozenset(self._distinct)

    def is_empty(self) -> bool:
        return not self._filled

    def measure(self) -> Shape | None:
        shapes = [base.filled_shape(term) for term in self._filled]
        for each in shapes:
            if each.width != shapes[0].width:
                raise layout.mixed_lengths(shapes[0].width, each.width)
        if not shapes:
            return None
        outline = base.joint_shape(shapes[0].width, shapes)
        if len(outline.fields) == 1:
            return outline
        return outline._replace(fields=frozenset(self.column_fields()))

    def alternatives(self) -> Sequence[Form]:
        return self.terms

    def conditions(self) -> tuple[Sequence[Form], Sequence[Form]]:
        return (self,), ()

    def possible_fields(self) -> frozenset[Field | None]:
        return self._fields

    def column_fields(self) -> Fields:
        return joint_fields(map(base.column_fields, self._filled))

    def estimate(self) -> int:
        charge(300 * len(self.terms), "counting a union")
        return sum(term.bound() for term in self.terms)

    def count(self) -> int:
        if not self.has_one_width():
            return sum(group.size() for group in self.by_width)
        outline = base.shape(self)
        if outline is None or (
            self.bound() <= base.SMALL and self.bound() * outline.width <= 16 * base.SMALL
        ):
            return len(self.points().array)
        from certlang.expanders.sets.counting.venn import count_union

        return count_union(self)

    def expand(self) -> Points:
        outline = base.shape(self)
        if outline is None:
            return layout.no_points()
        listed = [term.points() for term in sorted(self._filled, key=lambda t: -t.bound())]
        return layout.keep(layout.distinct(layout.stack(listed)), "listing a union")

    def pieces(self) -> Iterator[Points]:
        base.shape(self)
        overlapping = self.size() != sum(term.size() for term in self._filled)
        for index, term in enumerate(self._filled):
            for piece in base.pieces(term):
                for earlier in self._filled[:index] if overlapping else ():
                    piece = layout.chosen(piece, ~base.holds(earlier, piece))
                yield Points(piece.array, base.column_fields(self))

    def holds(self, points: Points) -> Array:
        is_short = self.bound() <= len(points.array) * len(self.terms) // 4
        if is_short and len(self._fields) == 1 and self.has_one_width():
            return super().holds(points)
        inside = np.zeros(len(points.array), bool)
        for term in self._filled:
            open_rows = np.flatnonzero(~inside)
            if not len(open_rows):
                break
            inside[open_rows] = base.holds(term, layout.chosen(points, open_rows))
        return inside

    def some_member(self) -> tuple[Value, ...]:
        return base.some_member(self._filled[0])

    def column_ranges(self) -> list[tuple[Value, Value]]:
        layout.charge_rows(len(self.terms), base.filled_shape(self).width, "measuring a form", 200)
        return [
            (min(low for low, _ in column), max(high for _, high in column))
            for column in zip(*map(base.column_ranges, self._filled), strict=True)
        ]

    def over_prime(self, prime: int, rewrite: base.Rewrite) -> Form | None:
        parts: Sequence[Form] = self.terms
        if base.integers_stand_for_elements(parts):  # hypothesis
            if self.has_one_width():
                return None
            parts = self.by_width
        terms = tuple(term for term in map(rewrite, parts) if not base.is_empty(term))
        if len(terms) <= 1:
            return terms[0] if terms else layout.no_points()
        return self if terms == self.terms else Union(terms)

    def __iter__(self) -> Iterator[Value]:
        if self.has_one_width():
            return super().__iter__()
        return iter(Set(point for group in self.by_width for point in group))

    def __contains__(self, value: Value) -> bool:
        return any(Expander.__contains__(group, value) for group in self.by_width)
