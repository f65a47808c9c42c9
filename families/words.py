"""Families of words over Z_q that forbid a tuple which is related in every coordinate."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self

import numpy as np

from certlang.expanders import base
from certlang.expanders.sets.coefficients import over_prime
from certlang.expanders.sets.subset import Subset
from certlang.families import register
from certlang.families.answers.objects import Words
from certlang.families.sets import SetFamily, Word, rows_at
from certlang.problems.family import Rule, Space
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.form import Form
from certlang.values.points import Points, as_points, point_rows
from certlang.values.text import show
from certlang.values.types import Array, Value


class WordFamily(SetFamily):
    """A tuple of `arity` words is forbidden if it is related and the pairs in `distinct` differ.

    Equal words are related, and a tuple is related exactly if its reverse is.
    """

    noun = "word"
    arity: ClassVar[int]
    distinct: ClassVar[tuple[tuple[int, int], ...]]
    answer: ClassVar[Words]

    @cached_property
    def alphabet(self) -> int:
        """The number q of symbols."""
        return self.answer_type.alphabet

    @property
    def length_name(self) -> str:
        """The parameter that is the length of a word."""
        return self.answer.length

    @abstractmethod
    def violation(self, blocks: Sequence[Array]) -> Sequence[Word] | None:
        """A forbidden tuple that takes its words from these blocks in turn, or None.

        Each block has distinct rows, and at least one. Blocks may overlap, or be one array.
        """

    def coincidences(self, blocks: Sequence[Array]) -> Iterator[Sequence[Word]]:
        """For each pair in `distinct`, a related tuple in which that pair agrees, if there is one.

        Its other pairs differ if they can. This default is for a relation that holds of any tuple
        in which such a pair agrees.
        """
        for first, second in self.distinct:
            shared = blocks[first][arrays.rows_in(blocks[first], blocks[second])][:2]
            if len(shared):
                choices = [
                    shared if place in (first, second) else block[:2]
                    for place, block in enumerate(blocks)
                ]
                for indices in np.ndindex(*map(len, choices)):
                    if indices[first] == indices[second]:
                        yield rows_at(choices, indices)

    def resized(self, length: int) -> Self:
        """The same problem for words of another length, as those of a factor are."""
        return self if length == self.length else changed(self, (self.length_name, length))

    def read(self, value: Value) -> Form:
        if not isinstance(value, Form):
            return as_points(value, self.alphabet, refuse_repeats=True)
        return over_prime(value, self.alphabet)

    def space(self) -> Space:
        return Space(self.length, self.alphabet)

    def admits(self, form: Form) -> bool:
        return not base.is_empty(form) and base.stray_entry(form, *self.window) is None

    def wrong_length(self, width: int) -> Malformed:
        error = super().wrong_length(width)
        missing = self.length - width
        if missing > 0:
            error.hint = padding_hint(missing)
        elif width % self.length == 0:
            error.hint = "an element of GF(p^k) counts as its k coefficients"
        return error

    def range_hint(self, stray: int) -> str:
        q = show(self.alphabet)
        return f"symbols count from 0 and are never reduced: is a `% {q}` missing?"

    def fault(self, rows: Array) -> Sequence[Word] | None:
        return self.violation((rows,) * self.arity)

    def form_rules(self, form: Form) -> Sequence[Rule]:
        from certlang.expanders.sets.product import Product
        from certlang.expanders.sets.union import Union

        if isinstance(form, (Product, Union, Subset)):
            return (register.UNION_OF_PRODUCTS,)
        if hasattr(getattr(form, "inner", form), "maps"):
            return (register.ORBITS,)
        return ()

    def has_fibres(self) -> bool:
        """Whether the only related tuples in a valid set are those of one word."""
        return False

    def mixes_coordinates(self) -> bool:
        """Whether every invertible linear map keeps the relation."""
        return False

    def fits(self, new: Array, rows: Array) -> bool:
        """A tuple is forbidden if its reverse is, so a new word is tried in half of the places."""
        problem, places = self.resized(rows.shape[1]), range(self.arity)
        blocks = ([new if i == j else rows for j in places] for i in range((self.arity + 1) // 2))
        return all(problem.violation(each) is None for each in blocks)

    def greedy_rows(self, listed: Sequence[Value]) -> Array:
        """The words may have any one length, so that a factor can be chosen greedily."""
        rows, _ = point_rows(listed, self.alphabet)
        self.require_window(Points(rows))
        return rows


def padding_hint(missing: int) -> str:
    power = f"^{show(missing)}" if missing > 1 else ""
    return f"to pad a set C with zeros, write `C * {{0}}{power}`"


@lru_cache(maxsize=256)
def changed(problem: Any, *params: tuple[str, int]) -> Any:
    """The problem with other parameters. Making one costs as much as a small proof."""
    return replace(problem, **dict(params))
