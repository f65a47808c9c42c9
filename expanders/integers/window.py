"""`numerals(...) & a..b`: numerals cut to a range, and counted without listing them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from certlang.expanders import base
from certlang.expanders.base import Shape
from certlang.expanders.integers.numerals import Numerals, Tally
from certlang.expanders.sets.intersection import Intersection
from certlang.expanders.sets.interval import Interval
from certlang.values.form import Form
from certlang.values.types import Value


class Window(Intersection):
    exact_bounds = scalar = True

    def __init__(self, numerals: Numerals, low: int, high: int) -> None:
        super().__init__([numerals, Interval(range(low, high + 1))])
        self.numerals = numerals
        self.low = low
        self.high = high

    @cached_property
    def _before(self) -> Tally:
        return self.numerals.tally(self.low - 1)

    def tally(self, limit: int) -> Tally:
        """How many of the numbers are at most `limit`, and their sum."""
        upto = self.numerals.tally(max(min(limit, self.high), self.low - 1))
        return Tally(upto.number - self._before.number, upto.total - self._before.total)

    def count(self) -> int:
        return super().count() if self.bound() <= base.SMALL else self.tally(self.high).number

    def measure(self) -> Shape | None:
        if self.bound() <= base.SMALL or self.is_empty():
            return super().measure()
        outline = base.filled_shape(self.numerals)
        low, high = max(self.low, outline.low), min(self.high, outline.high)
        least = _first(low, high, lambda x: self.tally(x).number > 0)
        greatest = _first(low, high, lambda x: self.tally(x).number == self.size())
        return Shape(1, least, greatest)

    def some_member(self) -> tuple[Value, ...]:
        return (base.filled_shape(self).low,)

    def column_ranges(self) -> list[tuple[Value, Value]]:
        outline = base.filled_shape(self)
        return [(outline.low, outline.high)]

    def over_prime(self, prime: int, rewrite: base.Rewrite) -> Form:
        return self


def _first(low: int, high: int, test: Callable[[int], bool]) -> int:
    """The least number that passes a test which all greater ones pass too. `high` passes."""
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if test(middle) else (middle + 1, high)
    return low


def window(form: Value, numbers: range) -> Form | None:
    """The members of a form that lie in a range; None unless it is numerals and the step is 1."""
    low, high = numbers.start, numbers.stop - 1
    if numbers.step == 1 and isinstance(form, Window):
        form, low, high = form.numerals, max(low, form.low), min(high, form.high)
    if numbers.step != 1 or not isinstance(form, Numerals):
        return None
    outline = base.shape(form)
    inside = outline is None or (low <= outline.low and outline.high <= high)
    return form if inside else Window(form, low, high)
