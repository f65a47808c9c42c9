"""Moved."""

from certlang.expanders.sequences.schemes import *  # noqa: F403
