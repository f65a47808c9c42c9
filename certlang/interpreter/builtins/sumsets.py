"""Sums, differences and progressions in sets of integers."""

from __future__ import annotations

import numpy as np

from certlang.algebra.sumsets import count_sums, progression_count
from certlang.interpreter.builtins.arguments import integer, takes_packed
from certlang.runtime.budget import reserve
from certlang.values.containers import iterate, listed
from certlang.values.packed import LARGEST, PackedRows, unpacked
from certlang.values.types import Array, Value


def _integers(name: str, items: Value) -> Array:
    if isinstance(items, PackedRows) and items.layout is int:
        return items.array[:, 0]
    members = listed(unpacked(items))
    reserve(64 * len(members), "reading integers")
    found = [integer(name, x, role="integers") for x in iterate(members, 250)]
    is_small = not found or (min(found) > -LARGEST and max(found) < LARGEST)
    return np.array(found, np.int64 if is_small else object)


def _size(name: str, A: Value, B: Value, subtracts: bool) -> int:
    a = _integers(name, A)
    return count_sums(a, a if B is None or B is A else _integers(name, B), subtracts)


@takes_packed
def sumset_size(A: Value, B: Value = None) -> int:
    """sumset_size(A, B=A)

    The number of distinct sums a + b, for two collections of integers. The sums are never listed.

    Example: sumset_size({0, 1, 3})  #=> 6
    """
    return _size("sumset_size", A, B, subtracts=False)


@takes_packed
def difference_set_size(A: Value, B: Value = None) -> int:
    """difference_set_size(A, B=A)

    The number of distinct differences a - b, for two collections of integers.

    Example: difference_set_size({0, 1, 3})  #=> 7
    """
    return _size("difference_set_size", A, B, subtracts=True)


@takes_packed
def count_progressions(A: Value, length: Value) -> int:
    """count_progressions(A, length)

    The number of increasing arithmetic progressions of this length, at least 2, in a collection
    of integers.

    Example: count_progressions({1, 2, 3, 5}, 3)  #=> 2
    """
    terms = integer("count_progressions", length, 2, "a length")
    return progression_count(_integers("count_progressions", A), terms)
