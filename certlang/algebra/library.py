"""FLINT, loaded when it is first needed, so that a small check never waits for it.

No call into it can be interrupted, so each is charged before it starts.
"""

from __future__ import annotations

from functools import cache
from typing import Any

from certlang.runtime.budget import off_the_clock


@cache
def flint() -> Any:
    with off_the_clock():
        import flint as library
    return library


def product_steps(bits: int) -> int:
    """The steps that FLINT takes to multiply two integers of this size."""
    return 50 + bits * bits.bit_length() ** 2 // 100
