"""Optional libraries, which are imported late and named when they are missing."""

from __future__ import annotations

from importlib import import_module
from types import ModuleType

from certlang.runtime.budget import off_the_clock


class MissingExtra(ImportError):
    """A feature needs a library that an extra of certlang installs."""


def require(module: str, extra: str) -> ModuleType:
    try:
        with off_the_clock():
            return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"this needs `{error.name}`, which comes with the `{extra}` extra: "
            f'in a checkout of certlang, run `pip install ".[{extra}]"`'
        ) from error
