"""Moved."""

from certlang.expanders.sequences.kronecker import *  # noqa: F403
