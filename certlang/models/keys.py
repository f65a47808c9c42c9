"""The API keys of this environment, which no log and no report may hold."""

from __future__ import annotations

import os
import re

HIDDEN = "[hidden]"
_SECRET_NAME = re.compile(r"(?:_KEY|_TOKEN|_SECRET)$")
# Anything else is a placeholder for a local server, and may well be part of an answer.
_REAL_KEY = re.compile(r"(?![0-9]+$).{8,}")


def keys_in_use() -> list[str]:
    found = (value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name))
    return sorted(set(filter(_REAL_KEY.match, found)), key=len, reverse=True)
