"""The one interface to the column engine, and its switch. See docs/columns.md.

The interpreter gives every value its meaning, a row at a time, and imports nothing of the engine.
The engine is loaded when a loop is first long enough for it, so a small check never pays for it.
"""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from importlib import import_module
from typing import Protocol

from certlang.interpreter.resolve import Frame, Run
from certlang.interpreter.wide import WIDE_TYPES
from certlang.runtime.budget import hold, off_the_clock
from certlang.values.form import Form
from certlang.values.packed import SPECIAL_TYPES, PackedMembers, PackedRows, unpacked
from certlang.values.types import Stream, Value, range_size

# The number of items from which a nest of 1, 2, ... loops tries columns.
_LEAST_SIZES: dict[str, tuple[float, ...]] = {
    "auto": (100, 10, 5, 4, 3, 3, 2),
    "always": (1,),
    "off": (math.inf,),
}
_FRACTION_WEIGHT = 12  # a row of fractions takes as long as so many rows of integers


class Engine(Protocol):
    """Each method gives exactly what single rows would give."""

    # The ways in. All their arguments are plain.

    def elements(self, generated: Value) -> Iterator[Value]:
        """Those of a long comprehension, lazily."""

    def collect(self, generated: Value, kind: str) -> Value:
        """The "list", "set" or "dict" of the elements of a long comprehension, perhaps packed."""

    def on_long(self, name: str, arguments: Sequence[Value], named: Mapping[str, Value]) -> Value:
        """A built-in or an operator on a long collection. It may decline with NotImplemented."""

    # These are called with wide values, and may raise Replay.

    def unary(self, symbol: str, value: Value) -> Value:
        """`-`, `+`, `~`, `not` or `bool`."""

    def binary(self, symbol: str, a: Value, b: Value) -> Value: ...

    def compare(self, symbol: str, a: Value, b: Value) -> Value: ...

    def subscript(self, value: Value, index: Value) -> Value:
        """The index may be a slice."""

    def call(
        self, function: Value, arguments: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        """A call of anything but a plain function that is written in the language."""

    def display(self, cls: type, items: Sequence[Value]) -> Value:
        """A tuple, vector, list, set or generator of the items."""

    def entries(self, value: Value) -> Sequence[Value]:
        """The members of a collection that has equally many in all rows."""

    def branch(self, frame: Frame, flag: Value, then: Run, otherwise: Run, is_safe: bool) -> Value:
        """`then if flag else otherwise`. A safe branch may run on rows that do not reach it."""

    def enclose(self, value: Value) -> Value:
        """The wide value for a function or a comprehension whose frame is wide."""


@cache
def engine() -> Engine:
    with off_the_clock():
        return import_module("certlang.vectorize.engine").ENGINE


class _Switch:
    least_sizes = _LEAST_SIZES.get(os.environ.get("CERTLANG_COLUMNS", ""), _LEAST_SIZES["auto"])


switch = _Switch()


@contextmanager
def columns(mode: str) -> Iterator[None]:
    """Turn columns "off" in this process, or try them "always", or where they pay ("auto")."""
    before, switch.least_sizes = switch.least_sizes, _LEAST_SIZES[mode]
    try:
        yield
    finally:
        switch.least_sizes = before


def is_on() -> bool:
    return switch.least_sizes[0] < math.inf


def is_long(iterable: Value, depth: int = 1) -> bool:
    """Whether columns are worth trying for a nest of so many loops, of which this is the first."""
    return _rough_size(iterable) >= switch.least_sizes[min(depth, len(switch.least_sizes)) - 1]


def _rough_size(iterable: Value) -> int:
    if isinstance(iterable, (tuple, list)):
        first = iterable[0] if iterable else None
        first = first[0] if isinstance(first, (tuple, list)) and first else first
        return len(iterable) * (_FRACTION_WEIGHT // 3 if type(first) is Fraction else 1)
    if isinstance(iterable, (frozenset, dict, str, PackedRows)):
        return len(iterable)
    if isinstance(iterable, PackedMembers):
        return _FRACTION_WEIGHT * len(iterable)
    if type(iterable) is range:
        return range_size(iterable)
    if not isinstance(iterable, Stream):
        return iterable.bound() if isinstance(iterable, Form) else getattr(iterable, "order", 0)
    name, pools, named = iterable.recipe or ("", (), {})
    sizes = [min(_rough_size(pool), 1000) for pool in pools[:8]] or [0]
    if name in ("zip", "enumerate", "iter"):
        return max(sizes) if min(sizes) > 1 else min(sizes)
    if name == "product":
        return math.prod(sizes) ** min(named["repeat"], 8)
    return sizes[0] ** 3 // 4


def sequence(cls: type, items: Sequence[Value]) -> Value:
    """A tuple, vector, list or generator of these items, which may be wide or packed."""
    if not SPECIAL_TYPES.isdisjoint(map(type, items)):
        items = [unpacked(item) for item in items]
        if not WIDE_TYPES.isdisjoint(map(type, items)):
            return engine().display(cls, items)
    if len(items) > 100:
        hold(8 * len(items), "building a list")
    return Stream(items.__iter__) if cls is Stream else cls(items)
