"""Stored replies and results: a JSONL file, the folder of a run, or the logs of Inspect."""

from __future__ import annotations

import io
import json
import math
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, NamedTuple

from certlang.families.declared import SUFFIX
from certlang.formats.files import drain
from certlang.models.inspect_logs import is_log, log_rows
from certlang.runtime.budget import DEFAULT_MEMORY, Budget
from certlang.runtime.errors import Malformed
from certlang.values.text import cut, json_fault

FORMAT = 1  # of all that a run or `grade` stores; docs/models.md describes it
FORMAT_KEY = "certlang_format"
REPLIES = "replies"
FAMILIES = "families"

Row = dict[str, Any]


class Line(NamedTuple):
    """A row as JSON text, which workers parse for themselves."""

    place: str
    text: bytes
    source: str | None = None  # tells runs apart, where several are graded together


def read_lines(path: Path, memory: int = DEFAULT_MEMORY) -> list[Line]:
    """`memory` limits what is read from a pipe, which may never end."""
    if not path.is_dir():
        lines = list(_log_lines(path) if is_log(path) else _file_lines(path, memory))
    elif (path / REPLIES).is_dir():
        files = sorted((path / REPLIES).glob("*/[!.]*.json"))
        lines = [Line(str(file), file.read_bytes()) for file in files]
    else:
        files = sorted(file for file in path.iterdir() if file.suffix == ".jsonl" or is_log(file))
        lines = [line for file in files for line in read_lines(file)]
    if not lines:
        hint = "give a JSONL file of replies, the folder of a run, or a log of Inspect"
        raise Malformed("no-replies", f"{path} holds no replies", hint)
    return lines


def source_names(paths: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that tell them apart."""
    whole = [path.absolute() for path in paths]
    stems = [path.name if path.is_dir() else path.stem for path in whole]
    ends = ([Path(*p.parts[-depth:]).as_posix() for p in whole] for depth in range(1, 20))
    telling = (names for names in (stems, *ends) if len(set(names)) == len(names))
    return next(telling, list(map(str, whole)))


def family_files(path: Path) -> list[Path]:
    """The family files that a run keeps, so that it can be graded anywhere."""
    return sorted((path / FAMILIES).glob("*" + SUFFIX)) if path.is_dir() else []


def parse_row(line: Line) -> Row:
    """Raises ValueError, which names the cause."""
    try:
        row = json.loads(line.text, strict=False, parse_constant=str, parse_float=_decimal)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except ValueError as error:
        raise ValueError(f"it is not JSON: {json_fault(error)}") from None
    if not isinstance(row, dict):
        raise ValueError("it is not a JSON object")
    version = row.get(FORMAT_KEY, FORMAT)
    if type(version) is not int or version > FORMAT:
        raise ValueError(f"it is in version {version} of the format; upgrade certlang to read it")
    return row


def _decimal(text: str) -> float | Decimal:
    """A float where that is written out again as the same number, so that nothing is rounded."""
    near = float(text)
    try:
        return near if repr(near) == text or Decimal(repr(near)) == Decimal(text) else Decimal(text)
    except InvalidOperation:
        raise ValueError(f"the exponent of {cut(text)} is too large") from None


def row_text(value: Any) -> str:
    """JSON, with each decimal as exact as it was read."""
    try:
        return json.dumps(value)
    except TypeError:
        if isinstance(value, Decimal):
            return str(value)
        if isinstance(value, dict):
            return (
                "{" + ", ".join(f"{json.dumps(k)}: {row_text(v)}" for k, v in value.items()) + "}"
            )
        if isinstance(value, list):
            return "[" + ", ".join(map(row_text, value)) + "]"
        raise


def _file_lines(path: Path, memory: int) -> Iterator[Line]:
    with path.open("rb") as stream, Budget(math.inf, memory):
        data = stream.read() if path.is_file() else drain(stream, "reading the replies")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise Malformed("not-text", f"{path} is not UTF-8 text (byte {error.start})") from None
    first = text.lstrip()[:1000].partition("\n")[0].strip()
    if first.startswith("[") or first == "{":  # one JSON document, and not a row on each line
        try:
            rows = json.loads(text, strict=False, parse_float=_decimal)
        except (ValueError, RecursionError):
            pass
        else:
            for number, row in enumerate(rows if isinstance(rows, list) else [rows], 1):
                yield Line(f"{path}, entry {number}", row_text(row).encode())
            return
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            yield Line(f"{path}, line {number}", line.strip().encode())


def _log_lines(path: Path) -> Iterator[Line]:
    return (Line(place, json.dumps(row).encode()) for place, row in log_rows(path))
