"""The numbers of a verdict, as people compare and quote them. Every digit shown is proved."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest
from typing import TypeVar

from certlang.algebra.decimals import decimal_bounds, decimal_text, exact_text
from certlang.problems.figures import Figure
from certlang.runtime.budget import DEFAULT_SECONDS, Budget, is_counting
from certlang.runtime.errors import Undecided
from certlang.values.text import integer_text
from certlang.values.types import Irrational, Value

_LONGEST_INTEGER = 60
_LONGEST_FORMULA = 24
_MOST_SHARED_DIGITS = 1000
_RETRY_SECONDS = 1
_T = TypeVar("_T")


def _affordable(find: Callable[[Value, int], _T], number: Value, digits: int) -> _T:
    """Digits of a real may need work that its check put off. Past a budget, there are fewer."""
    if not isinstance(number, Irrational) or is_counting():  # a running check pays for itself
        return find(Fraction(number) if isinstance(number, float) else number, digits)
    seconds: float = DEFAULT_SECONDS
    while True:
        try:
            with Budget(seconds):
                return find(number, digits)
        except Undecided:
            if digits == 1:
                raise
            digits, seconds = 2 * digits // 3, _RETRY_SECONDS


def bounds(number: Value, digits: int) -> tuple[str, str]:
    return _affordable(decimal_bounds, number, digits)


def leading_digits(number: Value, digits: int) -> str:
    """`2.25` if that is all of it, and else as in `3.14159...` or `1.23456...e+199`."""
    text = _affordable(decimal_text, number, digits)
    return text if _is_decimal(number, text) else _continued(text)


def _is_decimal(number: Value, text: str) -> bool:
    return isinstance(number, (int, Fraction)) and number == Fraction(Decimal(text))


def _continued(text: str) -> str:
    mantissa, mark, exponent = text.partition("e")
    return f"{mantissa}...{mark}{exponent}"


def quoted(number: Value, digits: int) -> str:
    """An integer whole, unless it is very long. Any other by its digits, after a short formula."""
    if isinstance(number, float):  # the exam's own objective, for some families
        return repr(number)
    if isinstance(number, int):
        text = integer_text(number)
        count = len(text.lstrip("-"))
        if count <= max(digits, _LONGEST_INTEGER):
            return text
        return f"{leading_digits(number, digits)} ({count:,} digits)"
    is_long = isinstance(number, Fraction) and number.denominator >> 4 * _LONGEST_FORMULA
    exact, decimal = None if is_long else exact_text(number), leading_digits(number, digits)
    return f"{exact} = {decimal}" if exact and len(exact) <= _LONGEST_FORMULA else decimal


def figure_text(figure: Figure, digits: int) -> str:
    low, high = figure.bracket(digits)
    if low == high:
        return leading_digits(low, digits)
    last = Decimal(decimal_text(high, digits))
    if low < Fraction(last) < high:
        return f"about {last}"
    return _continued(decimal_text((low + high) / 2, digits))


def figure_bounds(figure: Figure, digits: int) -> tuple[str, str]:
    low, high = figure.bracket(digits)
    return decimal_bounds(low, digits)[0], decimal_bounds(high, digits)[1]


def parting_digit(one: Value, other: Value) -> int | None:
    """The first significant digit, counted from 1, in which two different numbers differ."""
    one, other = (Fraction(x) if isinstance(x, float) else x for x in (one, other))
    for count in (4, 8, 12, 20, 100, _MOST_SHARED_DIGITS):
        left, right = (Decimal(decimal_text(number, count)) for number in (one, other))
        if (left < 0, left.adjusted()) != (right < 0, right.adjusted()):
            return 1
        places = zip_longest(left.as_tuple().digits, right.as_tuple().digits, fillvalue=0)
        for place, (a, b) in enumerate(places, 1):
            if a != b:
                return place
    return None
