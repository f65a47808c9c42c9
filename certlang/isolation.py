"""Runs untrusted text in warm worker processes, under the hard caps of a budget.

The function, its arguments and its results must be picklable. The workers know the family files
that were added to this process.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable
from threading import Event
from typing import Any, TypeVar

from certlang.families import declared
from certlang.runtime.budget import DEFAULT_SECONDS, Progress, hard_caps
from certlang.runtime.errors import Malformed
from certlang.runtime.pool import Job, Lost, shared

Result = TypeVar("Result")
FamilyFiles = tuple[tuple[str, str], ...]


def job_of(
    function: Callable[[Any], Any],
    seconds: float | None,
    memory: int,
    families: FamilyFiles | None = None,
) -> Job:
    """For `Pool.map`, which gives a `Lost` for each item that passes the caps."""
    families = declared.added() if families is None else families
    caps = hard_caps(DEFAULT_SECONDS if seconds is None else float(seconds), memory)
    return Job(function, caps, (declared.add_texts, families) if families else None)


def isolated(
    work: Callable[[], Result],
    seconds: float | None,
    memory: int,
    progress: Progress | None = None,
    abandoned: Event | None = None,
) -> Result:
    """The result of `work`, which is usually a `partial`. Raises `Undecided` at a cap."""
    try:
        pickled = pickle.dumps(work, pickle.HIGHEST_PROTOCOL)
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError) as error:
        message = f"the input cannot be sent to another process: {error}"
        raise Malformed("not-picklable", message, "pass text, lists or arrays") from None
    (result,) = shared.each(job_of(_call, seconds, memory), [pickled], progress, abandoned)
    if isinstance(result, Lost):
        raise result.cause
    return result


def _call(pickled: bytes) -> Any:
    return pickle.loads(pickled)()
