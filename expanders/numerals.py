"""Moved."""

from certlang.expanders.integers.numerals import *  # noqa: F403
