"""Serve an agent over standard input and output, by the Model Context Protocol."""

from __future__ import annotations

import argparse

from certlang.cli import options
from certlang.runtime.extras import require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_budget_options(parser)
    options.add_library_options(parser)
    options.add_families_option(parser)


def run(args: argparse.Namespace) -> int:
    require("mcp", "mcp")
    from certlang.models.agents.server import make_server
    from certlang.models.agents.tools import Tools
    from certlang.models.terms import Terms

    options.load_families(args)
    make_server(Tools(Terms(args.budget, args.greedy, args.prelude), args.memory)).run("stdio")
    return 0
