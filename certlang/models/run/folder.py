"""The folder of a run: its settings, and a file for each attempt, replaced after each message."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path

from certlang.families.declared import SUFFIX
from certlang.formats.atomic import replacing
from certlang.models.batch import user_families
from certlang.models.run.config import Conversation, Settings
from certlang.models.stored import FAMILIES, FORMAT, FORMAT_KEY, REPLIES, Line, Row, parse_row
from certlang.runtime.errors import Malformed

_FREE_TO_CHANGE = {"code": {"parallel", "compose"}}


def open_folder(folder: Path, settings: Settings) -> None:
    """Start a run, or make sure that the one in the folder was asked in the same way."""
    path = folder / "settings.json"
    if path.exists() and any((folder / REPLIES).glob("*/*.json")):
        stored = _read(path)
        before = {key: stored[key] for key in Conversation.model_fields if key in stored}
        old = Conversation.model_validate(before).model_dump(exclude=_FREE_TO_CHANGE)
        new = settings.model_dump(exclude=_FREE_TO_CHANGE)
        if changed := [key for key in old if old[key] != new[key]]:
            raise _another_run(folder, f"another `{changed[0]}`")
    _write(path, settings.model_dump(mode="json"))
    for name, text in user_families().items():
        (folder / FAMILIES).mkdir(exist_ok=True)
        with replacing(folder / FAMILIES / (name + SUFFIX)) as stream:
            stream.write(text.encode())


def stored_attempt(folder: Path, about: Row) -> Row | None:
    path = _path(folder, about)
    stored = _read(path) if path.exists() else None
    if stored is not None and stored.get("reworded") != about["reworded"]:
        raise _another_run(folder, "other statements")
    # Release 0.1.0 stored no `sampling`: a model had none of its own then.
    if stored is not None and stored.get("sampling", {}) != about.get("sampling", {}):
        raise _another_run(folder, f"another `sampling` for {about['model']}")
    return stored


def save_attempt(folder: Path, row: Row) -> None:
    _write(_path(folder, row), row)


def _another_run(folder: Path, difference: str) -> Malformed:
    message = f"{folder} holds a run with {difference}"
    return Malformed("another-run", message, "choose a new `output`, so that replies do not mix")


def _path(folder: Path, about: Row) -> Path:
    name = f"{_slug(about['problem'])}-{about['sample']}.json"
    return folder / REPLIES / _slug(about["model"]) / name


def _slug(text: str) -> str:
    readable = re.sub(r"[^A-Za-z0-9]+", "-", text)[:60].strip("-")
    return f"{readable}-{hashlib.sha256(text.encode()).hexdigest()[:10]}"


def _read(path: Path) -> Row:
    try:
        return parse_row(Line(str(path), path.read_bytes()))
    except ValueError as error:
        raise Malformed("bad-run", f"cannot resume from {path}: {error}") from None


def _write(path: Path, row: Row) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as stream:
        stream.write(json.dumps({FORMAT_KEY: FORMAT, **row}).encode() + b"\n")
