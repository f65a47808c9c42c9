"""Moved."""

from certlang.expanders.sets.interval import *  # noqa: F403
