"""The bookkeeping of a greedy scan: each point that is chosen rules out some later candidates."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.algebra.modular import from_digits
from certlang.families.kernels.pairs import places_in
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import power_steps
from certlang.values.types import Array

WHAT = "choosing points greedily"
_LARGEST_TABLE = 1 << 24


def word_keys(rows: Array, q: int) -> Array:
    """Each word as a numeral in base q."""
    charge(power_steps(rows.shape[1] * q.bit_length()) * (1 + rows.shape[1] // 2), WHAT)
    return from_digits(rows, q)


class Blocked:
    """Which candidates are ruled out. They go by keys, which are integers in 0..bound-1."""

    def __init__(self, keys: Array, bound: int) -> None:
        charge(300 * len(keys), WHAT)
        self.ordered = None
        if bound > min(_LARGEST_TABLE, 1000 * len(keys)):
            self.ordered, keys = np.unique(keys, return_inverse=True)
            bound = len(self.ordered)
        reserve(bound + 50 * len(keys), WHAT)
        self.places: list[int] = keys.tolist()
        self.flags = np.zeros(bound, bool)

    def __contains__(self, index: int) -> bool:
        return self.flags[self.places[index]]

    def block(self, keys: Array) -> None:
        if self.ordered is None:
            charge(1000 + 3 * len(keys), WHAT)
            self.flags[keys] = True
        else:
            charge(5000 + len(keys) * (1000 if keys.dtype == object else 60), WHAT)
            places, there = places_in(self.ordered, keys)
            self.flags[places[there]] = True

    def remaining(self, given: int) -> Iterator[int]:
        """The first `given` candidates, and each later one that is free when its turn comes."""
        seen = set()
        for index, place in enumerate(self.places):
            if (index < given or not self.flags[place]) and place not in seen:
                seen.add(place)
                yield index
