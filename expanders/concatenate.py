"""Moved."""

from certlang.expanders.codes.concatenate import *  # noqa: F403
