"""The verdict on a model's whole reply, and the words in which it is sent back."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from certlang.api import decide, isolated_verdict, make_budget, portable
from certlang.models.replies.locate import STYLES, Found, Rank, final_answer
from certlang.models.replies.shapes import shape_of
from certlang.models.replies.values import claim_of
from certlang.problems.family import Claim, Family
from certlang.problems.verdict import Verdict
from certlang.request import find_problem
from certlang.runtime.budget import DEFAULT_MEMORY
from certlang.runtime.errors import Malformed, Stop
from certlang.values.text import show
from certlang.values.types import kind_of

MOST_CHARACTERS = 1 << 25
CODE_TOOL = "python"
_HOW_TO_END = {
    None: "a certificate in a ```cert block, with JSON, or with \\boxed{...}",
    "certificate": "a certificate in a ```cert block",
    "json": 'a JSON object such as {"answer": ...}',
    "boxed": "the answer inside \\boxed{...}",
}
_LONE_NUMBER = re.compile(
    r"(?:[^=,]{1,20}(?:=|\\approx))?\s*+(?:\\[a-z]++\{)?[1-9][-+0-9^{}./]*+\s*+"
)
_OF_THE_COMMAND_LINE = re.compile(r",? or (?:raise|lower) --\w+|^[^;]*(?:--\w|`certlang )[^;]*$")


class Graded(NamedTuple):
    verdict: Verdict
    found: Found | None = None
    answer: Any = None  # as it was read
    was_read: bool = False  # the answer got as far as the family


def grade(
    reply: Any,
    problem: str | Family,
    budget: float | None = None,
    *,
    style: str | None = None,
    memory: int = DEFAULT_MEMORY,
    isolated: bool = True,
) -> Verdict:
    """Judge the last answer in a reply, by the mathematics. Bad input is a verdict.

    `reply` is text, or a conversation as a list of chat messages. The answer is a certificate,
    JSON or a `\\boxed{}`. `style` is the one that was asked for: an answer in that style goes
    before any other, and under "json" and "boxed" no certificate is run. Unless `isolated` is
    off, the work is done in a warm worker process, which is stopped at the hard caps.
    """
    if not isolated:
        return grade_in_full(reply, problem, budget, style, memory).verdict
    settings = {"style": style, "memory": memory, "isolated": False}
    try:
        work = partial(grade, reply, portable(problem), budget, **settings)
        return isolated_verdict(work, make_budget(budget, memory))
    except Malformed as stop:
        return Verdict.from_stop(stop)


def grade_in_full(
    reply: Any,
    problem: str | Family,
    budget: float | None = None,
    style: str | None = None,
    memory: int = DEFAULT_MEMORY,
) -> Graded:
    found = claim = None

    def read() -> Claim:
        nonlocal found, claim
        family = find_problem(problem)
        try:
            found = _last_answer(reply, style, family)
            claim = claim_of(found, family)
        except Stop as stop:
            stop.problem = str(family)
            raise
        return claim

    try:
        verdict = decide(read, make_budget(budget, memory))
    except Malformed as stop:
        verdict = Verdict.from_stop(stop)
    return Graded(verdict, found, claim and claim.answer, claim is not None)


def _last_answer(reply: Any, style: str | None, problem: Family) -> Found:
    if style is not None and style not in STYLES:
        raise Malformed("bad-style", f"the style is one of {', '.join(STYLES)}, not {show(style)}")
    styles = STYLES if style in (None, "certificate") else STYLES[1:]
    mentioned, is_empty = None, True
    for text, is_code_output in newest_first(reply):
        if len(text) > MOST_CHARACTERS:
            raise Malformed("too-long", f"the reply has over {MOST_CHARACTERS:,} characters")
        is_empty &= not text or text.isspace()
        found = final_answer(text, styles, style or "")
        if found is not None and _is_a_size(found, problem):
            other = final_answer(text, tuple(each for each in styles if each != "boxed"))
            found = other if other and other.rank == Rank.MARKED and style != "boxed" else found
        if found is not None and found.rank >= (Rank.MARKED if is_code_output else Rank.SET_OFF):
            return found
        mentioned = mentioned or (None if is_code_output else found)
    if mentioned is not None:
        return mentioned
    if is_empty:
        raise Malformed("empty-reply", f"the reply is empty; it must end with {_HOW_TO_END[style]}")
    raise Malformed("no-final-answer", f"the reply has no answer; end it with {_HOW_TO_END[style]}")


def _is_a_size(found: Found, problem: Family) -> bool:
    """Models often follow a certificate or JSON with its objective in a box."""
    if found.style != "boxed" or not _LONE_NUMBER.fullmatch(found.text):
        return False
    shape = shape_of(problem)
    may_be_bits = shape.length == len(found.text.strip())
    return bool(shape.parts) and not may_be_bits


def newest_first(reply: Any) -> Iterator[tuple[str, bool]]:
    """What the model wrote and what its code printed, and which of the two each text is."""
    if reply is None or isinstance(reply, (str, bytes)):
        yield reply.decode(errors="replace") if isinstance(reply, bytes) else reply or "", False
        return
    messages = [reply] if isinstance(reply, Mapping) else reply
    if not isinstance(messages, (list, tuple)) or not all(map(_is_message, messages)):
        message = f"a reply is text or a list of chat messages, but this is {kind_of(reply)}"
        raise Malformed("bad-reply", message)
    for each in reversed(messages):
        is_code_output = CODE_TOOL in (each.get("name"), each.get("function"), purpose(each))
        if is_code_output or each.get("role", "assistant") == "assistant":
            yield message_text(each), is_code_output


def _is_message(value: Any) -> bool:
    return isinstance(value, Mapping) and ("content" in value or "role" in value)


def purpose(message: Any) -> Any:
    """Why a run sent a message of its own: "feedback", or "python" for the output of code."""
    metadata = message.get("metadata") if isinstance(message, Mapping) else None
    return metadata.get("purpose") if isinstance(metadata, Mapping) else None


def message_text(message: Mapping[str, Any]) -> str:
    content = message.get("content")
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, Mapping) else part for part in content)
        return "\n".join(part for part in parts if isinstance(part, str))
    return content if isinstance(content, str) else ""


def feedback(verdict: Verdict) -> str:
    """The verdict with its place and its hint, and with no reference value or record."""
    from certlang.render import verdict_text

    hint = _OF_THE_COMMAND_LINE.sub("", verdict.hint or "")
    problem = verdict.problem if verdict.valid else None
    return verdict_text(replace(verdict, standing=None, hint=hint, problem=problem), "answer")
