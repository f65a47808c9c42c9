"""The value of an expression as text. A form gives its size and its first few members."""

from __future__ import annotations

import re
from fractions import Fraction
from itertools import islice

from certlang.expanders.base import pieces
from certlang.families import make_problem
from certlang.interpreter.program import evaluate_text, run_certificate
from certlang.interpreter.scope import Borrows
from certlang.request import find_problem
from certlang.runtime.budget import charge, current
from certlang.runtime.errors import Malformed, Undecided
from certlang.syntax import tree
from certlang.syntax.parse import parse_certificate
from certlang.syntax.tokens import tokens
from certlang.values.form import Form
from certlang.values.packed import unpacked
from certlang.values.text import counted, number_text, printing_steps, show
from certlang.values.types import Collection, Packed, Value, Vec, kind_of
from certlang.values.unfolded import charge_walk

_SHOWN_MEMBERS = 10
_SHOWN_CHARACTERS = 4000


def calculate(
    text: str,
    problem: str | None = None,
    certificate: str | None = None,
    whole: bool = False,
    borrows: Borrows | None = None,
) -> str:
    """Call within a budget. The text may use the names of a problem, and of a certificate."""
    before = "" if certificate is None else _bindings_of(certificate)
    return _value_text(_value(before + _with_answer(text, bool(before)), problem, borrows), whole)


def _value(text: str, named: str | None, borrows: Borrows | None) -> Value:
    if named is None and next(tokens(text))[1].text != "problem":
        return evaluate_text(text, borrows)
    problem = find_problem(named) if named else None
    claim = run_certificate(_with_answer(text, True), make_problem, problem, borrows)
    return unpacked(claim.answer)


def _bindings_of(text: str) -> str:
    """A certificate without its answer and its claims. Its other lines keep their numbers."""
    for node in parse_certificate(text):
        if isinstance(node, (tree.Answer, tree.Expect)):
            blank = re.sub(r".", " ", text[node.start : node.stop])
            text = text[: node.start] + blank + text[node.stop :]
    return text + "\n"


def _with_answer(text: str, always: bool) -> str:
    """Mark the value that is wanted: what follows the last `;` or line break, outside brackets."""
    depth, last, binds = 0, None, False
    opening = None
    for kind, token in tokens(text):
        if token.text == "answer":
            return text
        if depth == 0 and kind != "END" and token.text != ";":
            if last is None or last.text == ";" or "\n" in text[last.stop : token.start]:
                opening = token
            binds |= token.text in ("=", "def", "problem")
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
        last = token
    if opening is None or not (binds or always):
        return text
    start = opening.start if binds else 0
    if re.match(r"\w+\s*=(?!=)", text[start:]):
        return f"{text}\nanswer {opening.text}"
    return f"{text[:start]}answer {text[start:]}"


def _value_text(value: Value, whole: bool) -> str:
    if isinstance(value, (int, Fraction)) and not isinstance(value, bool):
        charge(printing_steps(value), "printing the value")
        return number_text(value)
    if isinstance(value, Collection):
        return _collection_text(value, whole)
    if whole:
        charge(80 * charge_walk(value, "printing the value"), "printing the value")
    shown = show(value, 1 << 28 if whole else _SHOWN_CHARACTERS)
    is_container = isinstance(value, (list, tuple, frozenset, dict, Packed))
    if is_container and len(shown) == _SHOWN_CHARACTERS:
        shown += f"\n({kind_of(value)} of {counted(len(value), 'member')}; --all prints them all)"
    return shown


def _collection_text(collection: Collection, whole: bool) -> str:
    size = collection.size()
    charge(printing_steps(size), "printing the value")
    members = list(collection) if whole else _first_members(collection)
    lines = [f"{kind_of(collection)} of size {number_text(size)}"]
    lines += [f"  {text}" for text in _member_texts(members)]
    return "\n".join(lines + ["  ..."] * (size > len(members)))


def _member_texts(members: list[Value]) -> list[str]:
    """Points are all words, all numbers or all tuples, with field elements by their numbers."""
    if not all(isinstance(member, Vec) for member in members):
        return [show(member, _SHOWN_CHARACTERS) for member in members]
    points = [tuple(getattr(entry, "number", entry) for entry in member) for member in members]
    if all(len(p) > 2 and all(type(x) is int and 0 <= x < 10 for x in p) for p in points):
        return ["".join(map(str, point)) for point in points]
    return [show(point[0] if len(point) == 1 else point, _SHOWN_CHARACTERS) for point in points]


def _first_members(collection: Collection) -> list[Value]:
    try:
        with current().capped(current().limit // 30):
            return list(islice(collection, _SHOWN_MEMBERS))
    except Malformed:  # such as a Gram matrix, whose vectors have no coordinates
        return []
    except Undecided:
        if not isinstance(collection, Form):
            raise
    part = next(pieces(collection))
    return list(part.vectors(part.array[:_SHOWN_MEMBERS]))
