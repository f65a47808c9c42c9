"""A toy family: a large subset of 1..n in which no member is the sum of two."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

from certlang.families.answers.objects import IntegerSet
from certlang.problems.family import Family, require_integer
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge


@dataclass(frozen=True)
class SumFree(Family):
    n: int

    name = "sumfree"
    answer = IntegerSet("n")
    task = "Find as large a subset of 1..{n} as you can in which no member is the sum of two."
    solution_expression = "range(1, n + 1, 2)"

    def __post_init__(self) -> None:
        require_integer(self, "n", 1)

    def test(self, form: Any) -> Proof | Refutation:
        charge(100 * form.size() ** 2, "adding pairs")
        for x, y in combinations_with_replacement(sorted(form.value), 2):
            if x + y in form.value:
                return Refutation("sum", f"{x} + {y} = {x + y}", (x, y, x + y))
        return Proof("expansion", "all sums tested", size=form.size())
