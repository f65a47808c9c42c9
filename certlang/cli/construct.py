"""Print the stored record for a problem, or else the best certificate that can be put together."""

from __future__ import annotations

import argparse

from certlang.cli import options
from certlang.cli.output import progress_line
from certlang.records.construct import construct
from certlang.runtime.budget import DEFAULT_SECONDS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help="such as 'capset(d=20)', or an exam id")
    options.add_families_option(parser)
    options.add_budget_options(parser)


def run(args: argparse.Namespace) -> int:
    options.load_families(args)
    seconds = None if args.budget == DEFAULT_SECONDS else args.budget
    with progress_line() as progress:
        text = construct(args.problem, seconds, memory=args.memory, progress=progress)
    print(text, end="")
    return 0
