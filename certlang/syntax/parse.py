"""Text to syntax tree, by the LALR tables that Lark made from the grammar."""

from __future__ import annotations

from functools import cache
from typing import Any

from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed, Span, Stop, Undecided
from certlang.syntax.building import BUILDERS
from certlang.syntax.long_literals import LongLiterals
from certlang.syntax.tokens import (
    FAMILY_KEYWORDS,
    KEYWORDS,
    NEXT_TOKEN,
    STATEMENT_KEYWORDS,
    TABLES,
    Token,
)
from certlang.syntax.tree import Node

MAX_OPEN = 5000  # symbols that wait for the end of their rule: one or two for each open bracket
_TOKEN_STEPS = 5000
_TOKEN_BYTES = 200
_WHAT = "reading the certificate"

_STATES: list[dict[str, int]] = [
    {symbol: action for action, symbols in state for symbol in symbols.split(" ")}
    for state in TABLES["states"]
]
# For a rule that only renames its one part, as most reductions do, None stands for the builder.
_RULES = [
    (name, length, kept, None if action == "pass" and length == 1 else BUILDERS.get(action, action))
    for name, length, kept, action in TABLES["rules"]
]


def parse_certificate(text: str, *, shortcuts: bool = True, rows: bool = False) -> list[Node]:
    """The statements. Without `shortcuts`, a long literal has a node for each of its entries.

    With `rows`, a short row of integers is one node too, as it always is in a long text.
    """
    return _parse(text, "start", KEYWORDS, LongLiterals(text, rows) if shortcuts else None)


def parse_family(text: str, *, shortcuts: bool = True) -> list[Node]:
    keywords = KEYWORDS - STATEMENT_KEYWORDS | FAMILY_KEYWORDS
    return _parse(text, "family_file", keywords, LongLiterals(text) if shortcuts else None)


def parse_expression(text: str) -> Node:
    return _parse(text, "expression", KEYWORDS - STATEMENT_KEYWORDS, LongLiterals(text))[0]


def _parse(
    text: str, start: str, keywords: frozenset[str], literals: LongLiterals | None
) -> list[Node]:
    charge(5 * len(text), _WHAT)
    first, last = TABLES["starts"][start]
    states: list[int] = [first]
    values: list[Any] = []
    starts: list[int] = []
    place = count = 0
    while found := NEXT_TOKEN(text, place):
        if count % 16 == 0:
            _charge_tokens(len(states), Span(text, place, found.end()))
        count += 1
        kind = str(found.lastgroup)
        word, begin = found[kind], found.start(kind)
        token: Any = Token(word, begin, found.end())
        if kind == "SYMBOL" or word in keywords:
            kind = "'" + word
            # Where a number could stand, a bracket opens a display, and not a call or an index.
            if literals and word in "([{" and "INT" in _STATES[states[-1]]:
                literal = literals.read(begin)
                if literal is not None:
                    kind, token = "INT", literal
        elif kind == "END":
            kind = "$END"
        state = states[-1]
        while (action := _STATES[state].get(kind)) is not None and action < 0:
            name, length, kept, build = _RULES[~action]
            if build is None:
                states[-1] = state = _after_renaming(states[-2], state, kind)
                continue
            base = len(values) - length
            opening = starts[base] if length else begin
            parts = values[base:] if len(kept) == length else [values[base + i] for i in kept]
            values[base:] = (_built(build, parts, text, opening, place),)
            starts[base:] = (opening,)
            state = _STATES[states[base]][name]
            states[base + 1 :] = (state,)
            if state == last:
                return list(values[0])
        if action is None:
            break
        states.append(action)
        values.append(token)
        starts.append(begin)
        place = token.stop
    raise _syntax_error(text, place, states, values, keywords)


@cache
def _after_renaming(below: int, state: int, kind: str) -> int:
    """Each operand goes through a rule for each level of precedence: this takes them at once."""
    while (action := _STATES[state].get(kind, 0)) < 0 and _RULES[~action][3] is None:
        state = _STATES[below][_RULES[~action][0]]
    return state


def _built(build: Any, parts: list[Any], text: str, start: int, stop: int) -> Any:
    """A list is a run of parts that belong to the enclosing rule."""
    flat = parts[0] if parts and type(parts[0]) is list else parts[:1]
    for part in parts[1:]:
        if type(part) is list:
            flat += part
        else:
            flat.append(part)
    if type(build) is str:
        return flat if build == "splice" else flat[0]
    try:
        node = build(flat)
    except Stop as error:
        error.span = Span(text, start, stop)
        raise
    if isinstance(node, Node):
        node.start, node.stop = start, stop
    return node


def _charge_tokens(open_symbols: int, span: Span) -> None:
    if open_symbols > MAX_OPEN:
        hint = "give the inner parts names of their own"
        raise Undecided("depth", "the expression is nested too deeply", hint, span)
    charge(16 * _TOKEN_STEPS, _WHAT)
    hold(16 * _TOKEN_BYTES, _WHAT)


def _syntax_error(
    text: str, place: int, states: list[int], values: list[Any], keywords: frozenset[str]
) -> Malformed:
    from certlang.syntax.mistakes import syntax_error

    waiting = [value for value in values if isinstance(value, Token)]
    return syntax_error(text, place, set(_STATES[states[-1]]), waiting, keywords)
