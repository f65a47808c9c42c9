"""Moved."""

from certlang.expanders.codes.span import *  # noqa: F403
