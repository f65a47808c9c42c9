"""Text with a row on each line: CSV, columns of numbers, words, or a bracketed list a line."""

from __future__ import annotations

import re
from itertools import accumulate, compress

import numpy as np

from certlang.families.answers.objects import Colouring, Words
from certlang.formats.columns import data_columns
from certlang.formats.headings import (
    NUMBERED_NAME,
    WORD_COLUMNS,
    are_column_names,
    is_mostly_text,
    is_numeric,
    loose_cells,
    resembles_data,
)
from certlang.formats.notations import counts_up
from certlang.formats.reading import Reading
from certlang.formats.rows import Rows
from certlang.formats.separators import may_mark_thousands, unquoted, with_decimal_points
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.errors import Malformed
from certlang.values.text import show
from certlang.values.types import Array, Value

_MOST_HEADING_LINES = 20
_NAMES = re.compile(r"[a-z]+[0-9]+(?:,[a-z]+[0-9]+)+")  # over rows of several lengths
_STATEMENT = re.compile(r"\s*+[A-Za-z]++(?:\([0-9, ]*+\))? *+[<>]?= *+[0-9]{1,7}+\s*+")
_ROW_LABEL = re.compile(
    r"[ \t]*+(?:[A-Za-z]++[ _]?)?([0-9]++)(?: ?[:=]|\) |\.(?= [\[({]| [^.]*+$))(.*)"
)
# Turns each digit into 0, each gap or sign into a space, and any other byte into x.
_SHAPES = bytes(
    ord("0" if chr(byte) in "0123456789" else " " if chr(byte) in " \t+-" else "x")
    for byte in range(256)
)
_EMPTY = "\0"  # stands for an empty cell once cells are parted by spaces


