"""The counted budget. Work is charged before it starts, so a verdict is the same anywhere.

A step is about a nanosecond on two cores. The budget of the running check is held in a context
variable, so that operators on exact values can charge it, and each thread has its own.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import get_ident
from time import thread_time
from typing import Any, NamedTuple

from certlang.runtime.caps import Caps, renew, same_caps, watcher
from certlang.runtime.errors import Undecided

STEPS_PER_SECOND = 10**9
DEFAULT_SECONDS = 60
DEFAULT_MEMORY = 4 << 30
STALL_FACTOR = 3
FEWER_STEPS_HINT = "state the answer with forms that have a proof rule, or raise --budget"
LESS_MEMORY_HINT = "state the answer with forms, which are not listed, or raise --memory"
_LEAST_CLOCK_SECONDS = 3  # a tiny budget must not turn a slow import into a verdict
_LEAST_SPARE_BYTES = 192 << 20
_STEPS_BETWEEN_CLOCK_READS = 20_000_000

Progress = Callable[[str, float], None]
"""Hears, from the checking thread, what is being done and the share of the budget spent."""


def _most_clock(seconds: float) -> float:
    return max(STALL_FACTOR * seconds, _LEAST_CLOCK_SECONDS)


def hard_caps(seconds: float, memory: int) -> Caps:
    """Where a process is stopped: just past the point at which a budget should have stopped it."""
    return Caps(_most_clock(seconds) + 1, memory + max(memory // 2, _LEAST_SPARE_BYTES))


class Allowance(NamedTuple):
    """What a check was given. Work that it puts off, such as finding digits, gets the same."""

    seconds: float = DEFAULT_SECONDS
    memory: int = DEFAULT_MEMORY

    @contextmanager
    def spending(self) -> Iterator[None]:
        """A fresh budget, under the hard caps that are already running."""
        with same_caps(), Budget(*self):
            yield


USUAL_ALLOWANCE = Allowance()


class Budget:
    """An allowance of steps and bytes. `with budget:` makes it the one that is charged."""

    __slots__ = (
        "_readings",
        "_token",
        "_used",
        "checkpoint",
        "held",
        "limit",
        "memory",
        "most_clock",
        "paid",
        "progress",
        "scratch",
        "seconds",
        "spent",
    )

    def __init__(
        self,
        seconds: float = DEFAULT_SECONDS,
        memory: int = DEFAULT_MEMORY,
        progress: Progress | None = None,
    ) -> None:
        self.seconds = seconds
        self.memory = memory
        self.progress = progress
        self.limit = int(min(seconds, 1e9) * STEPS_PER_SECOND)
        self.spent = 0
        self.held = 0
        # Hot loops may add to `spent` themselves, and call `charge(0, ...)` once past this.
        self.checkpoint = min(self.limit, _STEPS_BETWEEN_CLOCK_READS)
        self.most_clock = _most_clock(seconds)
        self._used = 0.0
        self._readings: dict[int, float | None] = {}  # deep calls move a check to other threads
        self.scratch: Any = None  # what a higher layer keeps for the length of the check
        self.paid: dict[Any, Any] = {}  # results cached across checks that this one has paid for

    def __enter__(self) -> Budget:
        if watcher.stream is not None and not is_counting():
            renew(hard_caps(self.seconds, self.memory))
        # The clock starts when it is first read: most small checks never need that system call.
        self._readings[get_ident()] = None
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)

    @property
    def left(self) -> int:
        return self.limit - self.spent

    def charge(self, steps: int, what: str) -> None:
        """Spend steps on `what`, a phrase such as "listing the product", or spend none and stop."""
        spent = self.spent + steps
        if spent > self.checkpoint:
            if spent > self.limit:
                raise self.refusal(steps, what)
            self.checkpoint = min(self.limit, spent + _STEPS_BETWEEN_CLOCK_READS)
            self.watch_clock(what)
        self.spent = spent

    def reserve(self, size: int, what: str) -> None:
        """Make sure that `size` more bytes fit for a while."""
        if self.held + size > self.memory:
            raise Undecided(
                "memory",
                f"{what} needs {_about(self.held + size, 1 << 20)} MiB, "
                f"and the memory limit is {_about(self.memory, 1 << 20)} MiB",
                LESS_MEMORY_HINT,
            )

    def hold(self, size: int, what: str) -> None:
        """Count `size` bytes as kept. Who knows that they are freed may lower `held` again."""
        self.reserve(size, what)
        self.held += size

    def clock(self) -> float:
        """The CPU seconds that this check has taken. Other threads and processes add nothing."""
        thread, now = get_ident(), thread_time()
        last = self._readings.get(thread, 0.0)
        if last is not None:
            self._used += now - last if now >= last else now  # a new thread may have an old number
        self._readings[thread] = now
        return self._used

    def watch_clock(self, what: str, ahead: int = 0) -> None:
        """Report progress and stop if stalled. `ahead` steps are charged but not yet done."""
        if self.progress is not None:
            self.progress(what, (self.spent - ahead) / max(self.limit, 1))
        if self.clock() > self.most_clock:
            raise Undecided(
                "clock",
                f"the check took over {self.most_clock:g} s of CPU time, on a budget of "
                f"{self.seconds:g} s, while {what}",
                "use smaller values, or raise --budget",
            )

    def refusal(self, steps: int, what: str) -> Undecided:
        if steps > STEPS_PER_SECOND * self.seconds:
            needed = _about(steps, STEPS_PER_SECOND)
            message = f"{what} needs {needed} s of work, and the budget is {self.seconds:g} s"
        else:
            message = f"the budget of {self.seconds:g} s ran out while {what}"
        return Undecided("steps", message, FEWER_STEPS_HINT)

    @contextmanager
    def capped(self, steps: int) -> Iterator[None]:
        """Allow at most `steps` more inside the block, so that a costly attempt can be dropped."""
        limit = self.limit
        self.limit = min(limit, self.spent + steps)
        self.checkpoint = min(self.checkpoint, self.limit)
        try:
            yield
        finally:
            self.limit = limit


def _about(amount: int, unit: int) -> str:
    if amount < unit * 10**9:
        return f"{amount / unit:,.0f}" if amount >= 100 * unit else f"{amount / unit:.3g}"
    return f"over 10^{int(math.log10(amount) - math.log10(unit))}"


class _Uncounted(Budget):
    """Outside a check, as when a caller prints an objective. Nothing adds up over the process."""

    def charge(self, steps: int, what: str) -> None:
        self.spent = 0
        super().charge(steps, what)

    def hold(self, size: int, what: str) -> None:
        self.reserve(size, what)

    def clock(self) -> float:
        return 0.0


_OUTSIDE = _Uncounted(math.inf)
_current: ContextVar[Budget] = ContextVar("budget", default=_OUTSIDE)
current = _current.get


def is_counting() -> bool:
    """Whether a check is running, so that charges add up."""
    return current() is not _OUTSIDE


def charge(steps: int, what: str) -> None:
    current().charge(steps, what)


def reserve(size: int, what: str) -> None:
    current().reserve(size, what)


def hold(size: int, what: str) -> None:
    current().hold(size, what)


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Keep one-time work, such as an import or a compilation, from counting toward any limit."""
    budget = current()
    used = budget.clock()
    watcher.tell("pause", 1)
    try:
        yield
    finally:
        watcher.tell("pause", -1)
        budget.clock()
        budget._used = used
