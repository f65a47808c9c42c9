"""A reward function for reinforcement learning, in the calling convention of TRL."""

from __future__ import annotations

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from certlang.models.grading import grade
from certlang.problems.family import Family
from certlang.problems.verdict import Verdict

_LOG = logging.getLogger("certlang")
_LARGEST = 1e30  # a trainer keeps rewards in 32-bit floats


@dataclass(frozen=True)
class Reward:
    """Gives a finite number for any reply. It may be called from many threads, and pickled.

    A valid answer earns its ratio to the exam's reference, or else to the best value known. With
    neither, it earns its objective (1 / (1 + objective), where less is better), and with no
    objective 1. An answer that is refuted earns `invalid`, and anything else `malformed`.
    """

    budget: float = 10
    memory: int = 1 << 30
    style: str | None = None
    invalid: float = 0.0
    malformed: float = 0.0
    __name__ = "certlang"  # trainers log each reward under its name

    def __call__(
        self,
        completions: Sequence[Any],
        problem: str | Family | Sequence[str | Family],
        **columns: Any,
    ) -> list[float]:
        """`problem` is a column of the data set, or one problem for all the completions."""
        problems = [problem] * len(completions) if isinstance(problem, (str, Family)) else problem
        return [self.one(*pair) for pair in zip(completions, problems, strict=True)]

    def one(self, reply: Any, problem: str | Family) -> float:
        try:
            verdict = grade(
                reply, problem, self.budget, style=self.style, memory=self.memory, isolated=False
            )
            if verdict.valid:
                return merit(verdict)
        except Exception:  # a bug in certlang must not end a training run
            _LOG.exception("certlang failed on a reply to %s", problem)
            return self.malformed
        if verdict.problem is None or verdict.code == "family-fault":
            _LOG.error("no reply to %s can earn a reward: %s", problem, verdict.message)
        return self.invalid if verdict.status == "invalid" else self.malformed


def merit(verdict: Verdict) -> float:
    """What a valid answer is worth."""
    standing, objective = verdict.standing, verdict.objective
    if standing is not None and standing.ratio is not None:
        return standing.ratio
    if objective is None or verdict.family is None:
        return 1.0
    best = standing.best_known if standing is not None and standing.best_known else None
    if verdict.family.sense == "max":
        return _finite(objective, best or 1)
    if best is not None and objective > 0:
        return _finite(best, objective)
    return _finite(1, 1 + objective) if objective >= 0 else _finite(1 - objective, 1)


def _finite(top: Any, bottom: Any) -> float:
    try:
        quotient = float(top / bottom)
    except OverflowError:
        quotient = math.inf if top > 0 else -math.inf
    return max(-_LARGEST, min(quotient, _LARGEST))


reward = Reward()
