"""Values as text: in full for results, cut short for messages, and as plain JSON data."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from certlang.runtime.budget import charge, hold
from certlang.values.types import Packed, Set, Value, Vec

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_PLAIN_BITS = 2000  # below the least limit that Python can set on str(int)


def integer_text(number: int) -> str:
    """All the digits. `str` refuses over 4,300 of them, and takes quadratic time."""
    if number.bit_length() <= _PLAIN_BITS:
        return str(number)
    import decimal

    exact = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)
    powers: dict[int, decimal.Decimal] = {}

    def convert(part: int, bits: int) -> decimal.Decimal:
        if bits <= _PLAIN_BITS:
            return decimal.Decimal(part)
        half = bits // 2
        if half not in powers:
            powers[half] = exact.power(2, half)
        high, low = convert(part >> half, bits - half), convert(part & ((1 << half) - 1), half)
        return exact.fma(high, powers[half], low)

    return str(convert(number, number.bit_length()))


def number_text(number: Value) -> str:
    """An exact number in full, as the language reads it: `112`, `25/4`, `1 + sqrt(3)`."""
    if isinstance(number, Fraction) and number.denominator != 1:
        return f"{integer_text(number.numerator)}/{integer_text(number.denominator)}"
    return integer_text(int(number)) if isinstance(number, (int, Fraction)) else str(number)


def printing_steps(number: Value) -> int:
    """What `number_text` costs."""
    if not isinstance(number, (int, Fraction)):
        return 0
    bits = number.numerator.bit_length() + number.denominator.bit_length()
    return 8 * bits * bits.bit_length()


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`counted(1, "point")` is "1 point", and `counted(1200, "point")` is "1,200 points"."""
    amount = f"{count:,}" if count < 10**30 else f"about 10^{round(math.log10(count))}"
    return f"{amount} {noun if count == 1 else plural or noun + 's'}"


def in_series(texts: Sequence[str]) -> str:
    """One or more texts, as in "a, b and c"."""
    *others, last = texts
    return f"{', '.join(others)} and {last}" if others else last


def word_text(point: Value) -> str:
    """A point of small symbols as a word, such as 0121; any other as a tuple."""
    if len(point) and all(isinstance(x, (int, np.integer)) and 0 <= x < 10 for x in point):
        return cut("".join(DIGITS[x] for x in point), 260)
    return show(tuple(point), 260)


def cut(text: str, limit: int = 80) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def show(value: Value, limit: int = 80) -> str:
    """A value as the language writes it, cut short. The cost is bounded by `limit`."""
    pieces, length = [], 0
    for piece in _pieces(value, limit, 0):
        pieces.append(piece)
        length += len(piece)
        if length > limit:
            break
    return cut("".join(pieces), limit)


def json_fault(error: ValueError) -> str:
    """Why `json.loads` refused a text, with what it met there."""
    from json import JSONDecodeError

    if not isinstance(error, JSONDecodeError):
        return str(error)
    text, place = error.doc, error.pos
    if not text.strip():
        return "it is empty"
    line = f"line {error.lineno}, " if "\n" in text.rstrip() else ""
    met = f"it has {show(text[place : place + 20])}" if text[place:].strip() else "it ends"
    return f"{error.msg.removesuffix(' at')} at {line}column {error.colno}, where {met}"


def _pieces(value: Value, limit: int, depth: int) -> Iterator[str]:
    if isinstance(value, Packed):
        value = value.unpacked()
    elif isinstance(value, np.ndarray) and value.ndim:
        value = list(value[:limit])
    elif isinstance(value, (np.generic, np.ndarray)):
        value = value.item()
    if isinstance(value, (tuple, list, set, frozenset, dict)):
        yield from _container_pieces(value, limit, depth) if depth < 100 else ["..."]
    elif isinstance(value, str):
        yield '"' + repr(value[:limit])[1:-1].replace('"', '\\"') + '"'
    elif isinstance(value, bool):
        yield str(value)
    elif isinstance(value, int):
        huge = value.bit_length() > 4 * limit
        yield f"{'-' * (value < 0)}10^{math.log10(abs(value)):.1f}" if huge else integer_text(value)
    elif isinstance(value, Fraction):
        yield f"{show(value.numerator, limit)}/{show(value.denominator, limit)}"
    elif isinstance(value, range):
        ends = show(value.start, limit), show(value.stop - (value.step == 1), limit)
        yield (
            "..".join(ends) if value.step == 1 else f"range({', '.join(ends)}, {show(value.step)})"
        )
    else:
        yield str(value)


def _container_pieces(value: Value, limit: int, depth: int) -> Iterator[str]:
    if isinstance(value, tuple):
        opening, closing = "vec(" if isinstance(value, Vec) else "(", ")"
        closing = ",)" if len(value) == 1 and opening == "(" else closing
    elif isinstance(value, list):
        opening, closing = "[", "]"
    else:
        opening, closing = ("{", "}") if value or isinstance(value, dict) else ("set(", ")")
    yield opening
    for index, item in enumerate(value):
        yield ", " if index else ""
        yield from _pieces(item, limit, depth + 1)
        if isinstance(value, dict):
            yield ": "
            yield from _pieces(value[item], limit, depth + 1)
    yield closing


def jsonable(value: Value) -> Any:
    """A value as JSON data. Numbers that JSON cannot hold exactly become strings."""
    if isinstance(value, Packed):
        value = value.unpacked()
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if value is None or isinstance(value, (bool, float)):
        return value
    if isinstance(value, str):
        _charge_json(len(value), len(value))
        return value
    if isinstance(value, int) and (bits := value.bit_length()) <= 14_000:  # json.loads refuses more
        if bits > 64:
            _charge_json(bits * bits // 1000, bits // 3)
        return value
    if isinstance(value, (dict, set, frozenset, tuple, list)):
        _charge_json(300 * (len(value) + 1), 16 * len(value))
    if isinstance(value, dict):
        return {k if isinstance(k, str) else show(k): jsonable(v) for k, v in value.items()}
    if isinstance(value, (set, frozenset)):
        return [jsonable(item) for item in Set(value)]
    if isinstance(value, (tuple, list)):
        return [jsonable(item) for item in value]
    if isinstance(value, (int, Fraction)):
        _charge_json(
            printing_steps(value), value.numerator.bit_length() + value.denominator.bit_length()
        )
    return value.number if hasattr(value, "number") else number_text(value)


def _charge_json(steps: int, size: int) -> None:
    """Shared parts unfold in JSON, so each is paid for each time."""
    charge(steps, "writing out the witness")
    hold(size, "writing out the witness")
