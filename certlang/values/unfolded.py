"""The size of a value with its shared parts unfolded, which is what hashing or comparing costs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from typing import Any

from certlang.runtime.budget import charge
from certlang.runtime.errors import Undecided

MAX_NESTING = 1000  # CPython hashes nested tuples by recursion, and never checks its stack
_ENTRY = 40  # to measure an entry, and then to hash or compare it
_OBJECT = 300  # the same, if it has methods written in Python
_SHARED = 1500  # to measure a container one at a time
_INTEGERS = frozenset({int})
_CONTAINERS = (tuple, list, frozenset, set, dict)


def charge_walk(value: Any, what: str) -> int:
    """Charge for visiting every part of a value once, and return the steps."""
    return survey((value,), what)[0]


def survey(values: Collection[Any], what: str) -> tuple[int, frozenset[type]]:
    """Charge for a walk through all the values. Returns the steps, and the types of the leaves."""
    steps = _ENTRY * len(values)
    opened = _opener(*set(map(type, values)))
    steps += _ENTRY * sum(map(len, values)) if opened else 0
    charge(steps + 700, what)
    try:
        leaves = chain.from_iterable(map(opened, values)) if opened else values
        digits = sum(map(int.bit_length, leaves)) // 16
    except TypeError:
        return _survey_levels(values, what)
    if digits > 8:
        charge(digits, what)
    return steps + digits, _INTEGERS


@lru_cache(256)
def _opener(*kinds: type) -> Callable[[Any], Iterable[Any]] | None:
    """What gives the members of values of these types, if they are all containers of one sort."""
    if all(issubclass(kind, (tuple, list)) for kind in kinds):
        return iter
    return frozenset.__iter__ if all(issubclass(kind, frozenset) for kind in kinds) else None


def _survey_levels(values: Collection[Any], what: str) -> tuple[int, frozenset[type]]:
    """Go down a level at a time. A part that is shared is looked at once, and counted each time."""
    total, kinds = 0, set(_INTEGERS)
    level = {0: (values, 1)}
    for _ in range(MAX_NESTING + 2):
        below: dict[int, tuple[Any, int]] = {}
        for container, times in level.values():
            parts = _parts(container)
            steps = _ENTRY * len(parts)
            try:
                steps += sum(map(int.bit_length, parts)) // 16
            except TypeError:
                charge(3 * _ENTRY * len(parts), what)
                for part in parts:
                    if isinstance(part, _CONTAINERS):
                        seen = below.get(id(part))
                        below[id(part)] = part, times + (seen[1] if seen else 0)
                    else:
                        kinds.add(type(part))
                        steps += _leaf_steps(part)
            charge(_SHARED + steps * times, what)
            total += steps * times
        if not below:
            return total, frozenset(kinds)
        level = below
    raise Undecided(
        "depth",
        f"a value is nested more than {MAX_NESTING} deep",
        "keep the items in one flat list or tuple",
    )


def _parts(container: Any) -> Collection[Any]:
    if isinstance(container, frozenset):
        return list(frozenset.__iter__(container))  # without sorting it
    return [*container, *container.values()] if isinstance(container, dict) else container


def _leaf_steps(leaf: Any) -> int:
    if isinstance(leaf, int):
        return leaf.bit_length() // 16
    if isinstance(leaf, str):
        return len(leaf)
    if isinstance(leaf, Fraction):
        limbs = (leaf.numerator.bit_length() + leaf.denominator.bit_length()) // 30
        return 3 * _OBJECT + limbs * (10 + limbs // 16)
    if isinstance(leaf, range):
        return _OBJECT + (leaf.start.bit_length() + leaf.stop.bit_length()) // 8
    return _OBJECT
