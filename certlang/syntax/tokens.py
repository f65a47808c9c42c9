"""The parser's tables, and the tokens that they name."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from certlang import grammar
from certlang.runtime.errors import Span

TABLES = json.loads((grammar.FOLDER / "tables.json").read_bytes())

FAMILY_KEYWORDS = frozenset(
    {"family", "given", "original", "vary", "ladder", "statement", "source", "tags", "assume"}
    | {"require", "solution", "maximize", "minimize", "precision"}
)
STATEMENT_KEYWORDS = frozenset({"problem", "answer", "expect"})
KEYWORDS = frozenset(word for word in TABLES["words"] if word.isalpha()) - FAMILY_KEYWORDS

_PATTERNS = TABLES["patterns"]
_SYMBOLS = sorted((word for word in TABLES["words"] if not word.isalpha()), key=len, reverse=True)
NEXT_TOKEN = re.compile(
    f"(?:{_PATTERNS['_SKIP']})?+(?:"
    + "".join(f"(?P<{kind}>{_PATTERNS[kind]})|" for kind in ("INT", "STRING", "NAME", "FRACTION"))
    + f"(?P<SYMBOL>{'|'.join(map(re.escape, _SYMBOLS))})|(?P<END>\\Z)|(?P<STRAY>.))"
).match
"""Matches at any place. `lastgroup` is the kind of token, and that group is its text."""


class Token(NamedTuple):
    text: str
    start: int
    stop: int


def tokens(text: str) -> Iterator[tuple[str, Token]]:
    """Each token with its kind, as `NEXT_TOKEN` names it; the last is END."""
    kind, place = "", 0
    while kind != "END" and (found := NEXT_TOKEN(text, place)):
        kind, place = str(found.lastgroup), found.end()
        yield kind, Token(found[kind], found.start(kind), place)


def comments(text: str) -> list[Span]:
    """Every comment, from its `#` to the end of its line."""
    marks = re.finditer(rf"(?P<comment>#[^\r\n]*)|{_PATTERNS['STRING']}", text)
    return [Span(text, *mark.span()) for mark in marks if mark["comment"]]
