"""Maps a function over items on a Dask cluster, where a worker that dies costs an item at most."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import Any, TypeVar

from certlang.runtime.extras import require
from certlang.runtime.pool import chunked
from certlang.runtime.processes import WorkerDied

_MOST_WAITING = 64  # for each worker: chunks that are sent out and not yet collected
_PATIENCE_SECONDS = 60

Item = TypeVar("Item")
Result = TypeVar("Result")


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
    workers: DaskWorkers,
    lost: Callable[[Item], Result],
) -> Iterator[Result]:
    """The results in order. `lost` stands in for an item whose worker died while on it alone."""
    chunks = deque(chunked(items, workers.count))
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


def _or_none(workers: DaskWorkers, future: Any) -> Any:
    try:
        return workers.result(future)
    except WorkerDied:
        return None
