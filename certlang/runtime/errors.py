"""The ways in which a check stops early. Any other exception is a bug in certlang."""

from __future__ import annotations

from typing import Any, ClassVar, NamedTuple


class Span(NamedTuple):
    """A stretch of source text, from character `start` up to `stop`."""

    text: str
    start: int
    stop: int

    @property
    def line(self) -> int:
        return self.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.text.rfind("\n", 0, self.start)


class Stop(Exception):
    """Ends a check with a verdict other than valid.

    `code` names the kind of fault, `message` the cause and `hint` a next step. The evaluator
    fills in `span` on the way out, so code below it need not know the source.
    """

    status: ClassVar[str]

    def __init__(
        self, code: str, message: str, hint: str | None = None, span: Span | None = None
    ) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.hint = hint
        self.span = span
        self.witness: dict[str, Any] | None = None
        self.path: str | None = None  # of the file that the span is in, if not the answer's
        self.problem: str | None = None  # set by a reader that got as far as the problem line

    def __str__(self) -> str:
        return self.message


class Malformed(Stop):
    """The input could not be read or evaluated, or has the wrong shape."""

    status = "malformed"


class Undecided(Stop):
    """A limit was reached before the answer was proved or refuted."""

    status = "undecided"


class Invalid(Stop):
    """The answer is refuted. Made by `Refutation.error`, so that it has a witness."""

    status = "invalid"


class FamilyFault(Exception):
    """A `.family` file is at fault. It is no `Stop`, so that nothing blames it on the answer."""

    code = "family-fault"

    def __init__(self, message: str, path: str = "", span: Span | None = None) -> None:
        super().__init__(message)
        self.path = path
        self.span = span
