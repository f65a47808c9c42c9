"""Score stored replies or graded results, and compare several runs side by side."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from certlang.cli.grade import add_grading_options, grading_options, report_errors
from certlang.cli.options import positive_count
from certlang.cli.output import UsageError
from certlang.families.declared.selection import matcher
from certlang.formats.atomic import replacing
from certlang.models.prices import Price
from certlang.models.report import tables, writing
from certlang.models.report.attempts import Attempt, attempts_of
from certlang.models.report.boards import Rules, entries_of
from certlang.models.report.comparisons import Comparison, against_leaders, between
from certlang.models.report.data import REPORT_KEY, as_data
from certlang.models.report.entries import Entry
from certlang.models.report.privacy import key_patterns, label
from certlang.models.report.sources import graded_rows
from certlang.models.results import Options
from certlang.runtime.extras import require
from certlang.values.text import counted

_PRICES = ("input", "output", "cached", "cache_write")
_WHY_EMPTY = {
    "lengths": "no problem here has a reference solution, so there are no lengths",
    "samples": "no entry has several samples of every instance",
    "comparisons": "no two entries of a leaderboard have answered the same instance",
}
_FORMATS = {".html": "html", ".htm": "html", ".json": "json", ".tex": "latex", ".txt": "text"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_grading_options(parser)
    add = parser.add_argument
    add("--regrade", action="store_true", help="judge afresh the rows that have a verdict")
    add("--models", metavar="PATTERN", default="", help="only the models that match")
    add("--problems", metavar="PATTERN", default="", help="only the problems that match")
    add(
        "--variations",
        type=positive_count,
        default=4,
        metavar="COUNT",
        help="of each MathConstruct problem that count (default: %(default)s)",
    )
    add(
        "--common",
        action="store_true",
        help="count only the instances that every entry of a leaderboard has answered",
    )
    add("--compare", nargs=2, metavar="NAME", help="compare two entries, instance by instance")
    add(
        "-k",
        action="append",
        default=[],
        type=positive_count,
        help="for pass@k and best-of-k; may be repeated (default: powers of 2)",
    )
    add(
        "--price",
        action="append",
        default=[],
        type=_price,
        metavar="MODEL=IN,OUT[,CACHED[,WRITE]]",
        help="dollars for a million tokens, for models with this in their name; may be repeated",
    )
    add(
        "--table",
        action="append",
        choices=[*tables.KINDS, "all"],
        help="what to print; may be repeated (default: scores, samples and outcomes)",
    )
    printed = parser.add_mutually_exclusive_group()
    printed.add_argument("--json", action="store_true", help="print every figure, and each reply's")
    printed.add_argument("--latex", action="store_true", help="print the tables as rows of LaTeX")
    add(
        "-o",
        "--output",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="also write an .html, .json, .tex or .txt file; may be repeated",
    )
    add = parser.add_argument_group("the web page").add_argument
    add("--html", type=Path, metavar="PATH", help="write it here")
    add("--title", default="Model results", help="its heading")
    add(
        "--pictures",
        type=lambda text: 0 if text == "0" else positive_count(text),
        default=300,
        metavar="COUNT",
        help="the most answers to draw (default: %(default)s)",
    )
    add(
        "--longest",
        type=positive_count,
        default=30_000,
        metavar="CHARACTERS",
        help="of a message that are kept, from its start and its end (default: %(default)s)",
    )


def _price(text: str) -> tuple[str, Price]:
    model, _, amounts = text.rpartition("=")
    try:
        prices = list(map(float, amounts.split(",")))
    except ValueError:
        prices = []
    if not (2 <= len(prices) <= len(_PRICES) and all(0 <= price < 1e9 for price in prices)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a price such as gpt-4o=2.5,10,1.25")
    return model, dict(zip(_PRICES, prices, strict=False))


class _Report(NamedTuple):
    entries: list[Entry]
    comparisons: list[Comparison]
    errors: list[str]


def run(args: argparse.Namespace) -> int:
    key_patterns.cache_clear()  # the environment may have changed since the last report
    args.sources = list({path.resolve(): path for path in args.sources}.values())
    formats = {path: _format_of(path) for path in args.output}
    formats |= {args.html: "html"} if args.html else {}
    for path, kind in formats.items():
        _check_target(path, kind, args.sources)
    of_model, of_problem = matcher(args.models), matcher(args.problems)
    options = grading_options(args)
    keep = not (args.regrade or args.no_feedback or args.until_timeout)
    rows = graded_rows(
        args.sources, options._replace(keep_verdicts=keep), args.jobs, args.scheduler
    )
    errors = [label(row["result"]["error"]) for _, row in rows if "error" in row["result"]]
    if len(errors) == len(rows):
        raise UsageError(f"no row could be graded: {errors[0]}")
    report_errors(errors)
    attempts = [
        attempt
        for attempt in attempts_of(rows, dict(args.price))
        if of_model(attempt.model) and any(map(of_problem, _names(attempt)))
    ]
    if not attempts:
        raise UsageError("no reply matches --models and --problems")
    entries = entries_of(attempts, Rules(args.variations, args.common, args.k))
    comparisons = between(entries, args.compare) if args.compare else against_leaders(entries)
    report = _Report(entries, comparisons, errors)
    for path, kind in formats.items():
        with replacing(path) as stream:
            if kind == "html":
                stream.writelines(_page(report, options, args))
            else:
                stream.write(_text(kind, report, args).encode())
    kind = "json" if args.json else "latex" if args.latex else "text"
    sys.stdout.write(_text(kind, report, args))
    return 0


def _names(attempt: Attempt) -> list[str]:
    """Not a problem in full, where a pattern would match the names of parameters."""
    return [attempt.family, attempt.problem] if attempt.benchmark == "exam" else [attempt.family]


def _format_of(path: Path) -> str:
    kind = _FORMATS.get(path.suffix.lower())
    if kind is None:
        raise UsageError(f"the name of a report ends in .html, .json, .tex or .txt, not {path}")
    return kind


def _check_target(path: Path, kind: str, sources: Sequence[Path]) -> None:
    """Refuses at once what would fail, or do harm, only after the grading."""
    if not path.parent.is_dir():
        raise UsageError(f"there is no folder {path.parent}")
    if path.is_file():
        with path.open("rb") as stream:
            is_report = REPORT_KEY.encode() in stream.read(100)
        is_data = path.suffix.lower() in (".json", ".jsonl", ".eval") and not is_report
        is_inside = any(path.resolve().is_relative_to(source.resolve()) for source in sources)
        if (is_data and is_inside) or any(map(path.samefile, sources)):
            raise UsageError(f"{path} is part of what is being read; write to another file")
    for module in ("jinja2", "latex2mathml") if kind == "html" else ():
        require(module, "report")


def _text(kind: str, report: _Report, args: argparse.Namespace) -> str:
    if kind == "json":
        return json.dumps(as_data(*report), indent=2, default=str) + "\n"
    usual = ["scores", "samples", "comparisons" if args.compare else "outcomes"]
    kinds = tables.KINDS if "all" in (args.table or ()) else args.table or usual
    write = writing.as_latex if kind == "latex" else writing.as_text
    found = tables.tables_of(kinds, report.entries, report.comparisons)
    if not (text := "\n".join(map(write, found))):
        raise UsageError(_WHY_EMPTY.get(kinds[0], "no reply counts, so the table is empty"))
    return text


def _page(report: _Report, options: Options, args: argparse.Namespace) -> Iterable[bytes]:
    from certlang.models.report.drawings import draw, is_drawable
    from certlang.models.report.page import Contents, Page

    drawable = [each for entry in report.entries for each in entry.attempts if is_drawable(each)]
    can_draw = find_spec("matplotlib") is not None
    pictures = draw(drawable, args.pictures, options, args.jobs) if can_draw else {}
    if args.pictures and len(drawable) > len(pictures):
        remedy = "--pictures allows more" if can_draw else "they need the `plot` extra"
        lacking = counted(len(drawable) - len(pictures), "picture")
        print(f"note: {lacking} left out; {remedy}", file=sys.stderr)
    return Page(Contents(label(args.title), *report, pictures, args.longest)).chunks()
