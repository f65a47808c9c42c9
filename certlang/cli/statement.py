"""Print the statement of a problem. One from a family file also has variations and a solution."""

from __future__ import annotations

import argparse
import json
import textwrap
from typing import Any

from certlang.cli.options import (
    add_budget_options,
    add_families_option,
    budget_of,
    load_families,
    positive_count,
)
from certlang.cli.output import UsageError
from certlang.families import declared
from certlang.families.declared.export import as_json, latex_document
from certlang.request import request
from certlang.standing import best_known

_WIDTH = 88


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "problems",
        nargs="+",
        metavar="PROBLEM",
        help="such as 'sidon(n=50)'; a bare name stands for the original parameters",
    )
    several = parser.add_mutually_exclusive_group()
    several.add_argument(
        "--variations",
        type=positive_count,
        nargs="?",
        const=4,
        metavar="COUNT",
        help="the original and seeded variations, COUNT in all (default: 4)",
    )
    several.add_argument("--ladder", action="store_true", help="the family's ladder of sizes")
    parser.add_argument("--seed", type=int, default=0, help="the first seed of the variations")
    parser.add_argument("--solution", action="store_true", help="add the reference solution")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print one JSON object a line")
    output.add_argument("--latex", action="store_true", help="print a LaTeX document")
    add_families_option(parser)
    add_budget_options(parser)


def run(args: argparse.Namespace) -> int:
    load_families(args)
    with budget_of(args) as budget, budget:
        problems = [problem for text in args.problems for problem in _instances(text, args)]
        if args.latex:
            print(latex_document(problems, args.solution), end="")
        elif args.json:
            for problem in problems:
                print(
                    json.dumps(as_json(problem, args.solution) | _best(problem), ensure_ascii=False)
                )
        else:
            print("\n\n".join(_described(problem, args.solution) for problem in problems))
    return 0


def _instances(text: str, args: argparse.Namespace) -> list[Any]:
    asked = request(text)
    if declared.definition(asked.name) is None:
        if args.ladder or args.variations or args.latex or args.json or args.solution:
            asked.problem()
            raise UsageError(f"{asked.name} has no family file, so only its statement is printed")
        return [asked.problem()]
    if asked.params and (args.ladder or args.variations):
        raise UsageError("--variations and --ladder choose the parameters: give the bare name")
    found = []
    if args.ladder and not (found := declared.ladder(asked.name)):
        raise UsageError(f"{asked.name} has no ladder")
    if not asked.params and not args.ladder:
        found = declared.variations(asked.name, args.variations or 1, args.seed)
    return found or [asked.problem()]


def _best(problem: Any) -> dict[str, str]:
    best = None if problem.origin.kind == "user" else best_known(problem.name).get(problem)
    return {"best_known": best.text, "best_known_source": best.source} if best else {}


def _described(problem: Any, solution: bool) -> str:
    paragraphs = problem.statement().split("\n\n")
    paragraphs.append(f"Answer: {problem.answer_type.describe()}.")
    if declared.definition(problem.name) and problem.definition.source:
        paragraphs.append(f"Source: {problem.definition.source}")
    lines = [str(problem)]
    for paragraph in paragraphs:
        lines += textwrap.wrap(paragraph, _WIDTH, break_long_words=False, break_on_hyphens=False)
    if best := _best(problem):
        lines.append("Best known: {best_known} ({best_known_source})".format_map(best))
    if solution:
        lines.append(f"Solution: {problem.solution_text()}")
    return "\n".join(lines)
