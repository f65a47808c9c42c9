"""The names that `report/drawings.py` uses, until it calls `isolation.job_of` itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from certlang.isolation import job_of
from certlang.runtime.budget import DEFAULT_MEMORY
from certlang.runtime.pool import Lost
from certlang.runtime.pool import Pool as LocalWorkers


def map_items(
    work: Callable[[Any], Any], items: Sequence[Any], workers: LocalWorkers, lost: Any
) -> Iterator[Any]:
    results = workers.map(job_of(work, None, DEFAULT_MEMORY), [[item] for item in items])
    for item, result in zip(items, results, strict=True):
        yield lost(item) if isinstance(result, Lost) else result[0]
