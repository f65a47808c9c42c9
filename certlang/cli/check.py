"""Prove or refute answers. Exits with 0 if valid, 1 if invalid, 2 if malformed, 3 if undecided;
with several answers, with the highest of these."""

from __future__ import annotations

import argparse
import json
import sys
import time
from collections import Counter
from functools import cached_property, partial
from pathlib import Path
from typing import NoReturn

from certlang.api import count_violations, decide
from certlang.cli import options
from certlang.cli.output import UsageError, print_verdict, report_failure
from certlang.cli.supervision import forget_steps, is_run_again, once
from certlang.formats.files import Member, open_members
from certlang.problems.origin import Source, kept_source
from certlang.problems.verdict import BUG_EXIT_CODE, EXIT_CODES, Verdict
from certlang.runtime.budget import Budget, hard_caps
from certlang.runtime.caps import impose
from certlang.runtime.errors import FamilyFault, Malformed, Stop
from certlang.sources import load_member

_POLL_SECONDS = 0.2

Stamps = dict[str, tuple[int, int] | None]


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
        "--violations", action="store_true", help="count all the faults of an invalid answer"
    )
    parser.add_argument("--lean", action="store_true", help="have Lean check each valid answer too")
    parser.add_argument(
        "--watch", action="store_true", help="check each file again when it changes"
    )
    options.add_digits_option(parser)
    options.add_source_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.watch and "-" in args.files:
        raise UsageError("--watch needs files, not standard input")
    if args.lean:
        from certlang.lean.lake import find_lake

        find_lake()  # without Lean, say how to get it before any work is done
    if args.watch:
        return _watch(args)
    options.load_families(args)
    return _check_all(options.file_names(args), args)


def _check_all(names: list[str], args: argparse.Namespace) -> int:
    is_batch = len(names) > 1 or args.watch or names != args.files
    tally = Counter(status for name in names for status in _File(name, args, is_batch).check())
    if tally.total() > 1 and not args.json:
        print(", ".join(f"{tally[s]} {s}" for s in (*EXIT_CODES, "error") if tally[s]))
    return max(EXIT_CODES.get(status, BUG_EXIT_CODE) for status in tally)


class _File:
    """A file, or each member of it, checked in steps, so that a failure costs one verdict."""

    def __init__(self, name: str, args: argparse.Namespace, is_batch: bool) -> None:
        self.name, self.args, self.is_batch = name, args, is_batch
        self.source: Path | bytes | None = None

    def check(self) -> list[str]:
        """Print the verdicts, and give their statuses."""
        listed = once(self._list, partial(self._print, ""))
        if isinstance(listed, str):
            return [listed]
        labels, kept = listed
        self.source = kept or self.source
        return [
            once(partial(self._check_member, index, label), partial(self._print, label))
            for index, label in enumerate(labels)
        ]

    @cached_property
    def _members(self) -> list[Member]:
        if self.source is None:
            self.source = options.source_of(self.name, self.args)
        with Budget(self.args.budget, self.args.memory):
            return open_members(self.source, self.args.member)

    @cached_property
    def _kept(self) -> Source:
        return kept_source(self.source)

    def _list(self) -> tuple[list[str], Path | bytes | None] | str:
        try:
            labels = [member.label for member in self._members]
        except (Stop, OSError) as error:
            return self._print("", error)
        # A pipe cannot be read again, should one member be stopped and others follow it.
        return labels, self.source if len(labels) > 1 else None

    def _check_member(self, index: int, label: str) -> str:
        args = self.args
        outcome: Verdict | Exception
        try:
            member, filename = self._members[index], Path(self.name).name
            read = partial(
                load_member, member, args.problem, args.snap, filename, header=args.header
            )
            kept = self._kept if args.json else None
            with options.budget_of(args) as budget:
                outcome = decide(read, budget, not args.no_rules)
                if args.violations:
                    count_violations(outcome, budget)
            outcome.source = kept
        except Exception as error:
            outcome = error
        return self._print(label, outcome)

    def _print(self, label: str, outcome: Verdict | Exception) -> str:
        place = f"{self.name}[{label}]" if label else options.shown_name(self.name)
        verdict = _as_verdict(outcome)
        report, status = None, verdict.status
        if self.args.lean and verdict.valid:
            from certlang.cli import lean

            report, status = lean.checked_by_lean(verdict, self.args)
        if self.args.json:
            origin = {"file": self.name, "member": label} if label else {"file": self.name}
            proved = {"lean": report} if report else {}
            print(
                json.dumps(verdict.to_json(self.args.digits) | origin | proved, ensure_ascii=False)
            )
        elif verdict.status != "error":
            prefix = f"{place}: " if self.is_batch or label else ""
            print_verdict(verdict, place, self.args.explain, prefix=prefix, digits=self.args.digits)
            if report:
                print(f"  {lean.as_text(report)}")
        sys.stdout.flush()
        return status


def _as_verdict(outcome: Verdict | Exception) -> Verdict:
    if isinstance(outcome, OSError):
        outcome = Malformed("unreadable", f"cannot read the file: {outcome.strerror or outcome}")
    if isinstance(outcome, Stop):
        return Verdict.from_stop(outcome)
    if isinstance(outcome, Exception):
        report_failure(outcome)
        return Verdict("error", message=f"internal error in certlang: {outcome!r}")
    return outcome


def _watch(args: argparse.Namespace) -> int:
    """Polls, which works on every file system and survives editors that save by renaming."""

    def poll() -> tuple[Stamps, list[str], bool]:
        names = options.file_names(args)
        families = [
            name
            for path in map(str, args.families)
            for name in options.files_below(path, ".family") or [path]
        ]
        stamps = {name: _stamp(name) for name in names + families}
        changed = {name for name in stamps if name not in known or known[name] != stamps[name]}
        if changed.isdisjoint(families):
            return stamps, [name for name in names if name in changed], False
        return stamps, names, True

    def give_up(cause: Exception) -> NoReturn:
        raise cause

    if not is_run_again():
        print("watching for changes; Ctrl-C stops", file=sys.stderr, flush=True)
    known: Stamps = {}
    is_first = True
    while True:
        forget_steps()
        impose(hard_caps(args.budget, args.memory))
        known, names, has_new_families = once(poll, give_up)
        try:
            if has_new_families or is_first:
                options.load_families(args)
            if names:
                _check_all(names, args)
        except FamilyFault as fault:
            report_failure(fault)
        is_first = False
        time.sleep(_POLL_SECONDS)


def _stamp(name: str) -> tuple[int, int] | None:
    try:
        status = Path(name).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
