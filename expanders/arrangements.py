"""Moved."""

from certlang.expanders.symmetric.arrangements import *  # noqa: F403
