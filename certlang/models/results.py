"""One stored reply becomes one result: the row as it was, with its verdict and outcome."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from certlang.exam.scoring import SubmissionError
from certlang.exam.suite import instances
from certlang.families import BUILT_IN
from certlang.isolation import FamilyFiles, isolated
from certlang.models.cases import Case, family_id
from certlang.models.exam_rules import grade_as_the_exam, track_of
from certlang.models.grading import Graded, grade_in_full
from certlang.models.replies.messages import newest_first, purpose
from certlang.models.rows import BadRow, case_of, has_failed, reply_of, style_of
from certlang.models.scoring import score
from certlang.models.stored import FORMAT, FORMAT_KEY, Line, Row, parse_row
from certlang.models.terms import Terms
from certlang.models.turns import awaits_reply
from certlang.problems.verdict import Verdict
from certlang.runtime.budget import DEFAULT_MEMORY, Budget
from certlang.runtime.errors import FamilyFault, Stop, Undecided
from certlang.runtime.processes import WorkerDied
from certlang.values.text import cut, show

OUTCOMES = {
    "correct": "correct",
    "violated": "constraint violated",
    "wrong-format": "wrong format",
    "wrong-length": "wrong length",
    "no-answer": "no answer",
    "unreadable": "unreadable",
    "denied": "says none exists",
    "undecided": "undecided",
    "no-reply": "request failed",
    "error": "error",
}
_DENIAL = re.compile(
    r"no (?:such|solution|valid \w+ exists)|(?:does not|doesn't|cannot|can't|do not) exist"
    r"|impossible|not possible",
    re.IGNORECASE,
)
_LONGEST_ANSWER = 1 << 22
_KEYS_OF_GRADING = {FORMAT_KEY, "status", "verdict", "result"}
_ROW_FAULTS = (BadRow, SubmissionError, Stop, FamilyFault)


class Options(NamedTuple):
    budget: float | None = None
    memory: int = DEFAULT_MEMORY
    problem: str | None = None  # for rows that name none
    style: str | None = None  # likewise
    without_feedback: bool = False
    until_timeout: bool = False
    keep_verdicts: bool = False  # of rows that have been graded before
    greedy: bool = True
    prelude: bool = True
    families: FamilyFiles = ()  # for other processes


def result_of(line: Line, options: Options, lost: Undecided | WorkerDied | None = None) -> Row:
    """Never raises: a row that cannot be judged is recorded as an error, and scores 0.

    A row on which a worker was `lost` is not judged again.
    """
    return _with_source(_result_of(line, options, lost), line)


def _with_source(row: Row, line: Line) -> Row:
    if line.source is not None:
        row["result"].setdefault("source", line.source)
    return row


def _result_of(line: Line, options: Options, lost: Undecided | WorkerDied | None) -> Row:
    try:
        row = parse_row(line)
    except ValueError as error:
        return failed_row({}, options, f"{line.place}: {error}")
    if is_result(row) and row.keys() <= _KEYS_OF_GRADING:  # of a line that could not be read
        return row
    if isinstance(lost, WorkerDied):
        return failed_row(row, options, f"{line.place}: {lost}")
    try:
        return row if options.keep_verdicts and is_result(row) else graded_row(row, options, lost)
    except Undecided as stop:  # the digits of its objective have passed the budget
        if lost is None:
            return _result_of(line, options, stop)
        return failed_row(row, options, f"{line.place}: {stop}")
    except _ROW_FAULTS as error:
        return failed_row(row, options, f"{line.place}: {error}")
    except Exception as error:  # a bug in certlang costs this row, not the batch
        return failed_row(row, options, f"{line.place}: internal error in certlang: {error!r}")


def is_result(row: Row) -> bool:
    result = row.get("result")
    return FORMAT_KEY in row and isinstance(result, dict) and "outcome" in result


def failed_row(row: Row, options: Options, cause: str) -> Row:
    try:
        about = _about(case_of(row, options.problem), row, style_of(row, options.style))
    except Exception:  # perhaps the very fault that is being recorded
        about = {}
    return _error_row(row, about, cause)


def unnamed_failure(line: Line, cause: Exception) -> Row:
    """For a row of which not even the problem can be read within the caps."""
    row: Row = {}
    with suppress(ValueError):
        row = parse_row(line)
    return _with_source(_error_row(row, {}, f"{line.place}: {cause}"), line)


def _error_row(row: Row, about: Row, cause: str) -> Row:
    result = {"outcome": "error", **about, "score": 0.0, "error": cut(cause, 1000)}
    return {**row, FORMAT_KEY: FORMAT, "status": "error", "verdict": None, "result": result}


def graded_row(row: Row, options: Options, stopped: Undecided | None = None) -> Row:
    case, style = case_of(row, options.problem), style_of(row, options.style)
    reply, used = reply_of(row, options.without_feedback, options.until_timeout)
    if stopped is None:
        graded = judge_reply(reply, case, style, row | used, options)
    else:
        graded = Graded(Verdict.from_stop(stopped, str(case.problem)))
    verdict, found = graded.verdict, graded.found
    if verdict.code in ("family-fault", "bad-reply"):
        raise BadRow(verdict.message)
    result = {
        "outcome": _outcome(graded, reply, row),
        **_about(case, row, style),
        "had_feedback": isinstance(reply, list) and "feedback" in map(purpose, reply),
        "ratio": verdict.standing and verdict.standing.ratio,
        "score": score(verdict),
        "used_greedy": graded.used_greedy,
        "used_prelude": graded.used_prelude,
        "style": found and found.style,
        "answer": _shown(graded, case),
        **used,
    }
    summary: Row = {"status": verdict.status, "verdict": verdict.to_json(), "result": result}
    if result["outcome"] == "no-reply":  # which is no verdict on the model
        summary |= {"status": "error", "verdict": None, "result": result | {"score": None}}
    asked = {"style": style} if options.style and not row.get("style") else {}
    return {**row, **asked, FORMAT_KEY: FORMAT, **summary}


def judge_reply(
    reply: Any, case: Case, style: str | None, row: Mapping[str, Any], options: Options
) -> Graded:
    """By the mathematics; but by the exam's own rules where its JSON was asked for."""
    try:
        terms = Terms.of(row, options.budget, options.greedy, options.prelude)
    except ValueError as error:
        raise BadRow(str(error)) from None
    if style == "json" and case.text in instances():
        budget = Budget(terms.seconds, options.memory)
        return grade_as_the_exam(reply, instances()[case.text], row, budget)
    return grade_in_full(reply, case.problem, terms, style, options.memory)


