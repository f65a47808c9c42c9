"""The value of a boxed answer: its nesting is fitted to the shape that the problem asks for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import NamedTuple, TypeAlias

from certlang.interpreter.latex import read_number
from certlang.models.replies.nesting import Group, Node, parse
from certlang.models.replies.shapes import LABEL, NUMBER, LonePart, Shape, list_of
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.text import cut
from certlang.values.types import List, Set, Value

_LISTS = ("list", "set", "record")
_WORDS = ("word", "point")
_DECIMAL = re.compile(r"[+-]?[0-9]*\.[0-9]+(?:[eE][+-]?[0-9]{1,9})?")
_SPACED_NUMBERS = re.compile(r"[+-]?[0-9./]++(?:\s++[+-]?[0-9./]++)++")
_SPACED_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?: [0-9]{3})++")
_COMMA_THOUSANDS = re.compile(r"\s*(?:\w+\s*=\s*)?([+-]?[1-9][0-9]{0,2}(?:,[0-9]{3})++)\s*")
_GROUPED = re.compile(r"(?<![0-9])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])")
_GROUPED_WITH_ZERO = re.compile(r"(?<![0-9])[1-9][0-9]{0,2},0[0-9]{2}(?![0-9])")
_TIGHT_COMMA = re.compile(r"[0-9],(?![0-9]{3}(?![0-9]))[0-9]")  # which cannot mark thousands
_DECIMAL_COMMA = re.compile(r"[0-9](?<!_\{[0-9]),[0-9]")
_COMMA_CHAIN = re.compile(r"[0-9],[0-9]++,[0-9]")
_OTHER_SEPARATOR = re.compile(r"[0-9](?:, |\s*+(?:;|\\q?quad)|[ \t]*+\n)[^0-9]{0,12}+[0-9]")
_TWO_SEPARATORS = re.compile(r"[0-9]\s*+;[^0-9]{0,12}+[0-9]")
_COUNT_AT_THE_END = re.compile(r"[0-9](?:[\s,~]|\\[ ,;:]|\\q?quad)++(\([0-9]++\))[\s.$]*+\Z")
_PADDED = re.compile(r"0[0-9]")
_SIGNS = re.compile(r"[+\-\s]+|[01]{2,}")
_SIZE_OF = re.compile(r"\s*+(?:\\(?:left|lvert)\s*+)?[|#]|\s*+\\#")
_COUNT = re.compile(r"[^0-9,]*+[0-9.]++[^0-9,]*+")
_IN_BARE_BRACES = re.compile(r"\s*+\{\s*+[0-9]++\s*+\}\s*+")
_SPACE_AFTER_COMMA = re.compile(r",\s*+(?:\\(?:[ ,;:]|q?quad)\s*+|~)++")
_SET_BRACE = re.compile(r"(?<![A-Za-z}^_])\{|\\lbrace")
_INNER_SIGN = re.compile(r"[0-9]\s*+[-+]")
_PRIMED = re.compile(r"\w++'++")
_LETTER = re.compile(r"(\\(?:math(?:bf|cal|bb|frak|sf)|boldsymbol|bm)\s*+\{?)?\b([A-Za-z])\b")
_LONGEST_PART = 300
_NOT_OF_A_WORD = re.compile(r"""[\s{}"']""")

Decimals: TypeAlias = Callable[[str], Value]


class _Cell(NamedTuple):
    text: str
    kind: str


class _Class(list["_Fitted"]):
    """A list that stands for a set."""


_Fitted: TypeAlias = _Cell | list["_Fitted"]


