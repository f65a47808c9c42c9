"""A form is an answer that is described and not listed."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING

from certlang.values.types import Array, Collection, Value

if TYPE_CHECKING:
    from certlang.values.points import Points

BLOCK_ROWS = 1 << 16


class Form(Collection):
    """Forms never change, compare by identity, and remember their own expansion.

    The defaults below answer every question from the expansion. A form overrides those that it
    can answer without it, and a form whose members are not vectors overrides `__iter__`.
    """

    kind = "a form"  # in messages
    name: str | None = None  # the first name that the certificate bound it to
    _points: Points | None = None

    @abstractmethod
    def expand(self) -> Points:
        """List the members, flattened, each once. Charges time and memory before it starts."""

    def points(self) -> Points:
        if self._points is None:
            self._points = self.expand()
        return self._points

    def size(self) -> int:
        return len(self.points().array)

    def bound(self) -> int:
        """An upper bound on the size that is cheap to find, to estimate what expansion costs."""
        return self.size()

    def blocks(self) -> Iterator[Array]:
        """The rows of the expansion, a part at a time. A form may make them as they are read."""
        array = self.points().array
        for start in range(0, len(array), BLOCK_ROWS):
            yield array[start : start + BLOCK_ROWS]

    def __iter__(self) -> Iterator[Value]:
        return iter(self.points())

    def __contains__(self, value: Value) -> bool:
        return value in self.points()

    def __str__(self) -> str:
        return self.name or self.kind
