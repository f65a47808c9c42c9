"""Generators. Each makes its members only when they are wanted, and can be read many times."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from certlang.interpreter.builtins.arguments import (
    CALL_STEPS,
    charge_result,
    function_of,
    integer,
    takes_packed,
)
from certlang.interpreter.builtins.integers import comb, factorial
from certlang.interpreter.comprehensions import Generated
from certlang.interpreter.operators import add, multiply, power, truth
from certlang.runtime.budget import charge, reserve
from certlang.runtime.errors import Malformed
from certlang.values.containers import iterate, listed
from certlang.values.types import Packed, Stream, Value

_WHAT = "making tuples"
_NARROW = 8  # the steps that any member of a generator costs cover a tuple this long


def _sources(*collections: Value) -> tuple[Value, ...]:
    """Refuse what has no members now, where the message can point at the call."""
    charge(3000, "making a generator")
    for collection in collections:
        if not isinstance(collection, (Stream, Packed)):
            iterate(collection)
    return collections


def _pool(items: Value) -> Value:
    """The members of a collection as something that has a length, and is cheap to keep."""
    if isinstance(items, Generated):
        return items.collect("list")
    return items if isinstance(items, Packed) else listed(items)


def _noted(stream: Stream, name: str, collections: Sequence[Value], **numbers: int) -> Stream:
    """Note how the stream is made, so that the column engine and the rules need not run it."""
    stream.recipe = name, collections, numbers
    return stream


def _kept(items: Value, pool: Value) -> Value:
    """For a recipe: a generator is not run twice, and a range or a form keeps its structure."""
    return pool if isinstance(items, Stream) and items.recipe is None else items


def _tuples(
    start: Callable[[], Iterator[Value]], width: int, count: Callable[[], int] | None = None
) -> Stream:
    def charged() -> Iterator[Value]:
        charge(500 + 30 * width, _WHAT)
        reserve(40 * width, _WHAT)
        return start() if width <= _NARROW else map(paid_for, start())

    def paid_for(item: Value) -> Value:
        charge_result(100 + 5 * width, 8 * width, _WHAT)
        return item

    stream = Stream(charged)
    stream.count = count
    return stream


@takes_packed
def enumerate_(items: Value, start: Value = 0) -> Stream:
    """enumerate(items, start=0)

    Each member as a pair, after its number.

    Example: list(enumerate("ab", 1))  #=> [(1, "a"), (2, "b")]
    """
    _sources(items)
    first = integer("enumerate", start, role="the start")
    stream = Stream(lambda: enumerate(iterate(items, 50 + first.bit_length() // 8), first))
    return _noted(stream, "enumerate", [items], start=first)


def filter_(function: Value, items: Value) -> Stream:
    """filter(function, items)

    The members at which the function is true; with `None` for it, those that are true.

    Example: list(filter(is_prime, 1..10))  #=> [2, 3, 5, 7]
    """
    _sources(items)
    test = truth if function is None else function_of("filter", function, 1)
    return Stream(lambda: (item for item in iterate(items, CALL_STEPS) if truth(test(item))))


def map_(function: Value, items: Value, /, *more: Value) -> Stream:
    """map(function, items, ...)

    The function at each member. With more collections, it gets a member of each.

    Example: list(map(pow, 1..3, [3, 2, 1]))  #=> [1, 4, 3]
    """
    sources = _sources(items, *more)
    function_of("map", function, len(sources))
    return Stream(lambda: map(function, *[iterate(source, CALL_STEPS) for source in sources]))


@takes_packed
def zip_(*collections: Value, strict: Value = False) -> Stream:
    """zip(a, b, ..., strict=False)

    Tuples of the first members, the second members and so on, until one collection ends.
    With `strict`, all must end together.

    Example: list(zip("abc", 1..2))  #=> [("a", 1), ("b", 2)]
    """
    _sources(*collections)
    sizes = {len(c) if isinstance(c, (tuple, list, str, Packed)) else None for c in collections}
    if not truth(strict) or (len(sizes) == 1 and None not in sizes):
        stream = _tuples(lambda: zip(*map(iterate, collections), strict=False), len(collections))
        return _noted(stream, "zip", collections)

    def evenly() -> Iterator[Value]:
        end = object()
        for row in itertools.zip_longest(*map(iterate, collections), fillvalue=end):
            if any(entry is end for entry in row):
                raise Malformed("mixed-lengths", "the collections in `zip` differ in length")
            yield row

    return _tuples(evenly, len(collections))


def chain(*collections: Value) -> Stream:
    """chain(a, b, ...)

    The members of each collection in turn.

    Example: list(chain(1..2, [7]))  #=> [1, 2, 7]
    """
    _sources(*collections)
    return Stream(lambda: itertools.chain.from_iterable(map(iterate, collections)))


@takes_packed
def iter_(items: Value, /) -> Stream:
    """iter(items)

    The members as a generator, for `next`. Generators never advance, so elsewhere it is refused.

    Example: next(iter({3, 1, 2}))  #=> 1
    """
    message = "`iter` can only stand inside `next(...)`, since generators never advance"
    hint = "use the collection itself; for pieces of k, write x[i:i + k] for i in range(0, n, k)"
    raise Malformed("named-generator", message, hint)


def accumulate(items: Value, func: Value = None, *, initial: Value = None) -> Stream:
    """accumulate(items, func=None, initial=None)

    The running sums, or each state that `reduce` would go through with this function.

    Example: list(accumulate(1..4))  #=> [1, 3, 6, 10]
    Example: list(accumulate(1..3, lambda x, _: 2 * x, initial=1))  #=> [1, 2, 4, 8]
    """
    _sources(items)
    step = add if func is None else function_of("accumulate", func, 2)
    return Stream(lambda: itertools.accumulate(iterate(items, CALL_STEPS), step, initial=initial))


@takes_packed
def product(*collections: Value, repeat: Value = 1) -> Stream:
    """product(a, b, ..., repeat=1)

    Every tuple with a member of each collection. Unlike `a * b`, it does not flatten them.
    Where points are wanted, it is proved like that form, without a list.

    Example: list(product("ab", 0..1))  #=> [("a", 0), ("a", 1), ("b", 0), ("b", 1)]
    """
    times = integer("product", repeat, 0, "a repeat") if collections else 0
    pools = list(map(_pool, collections))

    def start() -> Iterator[Value]:
        _charge_pool(sum(map(len, pools)))
        return itertools.product(*map(listed, pools), repeat=times)

    def count() -> int:
        _charge_pool(10 * len(pools))
        return power(reduce(multiply, map(len, pools), 1), times)

    stream = _tuples(start, times * len(pools), count)
    return _noted(stream, "product", list(map(_kept, collections, pools)), repeat=times)


def _charge_pool(size: int) -> None:
    charge(15 * size, _WHAT)
    reserve(24 * size, _WHAT)


def _selections(choose: Callable[..., Iterator[Value]], items: Value, r: Value) -> Stream:
    pool = _pool(items)
    r = len(pool) if r is None and choose is itertools.permutations else r
    length = integer(choose.__name__, r, 0, "a length")
    if length > len(pool) and not (pool and choose is itertools.combinations_with_replacement):
        return Stream(lambda: iter(()))

    def start() -> Iterator[Value]:
        _charge_pool(len(pool))
        return choose(listed(pool), length)

    def count() -> int:
        if choose is itertools.permutations:
            return multiply(comb(len(pool), length), factorial(length))
        repeats = 0 if choose is itertools.combinations else max(length - 1, 0)
        return comb(len(pool) + repeats, length)

    return _noted(_tuples(start, length, count), choose.__name__, [_kept(items, pool)], r=length)


@takes_packed
def combinations(items: Value, r: Value) -> Stream:
    """combinations(items, r)

    Every tuple of r members from different places, in their order.

    Example: list(combinations(1..3, 2))  #=> [(1, 2), (1, 3), (2, 3)]
    """
    return _selections(itertools.combinations, items, r)


@takes_packed
def combinations_with_replacement(items: Value, r: Value) -> Stream:
    """combinations_with_replacement(items, r)

    Every tuple of r members in their order, where a member may be taken more than once.

    Example: list(combinations_with_replacement(0..1, 2))  #=> [(0, 0), (0, 1), (1, 1)]
    """
    return _selections(itertools.combinations_with_replacement, items, r)


@takes_packed
def permutations(items: Value, r: Value = None) -> Stream:
    """permutations(items, r=None)

    Every tuple of r members from different places, in every order; without r, of all members.

    Example: len(permutations(1..5, 2))  #=> 20
    """
    return _selections(itertools.permutations, items, r)
