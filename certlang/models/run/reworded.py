"""Statements that a model has put in other words, as a test for contamination."""

from __future__ import annotations

import json
import re
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

import anyio

from certlang.formats.atomic import replacing
from certlang.models.cases import Case
from certlang.models.prompts import prompt_for
from certlang.models.stored import parse_row, read_lines
from certlang.runtime.errors import Malformed
from certlang.values.text import cut

_TRIES = 3
_REQUEST = (
    "Put this problem in other words. Keep its meaning exactly, and write every number in it with "
    "the same digits, adding none. Do not solve it. Reply with the new statement alone.\n\n"
)


def keeps_numbers(statement: str, case: Case) -> bool:
    numbers = re.compile(r"[0-9]+").findall
    return set(numbers(statement)) == set(numbers(_original(case))) and bool(statement.strip())


def _original(case: Case) -> str:
    return prompt_for(case.problem, "boxed").statement


def read_reworded(path: Path, cases: Sequence[Case]) -> dict[str, str]:
    """The statements by problem. Each must have the numbers of the original."""
    statements, by_text = {}, {case.text: case for case in cases}
    for line in read_lines(path):
        try:
            row = parse_row(line)
            problem, statement = row.get("problem"), row.get("statement")
            if not (isinstance(problem, str) and isinstance(statement, str)):
                raise ValueError("it needs a `problem` and a `statement`")
            if problem in by_text and not keeps_numbers(statement, by_text[problem]):
                raise ValueError(f"its numbers are not those of {cut(problem)}")
        except ValueError as error:
            raise Malformed("bad-rewording", f"{line.place}: {error}") from None
        statements[problem] = statement
    return statements


async def reword(ask: Callable[[str], Awaitable[str]], cases: Sequence[Case], path: Path) -> int:
    """Add the statements that the file lacks, and give the number that it still lacks."""
    statements = read_reworded(path, cases) if path.exists() else {}

    async def one(case: Case) -> None:
        for _ in range(_TRIES):
            statement = (await ask(_REQUEST + _original(case))).strip()
            if keeps_numbers(statement, case):
                statements[case.text] = statement
                rows = ({"problem": key, "statement": text} for key, text in statements.items())
                with replacing(path) as stream:
                    stream.writelines(json.dumps(row).encode() + b"\n" for row in rows)
                return

    async with anyio.create_task_group() as group:
        for case in cases:
            if case.text not in statements:
                group.start_soon(one, case)
    return sum(case.text not in statements for case in cases)
