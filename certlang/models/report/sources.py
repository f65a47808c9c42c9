"""The rows of several runs. Those that have no verdict are graded."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from certlang.models.batch import grade_lines
from certlang.models.report.attempts import is_intact
from certlang.models.results import Options, failed_row
from certlang.models.stored import Line, Row, parse_row, read_lines

_DEEPEST = 150


def graded_rows(
    paths: Sequence[Path], options: Options, jobs: int | None, scheduler: str | None
) -> list[tuple[str, Row]]:
    """Each with the name of its run."""
    named = zip(_run_names(paths), paths, strict=True)
    runs, lines = zip(
        *((run, line) for run, path in named for line in read_lines(path)), strict=True
    )
    rows = [_row(line, options) if options.keep_verdicts else {} for line in lines]
    waiting = [index for index, row in enumerate(rows) if not is_intact(row)]
    if waiting:
        afresh = options._replace(keep_verdicts=False)
        results = grade_lines([lines[index] for index in waiting], afresh, jobs, scheduler)
        for index, result in zip(waiting, results, strict=True):
            rows[index] = _row(Line(lines[index].place, result.text), options)
    return list(zip(runs, rows, strict=True))


def _run_names(paths: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that tell them apart."""
    whole = [path.absolute() for path in paths]
    stems = [path.name if path.is_dir() else path.stem for path in whole]
    ends = ([Path(*p.parts[-depth:]).as_posix() for p in whole] for depth in range(1, 20))
    telling = (names for names in (stems, *ends) if len(set(names)) == len(names))
    return next(telling, list(map(str, whole)))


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
