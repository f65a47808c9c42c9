"""A report as JSON data, with a record for each reply."""

from __future__ import annotations

from collections.abc import Sequence

from certlang import __version__
from certlang.models.report.attempts import Attempt, solution_length
from certlang.models.report.privacy import without_keys
from certlang.models.report.scores import Entry
from certlang.models.stored import Row

REPORT_KEY = "certlang_report"


def as_data(entries: Sequence[Entry], errors: Sequence[str]) -> Row:
    return {
        REPORT_KEY: __version__,
        "entries": list(map(_entry, entries)),
        "errors": without_keys(list(errors)),
    }


def _entry(entry: Entry) -> Row:
    return {
        "name": entry.name,
        "run": entry.run,
        "model": entry.model,
        "benchmark": entry.benchmark,
        "track": entry.track,
        "setup": entry.setup,
        **entry.figures,
        "outcomes": entry.outcomes,
        "by_length": [band._asdict() for band in entry.by_length if band.replies],
        "attempts": list(map(_record, entry.attempts)),
    }


def _record(attempt: Attempt) -> Row:
    row, verdict = attempt.row, attempt.verdict
    length = None if attempt.benchmark == "exam" else solution_length(attempt.problem)
    texts = {
        "variation": row.get("variation"),
        "sample": row.get("sample"),
        "status": row.get("status"),
        "message": verdict.get("message", row["result"].get("error")),
        "answer": row["result"].get("answer"),
    }
    return {
        "problem": attempt.problem,
        "family": attempt.family,
        "counted": attempt.is_counted,
        "outcome": attempt.outcome,
        "objective": verdict.get("objective"),
        "ratio": attempt.ratio,
        **{key: without_keys(value) for key, value in texts.items()},
        "solution_length": length,
        "input_tokens": attempt.input_tokens,
        "output_tokens": attempt.output_tokens,
        "cost": attempt.cost,
    }
