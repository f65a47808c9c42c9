"""The field of each column, where points of integers and of field elements meet."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.text import show
from certlang.values.types import Field, Value

Fields: TypeAlias = tuple[Field | None, ...]
"""The field of each column, or None where it holds plain numbers."""

_WHAT = "matching the fields of coordinates"


def degrees(fields: Fields) -> tuple[int, ...]:
    """How many coordinates each column becomes in a problem over a prime field."""
    charge(40 * len(fields), _WHAT)
    return tuple(1 if field is None else field.degree for field in fields)


def joint_fields(layouts: Iterable[Fields]) -> Fields:
    """The columns of points of one length, in which an integer stands for an element."""
    joint, *others = dict.fromkeys(layouts)
    for fields in others:
        charge(500 + 100 * len(fields), _WHAT)
        joint = tuple(a or b for a, b in zip(joint, fields, strict=True))
    return joint


def require_one_reading(layouts: Iterable[Fields]) -> None:
    """Refuse points that can be compared both entry by entry and coefficient by coefficient."""
    by_coefficients: dict[int, tuple[int, ...]] = {}
    by_width: dict[int, Fields] = {}
    for fields in dict.fromkeys(layouts):
        own = degrees(fields)
        if by_coefficients.setdefault(sum(own), own) != own:
            raise Malformed(
                "two-readings",
                "integers stand beside elements of an extension field, and may mean elements "
                "or single coordinates",
                "write an element as F(x), or spell the elements out with coefficients(x)",
            )
        joint = by_width[len(fields)] = joint_fields([by_width.get(len(fields), fields), fields])
        for one, other in zip(joint, fields, strict=True):
            if other is not None and one != other:
                message = f"one coordinate holds elements of both {one} and {other}"
                hint = "move an element to the other field by its number, with F(int(x))"
                raise Malformed("mixed-fields", message, hint)


def no_element(number: Value, field: Field) -> Malformed:
    return Malformed(
        "mixed-fields",
        f"one coordinate holds both elements of {field} and the number {show(number)}",
        f"only the integers 0..{show(field.characteristic - 1)} stand for elements: write F(x)",
    )
