"""Moved."""

from certlang.expanders.symmetric.signs import *  # noqa: F403
