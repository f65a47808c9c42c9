"""A search that misses a field element only because the other side writes it as -1, p or 1/2.

Under `==` such a number is the element, but it has another hash, so it cannot be the same member.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import chain

from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.text import show
from certlang.values.types import Value, is_element, range_size

_WHAT = "testing membership"
_PLAIN = frozenset({int, str})


def equal_but_no_member(one: Value, other: Value) -> Malformed:
    return Malformed(
        "two-readings",
        f"{show(one)} may mean {show(other)}, but as members only 0..p-1 stand for elements",
        "write the number as an element, such as F(-1), or the element as a number, with int(x)",
    )


def primes_in(items: Iterable[Value]) -> frozenset[int]:
    """The characteristics of the elements among these, and in their tuples and lists.

    It walks no further than hashing them did, which has been paid for.
    """
    primes: set[int] = set()
    while not (classes := set(map(type, items))) <= _PLAIN:
        if not all(issubclass(each, (tuple, list)) for each in classes):
            primes |= {item.field.characteristic for item in items if is_element(item)}
            items = [item for item in items if isinstance(item, (tuple, list))]
        items = list(chain.from_iterable(items))
    return frozenset(primes)


def reduced(value: Value, prime: int) -> Value:
    """With each number as its residue. An element outside the prime field stays as it is."""
    charge(400, _WHAT)
    if isinstance(value, (tuple, list)):
        return tuple(reduced(part, prime) for part in value)
    if isinstance(value, (int, Fraction)) and value.denominator % prime:
        return value.numerator * pow(value.denominator, -1, prime) % prime
    return value.number if is_element(value) and value.number < prime else value


def congruent_members(members: Value, value: Value) -> Iterator[Value]:
    """The members of a set, or the keys of a dict, that could equal the value in some field."""
    known = getattr(members, "__dict__", {})
    if "primes" not in known:
        known["primes"] = primes_in(_unsorted(members))
    for prime in known["primes"] | primes_in((value,)):
        if (name := f"modulo {prime}") not in known:
            hold(300 * len(members), _WHAT)
            table: dict[Value, list[Value]] = {}
            for member in _unsorted(members):
                table.setdefault(reduced(member, prime), []).append(member)
            known[name] = table
        yield from known[name].get(reduced(value, prime), ())


def _unsorted(members: Value) -> list[Value]:
    return list(frozenset.__iter__(members) if isinstance(members, frozenset) else members)


def refuse_numbers_for_elements(left: frozenset[Value], right: frozenset[Value], p: int) -> None:
    """Refuse two sets if what only one has could be what only the other has, as 4 or as F(4)."""
    for read in (partial(reduced, prime=p), _numbered):
        others: dict[Value, list[Value]] = {}
        for other in frozenset.difference(right, left):
            others.setdefault(read(other), []).append(other)
        for member in frozenset.difference(left, right) if others else ():
            for other in others.get(read(member), ()):
                if _differ_at_elements(member, other):
                    raise equal_but_no_member(member, other)


def _numbered(value: Value) -> Value:
    charge(400, _WHAT)
    if isinstance(value, (tuple, list)):
        return tuple(map(_numbered, value))
    return value.number if is_element(value) else value


def _differ_at_elements(one: Value, other: Value) -> bool:
    """Whether two values of one shape differ only where an element stands opposite a number."""
    charge(400, _WHAT)
    if isinstance(one, (tuple, list)):
        return all(map(_differ_at_elements, one, other))
    return is_element(one) != is_element(other) or one == other


def refuse_congruent_term(numbers: range, element: Value) -> None:
    """Refuse a range that lacks the element, if it has a number that equals it."""
    prime = element.field.characteristic
    if element.number < prime:
        gap = element.number - numbers.start
        place = gap * pow(numbers.step, -1, prime) % prime if numbers.step % prime else 0
        if place < range_size(numbers) and element.equals(numbers[place]):
            raise equal_but_no_member(element, numbers[place])
