"""Sets of at most 63 positions, as the bits of an int64."""

from __future__ import annotations

from math import comb

import numpy as np

from certlang.runtime.budget import charge, reserve
from certlang.values.types import Array

MOST_POSITIONS = 63


def subsets(size: int, count: int, what: str) -> Array:
    """All sets of `count` of the positions 0..size-1, in increasing order."""
    charge(2000 * size * (count + 1) + 10 * comb(size + 1, count), what)
    reserve(40 * comb(size, count), what)
    masks = np.zeros(1, np.int64)
    for taken in range(count):
        # The sets that lie below a position are the first ones in the list.
        tops = range(taken, size - count + taken + 1)
        masks = np.concatenate([masks[:0], *(masks[: comb(top, taken)] | 1 << top for top in tops)])
    return masks
