"""Rewards for reinforcement learning. Calling a `Reward` follows the convention of TRL."""

from __future__ import annotations

import logging
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

from certlang.api import make_budget
from certlang.families import declared
from certlang.interpreter.program import evaluate_text
from certlang.isolation import FamilyFiles, job_of
from certlang.models.cases import named_case
from certlang.models.grading import grade_in_full
from certlang.models.replies.locate import STYLES
from certlang.models.replies.messages import is_part_of_a_prompt, plain_reply
from certlang.models.replies.reasoning import opening_left_by
from certlang.models.scoring import Reference, reference, score_of
from certlang.models.terms import COLUMNS, Terms
from certlang.problems.family import Family
from certlang.runtime.budget import Budget
from certlang.runtime.errors import FamilyFault, Malformed, Stop, Undecided
from certlang.runtime.pool import Lost, shared
from certlang.values.text import cut

STATUSES = ("valid", "invalid", "malformed", "undecided", "error")
_LOG = logging.getLogger("certlang")
_READ_COLUMNS = (*COLUMNS, "style", "reference_exact", "reference_source", "prompts")


class Judgement(NamedTuple):
    """`status` is that of the verdict, or "error" for a fault in certlang or in a family file."""

    reward: float
    status: str
    code: str | None = None
    used_greedy: bool = False
    used_prelude: bool = False

    def metrics(self) -> dict[str, float]:
        """The same keys for every reply, so that a trainer can take their means."""
        statuses = {status: float(status == self.status) for status in STATUSES}
        return statuses | {key: float(getattr(self, key)) for key in self._fields[-2:]}


class _Task(NamedTuple):
    reply: Any
    problem: str
    style: str | None
    terms: Terms
    memory: int
    reference: str | None


@dataclass(frozen=True)
class Reward:
    """A number for any reply: its score in 0..2 if it is valid, and else one of the settings.

    Replies are judged on all cores, under hard caps. A `Reward` may be called from many threads,
    and pickled. `budget` and `style` default to the columns that `export` writes.
    """

    budget: float | None = None
    memory: int = 1 << 30
    style: str | None = None
    invalid: float = 0.0
    malformed: float = 0.0
    undecided: float | None = None  # the same as `malformed`, unless it is given
    greedy: bool = True
    prelude: bool = True
    __name__ = "certlang"  # trainers log each reward under its name

    def __post_init__(self) -> None:
        try:
            make_budget(self.budget, self.memory)
        except Malformed as stop:
            raise ValueError(stop.message) from None
        if self.style not in (None, *STYLES):
            raise ValueError(f"the style is one of {', '.join(STYLES)}, not {self.style!r}")

    def __call__(self, completions: Any, problem: Any = None, **columns: Any) -> list[float]:
        """`problem` is a column of the data set, or one problem for all the completions."""
        judged = self.judge(completions, problem, **columns)
        if judged and callable(log_extra := columns.get("log_extra")):
            log_extra("certlang_status", [each.status for each in judged])
        if judged and callable(log_metric := columns.get("log_metric")):
            metrics = [each.metrics() for each in judged]
            for key in metrics[0]:
                log_metric(f"certlang/{key}", sum(each[key] for each in metrics) / len(metrics))
        return [each.reward for each in judged]

    def one(self, reply: Any, problem: str | Family) -> float:
        return self([reply], problem)[0]

    def judge(self, completions: Any, problem: Any = None, **columns: Any) -> list[Judgement]:
        """Each reward with its status. A wrong call raises before any reply is judged."""
        replies = _batch(completions)
        problem = columns.get("call_id") if problem is None else problem
        if problem is None:
            raise TypeError("a reward needs `problem`: a column of the data set, or one problem")
        given = {key: columns[key] for key in _READ_COLUMNS if key in columns}
        spread = {key: _column(key, value, len(replies)) for key, value in given.items()}
        spread["problem"] = _column("problem", problem, len(replies))
        rows = (
            dict(zip(spread, values, strict=True)) for values in zip(*spread.values(), strict=True)
        )
        families = declared.added()
        tasks = [self._task(*pair, families) for pair in zip(replies, rows, strict=True)]
        least = min((task.terms.seconds for task in tasks), default=None)
        results = shared.map(job_of(_judge, least, self.memory, families), tasks)
        return list(map(self._rewarded, results, tasks))

    def _task(self, reply: Any, row: Mapping[str, Any], families: FamilyFiles) -> _Task:
        terms = Terms.of(row, self.budget, self.greedy, self.prelude)
        if (stated := row.get("budget_seconds")) and stated != terms.seconds:
            _warn_once(
                f"prompts state a budget of {stated:g} s, but {terms.seconds:g} s is applied"
            )
        if isinstance(reply, str) and isinstance(row.get("prompts"), str):
            reply = opening_left_by(row["prompts"]) + reply
        try:
            reply = plain_reply(reply)
        except Malformed as stop:
            _warn_once(stop.message)
            reply = NotImplemented
        style = self.style or (row["style"] if row.get("style") in STYLES else None)
        is_constructed = row.get("reference_source") == "construct"
        exported = row.get("reference_exact") if is_constructed else None
        return _Task(reply, _known(row["problem"], families), style, terms, self.memory, exported)

    def _rewarded(self, result: tuple[Judgement, str | None] | Lost, task: _Task) -> Judgement:
        if not isinstance(result, Lost):
            judgement, fault = result
        elif isinstance(result.cause, Undecided):
            judgement, fault = Judgement(0, "undecided", result.cause.code), None
        else:
            judgement, fault = Judgement(0, "error"), str(result.cause)
        if fault is not None:
            _LOG.error("certlang failed on a reply to %s: %s", cut(task.problem, 200), fault)
        undecided = self.malformed if self.undecided is None else self.undecided
        rewards = {"valid": judgement.reward, "invalid": self.invalid, "undecided": undecided}
        return judgement._replace(reward=float(rewards.get(judgement.status, self.malformed)))


