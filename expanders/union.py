"""Moved."""

from certlang.expanders.sets.union import *  # noqa: F403
