"""Lines up the factors of several products of one width."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from certlang.expanders import base
from certlang.expanders.sets.counting.runs import trimmed
from certlang.expanders.sets.product import Product, Run
from certlang.runtime.budget import charge
from certlang.values.form import Form

_WHAT = "lining up products"
_MOST_WIDENINGS = 64  # powers that are out of step may never meet
_Rest: TypeAlias = deque[tuple[Form, int]]


class Column(NamedTuple):
    """A factor of each product, all at the same coordinates, `repeat` times in a row."""

    forms: tuple[Form, ...]
    repeat: int


def columns_of(runs: Sequence[Run], form_of: Callable[[Run], Form]) -> list[Column]:
    """Cut products of one width wherever all of them have a joint, however they were grouped.

    Columns are taken from both ends. What is left between them is one column.
    """
    rests = [deque(run) for run in runs]
    front, back = _take_aligned(rests, 0, form_of), _take_aligned(rests, -1, form_of)
    if rests[0]:
        front.append(Column(tuple(form_of(tuple(rest)) for rest in rests), 1))
    return front + back[::-1]


def _take_aligned(rests: list[_Rest], end: int, form_of: Callable[[Run], Form]) -> list[Column]:
    columns = []
    while rests[0]:
        charge(1000 + 1000 * len(rests), _WHAT)
        forms, powers = zip(*[rest[end] for rest in rests], strict=True)
        widths = {form: base.filled_shape(form).width for form in dict.fromkeys(forms)}
        if len(set(widths.values())) == 1:
            columns.append(Column(forms, min(powers)))
            for rest in rests:
                _drop(rest, end, columns[-1].repeat)
            continue
        if sum(_open(rest, end) for rest in rests):
            continue
        groups = _next_groups(rests, end, max(widths.values()))
        if groups is None:
            break
        repeat = min(
            power // g[0][1] if len(g) == 1 else 1 for g, power in zip(groups, powers, strict=True)
        )
        joined = {g: form_of(g[::-1] if end else g) for g in dict.fromkeys(groups)}
        columns.append(Column(tuple(map(joined.__getitem__, groups)), repeat))
        for rest, group in zip(rests, groups, strict=True):
            for _, copies in group:
                _drop(rest, end, copies * repeat)
    return columns


def _drop(rest: _Rest, end: int, copies: int) -> None:
    form, power = rest[end]
    if power > copies:
        rest[end] = form, power - copies
    else:
        del rest[end]


def _open(rest: _Rest, end: int) -> bool:
    """Put the factors of a product at this end in its place."""
    form, power = rest[end]
    if power > 1 or not isinstance(form, Product):
        return False
    del rest[end]
    if end:
        rest.extend(trimmed(form.factors))
    else:
        rest.extendleft(reversed(trimmed(form.factors)))
    return True


def _next_groups(rests: list[_Rest], end: int, width: int) -> list[Run] | None:
    """The factors of each product up to the first joint, at `width` or later, that all have."""
    for _ in range(_MOST_WIDENINGS):
        charge(1500 * len(rests), _WHAT)
        groups, reached = zip(*[_reaching(rest, end, width) for rest in rests], strict=True)
        if max(reached) == width:
            return list(groups)
        width = max(reached)
    return None


def _reaching(rest: _Rest, end: int, width: int) -> tuple[Run, int]:
    """The fewest factors from this end that are at least so wide, and their width."""
    group, reached = [], 0
    for form, power in reversed(rest) if end else rest:
        each = base.filled_shape(form).width
        copies = min(power, -((reached - width) // each))
        group.append((form, copies))
        reached += copies * each
        if reached >= width:
            break
    if len(group) > 1:
        charge(300 * len(group), _WHAT)
    return tuple(group), reached
