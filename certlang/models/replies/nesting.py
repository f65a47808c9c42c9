"""A boxed answer as nested groups of cells, by the grammar in `grammar/boxed.lark`."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from lark import Lark, Token, Transformer, UnexpectedInput

from certlang import grammar
from certlang.models.replies.markup import NAMES_A_SIZE, plain_markup
from certlang.runtime.budget import charge, hold, off_the_clock
from certlang.runtime.errors import Malformed, Undecided
from certlang.values.text import cut

MOST_DEPTH = 100
_WHAT = "reading LaTeX"
_STEPS_PER_MARK = 25_000
_INTEGER_LISTS = re.compile(r"[-0-9, ()\[\]]++")
_MATRIX = re.compile(r"matrix|array|tabular")
_OPERATOR = re.compile(r"\\(?!mid|[A-Za-z]*arrow|implies|iff|to\b|colon|forall|in\b)[A-Za-z]++\s*+")
_SEVERAL_TERMS = re.compile(r"[:\\]|^[^|]*+\|[^|]*+$|[\w)]\s++[A-Za-z]|\)[A-Za-z]")
_WORDS = re.compile(r"[A-Za-z\s]*+[0-9]*+\s*+")
_INDEXED = re.compile(r"(?<![^,;&(\[])\s*+([A-Za-z]*+)_?[{(]?([0-9]{1,9})[})]?=")
_APPROXIMATELY = re.compile(r"\\approx|≈")


@dataclass
class Group:
    """Rows of items. In a grid the rows are meant; elsewhere they may be mere line breaks."""

    rows: list[list[Node]]
    is_grid: bool = False

    @property
    def items(self) -> list[Node]:
        return [item for row in self.rows for item in row]


Node: TypeAlias = str | Group


class _Named(str):
    """A cell that had a name before it, as in `a = 1`."""


class _Size(_Named):
    """One whose name says that it is a size."""


class _Part(NamedTuple):
    """What a stretch of the text holds."""

    content: Any
    text: str | None = None  # the stretch as part of an expression; None if it holds a list
    depth: int = 0
    runs_on: bool = False  # a row ends in a comma


class _Builder(Transformer[Token, Any]):
    def integers(self, parts: list[Token]) -> _Part:
        return _Part(parts[0].replace("&", " ").replace(",", " ").split())

    def item(self, parts: list[Any]) -> _Part:
        """Of an equation, only the last side counts."""
        charge(_STEPS_PER_MARK * (len(parts) + 1), _WHAT)
        start = max((place + 1 for place, part in enumerate(parts) if part == "="), default=0)
        if start:
            _refuse_lost_text(parts[:start])
        side = [part for part in parts[start:] if isinstance(part, _Part) or part.strip()]
        groups = [part for part in side if isinstance(part, _Part)]
        depth = max((part.depth for part in parts if isinstance(part, _Part)), default=0)
        lists = sum(group.text is None for group in groups)
        text = _joined(parts)
        if side and len(side) == len(groups) and len(side) in (1, lists):
            return _Part([group.content for group in groups], text, depth)
        if lists:
            stray = next((part for part in side if isinstance(part, str)), "a bracket")
            message = f"`{cut(stray.strip(), 30)}` stands beside a list, with no comma between"
            raise Malformed("unreadable", message, "give the entries alone, separated by commas")
        exact = _APPROXIMATELY.split(str(_joined(parts[start:])))[0].strip()
        if not exact and (start or side):
            raise Malformed("unclear", "an entry has no exact value; write each one exactly")
        if start:
            name = "".join(part for part in parts[:start] if isinstance(part, str))
            exact = _Size(exact) if NAMES_A_SIZE.search(name) else _Named(exact)
        return _Part([exact], text, depth)

    def row(self, parts: list[Any]) -> _Part:
        items = [item for part in parts[::2] for item in part.content]
        runs_on = items[-1] == "" and len(parts) > 1 and "," in parts[-2]
        text = parts[0].text if len(parts) == 1 else None
        depth = max(part.depth for part in parts[::2])
        return _Part(items[:-1] if items[-1] == "" else items, text, depth, runs_on)

    def rows(self, parts: list[_Part]) -> _Part:
        text = parts[0].text if len(parts) == 1 and parts[0].content else None
        return _Part(parts, text, max(part.depth for part in parts))

    def group(self, parts: list[Any]) -> _Part:
        opening, rows, closing = parts
        if rows.depth >= MOST_DEPTH:
            raise Undecided("depth", f"the answer is nested over {MOST_DEPTH} deep", "flatten it")
        is_environment = opening.type == "BEGIN"
        group = _group(rows.content, opening if is_environment else "")
        if opening + closing in ("[)", "(]") and len(group.items) == 2:
            message = f"`{opening}a, b{closing}` is an interval; write every entry in full"
            raise Malformed("unclear", message)
        text = None if is_environment or rows.text is None else opening + rows.text + closing
        charge(len(text or ""), _WHAT)
        return _Part(group, text, rows.depth + 1)

    def start(self, parts: list[_Part]) -> Group:
        return _group(parts[0].content, environment="")


def _refuse_lost_text(parts: list[Any]) -> None:
    """Each side that is dropped must be one name or term, and not more of the answer."""
    texts = (part if isinstance(part, str) else "()" for part in parts)
    for side in "".join(texts).split("="):
        if _SEVERAL_TERMS.search(_OPERATOR.sub("*", side)) and not _WORDS.fullmatch(side):
            message = f"`{cut(side.strip(), 30)}`, before `=`, is more than a name"
            raise Malformed("unclear", message, "give the entries alone, separated by commas")


def _refuse_disorder(plain: str) -> None:
    """Entries are read by their place, so labels such as a_2 and a_1 must agree with it."""
    indexes = defaultdict(list)
    for name, index in _INDEXED.findall(plain):
        indexes[name].append(int(index))
    if any(len(set(each)) == len(each) and each != sorted(each) for each in indexes.values()):
        raise Malformed("unclear", "the entries are not in the order of their labels; sort them")


def _joined(parts: list[Any]) -> str | None:
    texts = [part.text if isinstance(part, _Part) else part for part in parts]
    return None if None in texts else "".join(filter(None, texts))


def _group(rows: list[_Part], environment: str) -> Group:
    is_grid = bool(_MATRIX.search(environment)) and not any(row.runs_on for row in rows)
    if is_grid and any("" in row.content for row in rows):
        raise Malformed("unclear", "a matrix has an empty cell; fill in every cell")
    kept = [row for each in rows if (row := [item for item in each.content if item != ""])]
    group = Group(kept, is_grid or (not environment and _has_a_row_apart(rows)))
    return group if {_Named, _Size}.isdisjoint(map(type, group.items)) else _by_names(group)


def _has_a_row_apart(rows: list[_Part]) -> bool:
    """In `1, 2, 5; 3` the break is no mere end of a line, since commas join the other entries."""
    rows = [row for row in rows if row.content]
    lists = (row.content for row in rows if len(row.content) > 1)
    if len(rows) < 2 or not any(all(isinstance(item, str) for item in each) for each in lists):
        return False
    return any(
        not first.runs_on and 1 in (len(first.content), len(second.content))
        for first, second in pairwise(rows)
    )


def _by_names(group: Group) -> Group:
    """A name covers the entries up to the next name: `k = 2, S = 1, 5` is a number and a list."""
    items = group.items
    starts = [place for place, item in enumerate(items) if isinstance(item, _Named)]
    if len(starts) == len(items):
        return group
    if any(isinstance(item, _Size) for item in items):
        message = "the answer's size stands among its entries"
        raise Malformed("unclear", message, "give the entries alone, separated by commas")
    if starts == [0] or not all(isinstance(item, str) for item in items):
        return group
    runs = (items[start:stop] for start, stop in pairwise(sorted({0, *starts, len(items)})))
    return Group([[run[0] if len(run) == 1 else Group([run]) for run in runs]])


@cache
def _parser() -> Lark:
    with off_the_clock():
        text = (grammar.FOLDER / "boxed.lark").read_text(encoding="utf-8")
        return Lark(text, parser="lalr", transformer=_Builder())


def parse(text: str) -> Group:
    """The content of a box, as a group."""
    if _INTEGER_LISTS.fullmatch(text) and _brackets_match(
        text
    ):  # most answers, which `json` reads far sooner
        openings = text.count("(") + text.count("[")
        charge(100 * len(text) + 1500 * openings, _WHAT)
        hold(40 * len(text) + 600 * openings, _WHAT)
        with suppress(ValueError, RecursionError):
            square = text.replace("(", "[").replace(")", "]")
            return _from_lists(json.loads(f"[{square}]", parse_int=str), 0)
    return parse_by_grammar(text)


def _brackets_match(text: str) -> bool:
    if not ("(" in text or ")" in text) or not ("[" in text or "]" in text):
        return True
    charge(100 * len(text), _WHAT)
    opened = []
    for bracket in re.findall(r"[()\[\]]", text):
        if bracket in "([":
            opened.append(bracket)
        elif not opened or opened.pop() + bracket not in ("()", "[]"):
            return False
    return True


def _from_lists(items: list[Any], depth: int) -> Group:
    if depth > MOST_DEPTH:
        raise RecursionError
    row = [item if isinstance(item, str) else _from_lists(item, depth + 1) for item in items]
    return Group([row] if row else [])


def parse_by_grammar(text: str) -> Group:
    plain = plain_markup(text)
    if "=" in plain:
        _refuse_disorder(plain)
    openings = sum(map(plain.count, "([{"))
    charge(_STEPS_PER_MARK * (openings + sum(map(plain.count, "\n;=&")) // 2), _WHAT)
    hold(40 * len(plain) + 600 * openings, _WHAT)
    try:
        return _parser().parse(plain)  # type: ignore[return-value]
    except UnexpectedInput as error:
        token = getattr(error, "token", None)
        at_end = token is None or token.type == "$END"
        cause = "a bracket is never closed" if at_end else f"`{cut(str(token), 30)}` closes nothing"
        raise Malformed("unreadable", f"cannot read `{cut(text.strip(), 60)}`: {cause}") from None
