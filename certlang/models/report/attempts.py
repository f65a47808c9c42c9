"""Graded rows as attempts: the few facts about each that the figures rest on."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from certlang.exam.scoring import scored_row
from certlang.exam.suite import instances
from certlang.families import declared
from certlang.interpreter.program import evaluate_text
from certlang.models.cases import answer_length, named_case
from certlang.models.prices import Price, price_of, priced
from certlang.models.report.privacy import label
from certlang.models.results import OUTCOMES, is_result
from certlang.models.scoring import score_of
from certlang.models.turns import CACHE_FIELDS, TOKEN_FIELDS, Row
from certlang.problems.family import Family
from certlang.runtime.budget import Budget
from certlang.runtime.errors import FamilyFault, Stop
from certlang.values.text import cut
from certlang.values.types import rational

BENCHMARKS = {"exam": "The Endless Exam", "olympiad": "MathConstruct", "other": "Other problems"}


@dataclass(eq=False)
class Attempt:
    """One reply of one model to one instance. `problem` is an exam id, or the problem in full."""

    identity: tuple[str, str]  # the run and the model, before any key in their names is hidden
    run: str
    model: str
    problem: str
    family: str
    outcome: str
    input_tokens: float | None
    output_tokens: float | None
    cost: float | None
    unpriced_tokens: float | None
    row: Row
    is_spare: bool = False  # its instance is not one of those that its leaderboard counts
    unasked: int = 0  # instances that its run planned to ask this model, and did not

    @property
    def has_failed(self) -> bool:
        """Whether the request came to nothing, through no fault of the model."""
        return self.outcome == "no-reply"

    @property
    def is_counted(self) -> bool:
        return not (self.is_spare or self.has_failed)

    @property
    def status(self) -> str:
        return "error" if self.has_failed else label(self.row.get("status"))

    @property
    def benchmark(self) -> str:
        if self.problem in instances():
            return "exam"
        return "olympiad" if self.family in olympiad_ids() else "other"

    @property
    def is_correct(self) -> bool:
        return self.outcome == "correct"

    @property
    def verdict(self) -> Row:
        """Release 0.1.0 gave a failed request the verdict on an empty reply."""
        return {} if self.has_failed else self.row.get("verdict") or {}

    @cached_property
    def exam_row(self) -> Row:
        objective = _number(self.verdict["objective"]) if self.is_correct else 0
        return scored_row(instances()[self.problem], self.is_correct, objective, "")

    @property
    def ratio(self) -> float | None:
        return self.exam_row["ratio"] if self.benchmark == "exam" else None

    @cached_property
    def score(self) -> float | None:
        """Release 0.1.0 stored none. It stays unknown if the family file is not at hand."""
        if not self.is_correct:
            return 0.0
        if "score" in self.row["result"]:
            return float(_required(self.row["result"]["score"], lambda score: 0 <= score <= 2))
        if (objective := self.verdict.get("objective")) is None:
            return 1.0
        problem = problem_named(self.problem)
        return None if problem is None else score_of(problem, _number(objective))


def _number(text: str) -> Any:
    """An objective as a verdict stores it."""
    if re.fullmatch(r"-?[0-9]+", text):
        return int(Decimal(text))  # `int` refuses long text
    with suppress(ValueError):
        return rational(Fraction(text))
    with Budget():
        return evaluate_text(text)


@cache
def olympiad_ids() -> dict[str, str]:
    """Each with the name of its family."""
    return {declared.identifier(name): name for name in declared.names("olympiad")}


@cache
def problem_named(text: str) -> Family | None:
    """None if it was graded with a family file that is not at hand."""
    try:
        return named_case(text).problem
    except (Stop, FamilyFault):
        return None


@cache
def solution_length(text: str) -> int | None:
    problem = problem_named(text)
    return None if problem is None else answer_length(problem)


@cache
def title_of(problem: str) -> str:
    return cut(str(instances()[problem].problem) if problem in instances() else problem, 120)


@cache
def standard_variations(family: str, count: int) -> list[str]:
    """The first instances of a problem of the olympiad. The very first is the contest's own."""
    with Budget():
        return [each.in_full() for each in declared.variations(olympiad_ids()[family], count)]


@cache
def is_original(problem: str) -> bool:
    family = problem.partition("(")[0].replace("_", "-")
    return family in olympiad_ids() and [problem] == standard_variations(family, 1)


@cache
def order_of(problem: str) -> tuple[bool, list[int], str]:
    """The original goes first, and the others by the numbers in their parameters."""
    return not is_original(problem), list(map(int, re.findall(r"\d+", title_of(problem)))), problem


def is_intact(row: Row) -> bool:
    """Whether a row has been graded, and its result has not been spoilt since."""
    with suppress(ValueError, KeyError, TypeError, ArithmeticError, Stop):
        if is_result(row) and row["result"]["outcome"] in OUTCOMES:
            attempt = _attempt("", row, {})
            return (attempt.ratio or 0) >= 0 and (attempt.score or 0) >= 0
    return False


def attempts_of(rows: Iterable[tuple[str, Row]], prices: Mapping[str, Price]) -> list[Attempt]:
    """From graded rows, each with the name of its run. One that names no problem gives none."""
    attempts = [_attempt(run, row, prices) for run, row in rows if "problem" in row["result"]]
    reached = defaultdict(set)
    for attempt in attempts:
        reached[attempt.identity].add(attempt.problem)
    for attempt in attempts:
        if type(planned := attempt.row.get("planned")) is int:
            attempt.unasked = max(planned - len(reached[attempt.identity]), 0)
    return attempts


def _attempt(run: str, row: Row, prices: Mapping[str, Price]) -> Attempt:
    result = row["result"]
    run = str(row.get("run") or run)
    model = str(row.get("model") or run)
    used = {
        key: _required(result.get(key), lambda x: x is None or _is_an_amount(x))
        for key in TOKEN_FIELDS + CACHE_FIELDS
    }
    if used["output_tokens"] is not None and (price := price_of(model, prices)):
        used |= {"unpriced_tokens": None} | priced(used, price)
    problem, family = (_required(result[key], str.strip) for key in ("problem", "family"))
    _required(row.get("verdict") or {}, lambda verdict: isinstance(verdict, dict))
    names = (run, model), label(run), label(model), problem, family, result["outcome"]
    read, written, cost, unpriced = (used[key] for key in (*TOKEN_FIELDS, "unpriced_tokens"))
    return Attempt(*names, read, written, cost, unpriced, row)


def _is_an_amount(value: Any) -> bool:
    return isinstance(value, (int, float)) and 0 <= value < 1e18


def _required(value: Any, is_right: Callable[[Any], object]) -> Any:
    if not is_right(value):
        raise TypeError(value)
    return value
