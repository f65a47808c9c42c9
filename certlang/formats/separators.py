"""Commas and quotes, which part cells in one file and are part of a cell in another."""

from __future__ import annotations

import re
from urllib.parse import quote

from certlang.formats.nested import line_at
from certlang.formats.reading import Reading
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.text import show

_QUOTED = re.compile(r""""[^"\n]*+"|(?<!\w)'[^'\n]*+'(?!\w)""")
_HAS_SEPARATOR = re.compile(r"[,;\t]|\S +\S")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(?:,[0-9]{3})++")
_WITH_COMMA = r" *+[-+]?[0-9]++(?:,[0-9]++)?(?:[eE][-+]?[0-9]++)? *+"


def unquoted(text: str, reading: Reading) -> str:
    """The text without its quotes. A quoted cell stays one cell, unless it is a whole row."""
    if '"' not in text and "'" not in text:
        return text
    charge(100 * len(text), "reading the cells")

    def bare(found: re.Match[str]) -> str:
        cell = found[0][1:-1].strip()
        before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
        is_row = before in "\n" and after in "\n"
        if (
            is_row and not cell and text[: found.start()].strip()
        ):  # as pandas writes a missing value
            raise Malformed("empty-cell", f"line {line_at(text, found.start())}: the cell is empty")
        if not _HAS_SEPARATOR.search(cell) or _is_formula(cell):
            return cell
        is_number = re.fullmatch(_WITH_COMMA, cell) or _THOUSANDS.fullmatch(cell)
        if is_row and not is_number:
            return cell
        if re.search("[A-Za-z]{2}", cell):
            return re.sub(r"[,;]", "", cell) if not reading.has_labels else quote(cell, safe="")
        if reading.has_labels and not is_number:
            return quote(cell, safe="")
        message = f"line {line_at(text, found.start())}: the cell {show(cell)} is not one number"
        hint = "write a point in decimals, nothing between thousands, and a number in each cell"
        raise Malformed("not-a-number", message, hint)

    return _QUOTED.sub(bare, text).replace('"', "").replace("'", "")


def _is_formula(cell: str) -> bool:
    return not re.search("[,;\t]", cell) and bool(re.search(r"sqrt|[/*^]", cell))


def with_decimal_points(text: str, reading: Reading) -> str:
    """Where semicolons or tabs part the cells, as in much of Europe, a comma is a decimal point."""
    separator = next((mark for mark in ";\t" if mark in text), None)
    if separator is None or "," not in text or "\n" not in text:
        return text
    charge(100 * len(text), "reading the cells")
    cells = re.split(f"[{separator}\n]", text)
    if not all(re.fullmatch(_WITH_COMMA, cell) for cell in cells):
        return text
    parted = [cell.strip() for cell in cells if "," in cell]
    are_whole = all(re.fullmatch(r"[^,]*,0+", cell) for cell in parted)
    if all(map(_THOUSANDS.fullmatch, parted)) or not (are_whole or reading.has_fractions):
        return text
    reading.note("read each comma as a decimal point")
    return text.replace(",", ".")


def may_mark_thousands(lines: list[str]) -> str | None:
    """A number such as 1,200, if each comma between two digits could be one of its kind."""
    text = "\n".join(lines)
    if not re.search("[0-9],[0-9]", text):
        return None
    charge(50 * len(text), "reading the cells")
    runs = re.findall(r"-?[0-9.]++(?:,[0-9.]++)++", text)
    is_alone = len(runs) == 1 and runs[0] == text.strip() and ",0" not in text
    return runs[0] if all(map(_THOUSANDS.fullmatch, runs)) and not is_alone else None
