"""Colourings of 1..N: a word or a list of colours, the colour classes, or a table of both."""

from __future__ import annotations

import re

import numpy as np

from certlang.formats.headings import is_numeric
from certlang.formats.notations import text_after, uncommented
from certlang.formats.reading import NOT_FINITE, Reading
from certlang.formats.rows import Rows, ambiguous, key_places
from certlang.formats.table import Table
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.text import counted, show
from certlang.values.types import Array, List, Set, Value

_CLASS_NAME = re.compile(r"^[ \t]*+[^\s:={\[(][^:=\n{\[(]{0,30}[:=]", re.MULTILINE)
_TITLE = re.compile(r"\s*+(?:[A-Za-z][^:=\n]*+|S\([0-9]++\) ?>?= ?[0-9]++ *+)\n")
_LEAST_GROUP = 4  # shorter strings of digits are numbers
_LEAST_WRAP = 10  # shorter lines are colours, and not pieces of a word


def read_text(text: str, key: str | None, reading: Reading) -> Value | None:
    """Classes with their names, as in `red: 1 4 10 13` or `A1 = {1, 4, 10, 13}`."""
    text = uncommented(text)
    if key is not None or (":" not in text and "=" not in text):
        return None
    # A name may stand above its class, and a title above them all.
    text = re.sub(r"(?m):[ \t]*+\n([ \t]*+[\[{(]?[0-9][^:\n]*+)$", r": \1\n", text)
    if title := _TITLE.match(text):
        text = text_after(title)
    bare, names = _CLASS_NAME.subn("", text)
    if names < 2 or names != len(re.findall(r"(?m)^[ \t]*\S", text)):
        return None
    if title:
        reading.note(f"the first line was taken as a title: {show(title[0].strip(), 60)}")
    classes = Table(bare, reading)
    if all(len(row) == 1 for row in classes.cells()):
        return colouring(Table(text.replace(":", " ").replace("=", " "), reading))
    return _classes(classes)


def read_object(fields: dict[str, Value], reading: Reading) -> Value | None:
    """An object that gives each colour its class, or each number its colour."""
    values, where = list(fields.values()), key_places(fields)
    if len(values) > 1 and all(type(v) is list and set(map(type, v)) <= {int} for v in values):
        return _classes(Rows(values, reading, where))
    if fields and all(key.isdecimal() for key in fields):
        return _table(Rows([[key, value] for key, value in fields.items()], reading, where))
    return None


def colouring(rows: Rows) -> Value:
    if not len(rows):
        return np.empty(0, np.int64)
    if isinstance(rows, Table):
        _skip_sizes(rows)
    words = rows.words()
    if words is not None and _is_word(words):
        return _word(words, rows)
    cells = rows.cells()
    if not isinstance(cells[0], list):
        return _colours(cells, rows)
    if not all(isinstance(row, list) for row in cells):
        rows.ragged()  # names the odd one
    lengths = set(map(len, cells))
    flat = [cell for row in cells for cell in row]
    if rows.is_text and _are_groups(flat):
        return _word(["".join(row) for row in cells], rows)
    if lengths == {1}:
        return _colours(flat, rows)
    if any(isinstance(cell, (list, dict)) for cell in flat):
        raise Malformed("wrong-shape", "expected colours or classes, but the lists nest deeper")
    if len(cells) == 1:
        line = rows.where(0)
        rows.where = lambda index: f"{line}, cell {index + 1}"
        return _colours(flat, rows)
    distinct = set(map(str, flat))
    if lengths == {2} and distinct != set(map(str, range(1, len(flat) + 1))):
        return _table(rows)
    if 2 * len(distinct) > len(flat) or not rows.is_text:
        return _classes(rows)
    return _wrapped_colours(flat, [len(row) for row in cells], rows)


def _skip_sizes(table: Table) -> None:
    """A first line `N`, `N k` or `k N` above the N colours."""
    if table.header or len(table) < 2 or len(first := table.first()) > 2:
        return
    cells = [cell for row in table.cells()[1:] for cell in row]
    for colours in (cells, "".join(cells)):
        count, used = len(colours), set(colours)
        is_stated = (
            str(count) in first and str(count) not in used and count >= max(2 * len(used), 4)
        )
        if is_stated and all(x.isdecimal() and len(x) < 19 and int(x) >= len(used) for x in first):
            table.reading.note(f"{table.where(0)} was taken as the sizes of the colouring")
            table.skip(1)
            return


