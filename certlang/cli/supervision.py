"""Runs a command in a child process under hard caps, and lets a batch go on past a stopped item.

When the child is stopped within a step (`once`), the command is run again in a new child. The
steps that were finished give their recorded results there, and the one that was not is given up.
"""

from __future__ import annotations

import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import IO, Any, TypeVar

from certlang.runtime.caps import watcher
from certlang.runtime.processes import Watched

Result = TypeVar("Result")

INTERRUPTED = 130
_SECONDS_TO_TIDY_UP = 1
_recorded: deque[bytes | Exception] = deque()  # what earlier children left to this one


def supervise(command: Callable[[], int], report: Callable[[Exception], int]) -> int:
    """The command's exit code. `report` is run in its place if it is stopped outside any step."""
    steps: list[bytes | Exception] = []
    heeds_ctrl_c = signal.getsignal(signal.SIGINT) != signal.SIG_IGN
    while True:
        child = Watched(partial(_run, command, steps, heeds_ctrl_c), shares_streams=True)
        kind = ""
        try:
            for kind, value in child.messages():
                if kind == "done":
                    steps[value[0] :] = [value[1]]
                elif kind == "forget":
                    steps.clear()
            code = child.wait()
        except KeyboardInterrupt:
            return _interrupt(child)
        if (kind == "end" and code >= 0) or code == INTERRUPTED:
            return code
        if -code in (signal.SIGINT, signal.SIGTERM):
            return 128 - code
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)  # the line of progress
        if kind != "step":
            return report(child.cause_of_death())
        steps.append(child.cause_of_death())
        child.before_another_fork()


def _interrupt(child: Watched) -> int:
    """Pass Ctrl-C on. A child that does not heed it, within a long call in C, is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if child.has_ended:
        return INTERRUPTED
    if os.name == "posix":
        os.kill(child.pid, signal.SIGINT)
    timer = threading.Timer(_SECONDS_TO_TIDY_UP, child.kill)
    timer.start()
    deque(child.messages(), 0)
    timer.cancel()
    if child.wait() != INTERRUPTED:
        print("\ninterrupted", file=sys.stderr)
    return INTERRUPTED


def _run(
    command: Callable[[], int], steps: list[bytes | Exception], heeds_ctrl_c: bool, _: IO[bytes]
) -> int:
    def interrupt_once(*_: Any) -> None:  # it may come from the terminal and from the parent
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        raise KeyboardInterrupt

    if heeds_ctrl_c:
        signal.signal(signal.SIGINT, interrupt_once)
    _recorded.extend(steps)
    try:
        return command()
    finally:
        watcher.tell("end")  # a library that exits of itself must not pass for a verdict


class _Steps:
    taken = 0


def once(work: Callable[[], Result], instead: Callable[[Exception], Result]) -> Result:
    """One step of a batch. If `work` is stopped or crashes, `instead` is given the cause.

    A command must come to its steps in the same order each time, and print only within them.
    """
    if watcher.stream is None:
        return work()
    index, _Steps.taken = _Steps.taken, _Steps.taken + 1
    recorded = _recorded.popleft() if _recorded else None
    if isinstance(recorded, bytes):
        return pickle.loads(recorded)
    if recorded is None:
        watcher.tell("step")
    result = work() if recorded is None else instead(recorded)
    sys.stdout.flush()
    watcher.tell("done", (index, pickle.dumps(result)))
    return result


def is_run_again() -> bool:
    return bool(_recorded)


def forget_steps() -> None:
    """For a command that goes on for ever: if it is run again, it skips to this point."""
    if not is_run_again():
        _Steps.taken = 0
        watcher.tell("forget")
