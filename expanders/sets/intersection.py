"""`A & B`: the points that several forms share."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from certlang.expanders import base, layout
from certlang.expanders.base import Shape
from certlang.expanders.sets.subset import Subset
from certlang.runtime.budget import charge, hold
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.types import Array


class Intersection(Subset):
    kind = "an intersection"

    def __init__(self, terms: Iterable[Form], scalar: bool = False) -> None:
        flat = [part for term in terms for part in _terms_of(term)]
        charge(2000 + 200 * len(flat), "forming an intersection")
        hold(400 + 8 * len(flat), "forming an intersection")
        self.terms = tuple(dict.fromkeys(flat))
        self.made_of(self.terms)
        self.scalar = scalar

    @cached_property
    def source(self) -> Form:
        return min(self.terms, key=lambda term: term.bound())

    def keeps(self, points: Points) -> Array:
        inside = np.ones(len(points.array), bool)
        for term in self.terms:
            if term is not self.source:
                inside[inside] = base.holds(term, layout.chosen(points, inside))
        return inside

    def kept(self, points: Points) -> Points:
        """Members are field elements if those of a term are, whichever term was listed."""
        points = super().kept(points)
        if len(points.array) and not any(points.fields) and points.array.dtype != object:
            fields = (base.filled_shape(term).field for term in self.terms)
            return Points(points.array, (next(filter(None, fields), None),) * points.width)
        return points

    def measure(self) -> Shape | None:
        outline = super().measure()
        if outline is None or self.bound() <= base.SMALL:
            return outline
        shapes = [base.filled_shape(term) for term in self.terms]
        return outline._replace(
            low=max(each.low for each in shapes),
            high=min(each.high for each in shapes),
            integral=any(each.integral for each in shapes),
            fields=next((each.fields for each in shapes if each.field), outline.fields),
        )

    def over_prime(self, prime: int, rewrite: base.Rewrite) -> Form | None:
        if base.match_only_as_written(self.terms, rewrite):  # hypothesis
            return None
        terms = tuple(map(rewrite, self.terms))
        return self if terms == self.terms else Intersection(terms)


def _terms_of(form: Form) -> tuple[Form, ...]:
    return form.terms if isinstance(form, Intersection) else (form,)
