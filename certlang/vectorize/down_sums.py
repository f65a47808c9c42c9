"""`sum`, `prod` and `accumulate` of a whole long collection. See `down_rows` for the rules."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import chain

import numpy as np

from certlang.algebra import reals as exact_reals
from certlang.algebra.deferred import deferred
from certlang.algebra.elements import Element
from certlang.interpreter.operators import add, multiply
from certlang.interpreter.wide import Replay
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Undecided
from certlang.values.packed import (
    PackedMembers,
    PackedRationals,
    PackedRows,
    over_one_denominator,
)
from certlang.values.types import Irrational, List, Value, Vec
from certlang.vectorize import estimates, exact, reals
from certlang.vectorize.columns import filled, in_field, lifted, operate
from certlang.vectorize.loops import Batch, values_of
from certlang.vectorize.reading import Definition, members_in_turn, parts_in, stream_of
from certlang.vectorize.reals import Reals
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    Big,
    Bundle,
    Column,
    Selection,
    row_values,
)

_LEAST_DEFERRED = 64  # terms of a sum of irrational numbers


def _is_number(value: Value) -> bool:
    return isinstance(value, (int, Fraction, Irrational)) or type(value) is Element


def total(plain: Definition, items: Value, /, start: Value = 0) -> Value:
    """`sum`. A batch is added up first only where the order of adding cannot matter."""
    irrational: list[Reals] = []
    for part in parts_in(items, whole=True):
        values = None
        if isinstance(part, Batch) and (_is_number(start) or type(start) is Vec):
            charge(3 * CALL_STEPS + part.rows, WHAT)
            if type(part.value) is Reals and not part.value.is_rational and _is_real(start):
                hold(64 * part.rows, WHAT)
                irrational.append(part.value)
                continue
            values = _total_if_it_fits(part)
        start = add(start, _irrational_total(irrational)) if irrational else start
        irrational = []
        start = plain(values or stream_of(values_of([part])), start)
    return add(start, _irrational_total(irrational)) if irrational else start


def _total_if_it_fits(batch: Batch) -> list[Value] | None:
    """The exact values of all rows at once may take more memory than there is."""
    try:
        return [_total(*batch)]
    except Undecided as stop:
        if stop.code != "memory":
            raise
    except Replay:
        pass
    return None


def _is_real(value: Value) -> bool:
    return isinstance(value, (int, Fraction, Irrational))


def _irrational_total(parts: Sequence[Reals]) -> Value:
    """Roots of long fractions are slow to make, so their sum is known by its bounds at first."""
    formulas = [part.formula for part in parts]

    def exactly() -> Value:
        terms = (formula.at(None, {}).values() for formula in formulas)
        return exact_reals.total(chain.from_iterable(terms))

    if sum(part.rows for part in parts) < _LEAST_DEFERRED:
        return exactly()
    samples = (parts[0].exactly(np.array([row])).values()[0] for row in (0, parts[0].rows - 1))
    if not any(isinstance(sample, Irrational) for sample in samples):
        return exactly()
    total = reduce(estimates.add, (estimates.total(reals.sharpened(part)) for part in parts))
    low, high = estimates.bounds(total)
    return deferred(float(low[0]), float(high[0]), exactly)


def _total(value: Value, rows: int) -> Value:
    if isinstance(value, Bundle) and value.cls is Vec:
        return Vec(_total(item, rows) for item in value.items)
    if type(value) is Reals:
        return exact.by_runs("+", value.exactly(), np.zeros(1, np.intp)).values()[0]
    if type(value) is Big:
        charge(60 * rows, WHAT)
        return value.data.sum()
    if reals.is_real(value) or not (column := lifted(value)).rows:
        return multiply(value, rows)
    if column.sort is bool:
        return int(np.count_nonzero(column.data))
    if in_field(column):
        return reduce(add, _by_halves("+", column))
    if max(-column.low, column.high) * rows < 1 << 63:
        return int(column.data.sum(dtype=np.int64))
    return _total(reals.real(column), rows)


def product(plain: Definition, items: Value, /, *, start: Value = 1) -> Value:
    """`prod`. A list times -1 times -1 is not the list times 1, so only numbers are regrouped."""
    for part in parts_in(items, whole=True):
        values = None
        if isinstance(part, Batch) and _is_number(start):
            with suppress(Replay):
                values = _by_halves("*", filled(*part))
        start = plain(values or stream_of(values_of([part])), start=start)
    return start


def _by_halves(symbol: str, column: Column) -> list[Value]:
    """Combine the two halves for as long as the results fit, and give the values that are left."""
    left: list[Value] = []
    with suppress(Replay):
        while column.rows > 8:
            half, rows = column.rows // 2, column.rows
            one, other, rest = (
                column.take(Selection.between(*ends))
                for ends in ((0, half), (half, 2 * half), (2 * half, rows))
            )
            column = operate(symbol, one, other)
            left += row_values(rest, rest.rows)
    return left + row_values(column, column.rows)


def running_sums(plain: Definition, items: Value, /) -> Value:
    """`accumulate` of a list of rationals."""
    if not isinstance(items, (PackedMembers, List)) or getattr(items, "is_set", False):
        raise Replay
    if not len(items) or (found := over_one_denominator(items, 512)) is None:
        raise Replay
    sums = exact.running_sums(exact.of_quotients(*found))
    packed = PackedRationals(Fraction, sums.entries[:, None], sums.denominator)
    is_whole = sums.denominator == 1 and sums.bits <= 62
    return members_in_turn(PackedRows(int, packed.stored) if is_whole else packed)
