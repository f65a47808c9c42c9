"""Judge stored replies afresh, and print each row with its verdict, one JSON object a line."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from certlang.cli import options
from certlang.cli.output import UsageError
from certlang.families import declared
from certlang.formats.atomic import replacing
from certlang.models.batch import grade_lines
from certlang.models.cases import named_case
from certlang.models.replies.locate import STYLES
from certlang.models.results import Options
from certlang.models.stored import Line, family_files, read_lines, source_names
from certlang.values.text import counted

_MOST_ERRORS_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_grading_options(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="PATH", help="write the rows here")


def add_grading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        type=Path,
        metavar="REPLIES",
        help="a JSONL file, the folder of a run, or a log of Inspect",
    )
    parser.add_argument("--problem", help="the problem of the rows that name none")
    parser.add_argument("--style", choices=STYLES, help="what was asked of rows that do not say")
    parser.add_argument("--no-feedback", action="store_true", help="stop at the first feedback")
    parser.add_argument(
        "--until-timeout", action="store_true", help="stop where code first timed out"
    )
    parser.add_argument(
        "-j", "--jobs", type=options.positive_count, help="processes (default: one for each core)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="grade on this Dask scheduler")
    options.add_families_option(parser)
    options.add_budget_options(parser)
    parser.set_defaults(budget=None)  # a row may state its own
    options.add_library_options(parser)


def grading_options(args: argparse.Namespace) -> Options:
    """Also makes known the family files: those that the runs keep, and then those given."""
    for source in args.sources:
        for path in family_files(source):
            declared.add_path(path)
    options.load_families(args)
    problem = args.problem and named_case(args.problem).text
    cuts = args.no_feedback, args.until_timeout
    return Options(
        args.budget,
        args.memory,
        problem,
        args.style,
        *cuts,
        greedy=args.greedy,
        prelude=args.prelude,
    )


def run(args: argparse.Namespace) -> int:
    settings = grading_options(args)
    lines: list[Line] = []
    for source, name in zip(args.sources, source_names(args.sources), strict=True):
        read = read_lines(source, args.memory)
        lines += read if len(args.sources) == 1 else (line._replace(source=name) for line in read)
    if args.output and args.output.exists() and any(map(args.output.samefile, args.sources)):
        raise UsageError(f"{args.output} is being read; write the results to another file")
    statuses: Counter[str] = Counter()
    errors = []
    with replacing(args.output) if args.output else nullcontext(sys.stdout.buffer) as stream:
        for result in grade_lines(lines, settings, args.jobs, args.scheduler):
            statuses[result.status] += 1
            errors += [result.error] if result.error else []
            stream.write(result.text)
        if len(errors) == len(lines):
            raise UsageError(f"no row could be graded: {errors[0]}")
    report_errors(errors)
    tally = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    print(f"{counted(len(lines), 'reply', 'replies')}: {tally}", file=sys.stderr)
    return 0


def report_errors(errors: list[str]) -> None:
    for error in errors[:_MOST_ERRORS_SHOWN]:
        print(f"error: {error}", file=sys.stderr)
    if len(errors) > _MOST_ERRORS_SHOWN:
        print(f"and {len(errors) - _MOST_ERRORS_SHOWN:,} more errors", file=sys.stderr)
