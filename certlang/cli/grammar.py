"""Print the grammar of certificates in the Lark dialect of llguidance, for constrained decoding."""

from __future__ import annotations

import argparse
import sys

from certlang.cli.options import add_families_option, load_families
from certlang.models.cases import named_case
from certlang.models.constraint import llguidance_grammar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--problem", help="make the certificate start with this problem's line")
    parser.add_argument(
        "--fenced", action="store_true", help="allow free text, and then a ```cert block"
    )
    add_families_option(parser)


def run(args: argparse.Namespace) -> int:
    load_families(args)
    problem = named_case(args.problem).problem if args.problem else None
    sys.stdout.write(llguidance_grammar(problem, args.fenced))
    return 0
