"""A cache that outlives a check, and yet does not change what the check is charged."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

from certlang.runtime.budget import Budget, current, is_counting

Function = TypeVar("Function", bound=Callable[..., Any])

_MOST_ENTRIES = 64
_LOOKUP_STEPS = 400


def remembered(what: str) -> Callable[[Function], Function]:
    """Cache a pure function. Each check pays once for each result, as if it had computed it."""

    def decorate(function: Function) -> Function:
        known: dict[Hashable, tuple[Any, int, int]] = {}

        @wraps(function)
        def cached(*arguments: Hashable) -> Any:
            budget = current()
            paid = budget.paid
            budget.charge(_LOOKUP_STEPS, what)
            key = (function, arguments)
            if key not in paid:
                entry = known.get(arguments)
                # A result that the budget cannot pay for is computed, to stop at the same step.
                if entry and entry[1] <= budget.left:
                    budget.charge(entry[1], what)
                    budget.hold(entry[2], what)
                else:
                    entry = _measured(budget, function, arguments)
                    if len(known) >= _MOST_ENTRIES:
                        known.clear()
                    if is_counting():  # outside a check, the cost was not measured
                        known[arguments] = entry
                budget.hold(_LOOKUP_STEPS, what)
                paid[key] = entry[0]
            return paid[key]

        return cast(Function, cached)

    return decorate


def _measured(
    budget: Budget, function: Callable[..., Any], arguments: tuple[Hashable, ...]
) -> tuple[Any, int, int]:
    """The result, its steps and its bytes, with no discount for what was paid before."""
    spent, held = budget.spent, budget.held
    paid, budget.paid = budget.paid, {}
    try:
        return function(*arguments), budget.spent - spent, budget.held - held
    finally:
        budget.paid = paid
