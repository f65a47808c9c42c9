"""Moved."""

from certlang.expanders.sets.subset import *  # noqa: F403
