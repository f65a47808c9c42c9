"""How an answer stands against the exam's reference and the best value known to this package."""

from __future__ import annotations

import json
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from certlang.exam.suite import Instance, instance_of
from certlang.families import BUILT_IN, make_problem
from certlang.problems.family import Family
from certlang.problems.verdict import Standing, Verdict
from certlang.values.types import Irrational, rational


def standing(verdict: Verdict) -> Standing | None:
    problem = verdict.family
    if problem is None or problem.name not in BUILT_IN:
        return None
    instance, (best, source) = _marks(problem)
    if instance is None and best is None:
        return None
    objective, against = verdict.objective, None
    if best is not None and objective is not None and not isinstance(objective, Irrational):
        better = objective > best if problem.sense == "max" else objective < best
        against = "equals" if objective == best else "beats" if better else "trails"
    if instance is None:
        return Standing(None, None, best, source, against)
    return Standing(instance.reference, instance.ratio(objective), best, source, against)


@lru_cache(maxsize=1024)
def _marks(problem: Family) -> tuple[Instance | None, tuple[Any, str | None]]:
    return instance_of(problem), best_known(problem.name).get(problem, (None, None))


@cache
def best_known(family: str) -> dict[Family, tuple[int | Fraction, str]]:
    """For each problem of the family that has one, the best value and its source."""
    table = json.loads(Path(__file__).with_name("best_known.json").read_bytes())
    return {
        make_problem(family, row["params"]): (rational(Fraction(row["value"])), row["source"])
        for row in table.get(family, ())
    }
