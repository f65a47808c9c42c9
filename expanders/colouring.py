"""Moved."""

from certlang.expanders.sequences.colouring import *  # noqa: F403