class Table(Rows):
    """The items are the lines that hold data, each with its cells parted by spaces."""

    is_text = is_bare = True
    items: list[str]

    def __init__(self, text: str, reading: Reading) -> None:
        """`text` holds no comments."""
        count = text.count("\n") + 1
        charge(25 * len(text) + 300 * count, "reading the lines")
        hold(2 * len(text) + 80 * count, "reading the lines")
        reserve(4 * len(text) + 160 * count, "reading the lines")
        if "|" in text and "\n" in text.strip():
            text = text.replace("|", " ")
        lines = unquoted(text, reading).split("\n")
        is_filled = [bool(line.strip(" \t,;[]{}()\xa0\x0c\x1a")) for line in lines]
        self.lines = np.flatnonzero(is_filled) + 1
        super().__init__(list(compress(lines, is_filled)), reading, self._line)
        if not self.items:
            raise Malformed("empty-file", "the file holds no data")
        self._cells: list[list[str]] | None = None
        self._drop_row_labels()
        self._skip_statements()
        heading = self._take_first_line() if reading.header else self._take_heading()
        if heading:
            self._drop_row_labels()
        top = self.items[0]
        self.has_brackets = top.lstrip()[0] in "[{("
        self._part_cells()
        if heading:
            self._refuse_empty_column(heading[-1][1], top)
            self._name_columns(heading)
        self._refuse_empty_cells()
        self._has_names = bool(self.header) or any(_NAMES.fullmatch(line) for _, line in heading)
        self._top = top

    def _line(self, index: int) -> str:
        return f"line {self.lines[index]}"

    def skip(self, count: int) -> None:
        self.items, self.lines, self._cells = self.items[count:], self.lines[count:], None

    def skip_count_line(self) -> None:
        """Remove a first line that is unlike the rows below it and gives their number."""
        first = self.first()
        if self.header or len(self) < 5 or len(first) > 2 or str(len(self) - 1) not in first:
            return
        below = [line.split() for line in self.items[1:3]]
        is_word = len(below[0]) == 1 and len(below[0][0]) == len(below[1][0])
        is_unlike = len(first) != len(below[0]) or (is_word and len(first[0]) < len(below[0][0]))
        # Any other number on the line must be the width, or else it may be a damaged row.
        width = len(below[0][0]) if is_word else len(below[0])
        is_counts = set(first) <= {str(len(self) - 1), str(width)}
        if is_unlike and is_counts:
            self.reading.note(f"{self.where(0)} was taken as the number of rows that follow")
            self.skip(1)

    def skip_index_column(self) -> None:
        """Remove a first column that counts the rows. The caller knows that it is no data."""
        if not self.has_index_column():
            return
        self.reading.note("the first column counts the rows, and was not read")
        self.items, self._cells = [line.split(None, 1)[1] for line in self.items], None

    def has_index_column(self) -> bool:
        if len(self) < 3 or not counts_up([line.split()[0] for line in self.items[:3]]):
            return False
        cells = self.cells()
        return min(map(len, cells)) > 1 and counts_up([row[0] for row in cells])

    def with_doubt_noted(self) -> Table:
        """Note if the first row is like the header 0,1,2,... that pandas writes by default."""
        first = self.first()
        is_csv = self.reading.filename.lower().endswith((".csv", ".tsv"))
        is_padded = len(first) > 1 and not re.search(r"\S \S", self._top)
        is_table = self.separator != " " or is_padded or (len(first) == 1 and is_csv)
        may_be_header = self.reading.header is None and not (self._has_names or self.has_brackets)
        if is_table and may_be_header and len(self) > 1 and self._numbers_columns(first):
            self.reading.doubtful_line = int(self.lines[0])
        return self

    @staticmethod
    def _numbers_columns(cells: list[str]) -> bool:
        return cells == list(map(str, range(len(cells))))

    @property
    def _is_colouring(self) -> bool:
        """Then a column that counts the rows is data: the integers that are coloured."""
        return isinstance(self.reading.answer, Colouring)

    def _drop_row_labels(self) -> None:
        """Such as `1:`, `2.` or `Block 3:`, if they count the rows."""
        if len(self) < 2 or self._is_colouring or not _ROW_LABEL.match(self.items[0]):
            return
        charge(1000 * len(self), "reading the lines")
        found = [_ROW_LABEL.match(line) for line in self.items]
        pairs = [match.groups() for match in found if match and match[2].strip(" \t,;[]{}()")]
        if len(pairs) == len(self) and counts_up([number for number, _ in pairs]):
            self.items = [row for _, row in pairs]
            self.reading.note("the labels that count the rows were not read")

    def _skip_statements(self) -> None:
        """Lines such as `n = 4` or `C(7,3,2) <= 7` above the data."""
        top = self.items[:_MOST_HEADING_LINES]
        count = next((i for i, line in enumerate(top) if not _STATEMENT.fullmatch(line)), 0)
        for index, line in enumerate(top[:count]):
            self.reading.note(f"{self.where(index)} was taken as a title: {show(line.strip(), 60)}")
        self.skip(count)

    def _take_first_line(self) -> list[tuple[int, str]]:
        """The caller says that there is a header. It may stand below titles."""
        heading = self._take_heading()
        if heading and not (len(self) > 1 and self._numbers_columns(loose_cells(self.items[0]))):
            return heading
        if len(self) == 1:
            raise Malformed("empty-file", "the file holds a header, but no data")
        heading.append((int(self.lines[0]), self.items[0]))
        self.skip(1)
        return heading

    def _take_heading(self) -> list[tuple[int, str]]:
        """Remove the titles and column names above the first row of numbers."""
        rows = [loose_cells(line) for line in self.items[: _MOST_HEADING_LINES + 1]]
        start = next((i for i, row in enumerate(rows) if not is_mostly_text(row)), None)
        are_words = isinstance(self.reading.answer, (Words, Colouring)) or self.reading.has_labels
        if start is None:
            if len(rows) == 1 and are_column_names([cell.lower() for cell in rows[0]]):
                raise Malformed("empty-file", "the file holds a header, but no data")
            if len(rows) == 1 or "".join(rows[0]).lower() not in WORD_COLUMNS:
                return []
            start = 1
        # A damaged first row must not pass for a title.
        while start and any(resembles_data(row, rows[start], are_words) for row in rows[:start]):
            start -= 1
        if start == 0 and re.match(r"([,;\t])0(\1[0-9]+)*\s*$", self.items[0]) and len(self) > 1:
            start = int(rows[0] == list(map(str, range(len(rows[0])))))  # as pandas writes
        heading = list(zip(self.lines[:start].tolist(), self.items[:start], strict=True))
        self.skip(start)
        return heading

    def _part_cells(self) -> None:
        text = _without_brackets("\n".join(self.items))
        text = "\n".join([line.rstrip(" \t,;") for line in text.split("\n")])
        self.thousands = may_mark_thousands(text.split("\n"))
        text = with_decimal_points(text, self.reading)
        self.separator = next((mark for mark in ";,\t" if mark in text), " ")
        if self.separator == "\t" and not self._tabs_part_cells(text):
            self.separator = " "
        if self.separator != " ":
            text = self._split(text, self.separator)
        self.items = text.split("\n")

    def _tabs_part_cells(self, text: str) -> bool:
        """Tabs may also just align columns; then two in a row are not an empty cell."""
        counts = {line.count("\t") for line in self.items}
        return len(counts) == 1 and not re.search(r"[^\s] +[^\s]", text)

    def _split(self, text: str, separator: str) -> str:
        if re.search(r"[a-z/]", text):  # 1 + sqrt(3) is one cell
            text = re.sub(r"(?<=[\w)]) ([-+*/]) (?=[\w(])", r"\1", text)
        blanks = " \t".replace(separator, "")
        bare = text.translate(dict.fromkeys(map(ord, blanks)))
        if separator == ";" or len(bare) < len(text):
            other = "," if separator == ";" else ""
            mixed = re.search(rf"[0-9][{blanks}{other}]++[-+.]?[0-9]", text)
            if mixed and separator != "\t":
                index = text.count("\n", 0, mixed.start())
                message = f"{self.where(index)} mixes separators: {show(self.items[index].strip())}"
                hint = "use one separator, a point in decimals, and nothing between thousands"
                raise Malformed("ambiguous-layout", message, hint)
        if separator * 2 in bare or f"\n{separator}" in f"\n{bare}":
            empty = rf"(^|{separator})[{blanks}]*+(?={separator})"
            text = re.sub(empty, rf"\1{_EMPTY}", text, flags=re.MULTILINE)
        if len(bare) < len(text):  # a cell of several words stays one cell
            text = re.sub(rf"(?<=[^\s{separator}]) +(?=[^\s{separator}])", "_", text)
        return text.replace(separator, " ")

    def _refuse_empty_column(self, header: str, row: str) -> None:
        """Separators at the end of a row mean nothing, unless the header names a column there."""
        mark, width = self.separator, len(self.first())
        named = header.rstrip(" \t,;").count(mark) + 1
        if mark != " " and width < named == row.count(mark) + 1:
            raise Malformed("empty-cell", f"{self.where(0)}: cell {width + 1} is empty")

    def _name_columns(self, heading: list[tuple[int, str]]) -> None:
        width = len(self.first())
        for number, line in heading:
            names = line.split(None if self.separator == " " else self.separator)
            names = [name.strip().lower() for name in names]
            while len(names) > width and not names[-1]:
                names.pop()
            if len(names) == width - 1 > 1 and all(map(NUMBERED_NAME.fullmatch, names)):
                names.insert(0, "")  # as R writes
            if len(names) == width:
                self.header = names
            role = "a header" if len(names) == width else "a title"
            self.reading.note(f"line {number} was taken as {role}: {show(line.strip(), 60)}")
        if len(self.header) < 2 or not self._has_even_rows():
            return
        columns = data_columns(self.header, self._column, self.reading)
        if columns != list(range(width)):
            self.keep_columns(columns)

    def _has_even_rows(self) -> bool:
        charge(10 * sum(map(len, self.items)) + 100 * len(self), "reading the columns")
        return all(len(line.split()) == len(self.header) for line in self.items)

    def _column(self, place: int) -> list[str]:
        """Only its first cells if they show it to be plain data, which spares a long table's."""
        top = [line.split()[place] for line in self.items[:3]]
        if all(map(is_numeric, top)) and not counts_up(top):
            return top
        return [row[place] for row in self.cells()]

    def keep_columns(self, columns: list[int]) -> None:
        """Keep these columns, in this order. All rows have a cell for each name in the header."""
        self._cells = [[row[column] for column in columns] for row in self.cells()]
        self.items = list(map(" ".join, self._cells))
        self.header = [self.header[column] for column in columns]

    def _refuse_empty_cells(self) -> None:
        if _EMPTY in "".join(self.items):
            index = next(i for i, line in enumerate(self.items) if _EMPTY in line)
            cells = self.items[index].split()
            if _EMPTY not in cells:
                message = f"{self.where(index)} holds a NUL character"
                raise Malformed("not-text", message, "save the file as UTF-8 text")
            message = f"{self.where(index)}: cell {cells.index(_EMPTY) + 1} is empty"
            raise Malformed("empty-cell", message)

    def first(self) -> list[str]:
        return self.items[0].split()

    def cells(self) -> list[Value]:
        if self._cells is None:
            size = sum(map(len, self.items))
            charge(25 * size + 300 * len(self), "reading the cells")
            hold(22 * size + 100 * len(self), "reading the cells")
            self._cells = [line.split() for line in self.items]
        return self._cells

    def words(self) -> list[str] | None:
        if len(self.first()) > 1:
            return None
        words = " ".join(self.items).split()
        return words if len(words) == len(self) else None

    def grid(self) -> Array:
        # NumPy reads rows of small integers in C. It is given nothing that it might round.
        data = " ".join(self.items).encode()
        shapes = data.translate(_SHAPES)
        if b"x" not in shapes and b"0" * 19 not in shapes:
            charge(20 * len(data), "reading numbers")
            hold(4 * len(data), "reading numbers")
            try:
                return np.loadtxt(self.items, np.int64, comments=None, ndmin=2)
            except ValueError:
                pass  # the general way finds the line at fault
        return super().grid()


def _without_brackets(text: str) -> str:
    """Drop the brackets round each line. Any others stay, and are refused as cells."""
    for opening, closing in ("[]", "{}", "()"):
        if opening in text:
            row = rf"^([^\n{re.escape(opening)}]*[:=])?[ \t]*\{opening}(.*)\{closing}[ \t,;]*$"
            text = re.sub(row, _unbracketed, text, flags=re.MULTILINE)
    return text


def _unbracketed(row: re.Match[str]) -> str:
    """The first and last brackets of (1+2)^(1/3) are no pair."""
    depths = accumulate(1 if mark == "(" else -1 for mark in re.findall("[()]", row[2]))
    is_pair = ")" not in row[2] or min(depths) >= 0
    return f"{row[1] or ''} {row[2]}" if is_pair else row[0]
