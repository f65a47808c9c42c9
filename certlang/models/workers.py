"""Maps a function over items on other processes, so that one which dies costs an item at most."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from time import monotonic
from typing import Any, Protocol, TypeVar

from certlang.runtime.extras import require

_MOST_IN_A_CHUNK = 200
_CHUNKS_PER_WORKER = 32  # items differ in cost, so no worker is given a fixed share
_MOST_WAITING = 64  # for each worker: chunks that are sent out and not yet collected
_PATIENCE_SECONDS = 60
_SPAWN = multiprocessing.get_context("spawn")

Item = TypeVar("Item")
Result = TypeVar("Result")


class WorkerDied(Exception):
    pass


class Workers(Protocol):
    count: int

    def submit(self, function: Callable[..., Any], *args: Any) -> Any: ...

    def result(self, future: Any) -> Any:
        """Raises WorkerDied."""

    def close(self) -> None: ...


class LocalWorkers:
    """Each process has a pipe of its own, and a thread that waits on it.

    A `ProcessPoolExecutor` shares one pipe, and hangs if a process dies while it writes there.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self._threads = ThreadPoolExecutor(count)
        self._own = threading.local()
        self._life_line, self._holder = _SPAWN.Pipe(duplex=False)

    def submit(self, function: Callable[..., Any], *args: Any) -> Any:
        return self._threads.submit(self._call, function, args)

    def _call(self, function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        if getattr(self._own, "pipe", None) is None:
            self._own.pipe, far_end = _SPAWN.Pipe()
            with far_end:
                _SPAWN.Process(target=_serve, args=(far_end, self._life_line), daemon=True).start()
        try:
            self._own.pipe.send((function, args))
            return self._own.pipe.recv()
        except (EOFError, OSError):
            self._own.pipe = None
            raise WorkerDied from None

    def result(self, future: Any) -> Any:
        return future.result()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._holder.close()


def _serve(pipe: Connection, life_line: Connection) -> None:
    """The parent handles Ctrl-C. Once it closes the life line, or dies, the work stops at once."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # imports and checks make many objects, and little garbage

    def follow() -> None:
        wait([life_line])
        os._exit(0)

    threading.Thread(target=follow, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            function, args = pipe.recv()
            pipe.send(function(*args))


class DaskWorkers:
    """The workers of a Dask scheduler. Each needs the same release of certlang."""

    def __init__(self, address: str) -> None:
        self._dask = require("distributed", "dask")
        try:
            self._client = self._dask.Client(address, set_as_default=False)
        except ValueError as error:
            raise OSError(f"{address} is not the address of a scheduler: {error}") from None
        self.count = max(sum(self._client.nthreads().values()), 1)

    def submit(self, function: Callable[..., Any], *args: Any) -> Any:
        return self._client.submit(function, *args, pure=False)

    def result(self, future: Any) -> Any:
        last_seen = monotonic()
        while True:
            try:
                return future.result(timeout=2)
            except self._dask.KilledWorker:
                raise WorkerDied from None
            except TimeoutError:
                last_seen = monotonic() if self._client.nthreads() else last_seen
                if monotonic() - last_seen > _PATIENCE_SECONDS:
                    cause = f"the scheduler has had no worker for {_PATIENCE_SECONDS} s"
                    raise OSError(cause) from None
            except self._dask.client.FutureCancelledError as error:
                raise OSError(f"the scheduler dropped the work: {error.reason}") from None
            except Exception as error:  # grading itself never raises
                cause = f"a worker failed with {error!r}; each needs this release of certlang"
                raise OSError(cause) from None

    def close(self) -> None:
        self._client.close()


def map_items(
    work: Callable[[Sequence[Item]], list[Result]],
    items: Sequence[Item],
    workers: Workers,
    lost: Callable[[Item], Result],
) -> Iterator[Result]:
    """The results in order. `lost` stands in for an item whose worker died while on it alone."""
    size = max(1, min(len(items) // (workers.count * _CHUNKS_PER_WORKER), _MOST_IN_A_CHUNK))
    chunks = deque(items[start : start + size] for start in range(0, len(items), size))
    sent: deque[tuple[Sequence[Item], Any]] = deque()
    while chunks or sent:
        for _ in range(min(len(chunks), _MOST_WAITING * workers.count - len(sent))):
            chunk = chunks.popleft()
            sent.append((chunk, workers.submit(work, chunk)))
        chunk, future = sent.popleft()
        if (results := _or_none(workers, future)) is not None:
            yield from results
            continue
        # Dask may blame a death on other chunks too, so the culprit is sought once none runs.
        others = [(chunk, future, _or_none(workers, future)) for chunk, future in sent]
        for item in chunk:
            yield from _or_none(workers, workers.submit(work, [item])) or [lost(item)]
        sent = deque(
            (chunk, workers.submit(work, chunk) if results is None else future)
            for chunk, future, results in others
        )


def _or_none(workers: Workers, future: Any) -> Any:
    try:
        return workers.result(future)
    except WorkerDied:
        return None
