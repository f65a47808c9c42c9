"""The search for the shortest expression, which gives the best so far when its steps run out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

import numpy as np

from certlang.compression import literals
from certlang.compression.code import SUM, Code, operation, union
from certlang.compression.rows import distinct, keys, scrambled, without
from certlang.runtime.budget import current
from certlang.runtime.errors import Undecided
from certlang.values.types import Array

Recogniser: TypeAlias = Callable[["Search", Array, int | None], Iterable[Code]]
"""Offers expressions for distinct sorted rows, which are words if a modulus is given."""

_DEEPEST = 5
_SHORT_ENOUGH = 30
_PATIENCE = 5 * 10**8  # steps, after which a text far shorter than the literal ends the search
ORBIT_BURDEN = 40  # generators that a search found tell a reader less than other structure does
_SAVING = 0.9  # structure is harder to read than a list, so it has to save something


class Search:
    def __init__(self, recognisers: Sequence[Recogniser], steps: int) -> None:
        self.recognisers = recognisers
        self.depth = 0  # of the set at hand: 1 for the answer, 2 for its parts
        self.shortest = 0  # the cost of the best expression so far for the set at hand
        self.random = np.random.default_rng(0)
        self._end = current().spent + steps
        self._hard_end = self._end + steps  # work that is under way may go on until here
        # On a stalled machine, the search ends while there is still time to verify its best.
        self._deadline = current().most_clock / 2
        self._known: dict[tuple[int, int, int | None], Code] = {}

    @property
    def left(self) -> int:
        return self._end - current().spent if current().clock() < self._deadline else 0

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Leave the rest of the steps for other ideas."""
        end = self._end
        self._end = current().spent + int(max(self.left, 0) * fraction)
        try:
            yield
        finally:
            self._end = end

    def offers(self, ideas: Iterable[Iterable[Code]]) -> Iterator[Code]:
        """What each lazy idea gives, until it has had its share or is too much for the budget."""
        for idea in ideas:
            if self.left <= 0:
                return
            found = []
            with self.share(0.6), current().capped(self._hard_end - current().spent):
                try:
                    for code in idea:
                        found.append(code)
                        if self.left <= 0:
                            break
                except Undecided as stop:
                    if stop.code == "clock":
                        raise
            yield from found

    def candidates(self, rows: Array, modulus: int | None) -> list[Code]:
        """Expressions for a set of distinct sorted rows. The first is a literal."""
        plain = literals.point_set(rows)
        if plain.cost <= _SHORT_ENOUGH or self.depth >= _DEEPEST or rows.dtype == object:
            return [plain]
        if max(-int(rows.min()), int(rows.max())) >= 1 << 60:
            return [plain]
        self.depth += 1
        outer, self.shortest = self.shortest, plain.cost
        try:
            ideas = (recognise(self, rows, modulus) for recognise in self.recognisers)
            found, start = [plain], current().spent
            for code in self.offers(ideas):
                found.append(code)
                self.shortest = min(self.shortest, code.cost)
                is_slow = current().spent - start > _PATIENCE
                if code.cost <= max(_SHORT_ENOUGH, is_slow * min(plain.cost // 300, 1500)):
                    break
            return found
        finally:
            self.depth -= 1
            self.shortest = outer

    def points(self, rows: Array, modulus: int | None) -> Code:
        """The best expression for a set of rows, which may repeat."""
        if rows.dtype == object:
            return literals.point_set(distinct(rows))
        rows = distinct(rows)
        key = int(scrambled(keys(rows)).sum()), rows.shape[1], modulus
        if key not in self._known:
            self._known[key] = ranked(self.candidates(rows, modulus))[0]
        return self._known[key]

    def corrected(self, code: Code, made: Array, rows: Array, modulus: int | None) -> Code:
        """An expression for `rows`, from one for the nearly equal set `made`."""
        return self.patched(code, without(made, rows), without(rows, made), modulus)

    def patched(self, code: Code, surplus: Array, missing: Array, modulus: int | None) -> Code:
        if len(surplus):
            parts = [code, self.points(surplus, modulus).named()]
            code = operation("-", SUM, parts, note="exceptions")
        if len(missing):
            code = union([code, self.points(missing, modulus).named()], note="exceptions")
        return code


def ranked(candidates: Sequence[Code]) -> list[Code]:
    """The shortest first, down to the literal, which is the first candidate."""
    plain = candidates[0]
    better = [code for code in candidates[1:] if code.cost < _SAVING * plain.cost]
    return [*sorted(better, key=_burden), plain]


def _burden(code: Code) -> int:
    return code.cost + ORBIT_BURDEN * ("orbits" in code.notes)
