"""The reward in the calling conventions of verl, and of the rubrics of `verifiers` 0.1."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from certlang.models.rewards import Judgement, Reward

_SETTINGS = {field.name for field in fields(Reward)}
_OF_VERL = {"reward_router_address", "reward_model_tokenizer"}


def judge_rows(
    reward: Reward, replies: Sequence[Any], problems: Sequence[Any], rows: Sequence[Any]
) -> list[Judgement]:
    """`rows` hold the other columns of each problem, or are None."""
    rows = [row if isinstance(row, Mapping) else {} for row in rows]
    keys = {key for row in rows for key in row} - {"self", "completions", "problem"}
    return reward.judge(replies, problems, **{key: [row.get(key) for row in rows] for key in keys})


def compute_score(
    data_source: Any = None,
    solution_str: Any = None,
    ground_truth: Any = None,
    extra_info: Any = None,
    *,
    solution_strs: Sequence[Any] | None = None,
    ground_truths: Sequence[Any] | None = None,
    extra_infos: Sequence[Any] | None = None,
    data_sources: Any = None,
    details: bool = True,
    **settings: Any,
) -> Any:
    """For verl, where the ground truth is the problem. `settings` are those of `Reward`.

    It gives a dict with `score` and what verl logs beside it, or without `details` the score alone.
    The plural arguments are those of verl's batch manager, and give a list.
    """
    if unknown := settings.keys() - _SETTINGS - _OF_VERL:
        raise TypeError(f"compute_score has no setting `{min(unknown)}`")
    reward = Reward(**{key: value for key, value in settings.items() if key in _SETTINGS})
    if solution_strs is None:
        judged = judge_rows(reward, [solution_str], [ground_truth], [extra_info])
    else:
        rows = [None] * len(solution_strs) if extra_infos is None else extra_infos
        judged = judge_rows(
            reward, solution_strs, () if ground_truths is None else ground_truths, rows
        )
    results = [
        {"score": each.reward, "status": each.status, **each.metrics()} if details else each.reward
        for each in judged
    ]
    return results[0] if solution_strs is None else results


async def rubric_reward(
    completion: Any, answer: Any = None, info: Any = None, state: Any = None, **_: Any
) -> float:
    """For `verifiers.Rubric(funcs=[...])`, where `answer` or `info["problem"]` is the problem.

    The status is left in `state["certlang_status"]`.
    """
    problem = info["problem"] if isinstance(info, Mapping) and "problem" in info else answer
    (judged,) = await asyncio.to_thread(judge_rows, Reward(), [completion], [problem], [info])
    if state is not None:
        state["certlang_status"] = judged.status
    return judged.reward
