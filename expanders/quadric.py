"""Moved."""

from certlang.expanders.codes.quadric import *  # noqa: F403
