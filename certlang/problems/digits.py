"""The numbers of a verdict, as people compare and quote them. Every digit shown is proved."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest
from typing import TypeVar

from certlang.algebra.decimals import decimal_bounds, decimal_text, exact_text
from certlang.problems.figures import Figure
from certlang.runtime.budget import USUAL_ALLOWANCE, Allowance, is_counting
from certlang.runtime.errors import Undecided
from certlang.values.text import integer_text
from certlang.values.types import Irrational, Value

_LONGEST_INTEGER = 60
_LONGEST_FORMULA = 24
_MOST_SHARED_DIGITS = 1000
_USUAL_DIGITS = 12  # which the check itself has often paid for
_RETRY_SHARE = 1 / 60
_FIRST_DIGIT_SECONDS = 1  # every budget has the hard caps of at least this much
_T = TypeVar("_T")


def _affordable(
    find: Callable[[Value, int], _T], number: Value, digits: int, allowance: Allowance
) -> _T:
    """Digits of a real may need work that its check put off. Past a budget, there are fewer."""
    if not isinstance(number, Irrational) or is_counting():  # a running check pays for itself
        return find(Fraction(number) if isinstance(number, float) else number, digits)
    seconds = allowance.seconds
    while digits > 1:
        with suppress(Undecided), allowance._replace(seconds=seconds).spending():
            return find(number, digits)
        fewer = 2 * digits // 3
        digits = max(fewer, _USUAL_DIGITS) if digits > _USUAL_DIGITS else fewer
        seconds = _RETRY_SHARE * allowance.seconds
    with for_first_digits(allowance).spending():
        return find(number, 1)


def for_first_digits(allowance: Allowance) -> Allowance:
    """However small its budget, a valid answer needs some value to print and to score."""
    return allowance._replace(seconds=max(allowance.seconds, _FIRST_DIGIT_SECONDS))


def bounds(number: Value, digits: int, allowance: Allowance = USUAL_ALLOWANCE) -> tuple[str, str]:
    return _affordable(decimal_bounds, number, digits, allowance)


def leading_digits(number: Value, digits: int, allowance: Allowance = USUAL_ALLOWANCE) -> str:
    """`2.25` if that is all of it, and else as in `3.14159...` or `1.23456...e+199`."""
    text = _affordable(decimal_text, number, digits, allowance)
    return text if _is_decimal(number, text) else _continued(text)


def rough_text(number: float | Fraction) -> str:
    """Three rounded digits, with the exponent written as in every other number: `1e-7`."""
    return re.sub(r"(?<=e[+-])0", "", f"{float(number):.3g}")


def _is_decimal(number: Value, text: str) -> bool:
    return isinstance(number, (int, Fraction)) and number == Fraction(Decimal(text))


def _continued(text: str) -> str:
    mantissa, mark, exponent = text.partition("e")
    return f"{mantissa}...{mark}{exponent}"


def quoted(number: Value, digits: int, allowance: Allowance = USUAL_ALLOWANCE) -> str:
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
    exact = None if is_long else exact_text(number)
    decimal = leading_digits(number, digits, allowance)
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
