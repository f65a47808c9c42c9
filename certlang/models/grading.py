"""The verdict on a model's whole reply, and the words in which it is sent back."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from certlang.api import decide, isolated_verdict, make_budget, portable
from certlang.models.replies.choosing import last_answer
from certlang.models.replies.locate import Found
from certlang.models.replies.messages import CODE_TOOL, message_text, plain_reply, purpose
from certlang.models.replies.values import claim_of
from certlang.problems.family import Claim, Family
from certlang.problems.verdict import Verdict
from certlang.request import find_problem
from certlang.runtime.budget import DEFAULT_MEMORY
from certlang.runtime.errors import Malformed, Stop

__all__ = ["CODE_TOOL", "Graded", "feedback", "grade", "grade_in_full", "message_text", "purpose"]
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
        reply = plain_reply(reply)
    except Malformed:
        return grade_in_full(reply, problem, budget, style, memory).verdict  # it holds no text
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
            found = last_answer(reply, style, family)
            claim = claim_of(found, family)
        except Stop as stop:
            stop.problem = str(family)
            raise
        return claim

    try:
        verdict = decide(read, make_budget(budget, memory))
    except Malformed as stop:
        verdict = Verdict.from_stop(stop)
    verdict.source = found.text if found else None
    return Graded(verdict, found, claim and claim.answer, claim is not None)


def feedback(verdict: Verdict) -> str:
    """The verdict with its place and its hint, and with no reference value or record."""
    from certlang.render import verdict_text

    hint = _OF_THE_COMMAND_LINE.sub("", verdict.hint or "")
    problem = verdict.problem if verdict.valid else None
    return verdict_text(replace(verdict, standing=None, hint=hint, problem=problem), "answer")