def read_boxed(text: str, shape: Shape, decimal: Decimals) -> Value:
    """`decimal` gives the value of a number written with a point, which may count as rounded."""
    if shape == NUMBER and (grouped := _COMMA_THOUSANDS.fullmatch(text)):
        text = grouped[1].replace(",", "")
    if NUMBER in _options(shape) and _COMMA_THOUSANDS.fullmatch(text):
        raise _two_options()
    # A set and a list are nested alike, so braces cannot choose between them.
    if _has_two_list_options(shape) and _SET_BRACE.search(text):
        raise _two_options()
    whole = parse(text)
    if not whole.rows:
        raise Malformed("empty-answer", "the box is empty; put the whole answer inside it")
    only = whole.rows[0][0] if len(whole.items) == 1 else None
    is_bare_number = only is not None and shape.kind == "choice" and NUMBER in _options(shape)
    node = only if only is not None and (isinstance(only, Group) or is_bare_number) else whole
    # With a bracket added, `00, 01` would be the one list [0, 1].
    is_padded = any(isinstance(item, str) and _PADDED.match(item) for item in _items(node))
    attempts = (node,) if is_padded and _leaf(shape) == "number" else (node, Group([[node]]))
    # The stated lengths choose between readings. If none has them, the family says what is wrong.
    for exact in (True, False):
        for attempt in attempts:
            if (fitted := _fit(attempt, shape, exact)) is not None:
                value = _value(fitted, decimal)
                if shape.allows("label"):
                    _refuse_merged_labels(fitted, decimal)
                    _refuse_two_fonts(text)
                _refuse_run_together(text, fitted)
                return value
    return _value(_as_written(only or whole, _leaf(shape)), decimal)


def lone_part(text: str, shape: Shape) -> LonePart | None:
    """Whether a box holds less than an answer: a bare number, or one member of a list."""
    if len(text) > _LONGEST_PART or not shape.parts or shape.length == 1:
        return None
    charge(30_000, "reading LaTeX")
    if _IN_BARE_BRACES.fullmatch(text):  # which TeX does not print
        return "number"
    try:
        whole = parse(text.split("=")[-1] if _SIZE_OF.match(text) else text)
    except Malformed:
        return "number" if _COUNT.fullmatch(text) else None
    only = whole.items[0] if len(whole.items) == 1 else None
    fitted = _fit(only if isinstance(only, Group) else whole, shape, exact=True)
    if isinstance(only, str):
        if isinstance(fitted, _Cell) or (isinstance(fitted, list) and len(fitted) > 1):
            return None  # a word, or entries with spaces between them
        is_word = fitted is not None and _leaf(shape) in _WORDS
        return "member" if is_word else "number" if re.search("[0-9]", only) else None
    if fitted is None:
        return "member" if _fit(Group([[only or whole]]), shape, exact=True) else None
    is_bracketed_alone = only is not None and len(only.items) == 1
    return "member" if len(fitted) == 1 and not is_bracketed_alone else None


def _fit(node: Node, shape: Shape, exact: bool) -> _Fitted | None:
    charge(600, "reading LaTeX")
    if shape.kind == "either":
        options = (_fit(node, option, exact) for option in shape.parts)
        return next((fitted for fitted in options if fitted is not None), None)
    if shape.kind == "choice":
        return _fit_choice(node, shape, exact)
    if isinstance(node, str):
        if shape == list_of(LABEL, len(node)) and node.isalnum():  # a block such as 124
            return [_Cell(letter, "label") for letter in node]
        return None if shape.kind in _LISTS else _fit_cell(node, shape, exact)
    items = node.items
    if len(items) == 1 and not shape.allows("choice"):
        inner = items[0]
        is_empty = isinstance(inner, Group) and not inner.rows
        if not is_empty and (fitted := _fit(inner, shape, exact)) is not None:
            return fitted
    if shape.kind in _WORDS:
        return _fit_letters(node, shape, exact)
    if shape.kind not in _LISTS:
        return None
    for reading in _readings(node, shape):
        if (exact or shape.kind == "record") and shape.length not in (None, len(reading)):
            continue
        parts: list[_Fitted] = _Class() if shape.kind == "set" else []
        for item, part in zip(reading, cycle(shape.parts)):
            if (fitted := _fit(item, part, exact)) is None:
                break
            parts.append(fitted)
        else:
            return parts
    return None


def _fit_choice(node: Node, shape: Shape, exact: bool) -> _Fitted | None:
    """Of several readings, only the one that keeps the written brackets is taken."""
    fits = [each for option in _options(shape) if (each := _fit(node, option, exact)) is not None]
    if all(each == fits[0] for each in fits):
        return fits[0] if fits else None
    has_word = any(isinstance(each, _Cell) and each.kind != "number" for each in fits)
    if isinstance(node, Group) and not has_word:
        written = _as_written(node, "number")
        if written in fits:
            return written
    raise _two_options()


