"""The exceptions that a caller may catch."""

from certlang.runtime.errors import FamilyFault, Invalid, Malformed, Stop, Undecided

__all__ = ["FamilyFault", "Invalid", "Malformed", "Stop", "Undecided"]
