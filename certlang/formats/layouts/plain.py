"""Answers whose type is only nested lists, words or numbers: the data as they stand."""

from __future__ import annotations

import decimal
import re
from contextlib import suppress
from string import ascii_lowercase

import numpy as np

from certlang.families.answers.structures import (
    Either,
    Formula,
    Items,
    Number,
    OneOf,
    Record,
    Word,
    takes_dict,
)
from certlang.formats.layouts.coordinates import skip_numbering
from certlang.formats.layouts.integers import flat_cells
from certlang.formats.nested import load_json
from certlang.formats.notations import uncommented
from certlang.formats.reading import Decimal, Reading
from certlang.formats.rows import Rows, ambiguous
from certlang.formats.table import Table
from certlang.problems.answer_type import Type
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.types import Dict, List, Value

_PLAIN_DECIMAL = re.compile(r"-?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,9})?")
_PAIRS = re.compile(r"(?:[\s,;\[\]]*+[0-9]++ ?: ?[0-9]++)++[\s,;\[\]]*+")
_WHAT = "reading the answer"


def read_text(text: str, key: str | None, reading: Reading) -> Value | None:
    """What rows of numbers cannot hold: one number or formula, words, or pairs such as 0:1."""
    if key is not None:
        return None
    charge(100 * len(text), _WHAT)
    hold(16 * len(text), _WHAT)
    kind, bare = reading.answer, text.strip()
    if not isinstance(kind, (Items, Record)):
        try:
            value = load_json(bare)
        except ValueError:
            value = bare if isinstance(kind, (Number, Formula)) and bare[0] not in "[{" else None
        if value is not None and (isinstance(kind, (Number, OneOf)) or type(value) is str):
            return read_json(value, reading)
    match kind:
        case Word(None):
            return "".join(bare.split())
        case Word() | Either(_, Word()) | Either(Word(), _) if bare[0] not in "[{(":
            word = kind if isinstance(kind, Word) else _word_of(kind)
            return in_alphabet([one_word(_letter_rows(text, word, reading))], word, reading)[0]
        case Items(Word() as word) if bare[0] not in "[{(":
            rows = _letter_rows(text, word, reading).cells()
            is_grid = all(len(cell) == 1 for row in rows for cell in row) and word.length != 1
            words = ["".join(row) for row in rows] if is_grid else [w for row in rows for w in row]
            return in_alphabet(words, word, reading)
        case Items(item) if _width(item) == 2 and _PAIRS.fullmatch(uncommented(text)):
            reading.note("read each i:j as a pair")
            pairs = re.findall(r"([0-9]+) ?: ?([0-9]+)", uncommented(text))
            return exact(list(map(list, pairs)), reading, is_bare=True)
    return None


def _word_of(kind: Either) -> Word:
    return next(option for option in (kind.first, kind.second) if isinstance(option, Word))


def _letter_rows(text: str, word: Word, reading: Reading) -> Rows:
    """A table knows titles and headers by their letters, so it serves only words without any."""
    if word.alphabet is not None and re.fullmatch(r"[-+0-9]*", word.alphabet):
        return Table(uncommented(text), reading).with_doubt_noted()
    lines = [line.replace(",", " ").split() for line in text.splitlines()]
    lines = [line for line in lines if line]
    has_header = lines[:1] == [["word"]] and not set("word") <= set(word.alphabet or "word")
    return Rows(lines[has_header:], reading)


def one_word(rows: Rows) -> str:
    """A word may be wrapped evenly. Other lines, as of a triangle, have an order of their own."""
    pieces = ["".join(map(str, row)) for row in rows.cells()]
    width = len(pieces[0])
    for index, piece in enumerate(pieces):
        if len(piece) > width or (len(piece) < width and index < len(pieces) - 1):
            message = (
                f"{rows.where(index)} is not as long as those above it, so this is no one word"
            )
            raise ambiguous(message, "put the word on one line")
    return "".join(pieces)


def in_alphabet(words: list[str], kind: Word, reading: Reading) -> list[str]:
    """Authors also write the digits 0, 1, 2 as a, b, c or as 1, 2, 3."""
    alphabet, used = kind.alphabet or "", set("".join(words))
    count = len(alphabet)
    if used <= set(alphabet) or alphabet != "012345678"[:count]:
        return words
    letters = ascii_lowercase[:count]
    for spelling in (letters, letters.upper(), "123456789"[:count]):
        if used <= set(spelling):
            reading.note(f"read the symbols {', '.join(spelling)} as {', '.join(alphabet)}")
            return [word.translate(str.maketrans(spelling, alphabet)) for word in words]
    return words


