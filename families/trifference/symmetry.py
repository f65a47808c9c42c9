"""Finding and verifying a quasi-cyclic or quasi-twisted symmetry of a linear code."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from certlang.algebra.fields import Field
from certlang.algebra.linear import Echelon, echelon
from certlang.values.types import Array

_MOST_FIXED = 2


class Rotation(NamedTuple):
    """Turns each run of `period` positions of `order` by one. Any that are left over stay."""

    period: int
    order: tuple[int, ...]

    @property
    def runs(self) -> int:
        return len(self.order) // self.period

    @property
    def masks(self) -> tuple[int, int, int]:
        """The period, the last position of each run and the fixed ones, as `rotated` takes them."""
        lasts = sum(1 << (run + 1) * self.period - 1 for run in range(self.runs))
        return self.period, lasts, (1 << len(self.order)) - (1 << self.runs * self.period)


def rotations(length: int) -> Iterator[Rotation]:
    """The usual layouts of such a code: its runs one after another, or interleaved."""
    for period in range(2, length + 1):
        runs, fixed = divmod(length, period)
        if fixed <= _MOST_FIXED:
            yield Rotation(period, tuple(range(length)))
            if runs > 1:
                interleaved = np.arange(runs * period).reshape(period, runs).T.ravel().tolist()
                yield Rotation(period, (*interleaved, *range(runs * period, length)))


def twist(rotation: Rotation, code: Echelon, field: Field) -> tuple[Array, Array] | None:
    """The source and a non-zero scalar of each position, if so the rotation keeps the code."""
    runs = np.reshape(rotation.order[: rotation.runs * rotation.period], (rotation.runs, -1))
    sources = np.arange(code.rows.shape[1])
    sources[np.roll(runs, -1, axis=1)] = runs
    turned = code.rows[:, sources]
    scalars = _guess_scalars(code.rows, echelon(turned, field).rows, field)
    return (sources, scalars) if code.contains(field.multiply(turned, scalars)).all() else None


def _guess_scalars(rows: Array, others: Array, field: Field) -> Array:
    """Non-zero scalars for the columns of `others` that make each row a multiple of its twin."""
    linked = (rows != 0) & (others != 0)
    ratios = field.multiply(np.where(linked, rows, 1), field.inverse(np.where(linked, others, 1)))
    scalars = np.zeros(rows.shape[1], np.int64)
    waiting = list(range(len(rows)))
    while waiting:
        row = next((i for i in waiting if scalars[linked[i]].any()), waiting[0])
        waiting.remove(row)
        known = np.flatnonzero(linked[row] & (scalars != 0))
        factor = field.over(int(scalars[known[0]]), int(ratios[row, known[0]])) if len(known) else 1
        scalars[linked[row]] = field.multiply(ratios[row, linked[row]], factor)
    return np.where(scalars == 0, 1, scalars)
