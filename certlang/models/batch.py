"""Grades many stored replies under hard caps, on all cores or on a Dask cluster."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from tqdm import tqdm

from certlang.families import declared
from certlang.isolation import job_of
from certlang.models.cluster import DaskWorkers, map_items
from certlang.models.results import Options, result_of, unnamed_failure
from certlang.models.stored import Line, Row, row_text
from certlang.runtime.errors import Undecided
from certlang.runtime.pool import Job, Lost, Pool, shared
from certlang.runtime.processes import WorkerDied
from certlang.runtime.slices import cores

_LEAST_SECONDS = 1  # where rows have budgets of their own, each raises the caps for itself


class Result(NamedTuple):
    status: str
    error: str | None
    text: bytes  # the graded row, as a line of JSON


def grade_lines(
    lines: Sequence[Line], options: Options, jobs: int | None = None, scheduler: str | None = None
) -> Iterator[Result]:
    """In the order of the lines, with a progress bar on a terminal."""
    options = options._replace(families=declared.added())
    if scheduler:
        results = _on_a_cluster(lines, options, scheduler)
    else:
        results = _on_this_machine(lines, options, jobs or cores())
    yield from tqdm(results, "grading", len(lines), leave=False, unit=" replies", disable=None)


def _on_this_machine(lines: Sequence[Line], options: Options, jobs: int) -> Iterator[Result]:
    with closing(Pool(jobs)) as pool:
        results = pool.map(_job(options), lines)
        with closing(results):
            yield from map(partial(_settled, pool, options), results, lines)


def _on_a_cluster(lines: Sequence[Line], options: Options, scheduler: str) -> Iterator[Result]:
    with closing(DaskWorkers(scheduler)) as workers:
        lost = partial(_settled, shared, options, Lost(WorkerDied("the worker died")))
        yield from map_items(partial(_grade_chunk, options), lines, workers, lost)


def _grade_chunk(options: Options, lines: Sequence[Line]) -> list[Result]:
    """A Dask worker watches processes of its own."""
    return list(map(partial(_settled, shared, options), shared.each(_job(options), lines), lines))


def _job(options: Options, cause: Undecided | WorkerDied | None = None) -> Job:
    work = partial(_grade_line, options._replace(families=()), cause)
    return job_of(work, options.budget or _LEAST_SECONDS, options.memory, options.families)


def _grade_line(options: Options, cause: Undecided | WorkerDied | None, line: Line) -> Result:
    return _encoded(result_of(line, options, cause))


def _settled(pool: Pool, options: Options, result: Result | Lost, line: Line) -> Result:
    """A lost row is written out by a worker too, since even its problem is untrusted text."""
    if isinstance(result, Lost):
        (result,) = pool.each(_job(options, result.cause), [line])
    return _encoded(unnamed_failure(line, result.cause)) if isinstance(result, Lost) else result


def _encoded(row: Row) -> Result:
    return Result(row["status"], row["result"].get("error"), row_text(row).encode() + b"\n")


def user_families() -> dict[str, str]:
    """The text of each family that was added to this process, by name."""
    found = (declared.definition(name) for name in sorted(declared.names("user")))
    return {family.name: family.text for family in found if family is not None}
