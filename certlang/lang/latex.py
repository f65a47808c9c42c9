"""Reads LaTeX as exact values."""

from certlang.interpreter.latex import read_function, read_number

__all__ = ["read_function", "read_number"]
