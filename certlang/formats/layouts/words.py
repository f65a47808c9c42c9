"""Words over an alphabet: rows of symbols or strings of digits, however the symbols are named."""

from __future__ import annotations

import re

import numpy as np

from certlang.families.answers.objects import Words
from certlang.formats.rows import Rows, ambiguous, common_length, refuse_if_wide
from certlang.formats.table import Table
from certlang.runtime.errors import Malformed
from certlang.values.arrays import word_array
from certlang.values.text import DIGITS, counted, show
from certlang.values.types import Array

_GENERATOR_NAME = re.compile(r"generat|basis|^g(?:en)?(?![a-z0-9])", re.IGNORECASE)


def words(rows: Rows) -> Array:
    reading = rows.reading
    order, length = reading.size("alphabet"), reading.size("length")
    often_linear = isinstance(reading.answer, Words) and reading.answer.often_linear
    if not len(rows):
        return np.empty((0, length or 0), np.int64)
    if isinstance(rows, Table):
        rows.skip_count_line()
        _skip_numbering(rows, order)
    spelled = _spelled(rows, order, length)
    symbols = rows.grid() if spelled is None else _digits(spelled, rows)
    symbols = symbols.reshape(len(symbols), symbols.size // len(symbols))
    if symbols.shape[1] == 1 and not rows.is_text and len(symbols) == length != 1:
        symbols = symbols.T  # a flat list is one word
    rows.require_integers(symbols)
    if spelled is None and not often_linear:
        if length is None:
            refuse_if_wide(symbols, reading.parameter("length"))
        elif len(symbols) == length and symbols.shape[1] > 2 * length:
            symbols = rows.by_columns(symbols)
    if length is not None and symbols.shape[1] != length:
        found = counted(symbols.shape[1], "symbol")
        message = f"{rows.where(0)} has {found}, but the problem has words of length {length}"
        hint = "put one word in each row, not in each column" if len(symbols) == length else None
        if spelled is not None and symbols.shape[1] < length:
            hint = "a spreadsheet may have dropped leading zeros: keep words as text"
        raise Malformed("wrong-length", message, hint)
    if spelled is not None and order is not None and order < 10 <= symbols.max(initial=0):
        index = int((symbols.max(axis=1) >= 10).argmax())
        message = f"{rows.where(index)}: {show(spelled[index])} holds a letter"
        raise Malformed("bad-digit", message, f"the symbols are the digits 0..{order - 1}")
    if order is not None and symbols.size:
        symbols = _from_zero(symbols, order, rows)
    if often_linear and order == 3:
        _refuse_generators(symbols, rows, spelled is not None)
    return symbols


def _skip_numbering(table: Table, order: int | None) -> None:
    """Numbers of rows are told from symbols by running past the alphabet."""
    if order is None:
        return
    length = table.reading.size("length")
    if len(table) > order and len(table.first()) != length:
        table.skip_index_column()


def _spelled(rows: Rows, order: int | None, length: int | None) -> list[str] | None:
    """The words as strings, if they are written so, and not as rows of numbers."""
    if length == 1 and order is not None and order > 10:
        return rows.words() if order <= len(DIGITS) and not _has_long_cell(rows) else None
    if (found := rows.words()) is not None:
        is_number = len(found[0]) < 30 and re.fullmatch(r"-\d|\d\.\d+(e.*)?", found[0])
        return None if is_number else found
    return _spelled_in_cells(rows, order, length)


def _spelled_in_cells(rows: Rows, order: int | None, length: int | None) -> list[str] | None:
    """Several words on each line, or one word in groups of digits."""
    first = rows.first()
    if not isinstance(first, list) or not all(type(cell) is str for cell in first):
        return None
    if not first or len(first) == length or not all(cell.isalnum() for cell in first):
        return None
    longest = max(map(len, first))
    if length is None and longest <= len(str(order or 10)):
        return None
    if length is None and len(first) > 1:
        if order is not None and not all(re.fullmatch("[0-9a-z]{2,}", cell) for cell in first):
            return None
        raise ambiguous(
            f"{rows.where(0)} may hold several words, or one word in groups of digits",
            f"give the length of a word in the problem, as {rows.reading.parameter('length')}=...",
        )
    cells, line_of = rows.cells(), rows.where
    if longest == 1 or not all(type(r) is list and set(map(type, r)) == {str} for r in cells):
        return None
    if length is None or longest == length:
        ends = np.cumsum([len(row) for row in cells])
        rows.where = lambda index: line_of(int(np.searchsorted(ends, index, "right")))
        return [word for row in cells for word in row]
    if sum(map(len, first)) == length:
        rows.reading.note("joined the groups of digits on each line into one word")
        return ["".join(row) for row in cells]
    return None


def _has_long_cell(rows: Rows) -> bool:
    return any(len(word) > 1 for word in rows.words() or ())


def _digits(spelled: list[str], rows: Rows) -> Array:
    if (array := word_array(spelled)) is not None:
        return array
    spelled = [word.strip() for word in spelled]
    is_signs = all(not word.strip("+-0") for word in spelled)
    for index, word in enumerate(spelled):
        if not is_signs and (stray := re.search("[^0-9a-z]", word)):
            message = f"{rows.where(index)}: {show(stray[0])} in {show(word)} is not a digit"
            raise Malformed("bad-digit", message, "the digits of a word are 0-9, then a-z")
    try:
        common_length(list(map(len, spelled)), rows.where, "digit")
    except Malformed as error:
        error.hint = "words have one length; a spreadsheet may have dropped leading zeros"
        raise
    if is_signs:
        spelled = [word.replace("0", "1").replace("-", "0").replace("+", "2") for word in spelled]
    array = word_array(spelled)
    assert array is not None
    return array - is_signs


def _from_zero(symbols: Array, order: int, rows: Rows) -> Array:
    """Symbols as 0..order-1. Authors also count from 1, or take residues on both sides of 0."""
    low, high = symbols.min(), symbols.max()
    if low >= 0 and high < order:
        return symbols
    if low >= 1 and high == order:
        rows.reading.note(f"the symbols are counted from 1: read 1..{order} as 0..{order - 1}")
        return symbols - 1
    if 2 * max(-int(low), int(high)) <= order and int(high) - int(low) < order < 1 << 62:
        rows.reading.note(f"read the symbols {low}..{high} modulo {order}")
        return symbols % order
    # Name a cell that is outside the alphabet which most cells are in.
    ranges = [(0, order - 1), (1, order), (-(order // 2), order // 2)]
    inside = [(least <= symbols) & (symbols <= most) for least, most in ranges]
    best = max(range(3), key=lambda i: (not inside[i].all(), inside[i].sum()))
    fault = f"the symbol {{}} is outside {ranges[best][0]}..{ranges[best][1]}"
    rows.require(inside[best], symbols, fault)
    return symbols


def may_generate(symbols: Array) -> bool:
    """Whether ternary rows could as well be the generator matrix of a trifferent code.

    Such a code of dimension k has length at least 4(k - 1) (Alfarano, Borello, Neri, Ravagnani).
    """
    count, length = symbols.shape
    return count >= 4 and length >= 4 * (count - 1) and _are_independent(symbols)


def _are_independent(symbols: Array) -> bool:
    from certlang.algebra.fields import field
    from certlang.algebra.linear import rank

    return len(symbols) <= symbols.shape[1] and rank(symbols, field(3)) == len(symbols)


def _refuse_generators(symbols: Array, rows: Rows, is_spelled: bool) -> None:
    if rows.key.lower() in ("answer", "words", "codewords"):
        return
    name = rows.key or rows.reading.filename.replace("\\", "/").rpartition("/")[2]
    is_named = _GENERATOR_NAME.search(name) and _are_independent(symbols)
    if not (is_named or may_generate(symbols)):
        return
    if is_named or not (is_spelled or isinstance(rows.items, np.ndarray)):
        raise ambiguous(
            f"the {len(symbols)} rows are linearly independent over GF(3), so they look like "
            "a generator matrix, and not like a list of words",
            "for the code they generate, write a certificate: `answer span(ROWS, over=GF(3))`; "
            'for the rows alone, the JSON {"words": ROWS}',
        )
    rows.reading.note("the rows were read as the whole code, and not as a generator matrix")
