"""Write a Lake project in which each valid answer is a theorem of Lean. Writing it needs no Lean.
Exits with 0 if every answer became a theorem, with 3 if a valid one did not, or as `check` does."""

from __future__ import annotations

import argparse
import json
import shlex
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from certlang.api import decide
from certlang.cli import options
from certlang.cli.output import UsageError, report_failure
from certlang.cli.supervision import once
from certlang.formats.files import Member, open_members
from certlang.lean import lake
from certlang.lean.checks import DEFAULT_SECONDS, NoTheorem
from certlang.lean.project import Project, theorem_name
from certlang.lean.theorems import theorem_of
from certlang.problems.verdict import EXIT_CODES, Verdict
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Stop
from certlang.sources import load_member

Report = dict[str, Any]
"""What became of one answer, as `--json` prints it."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a certificate, a data file, a folder, or -"
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="the project's folder"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument(
        "--lean-seconds",
        type=options.positive_count,
        default=int(DEFAULT_SECONDS),
        metavar="SECONDS",
        help="refuse a check that would take Lean longer (default: %(default)s)",
    )
    options.add_source_options(parser)


def run(args: argparse.Namespace) -> int:
    project = Project(args.output)
    if project.is_foreign():
        raise UsageError(f"{args.output} holds something else; choose a new folder")
    options.load_families(args)
    codes = [code for name in options.file_names(args) for code in _file(name, project, args)]
    if 0 in codes and not args.json:
        folder = shlex.quote(str(args.output))
        once(partial(print, f"Lean has not checked this yet: cd {folder} && lake build"), print)
    return max(codes)


def _file(name: str, project: Project, args: argparse.Namespace) -> Iterator[int]:
    """The exit code of the file, or of each member of it."""
    try:
        with Budget(args.budget, args.memory):
            members = open_members(options.source_of(name, args), args.member)
    except (Stop, OSError) as error:
        yield once(partial(_fail, {"file": name}, args, error), report_failure)
        return
    for member in members:
        origin = {"file": name, "member": member.label} if member.label else {"file": name}
        module = project.new_module(Path(member.label or name).stem)
        write = partial(_write, origin, member, module, project, args)
        yield once(write, partial(_fail, origin, args))


def _write(
    origin: Report, member: Member, module: str, project: Project, args: argparse.Namespace
) -> int:
    filename = Path(origin["file"]).name
    read = partial(load_member, member, args.problem, args.snap, filename, header=args.header)
    try:
        with options.budget_of(args) as budget:
            verdict = decide(read, budget)
        with options.budget_of(args) as budget:
            theorem = theorem_of(verdict, budget, args.lean_seconds)
    except NoTheorem as reason:
        _print(origin | _without_theorem(reason), args)
        return EXIT_CODES[verdict.status] or EXIT_CODES["undecided"]
    except Exception as error:
        return _fail(origin, args, error)
    project.write_library()
    project.write_module(module, theorem)
    found = {"module": module, "theorem": theorem_name(module), "statement": theorem.statement}
    _print(origin | found | {"native_decide": theorem.native_decide}, args)
    return 0


def _fail(origin: Report, args: argparse.Namespace, error: Exception) -> int:
    if isinstance(error, Stop):
        code, reason = EXIT_CODES[error.status], f"the answer is {error.status}: {error.message}"
    elif isinstance(error, OSError):
        code, reason = EXIT_CODES["malformed"], f"cannot read the file: {error.strerror or error}"
    else:
        code, reason = report_failure(error), f"internal error in certlang: {error!r}"
    _print(origin | _without_theorem(reason), args)
    return code


def _without_theorem(reason: object) -> Report:
    return {"module": None, "theorem": None, "reason": str(reason)}


def _print(report: Report, args: argparse.Namespace) -> None:
    place = options.shown_name(report["file"])
    place += f"[{report['member']}]" if "member" in report else ""
    print(json.dumps(report, ensure_ascii=False) if args.json else f"{place}: {as_text(report)}")


def as_text(report: Report) -> str:
    if report["theorem"] is None:
        return f"no theorem: {report['reason']}"
    way = "uses native_decide" if report["native_decide"] else "needs only the kernel"
    lines = [f"theorem {report['theorem']} : {report['statement']}  ({way})"]
    if "axioms" in report:
        lines += [f"axioms: {', '.join(report['axioms']) or 'none'}", f"source: {report['path']}"]
    return "\n  ".join(lines)


def checked_by_lean(verdict: Verdict, args: argparse.Namespace) -> tuple[Report, str]:
    """For `check --lean`: what Lean made of a valid answer, and the status to exit by."""
    try:
        with options.budget_of(args) as budget:
            theorem = theorem_of(verdict, budget)
        built = lake.build(theorem, lambda news: print(f"lean: {news}", file=sys.stderr))
    except NoTheorem as reason:
        return _without_theorem(reason), "undecided"
    except lake.BuildFailed as log:
        return _without_theorem(f"Lean did not confirm the verdict:\n{log}"), "error"
    return {
        "module": built.name.rpartition(".")[0],
        "theorem": built.name,
        "statement": theorem.statement,
        "native_decide": theorem.native_decide,
        "axioms": built.axioms,
        "path": str(built.path),
    }, "valid"
