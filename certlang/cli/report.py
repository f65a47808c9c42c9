"""Score stored replies or graded results, and compare several runs side by side."""

from __future__ import annotations

import argparse
import json
import math
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from certlang.cli.grade import add_grading_options, grading_options, report_errors
from certlang.cli.options import positive_count
from certlang.cli.output import UsageError
from certlang.families.declared.selection import matcher
from certlang.formats.atomic import replacing
from certlang.models.prices import Price
from certlang.models.report import tables
from certlang.models.report.attempts import Attempt, attempts_of
from certlang.models.report.data import REPORT_KEY, as_data
from certlang.models.report.privacy import key_patterns, label
from certlang.models.report.scores import Entry, entries_of
from certlang.models.report.sources import graded_rows
from certlang.models.results import Options
from certlang.runtime.extras import require
from certlang.values.text import counted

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
        "--price",
        action="append",
        default=[],
        type=_price,
        metavar="MODEL=IN,OUT",
        help="dollars for a million tokens, for models with this in their name; may be repeated",
    )
    add(
        "--table",
        action="append",
        choices=[*tables.KINDS, "all"],
        help="what to print; may be repeated (default: scores and outcomes)",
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
        read, written = map(float, amounts.split(","))
    except ValueError:
        read = written = math.nan
    if not (0 <= read < 1e9 and 0 <= written < 1e9):
        raise argparse.ArgumentTypeError(f"{text!r} is not a price such as gpt-4o=2.5,10")
    return model, {"input": read, "output": written}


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
    entries = entries_of(attempts, args.variations)
    for path, kind in formats.items():
        with replacing(path) as stream:
            if kind == "html":
                stream.writelines(_page(entries, errors, options, args))
            else:
                stream.write(_text(kind, entries, errors, args.table).encode())
    kind = "json" if args.json else "latex" if args.latex else "text"
    sys.stdout.write(_text(kind, entries, errors, args.table))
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


def _text(kind: str, entries: list[Entry], errors: list[str], asked: list[str] | None) -> str:
    if kind == "json":
        return json.dumps(as_data(entries, errors), indent=2) + "\n"
    kinds = tables.KINDS if "all" in (asked or ()) else asked or ("scores", "outcomes")
    write = tables.as_latex if kind == "latex" else tables.as_text
    if not (text := "\n".join(map(write, tables.tables_of(kinds, entries)))):
        raise UsageError("no problem here has a reference solution, so there are no lengths")
    return text


def _page(
    entries: list[Entry], errors: list[str], options: Options, args: argparse.Namespace
) -> Iterable[bytes]:
    from certlang.models.report.drawings import draw, is_drawable
    from certlang.models.report.page import Contents, Page

    drawable = [attempt for entry in entries for attempt in entry.attempts if is_drawable(attempt)]
    can_draw = find_spec("matplotlib") is not None
    pictures = draw(drawable, args.pictures, options, args.jobs) if can_draw else {}
    if args.pictures and len(drawable) > len(pictures):
        remedy = "--pictures allows more" if can_draw else "they need the `plot` extra"
        lacking = counted(len(drawable) - len(pictures), "picture")
        print(f"note: {lacking} left out; {remedy}", file=sys.stderr)
    return Page(Contents(label(args.title), entries, errors, pictures, args.longest)).chunks()