def _wrapped_colours(flat: list[Value], widths: list[int], rows: Rows) -> Value:
    """One list of colours, broken into lines of one width."""
    if len(set(widths[:-1])) > 1 or widths[-1] > widths[0] or widths[0] < _LEAST_WRAP:
        odd = next((i for i, width in enumerate(widths) if width != widths[0]), 0)
        raise ambiguous(
            f"{rows.where(odd)} has {counted(widths[odd], 'cell')}, so the lines are "
            "neither classes, nor a table of number and colour, nor evenly wrapped colours",
            "give the colours of 1, 2, 3, ... on one line, or one class on each line",
        )
    line_of = rows.where
    rows.where = lambda index: line_of(index // widths[0])
    rows.reading.note("joined the lines into one list of colours")
    return _colours(flat, rows)


def _is_word(words: list[str]) -> bool:
    if len(words) == 1:
        return True
    return len(words[0]) >= _LEAST_WRAP and "." not in words[0]


def _are_groups(cells: list[str]) -> bool:
    """Whether the cells are a word cut into groups of equal length, such as 01102 22221 100."""
    size = len(cells[0])
    is_even = all(len(cell) == size for cell in cells[:-1]) and len(cells[-1]) <= size
    return size >= _LEAST_GROUP and is_even and "".join(cells).isdecimal()


def _word(pieces: list[str], rows: Rows) -> Array:
    is_digits = pieces[0][:1].isdigit()
    k = rows.reading.size("colours")
    symbols = "[^0-9]" if is_digits and (k is None or k < 10) else "[^0-9A-Za-z]"
    for index, piece in enumerate(pieces):
        if stray := re.search(symbols, piece):
            message = f"{rows.where(index)}: character {stray.start() + 1} is {show(stray[0])}"
            raise Malformed("bad-digit", f"{message}, which is not a colour")
    word = np.frombuffer("".join(pieces).encode(), np.uint8).astype(np.int64)
    charge(10 * len(word), "reading the colours")
    hold(8 * len(word), "reading the colours")
    rows.reading.note("read each character as the colour of the next integer, from 1 on")
    return word - ord("0") if (word <= ord("9")).all() else np.unique(word, return_inverse=True)[1]


def _colours(cells: list[Value], rows: Rows) -> Value:
    """Colours are all numbers or all names, so that stray text does not pass for one."""
    if set(map(type, cells)) == {str}:
        names = set(cells)
        if not any(is_numeric(name) and not NOT_FINITE.fullmatch(name) for name in names):
            return List(cells)
    colours = rows.reading.numbers(cells, rows.where)
    rows.require_integers(colours)
    return colours


def _classes(rows: Rows) -> List:
    classes = rows.ragged()
    for index, numbers in enumerate(classes):
        for number in numbers:
            if type(number) is not int or number < 1:
                message = f"{rows.where(index)}: a class holds {show(number)}"
                raise Malformed("bad-entry", f"{message}, but the integers from 1 on are coloured")
    rows.reading.note(f"read {counted(len(classes), 'colour class', 'colour classes')}")
    return List(map(Set, classes))


def _table(rows: Rows) -> Value:
    columns = [list(column) for column in zip(*rows.cells(), strict=True)]
    if len(set(map(str, columns[0]))) < len(set(map(str, columns[1]))):
        columns.reverse()
    numbers, count = rows.reading.numbers(columns[0], rows.where), len(rows)
    rows.require_integers(numbers)
    colours = _colours(columns[1], rows)
    if numbers.min() == 0:
        message = "the table starts at 0: that may be the integer 0, or the place of the integer 1"
        raise ambiguous(message, "number the rows from 1, or remove that column")
    hint = "a table gives the colour of each of 1..N once"
    rows.require((numbers >= 1) & (numbers <= count), numbers, f"{{}} is outside 1..{count}", hint)
    order = np.argsort(numbers, kind="stable")
    is_new = np.ones(count, bool)
    is_new[order[1:]] = np.diff(numbers[order]) != 0
    rows.require(is_new, numbers, "{} is coloured a second time", hint)
    rows.reading.note("read a table of integers and their colours")
    return colours[order] if isinstance(colours, np.ndarray) else List(colours[i] for i in order)