def _two_options() -> Malformed:
    message = "the answer may be of two types, and this box can be read as either"
    return Malformed("unclear", message, "give it as JSON, or write its lists in square brackets")


def _has_two_list_options(shape: Shape) -> bool:
    lists = [option for option in _options(shape) if option.kind in _LISTS]
    return len(lists) > 1 or any(map(_has_two_list_options, shape.parts))


def _options(shape: Shape) -> list[Shape]:
    if shape.kind != "choice":
        return [shape]
    return [option for part in shape.parts for option in _options(part)]


def _items(node: Node) -> list[Node]:
    return node.items if isinstance(node, Group) else [node]


def _fit_cell(text: str, shape: Shape, exact: bool) -> _Cell | None:
    if shape.kind in _WORDS:
        pieces = text.split()
        if shape.kind == "point" and len(pieces) > 1 and max(map(len, pieces)) > 1:
            return None
        is_free_text = shape == Shape("word") and max(map(len, pieces)) > 1
        text = _unquoted(text) if is_free_text else _NOT_OF_A_WORD.sub("", text)
        if exact and shape.length not in (None, len(text)):
            return None
    return _Cell(text, shape.kind)


def _fit_letters(group: Group, shape: Shape, exact: bool) -> _Fitted | None:
    """A word may be spelled out letter by letter, and a point coordinate by coordinate."""
    items = group.items
    if (group.is_grid or not exact) and len(items) > len(group.rows) > 1:
        return None
    cells = [item for item in items if isinstance(item, str)]
    if not cells or len(cells) < len(items):
        return None
    if shape.kind == "word":
        letters = [_NOT_OF_A_WORD.sub("", cell) for cell in cells]
        is_spelled = all(len(letter) == 1 for letter in letters)
        return _fit_cell("".join(letters), shape, exact) if is_spelled else None
    if any(map(_PADDED.match, cells)) or (exact and len(cells) != shape.length):
        return None
    return [_Cell(cell, "number") for cell in cells]


def _readings(group: Group, shape: Shape) -> Iterator[list[Node]]:
    """The ways to take a group as a list, the plainest first."""
    rows, leaf = group.rows, _leaf(shape)
    if all(len(row) == 1 for row in rows):
        rows = [_spread(row[0], leaf, shape, len(rows)) for row in rows]
    items = [item for row in rows for item in row]
    by_rows: list[Node] = [Group([row]) for row in rows]
    has_rows = len(rows) > 1 and shape.parts[0].kind != "set"
    if has_rows and leaf in _WORDS and all(isinstance(x, str) and len(x) == 1 for x in items):
        yield by_rows
    if not group.is_grid or len(rows) in (1, len(items)):
        yield items
    if has_rows:
        yield by_rows


def _spread(item: Node, leaf: str, shape: Shape, row_count: int) -> list[Node]:
    """With no comma anywhere, spaces may be what separates the entries."""
    if not isinstance(item, str):
        return [item]
    pieces: list[Node] = list(item.split())
    if leaf == "sign" and _SIGNS.fullmatch(item):
        return list("".join(item.split()))
    if leaf in _WORDS:
        return pieces if min(map(len, item.split())) > 1 else [item]
    if not _SPACED_NUMBERS.fullmatch(item):
        return [item]
    if _SPACED_THOUSANDS.fullmatch(item):
        is_flat = shape.parts[0].kind not in _LISTS
        if " 0" in item or (is_flat and shape.length == row_count):
            return [item]
        if is_flat and shape.length is None:
            message = f"`{cut(item, 40)}` may be one number or several; put commas between entries"
            raise Malformed("unclear", message)
    return pieces


