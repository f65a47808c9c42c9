"""Moved."""

from certlang.expanders.integers.diagonals import *  # noqa: F403
