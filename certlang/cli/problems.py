"""List the families of problems, by a pattern for their names and by tag."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from typing import Any

from certlang.cli.options import add_families_option, load_families
from certlang.cli.output import UsageError
from certlang.families import BUILT_IN, declared, missing_parameters
from certlang.families.declared.export import latex_document
from certlang.families.declared.parameters import original
from certlang.families.declared.reading import Definition
from certlang.families.declared.selection import matcher, select
from certlang.runtime.budget import Budget
from certlang.values.text import jsonable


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
    rows = [*([] if args.latex else _built_in_rows(args)), *map(_row, chosen)]
    if not rows:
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


def _built_in_rows(args: argparse.Namespace) -> Iterator[dict[str, Any]]:
    matches = matcher(args.pattern)
    for name in BUILT_IN if args.suite in (None, "exam") and not args.tag else ():
        if matches(name):
            yield {"id": name, "suite": "exam", "params": missing_parameters(name), "tags": []}


def _row(family: Definition) -> dict[str, Any]:
    with Budget():
        stated = original(family)
    return {
        "id": declared.identifier(family.name),
        "suite": declared.suite_of(family.name),
        "params": list(family.parameters),
        "tags": family.tags,
        "source": family.source,
        "original": jsonable(stated),
    }
