"""Making and measuring collections."""

from __future__ import annotations

from certlang.interpreter.builtins.arguments import (
    CALL_STEPS,
    MISSING,
    charge_result,
    function_of,
    integer,
    takes_packed,
)
from certlang.interpreter.operators import truth
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import divide_steps
from certlang.runtime.errors import Malformed
from certlang.values.containers import (
    iterate,
    keyed,
    listed,
    make_dict,
    make_list,
    set_of,
    size_of,
)
from certlang.values.text import counted, show
from certlang.values.types import Dict, List, Set, Stream, Value, kind_of
from certlang.values.unfolded import survey


def bool_(x: Value = False) -> bool:
    """bool(x)

    False for 0, `None` and an empty collection, and True for anything else.

    Example: bool([])  #=> False
    """
    return truth(x)


@takes_packed
def len_(items: Value) -> int:
    """len(items)

    The number of members. A form is listed only if its size cannot be found otherwise.

    Example: len({0, 1, 2}^40)  #=> 3^40
    """
    return size_of(items)


def list_(items: Value = ()) -> List:
    """list(items=())

    The members, in order, as a list.

    Example: list({3, 1, 2})  #=> [1, 2, 3]
    """
    members = listed(items)
    return members if type(members) is List else make_list(members)


def tuple_(items: Value = ()) -> tuple[Value, ...]:
    """tuple(items=())

    The members, in order, as a tuple. `+` joins tuples, whereas it adds vectors.

    Example: tuple(vec(1, 2)) + (3,)  #=> (1, 2, 3)
    """
    members = listed(items)
    charge_result(100 + 8 * len(members), 8 * len(members), "building a tuple")
    return tuple(members)


def set_(items: Value = ()) -> Value:
    """set(items=())

    Each member once. A set iterates in sorted order.

    Example: set([2, 1, 2])  #=> {1, 2}
    """
    return items if isinstance(items, Set) else set_of(iterate(items))


def dict_(pairs: Value = (), /, **named: Value) -> Dict:
    """dict(pairs=(), **named)

    A dictionary from pairs of a key and a value. Of equal keys, the last gives the value.

    Example: dict(zip("ab", 1..2), c=3)  #=> {"a": 1, "b": 2, "c": 3}
    """
    entries = list(pairs.items()) if isinstance(pairs, dict) else map(_pair, iterate(pairs, 200))
    return make_dict(entry for part in (entries, named.items()) for entry in part)


def _pair(value: Value) -> tuple[Value, Value]:
    entries = listed(value)
    if len(entries) != 2:
        message = f"`dict` takes pairs, but {show(value)} has {counted(len(entries), 'member')}"
        raise Malformed("wrong-length", message)
    return entries[0], entries[1]


def range_(first: Value, stop: Value = MISSING, step: Value = 1, /) -> range:
    """range(stop), range(start, stop, step=1)

    The integers from `start`, or from 0, that come before `stop`. `a..b` includes its end.

    Example: list(range(10, 0, -3))  #=> [10, 7, 4, 1]
    """
    ends = [integer("range", end) for end in ((0, first) if stop is MISSING else (first, stop))]
    if not integer("range", step):
        raise Malformed("domain", "the step of a range cannot be 0")
    charge(2 * divide_steps(max(map(int.bit_length, ends)), step.bit_length()), "making a range")
    return range(ends[0], ends[1], step)


def reversed_(items: Value) -> Stream:
    """reversed(items)

    The members, last first.

    Example: list(reversed(1..3))  #=> [3, 2, 1]
    """
    if isinstance(items, range):
        size_of(items)  # for its charge, which is that of reversing
        return Stream(lambda: iterate(items[::-1]))
    members = listed(items)
    return Stream(lambda: reversed(members))


def sorted_(items: Value, /, *, key: Value = None, reverse: Value = False) -> List:
    """sorted(items, key=None, reverse=False)

    The members as a list, least first. Members with equal keys keep their order.

    Example: sorted([3, -1, 2], key=abs, reverse=True)  #=> [3, 2, -1]
    """
    members = keys = listed(items)
    if key is not None:
        keys = make_list(map(function_of("sorted", key, 1), iterate(members, CALL_STEPS)))
    keys = keyed(keys, "sorting")
    steps, leaves = survey(keys, "sorting")
    charge(steps * len(keys).bit_length() // (3 if leaves == {int} else 1), "sorting")
    reserve(64 * len(keys), "sorting")
    try:
        if keys is members:
            return make_list(sorted(members, reverse=truth(reverse)))
        order = sorted(range(len(keys)), key=keys.__getitem__, reverse=truth(reverse))
    except TypeError:
        raise unordered("sorted", keys) from None
    return make_list([members[index] for index in order])


def unordered(name: str, keys: Value) -> Malformed:
    kinds = sorted({kind_of(key) for key in keys})
    found = " and ".join(kinds[:3]) if len(kinds) > 1 else "these values, or parts of them,"
    return Malformed("wrong-type", f"`{name}` cannot put {found} in order", "give it a `key`")
