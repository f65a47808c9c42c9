"""A form is an answer that is described and not listed."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Container, Iterator
from enum import Enum
from functools import cached_property

from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.columns import Fields
from certlang.values.flattening import coefficient_rows, flatten, point_rows
from certlang.values.types import STEPS_PER_MEMBER, Array, Collection, Field, Value, Vec

BLOCK_ROWS = 1 << 16


class Kind(Enum):
    """What the members of a form are. Each operator and family names the kinds that it takes."""

    POINTS = "a set of points"  # a point is one member, however it is spelled
    GRAPH = "a graph"  # a set of edges, which have no direction
    SET = "a set"  # of any values, as they are written
    SEQUENCE = "a sequence"  # of colours or signs
    TABLES = "a list of squares or triples"
    VECTORS = "a list of vectors"
    BLOCKS = "a list of blocks"

    __hash__ = object.__hash__  # that of Enum is written in Python, and every check asks for it


SETS = frozenset({Kind.POINTS, Kind.GRAPH, Kind.SET})
POINT_SETS = frozenset({Kind.POINTS, Kind.SET})  # whose members may be read as points


class Disagreement(AssertionError):
    """Two ways of measuring one object differ. That is a bug in certlang, and never a verdict."""


class Form(Collection):
    """Forms never change, compare by identity, and remember their own expansion.

    The defaults below answer every question from the expansion. A form overrides those that it
    can answer without it, and a form whose members are not vectors overrides `__iter__`.
    """

    kind = "a form"  # in messages
    member_kind = Kind.SET
    name: str | None = None  # the first name that the certificate bound it to
    respelled = False  # whether a string or a nested tuple was taken for one of its points
    _points: Points | None = None

    @property
    def is_set(self) -> bool:  # type: ignore[override]
        return self.member_kind in SETS

    @abstractmethod
    def expand(self) -> Points:
        """List the members, flattened, each once. Charges time and memory before it starts."""

    def points(self) -> Points:
        if self._points is None:
            self._points = self.expand()
        return self._points

    def outline(self) -> tuple[int, frozenset[Field | None]] | None:
        """The width and the fields that a set of points claims; None if it is empty."""
        points = self.points()
        return (points.width, frozenset(points.fields)) if points.array.size else None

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


def require_kind(value: Value, kinds: Container[Kind], taker: str) -> None:
    """Refuse a form of any other kind. A listed collection has none, and passes."""
    if isinstance(value, Form) and value.member_kind not in kinds:
        raise Malformed(
            "wrong-kind",
            f"{taker} cannot take {value.kind}, which is {value.member_kind.value}",
            "list(X) or set(X) gives its members as plain values",
        )


def require_labels_as_written(value: Value) -> None:
    if isinstance(value, Form) and value.respelled:
        raise Malformed(
            "two-readings",
            "a string or a nested tuple was read as a point of a form, "
            "but it may be a label, or an edge or a block of labels",
            "to keep labels, write product(A, B) for A * B, and set(F) for a form F beside them",
        )


class Points(Form):
    """Distinct points of one length, as the rows of an exact array, in any order.

    A column that has a field in `fields` holds element numbers, and any other plain numbers.
    With no rows, the width means nothing. The array may be the caller's: never write to it.
    """

    kind = "a set of points"
    member_kind = Kind.POINTS

    def __init__(self, array: Array, fields: Fields | None = None) -> None:
        self.array = array
        self.fields: Fields = fields or (None,) * array.shape[1]

    @property
    def width(self) -> int:
        return self.array.shape[1]

    def expand(self) -> Points:
        return self

    def points(self) -> Points:
        return self

    def vectors(self, rows: Array) -> list[Vec]:
        """Rows laid out like these points, as values of the language."""
        charge(STEPS_PER_MEMBER * (len(rows) + rows.size // 3), "listing points")
        hold(64 * len(rows) + 8 * rows.size, "listing points")
        if not any(self.fields):
            return list(map(Vec, rows.tolist()))
        charge(5 * STEPS_PER_MEMBER * rows.size, "listing points")
        hold(48 * rows.size, "listing points")
        columns = [
            column if field is None else map(field.element, column)
            for field, column in zip(self.fields, rows.T.tolist(), strict=True)
        ]
        return list(map(Vec, zip(*columns, strict=True)))

    @cached_property
    def _members(self) -> list[Vec]:
        return self.vectors(arrays.distinct_rows(self.array))

    @cached_property
    def _lookup(self) -> frozenset[Vec]:
        return frozenset(self._members)

    def __iter__(self) -> Iterator[Value]:
        return iter(self._members)

    def __contains__(self, value: Value) -> bool:
        try:
            return tuple(flatten(value)) in self._lookup
        except Malformed:
            return False

    def over_prime(self, prime: int) -> Points:
        """The same points with each element of GF(prime^k) written as its k coefficients."""
        if not any(self.fields):
            return self
        if self.array.dtype == object:
            reduced = Points(*point_rows(self.vectors(self.array), prime))
        else:
            reduced = Points(coefficient_rows(self.array, self.fields, prime))
        reduced.name = self.name
        return reduced
