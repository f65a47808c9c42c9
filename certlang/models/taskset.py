"""The endless training set as a taskset of Prime Intellect's `verifiers`."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf

from certlang.models.rewards import Reward
from certlang.models.terms import Terms
from certlang.models.trainers import judge_rows
from certlang.models.training import training_rows
from certlang.runtime.budget import DEFAULT_SECONDS

__all__ = ["CertlangTaskset"]


class CertlangData(vf.TaskData):  # type: ignore[misc]
    problem: str
    columns: dict[str, Any]


class CertlangTask(vf.Task[CertlangData]):  # type: ignore[misc]
    @vf.reward  # type: ignore[untyped-decorator]
    async def certlang(self, trace: vf.Trace) -> float:
        batch = [trace.last_reply], [self.data.problem], [self.data.columns]
        (judged,) = await asyncio.to_thread(judge_rows, Reward(), *batch)
        trace.record_metrics(judged.metrics())
        return judged.reward


class CertlangConfig(vf.TasksetConfig):  # type: ignore[misc]
    seed: int = 0
    difficulty: str | None = None
    style: str = "certificate"
    budget: float = DEFAULT_SECONDS
    greedy: bool = True
    prelude: bool = True


class CertlangTaskset(vf.Taskset[CertlangTask, CertlangConfig]):  # type: ignore[misc]
    INFINITE = True

    def load(self) -> Iterator[CertlangTask]:
        config = self.config
        terms = Terms(config.budget, config.greedy, config.prelude)
        for row in training_rows(config.seed, config.difficulty, config.style, terms):
            texts = {"prompt": row.pop("prompt"), "system_prompt": row.pop("system")}
            del row["reference_certificate"]
            yield CertlangTask(
                CertlangData(problem=row["problem"], columns=row, **texts), config.task
            )
