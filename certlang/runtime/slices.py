"""The one driver of long work: it charges, runs slices on threads, and watches the clock.

The work is a `Kernel`, or a plain function that spends its time in NumPy. Either is called as
`work(start, stop, *args)` on parts of `range(count)`, and must not charge the budget itself.
"""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable
from functools import cache
from typing import Any

from certlang.runtime.budget import current
from certlang.runtime.jit import Kernel, laid_out

Work = Kernel | Callable[..., Any]

_LEAST_PARALLEL_STEPS = 3_000_000  # below this, waking a thread costs more than it saves
_SLICE_STEPS = 20_000_000
_SLICES_PER_CORE = 6  # rows differ in cost, so no core is given a fixed share
_GLANCE_STEPS = 100_000_000


def first_witness(work: Work, count: int, steps: int, what: str, *args: Any) -> Any:
    """The witness from the earliest slice that has one, or None. `steps` is the whole cost.

    A slice with no witness returns None, or a tuple whose first entry is negative. If the whole
    is over the budget, only the first rows are searched, since a witness there settles it.
    """
    budget = current()
    if steps > budget.left:
        rows = count * min(_GLANCE_STEPS, budget.left // 8) // steps
        found = first_witness(work, rows, -(-steps * rows // count), what, *args) if rows else None
        if found is None:
            raise budget.refusal(steps, what)
        return found
    results = _run(work, count, steps, what, args, stop_early=True)
    return next(filter(_is_witness, results), None)


def map_slices(work: Work, count: int, steps: int, what: str, *args: Any) -> list[Any]:
    """The results of all the slices, in order. How the rows are sliced depends on the machine."""
    return _run(work, count, steps, what, args, stop_early=False)


def _is_witness(result: Any) -> bool:
    return result is not None and result[0] >= 0


def _run(
    work: Work, count: int, steps: int, what: str, args: tuple[Any, ...], stop_early: bool
) -> list[Any]:
    budget = current()
    budget.charge(steps, what)
    if not count:
        return []
    function, threaded = work.ready(steps) if isinstance(work, Kernel) else (work, True)
    if isinstance(work, Kernel):
        args = tuple(map(laid_out, args))
    if steps < _LEAST_PARALLEL_STEPS or count == 1:
        return [function(0, count, *args)]

    parts = min(count, max(_SLICES_PER_CORE * cores(), steps // _SLICE_STEPS))
    results: dict[int, Any] = {}
    tickets = itertools.count()
    finished: list[bool] = []  # slices are taken in order, so all earlier ones are under way

    def take_slices(watch_clock: bool) -> None:
        try:
            while not finished and (part := next(tickets)) < parts:
                results[part] = function(count * part // parts, count * (part + 1) // parts, *args)
                if stop_early and _is_witness(results[part]):
                    return
                if watch_clock:
                    budget.watch_clock(what, ahead=steps * (parts - 1 - part) // parts)
        finally:
            finished.append(True)

    others: list[Any] = []
    try:
        try:
            others += (_pool().submit(take_slices, False) for _ in range((cores() - 1) * threaded))
        except RuntimeError as error:  # a thread that outlives the main one works alone
            if "shutdown" not in str(error):
                raise
        take_slices(True)
    finally:
        for other in others:
            if not other.cancel():
                other.result()
    return [results[part] for part in sorted(results)]


@cache
def cores() -> int:
    """How many threads share a kernel's work. CERTLANG_THREADS lowers it."""
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    wanted = os.environ.get("CERTLANG_THREADS", "")
    return max(1, min(available or 1, int(wanted) if wanted.isdecimal() else 64))


@cache
def _pool() -> Any:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(cores() - 1, thread_name_prefix="certlang")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a child has none of the threads
