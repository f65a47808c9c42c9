"""The exam's JSON types: strict and loose integers, rows of them, and digit strings."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from certlang.problems.family import Family
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.form import Form
from certlang.values.points import Points, as_points
from certlang.values.text import show
from certlang.values.types import STEPS_PER_MEMBER, Array


def need(condition: object, message: str, *values: Any) -> None:
    """Refuse the answer unless the condition holds. Each `%s` shows one of the values."""
    if not condition:
        shown = tuple("null" if value is None else show(value) for value in values)
        raise Malformed("exam-format", message % shown if shown else message)


@dataclass(slots=True)
class Task:
    """An instance's parameters. Without `capped`, the exam's size limits do not apply."""

    params: Mapping[str, Any]
    capped: bool = True
    lemmas: list[tuple[str, Family, Form]] = field(default_factory=list)  # for the claim

    def __getitem__(self, name: str) -> int:
        value = self.params.get(name)
        if type(value) is int:
            return value
        need(name in self.params, f"the parameter `{name}` is missing")
        value = arrays.exact_number(value) if isinstance(value, np.integer) else value
        return strict_int(value, f"the parameter `{name}`")

    def allows(self, representation: str) -> bool:
        return not self.capped or self.params.get("representation") == representation

    def limit(self, count: int, most: int, what: str) -> None:
        if self.capped and count > most:
            message = f"the exam allows at most {most:,} {what}, and there are {show(count)}"
            raise Malformed("exam-limit", message, "`certlang check` has no such limit")

    def items(self, value: Any, what: str, most: int | None = None) -> list[Any]:
        """A non-empty list."""
        if not (isinstance(value, list) and value):
            need(isinstance(value, list), f"expected a list of {what}, but found %s", value)
            need(value, f"the list of {what} is empty")
        if most:
            self.limit(len(value), most, what)
        return value

    def word_rows(self, value: Any, q: int, length: int | None, most: int | None) -> Array:
        """Strings of digits below q, of this length or else of any one length."""
        words = self.items(value, "words", most)
        rows = arrays.word_array(words)
        top = min(q, 10)
        if rows is None or rows.max(initial=0) >= top or length not in (None, rows.shape[1]):
            charge(3 * STEPS_PER_MEMBER * len(words), "reading the words")
            for index, word in enumerate(words):
                place = f"word {index}, %s,"
                need(isinstance(word, str), f"{place} is not a string", word)
                length = len(word) if length is None else length
                need(len(word) == length, f"{place} has length {len(word)}, not %s", word, length)
                strays = word.strip("0123456789"[:top])
                need(not strays, f"{place} has a symbol that is not in 0..{top - 1}", word)
            return np.array([list(map(int, word)) for word in words], np.int64)
        return rows

    def words(self, value: Any, q: int, length: int | None, most: int | None) -> Points:
        """The same, and distinct."""
        return as_points(self.word_rows(value, q, length, most), refuse_repeats=True)


def strict_int(value: Any, what: str, low: float = -math.inf, high: float = math.inf) -> int:
    if type(value) is int and low <= value <= high:
        return value
    need(type(value) is int, f"{what} must be an integer, but is %s", value)
    span = f"at least {show(low)}" if high == math.inf else f"in {show(low)}..{show(high)}"
    raise Malformed("exam-format", f"{what} must be {span}, but is {show(value)}")


def loose_int(value: Any, what: str) -> int:
    """Whatever Python's `int` converts, as in the exam."""
    try:
        return int(value)
    except (TypeError, ValueError, OverflowError):
        return strict_int(value, what)


def loose_list(value: Any, what: str) -> list[Any]:
    """As in the exam, a string counts as its characters, and an object as its keys."""
    need(isinstance(value, (list, str, dict)), f"{what} is %s, not a list", value)
    charge(2 * STEPS_PER_MEMBER * len(value), "reading the answer")
    return list(value)


def loose_ints(value: Any, what: str) -> list[int]:
    entry = f"an entry of {what}"
    return [loose_int(item, entry) for item in loose_list(value, what)]


def int_array(value: list[Any], shape: tuple[int, ...], low: int, high: int, what: str) -> Array:
    """A list whose items are nests of this shape, of strict integers in low..high."""
    array = arrays.integer_array(value)
    if (
        array is not None
        and array.shape[1:] == shape
        and low <= array.min()
        and array.max() <= high
    ):
        return array
    for index, item in enumerate(value):
        _check_nest(item, shape, low, high, f"{what} {index}")
    return arrays.narrowed(np.array(value, dtype=object).reshape(len(value), *shape))


def _check_nest(item: Any, shape: tuple[int, ...], low: int, high: int, place: str) -> None:
    charge(5 * STEPS_PER_MEMBER, "reading the answer")
    if not shape:
        strict_int(item, place, low, high)
        return
    need(isinstance(item, list), f"{place} must be a list, but is %s", item)
    need(len(item) == shape[0], f"{place} has length {len(item)}, not %s", shape[0])
    for index, entry in enumerate(item):
        _check_nest(entry, shape[1:], low, high, f"entry {index} of {place}")


def form_key(answer: dict[str, Any], *keys: str, alone: bool = False) -> str:
    """Which compact form an object is. With `alone`, it may have no other key."""
    for key in keys:
        if key in answer:
            need(not alone or len(answer) == 1, f"an object with the key `{key}` may have no other")
            return key
    known = " or ".join(f"`{name}`" for name in keys)
    raise Malformed("exam-format", f"expected a list, or an object with the key {known}")


def fields(value: Any, what: str, required: set[str], optional: set[str] | None = None) -> None:
    """Require an object with exactly these keys."""
    need(isinstance(value, dict), f"{what} must be an object, but is %s", value)
    if value.keys() == required:
        return
    missing, extra = required - set(value), set(value) - required - (optional or set())
    need(not missing, f"{what} lacks the key %s", min(missing, default=""))
    need(not extra, f"{what} may not have the key %s", min(map(str, extra), default=""))
