"""Nested lists: JSON, and lists as Python, NumPy, Mathematica, Maple and GAP print them."""

from __future__ import annotations

import json
import re
from collections.abc import Callable

from certlang.formats.reading import Decimal
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.text import show
from certlang.values.types import Value

_CLOSING = {"[": "]", "{": "}", "(": ")"}
_ATOM = r"""[^\s,;\[\]{}()"']"""
_PARENTHESES = r"\((?:[^(),\n]|\((?:[^(),\n]|\([^(),\n]*+\))*+\))*+\)"
_FORMULA = (
    rf"(?:(?:sqrt|sin|cos|exp|log){_PARENTHESES}|{_PARENTHESES}(?= ?[*/^])"
    rf"|(?<=[-*/^]){_PARENTHESES}| [-+*/] |{_ATOM})++"
)
WRAPPER = r"(?:(?:np\.|numpy\.)?array|(?:torch\.)?tensor|frozenset|Edge(?:Data)?View)\("
_TOKEN = re.compile(
    r"(?P<row>\[[-+0-9.eE/,\s]*+\]|\{[-+0-9.eE/,\s]*+\}|\([-+0-9.eE/\s]*+,[-+0-9.eE/,\s]*+\))"
    rf"|(?P<call>{WRAPPER}|Matrix\(\s*(?:\d+\s*,\s*\d+\s*,)?|Triad(?:Set)?\()"
    r"|(?P<option>dtype=[\w.]+)"
    rf"""|"(?P<string>[^"\n]*)"|'(?P<quoted>[^'\n]*)'|(?P<atom>{_FORMULA})|(?P<mark>[^\s])"""
)
_GAP_IN_ROW = re.compile(r"[0-9.]\s++(?=[-+.0-9])")
_EMPTY_CELL = re.compile(r"[\[{(,]\s*,")


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def load_json(text: str, number: Callable[[str], Value] = Decimal) -> Value:
    """JSON whose decimals go to `number` as written. Raises `json.JSONDecodeError`."""
    marks = text.count(",") + text.count("[") + text.count("{")
    charge(10 * len(text) + 60 * marks + 300 * text.count("."), "reading JSON")
    hold(len(text) + 40 * marks + 60 * (text.count("[") + text.count(".")), "reading JSON")
    options: dict[str, Value] = {"parse_float": number, "parse_constant": number}
    try:
        return json.loads(text, object_pairs_hook=_object, **options)
    except json.JSONDecodeError:
        raise
    except ValueError:  # an integer too long for Python's `int`
        return json.loads(text, object_pairs_hook=_object, parse_int=number, **options)


def _object(pairs: list[tuple[str, Value]]) -> dict[str, Value]:
    fields: dict[str, Value] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value:
            raise Malformed("repeated-key", f"a JSON object has the key {show(key)} twice")
    return fields


def json_places(text: str, key: str) -> Callable[[int], str]:
    """Names the items of the list under `key`, or of the whole text, by their lines."""

    def where(index: int) -> str:
        opening = rf'"{re.escape(key)}"\s*:\s*\[\s*' if key else r"\A\s*\[\s*"
        starts = list(re.finditer(opening, text))
        entry = f"entry {index + 1}"
        if len(starts) != 1:
            return entry
        offset, skip = starts[0].end(), json.JSONDecoder(parse_int=str).raw_decode
        gap = re.compile(r"\s*,?\s*")
        try:
            for _ in range(index):
                offset = gap.match(text, skip(text, offset)[1]).end()  # type: ignore[union-attr]
        except ValueError:
            return entry
        return f"line {line_at(text, offset)} ({entry})"

    return where


def load_lists(text: str, start: int = 0) -> tuple[list[Value], Callable[[int], str]]:
    """The list that starts at `start`, or the several that follow each other; and its places.

    Any kind of bracket makes a list, commas are optional, and cells are left as text.
    """
    charge(200 * (len(text) - start), "reading nested lists")
    hold(40 * (len(text) - start), "reading nested lists")
    if empty := _EMPTY_CELL.search(text, start):
        raise Malformed("empty-cell", f"line {line_at(text, empty.end())} has an empty entry")
    items: list[Value] = []
    offsets: dict[int, list[int]] = {}  # for each list near the top, where its items start
    stack: list[tuple[list[Value], str, int]] = []
    commas: set[int] = set()  # the lists that have one
    gaps: dict[int, int] = {}  # for a list, a place where only a space parts two cells
    closed: list[Value] = []  # kept, so that no two lists share an id
    previous: str | None = None

    def add(item: Value, offset: int) -> None:
        items.append(item)
        if len(stack) < 4:
            offsets.setdefault(id(items), []).append(offset)

    for token in _TOKEN.finditer(text, start):
        kind, found, offset = token.lastgroup, token[0], token.start()
        if kind == "row":
            if "," in found and (gap := _GAP_IN_ROW.search(found)):
                raise _without_comma(text, offset + gap.end())
            add(found[1:-1].replace(",", " ").split(), offset)
        elif kind == "call" or found in _CLOSING:
            stack.append((items, found, offset))
            items = []
        elif found in "]})":
            if not stack or _CLOSING.get(stack[-1][1], ")") != found:
                raise _stray(text, offset, f"`{found}` closes no bracket")
            inner, (items, opening, offset) = items, stack.pop()
            add(inner[0] if opening not in _CLOSING and len(inner) == 1 else inner, offset)
            closed.append(inner)
        elif found == ",":
            commas.add(id(items))
        elif kind == "option" or (found in ";:" and not stack):
            pass
        elif kind == "mark" or not stack:
            raise _stray(text, offset, f"{show(found)} is not part of a list")
        elif found.strip(".") == "":
            raise _stray(text, offset, f"`{found}` stands for entries that were left out")
        else:
            if kind == "atom" and previous == "atom":
                gaps.setdefault(id(items), offset)
            add(token[kind or 0], offset)
        previous = kind
    for each in commas & gaps.keys():
        raise _without_comma(text, gaps[each])
    if stack:
        raise _stray(text, stack[-1][2], f"`{stack[-1][1]}` is never closed")
    top = items[0] if len(items) == 1 and type(items[0]) is list else items
    starts = offsets.get(id(top)) or [start] * len(top)
    return top, lambda index: f"line {line_at(text, starts[index])} (entry {index + 1})"


def _without_comma(text: str, offset: int) -> Malformed:
    message = f"line {line_at(text, offset)}: a space parts two entries of a list that has commas"
    return Malformed("ambiguous-layout", message, "write * in a product, and else a comma")


def _stray(text: str, offset: int, fault: str) -> Malformed:
    return Malformed("stray-text", f"line {line_at(text, offset)}: {fault}")
