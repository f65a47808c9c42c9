"""A report as JSON data, with a record for each reply."""

from __future__ import annotations

from collections.abc import Sequence

from certlang import __version__
from certlang.models.report.attempts import Attempt, solution_length
from certlang.models.report.comparisons import Comparison
from certlang.models.report.entries import Entry
from certlang.models.report.privacy import without_keys
from certlang.models.report.statistics import Estimate
from certlang.models.turns import Row

REPORT_KEY = "certlang_report"


def as_data(
    entries: Sequence[Entry], comparisons: Sequence[Comparison], errors: Sequence[str]
) -> Row:
    return {
        REPORT_KEY: __version__,
        "entries": list(map(_entry, entries)),
        "comparisons": list(map(_comparison, comparisons)),
        "errors": without_keys(list(errors)),
    }


def _interval(found: Estimate | None) -> list[float | None] | None:
    return None if found is None or found.low is None else [found.low, found.high]


def _at(k: int, found: Estimate | None) -> Row:
    return {"k": k, "value": found and found.value, "interval": _interval(found)}


def _entry(entry: Entry) -> Row:
    return {
        "name": entry.name,
        "run": entry.run,
        "model": entry.model,
        "benchmark": entry.benchmark,
        "track": entry.track,
        "setup": entry.setup,
        **entry.figures,
        "intervals": {key: _interval(found) for key, found in entry.quoted.items()},
        "pass_at_k": [_at(k, passed) for k, passed, _ in entry.draws],
        "best_of_k": [_at(k, best and best.times(100)) for k, _, best in entry.draws],
        "outcomes": entry.outcomes,
        "by_length": [band._asdict() for band in entry.by_length if band.replies],
        "attempts": list(map(_record, entry.attempts)),
    }


def _comparison(comparison: Comparison) -> Row:
    return {
        "entry": comparison.entry.name,
        "against": comparison.against.name,
        "benchmark": comparison.entry.benchmark,
        "figure": comparison.figure,
        "difference": comparison.difference.value,
        "interval": _interval(comparison.difference),
        **{key: getattr(comparison, key) for key in ("p", "instances", "wins", "ties", "losses")},
    }


def _record(attempt: Attempt) -> Row:
    row, verdict = attempt.row, attempt.verdict
    length = None if attempt.benchmark == "exam" else solution_length(attempt.problem)
    texts = {
        "variation": row.get("variation"),
        "sample": row.get("sample"),
        "status": attempt.status,
        "message": verdict.get("message", row["result"].get("error") or row.get("error")),
        "answer": row["result"].get("answer"),
    }
    return {
        "problem": attempt.problem,
        "family": attempt.family,
        "counted": attempt.is_counted,
        "outcome": attempt.outcome,
        "objective": verdict.get("objective"),
        "ratio": attempt.ratio,
        "score": attempt.score,
        **{key: without_keys(value) for key, value in texts.items()},
        "solution_length": length,
        "input_tokens": attempt.input_tokens,
        "output_tokens": attempt.output_tokens,
        "cost": attempt.cost,
    }
