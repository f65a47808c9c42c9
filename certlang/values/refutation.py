"""Why an answer is wrong."""

from __future__ import annotations

from dataclasses import dataclass, field

from certlang.runtime.errors import Invalid, Span
from certlang.values.text import jsonable
from certlang.values.types import Value


@dataclass(eq=False)
class Refutation:
    """Why an answer is wrong, in a shape that a reader can check by hand.

    `points` are the members of the answer that are at fault, if any, as Python values.
    `facts` holds the rest of the witness by name, such as the set that is not covered.
    """

    code: str
    message: str
    points: tuple[Value, ...] = ()
    facts: dict[str, Value] = field(default_factory=dict)
    hint: str | None = None

    def error(self, span: Span | None = None) -> Invalid:
        error = Invalid(self.code, self.message, self.hint, span)
        points = {"points": self.points} if self.points else {}
        error.witness = jsonable({"kind": self.code, **points, **self.facts})
        return error
