"""From a collection to one value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import prod

from certlang.interpreter.builtins.arguments import (
    CALL_STEPS,
    MISSING,
    blocks,
    function_of,
    wrong_type,
)
from certlang.interpreter.builtins.collections import set_, unordered
from certlang.interpreter.comprehensions import Unread
from certlang.interpreter.operators import add, multiply, truth
from certlang.runtime.budget import charge, current, reserve
from certlang.runtime.errors import Malformed
from certlang.values.containers import charge_collisions, iterate, keyed, make_dict
from certlang.values.twins import refuse_twins
from certlang.values.types import (
    BYTES_PER_MEMBER,
    Dict,
    Irrational,
    Set,
    Stream,
    Value,
    footprint,
    is_set,
)
from certlang.values.unfolded import survey

_INTEGERS = {int, bool}


def all_(items: Value) -> bool:
    """all(items)

    Whether every member is true. It stops at the first that is not.

    Example: all(x^2 >= x for x in 0..9)  #=> True
    """
    return all(map(truth, iterate(items, 80)))


def any_(items: Value) -> bool:
    """any(items)

    Whether some member is true. It stops at the first that is.

    Example: any(x^2 == 49 for x in 0..10^100)  #=> True
    """
    return any(map(truth, iterate(items, 80)))


def sum_(items: Value, /, start: Value = 0) -> Value:
    """sum(items, start=0)

    `start` plus all the members, which may be vectors.

    Example: sum(1..100)  #=> 5050
    Example: sum(words("012 111"))  #=> vec(1, 2, 3)
    """
    total = start
    for block in blocks(items, "adding"):
        if isinstance(total, int) and set(map(type, block)) <= _INTEGERS:
            size = max(total.bit_length(), *map(int.bit_length, block))
            charge(len(block) * (30 + size // 16), "adding")
            total = sum(block, total)
        elif len(block) > 2 and _are_reals_with_roots([total, *block]):
            from certlang.algebra.reals import total as total_of_reals

            total = total_of_reals([total, *block])
        else:
            charge(CALL_STEPS * len(block), "adding")
            for item in block:
                total = add(total, item)
    return total


def _are_reals_with_roots(values: list[Value]) -> bool:
    others = set(map(type, values)) - {int, Fraction}
    return bool(others) and all(issubclass(kind, Irrational) for kind in others)


def prod_(items: Value, /, *, start: Value = 1) -> Value:
    """prod(items, start=1)

    `start` times all the members.

    Example: prod(1..5)  #=> 120
    """
    total = start
    for block in blocks(items, "multiplying"):
        charge(CALL_STEPS * len(block), "multiplying")
        is_whole = isinstance(total, int) and set(map(type, block)) <= _INTEGERS
        if is_whole and max(map(int.bit_length, block)) <= 64:
            # A long total is then touched once for each short run, and not for each factor.
            block = [prod(block[i : i + 32]) for i in range(0, len(block), 32)]
        for item in block:
            total = multiply(total, item)
    return total


def min_(first: Value, /, *others: Value, key: Value = None, default: Value = MISSING) -> Value:
    """min(items, key=None, default=...), min(a, b, ..., key=None)

    The first of the least members, or `default` if there is none.

    Example: min(["ab", "c", "d"], key=len)  #=> "c"
    """
    return _extreme(min, (first, *others) if others else first, key, default)


def max_(first: Value, /, *others: Value, key: Value = None, default: Value = MISSING) -> Value:
    """max(items, key=None, default=...), max(a, b, ..., key=None)

    The first of the greatest members, or `default` if there is none.

    Example: max(1, 3/2, sqrt(2))  #=> 3/2
    """
    return _extreme(max, (first, *others) if others else first, key, default)


def _extreme(pick: Callable[..., Value], items: Value, key: Value, default: Value) -> Value:
    name = pick.__name__
    best: list[Value] = []
    best_key: list[Value] = []
    if key is not None:
        function_of(name, key, 1)
    for block in blocks(items, "comparing"):
        keys = block if key is None else list(map(key, iterate(block, CALL_STEPS)))
        keys = [*best_key, *keyed(keys, "comparing")]
        if best:
            survey(best_key, "comparing")
        try:
            index = pick(range(len(keys)), key=keys.__getitem__)
        except TypeError:
            raise unordered(name, keys) from None
        best, best_key = [(best + block)[index]], [keys[index]]
    if not best and default is MISSING:
        raise Malformed("empty", f"`{name}` was given no members", "give it a `default`")
    return best[0] if best else default


def reduce(function: Value, items: Value, initial: Value = MISSING) -> Value:
    """reduce(function, items, initial=...)

    Folds the members from the left: the language's loop with a state.

    Example: reduce(lambda n, digit: 10 * n + digit, [4, 2], 1)  #=> 142
    """
    function_of("reduce", function, 2)
    total = initial
    for item in iterate(items, CALL_STEPS):
        total = item if total is MISSING else function(total, item)
    if total is MISSING:
        raise Malformed("empty", "`reduce` was given no members", "give it an initial value")
    return total


def first(items: Value, default: Value = None) -> Value:
    """first(items, default=None)

    The first member, or `default` if there is none. A generator runs no further.

    Example: first(n for n in 90..10^9 if is_prime(n))  #=> 97
    """
    return next(iterate(items), default)


def frozenset_(items: Value = (), /) -> Set:
    """frozenset(items=())

    The same as `set`: no set changes, and any can be a member of another.

    Example: frozenset([2, 1, 2])  #=> {1, 2}
    """
    return set_(items)


def next_(items: Value, default: Value = MISSING, /) -> Value:
    """next(generator, default=...)

    The first member of a generator, or `default` if there is none. Generators never advance, so
    this one must be made inside the call, and not out of a generator that has a name.

    Example: next(n for n in 90..10^9 if is_prime(n))  #=> 97
    Example: next(iter({3, 1, 2}))  #=> 1
    """
    if not isinstance(items, Stream):
        raise wrong_type("next", "a generator", items, "write next(iter(items)) or first(items)")
    if type(items) is not Unread:
        message = "`next` can only be called by its name, since generators never advance"
        raise Malformed("named-generator", message, "write `first` in its place")
    found = next(iterate(items), default)
    if found is MISSING:
        raise Malformed("empty", "`next` was given no members", "give it a default")
    return found


def distinct(items: Value) -> bool:
    """distinct(items)

    Whether no two members are equal.

    Example: distinct(x + y for x, y in combinations([1, 2, 3, 4], 2))  #=> False
    """
    if is_set(items) or isinstance(items, range):
        return True
    seen: set[Value] = set()
    for block in blocks(items, "looking for a repeat"):
        expected = len(seen) + len(block)
        seen.update(_keys(block, len(seen), "looking for a repeat"))
        if len(seen) < expected:
            return False
    refuse_twins(seen)
    return True


def counts(items: Value) -> Dict:
    """counts(items)

    How often each member occurs, in order of first occurrence.

    Example: counts("abca")  #=> {"a": 2, "b": 1, "c": 1}
    """
    found: Counter[Value] = Counter()
    for block in blocks(items, "counting members"):
        found.update(_keys(block, len(found), "counting members"))
    return make_dict(found.items())


def _keys(block: list[Value], known: int, what: str) -> Sequence[Value]:
    """The members as keys, charged for their way into a table that has so many."""
    charge(500 + 80 * len(block), what)
    reserve((known + len(block)) * (BYTES_PER_MEMBER + footprint(block[-1])), what)
    keys = keyed(block, what)
    charge_collisions(keys, known, what)
    if known:  # collisions that the sample misses are not charged
        current().watch_clock(what)
    return keys
