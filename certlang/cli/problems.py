"""List the families of problems, by a pattern for their names and by tag."""

from __future__ import annotations

import argparse
import json

from certlang.cli.options import add_families_option, load_families
from certlang.cli.output import UsageError
from certlang.families import declared
from certlang.families.declared.export import latex_document
from certlang.families.declared.selection import select
from certlang.models.catalogue import family_rows
from certlang.runtime.budget import Budget


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pattern",
        nargs="?",
        default="",
        help="wildcards such as 'imo-*-c?', or a regular expression",
    )
    parser.add_argument(
        "--tag", action="append", default=[], help="such as geometry; may be repeated, to narrow"
    )
    parser.add_argument("--suite", choices=["exam", *declared.SUITES, "user"])
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print one JSON object a line")
    output.add_argument("--latex", action="store_true", help="print the statements as a document")
    add_families_option(parser)


def run(args: argparse.Namespace) -> int:
    load_families(args)
    chosen = select(args.pattern, args.tag, args.suite)
    rows = family_rows(args.pattern, args.tag, args.suite)
    if not (chosen if args.latex else rows):
        tags = sorted({tag for family in select() for tag in family.tags}) if args.tag else []
        raise UsageError("no family matches" + (f"; the tags are {', '.join(tags)}" * bool(tags)))
    if args.latex:
        problems = [problem for family in chosen for problem in declared.variations(family.name, 1)]
        with Budget():
            print(latex_document(problems), end="")
    elif args.json:
        print("\n".join(json.dumps(row, ensure_ascii=False) for row in rows))
    else:
        calls = [f"{row['id']}({', '.join(row['params'])})" for row in rows]
        width = min(max(map(len, calls)), 44)
        for call, row in zip(calls, rows, strict=True):
            print(f"{call:{width}}  {', '.join(row['tags'])}".rstrip())
    return 0