def read_object(fields: dict[str, Value], reading: Reading) -> Value | None:
    return read_json(fields, reading) if takes_dict(reading.answer) else None


def read_json(value: Value, reading: Reading) -> Value | None:
    if isinstance(value, list) and value and type(value[0]) is dict:
        item = getattr(reading.answer, "item", None)
        if item is not None and not takes_dict(item):
            return None  # records, which are read as rows
    reading.is_written = True
    return _unlayered(exact(value, reading), reading)


def value(rows: Rows) -> Value:
    reading = rows.reading
    if isinstance(rows.items, np.ndarray):
        return rows.items if reading.snap is None else rows.grid()
    item = getattr(reading.answer, "item", None)
    if not isinstance(rows, Table):
        return _unlayered(
            exact(rows.cells(), reading, rows.is_bare and not reading.has_labels), reading
        )
    if isinstance(item, (Number, OneOf)):
        return _cells([flat_cells(rows, may_wrap=reading.answer.is_set)], rows)[0]  # type: ignore[attr-defined]
    width = reading.given(_width(item))
    if isinstance(_width(item), (int, str)):
        rows.skip_count_line()
        _refuse_sizes(rows)
        skip_numbering(rows, width)
    lines = rows.cells()
    are_words = all(len(line) == 1 and len(line[0]) == width for line in lines)
    if are_words and width != 1 and all(line[0].isdecimal() for line in lines):
        reading.note("read each digit as an entry")
        lines = [list(line[0]) for line in lines]
    numbers = _cells(lines, rows)
    is_flat = len(lines) == 1 or all(len(line) == 1 for line in lines)
    is_nested = isinstance(item, (Items, Record)) and width in (None, len(lines[0]))
    return [number for line in numbers for number in line] if is_flat and not is_nested else numbers


def _refuse_sizes(table: Table) -> None:
    """A first line such as `n m` has the shape of a pair, but counts the rows and stands out."""
    first = table.first()
    if table.header or len(table) < 4 or len(first) != 2 or str(len(table) - 1) not in first:
        return
    rest = {cell for line in table.cells()[1:] for cell in line}
    if all(map(str.isdecimal, first)) and rest.isdisjoint(first):
        message = f"{table.where(0)} may be a pair, or may give the sizes of the answer"
        raise ambiguous(message, "put # before a line of sizes, or add a header that names columns")


def _width(item: Type | None) -> Value:
    return len(item.parts) if isinstance(item, Record) else getattr(item, "length", None)


def _cells(lines: list[list[str]], rows: Rows) -> List:
    numbers = List()
    for index, line in enumerate(lines):
        try:
            numbers.append(exact(line, rows.reading, is_bare=True))
        except Malformed as error:
            if len(lines) < len(rows):
                rows.ragged()  # which names the line
            raise Malformed(
                error.code, f"{rows.where(index)}: {error.message}", error.hint
            ) from None
    return numbers


def _unlayered(value: Value, reading: Reading) -> Value:
    """A list of pairs may come in layers, as the comparators of a network do."""
    kind = reading.answer
    if not (isinstance(kind, Items) and isinstance(kind.item, Record) and isinstance(value, list)):
        return value
    are_numbers = all(isinstance(part, Number) for part in kind.item.parts)
    are_layers = all(isinstance(x, list) and x and isinstance(x[0], list) for x in value)
    if not (value and are_numbers and are_layers):
        return value
    reading.note("joined the layers into one list")
    return List(item for layer in value for item in layer)


def exact(item: Value, reading: Reading, is_bare: bool = False) -> Value:
    """Decimals stay decimals, since a family that states a precision tells them from fractions."""
    charge(300, _WHAT)
    if isinstance(item, list):
        charge(200 * len(item), _WHAT)
        kinds = set(map(type, item))
        if kinds <= {int}:
            return item
        if kinds <= {int, Decimal} and reading.snap is None:
            reading.is_written = True
            hold(120 * len(item), _WHAT)
            with suppress(decimal.InvalidOperation):  # an exponent of many digits
                return [x if type(x) is int else decimal.Decimal(x) for x in item]
        return List([exact(part, reading, is_bare) for part in item])
    if isinstance(item, dict):
        return Dict({key: exact(part, reading, is_bare) for key, part in item.items()})
    if not (isinstance(item, Decimal) or (is_bare and isinstance(item, str))):
        return item
    reading.is_written = True
    if reading.snap is None and _PLAIN_DECIMAL.fullmatch(item) and not item.lstrip("-").isdigit():
        return decimal.Decimal(item)
    return reading.number(item)
