"""Warm workers that run functions under hard caps. An item that passes them costs only itself."""

from __future__ import annotations

import atexit
import gc
import os
import pickle
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from time import monotonic, sleep
from typing import IO, Any, NamedTuple

from certlang.runtime.budget import Progress
from certlang.runtime.caps import Caps, watcher
from certlang.runtime.errors import Undecided
from certlang.runtime.processes import Watched, WorkerDied
from certlang.runtime.slices import cores

_MOST_IN_A_CHUNK = 200
_CHUNKS_PER_WORKER = 32  # items differ in cost, so no worker is given a fixed share
_MOST_WAITING = 64  # for each worker: chunks that are handed out and not yet collected
_LEAST_ITEM_SECONDS, _MOST_NAP_SECONDS = 0.0003, 0.01
_DRAINING_SECONDS = 0.0005  # within which the results that came during a nap are read


class Lost(NamedTuple):
    """Stands for the result of an item on which its worker was stopped, or died."""

    cause: Undecided | WorkerDied


class Abandoned(Exception):
    """The caller has said that it no longer wants the result."""


class Job(NamedTuple):
    """`function(item)` for each item, each under the caps. All of it must be picklable.

    `setup` is a function and its argument, which a worker calls once, when it starts.
    """

    function: Callable[[Any], Any]
    caps: Caps
    setup: tuple[Callable[[Any], Any], Any] | None = None


class _Worker(Watched):
    def __init__(self, setup: object) -> None:
        super().__init__(_serve)
        self.setup = setup
        self.is_used = False
        self.is_ready = False  # for another job


class Pool:
    """Any number of threads may share one. A worker is started only when none is idle."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._reset()

    def _reset(self) -> None:
        self._places = threading.BoundedSemaphore(self.size)
        self._idle: list[_Worker] = []
        self._all: set[_Worker] = set()

    def each(
        self,
        job: Job,
        items: Sequence[Any],
        progress: Progress | None = None,
        abandoned: threading.Event | None = None,
    ) -> list[Any]:
        """The results, from one worker at a time. An exception of the function is raised here."""
        results: list[Any] = []
        with self._places:
            while len(results) < len(items):
                if abandoned is not None and abandoned.is_set():
                    raise Abandoned
                worker = self._take(job.setup)
                worker.abandoned = abandoned
                try:
                    _run(worker, job, items[len(results) :], results, progress)
                finally:
                    if worker.is_ready and not worker.is_killed:
                        worker.abandoned = None
                        self._idle.append(worker)
                    else:
                        self._drop(worker)
        return results

    def map(self, job: Job, items: Sequence[Any]) -> Generator[Any]:
        """The results in order, from all the workers."""
        if self.size == 1 or len(items) <= 1:
            for chunk in chunked(items, 1):
                yield from self.each(job, chunk)
            return
        abandoned = threading.Event()
        waiting: deque[Future[list[Any]]] = deque()
        threads = ThreadPoolExecutor(self.size)
        try:
            for chunk in chunked(items, self.size):
                waiting.append(threads.submit(self.each, job, chunk, None, abandoned))
                if len(waiting) > _MOST_WAITING * self.size:
                    yield from waiting.popleft().result()
            while waiting:
                yield from waiting.popleft().result()
        finally:
            abandoned.set()
            threads.shutdown(cancel_futures=True)

    def _take(self, setup: object) -> _Worker:
        with suppress(IndexError):
            while (worker := self._idle.pop()).setup != setup:
                self._drop(worker)
            return worker
        worker = _Worker(setup)
        self._all.add(worker)
        return worker

    def _drop(self, worker: _Worker) -> None:
        self._all.discard(worker)
        worker.kill()
        worker.wait()

    def close(self) -> None:
        """End the idle workers. The pool can still be used."""
        with suppress(IndexError):
            while True:
                self._drop(self._idle.pop())

    def leave_to_parent(self) -> None:
        """A forked process starts workers of its own."""
        for worker in self._all:
            worker.disown()
        self._reset()


def chunked(items: Sequence[Any], workers: int) -> Iterator[Sequence[Any]]:
    size = len(items) // (workers * _CHUNKS_PER_WORKER) if workers > 1 else len(items)
    size = max(1, min(size, _MOST_IN_A_CHUNK))
    return (items[start : start + size] for start in range(0, len(items), size))


def _run(
    worker: _Worker, job: Job, items: Sequence[Any], results: list[Any], progress: Progress | None
) -> None:
    """Add results for as long as the worker lasts."""
    is_warm, worker.is_used, worker.is_ready = worker.is_used, True, False
    worker.send((job._replace(setup=None) if is_warm else job, items, progress is not None))
    first, has_started, napped = len(results), is_warm, 0.0
    with closing(worker.messages(job.caps if is_warm else None)) as messages:
        for kind, value in messages:
            if kind == "progress" and progress is not None:
                progress(*value)
                continue
            if kind in ("error", "unread"):
                worker.is_ready = kind == "error" and not _is_swollen(worker, job.caps)
                raise value
            has_started = True
            worker.count_afresh(job.caps)
            if kind == "result":
                results.append(value)
                # The next item must not pay for the memory, or the overrun, that this one left.
                if _is_swollen(worker, job.caps) or worker.is_killed:
                    return
                if len(results) == first + len(items):
                    worker.is_ready = True
                    return
                # To be woken for every result would cost a third as much as a small check does.
                if monotonic() - napped > _DRAINING_SECONDS:
                    left = first + len(items) - len(results)
                    sleep(min((left - 1) * _LEAST_ITEM_SECONDS, _MOST_NAP_SECONDS))
                    napped = monotonic()
    if worker.abandoned is not None and worker.abandoned.is_set():
        raise Abandoned
    cause = worker.cause_of_death()
    if not has_started:
        raise OSError(f"certlang cannot start a worker: {cause}")
    may_have_died_idle = is_warm and len(results) == first and isinstance(cause, WorkerDied)
    if not may_have_died_idle:
        results.append(Lost(cause))


def _is_swollen(worker: _Worker, caps: Caps) -> bool:
    if worker.kept > caps.memory // 4:
        worker.look()
    return worker.kept > caps.memory // 4


class _Served:
    """What a function may ask of the job that it is part of."""

    progress: Progress | None = None


def progress_of_job() -> Progress | None:
    """In a worker: a function that passes progress on to the caller, if that wants it."""
    return _Served.progress


def _serve(stream: IO[bytes]) -> int:
    gc.set_threshold(100_000)  # imports and checks make many objects, and little garbage
    is_warm = False
    with suppress(BrokenPipeError):
        while stream.peek(1):  # type: ignore[attr-defined]
            failure = "unread"
            try:
                job, items, wants_progress = pickle.load(stream)
                if job.setup is not None:
                    job.setup[0](job.setup[1])
                if not is_warm:
                    watcher.tell("started")
                failure, is_warm = "error", True
                _do(job, items, wants_progress)
            except Exception as error:
                watcher.tell(failure, _portable(error))
    return 0


def _do(job: Job, items: Sequence[Any], wants_progress: bool) -> None:
    _Served.progress = (lambda *news: watcher.tell("progress", news)) if wants_progress else None
    for item in items:
        watcher.assume(job.caps)
        watcher.tell("result", job.function(item))


def _portable(error: Exception) -> Exception:
    """The exception with its traceback as a note, in a shape that can cross to the parent."""
    trace = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(repr(error))
    error.add_note(f"In the worker:\n{trace}")
    return error


shared = Pool(cores())
atexit.register(shared.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=shared.leave_to_parent)
