"""The built-ins that search, order and combine collections, where each row has its own."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator

import numpy as np

from certlang.interpreter.builtins.arguments import MISSING
from certlang.interpreter.comparisons import equal, negation, truth
from certlang.interpreter.comprehensions import Lanes, Loop, Plan, plan_for_each
from certlang.interpreter.evaluate import entries_of
from certlang.interpreter.functions import Builtin, Frame, Function, WideFunction, call
from certlang.interpreter.operators import add, floor_divide, modulo, multiply
from certlang.interpreter.subscripts import subscript
from certlang.values.types import List, Set, Stream, Value
from certlang.vectorize.columns import blended, compare, lifted, operate
from certlang.vectorize.gathering import Share, gather
from certlang.vectorize.nested_loops import collected, length, shares
from certlang.vectorize.packed import SEQUENCES
from certlang.vectorize.ragged import Ragged
from certlang.vectorize.reductions import extreme_within, sum_within
from certlang.vectorize.searches import same_member
from certlang.vectorize.sources import progression
from certlang.vectorize.wide import (
    WIDE_TYPES,
    Bundle,
    Replay,
    Selection,
    entries,
    first_wide,
    selected,
    sequence,
)
from certlang.vectorize.wide_collections import backwards, by_place, each

_PAST = 1 << 30  # more than any place in a sequence
_MOST_TUPLES = 1024


def indexable(values: Value) -> Value:
    """The members of any collection as a sequence."""
    if type(values) not in WIDE_TYPES:
        return values if type(values) is range else entries_of(values)
    return values if getattr(values, "cls", None) in SEQUENCES else collected(tuple, values)


def _function(value: Value) -> Value:
    if type(value) not in (Function, WideFunction, Builtin):
        raise Replay
    return value


def count(values: Value, member: Value, /) -> Value:
    if isinstance(values, str):
        raise Replay
    return sum_within(each(same_member, values, member))


def index(values: Value, member: Value, /) -> Value:
    def place_or_past(place: Value, values: Value, member: Value) -> Value:
        return add(place, multiply(negation(same_member(subscript(values, place), member)), _PAST))

    values = indexable(values)
    first = extreme_within("min", by_place(place_or_past, length(values), values, member))
    if first.high >= _PAST:
        raise Replay
    return first


def distinct(values: Value, /) -> Value:
    values = indexable(values)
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
    return extreme_within(name, values[0] if len(values) == 1 else Bundle(tuple, values))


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


def zip_(*collections: Value) -> Value:
    def row(place: Value, *sequences: Value) -> Value:
        return sequence(tuple, [subscript(members, place) for members in sequences])

    sequences = list(map(indexable, collections))
    sizes = [lifted(length(members)) for members in sequences]
    size: Value = min(column.high for column in sizes)
    for column in sizes:
        size = operate("min", size, column) if column.rows else size
    return by_place(row, size, *sequences)


def enumerate_(values: Value, /, start: Value = 0) -> Value:
    if type(start) is not int:
        raise Replay
    return zip_(range(start, start + _PAST), values)


def map_(function: Value, *collections: Value) -> Value:
    if len(collections) == 1:
        return each(lambda x, f: call(f, [x], {}), indexable(collections[0]), _function(function))
    if not collections:
        raise Replay
    return each(lambda row, f: call(f, entries(row), {}), zip_(*collections), _function(function))


def filter_(function: Value, values: Value, /) -> Value:
    plan = plan_for_each(test=lambda frame: truth(call(frame[1], frame[:1], {})))
    rows = first_wide((function, values)).rows
    return Lanes(plan, [None, _function(function)], indexable(values), rows)


def reduce(function: Value, values: Value, *initial: Value) -> Value:
    _function(function)
    items = [*initial, *entries_of(values)]
    if len(initial) > 1 or not items:
        raise Replay
    return functools.reduce(lambda total, item: call(function, (total, item), {}), items)


def chain(*collections: Value) -> Value:
    found = itertools.chain.from_iterable(map(shares, collections))
    return each(lambda x: x, gather(tuple, found, first_wide(collections).rows))


def product(*collections: Value, repeat: Value = 1) -> Value:
    def row(place: Value, *sequences: Value) -> Value:
        members = []
        for factor in reversed(sequences):
            members.append(subscript(factor, modulo(place, length(factor))))
            place = floor_divide(place, length(factor))
        return sequence(tuple, members[::-1])

    if type(repeat) is not int or not 0 < repeat < 63:
        raise Replay
    sequences = list(map(indexable, collections)) * repeat
    return by_place(row, functools.reduce(multiply, map(length, sequences)), *sequences)


def selections(choose: Callable[..., Iterator[Value]], values: Value, size: Value, /) -> Value:
    """`combinations`, `combinations_with_replacement` or `permutations`, as `choose` is."""
    if type(size) is not int or not 0 < size <= 16:
        raise Replay
    values = indexable(values)
    if isinstance(values, Ragged) and choose is itertools.combinations:
        return _combinations(values, size)
    chosen = list(itertools.islice(choose(entries_of(values), size), _MOST_TUPLES + 1))
    if len(chosen) > _MOST_TUPLES:
        raise Replay
    return sequence(Stream, [sequence(tuple, row) for row in chosen])


def _combinations(values: Ragged, size: int) -> Lanes:
    """A loop for each place of the tuple. The frame holds those places, and then the values."""

    def loop(level: int) -> Loop:
        def later(frame: Frame) -> Value:
            return progression(add(frame[level - 1], 1), frame[size].size, 1)

        return Loop(later, lambda frame, place: frame.__setitem__(level, place), [], 300, 1)

    def row(frame: Frame) -> Value:
        return sequence(tuple, [frame[size].at(place) for place in frame[:size]])

    plan = Plan(list(map(loop, range(size))), row, None, None)
    return Lanes(plan, [*[None] * size, values], progression(0, values.size, 1), values.rows)
