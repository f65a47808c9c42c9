"""A vector and the list of its entries are equal, but Python's sets and dicts would keep both."""

from __future__ import annotations

from collections.abc import Collection

from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.types import List, Value, Vec


def refuse_twins(members: Collection[Value]) -> None:
    """Refuse the members of a set, or the keys of a dict, if a vector and a list are one."""
    if not {Vec, List} <= set(map(type, members)):
        return
    vectors = {_as_tuples(member) for member in members if type(member) is Vec}
    if any(type(member) is List and _as_tuples(member) in vectors for member in members):
        message = "a vector and a list with the same entries are both among the members"
        raise Malformed("wrong-type", message, "write all of them one way, with vec or matrix")


def _as_tuples(value: Value) -> Value:
    charge(300, "comparing members")
    return tuple(map(_as_tuples, value)) if isinstance(value, (tuple, list)) else value
