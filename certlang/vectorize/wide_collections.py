"""Operators on a collection for each row, as comprehensions within the rows."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import chain

from certlang.interpreter.comparisons import both, contains, equal, negation
from certlang.interpreter.comprehensions import Lanes, plan_for_each
from certlang.interpreter.operators import add, multiply, subtract
from certlang.interpreter.subscripts import subscript
from certlang.values.types import List, Set, Value
from certlang.vectorize import subsets
from certlang.vectorize.columns import compare, filled, lifted, operate
from certlang.vectorize.gathering import gather
from certlang.vectorize.nested_loops import collected, length, shares
from certlang.vectorize.packed import flattened
from certlang.vectorize.ragged import Ragged, spelt_out
from certlang.vectorize.reductions import decided_within
from certlang.vectorize.sources import progression
from certlang.vectorize.tabulating import table_of
from certlang.vectorize.wide import (
    Bundle,
    Replay,
    Subsets,
    first_wide,
    unpacked,
)


def each(element: Callable[..., Value], items: Value, *given: Value) -> Lanes:
    """`(element(x, *given) for x in items)`. All that is wide must be among the arguments."""
    plan = plan_for_each(lambda frame: element(*frame[: 1 + len(given)]))
    return Lanes(plan, [None, *given], items, first_wide((items, *given)).rows)


def by_place(element: Callable[..., Value], size: Value, *given: Value) -> Lanes:
    """`(element(i, *given) for i in range(size))`."""
    return each(element, range(size) if type(size) is int else progression(0, size, 1), *given)


def _class(value: Value) -> type:
    return value.cls if isinstance(value, (Bundle, Ragged)) else type(value)


def _sets(*values: Value) -> list[Value]:
    """The operands as `Ragged` or plain sets, if their members all have one layout."""
    sets = [spelt_out(value) if type(value) is Subsets else unpacked(value) for value in values]
    if any(_class(value) is not Set for value in sets):
        raise Replay
    left, right = (
        table_of(value).layout if type(value) is Set else flattened(value.members)[0]
        for value in sets
    )
    if left != right:
        raise Replay
    return sets


def combined(symbol: str, a: Value, b: Value) -> Value:
    """`a & b`, `a | b` or `a - b`."""
    if symbol not in ("&", "|", "-"):
        raise Replay
    with suppress(Replay):
        return subsets.combined(symbol, a, b)
    a, b = _sets(a, b)
    rows = first_wide((a, b)).rows
    if symbol == "|":
        return gather(Set, chain(shares(a), shares(b)), rows)
    a, b = (b, a) if symbol == "&" and type(a) is Set else (a, b)

    def stays(frame: list[Value]) -> Value:
        is_common = contains(frame[1], frame[0])
        return is_common if symbol == "&" else negation(is_common)

    return collected(Set, Lanes(plan_for_each(test=stays), [None, b], a, rows))


def compared(symbol: str, a: Value, b: Value) -> Value:
    """Sets by inclusion; or sequences for equality."""
    with suppress(Replay):
        return subsets.compared(symbol, a, b)
    if symbol == "==" and _class(a) is not Set and type(a) is not Subsets:
        return _equal_sequences(a, b)
    a, b = _sets(a, b)
    smaller, larger = (b, a) if symbol[0] == ">" else (a, b)
    is_within = decided_within("all", each(lambda x, s: contains(s, x), smaller, larger))
    return both(compare(symbol, length(a), length(b)), is_within)


def _equal_sequences(a: Value, b: Value) -> Value:
    if not any(issubclass(_class(a), cls) and issubclass(_class(b), cls) for cls in (tuple, list)):
        raise Replay
    is_as_long = compare("==", length(a), length(b))
    size = operate("*", is_as_long, length(a))
    entries = by_place(lambda i, u, v: equal(subscript(u, i), subscript(v, i)), size, a, b)
    return both(is_as_long, decided_within("all", entries))


def concatenated(a: Value, b: Value) -> Value:
    if _class(a) is not _class(b) or _class(a) not in (tuple, List):
        raise Replay
    return gather(_class(a), chain(shares(a), shares(b)), first_wide((a, b)).rows)


def sliced_rows(value: Value, lower: Value, upper: Value, step: Value) -> Value:
    """`value[lower:upper]` or `value[::-1]`."""
    value = unpacked(value)
    if not issubclass(_class(value), (tuple, list)) or type(step) not in (int, type(None)):
        raise Replay
    cls, size = List if _class(value) is List else tuple, length(value)
    if step == -1 and lower is upper is None:
        return collected(cls, backwards(value))
    if step not in (None, 1):
        raise Replay
    rows = first_wide((value, lower, upper)).rows
    start, stop = _clipped(lower, 0, size), _clipped(upper, size, size)
    count = filled(_larger(subtract(stop, start), 0), rows)
    if type(value) is Ragged:
        return Ragged(cls, value.members, operate("+", value.start, start), count)
    count.tighten()
    places = count.low if count.low == count.high else count
    return collected(cls, by_place(lambda i, v, at: subscript(v, add(at, i)), places, value, start))


def backwards(value: Value) -> Lanes:
    last = subtract(length(value), 1)
    return by_place(lambda i, v, end: subscript(v, subtract(end, i)), length(value), value, last)


def _clipped(bound: Value, default: Value, size: Value) -> Value:
    if bound is None:
        return default
    if lifted(bound).sort is not int:
        raise Replay
    if type(bound) is int is type(size):
        return slice(bound).indices(size)[1]
    if lifted(bound).low < 0:
        is_negative = bound < 0 if type(bound) is int else compare("<", bound, 0)
        bound = _larger(add(bound, multiply(is_negative, size)), 0)
    return operate("min", bound, size)


def _larger(a: Value, b: int) -> Value:
    return max(a, b) if type(a) is int else operate("max", a, b)