def _batch(completions: Any) -> list[Any]:
    is_one_reply = isinstance(completions, (str, bytes, Mapping)) or hasattr(completions, "role")
    if is_one_reply or not hasattr(completions, "__iter__"):
        raise TypeError("`completions` is a list of replies; for one, call `reward.one`")
    replies = list(completions)
    if any(map(is_part_of_a_prompt, replies)):
        raise TypeError("`completions` is a list of replies, but this is one conversation")
    return replies


def _column(name: str, value: Any, count: int) -> Sequence[Any]:
    if isinstance(value, str) or not hasattr(value, "__len__"):
        return [value] * count
    if len(value) != count:
        raise ValueError(f"there are {count} completions, but `{name}` has {len(value)} entries")
    return list(value)


def _known(problem: Any, families: FamilyFiles) -> str:
    if isinstance(problem, Family):
        return problem.in_full()
    if not isinstance(problem, str):
        raise TypeError(f'a problem is text such as "capset(d=8)", but this is {problem!r:.80}')
    return _read_problem(str(problem), families)


@lru_cache(maxsize=1 << 16)
def _read_problem(text: str, _families: FamilyFiles) -> str:
    try:
        named_case(text)
    except (Stop, FamilyFault) as error:
        raise ValueError(f"no reply to `{cut(text)}` can earn a reward: {error}") from None
    return text


@cache
def _warn_once(message: str) -> None:
    _LOG.warning(message)


def _judge(task: _Task) -> tuple[Judgement, str | None]:
    """In a worker. The second part describes a fault that is not the reply's."""
    try:
        problem = _problem(task.problem)
        graded = grade_in_full(task.reply, problem, task.terms, task.style, task.memory)
        verdict, score = graded.verdict, 0.0
        if verdict.code == FamilyFault.code:
            return Judgement(0, "error", verdict.code), verdict.message
        if verdict.valid:
            known = _reference(task.reference) if task.reference else reference(problem)
            score = score_of(problem, verdict.objective, known, verdict.allowance)
    except Undecided as stop:
        return Judgement(0, stop.status, stop.code), None
    except Exception:  # a bug in certlang must not end a training run
        return Judgement(0, "error"), traceback.format_exc()
    used = graded.used_greedy, graded.used_prelude
    return Judgement(score, verdict.status, verdict.code, *used), None


@lru_cache(maxsize=4096)
def _problem(text: str) -> Family:
    return named_case(text).problem


@lru_cache(maxsize=1024)
def _reference(text: str) -> Reference:
    """The one that was exported, which spares each worker the construction."""
    with Budget():
        return Reference(evaluate_text(str(text)), "construct")


reward = Reward()
