"""Lines up the factors of several products of one width."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from certlang.expanders import base
from certlang.expanders.sets.product import Run
from certlang.runtime.budget import charge
from certlang.values.form import Form


class Column(NamedTuple):
    """A factor of each product, all at the same coordinates, `repeat` times in a row."""

    forms: tuple[Form, ...]
    repeat: int


def columns_of(runs: Sequence[Run], form_of: Callable[[Run], Form]) -> list[Column]:
    """Factors that line up are taken from both ends. What is left between them is one column."""
    rests = [deque(run) for run in runs]
    front, back = _take_aligned(rests, 0), _take_aligned(rests, -1)
    if rests[0]:
        front.append(Column(tuple(form_of(tuple(rest)) for rest in rests), 1))
    return front + back[::-1]


def _take_aligned(rests: list[deque[tuple[Form, int]]], end: int) -> list[Column]:
    columns = []
    while rests[0]:
        charge(1000 + 700 * len(rests), "lining up products")
        forms, powers = zip(*[rest[end] for rest in rests], strict=True)
        if len({base.filled_shape(form).width for form in set(forms)}) > 1:
            break
        repeat = min(powers)
        columns.append(Column(forms, repeat))
        for rest, form, power in zip(rests, forms, powers, strict=True):
            if power > repeat:
                rest[end] = form, power - repeat
            else:
                del rest[end]
    return columns
