"""Runs a model's Python in the sandbox of its sample, and nowhere else."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterable
from typing import NamedTuple

from inspect_ai.util import OutputLimitExceededError, concurrency, sandbox

from certlang.models.keys import keys_in_use
from certlang.models.replies.locate import PYTHON_LABELS, fences
from certlang.models.run.config import Code
from certlang.models.run.secrets import scrubbed

MOST_OUTPUT = 4000
_KEPT = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_LONGEST_KEPT = 100_000


class Output(NamedTuple):
    text: str
    timed_out: bool = False


def fenced_code(reply: str) -> str:
    return "\n".join(fence.content for fence in fences(reply) if fence.label in PYTHON_LABELS)


def definitions(programs: Iterable[str]) -> str:
    """The imports, functions and classes of earlier programs. They are parsed here, not run."""
    kept: list[str] = []
    for program in programs:
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(program).body if len(program) < _LONGEST_KEPT else []
            kept += [ast.unparse(node) for node in body if isinstance(node, _KEPT)]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return "".join(f"{text}\n" for text in kept)


async def run_code(program: str, settings: Code) -> Output:
    try:
        box = sandbox()
    except ProcessLookupError:
        return Output("The code was not run: there is no sandbox.")
    try:
        async with concurrency("certlang code", settings.parallel):
            done = await box.exec(
                ["python3", "-"], program, timeout=settings.timeout, timeout_retry=False
            )
    except TimeoutError:
        return Output(f"The code was stopped after {settings.timeout} s.", timed_out=True)
    except (OutputLimitExceededError, UnicodeDecodeError):
        return Output("The code printed too much, or something that is not text.")
    text = done.stdout if done.success else done.stdout + done.stderr
    return Output(scrubbed(text, keys_in_use())[-MOST_OUTPUT:] or "The code printed nothing.")
