"""Data written out as densely as stays readable."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from certlang.compression.code import NO_BREAK, RANGE, Code, comprehension, shortest
from certlang.compression.rows import work
from certlang.values.text import DIGITS, integer_text, number_text
from certlang.values.types import Array, Value

_DIGIT_BYTES = np.frombuffer(DIGITS.encode(), np.uint8)
_SHORT_STRING = 48
_LONG_WORD = 80
_SHORT_LIST = 16


def number(value: Value) -> str:
    """An exact number, as a decimal or over a power of 2 where that is shorter."""
    work(0)
    texts = [repr(value) if hasattr(value, "field") else number_text(value)]
    if isinstance(value, Fraction) and value.denominator.bit_length() < 2000:
        below, twos = value.denominator, (value.denominator & -value.denominator).bit_length() - 1
        if below == 1 << twos:
            texts.append(f"{integer_text(value.numerator)}/2^{twos}")
        places = next((k for k in range(twos, twos + 60) if 10**k % below == 0), None)
        if places:
            digits = integer_text(abs(int(value * 10**places))).zfill(places + 1)
            texts.append(f"{'-' * (value < 0)}{digits[:-places]}.{digits[-places:]}")
    return min(texts, key=len).replace(" ", "")


def numbers(values: Sequence[Value], brackets: str = "[]") -> str:
    work(len(values), 150)
    texts = [str(x) if type(x) is int and x.bit_length() < 64 else number(x) for x in values]
    comma = "," * (len(values) == 1 and brackets == "()")
    separator = ", " if len(values) > 8 else "," + NO_BREAK
    return brackets[0] + separator.join(texts) + comma + brackets[1]


def tuples(rows: Array, brackets: str = "[]", inner: str = "()") -> Code:
    """Rows of any exact numbers, with no spaces inside a row."""
    work(rows.size, 120)
    if rows.dtype == object:
        texts = [",".join(map(number, row)) for row in rows.tolist()]
    else:
        texts = [",".join(map(str, row)) for row in rows.tolist()]
    comma = "," * (rows.shape[1] == 1 and inner == "()")
    items = ", ".join(inner[0] + text + comma + inner[1] for text in texts)
    return Code(brackets[0] + items + brackets[1])


def quoted(text: str) -> str:
    """A string whose spaces may become line breaks if it is long."""
    if len(text) <= _SHORT_STRING or " " not in text:
        return '"' + text.replace(" ", NO_BREAK) + '"'
    return f'"""{text}"""'


def are_digits(array: Array) -> bool:
    return bool(array.size and array.dtype != object and array.min() >= 0 and array.max() < 36)


def word_texts(rows: Array) -> str:
    work(rows.size)
    letters = np.full((len(rows), rows.shape[1] + 1), ord(" "), np.uint8)
    letters[:, :-1] = _DIGIT_BYTES[rows]
    return letters.tobytes().decode()[:-1]


def words(rows: Array) -> Code:
    return Code(f"words({quoted(word_texts(rows))})")


def row_list(rows: Array) -> Code:
    """The rows in order, as a list of vectors or tuples."""
    if not rows.size:
        return tuples(rows)
    if are_digits(rows):
        return words(rows)
    symbols = _symbols(rows)
    if symbols is None:
        return tuples(rows)
    entry, digits = symbols
    coded = Code("[vec(", entry, " for x in w) for w in ", words(digits), "]")
    return coded if rows.size > 2000 else shortest([tuples(rows), coded])


def _symbols(array: Array) -> tuple[Code, Array] | None:
    """An expression for an entry in terms of its digit x, and the digits; if 36 will do."""
    work(array.size, 20 if array.dtype != object else 300)
    if array.dtype == object:
        values = list(dict.fromkeys(array.flat))
        if len(values) > 36:
            return None
        index = {value: digit for digit, value in enumerate(values)}
        digits = np.array([index[value] for value in array.flat]).reshape(array.shape)
    else:
        low, high = int(array.min()), int(array.max())
        if high - low < 36:
            return Code(f"x {'-' if low < 0 else '+'} {abs(low)}"), array - low
        distinct = np.unique(array)
        if len(distinct) > 36:
            return None
        values, digits = distinct.tolist(), np.searchsorted(distinct, array)
    return Code(Code(numbers(values), name="symbols"), "[x]"), digits


def sequence(values: Array) -> Code:
    """A list of these numbers."""
    options = [Code(numbers(values.tolist()))] if len(values) < 2000 else []
    if are_digits(values):
        options.append(_long_word(values))
    elif len(values) and (symbols := _symbols(values)):
        options.append(Code("[", symbols[0], " for x in ", _long_word(symbols[1]), "]"))
    return shortest(options or [Code(numbers(values.tolist()))])


def short_list(values: Array) -> Code:
    """A `sequence`, but in plain numbers if there are few, since those are easier to read."""
    return Code(numbers(values.tolist())) if len(values) <= _SHORT_LIST else sequence(values)


def _long_word(digits: Array) -> Code:
    text = word_texts(digits[None])
    pieces = " ".join(text[at : at + _LONG_WORD] for at in range(0, len(text), _LONG_WORD))
    return Code(f"long_word({quoted(pieces)})")


def bits(values: Array) -> Code:
    """A vector of zeros and ones, from hexadecimal."""
    work(len(values))
    step = 4 * _LONG_WORD + 40
    padded = np.concatenate([np.zeros(-len(values) % 8, np.uint8), values.astype(np.uint8)])
    text = np.packbits(padded).tobytes().hex()
    if len(values) <= step:
        return Code(f"digits(0x{text.lstrip('0') or 0}, 2, {len(values)})")
    step //= 4
    text = text.zfill(-(-len(text) // step) * step)
    chunks = ", ".join("0x" + text[at : at + step] for at in range(0, len(text), step))
    return Code(f"[b for x in [{chunks}] for b in digits(x, 2, {4 * step})][-{len(values)}:]")


def integer_set(values: Array) -> Code:
    """A collection of these integers, which are distinct and in order."""
    if not len(values):
        return Code("set()")
    first, last = int(values[0]), int(values[-1])
    if len(values) > 2 and last - first == len(values) - 1 and values.dtype != object:
        return Code(f"{first}..{last}", level=RANGE)
    options = [Code(numbers(values.tolist(), "{}"))]
    if len(values) > 20 and values.dtype != object and -1 << 61 < first < last < 1 << 61:
        gaps = sequence(np.diff(values))
        options.append(Code("set(accumulate(", gaps, f", initial={first}))"))
        if last - first < 12 * len(values):
            marks = np.zeros(last - first + 1, np.uint8)
            marks[values - first] = 1
            pairs = Code("enumerate(", bits(marks), f", {first})")
            options.append(comprehension("x", "x, b", pairs, " if b"))
    return shortest(options)


def point_set(rows: Array) -> Code:
    """A collection of these distinct points; of numbers, if they have one coordinate."""
    if rows.shape[1] == 1 and len(rows):
        return integer_set(rows[:, 0])
    return row_list(rows) if len(rows) else Code("set()")
