"""Print a problem with its prompt, as JSON. A bare id of The Endless Exam gives the exam's case."""

from __future__ import annotations

import argparse
import sys

from certlang.cli.options import add_families_option, load_families
from certlang.cli.output import UsageError, json_text
from certlang.exam.prompts import case
from certlang.exam.suite import instances
from certlang.runtime.errors import Malformed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help="an exam id, or such as 'capset(d=8)'")
    add_prompt_options(parser)
    parser.add_argument("--text", action="store_true", help="print only the prompt, as plain text")


def add_prompt_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--style",
        choices=("certificate", "json", "boxed"),
        help="the kind of answer to ask for (default: json for the exam, else certificate)",
    )
    parser.add_argument(
        "--with-solution", action="store_true", help="append a right answer, to test the reading"
    )
    add_families_option(parser)


def run(args: argparse.Namespace) -> int:
    is_exam = args.problem in instances()
    if is_exam and not args.style and not args.with_solution:
        row = case(instances()[args.problem])
    else:
        from certlang.models.cases import named_case
        from certlang.models.dataset import dataset_row

        load_families(args)
        try:
            named = named_case(args.problem)
        except Malformed as stop:
            raise UsageError("; ".join(filter(None, (stop.message, stop.hint)))) from None
        style = args.style or ("json" if is_exam else "certificate")
        row = dataset_row(named, style, args.with_solution)
    text = "\n\n".join(filter(None, (row["system"], row["prompt"]))) + "\n"
    sys.stdout.write(text if args.text else json_text(row))
    return 0
