"""A reply judged as The Endless Exam's own runner would, so that its score is comparable."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from certlang.exam.scoring import disqualification_of
from certlang.exam.suite import Instance
from certlang.exam.verify import unwrapped, verify_within
from certlang.models.grading import Graded
from certlang.models.replies.choosing import MOST_CHARACTERS
from certlang.models.replies.locate import Found
from certlang.models.replies.messages import newest_first
from certlang.problems.verdict import Verdict
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed
from certlang.standing import standing

_BITS = re.compile(r'"([01]{8,}+)"')


def track_of(row: Mapping[str, Any]) -> str:
    is_assisted = row.get("tools") or row.get("track") == "tool-assisted"
    return "tool-assisted" if is_assisted else "tool-free"


def grade_as_the_exam(
    reply: Any, instance: Instance, row: Mapping[str, Any], budget: Budget
) -> Graded:
    """The exam's own reading, JSON types, size limits, and rules on how a reply may end."""
    try:
        found, answer = _answer(reply)
        record = {"submission_within_deadline": True, **row, "answer": answer}
        if cause := disqualification_of(record, track_of(row)):
            raise Malformed("disqualified", f"{cause}, which the exam scores zero")
    except Malformed as stop:
        return Graded(Verdict.from_stop(stop, str(instance.problem)))
    verdict = verify_within(budget, instance.family, instance.params, answer)
    verdict.conclude(standing(verdict), budget)
    verdict.objective = verdict.objective if verdict.valid else None
    return Graded(verdict, found, answer, was_read=True)


def _answer(reply: Any) -> tuple[Found, Any]:
    for text, _ in newest_first(reply):
        if len(text) > MOST_CHARACTERS:
            raise Malformed("too-long", f"the reply has over {MOST_CHARACTERS:,} characters")
        fenced = [block.removeprefix("json") for block in text.split("```")[1:-1:2]]
        for candidate in map(str.strip, [*reversed(fenced), text]):
            bits = _BITS.search(candidate)
            parts = (candidate, _between(candidate, "{}"), _between(candidate, "[]"))
            for part in filter(None, (*parts, bits and bits[0])):
                try:
                    value = json.loads(part, parse_constant=_not_finite)
                except (ValueError, RecursionError):
                    continue
                return Found("json", part, 0), unwrapped(value)
    raise Malformed("no-final-answer", 'the reply holds no JSON; end it with {"answer": ...}')


def _between(text: str, brackets: str) -> str:
    start = text.find(brackets[0])
    return text[start : text.rfind(brackets[1]) + 1] if start >= 0 else ""


def _not_finite(constant: str) -> None:
    raise Malformed("not-finite", f"the answer holds {constant}, which is not a number")
