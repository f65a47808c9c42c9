"""Print the value of an expression. A form prints its size and its first few members."""

from __future__ import annotations

import argparse

from certlang.calculator import calculate
from certlang.cli import options
from certlang.cli.output import report_failure
from certlang.runtime.errors import Stop


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "expression", metavar="EXPR", help="an expression, which bindings may precede; - is stdin"
    )
    parser.add_argument(
        "--in", dest="file", metavar="FILE", help="a certificate whose names EXPR may use"
    )
    parser.add_argument("--problem", help="gives its parameters, and the property of `greedy`")
    parser.add_argument("--all", action="store_true", help="do not cut a long value short")
    options.add_families_option(parser)
    options.add_budget_options(parser)


def run(args: argparse.Namespace) -> int:
    options.load_families(args)
    text = options.read_text("-", args) if args.expression == "-" else args.expression
    try:
        with options.budget_of(args) as budget, budget:
            certificate = options.read_text(args.file, args) if args.file else None
            shown = calculate(text, args.problem, certificate, args.all)
    except Stop as stop:
        return report_failure(stop, args.file or "")
    print(shown)
    return 0
