"""Carries out a run: asks each model what it has not yet answered."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

import anyio
import inspect_ai
from inspect_ai._util.error import PrerequisiteError

from certlang.models.cases import Case
from certlang.models.prices import price_of
from certlang.models.run.config import ModelEntry, Settings
from certlang.models.run.endings import turn_of
from certlang.models.run.folder import open_folder, stored_attempt
from certlang.models.run.models import open_model
from certlang.models.run.opening import about_attempt, opening
from certlang.models.run.reworded import reword
from certlang.models.run.secrets import plain_cause
from certlang.models.run.tasks import make_task, sample_of
from certlang.models.stored import Row
from certlang.runtime.errors import Malformed


def run(settings: Settings, cases: Sequence[tuple[Case, str | None]]) -> list[Row]:
    """`cases` have their reworded statements. Gives the attempts that are left unfinished."""
    models = [open_model(entry, settings) for entry in settings.models]
    folder = settings.output
    open_folder(folder, settings)
    prices = settings.model_dump()["prices"]
    tasks, asked = [], []
    for entry, model in zip(settings.models, models, strict=True):
        samples = []
        for case, reworded in cases:
            for index in range(settings.samples):
                about = about_attempt(case, settings, reworded)
                about |= {"model": entry.name, "sample": index, "planned": len(cases)}
                about |= {"sampling": entry.model_dump(mode="json")["sampling"]}
                if not (stored_attempt(folder, about) or {}).get("finished"):
                    asked.append(about)
                    samples.append(sample_of(opening(case, settings, reworded), about, len(asked)))
        if samples:
            options = {"model": model, "price": price_of(entry.name, prices), "name": "certlang"}
            # The replies are graded at the end, on all cores.
            tasks.append(make_task(samples, settings, str(folder), scorer=None, **options))
    if tasks:
        _evaluate(tasks, settings, folder)
    attempts = (stored_attempt(folder, about) or about for about in asked)
    return [attempt for attempt in attempts if not attempt.get("finished")]


def _evaluate(tasks: list[inspect_ai.Task], settings: Settings, folder: Path) -> None:
    try:
        logs = inspect_ai.eval(
            tasks,
            log_dir=str(folder / "logs"),
            display="rich" if sys.stdout.isatty() else "none",
            max_tasks=len(tasks),
            max_samples=settings.concurrency,
            log_realtime=False,  # it would record a provider's error before the keys are hidden
            ctl_server=False,
        )
    except PrerequisiteError as error:
        raise Malformed("no-sandbox", f"the run cannot start: {plain_cause(error)}") from None
    if len(logs) < len(tasks) or any(log.status == "cancelled" for log in logs):
        raise KeyboardInterrupt
    for log in logs:
        if log.error:
            raise Malformed(
                "run-failed", f"the run of {log.eval.model} stopped: {log.error.message}"
            )


def run_rewording(settings: Settings, entry: ModelEntry, cases: Sequence[Case], path: Path) -> int:
    model = open_model(entry, settings)

    async def ask(request: str) -> str:
        try:
            output = await model.generate(request)
            return output.completion if turn_of(output)["finish_reason"] != "length" else ""
        except Exception as error:  # the provider's own, once the retries are spent
            print(f"error: {plain_cause(error)}", file=sys.stderr)
            return ""

    return anyio.run(reword, ask, cases, path)
