"""Several columns as one, whose entries are numerals: for sorting rows and looking them up."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from certlang.interpreter.wide import Replay
from certlang.runtime.budget import charge
from certlang.values.packed import LARGEST
from certlang.values.types import Array
from certlang.vectorize.bounds import Bounds
from certlang.vectorize.columns import numbers, operate
from certlang.vectorize.wide import CALL_STEPS, WHAT, Column, dtype_for


class Numbering:
    """A key below `count` for each row of numbers within the bounds. Keys sort as the rows do."""

    def __init__(self, bounds: Sequence[Bounds]) -> None:
        self.bounds = bounds
        self.bases = [high - low + 1 for low, high in bounds]
        if sum(map(int.bit_length, self.bases)) > 4096 or prod(self.bases) >= LARGEST:
            raise Replay
        self.count = prod(self.bases)

    @staticmethod
    def covering(*tables: Sequence[Column]) -> Numbering:
        """For the rows of all these, which have equally many columns."""
        places = list(zip(*tables, strict=True))
        if prod(max(c.high for c in same) - min(c.low for c in same) + 1 for same in places) >> 31:
            for column in (column for table in tables for column in table):
                column.tighten()
        return Numbering([(min(c.low for c in same), max(c.high for c in same)) for same in places])

    def keys(self, columns: Sequence[Column]) -> Column:
        key = None
        for column, (low, _), base in zip(columns, self.bounds, self.bases, strict=True):
            digit = operate("-", numbers(column), low) if low else numbers(column)
            key = digit if key is None else operate("+", operate("*", key, base), digit)
        assert key is not None
        return key

    def columns(self, keys: Column) -> list[Column]:
        digits = zip(mixed_digits(keys, self.bases), self.bounds, strict=True)
        return [operate("+", digit, low) if low else digit for digit, (low, _) in digits]


def mixed_digits(places: Column, bases: Sequence[int]) -> list[Column]:
    """The digits of numbers below the product of the bases, most significant first."""
    if len(bases) == 1:
        return [Column(places.data, places.rows, int, 0, bases[0] - 1)]
    digits, rest = [], places.data
    charge(len(bases) * (CALL_STEPS + 2 * places.rows), WHAT)
    rest = rest.astype(dtype_for(0, max(places.high, *bases)), copy=False)
    for base in reversed(bases[1:]):
        quotient = rest // base
        digits.append((rest - quotient * base, base))
        rest = quotient
    return [
        Column(data.astype(dtype_for(0, base), copy=False), places.rows, int, 0, base - 1)
        for data, base in [(rest, bases[0]), *reversed(digits)]
    ]


def sorted_rows(columns: Sequence[Column], distinct: bool) -> list[Column]:
    """The same rows as integers, in order; with `distinct`, each only once."""
    numbering, keys = sorted_keys(columns, distinct)
    return numbering.columns(Column(keys, len(keys), int, 0, numbering.count - 1))


def sorted_keys(columns: Sequence[Column], distinct: bool) -> tuple[Numbering, Array]:
    numbering = Numbering.covering(columns)
    charge(4 * CALL_STEPS + 15 * columns[0].rows, WHAT)
    keys = numbering.keys(columns).data
    if distinct and numbering.count < 4 * len(keys):
        is_found = np.zeros(numbering.count, bool)
        is_found[keys.astype(np.intp, copy=False)] = True
        return numbering, np.flatnonzero(is_found)
    # NumPy sorts 16-bit integers quickly only on the newest processors.
    keys = np.sort(keys.astype(dtype_for(-1 << 15, numbering.count), copy=False))
    if distinct and (is_repeat := keys[1:] == keys[:-1]).any():
        keys = keys.compress(np.concatenate(([True], ~is_repeat)))
    return numbering, keys
