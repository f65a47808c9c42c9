"""Operators on a collection for each row, as comprehensions within the rows."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from types import NoneType

from certlang.interpreter.comparisons import both, contains, equal, negation
from certlang.interpreter.engine import sequence
from certlang.interpreter.operators import add, multiply, subtract
from certlang.interpreter.subscripts import subscript
from certlang.interpreter.wide import WIDE_TYPES, Replay, entries
from certlang.runtime.budget import charge
from certlang.values.packed import PackedMembers, PackedRows, code_points, leaf_sorts, unpacked
from certlang.values.types import List, Set, Stream, Value
from certlang.vectorize import subsets
from certlang.vectorize.columns import compare, filled, lifted, operate
from certlang.vectorize.gathering import gather
from certlang.vectorize.nested_loops import InnerLoop, collected, length, plan_for_each, shares
from certlang.vectorize.progressions import progression
from certlang.vectorize.ragged import Ragged, as_codes, as_text, is_text, spelt_out
from certlang.vectorize.reductions import decided_within
from certlang.vectorize.sources import source_of
from certlang.vectorize.tables import Table, flattened, stacked
from certlang.vectorize.tabulating import remembered, table_of
from certlang.vectorize.wide import (
    LONGEST_BUNDLE,
    WHAT,
    Bundle,
    Subsets,
    Words,
    counting,
    first_wide,
    word_of,
)


def each(element: Callable[..., Value], items: Value, *given: Value) -> InnerLoop:
    """`(element(x, *given) for x in items)`. All that is wide must be among the arguments."""
    plan = plan_for_each(lambda frame: element(*frame[: 1 + len(given)]))
    return InnerLoop(plan, [None, *given], items, first_wide((items, *given)).rows)


def by_place(element: Callable[..., Value], size: Value, *given: Value) -> InnerLoop:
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
    if left != right or Fraction in leaf_sorts(left):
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

    return collected(Set, InnerLoop(plan_for_each(test=stays), [None, b], a, rows))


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
    if is_text(a) or is_text(b):
        return as_text(concatenated(as_codes(a), as_codes(b)))
    if _class(a) is not _class(b) or _class(a) not in (tuple, List):
        raise Replay
    if type(a) is not Ragged and type(b) is not Ragged:
        return sequence(_class(a), [*entries(a), *entries(b)])
    return gather(_class(a), chain(shares(a), shares(b)), first_wide((a, b)).rows)


def repeated(items: Value, times: int) -> Value:
    if type(items) is Words:
        return word_of(repeated(items.codes, times))
    if not isinstance(items, Bundle) or items.cls not in (tuple, List):
        raise Replay
    if len(items) * times > 1 << 20:
        raise Replay
    return sequence(items.cls, [*items.items] * max(times, 0))


def sliced(value: Value, part: slice) -> Value:
    """A slice of a vector is a tuple."""
    if is_text(value):
        codes = remembered(value, "codes", _all_codes) if type(value) is str else as_codes(value)
        return as_text(sliced(codes, part))
    bounds = lower, upper, step = part.start, part.stop, part.step
    if isinstance(value, Bundle) and WIDE_TYPES.isdisjoint(map(type, bounds)):
        if value.cls is Stream or not set(map(type, bounds)) <= {int, NoneType} or step == 0:
            raise Replay
        return sequence(List if value.cls is List else tuple, value.items[part])
    is_packed = isinstance(value, PackedMembers) and not value.is_set
    if not (is_packed or issubclass(_class(value), (tuple, list))) or type(step) not in (
        int,
        NoneType,
    ):
        raise Replay
    cls, size = List if is_packed or _class(value) is List else tuple, length(value)
    if step == -1 and lower is upper is None:
        return collected(cls, backwards(value))
    if step not in (None, 1):
        raise Replay
    rows = first_wide((value, lower, upper)).rows
    start, stop = _clipped(lower, 0, size), _clipped(upper, size, size)
    count = filled(_larger(subtract(stop, start), 0), rows)
    whole = value if type(value) is Ragged else _as_ragged(value, rows)
    if whole is None:
        return collected(
            cls, by_place(lambda i, v, at: subscript(v, add(at, i)), count, value, start)
        )
    found = Ragged(cls, whole.members, operate("+", whole.start, start), count)
    count.tighten()
    if type(value) is Ragged or not 0 < count.low == count.high <= LONGEST_BUNDLE:
        return found
    return Bundle(cls, [found.at(place) for place in range(count.low)])


def _as_ragged(value: Value, rows: int) -> Ragged | None:
    """A sequence of one length as a run of members, which a slice can point into."""
    if type(value) not in WIDE_TYPES:
        source = source_of(value)
        members, start = source.at(counting(0, source.size)), filled(0, rows)
        return Ragged(tuple, members, start, filled(source.size, rows))
    bundle = stacked(value, rows)
    if not bundle.is_uniform or bundle.places is None:
        return None
    table = Table(bundle.parts[0], bundle.table.flat)
    members = table.at(counting(0, table.size))
    return Ragged(
        tuple, members, operate("*", bundle.places, len(bundle)), filled(len(bundle), rows)
    )


def _all_codes(text: str) -> PackedRows:
    charge(5 * len(text), WHAT)
    if not text:
        raise Replay
    return PackedRows(int, code_points(text)[:, None])


def backwards(value: Value) -> InnerLoop:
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
