"""What the page says of one instance and of one reply, as plain data for its templates."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from markupsafe import Markup

from certlang.families import BUILT_IN
from certlang.models.cases import reference_solution
from certlang.models.replies.messages import message_text, purpose
from certlang.models.report.attempts import Attempt, problem_named
from certlang.models.report.privacy import label, without_keys
from certlang.models.report.tables import dollars, fixed
from certlang.models.report.typeset import typeset, typeset_plain
from certlang.models.rows import BadRow, reply_of
from certlang.models.turns import Row, reasoning_of
from certlang.problems.verdict import Proof
from certlang.render import proof_lines
from certlang.runtime.budget import Budget
from certlang.runtime.errors import FamilyFault, Stop
from certlang.values.text import cut

FOLDED_AFTER = 2000  # characters of an answer; release 0.1.0 stored no more
_LONGEST_FIELD = 8000
_MOST_PROOF_STEPS = 500
# So that no outcome is told from another by its colour alone.
SIGNS = {
    "correct": "\N{CHECK MARK}",
    "violated": "\N{BALLOT X}",
    "wrong-format": "F",
    "wrong-length": "L",
    "no-answer": "\N{EMPTY SET}",
    "unreadable": "U",
    "denied": "N",
    "undecided": "?",
    "no-reply": "\N{HORIZONTAL ELLIPSIS}",
    "error": "!",
}


class Statement(NamedTuple):
    text: Markup | None = None
    answer_type: str | None = None
    source: str | None = None
    solution: str | None = None


class Message(NamedTuple):
    role: str
    start: str
    left_out: int = 0  # characters
    end: str = ""

    @property
    def length(self) -> int:
        return len(self.start) + self.left_out + len(self.end)


def statement_of(name: str) -> Statement:
    problem: Any = problem_named(name)
    if problem is not None:
        with suppress(Stop, FamilyFault):
            solution = reference_solution(problem)
            with Budget():
                text = cut(problem.statement(), _LONGEST_FIELD)
                if problem.name in BUILT_IN:
                    return Statement(typeset_plain(text))
                about = problem.answer_type.describe(), problem.definition.source
                return Statement(typeset(text), *about, solution and cut(solution, _LONGEST_FIELD))
    return Statement()


def whole(value: object) -> str:
    """Any stored value as text."""
    value = without_keys(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def field(value: object) -> str:
    return cut(whole(value), _LONGEST_FIELD)


def amount(number: float) -> str:
    return (
        f"{number:,}" if isinstance(number, int) and number < 10**15 else f"{Decimal(number):.6g}"
    )


def figures(attempt: Attempt) -> Iterator[tuple[str, str]]:
    verdict = attempt.verdict
    for name, key in (("Objective", "objective"), ("Best known", "best_known")):
        if attempt.is_correct and verdict.get(key):
            yield name, cut(field(verdict[key]), 60)
    if attempt.is_correct and not verdict.get("objective") and verdict.get("bounds"):
        yield "Objective, between", cut(field(verdict["bounds"]), 80)
    if attempt.is_correct:
        yield "Score", fixed(attempt.score, 4)
    if attempt.ratio:
        yield "Ratio to the reference", fixed(attempt.ratio, 4)
    for name, count in (("Input", attempt.input_tokens), ("Output", attempt.output_tokens)):
        if count is not None:
            yield f"{name} tokens", fixed(count, 0)
    if attempt.cost is not None:
        yield "Cost", dollars(attempt.cost)


def notes(attempt: Attempt, messages: Sequence[Message]) -> Iterator[str]:
    row, verdict = attempt.row, attempt.verdict
    if attempt.has_failed:
        yield "This is no fault of the model, and counts in none of its scores."
    answer = row["result"].get("answer")
    if "score" not in row["result"] and isinstance(answer, str) and len(answer) == FOLDED_AFTER:
        yield "These results hold only the start of the answer. --regrade gives the whole."
    if verdict.get("line") and row["result"].get("style") == "certificate":
        line, column = field(verdict["line"]), field(verdict.get("column"))
        yield f"At line {line}, column {column} of the certificate."
    if isinstance(verdict.get("notes"), list):
        yield from (f"Note: {field(note)}" for note in verdict["notes"])
    if row.get("finish_reason") not in (None, "stop"):
        yield f"The reply ended with `{field(row['finish_reason'])}`."
    if not row["result"].get("had_feedback") and any(m.role == "feedback" for m in messages):
        yield "Judged as it stood before the first feedback."


def proof_steps(stored: Row) -> list[tuple[int, str]]:
    """Each with its depth in the tree."""
    steps: dict[int, Proof] = {}

    def rebuilt(step: Row) -> Proof:
        if "same_as" in step:
            return steps[step["same_as"]]
        size = step["size"] and int(Decimal(step["size"]))  # `int` refuses long text
        about = tuple(map(rebuilt, step["premises"])), size, step["name"], step["steps"]
        return steps.setdefault(step["id"], Proof(step["rule"], step["summary"], *about))

    try:
        lines = list(islice(proof_lines(rebuilt(stored)), _MOST_PROOF_STEPS + 1))
    except (LookupError, TypeError, ValueError, ArithmeticError, RecursionError):
        return [(0, field(stored))]  # it has been edited
    shown = [((len(line) - len(line.lstrip(" "))) // 2 - 1, field(line.strip())) for line in lines]
    return shown[:_MOST_PROOF_STEPS] + [(0, "and more")] * (len(shown) > _MOST_PROOF_STEPS)


def settings_sent(row: Row) -> str | None:
    """Those of the last request that a run made."""
    turns = [message.get("metadata") for message in _mappings(row.get("messages"))]
    sent = [each["sent"] for each in _mappings([*turns, row]) if each.get("sent")]
    return field(sent[-1]) if sent else None


def transcript(row: Row, longest: int) -> list[Message]:
    """The end of a long message is kept as well as its start, since the answer is there."""
    messages = []
    for role, text in _texts(row):
        text, third = without_keys(text), longest // 3
        if len(text) > longest:
            messages.append(
                Message(role, text[:third], len(text) - longest, text[third - longest :])
            )
        else:
            messages.append(Message(role, text))
    return messages


def _texts(row: Row) -> Iterator[tuple[str, str]]:
    try:
        reply = reply_of(row, False, False)[0]
    except BadRow:
        return
    if reply is not None and not isinstance(reply, list):
        reply = [reply if isinstance(reply, Mapping) else {"content": str(reply)}]
    for message in reply or ():
        if not isinstance(message, Mapping):
            continue
        parts = _mappings(message.get("content"))
        summaries = [part.get("summary") for part in parts if part.get("redacted")]
        thoughts = [reasoning_of(message), *summaries]
        yield from (("reasoning", text) for text in thoughts if text and isinstance(text, str))
        calls, role = _mappings(message.get("tool_calls")), message.get("role", "assistant")
        if message_text(message) or not calls:
            why = purpose(message)
            role = "feedback" if why == "feedback" else f"{why} output" if why else role
            yield label(role), message_text(message)
        yield from map(_call, calls)
    if row.get("unfinished_text"):
        yield "broken off", str(row["unfinished_text"])


def _mappings(value: object) -> list[Mapping[str, Any]]:
    return [item for item in value if isinstance(item, Mapping)] if isinstance(value, list) else []


def _call(call: Mapping[str, Any]) -> tuple[str, str]:
    if isinstance(call.get("function"), Mapping):  # as OpenAI writes it
        call = call["function"]
    function, given = call.get("function") or call.get("name"), call.get("arguments")
    texts = given.values() if isinstance(given, Mapping) else [given]
    return label(f"call of {function}"), "\n".join(map(str, texts))
