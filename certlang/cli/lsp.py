"""Serve an editor over standard input and output, by the Language Server Protocol."""

from __future__ import annotations

import argparse

from certlang.cli import options
from certlang.runtime.extras import require

_SECONDS = 2  # for each check while typing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_budget_options(parser)
    parser.set_defaults(budget=_SECONDS)
    parser.add_argument("--stdio", action="store_true", help="accepted, as some editors pass it")
    options.add_families_option(parser)


def run(args: argparse.Namespace) -> int:
    require("pygls", "lsp")
    from certlang.editor.server import serve

    options.load_families(args)
    serve(args.budget, args.memory)
    return 0
