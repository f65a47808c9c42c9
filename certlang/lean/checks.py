"""What a check costs in Lean, and so whether the kernel runs it, compiled code does, or none."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from decimal import Decimal

from certlang.lean.source import Declaration, Part, lemma, needed, table
from certlang.runtime.errors import Undecided
from certlang.values.types import Array

DEFAULT_SECONDS = 300.0
BY_KERNEL = "(by decide +kernel)"
most_seconds = ContextVar("most_seconds", default=DEFAULT_SECONDS)

_SHORT_SECONDS = 0.05
_KERNEL_MICROSECONDS = 12_000_000
_MICROSECONDS_PER_LITERAL = 3000
_NANOSECONDS_PER_PACKED_ENTRY = 3000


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
        total = steps * nanoseconds + entries * _NANOSECONDS_PER_PACKED_ENTRY
        if total > most_seconds.get() * 1e9:
            raise TooLarge(total)
        self.seconds = total / 1e9
        self.is_native = (
            microseconds is None
            or steps * microseconds + entries * _MICROSECONDS_PER_LITERAL > _KERNEL_MICROSECONDS
        )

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
        if self.is_native:
            return lemma(statement, *soundness, "(by native_decide)", native_seconds=self.seconds)
        return lemma(statement, *soundness, BY_KERNEL)


def native_seconds(proof: Declaration) -> float | None:
    """The estimate for all the compiled checks of a proof, or None if the kernel runs them all."""
    times = [each.native_seconds for each in needed(proof) if each.native_seconds is not None]
    return sum(times) if times else None


def cheapest(ways: Iterable[Callable[[], Declaration | None]]) -> Declaration:
    """The best proof. A way gives None if it does not apply, and the last one always applies.

    Each way has only as long as the best so far, so a large answer is not listed in vain.
    """
    best, least = None, math.inf
    failures: list[TooLarge | Undecided] = []
    for way in ways:
        # A check that the kernel can run is always short, and is preferred to any compiled one.
        token = most_seconds.set(min(most_seconds.get(), max(least, _SHORT_SECONDS)))
        try:
            proof = way()
        except (TooLarge, Undecided) as failure:
            failures.append(failure)
            continue
        finally:
            most_seconds.reset(token)
        if proof is not None:
            seconds = native_seconds(proof)
            if seconds is None:
                return proof
            if seconds < least:
                best, least = proof, seconds
    if best is None:
        raise min(failures, key=lambda failure: getattr(failure, "nanoseconds", 0))
    return best
