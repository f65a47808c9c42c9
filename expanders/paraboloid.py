"""Moved."""

from certlang.expanders.codes.paraboloid import *  # noqa: F403
