"""The switch of the column engine."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager

# The number of items from which a nest of 1, 2, ... loops tries columns.
_LEAST_SIZES: dict[str, tuple[float, ...]] = {
    "auto": (100, 10, 5, 4, 3, 3, 2),
    "always": (1,),
    "off": (math.inf,),
}


class _Switch:
    least_sizes = _LEAST_SIZES.get(os.environ.get("CERTLANG_COLUMNS", ""), _LEAST_SIZES["auto"])


switch = _Switch()


@contextmanager
def columns(mode: str) -> Iterator[None]:
    """Turn columns "off" in this process, or try them "always", or where they pay ("auto")."""
    before, switch.least_sizes = switch.least_sizes, _LEAST_SIZES[mode]
    try:
        yield
    finally:
        switch.least_sizes = before