def _refuse_run_together(text: str, fitted: _Fitted) -> None:
    """`1,000` in a list is neither 1 and 0, nor safely a thousand; nor is RBBR one colour."""
    first, depth, count = fitted, 0, 1
    while isinstance(first, list) and first:
        first, depth, count = first[0], depth + 1, count * len(first)
    if not isinstance(first, _Cell):
        return
    if first.kind == "label" and count == 1 and len(first.text) > 1:
        raise _one_or_several(first.text)
    text = _SPACE_AFTER_COMMA.sub(", ", text.replace("\\text{,}", ","))
    found = _GROUPED_WITH_ZERO.search(text)
    if depth == 1 and re.search("[0-9], [0-9]", text) and not _TIGHT_COMMA.search(text):
        found = found or _GROUPED.search(text)
    if found and first.kind == "number":
        message = f"`{found[0]}` may be one number or two; use commas only between entries"
        raise Malformed("unclear", message)
    if depth == 1 and first.kind == "number" and "," in text:
        _refuse_mixed_separators(text)


def _one_or_several(cell: str) -> Malformed:
    message = f"`{cut(cell, 40)}` may be one entry or several; put commas between entries"
    return Malformed("unclear", message)


def _refuse_mixed_separators(text: str) -> None:
    """A flat list has one kind of separator. A second kind marks decimals, or a remark."""
    has_pairs = _DECIMAL_COMMA.search(text) and not _COMMA_CHAIN.search(text)
    if (has_pairs and _OTHER_SEPARATOR.search(text)) or (
        ";" in text and _TWO_SEPARATORS.search(text)
    ):
        message = "the entries are separated in two ways, so a comma may be a decimal point"
        raise Malformed(
            "unclear", message, "write decimals with a point, and commas between entries"
        )
    if "(" in text and (count := _COUNT_AT_THE_END.search(text, max(len(text) - 60, 0))):
        message = f"`{count[1]}` may be an entry, a factor or the answer's size"
        raise Malformed("unclear", message, "give the entries alone, separated by commas")


def _refuse_merged_labels(fitted: _Fitted, decimal: Decimals) -> None:
    """`0` and `00` are one number, but may be two vertices."""
    spellings: dict[Value, str] = {}
    for cell in dict.fromkeys(_cells(fitted)):
        if cell.kind == "label":
            text = _unquoted(cell.text)
            if (first := spellings.setdefault(_value(cell, decimal), text)) != text:
                message = f"`{cut(first, 40)}` and `{cut(text, 40)}` may be one label or two"
                raise Malformed("unclear", message, "number the labels 0, 1, 2, ...")


def _refuse_two_fonts(text: str) -> None:
    """Fonts are dropped in reading, so a letter in two of them would be one label."""
    fonts: dict[str, str] = {}
    for font, letter in dict.fromkeys(_LETTER.findall(text)):
        if fonts.setdefault(letter, font) != font:
            message = f"`{letter}` is written in two fonts, and may be one label or two"
            raise Malformed("unclear", message, "number the labels 0, 1, 2, ...")


def _cells(fitted: _Fitted) -> Iterator[_Cell]:
    if isinstance(fitted, _Cell):
        yield fitted
    else:
        for part in fitted:
            yield from _cells(part)


def _unquoted(text: str) -> str:
    """A mark at one end only is a prime, and no quote."""
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return text[1:-1] if is_quoted else text


def _leaf(shape: Shape) -> str:
    return _leaf(shape.parts[0]) if shape.parts else shape.kind


def _as_written(node: Node, leaf: str) -> _Fitted:
    if isinstance(node, str):
        return _Cell(node, leaf)
    rows = [[_as_written(item, leaf) for item in row] for row in node.rows]
    is_flat = len(rows) in (1, len(node.items))
    return [item for row in rows for item in row] if is_flat else list(rows)


def _value(fitted: _Fitted, decimal: Decimals) -> Value:
    if isinstance(fitted, list):
        items = [_value(item, decimal) for item in fitted]
        return Set(items) if isinstance(fitted, _Class) else List(items)
    text, kind = fitted
    if kind in _WORDS or kind == "formula":
        return text
    if len(text) < 100 and text.isascii() and text.isdigit():
        return int(text)
    text = _unquoted(text)
    if kind in ("label", "sign") and _INNER_SIGN.search(text):
        raise _one_or_several(text)
    if kind == "truth":
        return {"true": True, "false": False}.get(text.lower(), text)
    if kind == "label" and (text.isidentifier() or _PRIMED.fullmatch(text)):
        return text
    if kind == "sign" and text in ("+", "-"):
        return int(text + "1")
    return decimal(text) if _DECIMAL.fullmatch(text) else read_number(text)
