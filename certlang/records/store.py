"""The records: those certificates of `examples/` that state their objective in `expect`."""

from __future__ import annotations

import re
import textwrap
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from certlang.examples import FOLDER
from certlang.interpreter.program import evaluate_text
from certlang.request import find_problem
from certlang.values.text import show
from certlang.values.types import Value

_PROBLEM = re.compile(r"^problem ((\w+).*)\n", re.MULTILINE)
_EXPECT = re.compile(r"^expect (.*)\n", re.MULTILINE)


class Piece(NamedTuple):
    """An expression of the language, the definitions that it needs, and its objective if known."""

    expression: str
    value: Value = None
    about: str = ""
    definitions: tuple[str, ...] = ()


class Record(NamedTuple):
    path: Path
    text: str
    problem: Any
    value: Value

    def piece(self) -> Piece:
        """The certificate as a function, so that its names do not meet those of another."""
        name = re.sub(r"\W", "_", self.path.stem)
        about, _, _, rest = _PROBLEM.split(_EXPECT.sub("", self.text))
        stated = self.problem.params.items()
        defaults = ", ".join(f"{k}={show(v, 999)}" for k, v in stated if v not in (None, False))
        body = textwrap.indent(re.sub(r"(?m)^answer ", "return ", rest).strip(), "    ")
        return Piece(f"{name}()", self.value, "", (f"{about}def {name}({defaults}):\n{body}\n",))


@cache
def records(family: str) -> list[Record]:
    found = []
    for path in sorted(FOLDER.glob("*/*.cert")):
        text = path.read_text("utf-8")
        problem, expect = _PROBLEM.search(text), _EXPECT.search(text)
        if problem and expect and problem[2] == family:
            found.append(Record(path, text, find_problem(problem[1]), evaluate_text(expect[1])))
    return found


def needs(*pieces: Piece) -> tuple[str, ...]:
    """The definitions of all the pieces, each once."""
    return tuple(dict.fromkeys(text for piece in pieces for text in piece.definitions))
