"""Lean source: declarations that refer to one another, and the text of a module."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from textwrap import wrap
from typing import TypeAlias

from certlang.runtime.budget import charge, hold
from certlang.values.text import number_text
from certlang.values.types import Array

_WHAT = "writing the data for Lean"
_WIDTH = 100
_INLINE_CHARACTERS = 60


@dataclass(frozen=True, eq=False)
class Declaration:
    """A definition or a theorem. Its name is `stem`, with a number if the stem is used twice."""

    stem: str
    type: str
    value: Sequence[Part]
    is_theorem: bool = False
    is_native: bool = False  # whether its own check uses `native_decide`
    seconds: float = 0  # about what that check takes


Part: TypeAlias = str | int | Fraction | Declaration | list["Part"] | tuple["Part", ...]
"""Text, a number, a reference, a list of Lean, or a tuple for one term in brackets."""


def term(*parts: Part) -> str:
    """The text of parts that refer to no declaration."""
    return " ".join(_text(part, {}) for part in parts)


def lemma(statement: str, *proof: Part) -> Declaration:
    return Declaration("step", statement, proof, True)


def table(stem: str, rows: Array | Sequence[Sequence[int]], signed: bool, packed: bool) -> Part:
    """Rows of integers: as a list, which the kernel can read, or `packed` into a string."""
    entries = sum(map(len, rows))
    charge(1000 * len(rows) + 300 * entries, _WHAT)
    hold(100 * len(rows) + 16 * entries, _WHAT)
    lists = rows if isinstance(rows, Sequence) else rows.tolist()
    kind = f"List (List {'Int' if signed else 'Nat'})"
    if packed and entries > _INLINE_CHARACTERS:
        text = "".join(" ".join(map(_digits, row)) + "\n" for row in lists)
        return Declaration(stem, kind, [f'{"integers" if signed else "naturals"} "\n{text}"'])
    text = ", ".join("[" + ", ".join(map(_digits, row)) + "]" for row in lists)
    if len(text) <= _INLINE_CHARACTERS:
        return f"[{text}]"
    return Declaration(stem, kind, [f"[{text}]"])


def needed(last: Declaration) -> list[Declaration]:
    """All that a declaration rests on, each after what it refers to, and then itself."""
    ordered: dict[Declaration, None] = {}
    waiting = [last]
    while waiting:
        missing = [each for each in _references(waiting[-1].value) if each not in ordered]
        if missing:
            waiting += reversed(missing)
        else:
            ordered[waiting.pop()] = None
    return list(ordered)


def declarations_text(last: Declaration) -> str:
    ordered = needed(last)
    uses, seen = Counter(each.stem for each in ordered), Counter[str]()
    names: dict[Declaration, str] = {}
    paragraphs = []
    for each in ordered:
        seen[each.stem] += 1
        names[each] = each.stem + (str(seen[each.stem]) if uses[each.stem] > 1 else "")
        value = " ".join(_text(part, names) for part in each.value)
        if "\n" not in value:
            value = _wrapped(value)
        keyword = "theorem" if each.is_theorem else "def"
        paragraphs.append(f"{keyword} {names[each]} : {each.type} :=\n  {value}\n")
    return "\n".join(paragraphs)


def _wrapped(value: str) -> str:
    """A tactic stays on one line, since Lean reads its columns."""
    glued = re.sub(r"\(by [^)]*\)", lambda tactic: tactic[0].replace(" ", "\0"), value)
    lines = wrap(glued, _WIDTH - 2, break_long_words=False, break_on_hyphens=False)
    return "\n  ".join(lines).replace("\0", " ")


def _references(parts: Iterable[Part]) -> Iterator[Declaration]:
    for part in parts:
        if isinstance(part, Declaration):
            yield part
        elif isinstance(part, (list, tuple)):
            yield from _references(part)


def _text(part: Part, names: dict[Declaration, str]) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, Declaration):
        return names[part]
    if isinstance(part, list):
        return "[" + ", ".join(_text(each, names) for each in part) + "]"
    if isinstance(part, tuple):
        return "(" + " ".join(_text(each, names) for each in part) + ")"
    if part.denominator > 1:
        return f"({_digits(part.numerator)} / {_digits(part.denominator)})"
    return _digits(part.numerator) if part >= 0 else f"({_digits(part.numerator)})"


def _digits(number: int) -> str:
    return str(number) if number.bit_length() < 2000 else number_text(number)
