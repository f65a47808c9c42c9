"""Moved."""

from certlang.families.answers.structures import *  # noqa: F403
from certlang.families.answers.structures import Dictionary as Table  # noqa: F401
