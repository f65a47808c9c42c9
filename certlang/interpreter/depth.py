"""Deep recursion, without touching Python's recursion limit, which all threads share.

The evaluator counts the Python frames that it may be using. Before they near the limit, it goes
on in a new thread, whose stack is empty, and waits for it.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextvars import copy_context
from typing import Any, TypeVar

from certlang.interpreter.context import context
from certlang.runtime.budget import Budget, current
from certlang.runtime.errors import Undecided

MAX_DEPTH = 3000
_FRAMES_PER_STACK = 450
_THREAD_STEPS = 200_000
_THREAD_BYTES = 1 << 17

Result = TypeVar("Result")


def descend(run: Callable[[Any], Result], argument: Any, frames: int, budget: Budget) -> Result:
    """`run(argument)`, which needs about `frames` frames before it descends again."""
    state = budget.scratch or context()
    depth, used = state.depth, state.frames
    if depth >= MAX_DEPTH:
        raise too_deep(f"calls or expressions are nested more than {MAX_DEPTH:,} deep")
    state.depth = depth + 1
    try:
        if used + frames <= _FRAMES_PER_STACK:
            state.frames = used + frames
            return run(argument)
        state.frames = frames
        return _on_new_stack(run, argument)
    except RecursionError:
        raise too_deep() from None
    finally:
        state.depth, state.frames = depth, used


def too_deep(message: str = "the nesting or recursion is too deep") -> Undecided:
    hint = "see that the recursion ends; for a long repetition, use `reduce` or a comprehension"
    return Undecided("depth", message, hint)


def _on_new_stack(run: Callable[[Any], Result], argument: Any) -> Result:
    budget = current()
    budget.charge(_THREAD_STEPS, "recursing")
    budget.reserve(_THREAD_BYTES * (context().depth // 16), "recursing")
    results: list[Result] = []
    errors: list[BaseException] = []

    def work() -> None:
        try:
            results.append(run(argument))
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=copy_context().run, args=(work,), daemon=True)
    try:
        thread.start()
    except RuntimeError:  # the system allows no more threads
        raise too_deep() from None
    try:
        thread.join()
    except BaseException:  # Ctrl-C: the other thread stops at its next charge
        budget.limit = budget.checkpoint = 0
        raise
    if errors:
        error = errors.pop()
        raise error.with_traceback(None) if isinstance(error, Undecided) else error
    return results.pop()
