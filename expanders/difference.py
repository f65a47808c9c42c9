"""Moved."""

from certlang.expanders.sets.difference import *  # noqa: F403
