"""What a stored row says: its problem, its reply, the style asked for and the tokens used."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from certlang.exam.scoring import infrastructure_failure
from certlang.exam.suite import instance_of, instances
from certlang.families import make_problem
from certlang.models.cases import Case, named_case
from certlang.models.replies.locate import STYLES
from certlang.models.replies.messages import purpose
from certlang.models.stored import Row, row_text
from certlang.models.turns import TOKEN_FIELDS, totals, used_by
from certlang.runtime.budget import Budget
from certlang.syntax.literals import signed_value
from certlang.values.text import show

# Beside a reply, `messages` is often only the prompt, and `answer` a data set's solution.
_REPLY_FIELDS = ("reply", "completion", "response", "output", "messages", "answer")


class BadRow(ValueError):
    """The row is at fault, and not the model."""


def case_of(row: Row, default: str | None = None) -> Case:
    name = row.get("problem") or row.get("call_id") or row.get("family") or default or row.get("id")
    if not isinstance(name, str):
        raise BadRow("it has no `problem`; add one, or give --problem")
    has_params = isinstance(row.get("params"), dict) and "(" not in name and name not in instances()
    return _case(name, row_text(row["params"]) if has_params else None)


@lru_cache(maxsize=4096)
def _case(name: str, params: str | None) -> Case:
    if params is None:
        problem = named_case(name).problem
    else:
        with Budget():
            problem = make_problem(name, json.loads(params, parse_float=signed_value))
    instance = instance_of(problem)
    return Case(instance.call_id, problem) if instance else Case.of(problem)


def _reply_field(row: Mapping[str, Any]) -> str | None:
    return next((key for key in _REPLY_FIELDS if key in row), None)


def style_of(row: Mapping[str, Any], default: str | None = None) -> str | None:
    is_submission = _reply_field(row) == "answer" or ("call_id" in row and not _reply_field(row))
    style = "json" if is_submission else row.get("style") or default
    if style is not None and style not in STYLES:
        raise BadRow(f"`style` must be one of {', '.join(STYLES)}, but is {show(style)}")
    return style


def has_failed(row: Row) -> bool:
    """Whether a request came to nothing, through no fault of the model."""
    return bool(row.get("error") or infrastructure_failure(row))


def reply_of(row: Row, without_feedback: bool, until_timeout: bool) -> tuple[Any, Row]:
    """The reply or the conversation that counts, and the tokens that it took."""
    field = _reply_field(row)
    if field is None and not has_failed(row) and row.get("finish_reason", "stop") == "stop":
        raise BadRow(f"it has no reply under any of the keys {', '.join(_REPLY_FIELDS)}")
    reply = row.get(field or "")
    if field == "answer" and reply is not None:
        reply = row_text({"answer": reply})
    messages = reply if isinstance(reply, list) else []
    for index, message in enumerate(messages):
        why = purpose(message)
        has_timed_out = why and message["metadata"].get("timed_out")
        if (without_feedback and why == "feedback") or (until_timeout and has_timed_out):
            return messages[:index], dict.fromkeys(TOKEN_FIELDS) | totals(messages[:index])
    return reply, used_by(row)
