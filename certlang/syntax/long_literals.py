"""A short cut for long displays of constants, which the parser would take a token at a time.

It accepts only what it is sure of. Anything else, errors included, is left to the parser.
"""

from __future__ import annotations

import json
import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from certlang.runtime.budget import charge, hold, reserve
from certlang.syntax.array_literals import ROW_TYPES, as_packed
from certlang.syntax.literals import signed_value
from certlang.syntax.tree import Constant
from certlang.values.containers import make_set
from certlang.values.types import List, Set, Value

SHORTEST = 200  # characters
_SHORTEST_ARRAY = 4000  # characters of integers; fractions are slower to make one by one
_LONG_TEXT = 20_000
_DEEPEST = 40
_WHAT = "reading a literal"
_PLAIN = r"[-0-9,./ \t\r\n()\[\]{}]*+"
_CONSTANTS = re.compile(
    rf"""{_PLAIN}(?:(?:"[0-9A-Za-z]*+"|'[0-9A-Za-z]*+'|#[^\r\n]*+|(?<=[0-9])[eE]\+?){_PLAIN})*+"""
)
# In a long display that also holds other things, the rows of integers are still read whole.
_INTEGER = r" *+-?(?:0|[1-9][0-9]{0,17}+) *+"
_SHORT_ROW = re.compile(rf"[\[({{]{_INTEGER}(?:,{_INTEGER}){{1,99}}+[\])}}]")
_OPENS_WORDS = re.compile(r"""([\[{])[ \t\r\n]*+(["'])""")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_NESTING = bytes((chr(byte) in "([{") - (chr(byte) in ")]}") & 255 for byte in range(256))
# JSON has one kind of bracket, so the others leave a mark at both ends of their array.
_AS_JSON = {b"(": b"[null,", b")": b",null]", b"{": b"[true,", b"}": b",true]", b"'": b'"'}


