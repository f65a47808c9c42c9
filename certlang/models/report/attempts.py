"""Graded rows as attempts: the few facts about each that the figures rest on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from certlang.exam.scoring import scored_row
from certlang.exam.suite import instances
from certlang.families import declared
from certlang.models.cases import answer_length, named_case
from certlang.models.prices import Price, cost_of, price_of
from certlang.models.report.privacy import label
from certlang.models.results import OUTCOMES, is_result
from certlang.models.stored import Row
from certlang.problems.family import Family
from certlang.runtime.errors import FamilyFault, Stop

BENCHMARKS = {"exam": "The Endless Exam", "olympiad": "MathConstruct", "other": "Other problems"}


@dataclass(eq=False)
class Attempt:
    """One reply of one model to one instance. `problem` is an exam id, or the problem in full."""

    run: str
    model: str
    problem: str
    family: str
    outcome: str
    input_tokens: float | None
    output_tokens: float | None
    cost: float | None
    row: Row
    is_counted: bool = True  # towards the score

    @property
    def benchmark(self) -> str:
        if self.problem in instances():
            return "exam"
        return "olympiad" if self.family in _olympiad_ids() else "other"

    @property
    def is_correct(self) -> bool:
        return self.outcome == "correct"

    @property
    def verdict(self) -> Row:
        return self.row.get("verdict") or {}

    @cached_property
    def exam_row(self) -> Row:
        objective = Fraction(self.verdict["objective"]) if self.is_correct else Fraction()
        number = objective.numerator if objective.denominator == 1 else objective
        return scored_row(instances()[self.problem], self.is_correct, number, "")

    @property
    def ratio(self) -> float | None:
        return self.exam_row["ratio"] if self.benchmark == "exam" else None


@cache
def _olympiad_ids() -> set[str]:
    return set(map(declared.identifier, declared.names("olympiad")))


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


def is_intact(row: Row) -> bool:
    """Whether a row has been graded, and its result has not been spoilt since."""
    with suppress(ValueError, KeyError, TypeError, ArithmeticError):
        if is_result(row) and row["result"]["outcome"] in OUTCOMES:
            attempt = _attempt("", row, {})
            return attempt.ratio is None or attempt.ratio >= 0
    return False


def attempts_of(rows: Iterable[tuple[str, Row]], prices: Mapping[str, Price]) -> Iterator[Attempt]:
    """From graded rows, each with the name of its run. One that names no problem gives none."""
    return (_attempt(run, row, prices) for run, row in rows if "problem" in row["result"])


def _attempt(run: str, row: Row, prices: Mapping[str, Price]) -> Attempt:
    result = row["result"]
    run = label(row.get("run") or run)
    model = label(row.get("model") or run)
    read, written, cost = (
        _required(result.get(key), lambda x: x is None or 0 <= x < 1e18)
        for key in ("input_tokens", "output_tokens", "cost")
    )
    if written is not None and (price := price_of(model, prices)):
        cost = cost_of(price, read or 0, written)
    problem, family = (_required(result[key], str.strip) for key in ("problem", "family"))
    _required(row.get("verdict") or {}, lambda verdict: isinstance(verdict, dict))
    return Attempt(run, model, problem, family, result["outcome"], read, written, cost, row)


def _required(value: Any, is_right: Callable[[Any], object]) -> Any:
    if not is_right(value):
        raise TypeError(value)
    return value