def judge_isolated(
    reply: Any, case: Case, style: str | None, row: Mapping[str, Any], options: Options
) -> tuple[Graded, float]:
    """`judge_reply` under hard caps, with the score. The answer as read stays in the worker."""
    work = partial(_judge_in_worker, reply, case.text, style, dict(row), options)
    try:
        return isolated(work, options.budget, options.memory)
    except Stop as stop:
        return Graded(Verdict.from_stop(stop, str(case.problem))), 0.0


def _judge_in_worker(
    reply: Any, problem: str, style: str | None, row: Row, options: Options
) -> tuple[Graded, float]:
    graded = judge_reply(reply, case_of({"problem": problem}), style, row, options)
    return graded._replace(answer=None), score(graded.verdict)


def _about(case: Case, row: Row, style: str | None) -> Row:
    """Only the tracks "tool-free" and "tool-assisted" are those of a published leaderboard."""
    track = "uncapped" if case.text in instances() and style != "json" else track_of(row)
    track = "certificate" if style in (None, "certificate") else track
    return {"problem": case.text, "family": family_id(case.problem), "track": track}


def _outcome(graded: Graded, reply: Any, row: Row) -> str:
    verdict = graded.verdict
    if verdict.valid:
        return "correct"
    last = next((text for text, is_output in newest_first(reply) if not is_output), "")
    if has_failed(row) and (not last.strip() or awaits_reply(reply)):
        return "no-reply"
    if verdict.status == "undecided":
        return "undecided"
    if graded.was_read or verdict.status == "invalid":
        if verdict.status == "invalid" and verdict.code != "repeat":
            return "violated"
        return "wrong-length" if verdict.code == "wrong-length" else "wrong-format"
    if _DENIAL.search(last[-600:]):
        return "denied"
    return "no-answer" if graded.found is None else "unreadable"


def _shown(graded: Graded, case: Case) -> str | None:
    """The answer as it was read; or as it was written, if it is a certificate or unreadable."""
    found = graded.found
    if found is None or found.style == "certificate" or not graded.was_read:
        return found and cut(found.text.strip(), _LONGEST_ANSWER)
    value = graded.answer if case.problem.name in BUILT_IN else graded.answer.value
    with suppress(TypeError, ValueError, RecursionError):  # far quicker, where JSON can say it
        return cut(json.dumps(value), _LONGEST_ANSWER)
    return show(value, min(2000 + 10 * len(found.text), _LONGEST_ANSWER))
