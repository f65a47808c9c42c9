"""Moved."""

from certlang.expanders.sets.intersection import *  # noqa: F403
