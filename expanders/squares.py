"""Moved."""

from certlang.expanders.sequences.squares import *  # noqa: F403
