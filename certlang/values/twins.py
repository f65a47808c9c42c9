"""A vector and the list of its entries are equal, but Python's sets and dicts would keep both."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.types import List, Value, Vec

_WHAT = "comparing members"
_FLAT = frozenset({int, str})
_NESTS = (tuple, list, frozenset, dict)


def refuse_twins(members: Collection[Value]) -> None:
    """Refuse the members of a set, or the keys of a dict, if a vector and a list are one."""
    if set(map(type, members)) <= _FLAT or len(set(map(hash, members))) == len(members):
        return  # twins have one hash
    level, classes = list(members), set()
    while level:
        charge(500 + 80 * len(level), _WHAT)
        classes |= set(map(type, level))
        level = [part for item in level if isinstance(item, _NESTS) for part in _parts(item)]
    if not {Vec, List} <= classes:
        return
    seen: dict[Value, set[type]] = {}
    for member in members:
        own: set[type] = set()
        others = seen.setdefault(_as_tuples(member, own), set())
        if (Vec in own and List in others) or (List in own and Vec in others):
            message = "a vector and a list with the same entries are both among the members"
            raise Malformed("wrong-type", message, "write all of them one way, with vec or matrix")
        others |= own


def _parts(nest: Value) -> Iterable[Value]:
    if isinstance(nest, frozenset):
        return frozenset.__iter__(nest)  # without sorting it
    return nest.items() if isinstance(nest, dict) else nest


def _as_tuples(value: Value, classes: set[type]) -> Value:
    """With each sequence in it as a tuple. The classes that it is made of are noted."""
    charge(300, _WHAT)
    if not isinstance(value, _NESTS):
        return value
    classes.add(type(value))
    parts = (_as_tuples(part, classes) for part in _parts(value))
    return tuple(parts) if isinstance(value, (tuple, list)) else frozenset(parts)
