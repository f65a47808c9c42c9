"""What an editor says of a name, and which names it offers. The text need not parse."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Literal, NamedTuple

from certlang.editor.formatting import is_family_text, parser_for
from certlang.families import BUILT_IN, declared, parameters
from certlang.interpreter import builtins, prelude
from certlang.interpreter.builtins.catalogue import describe
from certlang.runtime.budget import Budget
from certlang.runtime.errors import FamilyFault, Stop
from certlang.syntax import tree
from certlang.syntax.tokens import FAMILY_KEYWORDS, KEYWORDS, STATEMENT_KEYWORDS, TABLES
from certlang.values.text import cut

_PARSING_SECONDS = 0.3
_SHOWN_LINES = 12
_WORDS = re.compile(rf"(?P<text>{TABLES['patterns']['STRING']}|#[^\r\n]*)|(?<!\w)[^\W\d]\w*")
_AFTER_PROBLEM = re.compile(r"\bproblem\s+\w*\Z")
_IN_PROBLEM = re.compile(r"\bproblem\s+(\w+)\s*\((?:[^()]*,)?\s*\w*\Z")


class Offer(NamedTuple):
    name: str
    kind: Literal["keyword", "function", "name", "family", "parameter"]
    signature: str = ""
    about: str = ""  # Markdown


def hover(text: str, place: int, filename: str = "") -> str | None:
    """Markdown on the name at a place: the text's own binding of it, or else the reference."""
    word = _word_at(text, place)
    if word is None or word["text"]:
        return None
    if _AFTER_PROBLEM.search(text, max(word.start() - 200, 0), word.end()):
        offer = _family(word[0])
    else:
        offer = _own(text, word[0], word.start(), filename) or _library().get(word[0])
    return offer and f"{_fenced(offer.signature)}\n\n{offer.about}".strip()


def completions(text: str, place: int, filename: str = "") -> list[Offer]:
    """Everything that could stand at a place. The editor narrows it to what has been typed."""
    word, before = _word_at(text, place), text[max(place - 200, 0) : place]
    if word and word["text"] and word.start() < place:
        return []
    if _AFTER_PROBLEM.search(before):
        built_in = filter(None, map(_family, BUILT_IN))
        return [*built_in, *(Offer(name, "family") for name in declared.names())]
    if found := _IN_PROBLEM.search(before):
        return [Offer(name + "=", "parameter") for name in _parameters(found[1]) or ()]
    is_family = is_family_text(text, filename)
    keywords = KEYWORDS - STATEMENT_KEYWORDS | FAMILY_KEYWORDS if is_family else KEYWORDS
    offers = {name: Offer(name, "name") for name in _names_in(text, place)}
    offers |= _library()
    offers |= {name: Offer(name, "keyword") for name in sorted(keywords)}
    return list(offers.values())


def _word_at(text: str, place: int) -> re.Match[str] | None:
    """The name, string or comment that holds a place, or ends there."""
    word = next((word for word in _WORDS.finditer(text) if word.end() >= place), None)
    return word if word and word.start() <= place else None


def _names_in(text: str, place: int) -> Iterator[str]:
    """All but the one that is being typed."""
    return (w[0] for w in _WORDS.finditer(text) if not w["text"] and w.end() != place)


def _own(text: str, name: str, place: int, filename: str) -> Offer | None:
    """The last statement above that binds the name, or else the first below."""
    parse = parser_for(text, filename)
    with suppress(Stop), Budget(_PARSING_SECONDS):
        binders = [s for s in parse(text) if any(n.name == name for n in tree.bound_names(s))]
        above = [statement for statement in binders if statement.start <= place]
        for statement in above[-1:] or ([] if name in _library() else binders[:1]):
            lines = text[statement.start : statement.stop].splitlines()
            shown = [cut(line, 120) for line in lines[:_SHOWN_LINES]]
            return Offer(name, "name", "\n".join(shown + ["..."] * (len(lines) > _SHOWN_LINES)))
    return None


@cache
def _library() -> dict[str, Offer]:
    offers = {}
    for entry in filter(None, map(describe, [*builtins.names(), *prelude.sources()])):
        examples = "\n".join(f"{expression}  #=> {value}" for expression, value in entry.examples)
        about = f"{entry.meaning}\n\n{_fenced(examples)}" if examples else entry.meaning
        offers[entry.name] = Offer(entry.name, "function", entry.signature, about)
    return offers


def _parameters(name: str) -> list[str] | None:
    if name in BUILT_IN:
        return list(parameters(name))
    with suppress(FamilyFault):
        if definition := declared.definition(name):
            return list(definition.parameters)
    return None


def _family(name: str) -> Offer | None:
    names = _parameters(name)
    return None if names is None else Offer(name, "family", f"problem {name}({', '.join(names)})")


def _fenced(code: str) -> str:
    """The fence is longer than any in the code, so that the user's text stays text."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}certlang\n{code}\n{fence}"
