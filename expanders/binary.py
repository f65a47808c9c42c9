"""Binary words as Python integers, in which bit i is coordinate i; and linear codes of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from certlang.runtime.budget import charge, hold
from certlang.values.types import Array

_WHAT = "working with sign patterns"


def packed(bits: Array) -> list[int]:
    """An integer for each row of zeros and ones."""
    charge(5000 + 150 * len(bits) + bits.size, _WHAT)
    hold(len(bits) * (40 + bits.shape[1] // 7), _WHAT)
    octets = np.packbits(bits.astype(bool), axis=1, bitorder="little")
    data, size = octets.tobytes(), octets.shape[1]
    return [int.from_bytes(data[size * i : size * (i + 1)], "little") for i in range(len(bits))]


def unpacked(words: Sequence[int], width: int) -> Array:
    """A row of booleans for each integer."""
    charge(5000 + len(words) * (100 + width), _WHAT)
    size = (width + 7) // 8
    octets = np.frombuffer(b"".join(word.to_bytes(size, "little") for word in words), np.uint8)
    rows = octets.reshape(len(words), size)
    return np.unpackbits(rows, axis=1, count=width, bitorder="little").view(bool)


def remainder(word: int, basis: Sequence[int]) -> int:
    """The least word of the coset, for a basis that `independent` gave."""
    for row in basis:
        other = word ^ row
        if other < word:
            word = other
    return word


def independent(words: Iterable[int], width: int) -> list[int]:
    """A basis of the span, in which no word has the leading bit of an earlier one."""
    basis: list[int] = []
    for word in words:
        charge(step_cost(width) * (1 + len(basis)), _WHAT)
        if rest := remainder(word, basis):
            basis.append(rest)
    return basis


def step_cost(width: int) -> int:
    """Of one step of `remainder`."""
    return 60 + width // 15
