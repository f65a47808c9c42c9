"""Telling titles and the names of columns from rows of data."""

from __future__ import annotations

import re

from certlang.formats.reading import NOT_FINITE, NUMBER

_SIGNS = re.compile(r"[-+]+")
MISSING = re.compile(r"n/?a|null|none|#.*", re.IGNORECASE)
WORD_COLUMNS = {"word", "words", "code", "codeword", "point", "points", "vector", "cap", "bits"}
WORD_COLUMNS |= {"colour", "color", "colours", "colors", "class", "block", "blocks"}
WORD_COLUMNS |= {"value", "sign"}
EDGE_HEADERS = ("source target", "src dst", "from to", "u v", "node1 node2", "vertex1 vertex2")
NUMBERED_NAME = re.compile(r"[a-z]+[0-9]+")


def is_numeric(cell: str) -> bool:
    cell = cell.replace("\N{MINUS SIGN}", "-")
    return bool(NUMBER.fullmatch(cell) or _SIGNS.fullmatch(cell) or NOT_FINITE.fullmatch(cell))


def are_column_names(names: list[str]) -> bool:
    return names[-1] in WORD_COLUMNS or " ".join(names) in EDGE_HEADERS or set(names) <= set("xyzr")


def loose_cells(line: str) -> list[str]:
    cells = re.findall(r"[^\s,;\[\]{}]+", line[:10_000])
    return [cell if is_numeric(cell) else cell.strip("():") or cell for cell in cells] or [line]


def is_mostly_text(cells: list[str]) -> bool:
    numeric = sum(is_numeric(cell) for cell in cells)
    return not is_numeric(cells[0]) and not cells[0][0].isdigit() and 2 * numeric < len(cells)


def resembles_data(cells: list[str], row: list[str], are_words: bool) -> bool:
    """Whether a line of text could be a row like `row`, or a damaged one."""
    if all(MISSING.fullmatch(cell) for cell in cells):
        return True
    if len(cells) != len(row):
        return False
    if len(cells) > 1:
        return any(map(is_numeric, cells)) or len(set(cells)) == 1
    if cells[0].isalpha() and not are_words:
        return False
    has_same_length = len(cells[0]) == len(row[0]) and cells[0].lower() not in WORD_COLUMNS
    return (has_same_length and len(row[0]) > 1) or sum(map(str.isdigit, cells[0])) > 1
