"""`A & B`: the points that several forms share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from certlang.expanders import base, layout
from certlang.expanders.base import Shape
from certlang.expanders.sets.subset import Subset
from certlang.runtime.budget import charge, hold
from certlang.values.columns import Fields, joint_fields
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.types import Array, Field


class Intersection(Subset):
    kind = "an intersection"

    def __init__(self, terms: Iterable[Form]) -> None:
        flat = [part for term in terms for part in _terms_of(term)]
        charge(2000 + 200 * len(flat), "forming an intersection")
        hold(400 + 8 * len(flat), "forming an intersection")
        self.terms = tuple(dict.fromkeys(flat))
        self.made_of(self.terms)

    @cached_property
    def source(self) -> Form:
        return min(self.terms, key=lambda term: term.bound())

    def keeps(self, points: Points) -> Array:
        inside = np.ones(len(points.array), bool)
        for term in self.terms:
            if term is not self.source:
                inside[inside] = base.holds(term, layout.chosen(points, inside))
        return inside

    def conditions(self) -> tuple[Sequence[Form], Sequence[Form]]:
        return self.terms, ()

    def possible_fields(self) -> frozenset[Field | None]:
        return frozenset().union(*map(base.possible_fields, self.terms))

    def column_fields(self) -> Fields:
        return joint_fields(map(base.column_fields, self.terms))

    def kept(self, points: Points) -> Points:
        """Members are field elements if those of a term are, whichever term was listed."""
        points = super().kept(points)
        if not len(points.array) or len(base.possible_fields(self)) == 1:
            return points
        return Points(points.array, self.column_fields())

    def measure(self) -> Shape | None:
        outline = super().measure()
        if outline is None:
            return None
        shapes = [outline, *map(base.filled_shape, self.terms)]
        mixed = len(base.possible_fields(self)) > 1
        return outline._replace(
            low=max(each.low for each in shapes),
            high=min(each.high for each in shapes),
            integral=any(each.integral for each in shapes),
            fields=frozenset(self.column_fields()) if mixed and outline.width else outline.fields,
        )

    def over_prime(self, prime: int, rewrite: base.Rewrite) -> Form | None:
        if base.integers_stand_for_elements(self.terms):  # hypothesis
            return None
        terms = tuple(map(rewrite, self.terms))
        return self if terms == self.terms else Intersection(terms)


def _terms_of(form: Form) -> tuple[Form, ...]:
    return form.terms if isinstance(form, Intersection) else (form,)
