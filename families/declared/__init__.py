"""Families that are written in the language, in `.family` files. Each is read when first named."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from certlang.families.built_in import BUILT_IN
from certlang.problems.origin import Origin
from certlang.runtime.budget import Budget
from certlang.runtime.errors import FamilyFault, Malformed
from certlang.values.text import cut
from certlang.values.types import Value

if TYPE_CHECKING:
    from certlang.families.declared.family import DeclaredFamily
    from certlang.families.declared.reading import Definition

SUFFIX = ".family"
SUITES = ("olympiad", "extras", "discovery")

_added: dict[str, Definition] = {}


@cache
def _shipped() -> dict[str, Path]:
    folders = (Path(__file__).parent.parent / suite for suite in SUITES)
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*" + SUFFIX))}


def add_path(path: str | os.PathLike[str]) -> list[str]:
    """Make known the family of a file, or those of a folder, and give their names.

    They replace earlier ones of the same names. A faulty file raises FamilyFault, and adds none.
    """
    from certlang.families.declared.reading import read_file

    path = Path(path)
    files = sorted(path.rglob("[!.]*" + SUFFIX)) if path.is_dir() else [path]
    if not files:
        raise FamilyFault(f"the folder holds no {SUFFIX} file", str(path))
    found: dict[str, Definition] = {}
    for read in map(read_file, files):
        if read.name in BUILT_IN:
            raise read.fault(f"`{read.name}` is the name of a built-in family", read.header)
        if read.name in found:
            raise read.fault(f"{found[read.name].path} declares `{read.name}` too", read.header)
        read.check_names()
        found[read.name] = read
    _add(found.values())
    return list(found)


def _add(definitions: Iterable[Definition]) -> None:
    for each in definitions:
        each.origin = each.origin._replace(replaces_shipped=each.name in _shipped())
        _added[each.name] = each


def added() -> tuple[tuple[str, str], ...]:
    """The text and the path of each added family, to hand to a worker in another process."""
    return tuple((each.origin.source, each.path) for each in _added.values())


def add_texts(files: Iterable[tuple[str, str]]) -> None:
    """Add the families that `added` gave in another process."""
    from certlang.families.declared.reading import Definition

    _add(Definition(*file) for file in files)


def forget_added() -> None:
    _added.clear()


def names(suite: str | None = None) -> list[str]:
    """The names of all declared families, or those of one of SUITES or of the suite "user"."""
    known = dict.fromkeys([*_shipped(), *_added])
    return [name for name in known if suite in (None, suite_of(name))]


def suite_of(name: str) -> str:
    return "user" if name in _added else _shipped()[name].parent.name


def identifier(name: str) -> str:
    """The name by which its benchmark knows a family: MathConstruct writes dashes."""
    return name.replace("_", "-") if suite_of(name) == "olympiad" else name


def definition(name: str) -> Definition | None:
    """The family of this name or id."""
    name = name.replace("-", "_")
    return _added.get(name) or (_read_shipped(name) if name in _shipped() else None)


@cache
def _read_shipped(name: str) -> Definition:
    from certlang.families.declared.reading import read_file

    found = read_file(_shipped()[name])
    found.origin = Origin("shipped", found.origin.source)
    return found


def find(name: str, params: Mapping[str, Value]) -> DeclaredFamily | None:
    """The problem with these parameters, or with the original ones if none is given."""
    found = definition(name)
    if found is None:
        return None
    from certlang.families.declared.family import DeclaredFamily

    return DeclaredFamily.of(found, params)


def variations(name: str, count: int = 4, first_seed: int = 0) -> list[DeclaredFamily]:
    """The original problem and then seeded ones, up to `count` in all, as far as they differ."""
    from certlang.families.declared import parameters

    return _problems(name, lambda found: islice(parameters.variations(found, first_seed), count))


def ladder(name: str) -> list[DeclaredFamily]:
    """The family's problems of growing size, if it has a ladder."""
    from certlang.families.declared import parameters

    return _problems(name, parameters.ladder)


def _problems(
    name: str, draw: Callable[[Definition], Iterable[Mapping[str, Value]]]
) -> list[DeclaredFamily]:
    from certlang.families.declared.family import DeclaredFamily

    if (found := definition(name)) is None:
        raise Malformed("unknown-family", f"no family file declares `{cut(name)}`")
    with Budget():
        return [DeclaredFamily(found, tuple(params.items())) for params in draw(found)]
