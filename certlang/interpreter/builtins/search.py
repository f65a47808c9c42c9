"""Searching with the problem's own test."""

from __future__ import annotations

from certlang.interpreter.context import current_problem
from certlang.values.types import Set, Value


def greedy(candidates: Value, start: Value = ()) -> Set:
    """greedy(candidates, start=())

    The set of `start` and of each new candidate, in turn, that keeps the problem's property.
    A candidate that is a set of points, such as an orbit, is taken whole or not at all. The
    result is tested like any other set.

    Example: problem lineq(a=1, b=1, n=10); answer greedy(1..n)  #=> valid 5
    """
    return current_problem().greedy(candidates, start)
