"""Moved."""

from certlang.expanders.sequences.template import *  # noqa: F403
