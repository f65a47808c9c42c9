"""Scoring a file of submissions, as the exam does on each of its two tracks."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from certlang.exam.suite import Instance, instances
from certlang.exam.verify import verify
from certlang.values.text import json_fault, show

TRACKS = ("tool-free", "tool-assisted")
MOST_OUTPUT_TOKENS = 128_000
MOST_ANSWER_BYTES = 1 << 25
_INFRASTRUCTURE = [
    "transport_error",
    "network_error",
    "connection_error",
    "server_error",
    "quota",
    "rate_limit",
    "missing_usage",
    "incomplete_turn",
    "cli_error",
    "malformed_event",
    "collector_error",
    "verification_process_failed",
    "independent_verifier_disagreement",
]
_TOO_DEEP = object()

Row = dict[str, Any]


class SubmissionError(ValueError):
    """The file of submissions cannot be scored at all."""


def scored_row(instance: Instance, valid: bool, objective: Any, message: str) -> Row:
    ratio = instance.ratio(objective) if valid else 0.0
    return {
        "call_id": instance.call_id,
        "instance_id": instance.instance_id,
        "family": instance.family,
        "params": instance.params,
        "reference": instance.reference,
        "reference_type": instance.reference_type,
        "valid": valid,
        "objective": objective,
        "message": message,
        "ratio": ratio,
        "published_breakthrough": instance.reference_type == "published" and ratio > 1 + 1e-9,
    }


def score_answer(instance: Instance, answer: Any) -> Row:
    verdict = verify(instance.family, instance.params, answer)
    return scored_row(instance, verdict.valid, verdict.objective, verdict.message)


def score(lines: Iterable[str], track: str = "tool-free", allow_partial: bool = False) -> Row:
    """The exam's report on the lines of an `answers.jsonl`."""
    submitted: dict[str, tuple[Any, str | None]] = {}
    failures: dict[str, str] = {}
    for number, record in _records(lines):
        try:
            call_id = _call_id(record, seen=submitted.keys() | failures.keys())
            if failure := infrastructure_failure(record):
                failures[call_id] = failure
            else:
                submitted[call_id] = record.get("answer"), disqualification_of(record, track)
        except SubmissionError as error:
            raise SubmissionError(f"line {number}: {error}") from None
    missing = sorted(instances().keys() - submitted.keys())
    if not submitted and not failures:
        raise SubmissionError("the file has no records")
    if missing and not allow_partial:
        raise SubmissionError(
            f"{len(missing)} of {len(instances())} calls are missing, such as {missing[0]}; "
            "--allow-partial scores the rest"
        )
    rows = [_score_safely(instances()[call_id], *entry) for call_id, entry in submitted.items()]
    return {
        **summary(rows),
        "instances": [
            {key: row[key] for key in ("instance_id", "family", "reference_type")}
            | {"calls": 1, "ratio": row["ratio"]}
            for row in rows
        ],
        "calls_scored": rows,
        "track": track,
        "missing_call_ids": missing,
        "infrastructure_failures": [
            {"call_id": call_id, "reason": failures[call_id], "ratio": None}
            for call_id in sorted(failures)
        ],
        **gaps(rows),
    }


