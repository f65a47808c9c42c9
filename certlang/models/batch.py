"""Grades many stored replies, on all cores or on a Dask cluster."""

from __future__ import annotations

import json
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from certlang.families import declared
from certlang.models.results import Options, failed_row, result_of
from certlang.models.rows import forget_cases
from certlang.models.stored import Line, Row, parse_row
from certlang.models.workers import DaskWorkers, LocalWorkers, Workers, map_items
from certlang.runtime.slices import cores

_ONE_CHUNK_AT_A_TIME = threading.Lock()  # the threads of a worker share its families


class Result(NamedTuple):
    status: str
    error: str | None
    text: bytes  # the graded row, as a line of JSON


def grade_lines(
    lines: Sequence[Line], options: Options, jobs: int | None = None, scheduler: str | None = None
) -> Iterator[Result]:
    """In the order of the lines, with a progress bar on a terminal."""
    workers: Workers = (
        DaskWorkers(scheduler) if scheduler else LocalWorkers(min(jobs or cores(), len(lines)))
    )
    with closing(workers):
        results = map_items(partial(_grade_chunk, options), lines, workers, partial(_lost, options))
        yield from tqdm(results, "grading", len(lines), leave=False, unit=" replies", disable=None)


def _grade_chunk(options: Options, lines: Sequence[Line]) -> list[Result]:
    with _ONE_CHUNK_AT_A_TIME:
        _use_families(options.families)
        return [_encoded(result_of(line, options)) for line in lines]


def _lost(options: Options, line: Line) -> Result:
    row: Row = {}
    with suppress(ValueError):
        row = parse_row(line)
    return _encoded(failed_row(row, options, f"{line.place}: the worker died while grading it"))


def _encoded(row: Row) -> Result:
    return Result(row["status"], row["result"].get("error"), json.dumps(row).encode() + b"\n")


def _use_families(texts: tuple[str, ...]) -> None:
    """A Dask worker may be on another machine, and may still hold the files of an earlier job."""
    if tuple(user_families().values()) == texts:
        return
    declared.forget_added()
    forget_cases()
    with tempfile.TemporaryDirectory() as folder:
        for text in texts:
            path = Path(folder, "given" + declared.SUFFIX)
            path.write_text(text, "utf-8")
            declared.add_path(path)


def user_families() -> dict[str, str]:
    """The text of each family that was added to this process, by name."""
    found = (declared.definition(name) for name in sorted(declared.names("user")))
    return {family.name: family.text for family in found if family is not None}
