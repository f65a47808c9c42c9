"""Ask models for answers, as a YAML file says, and print their scores. Run it again to resume."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from certlang.cli.output import UsageError
from certlang.families import declared
from certlang.models.cases import Case, choose
from certlang.runtime.extras import require
from certlang.values.text import counted, cut

if TYPE_CHECKING:
    from certlang.models.run.config import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", type=Path, metavar="CONFIG")
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="in place of `output`")
    parser.add_argument("--provider", action="append", help="run only this provider's models")
    parser.add_argument("--model", action="append", help="run only models with this in their name")
    parser.add_argument(
        "--dry-run", action="store_true", help="print the prompts; ask and save nothing"
    )
    parser.add_argument(
        "--reword",
        action="store_true",
        help="have the first model write the file `reworded`, and stop",
    )


def run(args: argparse.Namespace) -> int:
    for module in ("pydantic", "yaml", "anyio"):
        require(module, "run")
    from certlang.models.run.config import read_settings

    settings = read_settings(args.config)
    settings.output = args.output or settings.output
    settings.models = [entry for entry in settings.models if _is_chosen(entry.name, args)]
    if not settings.models:
        raise UsageError(f"no model of {args.config} matches --provider and --model")
    for path in settings.families:
        declared.add_path(path)
    filters = settings.suite, settings.problems, settings.patterns, settings.tags
    cases = choose(*filters, settings.variations, settings.pool, settings.ladder)
    if args.reword and not args.dry_run:
        return _reword(settings, cases)
    worded = _worded(settings, cases)
    if args.dry_run:
        return _print_prompts(settings, worded)
    _load_inspect()
    from certlang.models.run import runner

    unfinished = runner.run(settings, worded)
    _print_scores(settings.output, settings.budget)
    if unfinished:
        causes = (attempt["error"] for attempt in unfinished if "error" in attempt)
        count, cause = counted(len(unfinished), "attempt"), next(causes, "it was not asked")
        print(f"{count} did not finish ({cause}); run again to retry", file=sys.stderr)
    return int(bool(unfinished))


def _is_chosen(name: str, args: argparse.Namespace) -> bool:
    of_provider = not args.provider or name.partition(":")[0] in args.provider
    return of_provider and any(part in name for part in args.model or [""])


def _load_inspect() -> None:
    require("inspect_ai", "run")
    dotenv = require("dotenv", "run")
    dotenv.load_dotenv(dotenv.find_dotenv(usecwd=True))  # as Inspect does, but before models open


def _worded(settings: Settings, cases: list[Case]) -> list[tuple[Case, str | None]]:
    if settings.reworded is None:
        return [(case, None) for case in cases]
    from certlang.models.run.reworded import read_reworded

    statements = read_reworded(settings.reworded, cases) if settings.reworded.exists() else {}
    if missing := [case.text for case in cases if case.text not in statements]:
        lacking = f"{counted(len(missing), 'statement')}, such as that of {cut(missing[0])}"
        raise UsageError(f"{settings.reworded} lacks {lacking}; --reword writes them")
    return [(case, statements[case.text]) for case in cases]


def _reword(settings: Settings, cases: list[Case]) -> int:
    if settings.reworded is None:
        raise UsageError("--reword needs the setting `reworded`, the file to write")
    _load_inspect()
    from certlang.models.run.runner import run_rewording

    lacking = run_rewording(settings, settings.models[0], cases, settings.reworded)
    print(f"{settings.reworded} has {len(cases) - lacking} of {counted(len(cases), 'statement')}")
    return int(bool(lacking))


def _print_prompts(settings: Settings, worded: list[tuple[Case, str | None]]) -> int:
    from certlang.models.run.opening import opening

    for case, reworded in worded:
        print(f"=== {cut(case.text, 200)}")
        for message in opening(case, settings, reworded):
            print(f"--- {message['role']}\n{message['content']}\n")
    attempts = counted(len(worded) * settings.samples, "attempt")
    print(f"Dry run: {attempts} for each of {', '.join(entry.name for entry in settings.models)}")
    return 0


def _print_scores(folder: Path, budget: float) -> None:
    from certlang.cli import report

    parser = argparse.ArgumentParser()
    report.add_arguments(parser)
    report.run(parser.parse_args(["--budget", str(budget), "--", str(folder)]))
