"""Has Lark turn the grammar into LALR tables: `python -m certlang.syntax.tables`.

The tables are shipped as JSON, since importing Lark and building them takes longer than all the
rest of a small check.
"""

from __future__ import annotations

import json
import re
from typing import Any

from lark import Lark
from lark.parsers.lalr_analysis import Shift

from certlang.grammar import FOLDER

STARTS = ("start", "family_file", "expression")


def reference_parser() -> Lark:
    grammar = (FOLDER / "certlang.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=list(STARTS))


def build() -> dict[str, Any]:
    """The tables, numbered so that one grammar always gives the same file.

    In a state, n >= 0 goes to state n, and ~n reduces by rule n. A rule is its name, its
    length, the places of the children that it keeps, and what to make of them.
    """
    lark = reference_parser()
    table = lark.parse_interactive(start="start").parser_state.parse_conf.parse_table
    words = {t.name: t.pattern.value for t in lark.terminals if t.pattern.type == "str"}
    rule_numbers: dict[Any, int] = {}
    order = [table.start_states[start] for start in STARTS]
    numbers = {state: number for number, state in enumerate(order)}
    states = []
    for state in order:
        actions: dict[int, list[str]] = {}
        for symbol, (kind, target) in sorted(table.states[state].items()):
            if kind is Shift and target not in numbers:
                numbers[target] = len(order)
                order.append(target)
            if kind is Shift:
                action = numbers[target]
            else:
                action = ~rule_numbers.setdefault(target, len(rule_numbers))
            actions.setdefault(action, []).append(
                f"'{words[symbol]}" if symbol in words else symbol
            )
        states.append([[action, " ".join(symbols)] for action, symbols in actions.items()])
    return {
        "patterns": {
            t.name: _without_backtracking(t.pattern.value)
            for t in sorted(lark.terminals, key=lambda t: t.name)
            if t.name not in words
        },
        "words": sorted(words.values()),
        "starts": {
            s: [numbers[table.start_states[s]], numbers[table.end_states[s]]] for s in STARTS
        },
        "rules": [_rule(rule) for rule in rule_numbers],
        "states": states,
    }


def _rule(rule: Any) -> list[Any]:
    name = str(rule.origin.name)
    kept = [
        place
        for place, symbol in enumerate(rule.expansion)
        if rule.options.keep_all_tokens or not getattr(symbol, "filter_out", False)
    ]
    if name.startswith("_"):
        action = "splice"
    elif rule.options.expand1 and not rule.alias:
        action = "pass"
    else:
        action = str(rule.alias or name)
    return [name, len(rule.expansion), kept, action]


def _without_backtracking(pattern: str) -> str:
    """Possessive repeats match in linear time and constant memory, even when they fail."""
    return re.sub(r"(?<=[)\]])[*+]", r"\g<0>+", re.sub(r"\((?!\?)", "(?:", pattern))


if __name__ == "__main__":
    (FOLDER / "tables.json").write_text(json.dumps(build(), separators=(",", ":")) + "\n")
