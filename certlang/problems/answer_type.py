"""What every type of answer shares: how a value is read, and how a mismatch is worded."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np

from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed, Stop
from certlang.values.containers import listed, size_of
from certlang.values.form import Form
from certlang.values.packed import unpacked
from certlang.values.points import Points, as_points
from certlang.values.text import counted, show
from certlang.values.types import Collection, List, Packed, Set, Stream, Value, kind_of

WHAT = "checking the shape of the answer"
_COLLECTIONS = (list, tuple, set, frozenset, range, Stream, Packed, Collection)


@dataclass
class Reading:
    """How one value is read, where in it the reading is, and what was seen on the way."""

    subject: str = "the answer"
    written: bool = False  # a float stands for the decimal that it prints as
    strict: bool = False  # an integer, a string or a list is taken only as itself
    splits_digits: bool = True  # a string may stand for the list of its digits
    has_decimals: bool = False
    path: tuple[Value, ...] = ()

    @property
    def place(self) -> str:
        index = "".join(f"[{show(i, 40)}]" for i in self.path)
        return f"entry {index} of {self.subject}" if index else self.subject

    def mismatch(self, code: str, wanted: str, found: str) -> Malformed:
        return Malformed(code, f"{self.place} must be {wanted}, but {found}")

    def wrong_type(self, wanted: str, value: Value) -> Malformed:
        if isinstance(value, (float, Decimal)) and not Decimal(value).is_finite():
            return self.mismatch("wrong-type", wanted, f"is {Decimal(value)}, which is not finite")
        kind = "a decimal" if isinstance(value, (float, Decimal)) else kind_of(value)
        found = kind if value is None or callable(value) else f"{kind}, {brief(value)}"
        return self.mismatch("wrong-type", wanted, f"is {found}")

    def wrong_count(self, wanted: str, count: int, noun: str, plural: str) -> Malformed:
        code = "wrong-shape" if self.path else "wrong-length"
        return self.mismatch(code, wanted, f"has {counted(count, noun, plural)}")

    def each(
        self, types: Sequence[Type], items: Sequence[Value], keys: Sequence[Value] = ()
    ) -> List:
        """The items, each conformed to its type; a single type serves them all.

        A mismatch names the item's key if there are keys, and else its index.
        """
        charge(1000 + 500 * len(items), WHAT)
        hold(8 * len(items), WHAT)
        outer, result = self.path, List()
        for index, item in enumerate(items):
            self.path = (*outer, keys[index] if keys else index)
            result.append(types[index % len(types)].conform(item, self))
        self.path = outer
        return result

    def latex(self, read: Callable[[], Value], wanted: str) -> Value:
        try:
            return read()
        except Malformed as stop:
            raise self.mismatch("wrong-type", wanted, f"is text that gives none: {stop}") from None


Size: TypeAlias = Any
"""A number; or the name of the parameter that gives it, while that is open; or None for any."""


class Below(str):
    """As a size, one less than the open parameter of this name."""

    __slots__ = ()


class Type(ABC):
    sizes: ClassVar[tuple[str, ...]] = ()  # the attributes that may name a parameter

    def given(self, params: Mapping[str, Value]) -> Self:
        """The type with the values of these parameters in place of their names."""
        known = copy(self)
        for name, part in vars(self).items():
            if name in self.sizes and isinstance(part, str):
                vars(known)[name] = params.get(part, part)
            elif isinstance(part, Type):
                vars(known)[name] = part.given(params)
            elif isinstance(part, tuple):
                vars(known)[name] = tuple(each.given(params) for each in part)
        return known

    @property
    def structure(self) -> Type:
        """The type as nested lists of cells, which is how it is written out."""
        return self

    @abstractmethod
    def conform(self, value: Value, reading: Reading) -> Value:
        """The value as the requirements see it. Raises Malformed, or Invalid for a repeat."""

    @abstractmethod
    def describe(self, plural: bool = False) -> str:
        """The type in words, as in "a list of 4 positive integers"."""

    def describe_certified(self) -> str:
        """What the `answer` of a certificate may be, which need not be listed."""
        return self.describe()


class Answer(Form):
    """A value that conforms to the type of its problem."""

    kind = "an answer"

    def __init__(self, value: Value) -> None:
        self.stored = value  # which may be packed

    @property
    def value(self) -> Value:
        return unpacked(self.stored)

    @value.setter
    def value(self, value: Value) -> None:
        self.stored = value

    def expand(self) -> Points:
        return as_points(self.value)

    def size(self) -> int:
        return size_of(self.stored)


def brief(value: Value) -> str:
    """A value for a message. A fraction that came from a float is told by its digits."""
    if isinstance(value, Fraction) and value.denominator >= 1000:
        from certlang.problems.digits import leading_digits

        return leading_digits(value, 17)
    return show(value, 40)


def phrase(noun: str, plural: bool, rest: str = "") -> str:
    return f"{noun}s{rest}" if plural else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}{rest}"


def items_of(
    value: Value, kind: Type, reading: Reading, length: int | None = None
) -> Sequence[Any]:
    """The members of a collection. One of the wrong size is not listed."""
    is_array = isinstance(value, np.ndarray) and value.ndim > 0
    if not is_array and not isinstance(value, _COLLECTIONS):
        raise reading.wrong_type(kind.describe(), value)
    count = len(value) if is_array or isinstance(value, set) else size_of(value)
    if length is not None and count != length:
        raise reading.wrong_count(kind.describe(), count, "entry", "entries")
    if is_array:
        charge(100 * value.size, WHAT)
        hold(64 * value.size, WHAT)
        return value.tolist()
    items = listed(Set(value) if isinstance(value, set) else value)
    if len(items) != count:  # the type must hold of what the requirements will see
        raise AssertionError(f"a collection of size {count} listed {len(items)} members")
    return items


class AnswerStop(Exception):
    """Carries a stop out of the answer's own code, past the family's, which is not to blame."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop
