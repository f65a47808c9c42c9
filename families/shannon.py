"""Independent sets in strong powers of a cycle, which bound its Shannon capacity from below."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from certlang.algebra.modular import charge_entries, widened
from certlang.expanders.layout import all_words
from certlang.families import register
from certlang.families.answers import objects
from certlang.families.kernels.neighbours import confusable_steps, first_confusable, within_one
from certlang.families.sets import Word, rows_at
from certlang.families.words import WordFamily
from certlang.problems.family import Rule, require_integer
from certlang.problems.figures import Figure, Root
from certlang.problems.verdict import Refutation
from certlang.values.form import Form
from certlang.values.text import counted, show, word_text
from certlang.values.types import Array


@dataclass(frozen=True)
class Shannon(WordFamily):
    q: int
    d: int

    name = "shannon"
    answer = objects.Words("d", "q")
    task = (
        "Find as many words of length {d} over Z_{q} as you can such that any two have a "
        "coordinate where their cyclic distance modulo {q} is at least 2."
    )
    example = "problem shannon(q=5, d=5)\nC = {(i, 2*i % 5) for i in 0..4}\nanswer C^2 * {0, 2}"
    helpers = ("span", "orbit", "affine", "cycles", "union", "greedy", "words")
    proved_forms = ("A * B", "A | B", "span", "orbit")
    arity = 2
    distinct = ((0, 1),)

    def __post_init__(self) -> None:
        require_integer(self, "q", 2)
        require_integer(self, "d", 1)

    def violation(self, blocks: Sequence[Array]) -> Sequence[Word] | None:
        found = first_confusable(self.q, *blocks)
        return found and rows_at(blocks, found)

    def baseline(self) -> int:
        return max(self.q // 2, 1) ** self.d

    def cost(self, form: Form) -> int:
        return confusable_steps(self.q, self.d, form.bound())

    def summary(self, count: int) -> str:
        return f"{counted(count, 'word')} of length {show(self.d)}, all pairs tested"

    def refutation(self, points: Sequence[Word]) -> Refutation:
        x, y = map(word_text, points)
        return Refutation(
            "confusable",
            f"the words {x} and {y} differ by at most 1 modulo {show(self.q)} in every coordinate",
            tuple(points),
            hint="any two words need a coordinate in which they are at least 2 apart on the cycle",
        )

    def figure(self, objective: int) -> Figure:
        return Root("the bound on the capacity", objective, self.d)

    def has_fibres(self) -> bool:
        return True

    def form_rules(self, form: Form) -> Sequence[Rule]:
        if general := super().form_rules(form):
            return general
        from certlang.expanders.codes.span import Span

        return (register.SUBGROUP_CODE,) if isinstance(form, Span) else ()

    def scan(self, rows: Array, given: int) -> Iterator[int]:
        from certlang.families.kernels.blocked import Blocked, word_keys

        q, width = self.q, rows.shape[1]
        rows, keys = widened(rows, 2 * q), word_keys(rows, q)
        blocked = Blocked(keys, q**width)
        steps = None
        if width * 3 ** min(width, 30) <= len(rows):
            steps = all_words(3, width) - 1
        for index in blocked.remaining(given):
            if steps is not None:
                charge_entries(steps.size, 2 * q)
                blocked.block(word_keys((rows[index] + steps) % q, q))
            else:
                near = np.arange(index, len(rows))
                for column, symbol in enumerate(rows[index].tolist()):
                    near = near[within_one(q, rows[near, column], symbol, symbol)]
                blocked.block(keys[near])
            yield index
