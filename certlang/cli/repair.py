"""Turn an answer that misses by rounding into a nearby one that is exactly valid. If there is none
within the distance, it writes nothing, and exits with 1."""

from __future__ import annotations

import argparse
import json
import sys
from functools import partial

from certlang.cli import options
from certlang.cli.output import UsageError
from certlang.formats.writers import write_chunks
from certlang.problems.digits import rough_text
from certlang.problems.verdict import EXIT_CODES, Verdict
from certlang.render import verdict_text
from certlang.repairs.search import WITHIN, Repair, repaired
from certlang.runtime.errors import Stop
from certlang.sources import load

_OTHER_FORMATS = (".txt", ".csv", ".tsv", ".npy", ".npz", ".gz", ".xz", ".bz2", ".zip")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a data file or a certificate; - is stdin")
    parser.add_argument(
        "--within",
        default=WITHIN,
        metavar="DISTANCE",
        help="the most by which any number may change (default: 1e-9)",
    )
    parser.add_argument("--json", action="store_true", help="report as one JSON object")
    options.add_digits_option(parser)
    options.add_output_option(parser)
    options.add_source_options(parser)


def run(args: argparse.Namespace) -> int:
    path = args.output
    suffix = path.suffix.lower() if path else ""
    if suffix in _OTHER_FORMATS:
        raise UsageError(f"repair writes JSON or a .cert file, and no {suffix} file")
    if options.is_same_file(path, args.file):
        raise UsageError(f"{path} is the file to repair; choose another PATH")
    options.load_families(args)
    source = options.source_of(args.file, args)
    read = partial(load, source, args.problem, args.member, args.snap, args.header)
    try:
        with options.budget_of(args) as budget:
            found = repaired(read, args.within, budget)
    except Stop as stop:
        return _report(Verdict.from_stop(stop, stop.problem), None, args)
    write_chunks(iter([(found.certificate() if suffix == ".cert" else found.text).encode()]), path)
    if suffix == ".cert":
        found.verdict.source = found.certificate()
    return _report(found.verdict, found, args)


def _report(verdict: Verdict, found: Repair | None, args: argparse.Namespace) -> int:
    if args.json:
        text = json.dumps(verdict.to_json(args.digits) | (found.to_json() if found else {}))
    else:
        text = verdict_text(verdict, options.shown_name(args.file), digits=args.digits)
        text += f"\nrepair: {_account(found)}" if found else ""
    print(text, file=sys.stdout if args.output else sys.stderr)
    return EXIT_CODES[verdict.status]


def _account(found: Repair) -> str:
    if not found.moved:
        return "none was needed"
    text = f"no number moved by more than {rough_text(found.moved)}"
    if not found.loss:
        return text if found.loss is None else f"{text}, and the objective is the same"
    change, share = "lost" if found.loss > 0 else "gained", found.relative_loss
    text += f", and the objective {change} {rough_text(abs(found.loss))}"
    return f"{text} (a relative {rough_text(abs(share))})" if share else text
