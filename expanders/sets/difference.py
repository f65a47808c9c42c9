"""`A - B`: the points of one form that another lacks."""

from __future__ import annotations

from collections.abc import Sequence

from certlang.expanders import base
from certlang.expanders.sets.subset import Subset
from certlang.expanders.sets.union import Union
from certlang.runtime.budget import charge, hold
from certlang.values.columns import Fields
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.types import Array, Field


class Difference(Subset):
    kind = "a difference"

    def __init__(self, left: Form, right: Form) -> None:
        charge(3000, "forming a difference")
        hold(400, "forming a difference")
        if isinstance(left, Difference):  # a long chain stays shallow
            right, left = Union([left.right, right]), left.left
        self.left: Form = left
        self.right: Form = right
        self.made_of([left, right])

    @property
    def source(self) -> Form:
        return self.left

    def conditions(self) -> tuple[Sequence[Form], Sequence[Form]]:
        return (self.left,), base.alternatives(self.right)

    def possible_fields(self) -> frozenset[Field | None]:
        return base.possible_fields(self.left) | base.possible_fields(self.right)

    def column_fields(self) -> Fields:
        return base.column_fields(self.left)

    def keeps(self, points: Points) -> Array:
        if isinstance(self.right, Union):  # whose terms may differ in length
            return ~self.right.holds(points)
        return ~base.holds(self.right, points)

    def over_prime(self, prime: int, rewrite: base.Rewrite) -> Form | None:
        if not any(base.possible_fields(self.left)):  # so B only says which integers go
            kept = rewrite(self.left)
            return self if kept is self.left else Difference(kept, self.right)
        terms = self.right.terms if isinstance(self.right, Union) else (self.right,)
        first = {t: None for t in terms if base.integers_stand_for_elements([self.left, t])}
        if first and len(first) == len(terms):  # hypothesis
            return None
        left = rewrite(Difference(self.left, Union(first)) if first else self.left)
        rest = tuple(rewrite(term) for term in terms if term not in first)
        return self if (left, rest) == (self.left, terms) else Difference(left, Union(rest))
