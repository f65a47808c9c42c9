"""`numerals(X, base, offset)`: each point read as a numeral."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from certlang.algebra.modular import integer_matmul, widened
from certlang.expanders import base, layout
from certlang.expanders.base import Expander, Shape
from certlang.expanders.operands import as_integer, as_integers, operand, with_integer_shape
from certlang.expanders.sets.interval import Interval, is_among
from certlang.expanders.sets.product import Product
from certlang.expanders.sets.union import Union
from certlang.expanders.symmetric.arrangements import Arrangements
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.costs import divide_steps, multiply_steps
from certlang.runtime.errors import Malformed
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.text import counted
from certlang.values.types import Array, Value, in_own_order

_WHAT = "reading numerals"
Stage = tuple[list[int], int]


class Tally(NamedTuple):
    number: int
    total: int


class Numerals(Expander):
    """A digit may be negative or exceed its base, so two points may give one number."""

    kind = "a set of numerals"
    scalar = True
    exact_bounds = True

    def __init__(self, digits: Form, radix: int | tuple[int, ...], offset: int = 0) -> None:
        if base.non_integer(digits) is not None:
            raise Malformed("wrong-type", "the digits of a numeral must be integers")
        self.digits = digits = with_integer_shape(digits)
        self.base = radix
        self.offset = offset
        self.made_of([digits])
        outline = base.shape(digits)
        self._width = outline.width if outline else 0
        if outline and isinstance(radix, tuple) and len(radix) != outline.width:
            raise Malformed(
                "wrong-length",
                f"the numerals have {counted(outline.width, 'digit')}, "
                f"but the list has {counted(len(radix), 'base')}",
                "give one base, or one for each digit, most significant first",
            )

    def bases(self) -> Sequence[int]:
        """The base of each digit, most significant first."""
        layout.charge_rows(1, self._width, _WHAT)
        return self.base if isinstance(self.base, tuple) else (self.base,) * self._width

    @cached_property
    def _places(self) -> list[int]:
        """The value of each place, and before them that of the place past the first."""
        bits = sum(radix.bit_length() for radix in self.bases())
        charge(self._width * (100 + multiply_steps(bits, bits // max(self._width, 1))), _WHAT)
        hold(self._width * (40 + bits // 14), _WHAT)
        places = [1]
        for radix in reversed(self.bases()):
            places.append(places[-1] * radix)
        return places[::-1]

    def _values(self, digits: Array, start: int, offset: int = 0) -> Array:
        """The numbers that rows of digits spell, if they stand at the places from `start` on."""
        stop = start + digits.shape[1]
        unit = self._places[stop]
        charge(
            digits.shape[1] * divide_steps(self._places[start].bit_length(), unit.bit_length()),
            _WHAT,
        )
        places = [place // unit for place in self._places[start + 1 : stop + 1]]
        outline = base.filled_shape(self.digits)
        largest = max(-outline.low, outline.high, 1) * max(places, default=1) + abs(offset)
        values = integer_matmul(digits, widened(places, largest), 2 * largest)
        return layout.exact(widened(values, 2 * largest * (len(places) + 1)) + offset)

    def _listed_values(self, points: Points, start: int, offset: int = 0) -> Array:
        array = points.array
        array = layout.each_entry(int, array) if array.dtype == object else array
        return self._values(array, start, offset)

    @cached_property
    def stages(self) -> list[Stage]:
        """The values of each factor of the digits and its radix, least significant first.

        The numbers are offset + v0 + radix0 * (v1 + radix1 * (v2 + ...)).
        """
        stages, start = [], 0
        known: dict[tuple[Form, tuple[int, ...]], Stage] = {}
        bases = self.bases()
        for form in _factors(self.digits):
            stop = start + base.filled_shape(form).width
            key = (form, tuple(bases[start:stop]))
            if key not in known:
                values = self._listed_values(form.points(), start)
                charge(300 * len(values), _WHAT)
                hold(40 * len(values), _WHAT)
                radix = self._places[start] // self._places[stop]
                known[key] = sorted(set(values.tolist())), radix
            stages.append(known[key])
            start = stop
        return stages[::-1]

    @cached_property
    def is_injective(self) -> bool:
        """True if the digits of each place but the first differ by less than its base."""
        outline = base.shape(self.digits)
        if outline is None:
            return True
        if isinstance(self.base, int) and outline.high - outline.low < self.base:  # suffices
            return True
        pairs = zip(base.column_ranges(self.digits)[1:], self.bases()[1:], strict=True)
        return all(high - low < radix for (low, high), radix in pairs)

    def _extremes(self, form: Form, start: int, known: dict[tuple[Form, int], Value]) -> Value:
        """The least and the greatest value that a part of the digits adds, from a place on."""
        charge(1000 + self._places[start].bit_length() // 8, _WHAT)
        if (form, start) in known:
            return known[form, start]
        if isinstance(form, Union):
            terms = [term for term in form.terms if not base.is_empty(term)]
            lows, highs = zip(*(self._extremes(t, start, known) for t in terms), strict=True)
            low, high = min(lows), max(highs)
        elif isinstance(form, Product):
            low, high, at = 0, 0, start
            for factor in _factors(form):
                least, greatest = self._extremes(factor, at, known)
                low, high, at = low + least, high + greatest, at + base.filled_shape(factor).width
        else:
            points = _ends(form) if isinstance(form, Arrangements) else form.points()
            values, unit = self._listed_values(points, start), self._places[start + points.width]
            low, high = int(values.min()) * unit, int(values.max()) * unit
        known[form, start] = low, high
        return low, high

    def definition(self) -> Hashable | None:
        return base.signature(self.digits), self.base, self.offset

    def measure(self) -> Shape | None:
        if base.is_empty(self.digits):
            return None
        low, high = self._extremes(self.digits, 0, {})
        return Shape(1, low + self.offset, high + self.offset)

    def possible_fields(self) -> frozenset[None]:
        return frozenset([None])

    def is_empty(self) -> bool:
        return base.is_empty(self.digits)

    def column_ranges(self) -> list[tuple[Value, Value]]:
        outline = base.filled_shape(self)
        return [(outline.low, outline.high)]

    def some_member(self) -> tuple[Value, ...]:
        return (base.filled_shape(self).low,)

    def estimate(self) -> int:
        return self.digits.bound()

    def count(self) -> int:
        if self.is_injective:  # suffices
            return self.digits.size()
        return self.tally(base.filled_shape(self).high).number

    def tally(self, limit: int) -> Tally:
        """How many of the numbers are at most `limit`, and their sum.

        Reads the numbers from their last digit. A state is the set of carries with which the
        digits so far can be spelled, and whether those digits are at most the limit's.
        """
        if self.is_empty():
            return Tally(0, 0)
        limit -= self.offset
        states = {(frozenset([0]), True): (1, 0)}
        place = 1
        for values, radix in self.stages:
            limit, digit_of_limit = divmod(limit, radix)
            after: dict[tuple[frozenset[int], bool], tuple[int, int]] = {}
            each = 600 + 3 * multiply_steps(place.bit_length(), place.bit_length())
            for (carries, within), (number, total) in states.items():
                for digit, onward in _steps(carries, values, radix).items():
                    charge(each, _WHAT)
                    key = frozenset(onward), digit < digit_of_limit + within
                    before = after.get(key, (0, 0))
                    after[key] = before[0] + number, before[1] + total + number * digit * place
                reserve(500 * len(after), _WHAT)
            states, place = after, place * radix
        count = grand = 0
        for (carries, within), (number, total) in states.items():
            for top in carries:
                if top < limit + within:
                    count += number
                    grand += total + number * (top * place + self.offset)
        return Tally(count, grand)

    def overlap(self, other: Form) -> int | None:
        if not isinstance(other, Interval) or other.numbers.step != 1:  # hypothesis
            return None
        first, last = other.numbers[0], other.numbers[-1]
        return self.tally(last).number - self.tally(first - 1).number

    def _has(self, number: int) -> bool:
        rest, carries = number - self.offset, {0}
        for values, radix in self.stages:
            rest, digit = divmod(rest, radix)
            charge(300 + 80 * len(carries) * len(values) + rest.bit_length() // 8, _WHAT)
            carries = {
                (c + v) // radix for c in carries for v in values if (c + v) % radix == digit
            }
            if not carries:
                return False
        return rest in carries

    def holds(self, points: Points) -> Array:
        work = sum(len(values) for values, _ in self.stages) if self.bound() > base.SMALL else None
        if work is None or self.bound() < work * len(points.array):
            return super().holds(points)
        outline = base.filled_shape(self)
        numbers = range(outline.low, outline.high + 1)
        charge(1000 * len(points.array), "testing membership")
        found = [is_among(x, numbers) and self._has(int(x)) for x in points.array[:, 0].tolist()]
        return layout.recast(points, (None,)) & np.array(found, bool)

    def _numbers(self, digits: Points) -> Points:
        return Points(self._listed_values(digits, 0, self.offset)[:, None])

    def expand(self) -> Points:
        if self.is_empty():
            return layout.no_points()
        layout.charge_rows(4 * self.bound(), 1, "listing numerals", 2 * self._width)
        listed = layout.stack([self._numbers(piece) for piece in base.pieces(self.digits)])
        return layout.keep(layout.distinct(listed), "listing numerals")

    def pieces(self) -> Iterator[Points]:
        if not self.is_injective:
            return super().pieces()
        return map(self._numbers, base.pieces(self.digits))


def _ends(digits: Arrangements) -> Points:
    """Each pattern rising and falling, which spell its least and its greatest number."""
    rising = digits.patterns
    return Points(np.concatenate([rising.array, rising.array[:, ::-1]]), rising.fields)


def _steps(carries: frozenset[int], values: list[int], radix: int) -> dict[int, set[int]]:
    """The carries onward, for each digit that can be written."""
    charge(len(carries) * len(values) * (300 + radix.bit_length()), _WHAT)
    reserve(300 * len(carries) * len(values), _WHAT)
    onward = defaultdict(set)
    for carry in carries:
        for value in values:
            rest, digit = divmod(carry + value, radix)
            onward[digit].add(rest)
    return onward


def _factors(form: Form) -> Iterator[Form]:
    """The factors of a product one by one, without those of width 0."""
    waiting = [(form, 1)]
    while waiting:
        form, power = waiting.pop()
        charge(1000, _WHAT)
        if not base.filled_shape(form).width:
            continue
        if power > 1:
            waiting.append((form, power - 1))
        if isinstance(form, Product):
            waiting += reversed(form.factors)
        else:
            yield form


def numerals(digits: Value, radix: Value, offset: Value = 0) -> Numerals:
    if isinstance(radix, int):
        radix = as_integer(radix, "the base of numerals", 2)
    else:
        what = "the bases of numerals"
        radix = tuple(as_integers(in_own_order(radix, what), what, 1))
    return Numerals(operand(digits), radix, as_integer(offset, "the offset of numerals"))
