"""The families of problems as plain data, for `certlang problems` and for agents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from certlang.families import BUILT_IN, declared, missing_parameters
from certlang.families.declared.parameters import original
from certlang.families.declared.reading import Definition
from certlang.families.declared.selection import matcher, select
from certlang.runtime.budget import Budget
from certlang.values.text import jsonable


def family_rows(pattern: str, tags: Sequence[str], suite: str | None) -> list[dict[str, Any]]:
    return [*_built_in_rows(pattern, tags, suite), *map(_row, select(pattern, tags, suite))]


def _built_in_rows(
    pattern: str, tags: Sequence[str], suite: str | None
) -> Iterator[dict[str, Any]]:
    matches = matcher(pattern)
    for name in BUILT_IN if suite in (None, "exam") and not tags else ():
        if matches(name):
            yield {"id": name, "suite": "exam", "params": missing_parameters(name), "tags": []}


def _row(family: Definition) -> dict[str, Any]:
    with Budget():
        stated = original(family)
    return {
        "id": declared.identifier(family.name),
        "suite": declared.suite_of(family.name),
        "params": list(family.parameters),
        "tags": family.tags,
        "source": family.source,
        "original": jsonable(stated),
    }