class LongLiterals:
    def __init__(self, text: str, rows: bool = False) -> None:
        self.text, self.reads_rows = text, rows or len(text) > _LONG_TEXT
        self.resume = 0  # nothing before this is worth another look
        self.resume_words = 0  # the same, for `_words`
        self.deepest = 0  # no less than the nesting of the last display

    def read(self, start: int) -> Constant | None:
        """The display whose bracket is at `start`, if it holds only constants."""
        row = _SHORT_ROW.match(self.text, start) if self.reads_rows else None
        if row and row[0][0] + row[0][-1] in ROW_TYPES:
            charge(150 * len(row[0]), _WHAT)
            hold(16 * len(row[0]), _WHAT)
            value = ROW_TYPES[row[0][0] + row[0][-1]](map(int, row[0][1:-1].split(",")))
            return Constant(value, start=start, stop=row.end())
        if start >= self.resume_words and (words := self._words(start)):
            return words
        data = self._extent(start) if start >= self.resume else None
        if data is None or len(data) < SHORTEST:
            return None
        self.resume = start + len(data)
        reserve(40 * len(data), _WHAT)
        charge(12 * len(data), _WHAT)
        is_long = len(data) * (4 if b"." in data or b"/" in data else 1) >= _SHORTEST_ARRAY
        value = as_packed(data) if is_long else None
        if value is None:
            value = _as_objects(data, self.deepest)
        return None if value is None else Constant(value, start=start, stop=self.resume)

    def _words(self, start: int) -> Constant | None:
        """A list or a set of strings without escapes or comments, which is nearly JSON."""
        opening = _OPENS_WORDS.match(self.text, start)
        if opening is None:
            return None
        end = self.text.find("]" if opening[1] == "[" else "}", start)
        self.resume_words = end if end > 0 else len(self.text)
        if end - start < SHORTEST:
            return None
        charge(8 * (end - start), _WHAT)
        reserve(16 * (end - start), _WHAT)
        inside = self.text[start + 1 : end].rstrip(" \t\r\n").removesuffix(",")
        if any(mark in inside for mark in ("\\", "[", "{", "'" if opening[2] == '"' else '"')):
            return None
        try:
            words = json.loads("[" + inside.replace("'", '"') + "]")
            "".join(words)  # the quickest test that they are all strings
        except (ValueError, TypeError):
            return None
        charge(len(words) * (60 if opening[1] == "[" else 250), _WHAT)
        hold(len(inside) + len(words) * (57 if opening[1] == "[" else 120), _WHAT)
        return Constant((List if opening[1] == "[" else Set)(words), start=start, stop=end + 1)

    def _extent(self, start: int) -> bytes | None:
        """The display up to its closing bracket, with comments blanked out."""
        data, depth, window, self.deepest = b"", 0, SHORTEST, 0
        while True:
            place = start + len(data)
            run = _CONSTANTS.match(self.text, place, place + window)
            part = run[0] if run else ""
            if len(part) < (1 if data else SHORTEST // 2):
                return None
            if "#" in part:
                if part.rfind("#") > max(part.rfind("\n"), part.rfind("\r")):
                    rest = _REST_OF_LINE.match(self.text, place + len(part))
                    part += rest[0] if rest else ""
                part = re.sub(r"#[^\r\n]*", lambda comment: " " * len(comment[0]), part)
            charge(20_000 + 6 * len(part), _WHAT)
            block = part.encode()
            steps = np.frombuffer(block.translate(_NESTING), np.int8)
            brackets = np.flatnonzero(steps != 0)
            depths = depth + np.cumsum(steps[brackets])
            self.deepest = max(self.deepest, int(depths.max(initial=0)))
            if self.deepest > _DEEPEST:
                self.resume = place + len(part)
                return None
            closed = np.flatnonzero(depths == 0)
            if len(closed):
                return data + block[: brackets[closed[0]] + 1]
            depth = depths[-1] if len(depths) else depth
            data, window = data + block, 4 * window


def _as_objects(data: bytes, depth: int) -> Value:
    objects = sum(data.count(mark, 1) for mark in b"[({./" if data.find(mark, 1) > 0)
    charge(15 * len(data) + 1500 * objects, _WHAT)
    hold(8 * len(data) + 120 * objects, _WHAT)
    read_number = _decimal
    if b"/" in data:  # JSON hands over a quotient if it looks like a number with an exponent
        if any(mark in data for mark in b"\"'.eE"):
            return None
        data, read_number = data.replace(b" / ", b"/").replace(b"/", b"e"), _quotient
    is_plain = not any(bracket in data for bracket in (b"(", b")", b"{", b"}"))
    for attempt in ("as written", "without trailing commas"):
        if attempt != "as written":
            data = re.sub(rb",(?=\s*+[\])}])(?<![\[({],)", b"", data)
            if re.search(rb"\[\s+\]", data):  # it may have held a lone comma
                return None
        marked = data
        for bracket, mark in _AS_JSON.items():
            marked = marked.replace(bracket, mark) if bracket in data else marked
        try:
            return _converted(
                json.loads(marked, parse_float=lru_cache(256)(read_number)), depth, is_plain
            )
        except ValueError:
            continue
    return None


def _decimal(text: str) -> Value:
    whole, _, decimals = text.partition(".")
    if len(text) > 40 or not decimals.isdigit():
        return signed_value(text)
    return _ratio(int(whole + decimals), 10 ** len(decimals))


def _quotient(text: str) -> Value:
    above, _, below = text.partition("e")
    if below.lstrip("-")[0] == "0":
        raise ValueError("a division by zero, or a leading zero")
    return _ratio(int(above), int(below))


def _ratio(numerator: int, denominator: int) -> int | Fraction:
    return Fraction(numerator, denominator) if numerator % denominator else numerator // denominator


def _converted(items: list[Any], depth: int, is_plain: bool) -> Value:
    # In place, so that the number of objects stays level and the collector stays idle.
    for place, item in enumerate(items if depth > 1 else ()):
        if type(item) is list:
            is_row = is_plain and depth == 2
            items[place] = List(item) if is_row else _converted(item, depth - 1, is_plain)
    first, last = (items[0], items[-1]) if items else (0, 0)
    if first is None and last is None and len(items) > 3:  # (1) is no tuple
        return tuple(items[1:-1])
    if first is True and last is True:
        return Set(items[1:-1]) if len(items) < 256 else make_set(items[1:-1])
    if first is None or first is True or last is None or last is True:
        raise ValueError("the brackets do not match")
    return List(items)
