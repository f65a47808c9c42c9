"""Moved."""

from certlang.expanders.integers.window import *  # noqa: F403
