"""Reads LaTeX, or plain mathematical text, as exact values. The text is never run as code."""

from __future__ import annotations

import re
from collections.abc import Callable

from certlang.interpreter.operators import divide
from certlang.runtime.errors import Malformed
from certlang.syntax.literals import number_value, signed_value
from certlang.values.types import Value

_PLAIN_RATIONAL = re.compile(r"(-?[0-9]+)(?:/([0-9]+))?")


def read_number(text: str) -> Value:
    r"""The exact value of an expression such as `\frac{1 + \sqrt{5}}{2}`, or of `x = 2^{10}`."""
    if plain := _PLAIN_RATIONAL.fullmatch(text):  # these need no parser, which is slow to load
        top = signed_value(plain[1])
        return divide(top, number_value(plain[2])) if plain[2] else top
    from certlang.interpreter.latex.evaluate import evaluate
    from certlang.interpreter.latex.parse import parse

    return evaluate(parse(text), {})


def read_function(text: str, variable: str) -> Callable[[Value], Value]:
    r"""The function that a formula such as `f(x) = \frac{1}{x}` gives of its variable."""
    from certlang.interpreter.latex.evaluate import evaluate, free_letters
    from certlang.interpreter.latex.parse import parse

    tree = parse(text)
    if strangers := free_letters(tree) - {variable}:
        message = f"the formula may use only the variable {variable}, but has {min(strangers)}"
        raise Malformed("unreadable", message, "give a number for each constant")
    return lambda argument: evaluate(tree, {variable: argument})
