"""Problems as JSON data and as a LaTeX document."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from certlang.families import declared
from certlang.families.declared.family import DeclaredFamily
from certlang.families.declared.statement import escaped
from certlang.values.text import jsonable

_OPENING = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath, amssymb}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\sloppy
\begin{document}"""
_UNBROKEN = re.compile(r"[0-9A-Za-z]{20}(?=[0-9A-Za-z])")


def as_json(problem: DeclaredFamily, solution: bool) -> dict[str, Any]:
    data = {
        "id": declared.identifier(problem.name),
        "problem": problem.in_full(),
        "params": jsonable(problem.params),
        "source": problem.definition.source,
        "tags": problem.definition.tags,
        "statement": problem.statement(),
        "answer_type": problem.answer_type.describe(),
    }
    if solution:
        value = problem.solution()
        is_formula = callable(value)  # then only the text after `lambda x:` is given
        text = problem.solution_text().split(": ", 1)[-1] if is_formula else None
        data["solution"] = text or jsonable(value)
    return data


def latex_document(problems: Iterable[DeclaredFamily], solutions: bool = False) -> str:
    parts = [_OPENING]
    for problem in problems:
        title = problem.definition.source or problem.name
        parts.append(rf"\subsection*{{{escaped(title)}}}")
        parts.append(rf"{{\small {_typewritten(str(problem))}}}")
        parts.append(problem.statement(latex=True))
        parts.append(rf"\emph{{Answer:}} {escaped(problem.answer_type.describe())}.")
        if solutions:
            parts.append(rf"\emph{{Solution:}} {_typewritten(problem.solution_text())}")
    return "\n\n".join([*parts, r"\end{document}"]) + "\n"


def _typewritten(text: str) -> str:
    """A long number may break across lines."""
    breakable = _UNBROKEN.sub(lambda found: found[0] + "\\allowbreak\n", escaped(text))
    return rf"{{\ttfamily\raggedright {breakable}\par}}"
