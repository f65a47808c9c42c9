"""Choosing declared families by a pattern for their names, and by their tags."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Callable, Iterable

from certlang.families import declared
from certlang.families.declared.reading import Definition
from certlang.runtime.errors import Malformed
from certlang.values.text import cut

_WILDCARDS = re.compile(r"[\w-]*([*?][\w-]*)+")


def matcher(pattern: str) -> Callable[[str], bool]:
    """Wildcards such as `imo-*-c?` match a whole name, and a regular expression any part of one."""
    text = "^" + fnmatch.translate(pattern) if _WILDCARDS.fullmatch(pattern) else pattern
    try:
        search = re.compile(text, re.IGNORECASE).search
    except (re.error, OverflowError) as error:
        raise Malformed("bad-pattern", f"cannot read the pattern {cut(pattern)}: {error}") from None
    return lambda name: bool(search(name) or search(name.replace("_", "-")))


def select(
    pattern: str = "", tags: Iterable[str] = (), suite: str | None = None
) -> list[Definition]:
    """The families whose names match, and that have every one of the tags."""
    matches, wanted = matcher(pattern), set(map(_plain, tags))
    found = (declared.definition(name) for name in declared.names(suite) if matches(name))
    return [family for family in found if family and wanted <= set(map(_plain, family.tags))]


def _plain(tag: str) -> str:
    return re.sub(r"[\s_-]+", " ", tag.strip().casefold())
