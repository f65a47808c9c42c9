"""What the evaluator keeps for the length of one check."""

from __future__ import annotations

import sys
from collections.abc import Callable, Container, Hashable
from fractions import Fraction
from typing import Any

from certlang.interpreter.wide import WIDE_TYPES
from certlang.problems.family import Family
from certlang.runtime.budget import Budget, current
from certlang.runtime.errors import Malformed
from certlang.values.types import SMALL_BYTES, Value, footprint

_SAMPLED = 61
_UNLINKED = frozenset({int, bool, str, Fraction, type(None)})


class Context:
    """The problem, the depth of calls, the ledger of memory, and the column engine's notes.

    Code below the evaluator holds the bytes that it allocates, and never releases them. The
    ledger ties what an operation held to its result, and releases it once nothing else refers
    to that result.
    """

    def __init__(self) -> None:
        self.problem: Family | None = None
        self.parameters: Container[str] = ()
        self.replays: dict[Hashable, list[int]] = {}
        self.tables: dict[Hashable, tuple[Value, Any]] = {}
        self.depth = self.frames = 0  # pending calls, and Python frames on this thread's stack
        self.kept = 0
        self._results = 0
        self._ledger: dict[int, tuple[Value, int]] = {}
        self._kept_after_sweep = 0

    def settle(self, budget: Budget, result: Value, size: int) -> None:
        """`size` bytes were held while `result` was made."""
        budget.held -= size
        if isinstance(result, int):
            size = result.bit_length() // 7
        if size <= SMALL_BYTES:
            return
        added = size - self._ledger.get(id(result), (None, 0))[1]
        if added > 0:
            self._ledger[id(result)] = result, size
            self.kept += added
            budget.held += added
            if self.kept > self._kept_after_sweep * 9 // 8 + budget.memory // 256:
                self.sweep(budget)

    def sample(self, budget: Budget, result: Value) -> None:
        """Count small values that are linked into a chain or a tree, which no container holds.

        Only function calls can build those, so one result in so many stands for the others.
        """
        self._results += 1
        if self._results % _SAMPLED or type(result) in WIDE_TYPES:
            return
        parts = result if isinstance(result, (tuple, list)) else getattr(result, "template", ())
        if len(parts) < 100 and not _UNLINKED.issuperset(map(type, parts)):
            size = _SAMPLED * (64 + sum(8 + footprint(part, 0) for part in parts))
            budget.hold(size, "building nested values")
            self.settle(budget, result, size)

    def sweep(self, budget: Budget) -> None:
        budget.charge(200 * len(self._ledger), "releasing memory")
        if 2 * budget.held > budget.memory:
            self.tables.clear()
        ledger, alone = self._ledger, _references((object(), 0))
        for key in reversed(list(ledger)):  # a container comes after its members
            if _references(ledger[key]) <= alone:
                size = ledger.pop(key)[1]
                self.kept -= size
                budget.held -= size
        self._kept_after_sweep = self.kept


def _references(entry: tuple[Value, int]) -> int:
    return sys.getrefcount(entry[0])


def context() -> Context:
    budget = current()
    if budget.scratch is None:
        budget.scratch = Context()
    return budget.scratch


def accounted(operation: Callable[..., Value], *arguments: Value) -> Value:
    """Run an operation, and tie the memory that it holds to its result."""
    budget = current()
    ledger: Context = budget.scratch or context()
    before = budget.held - ledger.kept
    result = operation(*arguments)
    size = budget.held - ledger.kept - before
    if type(result) is int and (missed := result.bit_length() // 7 - size) > SMALL_BYTES:
        budget.hold(missed, "keeping a large number")  # whichever operation made it
        size += missed
    if size > SMALL_BYTES:
        ledger.settle(budget, result, size)
    elif size > 0:
        budget.held -= size
    return result


def current_problem() -> Family:
    problem = context().problem
    if problem is None:
        raise no_problem()
    return problem


def no_problem() -> Malformed:
    hint = "start with a line such as `problem capset(d=6)`, or give --problem"
    return Malformed("no-problem", "no problem is stated", hint)
