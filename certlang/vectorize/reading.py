"""How a built-in reads a whole long collection: in parts, each a batch or some plain values."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from certlang.interpreter.comprehensions import Generated
from certlang.interpreter.wide import Replay
from certlang.values.containers import iterate
from certlang.values.packed import PackedMembers
from certlang.values.types import Stream, Value
from certlang.vectorize.loops import Batch, Part, parts_of
from certlang.vectorize.nested_loops import EACH
from certlang.vectorize.tables import Table
from certlang.vectorize.wide import CHUNK

Definition = Callable[..., Value]
"""The interpreter's own version of a built-in."""


def as_generated(items: Value) -> Generated:
    """A collection as a comprehension, if its columns are quicker to read than its members."""
    if isinstance(items, Generated):
        return items
    has_fractions = isinstance(items, (tuple, list)) and items and type(items[0]) is Fraction
    if has_fractions or isinstance(items, (PackedMembers, range)) or getattr(items, "recipe", None):
        return Generated(EACH, [None], items)
    raise Replay


def parts_in(items: Value, whole: bool) -> Iterator[Part]:
    if isinstance(items, PackedMembers):
        return (Batch(*run) for run in Table.of(items).runs(CHUNK))
    return parts_of(as_generated(items), whole)


def members_in_turn(listed: Value) -> Stream:
    """A list as a generator whose columns `zip` and the like can still read."""
    stream = Stream(lambda: iterate(listed))
    stream.recipe = "iter", [listed], {}
    return stream


def stream_of(values: Iterator[Value]) -> Stream:
    return Stream(lambda: values)
