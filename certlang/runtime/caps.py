"""Hard caps, as the process under them sees them.

Counted charges are the first line of defence, and can miss work. So untrusted text is run in a
process that another one watches (`processes.py`), and stops at a cap of CPU time and memory. The
watched process only says which caps apply. Where nobody watches, nothing here has any effect.
"""

from __future__ import annotations

import os
import pickle
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import IO, Any, NamedTuple

_JUST_STARTED_SECONDS = 0.05


class Caps(NamedTuple):
    """The CPU time that a piece of work may take, and the bytes by which it may grow."""

    seconds: float
    memory: int


def send(stream: IO[bytes], message: Any) -> None:
    data = memoryview(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    while data:  # the stream has no buffer, so that a fork cannot write anything twice
        data = data[stream.write(data) :]


class _Watcher:
    """The way to the process that watches this one."""

    def __init__(self) -> None:
        self.stream: IO[bytes] | None = None
        self.lock = threading.Lock()
        self.least = self.caps = Caps(0, 0)
        self.started = 0.0
        self.is_kept = False

    def tell(self, kind: str, value: Any = None) -> None:
        if self.stream is not None:
            with self.lock:
                send(self.stream, (kind, value))

    def assume(self, caps: Caps) -> None:
        """Note a count that the watcher starts unasked, as it does for each item of a job."""
        self.least, self.caps, self.started = caps, caps, monotonic()

    def start(self, caps: Caps) -> None:
        self.caps, self.started = caps, monotonic()
        self.tell("caps", caps)


watcher = _Watcher()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: setattr(watcher, "stream", None))


def impose(caps: Caps) -> None:
    """Start a fresh count under these caps. No later budget lowers them."""
    watcher.least = caps
    watcher.start(caps)


def renew(caps: Caps) -> None:
    """Start a fresh count for a new budget."""
    if watcher.stream is not None and not watcher.is_kept:
        caps = Caps(*map(max, caps, watcher.least))  # type: ignore[arg-type]
        if caps != watcher.caps or monotonic() - watcher.started > _JUST_STARTED_SECONDS:
            watcher.start(caps)


@contextmanager
def same_caps() -> Iterator[None]:
    """Let the budgets in the block share the count that is running."""
    before, watcher.is_kept = watcher.is_kept, watcher.stream is not None
    try:
        yield
    finally:
        watcher.is_kept = before


@contextmanager
def removed_if_stopped(path: os.PathLike[str]) -> Iterator[None]:
    """Have a draft file removed if this process is stopped within the block."""
    watcher.tell("draft", os.path.abspath(path))
    try:
        yield
    finally:
        watcher.tell("no draft", os.path.abspath(path))
