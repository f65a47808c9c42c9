"""Print a problem with its prompt, as JSON. A bare id of The Endless Exam gives the exam's case."""

from __future__ import annotations

import argparse
import sys

from certlang.cli.options import add_families_option, add_library_options, load_families, seconds
from certlang.cli.output import UsageError, json_text
from certlang.exam.prompts import case
from certlang.exam.suite import instances
from certlang.models.terms import Terms
from certlang.runtime.budget import DEFAULT_SECONDS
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
    parser.add_argument(
        "--budget",
        dest="seconds",
        type=seconds,
        metavar="SECONDS",
        help=f"the budget that a certificate is promised (default: {DEFAULT_SECONDS})",
    )
    add_library_options(parser)
    add_families_option(parser)


def terms_of(args: argparse.Namespace, style: str) -> Terms:
    if style != "certificate" and (args.seconds or not (args.greedy and args.prelude)):
        raise UsageError(
            "--budget, --no-greedy and --no-prelude apply only with --style certificate"
        )
    return Terms(min(args.seconds or DEFAULT_SECONDS, 1e9), args.greedy, args.prelude)


def run(args: argparse.Namespace) -> int:
    is_exam = args.problem in instances()
    style = args.style or ("json" if is_exam else "certificate")
    terms = terms_of(args, style)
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
        row = dataset_row(named, style, args.with_solution, terms)
    text = "\n\n".join(filter(None, (row["system"], row["prompt"]))) + "\n"
    sys.stdout.write(text if args.text else json_text(row))
    return 0
