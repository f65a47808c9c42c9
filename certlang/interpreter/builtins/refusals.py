"""How an entry of the prelude refuses an argument. It is no part of the language."""

from __future__ import annotations

from typing import NoReturn

from certlang.runtime.errors import Malformed


def _refuse(message: str) -> NoReturn:
    raise Malformed("domain", message)
