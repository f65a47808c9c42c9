"""Built-ins that read a whole long collection: they take its columns, and never list it.

Each gets the built-in's own definition first, and leaves to it whatever is not a batch, and the
last word. It declines by raising Replay.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice
from operator import itemgetter

import numpy as np

from certlang.interpreter.builtins.arguments import MISSING
from certlang.interpreter.comparisons import truth
from certlang.interpreter.comprehensions import Generated
from certlang.interpreter.engine import sequence
from certlang.interpreter.functions import Builtin, Function, call
from certlang.interpreter.resolve import Frame
from certlang.interpreter.wide import Replay
from certlang.runtime.budget import charge, hold
from certlang.values.containers import make_dict
from certlang.values.packed import (
    PackedMembers,
    PackedRows,
    text_of,
    unpacked,
)
from certlang.values.types import Array, Collection, Dict, List, Stream, Value
from certlang.vectorize import reals
from certlang.vectorize.collecting import Rows, collect, keys_of
from certlang.vectorize.columns import lifted
from certlang.vectorize.loops import Batch, each_row, parts_of, values_of
from certlang.vectorize.nested_loops import plan_for_each
from certlang.vectorize.numbering import sorted_keys
from certlang.vectorize.reading import (
    Definition,
    as_generated,
    members_in_turn,
    parts_in,
    stream_of,
)
from certlang.vectorize.reals import Reals
from certlang.vectorize.tables import PackedReals, Table
from certlang.vectorize.tabulating import recalled, remember, table_of
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    Big,
    Bundle,
    Selection,
    Words,
    column_of,
    row_values,
    selected,
)

_MAPPED = (Stream, PackedMembers, Collection, range, tuple, list, frozenset, dict)


def _condensed(items: Value, whole: bool, condense: Callable[[Batch], Sequence[Value]]) -> Stream:
    """The elements, but each batch is replaced by a few of which the built-in makes the same."""

    def replaced(batch: Batch) -> Iterator[Value]:
        charge(3 * CALL_STEPS + batch.rows, WHAT)
        try:
            return iter(condense(batch))
        except Replay:
            return each_row(*batch)

    parts = parts_in(items, whole)
    return stream_of(chain.from_iterable(replaced(p) if type(p) is Batch else p for p in parts))


def decided(name: str, plain: Definition, items: Value, /) -> Value:
    """`any` or `all`."""

    def condense(batch: Batch) -> Sequence[Value]:
        flag = truth(batch.value)
        return [flag if type(flag) is bool else bool(getattr(flag.data, name)())]

    return plain(_condensed(items, False, condense))


def extreme(
    name: str, plain: Definition, items: Value, /, *, key: Value = None, default: Value = MISSING
) -> Value:
    """`min` or `max`."""

    def condense(batch: Batch) -> Sequence[Value]:
        value, rows = batch
        if key is not None and not isinstance(value, Bundle):
            raise Replay
        places = _extreme_places(name, value if key is None else value.items[0], np.arange(rows))
        return row_values(selected([value], Selection.of(places))[0], len(places))

    if key is None:
        found = iter(_condensed(items, True, condense))
        firsts = list(islice(found, 2))
        return (
            firsts[0]
            if len(firsts) == 1
            else plain(stream_of(chain(firsts, found)), default=default)
        )
    pairs = _mapped("keyed", key, items, lambda x: sequence(tuple, [call(key, [x], {}), x]))
    fallback = default if default is MISSING else (None, default)
    return plain(_condensed(pairs, True, condense), key=itemgetter(0), default=fallback)[1]


def _extreme_places(name: str, value: Value, places: Array) -> Array:
    """Some of these rows, with the first that has the least or the greatest value among them."""
    items = [value]
    while items and len(places) > 1:
        item, *items = items
        if isinstance(item, Words) or (isinstance(item, Bundle) and item.cls is not Stream):
            items = [*(item.codes.items if isinstance(item, Words) else item.items), *items]
            continue
        charge(2 * CALL_STEPS + 3 * len(places), WHAT)
        if type(item) is Reals:
            some = item if len(places) == item.rows else item.take(Selection.of(places))
            return places[reals.extreme_places(name, some, is_last=not items)]
        if (column := item if type(item) is Big else lifted(item)).rows:
            data = column.data if len(places) == column.rows else column.data.take(places)
            places = places[data == getattr(data, name)()]
    return places[:1]


def length(plain: Definition, items: Value, /) -> Value:
    if not isinstance(items, Generated):
        return NotImplemented
    parts = parts_of(items, whole=True)
    return sum(p.rows if type(p) is Batch else sum(1 for _ in values_of([p])) for p in parts)


def collection(kind: str, plain: Definition, items: Value, /) -> Value:
    """`list` or `set`."""
    if isinstance(items, PackedMembers) and items.is_set == (kind == "set"):
        return items
    return collect(as_generated(items), kind)


def distinct(plain: Definition, items: Value, /) -> Value:
    """Repeats are looked for whenever the rows have grown fourfold, so an early one ends it."""
    if isinstance(items, range) or getattr(items, "is_set", False):
        return True
    if isinstance(items, PackedMembers):
        return _all_differ(plain, items)
    parts, rows, tested = parts_in(items, whole=False), Rows(), 0
    for part in parts:
        if not rows.add(part):
            return plain(stream_of(rows.followed_by(chain([part], parts))))
        if rows.count > 4 * tested and not _all_differ(plain, rows.packed()):
            return False
        tested = rows.count if rows.count > 4 * tested else tested
    return rows.count == tested or _all_differ(plain, rows.packed())


def _all_differ(plain: Definition, members: PackedMembers) -> bool:
    if isinstance(members, PackedRows):
        with suppress(Replay):
            columns = list(map(column_of, members.stored.T[:64]))
            if len(columns) < 64:
                return len(sorted_keys(columns, distinct=True)[1]) == len(members)
    if (keys := keys_of(members)) is None:
        return plain(members.unpacked())
    return len(np.unique(keys)) == len(members)


def _in_order(items: Value) -> tuple[Value, Array | None]:
    """The list of the members and, if it is packed, keys that compare as they do."""
    members = items if isinstance(items, PackedMembers) else collect(as_generated(items), "list")
    return members, keys_of(members) if isinstance(members, PackedMembers) else None


def sorted_(
    plain: Definition, items: Value, /, *, key: Value = None, reverse: Value = False
) -> Value:
    if type(reverse) is not bool:
        raise Replay
    if key is None:
        members, keys = _in_order(items)
        if keys is None:
            return plain(unpacked(members), reverse=reverse)
    else:
        _require_function(key)
        members = (
            collect(as_generated(items), "list")
            if isinstance(items, Stream) and items.recipe
            else items
        )
        members = members.listed() if isinstance(members, Stream) else members
        values, keys = _in_order(mapped(plain, key, members))
        if keys is None or not isinstance(members, PackedMembers):
            found = iter(values if keys is None else keys.tolist())  # asked for once each, in order
            return plain(unpacked(members), key=lambda _: next(found), reverse=reverse)
    charge(80 * len(keys), "sorting")
    hold(24 * len(keys), "sorting")
    return members.part(np.argsort(-keys if reverse else keys, kind="stable"))


def backwards(plain: Definition, items: Value, /) -> Value:
    """`reversed`."""
    if not isinstance(items, (PackedMembers, List)):
        raise Replay
    charge(10 * len(items), WHAT)
    hold(8 * len(items), WHAT)
    last_first = slice(None, None, -1)
    return members_in_turn(
        items.part(last_first) if isinstance(items, PackedMembers) else items[::-1]
    )


def counts(plain: Definition, items: Value, /) -> Value:
    members, keys = _in_order(items)
    if keys is None:
        return plain(unpacked(members))
    charge(100 * len(keys), "counting members")
    _, firsts, times = np.unique(keys, return_index=True, return_counts=True)
    order = np.argsort(firsts)
    return make_dict(
        zip(members.part(firsts[order]).unpacked(), times[order].tolist(), strict=True)
    )


def joined_text(plain: Definition, separator: Value, texts: Value, /) -> Value:
    if type(separator) is not str or separator:
        raise Replay
    pieces = collect(as_generated(texts), "list")
    if (
        type(pieces) is not PackedRows
        or type(pieces.layout) is not tuple
        or pieces.layout[0] is not str
    ):
        return plain(separator, unpacked(pieces))
    hold(4 * pieces.stored.size, "joining text")
    return text_of(pieces.stored)


def _require_function(function: Value) -> None:
    if type(function) not in (Function, Builtin):
        raise Replay


def _mapped(
    role: str,
    function: Value,
    items: Value,
    element: Definition | None,
    test: Definition | None = None,
) -> Generated:
    _require_function(function)
    if not isinstance(items, _MAPPED):
        raise Replay

    def on_frame(run: Definition | None) -> Callable[[Frame], Value] | None:
        return run and (lambda frame: run(frame[0]))

    key = role, function.body.run if isinstance(function, Function) else function.name
    return Generated(plan_for_each(on_frame(element), on_frame(test), key), [None], items)


def mapped(plain: Definition, function: Value, items: Value, /) -> Generated:
    return _mapped("map", function, items, lambda x: call(function, [x], {}))


def filtered(plain: Definition, function: Value, items: Value, /) -> Generated:
    return _mapped("filter", function, items, None, lambda x: truth(call(function, [x], {})))


def view(name: str, plain: Definition, mapping: Value, /) -> Value:
    """`keys`, `values` or `items` of a dict that came from packed pairs."""
    if type(mapping) is not Dict or (packed := recalled(mapping, name)) is None:
        raise Replay
    if name == "values":
        return packed
    found = plain(mapping)  # a `View`, since a packed list would compare as a list
    remember(found, "keys", packed)
    return found


def concatenated(a: Value, b: Value) -> Value:
    """`a + b` for two lists of real numbers, of which one is packed."""
    if not all(type(x) is List or not getattr(x, "is_set", True) for x in (a, b)) or not (a and b):
        raise Replay
    tables: list[Table] = [table_of(a), table_of(b)]
    if any(table.layout is not int and table.layout is not Fraction for table in tables):
        raise Replay
    if all(table.layout is int for table in tables):
        hold(8 * (len(a) + len(b)), WHAT)
        return PackedRows(int, np.concatenate([table.array for table in tables]))
    return PackedReals(Fraction, reals.joined([reals.real(table.flat) for table in tables]))
