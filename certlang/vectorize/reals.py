"""Columns of exact real numbers: fractions, floats, square roots and the like.

Each is worked out at once in floats with a proved error, and keeps the formula that made it. What
the floats cannot decide is redone exactly from the formula, for the close rows alone.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from certlang.interpreter.wide import Replay, WideNumber
from certlang.runtime.budget import charge, reserve
from certlang.values.packed import LARGEST, PackedQuotients, PackedRationals, dyadic
from certlang.values.types import Array, Irrational, Value
from certlang.vectorize import estimates, exact
from certlang.vectorize.columns import in_field, numbers
from certlang.vectorize.estimates import Estimate
from certlang.vectorize.exact import Exact
from certlang.vectorize.formulas import Formula, Known
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    Big,
    Column,
    Selection,
    TooWide,
    column_of,
    flags,
)

_MOST_ENTRIES = 1 << 25  # rows times the terms of one sum
_LARGEST_EXPONENT = 64
_SHARP = 2e-12  # the relative radius of a sum from which its first 11 digits are known
_ROUNDINGS = {"floor": np.floor, "ceil": np.ceil, "round": np.rint, "int": np.trunc}


class Reals(WideNumber):
    """A real number for each row; with no rows, one for all. Any of them may be an integer.

    The estimate may be given as a function, so that a column that is never read costs nothing.
    """

    __slots__ = ("_estimate", "formula", "is_rational", "rows")

    def __init__(
        self, estimate: Estimate | Callable[[], Estimate], formula: Formula, is_rational: bool
    ) -> None:
        self._estimate, self.formula, self.rows = estimate, formula, formula.rows
        self.is_rational = is_rational  # known to be, in all rows

    @property
    def estimate(self) -> Estimate:
        if callable(self._estimate):
            charge(CALL_STEPS + 2 * self.rows, WHAT)
            self._estimate = self._estimate()
        return self._estimate

    def exactly(self, places: Array | None = None) -> Exact:
        return self.formula.at(places, {})

    def row_values(self) -> list[Value]:
        return self.exactly().values()

    def take(self, selection: Selection) -> Reals:
        pick, formula, rows = selection.pick, self.formula, selection.rows

        def estimate() -> Estimate:
            centre, radius = self.estimate
            return Estimate(pick(centre), radius if isinstance(radius, float) else pick(radius))

        def compute(places: Array | None, known: Known) -> Exact:
            charge(CALL_STEPS + rows, WHAT)
            sources = selection.sources(formula.rows)
            return formula.at(sources if places is None else sources.take(places), known)

        return Reals(estimate, Formula(rows, compute, (formula,)), self.is_rational)


def is_real(value: Value) -> bool:
    """Whether it is a number, or a column of them, that a column of integers cannot hold."""
    return type(value) is Reals or type(value) is Fraction or isinstance(value, Irrational)


def real(value: Value) -> Reals:
    """Any real number, or any column of them."""
    if type(value) is Reals:
        return value
    if isinstance(value, (int, Fraction, Irrational)):
        charge(CALL_STEPS, WHAT)
        return _small(value) if type(value) is int and -99 < value < 99 else _constant(value)
    if not isinstance(value, Column) or in_field(value):
        raise Replay
    if not value.rows:
        return real(value.low)
    column = value if type(value) is Big else numbers(value)
    bits = max(-column.low, column.high).bit_length()

    def estimate() -> Estimate:
        centre = column.data.astype(float)
        return Estimate(centre, 0.0 if bits <= 53 else np.abs(centre) * estimates.UNIT)

    return Reals(estimate, Formula.stored(column.rows, lambda: Exact(column.data, 1, bits)), True)


def _constant(value: Value) -> Reals:
    formula = Formula.stored(0, partial(exact.of_number, value))
    return Reals(estimates.of_number(value), formula, not isinstance(value, Irrational))


_small = cache(_constant)


def filled(value: Value, rows: int) -> Reals:
    """A column as it is, and a single number in every row."""
    if (single := real(value)).rows:
        return single
    centre, radius = single.estimate
    formula = Formula.stored(rows, lambda: single.exactly().take(np.zeros(rows, np.intp)))
    return Reals(Estimate(np.full(rows, centre), radius), formula, single.is_rational)


def of_floats(floats: Array) -> Reals:
    def compute(places: Array | None, _: Known) -> Exact:
        return exact.of_quotients(*dyadic(floats if places is None else floats.take(places)))

    rows = len(floats)
    formula = (
        Formula(rows, compute) if rows > 2000 else Formula.stored(rows, lambda: compute(None, {}))
    )
    return Reals(Estimate(floats, 0.0), formula, True)


def of_quotients(numerators: Array, denominator: int) -> Reals:
    rows = len(numerators)
    if numerators.dtype == object or denominator >= LARGEST:
        charge(rows * (150 + denominator.bit_length() // 4), WHAT)
    formula = Formula.stored(rows, partial(exact.of_quotients, numerators, denominator))
    return Reals(estimates.of_quotients(numerators, denominator), formula, True)


def of_own_quotients(numerators: Array, denominators: Array) -> Reals:
    def compute(places: Array | None, _: Known) -> Exact:
        packed = PackedQuotients(Fraction, numerators[:, None], denominators[:, None])
        return exact.of_values((packed if places is None else packed.part(places)).members())

    charge(
        len(numerators) * (3 if object not in (numerators.dtype, denominators.dtype) else 400), WHAT
    )
    estimate = estimates.of_quotients(numerators, denominators)
    return Reals(estimate, Formula(len(numerators), compute), True)


def of_packed(packed: PackedRationals, floats: Array) -> Reals:
    """A list whose members are slow to make, with the floats that its `estimates` gives."""

    def compute(places: Array | None, _: Known) -> Exact:
        part = packed if places is None else packed.part(places)
        return exact.of_quotients(*part.over_one_denominator())

    formula = Formula(len(floats), compute)
    formula.uses = 2  # so that it keeps what it has made
    return Reals(estimates.relative(floats, 2.0**-44), formula, True)


def of_values(values: Sequence[Value]) -> Reals:
    """A column of plain numbers."""
    charge(CALL_STEPS + 1000 * len(values), WHAT)
    reserve(100 * len(values), WHAT)
    centre, radius = np.array(list(map(estimates.of_number, values))).T.copy()
    formula = Formula.stored(len(values), partial(exact.of_values, values))
    return Reals(Estimate(centre, radius), formula, set(map(type, values)) <= {int, Fraction})


def joined(parts: Sequence[Reals]) -> Reals:
    """The rows of each in turn."""
    if len(parts) == 1:
        return parts[0]
    formulas, ends = [part.formula for part in parts], np.cumsum([part.rows for part in parts])
    rows = int(ends[-1])
    charge(CALL_STEPS * (2 + len(parts)) + 3 * rows, WHAT)
    reserve(32 * rows, WHAT)
    centre, radius = np.concatenate([part.estimate.centre for part in parts]), np.empty(rows)
    for part, end in zip(parts, ends.tolist(), strict=True):
        radius[end - part.rows : end] = part.estimate.radius

    def compute(places: Array | None, known: Known) -> Exact:
        if places is None:
            return exact.joined([formula.at(None, known) for formula in formulas])
        charge(5 * CALL_STEPS + 60 * len(places), WHAT)
        order = np.argsort(places, kind="stable")
        ordered, found, start = places.take(order), [], 0
        cuts = ordered.searchsorted(ends).tolist()
        for formula, end, cut in zip(formulas, ends.tolist(), cuts, strict=True):
            if cut > start:
                found.append(formula.at(ordered[start:cut] - (end - formula.rows), known))
            start = cut
        return exact.joined(found).take(np.argsort(order))

    is_rational = all(part.is_rational for part in parts)
    return Reals(Estimate(centre, radius), Formula(rows, compute, formulas), is_rational)


def _derived(
    estimate: Estimate, function: Callable[..., Exact], *operands: Reals, is_rational: bool = True
) -> Reals:
    formulas, rows = [operand.formula for operand in operands], len(estimate.centre)
    formula = Formula(
        rows, lambda places, known: function(*[f.at(places, known) for f in formulas]), formulas
    )
    return Reals(estimate, formula, is_rational and all(x.is_rational for x in operands))


def operate(symbol: str, left: Value, right: Value) -> Value:
    """An operator, `min` or `max`, on two real numbers of which at least one is a column."""
    if symbol == "^":
        return _power(real(left), right)
    a, b = real(left), real(right)
    if symbol in ("//", "%"):
        quotient = rounded("floor", operate("/", a, b))
        return quotient if symbol == "//" else operate("-", a, operate("*", b, quotient))
    if symbol not in estimates.OPERATORS or not (a.rows or b.rows):
        raise Replay
    if symbol == "/":
        _require("!=", b)
    charge(3 * CALL_STEPS + 4 * (a.rows or b.rows), WHAT)
    estimate = estimates.OPERATORS[symbol](a.estimate, b.estimate)
    if symbol != "+":
        return _derived(estimate, partial(exact.operate, symbol), a, b)
    # A long sum is one formula, and not a deep nest of them.
    terms, rows = (*(a.formula.terms or (a.formula,)), b.formula), a.rows or b.rows
    charge(20 * len(terms), WHAT)
    if len(terms) * rows > _MOST_ENTRIES:
        raise TooWide
    formula = Formula(
        rows, lambda at, known: exact.total(t.at(at, known) for t in terms), (a.formula, b.formula)
    )
    formula.terms, formula.depth = terms, max(term.depth for term in terms) + 1
    return Reals(estimate, formula, a.is_rational and b.is_rational)


def _require(symbol: str, a: Reals) -> None:
    """Single rows report it, if the number does not compare so with 0 in some row."""
    if a.rows:
        holds = estimates.are_positive(a.estimate) or compare(symbol, a, 0).data.all()
    else:
        holds = exact.compare(symbol, a.exactly(), exact.of_number(0)).all()
    if not holds:
        raise Replay


def _power(a: Reals, exponent: Value) -> Value:
    if type(exponent) not in (int, Fraction) or abs(exponent.numerator) > _LARGEST_EXPONENT:
        raise Replay
    if not exponent:
        return 1
    charge(4 * (CALL_STEPS + a.rows) * abs(exponent.numerator).bit_length(), WHAT)
    if exponent.denominator > 1 or exponent < 0:
        _require("!=" if exponent.denominator == 1 else ">" if exponent < 0 else ">=", a)
    if exponent.denominator > 2:
        charge(3000 * a.rows, WHAT)
        estimate = estimates.through_arb("__pow__", a.estimate, exponent)
    else:
        base = a.estimate if exponent.denominator == 1 else estimates.square_root(a.estimate)
        estimate = estimates.power(base, abs(exponent.numerator))
        estimate = estimate if exponent > 0 else estimates.divide(Estimate(1.0, 0.0), estimate)
    function = partial(exact.power, exponent=exponent)
    return _derived(estimate, function, a, is_rational=type(exponent) is int)


def apply(name: str, value: Value, /) -> Reals:
    """`abs`, `sqrt`, `exp`, `log`, `sin` or `cos`."""
    a = real(value)
    charge(3 * CALL_STEPS + a.rows * (6 if name in ("abs", "sqrt") else 3000), WHAT)
    if name in ("sqrt", "log"):
        _require(">=" if name == "sqrt" else ">", a)
    if name == "abs":
        estimate = estimates.absolute(a.estimate)
    elif name == "sqrt":
        estimate = estimates.square_root(a.estimate)
    else:
        estimate = estimates.through_arb(name, a.estimate)
    return _derived(estimate, partial(exact.apply, name), a, is_rational=name == "abs")


def compare(symbol: str, left: Value, right: Value) -> Column:
    a, b = real(left), real(right)
    charge(3 * CALL_STEPS + 3 * (a.rows or b.rows), WHAT)
    one, other = a.estimate, b.estimate
    result = exact.ORDERINGS[symbol](one.centre, other.centre)
    if (places := estimates.close_rows(one, other)) is not None:
        known: Known = {}
        sides = a.formula.at(places, known), b.formula.at(places, known)
        result[places] = exact.compare(symbol, *sides)
    return flags(result)


def rounded(name: str, a: Reals) -> Column:
    """`floor`, `ceil`, `round` or `int`. Each of them never falls as its argument grows."""
    charge(5 * CALL_STEPS + 8 * a.rows, WHAT)
    low, high = map(_ROUNDINGS[name], estimates.bounds(a.estimate))
    if not (low.min() > -(2.0**61) and high.max() < 2.0**61):
        raise Replay
    result, places = low.astype(np.int64), np.flatnonzero(low != high)
    if len(places):
        result[places] = exact.apply(name, a.exactly(places)).entries
    return column_of(result)


@estimates.quietly
def sharpened(a: Reals) -> Estimate:
    """For a sum. Where a few rows have nearly all the error, they are worked out exactly."""
    centre, radius = a.estimate
    charge(3 * CALL_STEPS + 3 * a.rows, WHAT)
    if isinstance(radius, float) or radius.sum() <= _SHARP * np.abs(centre).sum():
        return a.estimate
    centre, radius = centre.copy(), radius.copy()
    for count in (4, 16, 64):
        charge(10 * a.rows, WHAT)
        worst = np.argpartition(radius, -min(count, a.rows))[-count:]
        centre[worst], radius[worst] = of_values(a.exactly(worst).values()).estimate
        if radius.sum() <= _SHARP * np.abs(centre).sum():
            break
    return Estimate(centre, radius)


def ranks(a: Reals) -> Array | None:
    """The place of each row in rising order, if the floats show that all rows differ."""
    charge(5 * CALL_STEPS + 100 * a.rows, WHAT)
    order = np.argsort(a.estimate.centre)
    low, high = estimates.bounds(a.estimate)
    if not (high.take(order[:-1]) < low.take(order[1:])).all():
        return None
    found = np.empty_like(order)
    found[order] = np.arange(a.rows)
    return found


def extreme_places(name: str, a: Reals, is_last: bool) -> Array:
    """Rows, in order, among which are all that have the least or the greatest number.

    If nothing else is compared after this number, only the first of those is needed.
    """
    charge(3 * CALL_STEPS + 5 * a.rows, WHAT)
    low, high = estimates.bounds(a.estimate)
    is_beaten = low > high.min() if name == "min" else high < low.max()
    places: Any = np.flatnonzero(~is_beaten)
    if len(places) > 1 and a.is_rational and (close := a.exactly(places)).denominator:
        charge(100 * len(places), WHAT)
        places = places[close.entries == getattr(close.entries, name)()][: 1 if is_last else None]
    return places
