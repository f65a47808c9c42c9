"""The built-ins that search, order and combine collections, where each row has its own."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from certlang.interpreter.builtins.arguments import MISSING
from certlang.interpreter.comparisons import equal, negation, truth
from certlang.interpreter.engine import sequence
from certlang.interpreter.evaluate import entries_of
from certlang.interpreter.functions import Builtin, Function, call
from certlang.interpreter.operators import add, multiply
from certlang.interpreter.subscripts import subscript
from certlang.interpreter.wide import WIDE_TYPES, Replay, entries
from certlang.runtime.budget import charge
from certlang.values.packed import PackedMembers
from certlang.values.types import List, Set, Stream, Value
from certlang.vectorize import reals
from certlang.vectorize.branches import blended, no_boolean
from certlang.vectorize.columns import compare, operate
from certlang.vectorize.combinatorial import WideTuples, tuples_of
from certlang.vectorize.containers import backwards, by_place, each
from certlang.vectorize.gathering import Share, gather
from certlang.vectorize.nested_loops import (
    InnerLoop,
    WideFunction,
    blocks_first,
    collected,
    length,
    plan_for_each,
    shares,
)
from certlang.vectorize.ragged import Ragged, is_text
from certlang.vectorize.reductions import extreme_within, sum_within
from certlang.vectorize.searches import same_member
from certlang.vectorize.sources import source_of
from certlang.vectorize.tables import LETTER, SEQUENCES, Gathered, flattened, spelt
from certlang.vectorize.wide import WHAT, Bundle, Selection, first_wide, flags, selected

_PAST = 1 << 30  # more than any place in a sequence


def indexable(values: Value) -> Value:
    """The members of any collection as a sequence."""
    if type(values) not in WIDE_TYPES:
        is_list = isinstance(values, PackedMembers) and not values.is_set
        return values if is_list or type(values) is range else entries_of(values)
    values = spelt(values)
    return values if getattr(values, "cls", None) in SEQUENCES else collected(tuple, values)


def _function(value: Value) -> Value:
    if type(value) not in (Function, WideFunction, Builtin):
        raise Replay
    return value


def count(values: Value, member: Value, /) -> Value:
    _require_letter(values, member)
    return sum_within(each(same_member, values, member))


def _require_letter(values: Value, member: Value) -> None:
    """In a string, a longer string is looked for as a part, and not as a member."""
    if is_text(values) and flattened(member)[0] != LETTER:
        raise Replay


def index(values: Value, member: Value, /) -> Value:
    def place_or_past(place: Value, values: Value, member: Value) -> Value:
        return add(place, multiply(negation(same_member(subscript(values, place), member)), _PAST))

    _require_letter(values, member)
    values = indexable(values)
    first = extreme_within("min", by_place(place_or_past, length(values), values, member))
    if first.high >= _PAST:
        raise Replay
    return first


def distinct(values: Value, /) -> Value:
    values = indexable(values)
    if isinstance(values, Gathered) and values.parts == (int,) * len(values):
        charge(values.rows * (100 + 10 * len(values)), WHAT)
        block = values.block()
        ordered = np.sort(block.astype(np.promote_types(block.dtype, np.int32), copy=False))
        return flags((ordered[:, 1:] != ordered[:, :-1]).all(axis=1))
    return equal(length(collected(Set, values)), length(values))


def extreme(name: str, *values: Value, key: Value = None, default: Value = MISSING) -> Value:
    """`min` or `max`."""
    if key is not None or default is not MISSING:
        if len(values) != 1:
            raise Replay
        members = indexable(values[0])
        members = members if default is MISSING else _if_empty(members, default)
        keys = members if key is None else collected(tuple, map_(key, members))
        best = extreme_within(name, first_wide([keys]))
        return best if key is None else subscript(members, index(keys, best))
    if len(values) == 2 and all(getattr(value, "sort", type(value)) is int for value in values):
        return operate(name, *values)
    if len(values) == 2 and any(map(reals.is_real, values)):
        return reals.operate(name, *map(no_boolean, values))
    members = values[0] if len(values) == 1 else Bundle(tuple, values)
    return blocks_first(functools.partial(extreme_within, name), members)


def _if_empty(members: Value, default: Value) -> Value:
    """Rows with no members get the default as their only one."""
    if isinstance(members, Bundle):
        return members
    if not isinstance(members, Ragged):
        raise Replay
    empty = np.flatnonzero(members.size.data == 0)
    if not len(empty):
        return members
    defaults = Share(selected([default], Selection.of(empty))[0], empty)
    return gather(tuple, itertools.chain(shares(members), [defaults]), members.rows)


def sorted_(values: Value, /, *, key: Value = None, reverse: Value = False) -> Value:
    if type(reverse) is not bool:
        raise Replay
    sign = -1 if reverse else 1  # members with equal keys keep their order, also in reverse

    def ranked(place: Value, members: Value, key: Value) -> Value:
        return sequence(tuple, [call(key, [subscript(members, place)], {}), multiply(place, sign)])

    def member(pair: Value, members: Value) -> Value:
        return subscript(members, multiply(subscript(pair, 1), sign))

    if key is None:
        result = collected(List, values, sort=True)
    else:
        members = indexable(values)
        pairs = by_place(ranked, length(members), members, _function(key))
        result = collected(List, each(member, collected(List, pairs, sort=True), members))
    return collected(List, reversed_(result)) if reverse else result


def reversed_(values: Value, /) -> Value:
    values = indexable(values)
    if isinstance(values, Ragged):
        return backwards(values)
    return sequence(Stream, entries(values)[::-1])


def factors(values: Value) -> Iterator[Value]:
    """The members of each row in turn, with 1 in the rows that have run out."""
    values = indexable(values)
    if not isinstance(values, Ragged):
        yield from entries(values)
        return
    for place in range(values.size.high):
        places = operate("min", operate("+", values.start, place), values.members.rows - 1)
        member = values.members.take(Selection.of(places.indices))
        yield blended(compare("<", place, values.size), member, 1)


def _tuples(name: str, collections: Sequence[Value], **numbers: Value) -> WideTuples:
    factors = [source_of(collected(tuple, c) if type(c) is InnerLoop else c) for c in collections]
    return WideTuples(tuples_of(name, factors, numbers), first_wide(collections).rows)


def zip_(*collections: Value, strict: Value = False) -> Value:
    found = _tuples("zip", collections)
    for factor in found.tuples.factors if truth(strict) is not False else ():
        is_as_long = equal(factor.size, found.size)
        if not (is_as_long if type(is_as_long) is bool else is_as_long.data.all()):
            raise Replay
    return found


def enumerate_(values: Value, /, start: Value = 0) -> Value:
    return _tuples("enumerate", [values], start=start)


def product(*collections: Value, repeat: Value = 1) -> Value:
    return _tuples("product", collections, repeat=repeat)


def selections(name: str, values: Value, r: Value, /) -> Value:
    """`combinations`, `combinations_with_replacement` or `permutations`."""
    return _tuples(name, [values], r=r)


def map_(function: Value, *collections: Value) -> Value:
    if len(collections) == 1:
        return each(lambda x, f: call(f, [x], {}), indexable(collections[0]), _function(function))
    if not collections:
        raise Replay
    return each(lambda row, f: call(f, entries(row), {}), zip_(*collections), _function(function))


def filter_(function: Value, values: Value, /) -> Value:
    plan = plan_for_each(test=lambda frame: truth(call(frame[1], frame[:1], {})))
    rows = first_wide((function, values)).rows
    return InnerLoop(plan, [None, _function(function)], indexable(values), rows)


def reduce(function: Value, values: Value, *initial: Value) -> Value:
    _function(function)
    items = [*initial, *entries_of(values)]
    if len(initial) > 1 or not items:
        raise Replay
    return functools.reduce(lambda total, item: call(function, (total, item), {}), items)


def chain(*collections: Value) -> Value:
    found = itertools.chain.from_iterable(map(shares, collections))
    return each(lambda x: x, gather(tuple, found, first_wide(collections).rows))
