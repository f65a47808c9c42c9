"""Built-ins that read a whole comprehension: they take its columns, and never list it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from certlang.interpreter.comprehensions import EACH, Batch, Generated, plan_for_each, values_of
from certlang.interpreter.functions import (
    SHORTCUTS,
    Builtin,
    Frame,
    Function,
    Keywords,
    call,
    call_plainly,
)
from certlang.interpreter.operators import truth
from certlang.runtime.budget import charge, hold
from certlang.values.arrays import row_keys
from certlang.values.containers import make_dict
from certlang.values.types import Dict, Stream, Value
from certlang.vectorize.packed import Table, width_of
from certlang.vectorize.tabulating import recalled, remember
from certlang.vectorize.wide import unpacked


def _as_generated(value: Value) -> Generated | None:
    if isinstance(value, Generated):
        return value
    if type(value) is Table or type(value) is range or getattr(value, "recipe", None):
        return Generated(EACH, [None], value)
    return None


def _reduce(builtin: Builtin, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """Reduce each batch to one value, and leave the rest to the built-in."""
    if "key" in keywords:
        return _by_key(builtin, arguments, keywords)
    generated, name = _as_generated(arguments[0]), builtin.name
    if generated is None or len(arguments) > 1 + (name == "sum"):
        return NotImplemented

    def condensed() -> Iterator[Iterator[Value]]:
        for part in generated.parts(whole=name not in ("any", "all")):
            if isinstance(part, Batch):
                from certlang.vectorize.reductions import condense

                part = iter(condense(name, part))
            yield part

    stream = Stream(lambda: chain.from_iterable(condensed()))
    return call_plainly(builtin, [stream, *arguments[1:]], keywords)


def _length(builtin: Builtin, arguments: Sequence[Value], keywords: Keywords) -> Value:
    value = arguments[0]
    if keywords or len(arguments) > 1 or not isinstance(value, (Generated, tuple, list, Table)):
        return NotImplemented
    if not isinstance(value, Generated):
        return len(value)
    parts = value.parts(whole=True)
    return sum(p.rows if type(p) is Batch else sum(1 for _ in values_of([p])) for p in parts)


def _collect(builtin: Builtin, arguments: Sequence[Value], keywords: Keywords) -> Value:
    generated = _as_generated(arguments[0])
    if generated is None or keywords or len(arguments) > 1:
        return NotImplemented
    return generated.collect(is_set=builtin.name == "set")


def _map(builtin: Builtin, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """`map` and `filter` with one collection are comprehensions."""
    if keywords or len(arguments) != 2 or type(arguments[0]) not in (Function, Builtin):
        return NotImplemented
    return _applying(builtin.name, *arguments)


def _applying(name: str, function: Function | Builtin, items: Value) -> Generated:
    def applied(frame: Frame) -> Value:
        return call(function, frame, {})

    def passes(frame: Frame) -> Value:
        return truth(applied(frame))

    element, test = (applied, None) if name == "map" else (None, passes)
    key = name, function.body.run if isinstance(function, Function) else function.name
    return Generated(plan_for_each(element, test, key), [None], items)


def _by_key(builtin: Builtin, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """`sorted`, `min` and `max` ask for the key of each member once, in order."""
    if len(arguments) > 1 or type(keywords.get("key")) not in (Function, Builtin):
        return NotImplemented
    items = arguments[0]
    items = items.listed() if isinstance(items, Stream) and builtin.name == "sorted" else items
    if isinstance(items, Stream):  # it would be run twice
        return NotImplemented
    keys = iter(_applying("map", keywords["key"], items))
    return call_plainly(builtin, [unpacked(items)], {**keywords, "key": lambda _: next(keys)})


def _sorted(builtin: Builtin, arguments: Sequence[Value], keywords: Keywords) -> Value:
    generated = _as_generated(arguments[0])
    if generated is None or keywords or len(arguments) > 1:
        return _by_key(builtin, arguments, keywords)
    items = generated.collect(is_set=False)
    if type(items) is not Table:
        return call_plainly(builtin, [items], keywords)
    charge(60 * len(items) + 3 * items.array.size, "sorting")
    hold(items.array.nbytes, "sorting")
    return Table(items.layout, items.array[np.argsort(row_keys(items.array))])


def dict_of(generated: Generated) -> Dict:
    """A dict comprehension. If its pairs come as a table, later look-ups use that."""
    pairs = generated.collect(is_set=False)
    if type(pairs) is not Table:
        return make_dict(pairs)
    layouts = pairs.layout[1]
    keys, values = map(Table, layouts, np.hsplit(pairs.array, [width_of(layouts[0])]))
    charge(150 * len(pairs), "building a dict")
    hold(64 * len(pairs), "building a dict")
    found = Dict(zip(keys.unpacked(), values.unpacked(), strict=True))
    if len(found) == len(pairs):
        for role, table in (("members", keys), ("values", values), ("items", pairs)):
            remember(found, role, Table(table.layout, table.array))
    return found


def _view(builtin: Builtin, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """`keys`, `values` and `items` of a dict that came from a table."""
    table = recalled(arguments[0], "members" if builtin.name == "keys" else builtin.name)
    is_known = type(table) is Table and type(arguments[0]) is Dict
    return table if is_known and len(arguments) == 1 and not keywords else NotImplemented


def register() -> None:
    SHORTCUTS.update(dict.fromkeys(("sum", "prod", "min", "max", "any", "all"), _reduce))
    SHORTCUTS.update(dict.fromkeys(("keys", "values", "items"), _view))
    SHORTCUTS.update(
        len=_length, list=_collect, set=_collect, map=_map, filter=_map, sorted=_sorted
    )
