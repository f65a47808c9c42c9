"""Reads the tokens of a text in step with its syntax tree, and loses none of its comments."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from certlang.editor.documents import SHORT_ROW, Bracket, Document, Noted, finished, row
from certlang.syntax.tokens import NEXT_TOKEN

OPENING = ("(", "[", "{")
_CLOSING = (")", "]", "}")
_ENDS_ITS_LINE = re.compile(r"[^\r\n#]*#")
_PLAIN_QUOTES = re.compile(r"'[^'\"\\]*'")
_INNERMOST = re.compile(r"[(\[{][^#()\[\]{}]*[)\]}]")
_SCALAR = re.compile(r"""[-+.\w"']+""")
_WITHOUT_SPACE = str.maketrans("'", '"', " \t\r\n")
_NESTING = bytes((chr(byte) in OPENING) - (chr(byte) in _CLOSING) & 255 for byte in range(256))


class Cursor:
    """`word` is the next token, from `start` to `stop`, and `gap` is what stands before it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._move(0)

    def _move(self, place: int) -> None:
        found = NEXT_TOKEN(self.text, place)
        self.kind = str(found.lastgroup) if found else "END"
        self.start, self.stop = found.span(self.kind) if found else (place, place)
        self.word, self.gap = self.text[self.start : self.stop], self.text[place : self.start]

    def following(self) -> int:
        """Where the token after the next one starts."""
        found = NEXT_TOKEN(self.text, self.stop)
        return found.start(str(found.lastgroup)) if found else self.stop

    def comments(self) -> str:
        """Takes the gap away from the next token, and gives it if it holds a comment."""
        gap, self.gap = self.gap, ""
        return gap if "#" in gap else ""

    def take(self) -> Document:
        word, gap = self.word, self.gap
        if self.kind == "STRING":
            plain = _PLAIN_QUOTES.fullmatch(word)
            word = f'"{word[1:-1]}"' if plain else word.replace("\r\n", "\n")
        self._move(self.stop)
        return Noted(gap, word) if "#" in gap else word

    def skip(self, word: str) -> bool:
        """Drops the next token if it is `word`. Its comments pass to the token after it."""
        if self.word != word:
            return False
        gap = self.comments()
        self._move(self.stop)
        self.gap = gap + self.gap
        return True

    def bracket(self, read_item: Callable[[], Document], kind: str = "display") -> Document:
        """From an opening bracket to its partner. `kind` is "display", "call" or "index"."""
        before, opening = self.comments(), self.word
        self.take()
        items: list[Document] = []
        gaps, line_starts, line_start, has_comma = {}, set(), 0, False
        while True:
            if _ENDS_ITS_LINE.match(self.gap):
                line_starts.add(line_start)
            if "\n" in self.gap:
                line_start = len(items)
            if gap := self.comments():
                gaps[len(items)] = gap
            if self.word in _CLOSING:
                break
            items.append(read_item())
            has_comma = self.skip(",")
        found = Bracket(opening, items, self.word, kind == "display", None, gaps=gaps)
        self.take()
        found.line_starts = frozenset(line_starts)
        makes_tuple = kind == "index" or (kind == "display" and opening == "(")
        found.needs_comma = makes_tuple and has_comma and len(items) == 1
        return row(Noted(before, ""), finished(found)) if before else finished(found)

    def literal(self, stop: int | None = None) -> Document:
        """A long display of constants, for which the parser made no nodes, or a part of one."""
        if stop is None or self.text.find("#", self.start, stop) >= 0:
            found = (_INNERMOST if self.word in OPENING else _SCALAR).match(self.text, self.start)
            if found is None:
                return self.bracket(self.literal)
            stop = found.end()
        before, text = self.comments(), self.text[self.start : stop].translate(_WITHOUT_SPACE)
        self._move(stop)
        for closing in _CLOSING:
            text = text.replace("," + closing, closing)
        document = _data(text.replace(",", ", "))
        return row(Noted(before, ""), document) if before else document


def _data(text: str) -> Document:
    """The document for constants that are already spaced as they will be printed."""
    if len(text) <= SHORT_ROW or text[0] not in OPENING:
        return text
    inside = text[1:-1]
    if not any(bracket in inside for bracket in OPENING):
        return Bracket(text[0], inside.split(", "), text[-1], True, text)
    raw = inside.encode()
    depths = np.cumsum(np.frombuffer(raw.translate(_NESTING), np.int8), dtype=np.int8)
    commas = np.flatnonzero((np.frombuffer(raw, np.uint8) == ord(",")) & (depths == 0)).tolist()
    bounds = zip([-2, *commas], [*commas, len(inside)], strict=True)
    return Bracket(text[0], [_data(inside[a + 2 : b]) for a, b in bounds], text[-1], True, text)
