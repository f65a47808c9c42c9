"""Moved."""

from certlang.expanders.graphs.lift import *  # noqa: F403
