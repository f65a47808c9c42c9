"""What an editor is told about a text, after a check under a small budget."""

from __future__ import annotations

from functools import partial
from threading import Event
from typing import Literal, NamedTuple

from certlang.api import check
from certlang.editor.formatting import is_family_text
from certlang.families.declared.reading import Definition
from certlang.isolation import isolated
from certlang.problems.verdict import Verdict
from certlang.runtime.errors import FamilyFault, Span, Undecided
from certlang.syntax.tokens import NEXT_TOKEN
from certlang.values.text import cut, number_text


class Finding(NamedTuple):
    severity: Literal["error", "warning", "information"]
    code: str
    message: str
    span: Span


def findings(
    text: str, filename: str, seconds: float, memory: int, abandoned: Event | None = None
) -> list[Finding]:
    """The text is run in a worker, under hard caps."""
    first = NEXT_TOKEN(text)
    if first is None or first.lastgroup == "END":
        return []
    opening = Span(text, *first.span(str(first.lastgroup)))
    try:
        work = partial(_findings, opening, filename, seconds, memory)
        return isolated(work, seconds, memory, abandoned=abandoned)
    except Undecided as stop:
        return _of_verdict(Verdict.from_stop(stop), opening)


def _findings(opening: Span, filename: str, seconds: float, memory: int) -> list[Finding]:
    text = opening.text
    if is_family_text(text, filename):
        try:
            Definition(text, filename).check_names()
        except FamilyFault as fault:
            return [Finding("error", fault.code, str(fault), fault.span or opening)]
        return []
    if text.startswith("\ufeff"):  # a check would drop it, and every place would move
        text = " " + text[1:]
    return _of_verdict(check(text, budget=seconds, memory=memory), opening)


def _of_verdict(verdict: Verdict, opening: Span) -> list[Finding]:
    if verdict.valid:
        objective = verdict.objective
        tail = "" if objective is None else f", objective {cut(number_text(objective), 200)}"
        message = "\n".join([f"valid{tail}", *verdict.notes])
        return [Finding("information", "valid", message, opening)]
    span = verdict.span if verdict.span and not verdict.path else opening
    lines = [f"{verdict.status}: {verdict.message}", verdict.hint and f"hint: {verdict.hint}"]
    if verdict.status == "undecided":
        lines.append("note: the editor allows only a short check; `certlang check` may decide it")
    is_doubt = verdict.status == "undecided" or verdict.code == "no-problem"
    message = "\n".join(filter(None, lines))
    return [Finding("warning" if is_doubt else "error", str(verdict.code), message, span)]
