"""Moved."""

from certlang.expanders.sets.coefficients import *  # noqa: F403
