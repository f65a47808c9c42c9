"""Prove or refute answers. Exits with 0 if valid, 1 if invalid, 2 if malformed, 3 if undecided;
with several answers, with the highest of these."""

from __future__ import annotations

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from certlang.api import decide
from certlang.cli import options
from certlang.cli.output import UsageError, print_verdict, report_failure
from certlang.formats.files import open_members
from certlang.problems.verdict import BUG_EXIT_CODE, EXIT_CODES, Verdict
from certlang.runtime.errors import FamilyFault, Stop
from certlang.sources import file_name, load_member

_POLL_SECONDS = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a certificate, exam JSON, a data file, a folder, or - for standard input",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument("--explain", action="store_true", help="print the proof tree")
    parser.add_argument("--no-rules", action="store_true", help="audit by expanding everything")
    parser.add_argument(
        "--watch", action="store_true", help="check each file again when it changes"
    )
    options.add_source_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.watch and "-" in args.files:
        raise UsageError("--watch needs files, not standard input")
    if args.watch:
        return _watch(args)
    options.load_families(args)
    return _check_all(_file_names(args), args)


def _file_names(args: argparse.Namespace) -> list[str]:
    names = []
    for name in args.files:
        if name == "-" or not Path(name).is_dir():
            names.append(name)
            continue
        found = options.files_below(name, ".cert")
        if not found and args.problem:
            found = sorted(str(p) for p in Path(name).glob("[!.]*") if p.is_file())
        if not found and not args.watch:
            raise UsageError(f"{name} holds no .cert file; for data files, give --problem")
        names += found
    return names


def _check_all(names: list[str], args: argparse.Namespace) -> int:
    tally: Counter[str] = Counter()
    many = len(names) > 1 or args.watch or names != args.files
    for name in names:
        for member, verdict in _verdicts(name, args):
            place = f"{name}[{member}]" if member else options.shown_name(name)
            if isinstance(verdict, Exception):
                report_failure(verdict)
                verdict = Verdict("error", message=f"internal error in certlang: {verdict!r}")
            tally[verdict.status] += 1
            if args.json:
                origin = {"file": name, "member": member} if member else {"file": name}
                print(json.dumps(verdict.to_json() | origin, ensure_ascii=False))
            elif verdict.status != "error":
                print(f"{place}: " if many or member else "", end="")
                print_verdict(verdict, place, args.explain)
            sys.stdout.flush()
    if tally.total() > 1 and not args.json:
        print(", ".join(f"{tally[s]} {s}" for s in (*EXIT_CODES, "error") if tally[s]))
    return max(EXIT_CODES.get(status, BUG_EXIT_CODE) for status in tally)


def _verdicts(name: str, args: argparse.Namespace) -> Iterator[tuple[str, Verdict | Exception]]:
    """A verdict for the file, or for each member of it. A bug costs one, not the batch."""
    source = options.source_of(name)
    try:
        members = open_members(source, args.member)
    except Stop as stop:
        yield "", Verdict.from_stop(stop)
        return
    for member in members:
        read = partial(load_member, member, args.problem, args.snap, file_name(source))
        outcome: Verdict | Exception
        try:
            with options.budget_of(args) as budget:
                outcome = decide(read, budget, not args.no_rules)
        except Exception as error:
            outcome = error
        yield member.label, outcome


def _watch(args: argparse.Namespace) -> int:
    """Polls, which works on every file system and survives editors that save by renaming."""
    print("watching for changes; Ctrl-C stops", file=sys.stderr, flush=True)
    known: Mapping[str, object] = {}
    while True:
        names = _file_names(args)
        families = [
            name
            for path in map(str, args.families)
            for name in options.files_below(path, ".family") or [path]
        ]
        stamps = {name: _stamp(name) for name in names + families}
        changed = {name for name in stamps if name not in known or known[name] != stamps[name]}
        known = stamps
        try:
            if not changed.isdisjoint(families):
                options.load_families(args)
            else:
                names = [name for name in names if name in changed]
            if names:
                _check_all(names, args)
        except FamilyFault as fault:
            report_failure(fault)
        time.sleep(_POLL_SECONDS)


def _stamp(name: str) -> tuple[int, int] | None:
    try:
        status = Path(name).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
