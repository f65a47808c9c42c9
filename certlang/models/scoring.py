"""One score for any instance: in 0..2, 1 at the reference, and rising with the objective."""

from __future__ import annotations

import math
import sys
from contextlib import nullcontext
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from certlang.algebra.decimals import decimal_bounds
from certlang.problems.digits import for_first_digits
from certlang.problems.family import Family
from certlang.problems.verdict import DIGITS, Verdict
from certlang.runtime.budget import USUAL_ALLOWANCE, Allowance, Budget, current
from certlang.runtime.errors import FamilyFault, Stop, Undecided
from certlang.runtime.locks import fork_safe_lock
from certlang.standing import standing
from certlang.values.types import Exact, Irrational

BASELINE_SCORE = 0.2
_SCORE_OF_ZERO = 1e-6  # where a negative objective needs room below it
_DIGITS = 20  # of an irrational number; an exact comparison of two may not end
_CACHED_PROBLEMS = 1 << 16
# Constructions that ran at once would slow each other, perhaps past their wall clocks.
_ONE_CONSTRUCTION_AT_A_TIME = fork_safe_lock()


class Reference(NamedTuple):
    """The objective that scores 1. Only the exam has values that are floats."""

    value: Exact | float
    source: str  # "exam", "best known" or "construct"


def score(verdict: Verdict) -> float:
    """0 unless the answer is valid."""
    if not verdict.valid:
        return 0.0
    if verdict.family is None:
        raise ValueError("a verdict that was pickled has lost its problem; use `score_of`")
    return score_of(verdict.family, verdict.objective, allowance=verdict.allowance)


def score_of(
    problem: Family,
    objective: Exact | None,
    known: Reference | None = None,
    allowance: Allowance = USUAL_ALLOWANCE,
) -> float:
    """The score of a valid answer. A reference that is `known` is not looked up.

    Raises `Undecided` if the allowance does not pay for the first digits of the objective.
    """
    if objective is None or problem.sense is None:
        return 1.0
    found = known or reference(problem)
    goal = 1 if found is None else found.value
    with Budget() if isinstance(goal, Irrational) else nullcontext():
        goal_ends = _ends(goal)
    with Budget(*for_first_digits(allowance)):  # with fresh caps: the reference had its own
        if found is not None and found.source == "best known" and _ties(problem, objective):
            return 1.0
        if isinstance(goal, float):  # the exam rounds both, so that its own answer scores 1
            objective = float(objective)  # type: ignore[assignment, arg-type]
        value = _against(problem, _ends(objective), goal_ends)
    # Without a reference, nothing shows that any answer is good, so none reaches 1.
    return value / 2 if found is None else value


@lru_cache(maxsize=_CACHED_PROBLEMS)
def reference(problem: Family) -> Reference | None:
    """The exam's, else the best known, else that of `construct`. None if there is no such thing.

    Raises `Stop` only if the machine stalls, since a weaker reference would change the scores.
    """
    if problem.sense is None:
        return None
    if published := published_reference(problem):
        return published
    with _ONE_CONSTRUCTION_AT_A_TIME:
        return _constructed(problem)


def published_reference(problem: Family) -> Reference | None:
    """The exam's, else the best known. This is a look-up, and constructs nothing."""
    marks = standing(Verdict("valid", family=problem))
    if marks is not None and marks.reference is not None:
        return Reference(marks.reference, "exam")
    if marks is not None and marks.best_known is not None:
        return Reference(marks.best_known, "best known")
    return None


@lru_cache(maxsize=256)  # for the threads that waited at the lock
def _constructed(problem: Family) -> Reference | None:
    from certlang.records.construct import construction

    try:
        objective = construction(problem)[1]
    except FamilyFault:
        return None
    except Stop as stop:
        if stop.code == "clock":
            raise
        return None
    return None if objective is None else Reference(objective, "construct")


def _ties(problem: Family, objective: Exact) -> bool:
    """The table of records may have only the first digits of a value."""
    verdict = Verdict("valid", objective=objective, family=problem)
    verdict.conclude(marks := standing(verdict), current())
    return marks is not None and marks.against_best == "equals"


def _ends(number: Any) -> tuple[Any, Any]:
    """Rationals that enclose it."""
    if isinstance(number, Irrational):
        try:
            with current().capped(current().left // 2):
                low, high = decimal_bounds(number, _DIGITS)
        except Undecided:  # the digits that are printed are far cheaper
            low, high = decimal_bounds(number, DIGITS)
        return Fraction(low), Fraction(high)
    exact = Fraction(number) if isinstance(number, float) else number
    return exact, exact


def _against(problem: Family, ends: tuple[Any, Any], goal_ends: tuple[Any, Any]) -> float:
    (objective, top), (goal, goal_top) = ends, goal_ends
    if objective <= goal_top and goal <= top:
        return 1.0
    gain = objective - goal if problem.sense == "max" else goal - objective
    baseline = _baseline(problem, goal)
    if baseline is None:
        value = _on_a_plain_scale(problem, objective, goal, gain)
    elif objective > 0:
        way = _log_ratio(objective, goal) / _log_ratio(goal, baseline)
        value = _squashed(way * (1 / BASELINE_SCORE - 1))
    else:
        value = 2.0 if gain > 0 else 0.0
    # However slight the difference, rounding must not make it a tie with the reference.
    return max(value, math.nextafter(1, 2)) if gain > 0 else min(value, math.nextafter(1, 0))


def _baseline(problem: Family, goal: Any) -> int | None:
    """Where the answer that takes no thought is the best, the scale starts from size 1."""
    baseline = problem.baseline()
    if baseline is None:
        return None
    baseline = _ends(baseline)[0]
    if problem.sense == "min":
        return baseline if baseline > goal > 0 else None
    return next((start for start in (baseline, 1) if 0 < start < goal), None)


def _on_a_plain_scale(problem: Family, objective: Any, goal: Any, gain: Any) -> float:
    """Short of a positive reference, this is the smaller of the two over the larger."""
    unit = abs(goal) or 1
    if gain > 0:
        return _squashed(_log_ratio(unit + gain, unit))
    if problem.sense == "min" or goal <= 0:
        return _share(unit, unit - gain)
    floor = _SCORE_OF_ZERO if problem.objective_may_be_negative else 0.0
    if objective <= 0:
        return floor * _share(goal, -gain)
    return floor + (1 - floor) * _share(objective, goal)


def _squashed(lead: float) -> float:
    """The whole line in 0..2. The tails are heavy, so that floats tell far-off values apart."""
    return 2 - 1 / (1 + lead) if lead > 0 else 1 / (1 - lead)


def _share(part: Any, whole: Any) -> float:
    """For positive numbers of any size, with `part` the smaller."""
    return max(float(part / whole), sys.float_info.min)


def _log_ratio(top: Any, bottom: Any) -> float:
    """For positive numbers of any size, and with full precision when they are close."""
    if bottom <= 2 * top <= 4 * bottom:
        return math.log1p(float((top - bottom) / bottom))
    return _log(top) - _log(bottom)


def _log(number: int | Fraction) -> float:
    return math.log(number.numerator) - math.log(number.denominator)
