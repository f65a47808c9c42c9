"""Moved."""

from certlang.expanders.sets.product import *  # noqa: F403
