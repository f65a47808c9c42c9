"""What commands print: verdicts, JSON, progress and failures."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, TextIO

from certlang.problems.verdict import BUG_EXIT_CODE, DIGITS, EXIT_CODES, Verdict
from certlang.runtime.budget import Progress
from certlang.runtime.processes import WorkerDied

_QUIET_SECONDS = 0.7
_REDRAW_SECONDS = 0.1


class UsageError(Exception):
    """The command cannot do what was asked. It exits with 2, after a line that says why."""


def in_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def json_text(value: Any) -> str:
    """Indented JSON, as the exam prints it."""
    return json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def print_verdict(
    verdict: Verdict,
    filename: str = "",
    explain: bool = False,
    stream: TextIO | None = None,
    prefix: str = "",
    digits: int = DIGITS,
) -> int:
    """Print a verdict for a person, and give its exit code."""
    from certlang.render import verdict_text

    stream = stream or sys.stdout
    print(prefix + verdict_text(verdict, filename, explain, in_colour(stream), digits), file=stream)
    return EXIT_CODES[verdict.status]


@contextmanager
def progress_line() -> Iterator[Progress | None]:
    """On a terminal, a line that says what a long check is doing, and is wiped at the end."""
    if not sys.stderr.isatty():
        yield None
        return
    first = due = monotonic() + _QUIET_SECONDS

    def draw(what: str, share: float) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + _REDRAW_SECONDS
            print(f"\r\x1b[K{share:4.0%} of the budget: {what[:55]}", end="", file=sys.stderr)
            sys.stderr.flush()

    try:
        yield draw
    finally:
        if due != first:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def report_failure(error: Exception, filename: str = "") -> int:
    """Say why a command could not go on, and give the exit code."""
    from certlang.prove import STOPS, as_stop
    from certlang.runtime.extras import MissingExtra

    if isinstance(error, STOPS):
        return print_verdict(Verdict.from_stop(as_stop(error)), filename, stream=sys.stderr)
    if isinstance(error, (UsageError, MissingExtra, OSError)):
        named = isinstance(error, OSError) and error.filename and error.strerror
        cause = f"{error.filename}: {error.strerror}" if named else error  # type: ignore[union-attr]
        print(f"Error: {cause}", file=sys.stderr)
        return EXIT_CODES["malformed"]
    import traceback

    if isinstance(error, WorkerDied):
        print(f"Error: {error}", file=sys.stderr)
    else:
        traceback.print_exception(error)
    print("This is a bug in certlang, and says nothing about the answer.", file=sys.stderr)
    return BUG_EXIT_CODE
