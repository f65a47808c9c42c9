"""The values of the language that Python lacks. None of them changes once it is made."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.costs import divide_steps
from certlang.runtime.errors import Malformed
from certlang.values.unfolded import survey

Value: TypeAlias = Any
Field: TypeAlias = Any  # values only carry fields; `algebra` computes in them
Array: TypeAlias = NDArray[Any]

STEPS_PER_MEMBER = 100
BYTES_PER_MEMBER = 64
SMALL_BYTES = 1024  # a smaller value is accounted for by the container that it ends up in


class Irrational:
    """An exact real number that is not rational. It has Python's operators."""

    __slots__ = ()


Exact: TypeAlias = int | Fraction | Irrational


def rational(value: Fraction) -> int | Fraction:
    """A whole quotient is an integer."""
    return value.numerator if value.denominator == 1 else value


class Vec(tuple[Value, ...]):
    """A vector. It equals the tuple of its entries; the language adds it entry by entry."""

    __slots__ = ()


class List(list[Value]):
    """A list that can be a member or a key."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))


class Dict(dict[Value, Value]):
    """A dictionary that can be a member or a key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class Set(frozenset[Value]):
    """A set that iterates in sorted order."""

    name: str | None = None  # the first name that the certificate bound it to
    spelling: Any = None  # how its members are written, once a set operator has asked
    primes: frozenset[int] | None = None  # of its field elements, once a search has missed
    _ordered: list[Value] | None = None

    @property
    def ordered(self) -> list[Value]:
        if self._ordered is None:
            self._ordered = _sorted(list(frozenset.__iter__(self)))
        return self._ordered

    def __iter__(self) -> Iterator[Value]:
        return iter(self.ordered)


class Collection:
    """A set or a list that is described and not listed: a field, a group or a form.

    There is no `__len__`, which overflows at 5^40. Iteration charges for what it yields.
    Neither this nor `Packed` is an ABC, since that makes `isinstance` several times slower.
    """

    is_set = True  # else it is a list, whose members have an order and may repeat

    @abstractmethod
    def size(self) -> int:
        """The number of members that iteration gives."""

    @abstractmethod
    def __iter__(self) -> Iterator[Value]: ...

    @abstractmethod
    def __contains__(self, value: Value) -> bool: ...


class Packed:
    """A list or a set that is still held as arrays, on its way from a comprehension to a kernel."""

    is_set: bool
    name: str | None = None

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def unpacked(self) -> List | Set:
        """The same value, made of Python objects."""

    @abstractmethod
    def flat(self) -> tuple[Array, tuple[Field | None, ...]]:
        """An int64 row for each member, flattened, and the field of each column if it has one."""


class Stream:
    """A generator, or what `map` or `zip` gives: a lazy list that can be read any number of times.

    `start` gives a fresh iterator. Iterating over the stream itself is not charged.
    A stream of tuples may have `count`, which gives their number without making them.
    """

    kind = "a generator"
    # The built-in that made it, with its arguments, from which the evaluator may make columns.
    recipe: tuple[str, Sequence[Value], dict[str, Value]] | None = None
    count: Callable[[], int] | None = None

    def __init__(self, start: Callable[[], Iterator[Value]]) -> None:
        self._start = start

    def __iter__(self) -> Iterator[Value]:
        return self._start()

    def listed(self) -> List:
        if self.count is not None:
            reserve(BYTES_PER_MEMBER * self.count(), "listing a generator")
        return collected(iter(self))

    def __repr__(self) -> str:
        return "<generator>"


