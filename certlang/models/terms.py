"""The terms on which a certificate is asked for. A prompt states them, and grading applies them."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

from certlang.interpreter import prelude
from certlang.problems.family import Family
from certlang.runtime.budget import DEFAULT_SECONDS
from certlang.runtime.errors import Malformed

COLUMNS = ("budget_seconds", "allow_greedy", "allow_prelude")


class Terms(NamedTuple):
    seconds: float = DEFAULT_SECONDS
    greedy: bool = True
    prelude: bool = True

    @classmethod
    def of(
        cls, row: Mapping[str, Any], seconds: float | None, greedy: bool, prelude: bool
    ) -> Terms:
        """The caller's settings, with what an exported row adds. Raises ValueError."""
        stated, *allowed = (row.get(column) for column in COLUMNS)
        if stated is not None and not (isinstance(stated, Real) and stated > 0):  # type: ignore[operator]
            raise ValueError(f"`{COLUMNS[0]}` must be a positive number, but is {stated!r:.40}")
        if any(each not in (None, True, False) for each in allowed):
            raise ValueError(f"`{COLUMNS[1]}` and `{COLUMNS[2]}` must be true or false")
        greedy, prelude = (
            greedy and allowed[0] in (None, True),
            prelude and allowed[1] in (None, True),
        )
        return cls(float(seconds or stated or DEFAULT_SECONDS), greedy, prelude)

    def columns(self) -> dict[str, Any]:
        return dict(zip(COLUMNS, (float(self.seconds), self.greedy, self.prelude), strict=True))

    def offers(self, name: str, problem: Family | None) -> bool:
        """On a family file, `greedy` would ask the hidden requirements for the answer."""
        if name == "greedy":
            return self.greedy and (problem is None or name in problem.helpers)
        return self.prelude or name not in prelude.sources()


USUAL_TERMS = Terms()


class Borrowed:
    """Hears of each name that a certificate takes from the library, and refuses what it may not."""

    def __init__(self, terms: Terms, problem: Family | None) -> None:
        self._terms, self._problem = terms, problem
        self.greedy = self.prelude = False

    def __call__(self, name: str) -> None:
        self.greedy |= name == "greedy"
        self.prelude |= name in prelude.sources()
        if not self._terms.offers(name, self._problem):
            message = f"`{name}` is not offered for this problem"
            raise Malformed("not-offered", message, "write the construction out yourself")
