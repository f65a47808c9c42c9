"""What a check costs in Lean, and so whether the kernel runs it, compiled code does, or none."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from decimal import Decimal

from certlang.lean.source import Declaration, Part, lemma, needed, table
from certlang.runtime.errors import Undecided
from certlang.values.types import Array

DEFAULT_SECONDS = 300.0
BY_KERNEL = "(by decide +kernel)"

_KERNEL_SECONDS = 12.0
_TRIFLING_KERNEL_SECONDS = 0.1
_SHORT_SECONDS = 0.05
_MICROSECONDS_PER_LITERAL = 3000
_NANOSECONDS_PER_PACKED_ENTRY = 3000
# The most seconds that one check may take: compiled, and in the kernel.
_limits = ContextVar("limits", default=(DEFAULT_SECONDS, _KERNEL_SECONDS))


class NoTheorem(Exception):
    """Why an answer cannot be made a theorem."""


class TooLarge(NoTheorem):
    """One way to check an answer would take Lean too long."""

    def __init__(self, nanoseconds: int) -> None:
        self.nanoseconds = nanoseconds
        seconds = nanoseconds // 10**9
        shown = f"{seconds:,}" if seconds < 10**9 else f"10^{Decimal(seconds).adjusted()}"
        super().__init__(f"about {shown} s in Lean")


class Check:
    """One run of a checker, of so many `steps` on so many `entries` of data.

    A step takes `nanoseconds` when compiled, and `microseconds` in the kernel if that can run it.
    These estimates affect only which way is tried, never what is proved.
    """

    def __init__(
        self, steps: int, nanoseconds: int, microseconds: int | None = None, entries: int = 0
    ) -> None:
        most, most_in_kernel = _limits.get()
        compiled = steps * nanoseconds + entries * _NANOSECONDS_PER_PACKED_ENTRY
        if compiled > most * 1e9:
            raise TooLarge(compiled)
        in_kernel = (steps * (microseconds or 0) + entries * _MICROSECONDS_PER_LITERAL) / 1e6
        self.is_native = microseconds is None or in_kernel > most_in_kernel
        self.seconds = compiled / 1e9 if self.is_native else in_kernel

    def naturals(self, stem: str, rows: Array | Sequence[Sequence[int]]) -> Part:
        return table(stem, rows, False, self.is_native)

    def integers(self, stem: str, rows: Array | Sequence[Sequence[int]]) -> Part:
        return table(stem, rows, True, self.is_native)

    def flat(self, stem: str, numbers: Sequence[int], signed: bool = True) -> Part:
        """One long list, written in short lines."""
        lines = [numbers[start : start + 16] for start in range(0, len(numbers), 16)]
        return ("List.flatten", table(stem, lines, signed, self.is_native))

    def proves(self, statement: str, *soundness: Part) -> Declaration:
        """The lemma by a theorem of the library whose last hypothesis is that this check passes."""
        proof = lemma(statement, *soundness, "(by native_decide)" if self.is_native else BY_KERNEL)
        return replace(proof, is_native=self.is_native, seconds=self.seconds)


def is_native(proof: Declaration) -> bool:
    return any(each.is_native for each in needed(proof))


def _seconds(proof: Declaration, native: bool) -> float:
    return sum(each.seconds for each in needed(proof) if each.is_native == native)


@contextmanager
def _within(compiled: float, in_kernel: float) -> Iterator[None]:
    token = _limits.set((compiled, in_kernel))
    try:
        yield
    finally:
        _limits.reset(token)


def affordable(find: Callable[[], Declaration], seconds: float) -> Declaration:
    """A proof whose checks together take about so long at most.

    The kernel is given real work only if it can do all of it, and soon.
    """
    with _within(seconds, _KERNEL_SECONDS):
        proof = find()
    if _seconds(proof, native=False) > (1 if is_native(proof) else 2 * _KERNEL_SECONDS):
        with _within(seconds, _TRIFLING_KERNEL_SECONDS):
            proof = find()
    if (total := _seconds(proof, native=True)) > seconds:
        raise TooLarge(int(total * 1e9))
    return proof


def cheapest(ways: Iterable[Callable[[], Declaration | None]]) -> Declaration:
    """The first proof that the kernel can check, or else the quickest.

    A way gives None if it does not apply, and the last one always applies. Each has only as long
    as the best so far, so a large answer is not listed in vain.
    """
    best, least = None, math.inf
    most, most_in_kernel = _limits.get()
    failures: list[TooLarge | Undecided] = []
    for way in ways:
        try:
            with _within(min(most, max(least, _SHORT_SECONDS)), most_in_kernel):
                proof = way()
        except (TooLarge, Undecided) as failure:
            failures.append(failure)
            continue
        if proof is not None:
            if not is_native(proof):
                return proof
            if (seconds := _seconds(proof, native=True)) < least:
                best, least = proof, seconds
    if best is None:
        raise min(failures, key=lambda failure: getattr(failure, "nanoseconds", 0))
    return best
