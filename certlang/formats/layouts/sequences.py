"""Binary sequences: signs or bits, in a row, a column or a string, or in a table of many."""

from __future__ import annotations

import re
from collections.abc import Sequence, Sized

import numpy as np

from certlang.formats.reading import Reading
from certlang.formats.rows import Rows, ambiguous, key_places
from certlang.formats.table import Table
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.text import counted, cut, show
from certlang.values.types import Array, Value

_STRING = re.compile(r"[01]{2,}|[-+]+")
_SYMBOLS = {"0", "1", "-1", "+1", "+", "-"}
_NO_SIGN = "is neither a sign nor a bit"
_READ_AS_BITS = "read the bits 0 and 1 as the signs +1 and -1"
_SIGN_OF = {"0": 1, "1": -1, "-": -1, "+": 1}


def read_object(fields: dict[str, Value], reading: Reading) -> Value | None:
    """An object that gives each length its sequence."""
    if len(fields) < 2 or not all(key.isdecimal() for key in fields):
        return None
    return signs(Rows(list(fields.values()), reading, key_places(fields)))


def signs(rows: Rows) -> Array:
    if not len(rows):
        return np.empty(0, np.int64)
    if isinstance(rows, Table) and len(rows.first()) == 2 and len(rows.first()[1].lstrip("+-")) < 2:
        rows.skip_index_column()
    words = rows.words()
    lines = rows.cells() if words is None else [[word.strip()] for word in words]
    if not isinstance(lines[0], list):
        return _from_numbers(rows.grid(), rows)
    if not all(type(line) is list for line in lines):
        rows.ragged()  # names the odd one
    charge(500 * sum(map(len, lines)), "reading the sequence")
    lines = [line[1:] if _starts_with_length(line) else line for line in lines]
    if any(type(cell) is str and _STRING.fullmatch(cell) for cell in lines[0]):
        return _from_strings(lines, rows)
    return _from_lines(lines, rows)


def _from_strings(lines: list[Value], rows: Rows) -> Array:
    strings = [_string(line, index, rows) for index, line in enumerate(lines)]
    may_wrap = all(_STRING.fullmatch("".join(map(str, line))) or len(line) == 1 for line in lines)
    string = "".join(strings[index] for index in _chosen(strings, may_wrap, rows))
    if not _STRING.fullmatch(string):
        raise Malformed("bad-entry", "the sequence mixes bits with + and -")
    if string[0] in "01":
        rows.reading.note(_READ_AS_BITS)
    return np.array([_SIGN_OF[character] for character in string], np.int64)


def _from_lines(lines: list[Value], rows: Rows) -> Array:
    """Lines with a number in each cell."""
    numbers = Rows(lines, rows.reading, rows.where).ragged()
    for index, line in enumerate(numbers):
        for number in line:
            if type(number) is not int or abs(number) > 1:
                raise Malformed("bad-entry", f"{rows.where(index)}: {show(number)} {_NO_SIGN}")
    picked = _chosen(numbers, True, rows)
    places = [index for index in picked for _ in numbers[index]]
    line_of = rows.where
    rows.where = lambda index: line_of(places[index])
    return _from_numbers(np.array([x for index in picked for x in numbers[index]]), rows)


def _starts_with_length(line: list[Value]) -> bool:
    return (
        len(line) > 4 and str(line[0]) == str(len(line) - 1) and set(map(str, line[1:])) <= _SYMBOLS
    )


def _from_numbers(numbers: Array, rows: Rows) -> Array:
    rows.require((numbers == 0) | (np.abs(numbers) == 1), numbers, f"{{}} {_NO_SIGN}")
    if not (numbers == 0).any():
        return numbers
    rarer = 0 if (numbers == 0).sum() <= (numbers == -1).sum() else -1
    rows.require(numbers != rarer, numbers, "{} mixes bits with signs")
    rows.reading.note(_READ_AS_BITS)
    return 1 - 2 * numbers


def _string(line: list[str], index: int, rows: Rows) -> str:
    """The sequence on a line. In a table, it is the longest cell of bits, or the last such."""
    cells = list(map(str, line))
    states_length = len(cells) > 1 and cells[0] == str(len(cells[-1])) != "1"  # 101 looks like bits
    if not states_length and re.fullmatch(r"[01]+|[-+]+", joined := "".join(cells)):
        return joined
    found = [cell for cell in cells if _STRING.fullmatch(cell)]
    string = max(reversed(found), key=len, default="")
    if not string:
        longest = show(max(cells, key=len, default=""))
        message = f"{rows.where(index)} holds no sequence of bits or signs: {longest}"
        raise Malformed("bad-entry", message)
    stated = [cell for cell in cells if cell.isdecimal() and cell is not string]
    if stated and str(len(string)) not in stated:
        raise Malformed(
            "wrong-length",
            f"{rows.where(index)} has a sequence of {counted(len(string), 'symbol')}, "
            f"but the numbers beside it are {cut(', '.join(stated))}",
            "each row states its length and spells its bits; leading zeros may have been dropped",
        )
    return string


def _chosen(lines: Sequence[Sized], may_wrap: bool, rows: Rows) -> Sequence[int]:
    """Which lines make up the sequence: all of them, or the one of length N."""
    lengths, wanted = list(map(len, lines)), rows.reading.size("length")
    if len(lines) == 1 or (may_wrap and (max(lengths) == 1 or sum(lengths) == wanted)):
        return range(len(lines))
    matches = [index for index, length in enumerate(lengths) if length == wanted]
    if len(matches) == 1:
        rows.reading.note(f"N picked {rows.where(matches[0])}, of {len(lines):,} sequences")
        return matches
    if matches:
        places = " and ".join(map(rows.where, matches[:2]))
        raise ambiguous(f"{places} both hold a sequence of length {wanted}", "keep one of them")
    found = f"{len(lines):,} rows, of lengths {cut(', '.join(map(str, sorted(set(lengths)))), 200)}"
    if wanted is None:
        raise ambiguous(f"the file holds {found}", "choose by length, as in labs(N=101)")
    raise Malformed("wrong-length", f"no sequence has length {wanted}: the file holds {found}")
