"""The verdict on a model's whole reply, and the words in which it is sent back."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from certlang.api import decide, isolated_verdict, make_budget, portable
from certlang.models.replies.choosing import last_answer
from certlang.models.replies.locate import Found
from certlang.models.replies.messages import plain_reply
from certlang.models.replies.values import claim_of
from certlang.models.terms import Borrowed, Terms
from certlang.problems.family import Claim, Family
from certlang.problems.verdict import Verdict
from certlang.request import find_problem
from certlang.runtime.budget import DEFAULT_MEMORY, Budget
from certlang.runtime.errors import Malformed, Stop

_OF_THE_COMMAND_LINE = re.compile(r",? or (?:raise|lower) --\w+|^[^;]*(?:--\w|`certlang )[^;]*$")


class Graded(NamedTuple):
    verdict: Verdict
    found: Found | None = None
    answer: Any = None  # as it was read
    was_read: bool = False  # the answer got as far as the family
    used_greedy: bool = False
    used_prelude: bool = False


def grade(
    reply: Any,
    problem: str | Family,
    budget: float | None = None,
    *,
    style: str | None = None,
    memory: int = DEFAULT_MEMORY,
    greedy: bool = True,
    prelude: bool = True,
    isolated: bool = True,
) -> Verdict:
    """Judge the last answer in a reply, by the mathematics. Bad input is a verdict.

    `reply` is text, or a conversation as a list of chat messages. The answer is a certificate,
    JSON or a `\\boxed{}`. `style` is the one that was asked for: an answer in that style goes
    before any other, and under "json" and "boxed" no certificate is run. A certificate may use
    `greedy` where the prompt offers it, and the prelude, unless these are turned off. Unless
    `isolated` is off, the work is done in a warm worker process, under hard caps.
    """
    try:
        allowance = make_budget(budget, memory)
    except Malformed as stop:
        return Verdict.from_stop(stop)
    settings = Terms(allowance.seconds, greedy, prelude), style, memory
    with suppress(Malformed):  # what is no reply holds no text to run, and is refused below
        if isolated:
            work = partial(_verdict, plain_reply(reply), portable(problem), *settings)
            return isolated_verdict(work, allowance)
    return _verdict(reply, problem, *settings)


def _verdict(*arguments: Any) -> Verdict:
    graded = grade_in_full(*arguments)
    used = {"`greedy`": graded.used_greedy, "the prelude": graded.used_prelude}
    graded.verdict.notes += tuple(f"the certificate uses {name}" for name in used if used[name])
    return graded.verdict


def grade_in_full(
    reply: Any,
    problem: str | Family,
    terms: Terms,
    style: str | None,
    memory: int,
    tolerant: bool = True,
) -> Graded:
    found = claim = borrowed = None

    def read() -> Claim:
        nonlocal found, claim, borrowed
        family = find_problem(problem)
        borrowed = Borrowed(terms, family)
        try:
            found = last_answer(reply, style, family)
            claim = claim_of(found, family, borrowed, tolerant)
        except Stop as stop:
            stop.problem = str(family)
            raise
        return claim

    verdict = decide(read, Budget(terms.seconds, memory))
    verdict.source = found.text if found else None
    used = (borrowed.greedy, borrowed.prelude) if borrowed else ()
    return Graded(verdict, found, claim and claim.answer, claim is not None, *used)


def feedback(verdict: Verdict) -> str:
    """The verdict with its place and its hint, and with no reference value or record."""
    from certlang.render import verdict_text

    hint = _OF_THE_COMMAND_LINE.sub("", verdict.hint or "")
    problem = verdict.problem if verdict.valid else None
    return verdict_text(replace(verdict, standing=None, hint=hint, problem=problem), "answer")
