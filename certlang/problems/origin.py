"""What a verdict is about: the input that was read, and the definition that judged it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple


class Origin(NamedTuple):
    """Where a family is defined. `kind` is "built-in", "shipped" or "user".

    `source` is the text of a family file, or the name of a built-in family's module.
    """

    kind: str
    source: str
    path: str | None = None  # of a user's file
    replaces_shipped: bool = False

    @property
    def sha256(self) -> str:
        return _module_hash(self.source) if self.kind == "built-in" else text_hash(self.source)

    def to_json(self) -> dict[str, Any]:
        return {
            "origin": self.kind,
            "path": self.path,
            "sha256": self.sha256,
            "replaces_shipped": self.replaces_shipped,
        }


def built_in_origin(family: type) -> Origin:
    return Origin("built-in", family.__module__)


class Hashed(NamedTuple):
    """An input of which only the hash is kept."""

    sha256: str


Source = str | bytes | Hashed | None


def kept_source(source: Any) -> Source:
    """What a verdict keeps of its input. Text and bytes cannot change, so their hash can wait.

    A list or an array has no bytes of its own, and a pipe cannot be read twice: both give None.
    """
    if isinstance(source, (str, bytes)):
        return source
    if not isinstance(source, os.PathLike) or not os.path.isfile(source):
        return None
    try:
        with open(source, "rb") as stream:
            return Hashed(_hash(iter(partial(stream.read, 1 << 20), b"")))
    except OSError:
        return None  # the check itself reports it


def source_hash(source: Source) -> str | None:
    if isinstance(source, (str, bytes)):
        return text_hash(source)
    return source.sha256 if source else None


def text_hash(text: str | bytes) -> str:
    return _hash([text.encode(errors="surrogatepass") if isinstance(text, str) else text])


@cache
def _module_hash(name: str) -> str:
    """Of the family's own Python source: one file, or all those of its folder."""
    __import__(name)
    path = Path(sys.modules[name].__file__ or "")
    files = [path] if path.parent.name == "families" else sorted(path.parent.glob("*.py"))
    return _hash(file.read_bytes() for file in files)


def _hash(chunks: Iterable[bytes]) -> str:
    from hashlib import sha256  # loading OpenSSL takes milliseconds, which most checks can spare

    digest = sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()