def collected(items: Iterator[Value]) -> List:
    """All that an iterator yields, charged and held as it comes."""
    result = List()
    while True:
        before = len(result)
        result.extend(islice(items, 256))
        added = len(result) - before
        charge(STEPS_PER_MEMBER // 2 * (added + 4), "building a list")
        if added:
            hold(added * (8 + footprint(result[-1])), "building a list")
        if added < 256:
            return result


def footprint(value: Value, depth: int = 3) -> int:
    """A guess, from its ends, at the bytes that a small value takes.

    Large values are held where they are made, so the guess is capped.
    """
    if isinstance(value, int):
        return 0 if -6 < value < 257 else min(32 + value.bit_length() // 7, SMALL_BYTES)
    if isinstance(value, (tuple, list)) and value and depth:
        return min(56 + len(value) * (8 + footprint(value[-1], depth - 1)), SMALL_BYTES)
    if isinstance(value, (frozenset, dict)):
        return min(240 + 64 * len(value), SMALL_BYTES)
    return min(56 + len(value), SMALL_BYTES) if isinstance(value, str) else 2 * BYTES_PER_MEMBER


def _sorted(items: list[Value]) -> list[Value]:
    steps, leaves = survey(items, "sorting a set")
    rounds = len(items).bit_length()
    kinds = set(map(type, items))
    if leaves == {int} and (kinds <= {int, bool} or _are_flat_tuples(items, kinds)):
        charge(steps * rounds // 4, "sorting a set")
        return sorted(items)
    charge(steps * (8 + rounds), "sorting a set")
    reserve(3 * steps, "sorting a set")
    return sorted(items, key=order_key)


def _are_flat_tuples(items: list[Value], kinds: set[type]) -> bool:
    return kinds <= {tuple, Vec} and set(map(type, chain.from_iterable(items))) <= {int, bool}


def is_element(value: Value) -> bool:
    """Whether it is a field element, found without importing the fields."""
    return isinstance(getattr(value, "number", None), int)


def order_key(value: Value) -> tuple[Any, ...]:
    """Orders any values: numbers, strings, sequences, sets, and then the rest."""
    if isinstance(value, (int, Fraction, Irrational)):
        return 0, value
    if isinstance(value, str):
        return 1, value
    if isinstance(value, (tuple, list, range)):
        return 2, [order_key(item) for item in members(value)]
    if isinstance(value, Set):
        return 3, [order_key(item) for item in value]
    if is_element(value):
        return 0, value.number
    if isinstance(value, dict):
        return 4, sorted(map(order_key, value.items()))
    return 5, str(value)


def range_size(numbers: range) -> int:
    """`len`, for ranges past 2^63 too."""
    if (bits := max(numbers.start.bit_length(), numbers.stop.bit_length())) > 1000:
        charge(3 * divide_steps(bits, numbers.step.bit_length()), "measuring a range")
    return max(0, -((numbers.start - numbers.stop) // numbers.step))


def members(value: Value, wanted: str = "a list or a set") -> Sequence[Value]:
    """The members of any collection, in order, as Python values. `wanted` words the error."""
    if isinstance(value, Packed):
        value = value.unpacked()
    if isinstance(value, (list, tuple)):
        return value
    if isinstance(value, Set):
        return value.ordered
    if isinstance(value, Stream):
        return value.listed()
    if isinstance(value, (set, frozenset)):
        return Set(value).ordered
    if isinstance(value, np.ndarray) and value.ndim:
        _charge_listing(value.size)
        return plain_array(value).tolist()
    if isinstance(value, range):
        bits = max(value.start.bit_length(), value.stop.bit_length())
        _charge_listing(range_size(value) * (1 + bits // 400))
        return list(value)
    if isinstance(value, Collection):
        _charge_listing(value.size())
        return list(value)
    raise Malformed("wrong-type", f"expected {wanted}, but found {kind_of(value)}")


def plain_array(array: Array) -> Array:
    """A caller's array without its subclass: a matrix and a masked array compute differently."""
    if type(array) is np.ndarray:
        return array
    if np.ma.is_masked(array):
        hint = "leave them out, or give them values with `filled`"
        raise Malformed("masked", "the array has masked entries", hint)
    if is_extension_array(array):  # its numbers stand for elements, and not for 1 + ... + 1
        hint = "give such arrays alone, or inside plain lists and tuples"
        raise Malformed("wrong-type", "an array of galois lies where it cannot be read", hint)
    return np.asarray(array)


def is_extension_array(value: Value) -> bool:
    """Whether it is an array of galois over GF(p^k), for k > 1."""
    kind: Any = type(value)
    return isinstance(value, np.ndarray) and hasattr(kind, "irreducible_poly") and kind.degree > 1


def _charge_listing(count: int) -> None:
    charge(STEPS_PER_MEMBER * count, "listing a collection")
    hold(BYTES_PER_MEMBER * count, "listing a collection")


def is_set(value: Value) -> bool:
    """Whether the collection counts a repeated member once. A list counts it each time."""
    if isinstance(value, (Packed, Collection)):
        return value.is_set
    return isinstance(value, (set, frozenset))


def in_own_order(value: Value, what: str) -> Value:
    """Refuse a set where the meaning lies in the order and the repeats, which a set has lost."""
    if is_set(value):
        message = f"{what} must be a list, since a set has no order of its own"
        raise Malformed("wrong-type", message, "write [...] or sorted(S)")
    return value


_KINDS: tuple[tuple[Any, str], ...] = (
    (bool, "a boolean"),
    (int, "an integer"),
    (Fraction, "a fraction"),
    (float, "a float"),
    (Irrational, "an irrational number"),
    (str, "a string"),
    (type(None), "None"),
    (Vec, "a vector"),
    (tuple, "a tuple"),
    (list, "a list"),
    ((set, frozenset), "a set"),
    (dict, "a dict"),
    (range, "a range"),
    (np.ndarray, "an array"),
)


def kind_of(value: Value) -> str:
    """The type of a value in the user's words. Other classes name theirs in `kind`."""
    if isinstance(value, Packed):
        return "a set" if value.is_set else "a list"
    for types, kind in _KINDS:
        if isinstance(value, types):
            return kind
    if isinstance(own := getattr(value, "kind", None), str):
        return own
    return "a function" if callable(value) else f"a Python {type(value).__name__}"
