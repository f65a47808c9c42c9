"""Options that several commands share."""

from __future__ import annotations

import argparse
import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from certlang.cli.output import UsageError, progress_line
from certlang.problems.family import Family
from certlang.problems.verdict import DIGITS, MOST_DIGITS
from certlang.runtime.budget import DEFAULT_MEMORY, DEFAULT_SECONDS, Budget
from certlang.values.form import Form

_SIZE = re.compile(r"(\d+(?:\.\d+)?)\s*(?:([kmgt])i?)?(b?)", re.IGNORECASE)


def add_budget_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--budget",
        type=seconds,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help=f"the allowance of counted work, in seconds on two cores (default: {DEFAULT_SECONDS})",
    )
    parser.add_argument(
        "--memory",
        type=_bytes,
        default=DEFAULT_MEMORY,
        metavar="SIZE",
        help="the allowance of memory, such as 500M or 8G (default: 4G)",
    )


def add_library_options(parser: argparse.ArgumentParser) -> None:
    for name, what in (("greedy", "`greedy`"), ("prelude", "the prelude")):
        parser.add_argument(
            f"--no-{name}", dest=name, action="store_false", help=f"let no certificate use {what}"
        )


def add_families_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--families",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="a .family file, or a folder of them; may be repeated",
    )


def add_source_options(parser: argparse.ArgumentParser) -> None:
    """Everything that says how to read an answer, but not the file's name."""
    parser.add_argument("--problem", help="such as 'capset(d=8)', capset, or an exam id")
    parser.add_argument("--member", metavar="NAME", help="the member of an archive to read")
    parser.add_argument(
        "--snap",
        metavar="DISTANCE",
        help="replace each float by the simplest rational within this distance",
    )
    parser.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first line of a table names its columns",
    )
    add_families_option(parser)
    add_budget_options(parser)


def add_digits_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--digits",
        type=_digits,
        default=DIGITS,
        metavar="COUNT",
        help="the certified digits of an objective that is no integer (default: %(default)s)",
    )


def add_output_option(parser: argparse.ArgumentParser) -> None:
    """Its value is None for standard output."""
    parser.add_argument(
        "-o",
        "--output",
        type=lambda name: None if name == "-" else Path(name),
        metavar="PATH",
        help="the file to write (default: standard output)",
    )


def load_families(args: argparse.Namespace) -> None:
    for path in args.families:
        from certlang.families.declared import add_path

        add_path(path)


def source_of(name: str, args: argparse.Namespace | None = None) -> Path | bytes:
    """The file of this name. A pipe, or standard input for `-`, is read within the allowance."""
    path = Path(name)
    if name != "-" and (os.path.isfile(path) or os.path.isdir(path) or not os.path.exists(path)):
        return path
    from certlang.formats.files import drain

    with Budget(getattr(args, "budget", DEFAULT_SECONDS), getattr(args, "memory", DEFAULT_MEMORY)):
        if name == "-":
            return drain(sys.stdin.buffer, "reading standard input")
        with path.open("rb") as stream:
            return drain(stream, "reading the file")


def shown_name(name: str) -> str:
    return "<stdin>" if name == "-" else name


def is_same_file(output: Path | None, name: str) -> bool:
    """Whether writing to `output` would overwrite the file that is read."""
    return output is not None and name != "-" and output.exists() and output.samefile(name)


def file_names(args: argparse.Namespace) -> list[str]:
    """The files in `args.files`, with each folder replaced by the answers in it."""
    names = []
    for name in args.files:
        if name == "-" or not Path(name).is_dir():
            names.append(name)
            continue
        found = files_below(name, ".cert")
        if not found and args.problem:
            found = sorted(str(p) for p in Path(name).glob("[!.]*") if p.is_file())
        if not found and not getattr(args, "watch", False):
            raise UsageError(f"{name} holds no .cert file; for data files, give --problem")
        names += found
    return names


def files_below(folder: str, *suffixes: str) -> list[str]:
    """In order of name, and without what is hidden, such as a .git folder or an editor's lock."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        found += [path for path in paths if path.suffix.lower() in suffixes]
    return list(map(str, sorted(found)))


def read_text(name: str, args: argparse.Namespace | None = None) -> str:
    source = source_of(name, args)
    try:
        return (source if isinstance(source, bytes) else source.read_bytes()).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        cause = f"{shown_name(name)} is not UTF-8 text (byte {error.start})"
        raise UsageError(f"{cause}; save it as UTF-8, not as UTF-16 or in a code page") from None


@contextmanager
def budget_of(args: argparse.Namespace) -> Iterator[Budget]:
    """A fresh budget, not yet entered, whose progress shows on a terminal."""
    with progress_line() as progress:
        yield Budget(args.budget, args.memory, progress)


@contextmanager
def opened_answer(args: argparse.Namespace) -> Iterator[tuple[Family, Form]]:
    """The problem and the unproved answer in `args.file`, for work within the budget."""
    from certlang.api import opened

    load_families(args)
    source = source_of(args.file, args)
    with (
        budget_of(args) as budget,
        opened(source, args.problem, budget, args.member, args.snap, args.header) as both,
    ):
        yield both


def seconds(text: str) -> float:
    try:
        amount = float(text.removesuffix("s"))
    except ValueError:
        amount = math.nan
    if not amount > 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")
    return amount


def _bytes(text: str) -> int:
    match = _SIZE.fullmatch(text.strip())
    if match is None or not 0 < float(match[1]) < 1e30:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 500M or 8G")
    if not match[2] and not match[3] and float(match[1]) < 1 << 16:
        raise argparse.ArgumentTypeError(f"{text!r} needs a unit, as in {text}M or {text}G")
    return int(float(match[1]) * 1024 ** " kmgt".index((match[2] or " ").lower()))


def _digits(text: str) -> int:
    if (count := positive_count(text)) > MOST_DIGITS:
        raise argparse.ArgumentTypeError(f"at most {MOST_DIGITS:,} digits are printed")
    return count


def positive_count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 1 << 32:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)
