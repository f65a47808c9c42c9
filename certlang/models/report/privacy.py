"""Users' text on its way into a report, with API keys hidden."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from certlang.models.keys import HIDDEN, keys_in_use
from certlang.render import printable

_TELLING = 12  # characters: a verdict quotes only the start of a long text, and so of a key
# How each provider's keys start, and what follows. Names of models start in the same ways, as in
# `xai-grok-4` and `hf_Llama-3`, but they have no long unbroken run of letters and digits.
_KEY_SHAPES = {
    "sk-": r"[\w-]{0,60}?[A-Za-z0-9]{16}",
    "AIza": r"[\w-]{16}",
    "hf_": r"[A-Za-z0-9]{30}",
    "gsk_": r"[A-Za-z0-9]{30}",
    "xai-": r"[A-Za-z0-9]{30}",
    "tgp_": r"v[0-9]_[\w-]{16}",
    "Bearer ": r"[\w.*-]{16}",
}


@cache
def key_patterns() -> list[re.Pattern[str]]:
    """The keys of this environment, and the shapes of those that another program may have stored.

    Each pattern starts with fixed text, which `re` finds quickly.
    """
    own = [
        rf"{re.escape(key[:_TELLING])}(?:{re.escape(key[_TELLING:])}|[\w+/=-]*)"
        for key in keys_in_use()
    ]
    shapes = [
        rf"{start}(?<![A-Za-z0-9]{start}){rest}[\w.*-]*" for start, rest in _KEY_SHAPES.items()
    ]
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
