"""Certificates as Python's own syntax trees, so that the reference needs no parser.

It reads the certificates that have a statement on each line. `^` is written as `**`, and `..` as
`<<`, which binds alike. So it cannot read a shift.
"""

import ast
import re

_KEYWORD = re.compile(r"^(problem|answer) ", re.MULTILINE)


def parse(text):
    text = _KEYWORD.sub(r"\1 = ", text)
    return ast.parse(text.replace("^", "**").replace("..", " << "))


def unparse(tree):
    text = re.sub(r"^(problem|answer) = ", r"\1 ", ast.unparse(tree), flags=re.MULTILINE)
    return text.replace(" ** ", "^").replace(" << ", "..")
