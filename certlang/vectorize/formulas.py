"""What a column of real numbers keeps of how it was made, to find exact values on demand."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TypeAlias

from certlang.values.types import Array
from certlang.vectorize.exact import Exact

_DEEPEST = 80  # a formula is evaluated by recursion, so a deeper one is worked out at once

Known: TypeAlias = dict[Hashable, Exact]
Compute: TypeAlias = Callable[[Array | None, Known], Exact]


class Formula:
    """How to find the exact values at some places, or at all of them, for which None stands."""

    __slots__ = ("_compute", "_whole", "depth", "rows", "terms", "uses")

    def __init__(self, rows: int, compute: Compute, operands: Sequence[Formula] = ()) -> None:
        self.rows, self._compute, self.uses, self.depth = rows, compute, 0, 0
        self._whole: Exact | None = None
        self.terms: tuple[Formula, ...] = ()  # if it is a sum
        for operand in operands:
            operand.uses += 1
            if operand.depth >= _DEEPEST:
                operand._whole, operand.depth = operand.at(None, {}), -1
            self.depth = max(self.depth, operand.depth + 1)

    @staticmethod
    def stored(rows: int, whole: Callable[[], Exact]) -> Formula:
        """For values that are quicker to find all at once."""
        formula = Formula(rows, lambda _, __: whole())
        formula.depth = -1
        return formula

    def at(self, places: Array | None, known: Known) -> Exact:
        """What several formulas use is found once."""
        if self._whole is None and places is None:
            whole = self._compute(None, known)
            self._whole = whole if self.uses > 1 or self.depth < 0 else None
            return whole
        if self._whole is None and places is not None:
            if self.depth >= 0 and 2 * len(places) < self.rows:
                key = self, places.tobytes() if self.uses > 1 else None
                found = known[key] if key in known else self._compute(places, known)
                if self.uses > 1:
                    known[key] = found
                return found
            self._whole = self._compute(None, known)
        assert self._whole is not None
        return self._whole if places is None or not self.rows else self._whole.take(places)
