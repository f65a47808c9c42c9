"""LaTeX text to a tree, by the grammar in `grammar/latex.lark`."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from lark import Lark, Tree, UnexpectedInput

from certlang import grammar
from certlang.runtime.budget import charge, off_the_clock, reserve
from certlang.runtime.errors import Malformed
from certlang.values.text import cut

_STEPS_PER_CHARACTER = 15_000
_BYTES_PER_CHARACTER = 400
_LONG_NUMBER = re.compile(r"[0-9]{20,}")
_BRACE_OR_EQUALS = re.compile(r"[{}=]")
_BAR = re.compile(r"(\\left\s*|\\right\s*)?(?:\||\\vert(?![a-zA-Z]))")
_ENDS_OPERAND = re.compile(
    r"(?:[0-9)\]}!]|\\pi|\\r(?:vert|floor|ceil)|(?<![\\a-zA-Z])[a-zA-Z]+)\s*$"
)


@cache
def _parser() -> Lark:
    with off_the_clock():
        text = (grammar.FOLDER / "latex.lark").read_text(encoding="utf-8")
        return Lark(text, parser="lalr", start="sum")


def parse(text: str) -> Tree[Any]:
    """The tree of an expression. Of an equation, only the last side is read."""
    charge(50 * len(text), "reading LaTeX")
    symbols = len(_LONG_NUMBER.sub("0", text)) + 10
    charge(_STEPS_PER_CHARACTER * symbols, "reading LaTeX")
    reserve(_BYTES_PER_CHARACTER * symbols, "reading LaTeX")
    side = _with_paired_bars(_last_side(text))
    try:
        return _parser().parse(side)
    except UnexpectedInput as error:
        at_end = getattr(getattr(error, "token", None), "type", "") == "$END"
        rest = cut(side[error.pos_in_stream or 0 :], 20)
        cause = "it ends too early" if at_end else f"`{rest}` does not fit there"
        raise Malformed("unreadable", f"cannot read `{cut(text, 60)}`: {cause}") from None


def _last_side(text: str) -> str:
    depth = start = 0
    for found in _BRACE_OR_EQUALS.finditer(text):
        depth += (found[0] == "{") - (found[0] == "}")
        if found[0] == "=" and not depth:
            start = found.end()
    return text[start:]


def _with_paired_bars(text: str) -> str:
    """A bar closes if one is open and an operand has just ended."""
    done: list[str] = []
    open_bars = place = 0
    for bar in _BAR.finditer(text):
        before, side = text[place : bar.start()], (bar[1] or "").strip()
        context = (done[-1] if done else "") + before.rstrip()[-30:]
        closes = side == r"\right" if side else bool(open_bars and _ENDS_OPERAND.search(context))
        open_bars += -1 if closes else 1
        done += [before, r"\rvert " if closes else r"\lvert "]
        place = bar.end()
    return "".join(done) + text[place:]
