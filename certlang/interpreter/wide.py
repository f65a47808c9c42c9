"""What the interpreter knows of wide values, each of which stands for many rows at once.

Only the column engine makes them. The interpreter's closures run unchanged on them, and hand any
operation on one back to the engine. A value of the language never holds a wide one.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NoReturn

from certlang.values.packed import SPECIAL_TYPES
from certlang.values.types import Value

WIDE_TYPES: set[type] = set()  # `isinstance` would slow down every operation on plain values


class Replay(Exception):
    """The rows must be evaluated one at a time."""


class Wide:
    __slots__ = ()
    rows: int

    def __init_subclass__(cls) -> None:
        WIDE_TYPES.add(cls)
        SPECIAL_TYPES.add(cls)

    def take(self, selection: Value) -> Wide:
        """The same value for some of the rows."""
        raise Replay

    def row_values(self) -> list[Value]:
        """The plain value of each row."""
        raise Replay

    def _refuse(self, *_: object) -> NoReturn:
        raise Replay

    __bool__ = __eq__ = __hash__ = __index__ = __iter__ = __str__ = _refuse


class WideNumber(Wide):
    """A number or a boolean for each row."""

    __slots__ = ()


class WideSequence(Wide):
    """A tuple, vector, list or generator (`cls`) of one length in all rows, entry by entry."""

    cls: type

    @property
    def items(self) -> Sequence[Value]:
        raise NotImplementedError


def class_of(value: Value) -> type:
    return value.cls if isinstance(value, WideSequence) else type(value)


def entries(value: Value) -> Sequence[Value]:
    """Those of a sequence, plain or wide."""
    return value.items if isinstance(value, WideSequence) else value
