"""The problem, and which rules serve which forms."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from certlang.expanders import base
from certlang.expanders.codes.concatenate import Concatenation
from certlang.expanders.codes.span import Span
from certlang.expanders.sets.product import Product
from certlang.families import register
from certlang.families.answers import objects
from certlang.families.sets import Word
from certlang.families.trifference import triples
from certlang.families.trifference.distance import distance_steps
from certlang.families.words import WordFamily
from certlang.problems.family import Rule, require_integer
from certlang.problems.figures import Figure, Logarithm
from certlang.problems.verdict import Refutation
from certlang.runtime.budget import charge
from certlang.values.arrays import row_keys
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.text import counted, show
from certlang.values.types import Array

_QUICK_STEPS = 5_000_000
_MANY_WORDS = 729  # a list this long is worth searching for linearity


@dataclass(frozen=True)
class Trifference(WordFamily):
    """Ternary words of length n, each three of which show all three symbols in m coordinates."""

    n: int
    m: int = 1

    name = "trifference"
    answer = objects.Words("n", 3, often_linear=True)
    task = (
        "Find as many words of length {n} over the symbols 0, 1, 2 as you can such that any three "
        "show all three symbols in at least {m} of the coordinates."
    )
    example = (
        "problem trifference(n=16)\n"
        'inner = span(words("1011 0112"), over=GF(3))\n'
        "answer concatenate(reed_solomon(GF(9), 2, points=0..3), inner)"
    )
    helpers = ("span", "reed_solomon", "concatenate", "orbit", "greedy", "words")
    proved_forms = ("span", "concatenate", "orbit")
    arity = 3
    distinct = ((0, 1), (0, 2), (1, 2))

    def __post_init__(self) -> None:
        require_integer(self, "n", 1)
        require_integer(self, "m", 1)

    def violation(self, blocks: Sequence[Array]) -> Sequence[Word] | None:
        found = triples.first_bad_triple(blocks, self.m)
        return None if found is None else list(map(tuple, found.tolist()))

    def refutation(self, points: Sequence[Word]) -> Refutation:
        return triples.triple_refutation(np.array(points), self.m)

    def summary(self, count: int) -> str:
        return f"{counted(count, 'word')} of length {show(self.n)}, all triples tested"

    def figure(self, objective: int) -> Figure:
        return Logarithm("the rate", objective, 3, Fraction(1, self.n))

    def baseline(self) -> int:
        return 3

    def cost(self, form: Form) -> int:
        return 10 * form.bound() * self.n + triples.triple_steps(form.bound(), self.n)

    def rules(self, form: Form) -> Sequence[Rule]:
        if isinstance(form, Points) and form.size() >= _MANY_WORDS:
            return (register.LISTED_COSET,)
        return super().rules(form)

    def form_rules(self, form: Form) -> Sequence[Rule]:
        if isinstance(form, Span):
            return (register.LINEAR_CODE,)
        if isinstance(form, Concatenation):
            return _concatenation_rules(form)
        if isinstance(form, Product):
            return (register.PADDED_CODE,)
        if base.conditions(form) and self.m > 1:  # hypothesis
            return (register.UNSEPARATED_UNION,)
        return super().form_rules(form)

    def scan(self, rows: Array, given: int) -> Iterable[int]:
        # A word that comes again is kept already, or fails again.
        charge(100 * len(rows), "choosing words greedily")
        firsts = np.sort(np.unique(row_keys(rows), return_index=True)[1])
        taken = triples.greedy_rows(rows[firsts], int((firsts < given).sum()), self.m)
        return firsts[taken].tolist()


def _concatenation_rules(form: Concatenation) -> Sequence[Rule]:
    if not form.is_injective:  # hypothesis
        return (register.AS_LINEAR_CODE,)
    if distance_steps(form.outer) < _QUICK_STEPS:
        return (
            register.BY_DISTANCE,
            register.PAST_DISTANCE,
            register.EXACT_OUTER,
            register.AS_LINEAR_CODE,
        )
    return register.EXACT_OUTER, register.BY_DISTANCE, register.AS_LINEAR_CODE
