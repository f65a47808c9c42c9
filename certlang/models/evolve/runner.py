"""Runs an evolved program, and saves its result as JSON. This script imports none of certlang."""

from __future__ import annotations

import json
import re
import sys
import traceback
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist") and type(listed := value.tolist()) is not type(value):
        return listed
    if isinstance(value, (set, frozenset, range)):
        return list(value)
    if hasattr(value, "as_integer_ratio"):
        return {"a ratio": value.as_integer_ratio()}
    raise TypeError(f"the result holds a {type(value).__name__}, which is no number and no list")


def main(program: str, function: str, output: str) -> None:
    sys.argv = [program]
    sys.path.insert(0, str(Path(program).parent))
    # Pickle and dataclasses look a module up by its name.
    module = sys.modules[Path(program).stem] = ModuleType(Path(program).stem)
    module.__file__ = program
    exec(
        SourceFileLoader("", program).source_to_code(Path(program).read_bytes(), program),
        vars(module),
    )
    result = getattr(module, function)()
    tagged = {"a tuple": result} if isinstance(result, tuple) else result
    Path(output).write_text(json.dumps(tagged, default=_plain), encoding="utf-8")


def _failure_text(error: BaseException) -> str:
    """A model reads this, so it has no frame of this script and no folder of this machine."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame
        for frame in report.stack
        if frame.filename != __file__ and not frame.filename.startswith("<frozen importlib")
    ]
    return re.sub(r'(?m)^([ |]*File ")[^"\n]*[/\\]', r"\1", "".join(report.format()))


if __name__ == "__main__":
    sys.excepthook = lambda _, error, __: print(_failure_text(error), file=sys.stderr)
    main(*sys.argv[1:])
