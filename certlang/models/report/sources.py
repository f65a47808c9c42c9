"""The rows of several runs. Those that have no verdict are graded."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from certlang.models.batch import grade_lines
from certlang.models.report.attempts import is_intact
from certlang.models.results import Options, failed_row, is_result
from certlang.models.stored import Line, Row, parse_row, read_lines, source_names

_DEEPEST = 150


def graded_rows(
    paths: Sequence[Path], options: Options, jobs: int | None, scheduler: str | None
) -> list[tuple[str, Row]]:
    """Each with the name of its run."""
    named = zip(source_names(paths), paths, strict=True)
    read = [(run, line) for run, path in named for line in read_lines(path, options.memory)]
    runs, lines = zip(*read, strict=True)
    rows = [_row(line, options) for line in lines]
    waiting = [i for i, row in enumerate(rows) if not (options.keep_verdicts and is_intact(row))]
    if waiting:
        afresh = options._replace(keep_verdicts=False)
        again = [lines[index]._replace(source=_source_of(rows[index])) for index in waiting]
        results = grade_lines(again, afresh, jobs, scheduler)
        for index, result in zip(waiting, results, strict=True):
            rows[index] = _row(Line(lines[index].place, result.text), options)
    pairs = zip(runs, rows, strict=True)
    return [(_run_of(name, row, len(paths) == 1), row) for name, row in pairs]


def _source_of(row: Row) -> str | None:
    source = row["result"].get("source") if is_result(row) else None
    return source if isinstance(source, str) else None


def _run_of(name: str, row: Row, is_alone: bool) -> str:
    """A file that `grade` made from several runs says which each row is from."""
    source = _source_of(row)
    return name if source is None else source if is_alone else f"{name}: {source}"


def _row(line: Line, options: Options) -> Row:
    try:
        row = parse_row(line)
    except ValueError as error:
        return failed_row({}, options, f"{line.place}: {error}")
    return _shallow(row, _DEEPEST)


def _shallow(value: Any, depth: int) -> Any:
    """Whatever can be parsed can then be pickled, printed and walked too."""
    if isinstance(value, list):
        return [_shallow(item, depth - 1) for item in value] if depth else "..."
    if isinstance(value, dict):
        return {key: _shallow(item, depth - 1) for key, item in value.items()} if depth else "..."
    return value
