"""The prelude: definitions in the language itself, each read when it is first used.

A definition starts at the left margin of a file in grammar/prelude, and all its other lines are
indented or start with a closing bracket. One whose name starts with `_` is private.
"""

from __future__ import annotations

import os
import re
from functools import cache

from certlang import grammar
from certlang.runtime.budget import Budget, off_the_clock
from certlang.syntax.parse import parse_certificate
from certlang.syntax.tree import Node

_FOLDER = grammar.FOLDER / "prelude"


@cache
def files() -> dict[str, dict[str, str]]:
    """For the stem of each file, the text of each of its definitions, by name."""
    found = {}
    for file in sorted(os.listdir(_FOLDER)):
        if file.endswith(".cert"):
            with open(os.path.join(_FOLDER, file), encoding="utf-8") as stream:
                text = stream.read()
            matches = re.finditer(r"^(?:def )?(\w+).*\n?(?:[ )\]}].*\n?|\n)*", text, re.M)
            found[file.removesuffix(".cert")] = {match[1]: match[0].rstrip() for match in matches}
    return found


@cache
def sources() -> dict[str, str]:
    """The text of each definition, by name."""
    return {name: text for texts in files().values() for name, text in texts.items()}


@cache
def definition(name: str) -> Node:
    """This is kept between checks, so it is not charged to any."""
    with off_the_clock(), Budget():
        (statement,) = parse_certificate(sources()[name], shortcuts=False)
        return statement
