"""Moved."""

from certlang.expanders.symmetric.orbit import *  # noqa: F403
