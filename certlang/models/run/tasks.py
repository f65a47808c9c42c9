"""The tasks, solver and scorer that Inspect knows as `certlang/exam`, `certlang/olympiad`..."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from anyio import to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessage, get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from pydantic import TypeAdapter

from certlang.exam.suite import instances
from certlang.isolation import isolated
from certlang.models.cases import Case, choose, family_id, named_case
from certlang.models.inspect_logs import ATTEMPT_KEY
from certlang.models.results import Options, graded_row
from certlang.models.rows import case_of
from certlang.models.run.attempt import Attempt, as_rows
from certlang.models.run.config import Code, Conversation, Feedback
from certlang.models.run.endings import RequestFailed, is_blank
from certlang.models.run.folder import save_attempt, stored_attempt
from certlang.models.run.models import watch
from certlang.models.run.opening import about_attempt, opening
from certlang.models.turns import Row, totals
from certlang.runtime.errors import Malformed, Undecided
from certlang.values.text import cut

_MESSAGES = TypeAdapter(list[ChatMessage])
_STOPPED = "the run stopped before this attempt ended"
_COMPOSE = Path(__file__).with_name("sandbox") / "compose.yaml"


@solver
def converse(settings: Row, folder: str | None = None, price: Row | None = None) -> Solver:
    """Ask, with tools and feedback. With a `folder`, each message is saved as it comes."""
    conversation = Conversation.model_validate(settings)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        about, model = state.metadata[ATTEMPT_KEY], get_model()
        watch(model)
        stored = stored_attempt(Path(folder), about) if folder else None
        messages = _MESSAGES.validate_python(stored["messages"]) if stored else list(state.messages)
        if is_blank(messages[-1], (messages[-1].metadata or {}).get("finish_reason")):
            messages.pop()  # release 0.1.0 stored these
        attempt = Attempt(case_of(about), conversation, messages, price)

        def save(**ending: Any) -> None:
            state.messages = list(messages)
            if folder:
                rows = as_rows(messages)
                save_attempt(Path(folder), {**about, "messages": rows, **totals(rows), **ending})

        try:
            await attempt.carry_on(model, lambda: save(error=_STOPPED))
        except RequestFailed as failure:
            save(error=cut(str(failure), 500), **failure.about)
            raise
        except Exception as error:
            cause = error.__cause__ or error
            save(error=cut(f"{type(cause).__name__}: {cause}", 500))
            raise
        save(finished=True)
        state.output = attempt.output or state.output
        return state

    return solve


@scorer(metrics={"*": [mean(), stderr(cluster="family")]})
def verdict(budget: float = 60, with_ratio: bool = False) -> Scorer:
    """`score` is the one that `reward` gives. `ratio` is the exam's own figure, with no cap."""

    async def score(state: TaskState, target: Target) -> Score:
        messages = as_rows(state.messages)
        row = {**state.metadata[ATTEMPT_KEY], "messages": messages, **totals(messages)}
        graded = await to_thread.run_sync(_graded_under_caps, row, Options(budget))
        result, valid = graded["result"], float(graded["status"] == "valid")
        ratio = {"ratio": result["ratio"] or 0.0} if with_ratio else {}
        return Score(
            value={"valid": valid, "score": result["score"] or 0.0, **ratio},
            answer=result["answer"],
            explanation=graded["verdict"]["message"],
            metadata={"outcome": result["outcome"], "track": result["track"]},
        )

    return score


def _graded_under_caps(row: Row, options: Options) -> Row:
    try:
        return isolated(partial(graded_row, row, options), options.budget, options.memory)
    except Undecided as stop:
        return graded_row(row, options, stop)


def sample_of(messages: list[Row], about: Row, number: int) -> Sample:
    return Sample(
        _MESSAGES.validate_python(messages),
        id=f"{number} {cut(about['problem'], 60)}",
        metadata={ATTEMPT_KEY: about, "family": family_id(case_of(about).problem)},
    )


def make_task(
    samples: list[Sample], settings: Conversation, folder: str | None = None, **options: Any
) -> Task:
    code, price = settings.code, options.pop("price", None)
    if code.runs and code.sandbox is None:
        message = "the code tool needs a sandbox, and `code.sandbox` is off"
        raise Malformed("no-sandbox", message, "set it to docker, or set `code.runs` to 0")
    box = ("docker", str(code.compose or _COMPOSE)) if code.sandbox == "docker" else code.sandbox
    plain = settings.model_dump(mode="json", include=set(Conversation.model_fields))
    return Task(
        samples,
        solver=converse(plain, folder, price),
        sandbox=box if code.runs else None,
        fail_on_error=False,
        **options,
    )


def _task(cases: Sequence[Case], style: Any, feedback: int, checks: int, code_runs: int) -> Task:
    settings = Conversation(
        style=style, feedback=Feedback(rounds=feedback), checks=checks, code=Code(runs=code_runs)
    )
    planned = {"planned": len(cases)}
    samples = [
        sample_of(opening(case, settings), about_attempt(case, settings) | planned, number)
        for number, case in enumerate(cases, 1)
    ]
    is_exam = all(case.text in instances() for case in cases)
    return make_task(samples, settings, scorer=verdict(settings.budget, is_exam))


def _texts(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) and value else list(value)


@task
def exam(
    style: str = "certificate",
    pattern: str | list[str] = "",
    feedback: int = 0,
    checks: int = 0,
    code_runs: int = 0,
) -> Task:
    """The 69 instances of The Endless Exam."""
    return _task(choose(["exam"], patterns=_texts(pattern)), style, feedback, checks, code_runs)


@task
def olympiad(
    style: str = "certificate",
    pattern: str | list[str] = "",
    tags: str | list[str] = "",
    variations: int = 4,
    feedback: int = 0,
    checks: int = 0,
    code_runs: int = 0,
) -> Task:
    """The problems of MathConstruct."""
    cases = choose(["olympiad"], (), _texts(pattern), _texts(tags), variations)
    return _task(cases, style, feedback, checks, code_runs)


@task
def problem(
    name: str | list[str],
    style: str = "certificate",
    feedback: int = 0,
    checks: int = 0,
    code_runs: int = 0,
) -> Task:
    """One problem, such as `covering(v=9, k=3, t=2)`. Inspect splits that at its commas."""
    return _task([named_case(",".join(_texts(name)))], style, feedback, checks, code_runs)
