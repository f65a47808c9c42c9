"""`greedy` with candidates that are sets, such as orbits, each of which is taken whole or not."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from certlang.runtime.budget import charge, hold
from certlang.values.arrays import row_keys
from certlang.values.containers import make_set
from certlang.values.types import Array, Set, Value, is_set, members

_WHAT = "choosing orbits greedily"


def has_groups(candidates: Sequence[Value]) -> bool:
    charge(100 * len(candidates), _WHAT)
    return not set(map(type, candidates)) <= {int, tuple, str} and any(map(is_set, candidates))


def greedy_groups(
    given: Sequence[Value],
    candidates: Sequence[Value],
    rows_of: Callable[[Sequence[Value]], Array],
    fits: Callable[[Array, Array], bool],
) -> Set:
    """`fits(new, rows)` says whether no fault among distinct rows has one of the last, `new`."""
    groups = [given, *(members(each) if is_set(each) else [each] for each in candidates)]
    listed = [member for group in groups for member in group]
    if not listed:
        return Set()
    rows = rows_of(listed)
    keys = row_keys(rows).tolist()
    hold(100 * len(keys), _WHAT)
    kept: dict[int, int] = {}  # the place in `listed` of each point, by its key
    refused: set[frozenset[int]] = set()
    start = 0
    for number, group in enumerate(groups):
        charge(1000 + 200 * len(group), _WHAT)
        places = range(start, start := start + len(group))
        new = {keys[place]: place for place in places if keys[place] not in kept}
        if not new or frozenset(new) in refused:
            continue
        charge(20_000 + (50 + 4 * rows.shape[1]) * len(kept), _WHAT)
        together = rows[np.array([*kept.values(), *new.values()])]
        if not number or fits(together[len(kept) :], together):
            kept |= new
        else:
            refused.add(frozenset(new))
    return make_set(listed[place] for place in kept.values())
