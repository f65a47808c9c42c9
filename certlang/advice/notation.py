"""Slips of notation: what a paper or Python would write."""

from __future__ import annotations

import re
from collections.abc import Iterator

from certlang.advice.reading import Reading, name_of, walk
from certlang.syntax import tree


def _range_in_set(reading: Reading) -> Iterator[str]:
    match reading.around() if reading.verdict.code == "range-in-set" else []:
        case [found, tree.Display(_, [_]), *_]:
            yield f"for the set of these integers, write `{{*{reading.source(found)}}}`"
        case [found, *_]:
            yield f"write `*{reading.source(found)}`, or for a progression `*range(a, b + 1, step)`"


def _words_in_one(reading: Reading) -> Iterator[str]:
    texts = (node.value for node in reading.nodes if isinstance(node, tree.Constant))
    has_spaces = any(isinstance(text, str) and " " in text for text in texts)
    if reading.verdict.code == "bad-digit" and has_spaces and not reading.calls("words"):
        yield 'for several words in one text, write `words("...")`'


def _union_as_method(reading: Reading) -> Iterator[str]:
    match reading.around():
        case [tree.MethodCall(left, tree.Name("union"), [right]), *_]:
            yield f"write `{reading.source(left)} | {reading.source(right)}`"


def _unknown_name(reading: Reading) -> Iterator[str]:
    if reading.verdict.code != "unknown-name":
        return
    word, around = reading.text[reading.span.start : reading.span.stop], reading.around()
    if field := re.fullmatch(r"G?F_?(\d{1,9})", word):
        yield f"write `GF({field[1]})`"
    if 1 < len(word) < 5 and reading.variables.issuperset(word):
        yield f"for a product, write `{'*'.join(word)}`"
    if re.search(rf"\band {re.escape(word)} in\b", reading.text):
        yield f"each loop has its own `for`: write `for {word} in` for `and {word} in`"
    for node in around:
        match node:
            case tree.Call(tree.Name("paraboloid" | "quadric"), [tree.Binary() as Q, *_]) if (
                Q in around
            ):
                yield "Q is a function: write it as in `lambda x, y: x^2 + y^2`"
            case tree.Comprehension(_, _, clauses):
                for loop in clauses:
                    if isinstance(loop, tree.For) and word in map(name_of, walk(loop.target)):
                        yield f"loops nest from the left: put `{reading.source(loop)}` first"


SUSPECTS = (_range_in_set, _words_in_one, _union_as_method, _unknown_name)
