"""Moved."""

from certlang.problems.answer_type import AnswerStop, Reading, Type

__all__ = ["AnswerStop", "Reading", "Type"]
