"""How an answer stands against the exam's reference and the best value known to this package."""

from __future__ import annotations

import json
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from certlang.exam.suite import Instance, instance_of
from certlang.families import make_problem
from certlang.problems.family import Family
from certlang.problems.verdict import Best, Standing, Verdict
from certlang.values.types import rational


def standing(verdict: Verdict) -> Standing | None:
    """None for a user's family: whatever its name, it may state another problem."""
    problem = verdict.family
    if problem is None or problem.origin.kind == "user":
        return None
    if problem.origin.kind == "shipped" and problem.name not in _table():
        return None
    instance, best = _marks(problem)
    if instance is None and best is None:
        return None
    objective = verdict.objective if verdict.valid else None
    if instance is None:
        return Standing(None, None, best, objective, problem.sense)
    ratio = instance.ratio(verdict.objective)
    return Standing(instance.reference, ratio, best, objective, problem.sense)


@lru_cache(maxsize=1024)
def _marks(problem: Family) -> tuple[Instance | None, Best | None]:
    instance = instance_of(problem) if problem.origin.kind == "built-in" else None
    return instance, best_known(problem.name).get(problem)


@cache
def best_known(family: str) -> dict[Family, Best]:
    """The best value for each problem of a built-in or shipped family that has one."""
    rows = _table().get(family, ())
    return {make_problem(family, row["params"]): _best(row["value"], row["source"]) for row in rows}


def _best(written: str, source: str) -> Best:
    """The table has exact values, cut ones such as `1.41...`, and rounded ones: `about 1.42`."""
    text = written.removesuffix("...").removeprefix("about ")
    value, unit = rational(Fraction(text)), Fraction(1, 10 ** len(text.partition(".")[2]))
    if written.startswith("about"):
        return Best(value, text, source, value - unit / 2, value + unit / 2)
    return Best(value, text, source, value, value if text == written else value + unit)


@cache
def _table() -> dict[str, list[dict[str, Any]]]:
    return json.loads(Path(__file__).with_name("best_known.json").read_bytes())
