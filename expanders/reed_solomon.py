"""Moved."""

from certlang.expanders.codes.reed_solomon import *  # noqa: F403
