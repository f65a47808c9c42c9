"""Moved."""

from certlang.expanders.sequences.gram import *  # noqa: F403
