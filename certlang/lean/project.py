"""A Lake project: the library, and a module for each answer."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from certlang.formats.atomic import replacing
from certlang.lean.theorems import THEOREM_NAME, Theorem

LIBRARY = Path(__file__).with_name("library")
_ANSWERS = "Answers"
_LONGEST_NAME = 80


def library_files() -> Iterator[tuple[Path, bytes]]:
    """Each file that a project begins with, by its path within the project."""
    sources = sorted(LIBRARY.glob("Certlang/**/*.lean"))
    for path in [
        *map(LIBRARY.joinpath, ("lakefile.toml", "lean-toolchain", "Certlang.lean")),
        *sources,
    ]:
        yield path.relative_to(LIBRARY), path.read_bytes()


def theorem_name(module: str) -> str:
    return f"{module}.{THEOREM_NAME}"


class Project:
    """Files that would not change are left alone, so that Lake builds nothing twice."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._taken: set[str] = set()

    def is_foreign(self) -> bool:
        """Whether the folder holds something else, which writing here could harm."""
        if not self.folder.exists() or (self.folder / "Certlang" / "Statements.lean").is_file():
            return False
        ours = {path.parts[0] for path, _ in library_files()} | {_ANSWERS, "lakefile.lean"}
        return not self.folder.is_dir() or any((self.folder / name).exists() for name in ours)

    def new_module(self, label: str) -> str:
        """A name after the label, which differs from earlier ones even where case is ignored."""
        plain = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode()
        stem = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", plain))
        if not re.match("[A-Z]", stem) or re.fullmatch(r"(?i)certlang|con|prn|aux|nul", stem):
            stem = f"Answer{stem}"
        name, count = stem[:_LONGEST_NAME], 1
        while name.lower() in self._taken:
            count += 1
            name = f"{stem[:_LONGEST_NAME]}_{count}"
        self._taken.add(name.lower())
        return f"{_ANSWERS}.{name}"

    def write_library(self) -> None:
        """The user may have added to the lakefile, so one that is there is kept."""
        for path, content in library_files():
            if path.name != "lakefile.toml" or not (self.folder / path).exists():
                self._write(path, content)

    def write_module(self, module: str, theorem: Theorem, ending: str = "") -> None:
        self._write(self.path_of(module), (theorem.source(module) + ending).encode())

    def path_of(self, module: str) -> Path:
        return Path(*module.split(".")).with_suffix(".lean")

    def _write(self, path: Path, content: bytes) -> None:
        target = self.folder / path
        if not target.is_file() or target.read_bytes() != content:
            target.parent.mkdir(parents=True, exist_ok=True)
            with replacing(target) as stream:
                stream.write(content)
