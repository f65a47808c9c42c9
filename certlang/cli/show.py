"""Check an answer and draw it, with its witness or its limiting feature marked."""

from __future__ import annotations

import argparse
from pathlib import Path

from certlang.api import decide
from certlang.cli.options import (
    add_digits_option,
    add_source_options,
    budget_of,
    load_families,
    source_of,
)
from certlang.cli.output import UsageError, print_verdict
from certlang.formats.atomic import replacing
from certlang.pictures import FORMATS, picture
from certlang.runtime.extras import require
from certlang.sources import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a certificate or a data file; - is stdin")
    parser.add_argument(
        "-o", "--output", metavar="PATH", required=True, type=Path, help="an .svg or .png file"
    )
    add_digits_option(parser)
    add_source_options(parser)


def run(args: argparse.Namespace) -> int:
    suffix = args.output.suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise UsageError(f"the name of a picture ends in .svg or .png, but it is {args.output}")
    require("matplotlib", "plot")  # before a check that may be long
    load_families(args)
    source = source_of(args.file, args)
    with budget_of(args) as budget:
        verdict = decide(
            lambda: load(source, args.problem, args.member, args.snap, args.header), budget
        )
    status = print_verdict(verdict, args.file, digits=args.digits)
    if verdict.status == "malformed" or (verdict.status == "undecided" and verdict.form is None):
        return status
    image = picture(verdict, suffix)
    with replacing(args.output) as stream:
        stream.write(image)
    return 0
