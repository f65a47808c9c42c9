"""The sum, least or greatest of a run of real numbers in each row."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import chain, islice

import numpy as np

from certlang.interpreter.functions import builtin
from certlang.interpreter.wide import Replay
from certlang.runtime.budget import charge, reserve
from certlang.values.types import Array, Value
from certlang.vectorize import estimates, exact, reals
from certlang.vectorize.branches import no_boolean
from certlang.vectorize.estimates import Estimate
from certlang.vectorize.exact import Exact
from certlang.vectorize.formulas import Formula, Known
from certlang.vectorize.gathering import Share
from certlang.vectorize.nested_loops import shares
from certlang.vectorize.reals import Reals
from certlang.vectorize.wide import CALL_STEPS, CHUNK, WHAT, Selection, row_values

_FEW_TERMS = 16  # which are kept in a formula; a longer loop is run again for the close rows


def folded(symbol: str, collection: Value, found: Iterator[Share]) -> Value:
    """`found` are all the shares of the collection, and `symbol` is "+", "min" or "max"."""
    rows, firsts = collection.rows, list(islice(found, _FEW_TERMS + 1))
    if len(firsts) <= _FEW_TERMS and all(share.owners is None for share in firsts):
        terms = (_terms(symbol, share, rows) for share in firsts)
        return reduce(lambda a, b: reals.operate(symbol, a, b), terms)
    centre = np.full(rows, {"+": 0.0, "min": np.inf, "max": -np.inf}[symbol])
    radius, is_met, is_rational = np.zeros(rows), np.zeros(rows, bool), True
    for share in chain(firsts, found):
        column = _terms(symbol, share, rows)
        charge(6 * CALL_STEPS + 8 * column.rows, WHAT)
        owners: Value = slice(None)
        part, is_rational = column.estimate, is_rational and column.is_rational
        if share.owners is not None:
            starts = run_starts(share.owners)
            longest = int(np.diff(starts, append=column.rows).max())
            part, owners = estimates.by_runs(symbol, part, starts, longest), share.owners[starts]
        before = Estimate(centre[owners], radius[owners])
        centre[owners], radius[owners] = estimates.OPERATORS[symbol](before, part)
        is_met[owners] = True
    if symbol != "+" and not is_met.all():
        raise Replay

    def compute(places: Array | None, _: Known) -> Exact:
        part = collection if places is None else collection.take(Selection.of(places))
        try:
            return _exactly(symbol, part)
        except Replay:  # fewer rows may take another way through the loop
            fold = builtin("sum" if symbol == "+" else symbol)
            return exact.of_values(list(map(fold, row_values(part, part.rows))))

    return Reals(Estimate(centre, radius), Formula(rows, compute), is_rational)


def _terms(symbol: str, share: Share, rows: int) -> Reals:
    value = share.value if symbol == "+" else no_boolean(share.value)
    return reals.filled(value, rows if share.owners is None else len(share.owners))


def run_starts(owners: Array) -> Array:
    """The places at which a new owner starts, in a sorted array."""
    return np.concatenate(([0], np.flatnonzero(owners[1:] != owners[:-1]) + 1))


def _exactly(symbol: str, collection: Value) -> Exact:
    rows = collection.rows
    everyone = np.arange(rows)
    whole = exact.of_number(0).take(np.zeros(rows, np.intp)) if symbol == "+" else None
    parts: list[tuple[Array, Exact]] = []
    for share in shares(collection, ordered=False):
        terms = _terms(symbol, share, rows).exactly()
        if share.owners is None:
            whole = terms if whole is None else exact.operate(symbol, whole, terms)
            continue
        starts = run_starts(share.owners)
        parts.append((share.owners[starts], exact.by_runs(symbol, terms, starts)))
        if len(parts) % 16 == 0 and sum(len(owners) for owners, _ in parts) > 4 * rows + CHUNK:
            parts = [_combined(symbol, parts)]
    if whole is not None and not parts:
        return whole
    return _combined(symbol, parts if whole is None else [*parts, (everyone, whole)])[1]


def _combined(symbol: str, parts: list[tuple[Array, Exact]]) -> tuple[Array, Exact]:
    owners = np.concatenate([owners for owners, _ in parts])
    charge(5 * CALL_STEPS + 30 * len(owners), WHAT)
    reserve(32 * len(owners), WHAT)
    order = np.argsort(owners, kind="stable")
    starts = run_starts(owners := owners.take(order))
    terms = exact.joined([terms for _, terms in parts]).take(order)
    return owners.take(starts), exact.by_runs(symbol, terms, starts)
