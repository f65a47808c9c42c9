"""Checks on the arguments of built-ins, with messages in the user's words."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.containers import iterate
from certlang.values.text import show
from certlang.values.types import SMALL_BYTES, Value, kind_of

CALL_STEPS = 250  # of a built-in that is handed to another
_BLOCK = 1024

Definition = TypeVar("Definition", bound=Callable[..., Value])


class _Missing:
    def __repr__(self) -> str:
        return "..."


MISSING: Value = _Missing()
"""The default of an argument for which None is a value like any other."""


def takes_packed(function: Definition) -> Definition:
    """Mark a built-in that gets packed lists and sets as they are, and not unpacked."""
    vars(function)["takes_packed"] = True
    return function


def wrong_type(name: str, wanted: str, value: Value, hint: str | None = None) -> Malformed:
    if hint is None and "integer" in wanted and hasattr(value, "number"):
        hint = "int(x) gives the number of a field element"
    message = f"`{name}` takes {wanted}, but {show(value)} is {kind_of(value)}"
    return Malformed("wrong-type", message, hint)


def integer(name: str, value: Value, least: int | None = None, role: str = "an integer") -> int:
    """An argument of the built-in `name` that must be an integer."""
    if not isinstance(value, int):
        raise wrong_type(name, role if "integer" in role else f"an integer as {role}", value)
    if least is not None and value < least:
        raise Malformed("domain", f"`{name}` takes {role} of at least {least}, not {show(value)}")
    return int(value)


def function_of(name: str, function: Value, count: int) -> Callable[..., Value]:
    """An argument that will be called with `count` values."""
    if not callable(function):
        raise wrong_type(name, "a function", function)
    # Functions check their own arguments. Fields and maps take one.
    if count != 1 and kind_of(function) != "a function":
        raise Malformed(
            "bad-call",
            f"`{name}` would call {kind_of(function)} with {count} arguments, but it takes one",
        )
    return function


def blocks(values: Value, what: str) -> Iterator[list[Value]]:
    """The members of a collection, a list at a time.

    The reader gets the members before one that fails, and only then the error.
    """
    items = iterate(values, what=what)
    while True:
        block: list[Value] = []
        try:
            block.extend(islice(items, _BLOCK))
        except Malformed:
            if block:
                yield block
            raise
        if block:
            yield block
        if len(block) < _BLOCK:
            return


def charge_result(steps: int, size: int, what: str) -> None:
    """Charge for making a value of `size` bytes. A small one is held by its container."""
    charge(steps, what)
    if size >= SMALL_BYTES:
        hold(size, what)
