"""Lay out certificates and family files in the canonical way, in place. Exits with 1 if --check
finds a file that would change, and with 2 if one cannot be read."""

from __future__ import annotations

import argparse
import sys
from functools import partial
from pathlib import Path

from certlang.cli import options
from certlang.cli.output import UsageError, report_failure
from certlang.cli.supervision import once
from certlang.editor.formatting import formatted
from certlang.formats.atomic import replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a .cert or .family file, a folder of them, or - for standard input and output",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="only name the files that would change")
    mode.add_argument("--stdout", action="store_true", help="print the result, and change no file")


def run(args: argparse.Namespace) -> int:
    names = [file for given in args.files for file in _files(given)]
    return max(_format_or_report(name, args) for name in names)


def _format_or_report(name: str, args: argparse.Namespace) -> int:
    """One bad file does not stop the others."""
    report = partial(report_failure, filename=options.shown_name(name))

    def work() -> int:
        try:
            return _format(name, args)
        except BrokenPipeError:
            raise
        except Exception as error:
            return report(error)

    return once(work, report)


def _files(name: str) -> list[str]:
    if name == "-" or not Path(name).is_dir():
        return [name]
    found = options.files_below(name, ".cert", ".family")
    if not found:
        raise UsageError(f"{name} holds no .cert or .family file")
    return found


def _format(name: str, args: argparse.Namespace) -> int:
    text = options.read_text(name)
    result = formatted(text, name)
    is_changed = result != text.replace("\r\n", "\n")
    if args.check:
        if is_changed:
            print(f"would reformat {options.shown_name(name)}")
        return int(is_changed)
    if args.stdout or name == "-":
        sys.stdout.write(result)
    elif is_changed:
        newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
        with replacing(name) as stream:
            stream.write(result.replace("\n", newline).encode())
        print(f"reformatted {name}")
    return 0