def _records(lines: Iterable[str]) -> Iterator[tuple[int, Row]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = _parse(line)
        except ValueError as error:
            raise SubmissionError(f"line {number} is not JSON: {json_fault(error)}") from None
        if not isinstance(record, dict):
            raise SubmissionError(f"line {number} is not a JSON object")
        yield number, record


def _parse(line: str) -> Any:
    try:
        return json.loads(line)
    except RecursionError:
        pass
    # An answer that is nested too deeply must not stop the run: read the fields around it.
    depth, shallow = 0, []
    for token in re.findall(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]|[^"\[\]{}]+', line):
        opens, closes = token in "[{", token in "]}"
        if depth + opens <= 1:
            shallow.append(token)
        elif opens and depth == 1:
            shallow.append("[]")
        depth += opens - closes
    record = json.loads("".join(shallow))
    return {**record, "answer": _TOO_DEEP} if isinstance(record, dict) else record


def _call_id(record: Row, seen: set[str]) -> str:
    call_id = record.get("call_id")
    if not isinstance(call_id, str) or call_id not in instances():
        raise SubmissionError(f"unknown call_id {show(call_id)}")
    if call_id in seen:
        raise SubmissionError(f"call_id {call_id} is repeated")
    return call_id


def infrastructure_failure(record: Row) -> str | None:
    statuses = (record.get(key) for key in ("error", "finish_reason", "verify_msg"))
    return next((status for status in statuses if status in _INFRASTRUCTURE), None)


def disqualification_of(record: Row, track: str) -> str | None:
    """Why a submission is invalid before its answer is looked at, if it is."""
    finish, tokens = record.get("finish_reason", "stop"), record.get("output_tokens")
    if record.get("scored") is False:
        raise SubmissionError("`scored` is false, but no infrastructure failure is given")
    if record.get("track", track) != track:
        raise SubmissionError(f"the track is {show(record['track'])}, but {track} is being scored")
    if tokens is not None and (type(tokens) is not int or tokens < 0):
        raise SubmissionError("`output_tokens` must be null or an integer of at least 0")
    if finish == "stop" and "answer" not in record:
        raise SubmissionError("`answer` is absent; write null if there is none")
    if track == "tool-free":
        if finish != "stop":
            return f"the reply ended with {show(finish)}"
        if (tokens or 0) > MOST_OUTPUT_TOKENS:
            return f"the reply has over {MOST_OUTPUT_TOKENS:,} tokens"
    else:
        in_time = record.get("submission_within_deadline")
        if type(in_time) is not bool:
            raise SubmissionError("this track needs `submission_within_deadline`, true or false")
        if not in_time:
            return "the answer came after the deadline"
        if finish not in ("stop", "timeout", "resource_limit", "length"):
            return f"the attempt ended with {show(finish)}"
    answer = record.get("answer")
    if answer is _TOO_DEEP:
        return "the answer is nested too deeply"
    if track == "tool-assisted" and _json_bytes(answer) > MOST_ANSWER_BYTES:
        return f"the answer has over {MOST_ANSWER_BYTES:,} bytes"
    return None


def _json_bytes(answer: Any) -> int:
    try:
        return len(json.dumps(answer, ensure_ascii=False).encode(errors="surrogatepass"))
    except RecursionError:
        return 0  # no family takes such an answer


def _score_safely(instance: Instance, answer: Any, disqualification: str | None) -> Row:
    if disqualification:
        return scored_row(instance, False, 0, disqualification)
    try:
        return score_answer(instance, answer)
    except Exception as error:  # a bug in certlang costs this row, not the run
        return scored_row(instance, False, 0, f"internal error in certlang: {error!r}")


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None


def summary(rows: Sequence[Row]) -> Row:
    """The exam's headline figures for scored rows."""
    expected = len(instances())
    complete, mean = len(rows) == expected, _mean([row["ratio"] for row in rows])

    def mean_of(kind: str) -> float | None:
        return _mean([row["ratio"] for row in rows if row["reference_type"] == kind])

    return {
        "version": "1",
        "complete": complete,
        "calls": len(rows),
        "expected_calls": expected,
        "distinct_instances": len(rows),
        "expected_instances": expected,
        "score" if complete else "subset_score": None if mean is None else 100 * mean,
        "published_hfr": mean_of("published"),
        "construction_reference_ratio": mean_of("construction"),
        "valid_fraction": _mean([row["valid"] for row in rows]),
        "reference_parity_score": 100,
        "score_capped": False,
    }


def gaps(rows: Sequence[Row]) -> Row:
    """Mean gap closed where the bound is proved, and mean progress where it is conjectured."""
    closed: dict[str, list[float]] = {"published": [], "construction": [], "conjecture": []}
    past_bound = []
    for row in rows:
        instance = instances()[row["call_id"]]
        gap = instance.gap_closed(row["objective"])
        if gap is not None:
            conjectured = instance.anchor_kind == "conjecture"
            closed["conjecture" if conjectured else instance.reference_type].append(gap)
            if gap > 1 and not conjectured:
                past_bound.append(instance.call_id)
    return {
        "gap_closed": _mean(closed["published"] + closed["construction"]),
        "gap_closed_published": _mean(closed["published"]),
        "gap_closed_construction": _mean(closed["construction"]),
        "target_progress": _mean(closed["conjecture"]),
        "past_proven_bound": past_bound,
    }
