"""Users' text on its way into a report, with API keys hidden."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from certlang.models.keys import HIDDEN, keys_in_use
from certlang.render import printable

_TELLING = 12  # characters: a verdict quotes only the start of a long text, and so of a key
_KEY_STARTS = ("sk-", "AIza", "hf_", "gsk_", "xai-", "tgp_", "Bearer ")


@cache
def key_patterns() -> list[re.Pattern[str]]:
    """The keys of this environment, and the shapes of those that another program may have stored.

    Each pattern starts with fixed text, which `re` finds quickly.
    """
    own = [
        rf"{re.escape(key[:_TELLING])}(?:{re.escape(key[_TELLING:])}|[\w+/=-]*)"
        for key in keys_in_use()
    ]
    shapes = [rf"{start}(?<![A-Za-z0-9]{start})[\w.*-]{{16,}}" for start in _KEY_STARTS]
    return [re.compile(pattern, re.ASCII) for pattern in own + shapes]


def without_keys(value: Any) -> Any:
    """Text or JSON data."""
    if isinstance(value, str):
        for pattern in key_patterns():
            value = pattern.sub(HIDDEN, value)
        return value
    if isinstance(value, list):
        return [without_keys(item) for item in value]
    if isinstance(value, dict):
        return {without_keys(key): without_keys(item) for key, item in value.items()}
    return value


def label(name: object) -> str:
    """A name on one line, with nothing in it that could drive a terminal."""
    return printable(without_keys(str(name))).replace("\n", " ")
